"""Complete propagation for long ranges that rules tie to one another, by cutting them into boxes.

A box in which every rule holds proves all its values at once, and one in which a rule fails refutes itself.
Only boxes that could still prove something are cut further. Where that takes too long, as along an equation,
the solver does the rest.
"""

from collections.abc import Collection, Mapping
from functools import reduce
from math import prod

import numpy as np
from numpy.typing import NDArray

from engine.base.progress import Progress
from engine.compiling.intervals import Boxes, Intervals, Offsets
from engine.compiling.problem import Problem
from engine.knowledge.rules import Constraint, Table

Marks = dict[str, NDArray[np.bool_]]
"""For each variable, a mark for each of its values."""

_MOST_COMBINATIONS = 50_000
_BOXES_AT_ONCE = 1500
_MOST_ROUNDS = 150


class BoxSearch:
    def __init__(self, problem: Problem, wide: list[str], narrow: list[str], rules: list[Constraint]) -> None:
        self.wide, self.variables, domains = wide, [*wide, *narrow], problem.layout.domains
        self._sizes = {name: len(domains[name]) for name in self.variables}
        count = prod(self._sizes[name] for name in narrow)
        grid = np.indices([self._sizes[name] for name in narrow]).reshape(len(narrow), count)
        self._narrow = dict(zip(narrow, grid, strict=True))
        intervals = Intervals(problem, wide, self._narrow)
        self._rules = [intervals.truth(rule.expression) for rule in rules if not isinstance(rule, Table)]
        self._breaks = [
            np.array(sorted({-1, *breaks, np.iinfo(np.int32).max})) for breaks in intervals.breaks
        ]
        self._combinations = np.ones(count, bool)
        for table in (rule for rule in rules if isinstance(rule, Table)):
            self._combinations &= self._obeying(table, domains)

    @classmethod
    def around(cls, problem: Problem, wide: Collection[str]) -> "BoxSearch | None":
        """For these variables and all that rules tie to them. None if those have too many combinations."""
        waiting = [(rule, set(rule.variables)) for rule in problem.constraints.values()]
        reached, rules = set(wide), list[Constraint]()
        while near := [(rule, names) for rule, names in waiting if not names.isdisjoint(reached)]:
            waiting = [(rule, names) for rule, names in waiting if names.isdisjoint(reached)]
            rules += (rule for rule, _names in near)
            reached.update(*(names for _rule, names in near))
            if (
                prod(len(problem.layout.domains[name]) for name in reached.difference(wide))
                > _MOST_COMBINATIONS
            ):
                return None
        if len(wide) > 6 or any(
            isinstance(rule, Table) and set(rule.variables) & set(wide) for rule in rules
        ):
            return None
        return cls(problem, list(wide), sorted(reached.difference(wide)), rules)

    def _obeying(self, table: Table, domains: Mapping[str, tuple[str, ...]]) -> NDArray[np.bool_]:
        is_listed = np.zeros([self._sizes[name] for name in table.variables], bool)
        for row in table.rows():
            cells = zip(table.variables, row, strict=True)
            is_listed[
                np.ix_(*([cell is None or value in cell for value in domains[n]] for n, cell in cells))
            ] = True
        return np.asarray(is_listed[tuple(self._narrow[name] for name in table.variables)] == table.allowed)

    def possible(self, candidates: Marks, asked: Marks, progress: Progress) -> tuple[Marks, bool]:
        """Which asked values some product of candidates has, and whether the others are refuted.

        Only the ends of a wide variable's candidates are heeded.
        """
        left = {name: marks.copy() for name, marks in asked.items()}
        fresh = self._start(candidates)
        waiting = fresh.only(slice(0))
        for _ in range(_MOST_ROUNDS):
            progress.check()
            if len(fresh.combination):
                truth = reduce(
                    np.minimum,
                    (rule(fresh) for rule in self._rules),
                    np.ones(len(fresh.combination), np.int8),
                )
                self._prove(fresh.only(truth > 0), left)
                waiting = Boxes(
                    *(np.concatenate(pair, -1) for pair in zip(waiting, fresh.only(truth == 0), strict=True))
                )
            waiting = waiting.only(self._could_prove(waiting, left))
            if not len(waiting.combination):
                break
            waiting, fresh = self._cut(waiting)
        else:
            return {name: asked[name] & ~left[name] for name in asked}, False
        return {name: asked[name] & ~left[name] for name in asked}, True

    def _start(self, candidates: Marks) -> Boxes:
        fitting = (candidates[name][offsets] for name, offsets in self._narrow.items())
        combinations = np.flatnonzero(reduce(np.logical_and, fitting, self._combinations))
        ends = np.array([np.flatnonzero(candidates[name])[[0, -1]] for name in self.wide])
        return Boxes(combinations, *(np.repeat(ends[:, [end]], len(combinations), 1) for end in (0, 1)))

    def _prove(self, boxes: Boxes, left: Marks) -> None:
        if not len(boxes.combination):
            return
        for name, offsets in self._narrow.items():
            left[name][offsets[boxes.combination]] = False
        for name, first, last in zip(self.wide, boxes.first, boxes.last, strict=True):
            size = self._sizes[name] + 1
            left[name] &= (
                np.cumsum(np.bincount(first, minlength=size) - np.bincount(last + 1, minlength=size))[:-1]
                == 0
            )

    def _could_prove(self, boxes: Boxes, left: Marks) -> NDArray[np.bool_]:
        could = np.zeros(len(boxes.combination), bool)
        for name, offsets in self._narrow.items():
            could |= left[name][offsets[boxes.combination]]
        for name, first, last in zip(self.wide, boxes.first, boxes.last, strict=True):
            unproven = np.flatnonzero(left[name])
            could |= np.searchsorted(unproven, first) < np.searchsorted(unproven, last + 1)
        return could

    def _snapped(self, cuts: Offsets, row: int) -> Offsets:
        """Moves each inner cut to the nearest break inside its box: one across a break is seldom decided."""
        inner, breaks = cuts[:, 1:-1], self._breaks[row]
        place = np.searchsorted(breaks, inner)
        below, above = breaks[place - 1], breaks[place]
        has_below, has_above = below > cuts[:, :1], above < cuts[:, -1:]
        takes_above = has_above & ~(has_below & (inner - below < above - inner))
        cuts[:, 1:-1] = np.where(takes_above, above, np.where(has_below, below, inner))
        return np.sort(cuts)

    def _cut(self, waiting: Boxes) -> tuple[Boxes, Boxes]:
        """The boxes that go on waiting, and the pieces of an even spread of the others."""
        long = np.flatnonzero((waiting.last > waiting.first).any(1)).tolist()
        count, dimensions = len(waiting.combination), max(len(long), 1)
        pieces = int(np.clip((_BOXES_AT_ONCE / count) ** (1 / dimensions), 3 if dimensions < 3 else 2, 64))
        is_taken = np.zeros(count, bool)
        is_taken[:: -(-count * pieces**dimensions // (4 * _BOXES_AT_ONCE))] = True
        boxes = waiting.only(is_taken)
        for row in long:
            lengths = boxes.last[row] - boxes.first[row] + 1
            cuts: Offsets = boxes.first[row, :, None] + lengths[:, None] * np.arange(pieces + 1) // pieces
            cuts = self._snapped(cuts, row)
            parent, piece = np.nonzero(np.diff(cuts))
            boxes = boxes.only(parent)
            boxes.first[row], boxes.last[row] = cuts[parent, piece], cuts[parent, piece + 1] - 1
        return waiting.only(~is_taken), boxes
