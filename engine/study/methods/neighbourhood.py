"""Collaborative filtering with a constraint in each of its three components (DCR and DCW)."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
from scipy.sparse import csr_array

from engine.base.progress import UNWATCHED, Progress
from engine.study.arrays import Flags, Floats, Ints, blocks, sparse, starts_of, sums
from engine.study.folds import Holdout
from engine.study.methods.matching import Constraint, Groups, GroupSums
from engine.study.methods.similarity import Candidates, Likeness, Profiles
from engine.study.settings import ATTRIBUTE_ROLES, Role

T = TypeVar("T")
Relaxation = tuple[Constraint, Constraint, Constraint]

_COMPARISONS_AT_ONCE = 3_000_000
_SEARCH_COMPARISONS = 6_000_000
_SEARCH_CANDIDATES = 150_000
_SEARCH_DEPTH = 5  # times the number of neighbours
_CACHED_NUMBERS = 8_000_000


class Index:
    """What all predictions for one holdout share."""

    def __init__(self, holdout: Holdout, likeness: Likeness) -> None:
        known = holdout.known
        self.holdout = holdout
        self.neighbours = min(likeness.neighbours or known.users, known.users)
        self.shrinkage = likeness.shrinkage
        self.profiles = Profiles(known, likeness)
        self.pairs = Groups(holdout, known.pair, len(self.profiles.user), known.having(*ATTRIBUTE_ROLES))
        self.users = Groups(holdout, known.user, known.users, known.having(Role.CONTEXT, Role.ITEM_FEATURE))

    def comparisons(self, found: Candidates) -> Floats:
        """For each row, about how many others its neighbourhood compares it with."""
        theirs = self.users.sizes[self.profiles.user[found.pair]].astype(float)
        return sums(found.row, theirs, len(found.rows)) + self.users.sizes[self.holdout.held.user[found.rows]]


class Neighbourhood:
    """Predicts some held-out rows under any relaxation. Each component is computed once per constraint."""

    def __init__(self, index: Index, found: Candidates) -> None:
        self._index, self._found = index, found
        self.rows = found.rows
        self._starts = starts_of(found.row, len(found.rows))
        self._of_item = index.pairs.tally(found.pair, found.rows[found.row])
        self._kept = max(2, _CACHED_NUMBERS // (3 * (len(found.row) + len(found.rows))))
        self._selections: dict[Constraint, csr_array] = {}
        self._deviations: dict[Constraint, Floats] = {}
        self._bases: dict[Constraint, Floats] = {}

    @cached_property
    def _of_neighbour(self) -> GroupSums:
        index, found = self._index, self._found
        return index.users.tally(index.profiles.user[found.pair], found.rows[found.row])

    @cached_property
    def _of_user(self) -> GroupSums:
        return self._index.users.tally(self._index.holdout.held.user[self.rows], self.rows)

    def selected(self, constraint: Constraint) -> Ints:
        """The candidates who become neighbours."""
        matching = np.flatnonzero(self._of_item.matched(constraint)[self._of_item.asked])
        first = np.searchsorted(matching, self._starts)
        rank = np.arange(len(matching)) - np.repeat(first[:-1], np.diff(first))
        return matching[rank < self._index.neighbours]

    def selection(self, constraint: Constraint) -> csr_array:
        """Rows by candidates: each neighbour's share of the row's prediction."""
        if constraint not in self._selections:
            chosen = self.selected(constraint)
            row, similarity = self._found.row[chosen], self._found.similarity[chosen]
            shares = similarity / sums(row, similarity)[row]
            self._keep(
                self._selections,
                constraint,
                sparse(shares, row, chosen, (len(self.rows), len(self._found.row))),
            )
        return self._selections[constraint]

    def deviation(self, constraint: Constraint) -> Floats:
        """How far each candidate's rating of the item lies from that candidate's baseline."""
        if constraint not in self._deviations:
            rating, baseline = (
                t.mean(constraint, self._index.shrinkage)[t.asked]
                for t in (self._of_item, self._of_neighbour)
            )
            self._keep(self._deviations, constraint, rating - baseline)
        return self._deviations[constraint]

    def base(self, constraint: Constraint) -> Floats:
        if constraint not in self._bases:
            self._keep(
                self._bases,
                constraint,
                self._of_user.mean(constraint, self._index.shrinkage)[self._of_user.asked],
            )
        return self._bases[constraint]

    def _keep(self, cache: dict[Constraint, T], constraint: Constraint, result: T) -> None:
        if len(cache) >= self._kept:
            del cache[next(iter(cache))]
        cache[constraint] = result

    def predict(self, relaxation: Relaxation) -> tuple[Floats, Flags]:
        """Each row's prediction, and whether it had a neighbour."""
        selection = self.selection(relaxation[0])
        predicted = self.base(relaxation[2]) + selection @ self.deviation(relaxation[1])
        covered = np.diff(selection.indptr) > 0
        return predicted.clip(*self._index.holdout.known.scale), covered

    def every_error(self, options: Sequence[Sequence[Constraint]], progress: Progress = UNWATCHED) -> Floats:
        """The RMSE of every combination of three lists of constraints; infinite where cancelled first."""
        truth = self._index.holdout.held.value[self.rows]
        low, high = (limit - truth for limit in self._index.holdout.known.scale)
        result = np.full([len(each) for each in options], np.inf)
        offsets = np.array([self.base(constraint) - truth for constraint in options[2]])
        errors = np.empty_like(offsets)
        for second, deviation in enumerate(map(self.deviation, options[1])):
            for first, selection in enumerate(map(self.selection, options[0])):
                np.add(offsets, selection @ deviation, out=errors)
                np.minimum(np.maximum(errors, low, out=errors), high, out=errors)
                result[first, second] = np.einsum("ct,ct->c", errors, errors)
                if progress.cancelled:
                    break
            if progress.cancelled:
                break
        return np.asarray(np.sqrt(result / len(truth)))


