"""A variable's values as literals. Values that no rule tells apart share one."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.reasoning.clauses import FALSE, TRUE, Clauses

_LADDER_FROM = 12


class Domain:
    """Rules ask for literals by offsets into the values; `seal` then ties those literals together.

    Waiting until every rule has asked is what keeps a range of 5,000 steps down to a few literals.
    """

    def __init__(self, clauses: Clauses, size: int, ordered: bool) -> None:
        self._clauses, self._size = clauses, size
        self.has_ladder = ordered and size >= _LADDER_FROM
        self._sets: dict[frozenset[int], int] = {}
        self._bounds: dict[int, int] = {}
        self._bits: dict[bytes, int] = {}
        self._literals: list[int] = []

    def among(self, offsets: Iterable[int]) -> int:
        """A literal that is true exactly when the variable has one of these values."""
        chosen = frozenset(offsets)
        if len(chosen) in (0, self._size):
            return TRUE if chosen else FALSE
        if (2 * len(chosen), 0 not in chosen) > (self._size, False):
            return -self.among(set(range(self._size)) - chosen)
        if chosen not in self._sets:
            if self._literals:
                self._sets[chosen] = self._clauses.any_of([self._literals[offset] for offset in chosen])
            else:
                self._sets[chosen] = self._clauses.fresh()
        return self._sets[chosen]

    def listed(self, offsets: list[int]) -> int:
        """As `among`. On a ladder, a run of values is told by its ends."""
        if self.has_ladder and len(offsets) > 1 and offsets == list(range(offsets[0], offsets[-1] + 1)):
            return -self._clauses.any_of([self._up_to(offsets[0] - 1), -self._up_to(offsets[-1])])
        return self.among(offsets)

    def _up_to(self, offset: int) -> int:
        """A literal that is true exactly when the value's offset is at most this."""
        if not 0 <= offset < self._size - 1:
            return FALSE if offset < 0 else TRUE
        if offset not in self._bounds:
            self._bounds[offset] = self._clauses.fresh()
        return self._bounds[offset]

    def thresholds(self, ranked: Sequence[Sequence[int]]) -> Callable[[int], int]:
        """For rising offsets in groups of rising rank: from a rank to the literal for "that or higher"."""
        rank = np.empty(self._size, np.intp)
        for position, offsets in enumerate(ranked):
            rank[offsets] = position
        if self.has_ladder and (np.diff(rank) >= 0).all():
            return lambda least: -self._up_to(ranked[least][0] - 1)
        return cache(lambda least: self.where(rank >= least))

    def where(self, holds: NDArray[np.bool_]) -> int:
        """As `among`. A few long runs of values are told by their ends, which stays small when repeated."""
        ends = np.flatnonzero(np.diff(holds, prepend=False, append=False)).tolist()
        if not self.has_ladder or len(ends) > 6:
            return self.among(np.flatnonzero(holds).tolist())
        runs = zip(ends[::2], ends[1::2], strict=True)
        any_of = self._clauses.any_of
        return any_of([-any_of([self._up_to(start - 1), -self._up_to(end - 1)]) for start, end in runs])

    def bit(self, is_set: NDArray[np.bool_]) -> int:
        """As `where`, for a bit of a long number, which has many runs: a clause for each."""
        ends = [*np.flatnonzero(np.diff(is_set)).tolist(), self._size - 1]
        if not self.has_ladder or len(ends) <= 3:
            return self.where(is_set)
        if (key := is_set.tobytes()) not in self._bits:
            bit = self._bits[key] = self._clauses.fresh()
            bounds = [FALSE, *map(self._up_to, ends)]
            runs = zip(ends, bounds, bounds[1:], strict=False)
            self._clauses.define(
                *([below, -bound, bit if is_set[end] else -bit] for end, below, bound in runs)
            )
        return self._bits[key]

    def tell_apart(self) -> None:
        """Gives each value a literal of its own, so that any rule can still be added after `seal`."""
        for offset in range(self._size):
            self._up_to(offset) if self.has_ladder else self.among((offset,))

    def seal(self) -> list[int]:
        """Each value's literal."""
        if self._size == 2 and self._sets:
            first = self.among((0,))
            self._literals = [first, -first]
        elif self._sets or self._bounds:
            self._literals = self._classes()
        else:
            self._literals = [TRUE] * self._size
        return self._literals

    def _classes(self) -> list[int]:
        """Gives one literal to each class of values that lie in the same sets and between the same bounds.

        The bounds cut the values into rungs of a ladder. Exactly one class of the rung that the bounds pick
        is true, and a set's literal is true exactly when one of its classes is.
        """
        memberships: list[list[int]] = [[] for _ in range(self._size)]
        for members, atom in self._sets.items():
            for offset in members:
                memberships[offset].append(atom)
        literals = [FALSE] * self._size
        start, below = 0, FALSE
        for end, bound in [*sorted(self._bounds.items()), (self._size - 1, TRUE)]:
            alike = defaultdict(list)
            for offset in range(start, end + 1):
                alike[tuple(memberships[offset])].append(offset)
            rung = [self._sets.get(frozenset(offsets)) or self._clauses.fresh() for offsets in alike.values()]
            for literal, offsets in zip(rung, alike.values(), strict=True):
                for offset in offsets:
                    literals[offset] = literal
            self._clauses.define([-below, bound], [below, -bound, *rung], *self._clauses.at_most_one(rung))
            self._clauses.define(*([-literal, side] for literal in rung for side in (-below, bound)))
            start, below = end + 1, bound
        for members, atom in self._sets.items():
            inside = dict.fromkeys(literals[offset] for offset in sorted(members))
            if atom not in inside:
                self._clauses.define([-atom, *inside], *([atom, -literal] for literal in inside))
        return literals
