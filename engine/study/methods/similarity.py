"""Who could be a neighbour for a row: similarities, for a block of users at a time.

Only the pairs of users that some row needs are computed, so there is never a users-by-users matrix.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.study.arrays import Flags, Floats, Ints, blocks, means, members, ratio, starts_of, sums
from engine.study.ratings import Ratings
from engine.study.settings import Settings, Similarity

LEAST_SIMILARITY = 1e-9
_BLOCK = 1_000_000


@dataclass(frozen=True)
class Likeness:
    """How neighbours are found. `shrinkage` discounts whatever rests on few ratings."""

    neighbours: int | None
    similarity: Similarity = Similarity.PEARSON
    shrinkage: float = 0

    @classmethod
    def of(cls, settings: Settings) -> "Likeness":
        return cls(settings.neighbours, settings.similarity, settings.shrinkage)


@dataclass(frozen=True)
class Candidates:
    """The users who rated a row's item and correlate with its user: by row, the most similar first."""

    rows: Ints  # places among the rows to predict
    row: Ints  # for each candidate, a place in `rows`
    pair: Ints  # the candidate and the item, as a known user–item pair
    similarity: Floats

    def only(self, kept: Flags) -> "Candidates":
        return Candidates(self.rows, self.row[kept], self.pair[kept], self.similarity[kept])

    def of_rows(self, run: slice) -> "Candidates":
        kept = slice(*np.searchsorted(self.row, (run.start, run.stop)))
        return Candidates(self.rows[run], self.row[kept] - run.start, self.pair[kept], self.similarity[kept])


class Profiles:
    """Each user's mean rating of each item, reachable by user and by item."""

    def __init__(self, known: Ratings, likeness: Likeness) -> None:
        self._likeness = likeness
        count = int(known.pair.max()) + 1
        self.user, self._item = np.zeros((2, count), np.int64)
        self.user[known.pair], self._item[known.pair] = known.user, known.item
        centred = means(known.pair, known.value, count, 0) - known.value.mean()
        if likeness.similarity is Similarity.COSINE:
            centred -= means(self.user, centred, known.users, 0)[self.user]
        self._variance = float(known.value.var()) or 1.0
        self._users = known.users
        self._user_starts = starts_of(self.user, known.users)
        self._item_starts = starts_of(self._item, known.items)
        self._by_item = np.argsort(self._item, kind="stable")
        self._rater = self.user[self._by_item]
        self._value, self._value_by_item = centred, centred[self._by_item]

    def candidates(self, held: Ratings, order: Ints) -> Iterator[Candidates]:
        """For the rows in `order`, which should keep each user's rows together."""
        raters = np.diff(self._item_starts)
        user, item = held.user[order], held.item[order]
        new_user = np.diff(user, prepend=-1) != 0
        overlaps = sums(self.user, raters[self._item].astype(float), self._users)
        slots = np.zeros(0, np.int32)
        for run in blocks(raters[item] + new_user * (overlaps[user] + self._users / 4), _BLOCK):
            users, local = np.unique(user[run], return_inverse=True)
            if len(slots) < len(users) * self._users:
                slots = np.zeros(len(users) * self._users, np.int32)
            row, rater = members(self._item_starts, item[run])
            other = self._rater[rater]
            similarity = self._similarities(users, local[row] * self._users + other, slots)
            kept = np.flatnonzero((similarity > LEAST_SIMILARITY) & (other != user[run][row]))
            # Rounding lets equal similarities tie; the user who comes first in the file then wins.
            rank = np.rint((1 - similarity[kept]) * 1e9).astype(np.int64)
            kept = kept[np.argsort((row[kept] << 32) + rank, kind="stable")]
            yield Candidates(order[run], row[kept], self._by_item[rater[kept]], similarity[kept])

    def _similarities(self, users: Ints, wanted: Ints, slots: NDArray[np.int32]) -> Floats:
        """`wanted` are cells of a table of `users` by all users. `slots` is that table, all zeros."""
        size = len(wanted) + 1
        slots[wanted] = np.arange(1, size)
        local, own = members(self._user_starts, users)
        source, theirs = members(self._item_starts, self._item[own])
        slot = slots[(local * self._users)[source] + self._rater[theirs]]
        answer = slots[wanted]
        slots[wanted] = 0
        needed = np.flatnonzero(slot)
        cell = slot[needed].astype(np.int64)
        x, y = self._value[own][source[needed]], self._value_by_item[theirs[needed]]
        shared = np.bincount(cell, minlength=size)
        enough = np.flatnonzero(shared > (self._likeness.similarity is Similarity.PEARSON))
        sx, sy, sxx, syy, sxy = (sums(cell, term, size)[enough] for term in (x, y, x * x, y * y, x * y))
        n = shared[enough]
        result = np.zeros(size)
        if self._likeness.similarity is Similarity.MSD:
            result[enough] = 1 / (1 + (sxx - 2 * sxy + syy) / n / self._variance)
        else:
            centring = (self._likeness.similarity is Similarity.PEARSON) / n
            spread_x, spread_y = sxx - sx * sx * centring, syy - sy * sy * centring
            varied = (spread_x > 1e-12 * sxx + 1e-24) & (spread_y > 1e-12 * syy + 1e-24)
            spread = np.sqrt(np.where(varied, spread_x * spread_y, 0))
            result[enough] = ratio(sxy - sx * sy * centring, spread, 0)
        result[enough] *= n / (n + self._likeness.shrinkage)
        return result[answer]
