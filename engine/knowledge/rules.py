"""Rules, tables and test cases."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.language.expressions import Condition, variables_in

Cell: TypeAlias = tuple[str, ...] | None
"""The values that a table's cell stands for; None is the wildcard, which includes `n/a`."""


@dataclass(frozen=True, slots=True)
class Rule:
    id: str
    expression: Condition
    text: str = ""  # the modeller's sentence
    line: int | None = field(default=None, compare=False)

    @property
    def variables(self) -> tuple[str, ...]:
        return variables_in(self.expression)


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """Allowed or forbidden combinations. Row `r` of column `c` is the cell `cells[c][codes[r, c]]`."""

    id: str
    variables: tuple[str, ...]  # distinct
    cells: tuple[tuple[Cell, ...], ...]
    codes: NDArray[np.int32]
    allowed: bool = True
    text: str = ""
    line: int | None = None

    @classmethod
    def of(
        cls,
        id: str,
        variables: Sequence[str],
        rows: Iterable[Sequence[Cell]],
        allowed: bool = True,
        text: str = "",
        line: int | None = None,
    ) -> "Table":
        seen: list[dict[Cell, int]] = [{} for _ in variables]
        codes = [[s.setdefault(cell, len(s)) for s, cell in zip(seen, row, strict=True)] for row in rows]
        array = np.array(codes, np.int32).reshape(-1, len(variables))
        return cls(id, tuple(variables), tuple(map(tuple, seen)), array, allowed, text, line)

    def with_row(self, row: Sequence[Cell]) -> "Table":
        cells = tuple(own if cell in own else (*own, cell) for own, cell in zip(self.cells, row, strict=True))
        codes = np.array([[own.index(cell) for own, cell in zip(cells, row, strict=True)]], np.int32)
        return replace(self, cells=cells, codes=np.concatenate([self.codes, codes]))

    def rows(self, numbers: Iterable[int] | None = None) -> Iterator[tuple[Cell, ...]]:
        for row in (self.codes if numbers is None else self.codes[list(numbers)]).tolist():
            yield tuple(cells[code] for cells, code in zip(self.cells, row, strict=True))

    def fitting(self, values: Mapping[str, str]) -> NDArray[np.bool_]:
        """For each row, whether it agrees with all of these values that the table has a column for."""
        fits = np.ones(len(self.codes), bool)
        for variable, cells, codes in zip(self.variables, self.cells, self.codes.T, strict=True):
            if variable in values:
                fits &= np.array([cell is None or values[variable] in cell for cell in cells], bool)[codes]
        return fits

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Table):
            return NotImplemented
        ours, theirs = ((t.id, t.variables, t.allowed, t.text, list(t.rows())) for t in (self, other))
        return ours == theirs

    def __hash__(self) -> int:
        return hash(self.id)


Constraint: TypeAlias = Rule | Table


@dataclass(frozen=True, slots=True)
class Case:
    """A modeller's test: these choices are `possible` or not, and force the values in `forces`."""

    id: str
    choices: Mapping[str, str]
    possible: bool = True
    forces: Mapping[str, str] = field(default_factory=dict)
    text: str = ""
    line: int | None = field(default=None, compare=False)
    computed: Mapping[str, Decimal] = field(default_factory=dict)  # right to as many decimals as are given
    price: Decimal | None = None
