"""The methods for implicit feedback. Each gives every item its chance of being the one chosen in a situation.

A chance mixes the items' shares among everyone's events, the neighbours' and the user's own. DCR counts, in
each of the three, the events that match a set of attributes. The latent model adds factors to the mix, and
multiplies it by each attribute's lift.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.base.progress import Progress
from engine.study.arrays import Flags, Floats, Ints, blocks, combined, compact, ratio, sparse
from engine.study.folds import Holdout
from engine.study.methods.lifts import lift
from engine.study.ranking import ndcg, places, users_return
from engine.study.ratings import Ratings
from engine.study.results import Choice
from engine.study.searching.space import Space

Scores = NDArray[np.float32]  # rows × items

_CELLS = 1_000_000  # of one table of scores
_MOST_CELLS = 5_000_000  # however few rows that leaves to a search
_CACHED_TABLES, _CACHED_LOSSES = 12, 500
SEARCH_ROWS = 2500
_PRIOR_EVENTS = (20.0, 5.0, 2.0)  # how strongly each component's matching events are pulled to all its events
_RANK = 16
_LEAST_SHARE = 0.05  # of a part of the mix, so that a context in it can still show


class Events:
    """What all rankings from one set of known events share."""

    def __init__(self, known: Ratings, neighbours: int | None) -> None:
        self.known, self._neighbours = known, min(neighbours or known.users, known.users)
        self.users_return = users_return(known)
        self.weight = np.log2(1 + known.value)  # a hundredth play says less than the first
        self.matrix = csr_array((self.weight, (known.user, known.item)), (known.users, known.items))
        totals = self.matrix.sum(axis=0) + 0.5
        self.popularity: Floats = totals / totals.sum()
        damped = self.matrix.sqrt()
        lengths = np.sqrt(self.matrix.sum(axis=1))
        self._unit = csr_array(damped * ratio(np.ones(known.users), lengths, 0)[:, None])
        self._lifts: dict[tuple[int, int], Scores] = {}

    def neighbours(self, users: Ints) -> csr_array:
        """For each of `users`, the nearest others by cosine, with weights that average 1."""
        distinct, place = compact(users)
        count, found = self._neighbours, []
        for run in blocks(np.full(len(distinct), self.known.users), 2 * _CELLS):
            cosine = (self._unit[distinct[run]] @ self._unit.T).toarray()
            cosine[np.arange(len(cosine)), distinct[run]] = 0
            nearest = np.argpartition(-cosine, count - 1, axis=1)[:, :count]
            found.append((nearest, np.take_along_axis(cosine, nearest, axis=1)))
        nearest, cosine = (np.concatenate(part)[place] for part in zip(*found, strict=True))
        weights = ratio(cosine, cosine.mean(axis=1, keepdims=True), 0)
        row, column = np.nonzero(weights)
        return sparse(weights[row, column], row, nearest[row, column], (len(users), self.known.users))

    @cached_property
    def _factors(self) -> Floats:
        """Items × factors: the leading singular vectors, by subspace iteration."""
        basis = np.random.default_rng(0).normal(size=(self.known.items, _RANK))
        for _ in range(6):
            basis = np.linalg.qr(self._unit.T @ (self._unit @ basis))[0]
        return basis

    def tastes(self, users: Ints) -> Floats:
        return np.asarray(np.maximum((self._unit[users] @ self._factors) @ self._factors.T, 0))

    def lifts(self, component: int, attribute: int, held: Ratings) -> Scores:
        """Per user, that of each item's feature; per item, that of each row's context or user feature."""
        known, per_user = self.known, component == 1
        codes, values = known.codes[attribute], len(known.attributes[attribute].values)
        if (component, attribute) not in self._lifts:
            table = (
                lift(known.user, codes, (known.users, values))
                if per_user
                else lift(codes, known.item, (values, known.items))
            )
            self._lifts[component, attribute] = table.astype(np.float32)
        found = self._lifts[component, attribute]
        if not per_user:
            return np.asarray(found[held.codes[attribute]])
        feature = np.zeros(known.items, np.int64)
        feature[known.item] = codes
        return np.asarray(found[held.user][:, feature])


class Board:
    """Ranks all items for a few held-out rows, under any choice of attributes."""

    def __init__(self, events: Events, held: Ratings) -> None:
        self._events, self.held = events, held
        self._offered = np.ones((len(held), held.items), bool)
        if not events.users_return:
            self._offered = events.matrix[held.user].toarray() == 0
        self._shares: dict[tuple[int, tuple[int, ...]], Scores] = {}

    @cached_property
    def _voters(self) -> tuple[csr_array, csr_array, csr_array]:
        """For each component, whose events count for each row. In the first, everyone is voter 0."""
        rows, shape = np.arange(len(self.held)), (len(self.held), self._events.known.users)
        everyone, own = (sparse(np.ones(len(rows)), rows, user, shape) for user in (0 * rows, self.held.user))
        return everyone, self._events.neighbours(self.held.user), own

    @property
    def covered(self) -> Flags:
        return np.asarray(np.diff(self._voters[1].indptr) > 0)

    def votes(self, component: int, matched: Sequence[int]) -> Scores:
        """Rows × items: the weight of the component's events that equal the row on `matched` attributes."""
        known, voters = self._events.known, self._voters[component].tocoo()
        columns = (np.concatenate((known.codes[place], self.held.codes[place])) for place in matched)
        situation = combined(columns, len(known) + len(self.held))
        size = int(situation.max()) + 1
        theirs = known.user * bool(component) * size + situation[: len(known)]
        asked = voters.col.astype(np.int64) * size + situation[len(known) :][voters.row]
        keys, key = compact(asked)
        counted = np.flatnonzero(np.isin(theirs, keys))
        where = np.searchsorted(keys, theirs[counted]), known.item[counted]
        events = csr_array((self._events.weight[counted].astype(np.float32), where), (len(keys), known.items))
        if not component:  # a row has one voter there, who has had most items
            return np.asarray(events.toarray()[key])
        weights = sparse(voters.data, voters.row, key, (len(self.held), len(keys))).astype(np.float32)
        return np.asarray((weights @ events).toarray())

    def _share(self, component: int, matched: tuple[int, ...]) -> Scores:
        """Each item's share of the votes. The fewer events match, the more all events count."""
        if (found := self._shares.pop((component, matched), None)) is None:
            if component == len(_PRIOR_EVENTS):
                found = self._events.tastes(self.held.user).astype(np.float32)
            else:
                found = self.votes(component, matched)
            if matched:
                found += _PRIOR_EVENTS[component] * self._share(component, ())
            else:
                found += 1e-3 * self._events.popularity.astype(np.float32)
            found /= found.sum(axis=1, keepdims=True)
        self._shares[component, matched] = found
        if len(self._shares) > _CACHED_TABLES:
            del self._shares[next(iter(self._shares))]
        return found

    def chances_of_chosen(self, parts: int) -> Floats:
        """Parts of the mix × the rows whose item is on offer, without any attribute."""
        rows = np.flatnonzero(self._offered[np.arange(len(self.held)), self.held.item])
        offered = ((self._share(part, ()) * self._offered)[rows] for part in range(parts))
        chosen = np.arange(len(rows)), self.held.item[rows]
        return np.array([share[chosen] / share.sum(axis=1) for share in offered], float)

    def scores(self, family: str, weights: Floats, mixture: Sequence[float]) -> Scores:
        used = [tuple(np.flatnonzero(row).tolist()) for row in weights]
        total = np.zeros(self._offered.shape, np.float32)
        for part, share in enumerate(mixture):
            total += share * self._share(part, () if family == "latent" else used[part])
        for component, attribute in np.argwhere(weights).tolist() if family == "latent" else ():
            total *= self._events.lifts(component, attribute, self.held)
        return total

    def places(self, scores: NDArray[np.floating]) -> Floats:
        return places(np.broadcast_to(scores, self._offered.shape), self.held.item, self._offered)


