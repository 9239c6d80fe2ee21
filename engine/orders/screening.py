"""Checks one rule or table against many orders at once, with arrays. Orders may have missing cells."""

from functools import reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from engine.compiling.evaluation import Evaluation
from engine.compiling.lookups import UNKNOWN, Lookups, Truths
from engine.knowledge.language import expressions as x
from engine.knowledge.layout import Layout
from engine.knowledge.rules import Constraint, Table
from engine.orders.orders import MISSING, Positions, distinct_rows

Marks = NDArray[np.bool_]


class Screen:
    """Finds the orders that break a flat constraint. `cells` are positions, a row for each order."""

    def __init__(self, lookups: Lookups, layout: Layout, cells: Positions) -> None:
        self._lookups, self._layout, self._size = lookups, layout, len(cells)
        self._columns = np.ascontiguousarray(cells.T)

    def breaking(self, constraint: Constraint) -> Marks:
        """The orders that break it. Exact for those that fill all its variables; others may be missed."""
        if isinstance(constraint, Table):
            return self._against_table(constraint)
        return self.truth(constraint.expression) < 0

    def truth(self, condition: x.Condition) -> Truths:
        truth = Evaluation(self._lookups, self._offsets, has_unknowns=True).truth(condition)
        return np.broadcast_to(truth, self._size)

    def _offsets(self, variable: str) -> Positions:
        column = self._column(variable)
        return np.where(column == MISSING, UNKNOWN, column - self._layout.span(variable).start)

    def _column(self, variable: str) -> Positions:
        column: Positions = self._columns[self._layout.index[variable]]
        return column

    def _filled(self, variables: tuple[str, ...]) -> Marks:
        return reduce(and_, (self._column(name) != MISSING for name in variables), np.ones(self._size, bool))

    def _against_table(self, table: Table) -> Marks:
        cells = np.stack([self._column(name) for name in table.variables], axis=1)
        first, kinds = distinct_rows(cells)
        everything = (1 << len(table.codes)) - 1
        fitting: dict[int, int] = {}  # for a position, the table's rows that agree with it, as bits
        for position in np.unique(cells[first]).tolist():
            if position != MISSING:
                rows = table.fitting(self._layout.named([position]))
                fitting[position] = int.from_bytes(np.packbits(rows, bitorder="little").tobytes(), "little")
        fits = [
            bool(reduce(and_, (fitting[p] for p in row if p != MISSING), everything))
            for row in cells[first].tolist()
        ]
        found: Marks = np.array(fits, bool)[kinds]
        return ~found if table.allowed else found & self._filled(table.variables)
