"""A growing set of clauses, and the gates that encodings share."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import isqrt

TRUE, FALSE = 1, -1
"""Literals with a fixed value, so that encodings need no special case for constants."""

Clause = list[int]

_PAIRWISE = 10


class Clauses:
    """`definitions` give literals their meaning and always hold. `pending` belong to one constraint."""

    def __init__(self) -> None:
        self.top = TRUE
        self.definitions: list[Clause] = [[TRUE]]
        self.pending: list[Clause] = []

    def fresh(self) -> int:
        self.top += 1
        return self.top

    def several(self, count: int) -> range:
        self.top += count
        return range(self.top - count + 1, self.top + 1)

    def add(self, *literals: int) -> None:
        if TRUE not in literals:
            self.pending.append([literal for literal in literals if literal != FALSE] or [FALSE])

    def take(self) -> list[Clause]:
        taken, self.pending = self.pending, []
        return taken

    def define(self, *clauses: Clause) -> None:
        self.definitions += (
            [literal for literal in clause if literal != FALSE] for clause in clauses if TRUE not in clause
        )

    def either(self, condition: int, then: int, otherwise: int) -> int:
        """A literal that is `then` where the condition holds, and else `otherwise`."""
        if then == otherwise or condition in (TRUE, FALSE):
            return otherwise if condition == FALSE else then
        if abs(then) == abs(otherwise) == TRUE:
            return condition * then
        gate = self.fresh()
        for s in (1, -1):
            self.define(
                [-condition, -s * then, s * gate],
                [condition, -s * otherwise, s * gate],
                *[[-s * then, -s * otherwise, s * gate]] * (TRUE not in (abs(then), abs(otherwise))),
            )
        return gate

    def any_of(self, literals: Sequence[int]) -> int:
        """A literal that is true exactly when one of these is."""
        literals = [TRUE] if TRUE in literals else [literal for literal in literals if literal != FALSE]
        if len(literals) < 2:
            return literals[0] if literals else FALSE
        gate = self.fresh()
        self.definitions += [[-gate, *literals], *([gate, -literal] for literal in literals)]
        return gate

    def at_most_one(self, literals: Sequence[int]) -> Iterable[Clause]:
        """Pairwise, or Chen's product encoding, which needs only 2√n more variables."""
        if len(literals) <= _PAIRWISE:
            return [[-a, -b] for a, b in combinations(literals, 2)]
        width = isqrt(len(literals) - 1) + 1
        rows, columns = self.several(-(-len(literals) // width)), self.several(width)
        return [
            *([-literal, rows[i // width]] for i, literal in enumerate(literals)),
            *([-literal, columns[i % width]] for i, literal in enumerate(literals)),
            *self.at_most_one(rows),
            *self.at_most_one(columns),
        ]