@dataclass
class EventObjective:
    """A family of methods on validation rows. A row's loss is what its NDCG falls short of 1."""

    family: str
    boards: Sequence[Board]
    progress: Progress

    def __post_init__(self) -> None:
        self.user: Ints = np.concatenate([board.held.user for board in self.boards])
        self._losses: dict[bytes, Floats] = {}
        parts = len(_PRIOR_EVENTS) + (self.family == "latent")
        chances = np.concatenate([board.chances_of_chosen(parts) for board in self.boards], axis=1)
        mixture = np.full(parts, 1 / parts)
        for _ in range(30 if chances.size else 0):  # expectation–maximisation
            credit = mixture[:, None] * chances
            mixture = np.maximum((credit / credit.sum(axis=0)).mean(axis=1), _LEAST_SHARE)
        self.mixture: tuple[float, ...] = tuple((mixture / mixture.sum()).round(3).tolist())

    def losses(self, weights: Floats) -> Floats:
        if (key := weights.tobytes()) not in self._losses:
            found = [board.places(board.scores(self.family, weights, self.mixture)) for board in self.boards]
            if len(self._losses) >= _CACHED_LOSSES:
                self._losses.clear()
            self._losses[key] = 1 - ndcg(np.concatenate(found))
        return self._losses[key]

    def error(self, weights: Floats) -> float:
        return float(self.losses(weights).mean())

    def every_error(self, space: Space) -> Floats:
        errors = np.full(2**space.bits, np.inf)
        for number in range(len(errors)):
            if self.progress.cancelled:
                break
            errors[number] = self.error(space.weights(space.position(number)))
        return errors


def boards_for_search(
    parts: Sequence[Holdout], neighbours: int | None, rng: np.random.Generator
) -> list[Board]:
    """Validation rows drawn at random: as many as can be ranked quickly."""
    rows = max(1, min(SEARCH_ROWS, _MOST_CELLS // parts[0].known.items) // len(parts))
    return [Board(Events(p.known, neighbours), p.held[rng.permutation(len(p.held))[:rows]]) for p in parts]


def predict_places(
    family: str, holdout: Holdout, choices: Sequence[Choice], neighbours: int | None, progress: Progress
) -> list[tuple[Floats, Flags]]:
    """For each choice: the place of each held-out row's item in its list, and which rows are covered."""
    events, held = Events(holdout.known, neighbours), holdout.held
    found = {choice: np.zeros(len(held)) for choice in choices}
    covered = np.ones(len(held), bool)
    for run in blocks(np.full(len(held), held.items), _CELLS):
        board = Board(events, held[run])
        covered[run] = family != "dcr" or board.covered
        for choice, place in found.items():
            progress.check()
            popular = family == "popular"
            scores = events.popularity if popular else board.scores(family, choice.array, choice.mixture)
            place[run] = board.places(scores)
    return [(found[choice], covered) for choice in choices]