def for_search(index: Index, rng: np.random.Generator, progress: Progress = UNWATCHED) -> Neighbourhood:
    """The validation rows of users drawn at random, for as long as scoring a relaxation stays quick."""
    held = index.holdout.held
    order = np.argsort(rng.permutation(held.users)[held.user], kind="stable")
    parts: list[Candidates] = []
    spent = 0.0
    for found in index.profiles.candidates(held, order):
        progress.check()
        rank = np.arange(len(found.row)) - starts_of(found.row, len(found.rows))[found.row]
        found = found.only(rank < max(100, _SEARCH_DEPTH * index.neighbours))
        candidates = np.bincount(found.row, minlength=len(found.rows)) + 1
        costs = np.maximum(index.comparisons(found) / _SEARCH_COMPARISONS, candidates / _SEARCH_CANDIDATES)
        parts.append(found.of_rows(slice(0, min(len(costs), int((spent + costs.cumsum() < 1).sum()) + 1))))
        spent += costs.sum()
        if spent >= 1:
            break
    offsets = np.cumsum([0, *(len(part.rows) for part in parts)])
    joined = Candidates(
        np.concatenate([part.rows for part in parts]),
        np.concatenate([part.row + offset for part, offset in zip(parts, offsets, strict=False)]),
        np.concatenate([part.pair for part in parts]),
        np.concatenate([part.similarity for part in parts]),
    )
    return Neighbourhood(index, joined)


def predictions(
    index: Index, relaxations: Sequence[Relaxation], progress: Progress = UNWATCHED
) -> list[tuple[Floats, Flags]]:
    """Exact predictions of all held-out rows under each relaxation, in bounded memory."""
    size = len(index.holdout.held)
    results = {relaxation: (np.zeros(size), np.zeros(size, bool)) for relaxation in relaxations}
    for neighbourhood in _piecewise(index, {relaxation[0] for relaxation in relaxations}):
        progress.check()
        for relaxation, (predicted, covered) in results.items():
            predicted[neighbourhood.rows], covered[neighbourhood.rows] = neighbourhood.predict(relaxation)
    return [results[relaxation] for relaxation in relaxations]


def _piecewise(index: Index, selections: set[Constraint]) -> Iterator[Neighbourhood]:
    held = index.holdout.held
    for found in index.profiles.candidates(held, np.argsort(held.user, kind="stable")):
        # Baselines are the costly part, so they are left out for candidates whom no relaxation selects.
        everyone, used = Neighbourhood(index, found), np.zeros(len(found.row), bool)
        for constraint in selections:
            used[everyone.selected(constraint)] = True
        found = found.only(used)
        for run in blocks(index.comparisons(found), _COMPARISONS_AT_ONCE):
            yield Neighbourhood(index, found.of_rows(run))
