"""Means of the ratings that match a row, for any choice of attributes.

Whether two rows match depends only on the bit mask of the attributes in which they differ. So ratings
are summed once by that mask, and a mean under any relaxation is then one sparse product.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from engine.study.arrays import (
    Flags,
    Floats,
    Ints,
    combined,
    compact,
    means,
    members,
    sparse,
    starts_of,
    sums,
)
from engine.study.folds import Holdout


@dataclass(frozen=True)
class Constraint:
    """One component's weight for each attribute. With a threshold of 1, this is a set to be matched."""

    weights: tuple[float, ...]
    threshold: float = 1


class GroupSums:
    """For each question, the count and the sum of a group's ratings by difference mask."""

    def __init__(self, masks: Ints, counts: csr_array, totals: csr_array, fallback: Floats, asked: Ints):
        self._masks, self._counts, self._totals, self._fallback = masks, counts, totals, fallback
        self.asked = asked  # equal questions are answered once; this leads from each to its answer

    def matched(self, constraint: Constraint) -> Flags:
        return np.asarray(self._counts @ self._shares(constraint) > 0)

    def mean(self, constraint: Constraint, shrinkage: float) -> Floats:
        """Of the rows that match, or else of the whole group, whose mean counts as `shrinkage` more rows."""
        if not any(constraint.weights):
            return self._fallback
        shares = self._shares(constraint)
        counts = self._counts @ shares
        pull = shrinkage or counts == 0  # arithmetic on this is twice as quick as a masked division
        return np.asarray((self._totals @ shares + pull * self._fallback) / (counts + pull))

    def _shares(self, constraint: Constraint) -> Floats:
        used = sum(1 << bit for bit, weight in enumerate(constraint.weights) if weight)
        if constraint.threshold >= 1 or not used:
            return np.asarray(self._masks & used == 0, float)
        weights = np.array(constraint.weights)
        share = np.einsum("am,a->m", self._agreements[: len(weights)], weights / weights.sum())
        return np.where(share >= constraint.threshold - 1e-9, share, 0)

    @cached_property
    def _agreements(self) -> Flags:
        return np.asarray(self._masks >> np.arange(63)[:, None] & 1 == 0)


class Groups:
    """The known ratings by group (a user, or a user–item pair) and by situation within the group."""

    def __init__(self, holdout: Holdout, group: Ints, count: int, compared: Flags) -> None:
        known = holdout.known
        self._bits = np.flatnonzero(compared).tolist()
        codes = np.concatenate((known.codes[compared], holdout.held.codes[compared]), axis=1)
        situation = combined(codes, codes.shape[1])
        self._situations = int(situation.max()) + 1
        self._codes = np.zeros((len(codes), self._situations), np.int32)
        self._codes[:, situation] = codes
        self._held_situation = situation[len(known) :]
        cells, cell = compact(group * self._situations + situation[: len(known)])
        owner, self._situation = np.divmod(cells, self._situations)
        self._starts = starts_of(owner, count)
        self._count, self._total = np.bincount(cell).astype(float), sums(cell, known.value)
        self._mean = means(group, known.value, count, float(known.value.mean()))
        self.sizes = np.diff(self._starts)

    def tally(self, groups: Ints, rows: Ints) -> GroupSums:
        """Compares the ratings of each of `groups` with the held-out row beside it in `rows`."""
        questions, asked = compact(groups * self._situations + self._held_situation[rows])
        group, situation = np.divmod(questions, self._situations)
        question, cell = members(self._starts, group)
        meetings, meeting = compact((situation * self._situations)[question] + self._situation[cell])
        ours, theirs = np.divmod(meetings, self._situations)
        differences = np.zeros(len(meetings), np.int64)
        for bit, codes in zip(self._bits, self._codes, strict=True):
            differences |= (codes[ours] != codes[theirs]).astype(np.int64) << bit
        masks, mask = compact(differences)
        width = max(1, len(masks))
        entries, entry = compact(question * width + mask[meeting])
        line, column = np.divmod(entries, width)
        counts, totals = (
            sparse(sums(entry, amount[cell]), line, column, (len(questions), len(masks)))
            for amount in (self._count, self._total)
        )
        return GroupSums(masks, counts, totals, self._mean[group], asked)
