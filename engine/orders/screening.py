"""Checks one rule or table against many orders at once, with arrays. Orders may have missing cells."""

from collections.abc import Iterator
from functools import reduce
from math import lcm
from operator import and_

import numpy as np
from numpy.typing import NDArray

from engine.knowledge import expressions as x
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.meaning import holds
from engine.knowledge.rules import Constraint, Table
from engine.orders.orders import MISSING, Positions, distinct_rows

Marks = NDArray[np.bool_]
_Verdict = tuple[Marks, Marks]  # surely true, surely false; neither where a missing cell leaves it open


class Screen:
    """`cells` are positions in the knowledge base's layout, a row for each order."""

    def __init__(self, kb: KnowledgeBase, cells: Positions) -> None:
        self._kb, self._layout, self._size = kb, kb.layout, len(cells)
        self._columns = np.ascontiguousarray(cells.T)

    def breaking(self, constraint: Constraint) -> Marks:
        """The orders that break it. Exact for those that fill all its variables; others may be missed."""
        if isinstance(constraint, Table):
            return self._against_table(constraint)
        return self._verdict(constraint.expression)[1]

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

    def _verdict(self, node: x.Condition) -> _Verdict:
        match node:
            case x.Is(variable, values):
                column = self._column(variable)
                true = np.isin(column, [self._layout.position(variable, value) for value in values])
                return true, ~true & (column != MISSING)
            case x.Not(operand):
                false, true = self._verdict(operand)
                return true, false
            case x.And(operands):
                true, false = np.ones(self._size, bool), np.zeros(self._size, bool)
                for operand in operands:
                    yes, no = self._verdict(operand)
                    true, false = true & yes, false | no
                return true, false
            case x.Or(operands):
                return self._verdict(x.Not(x.And(tuple(map(x.Not, operands)))))
            case x.Implies(left, right):
                return self._verdict(x.Or((x.Not(left), right)))
            case x.Iff(left, right):
                (a, not_a), (b, not_b) = self._verdict(left), self._verdict(right)
                return (a & b) | (not_a & not_b), (a & not_b) | (not_a & b)
        return self._by_kind(node)

    def _by_kind(self, node: x.Same | x.Compare) -> _Verdict:
        """Evaluates one order of each kind that the comparison can tell apart."""
        variables = x.variables_in(node)
        filled = self._filled(variables)
        rows = np.flatnonzero(filled)
        traits = [np.unique(trait[rows], return_inverse=True)[1] for trait in self._traits(node)]
        first, kinds = distinct_rows(np.array(traits, np.intp).reshape(len(traits), len(rows)).T)
        samples = np.array([self._column(name)[rows[first]] for name in variables], np.intp)
        products = map(self._layout.named, samples.reshape(len(variables), len(first)).T)
        true = np.zeros(self._size, bool)
        true[rows] = np.array([holds(node, self._kb.variables, product) for product in products], bool)[kinds]
        return true, filled & ~true

    def _traits(self, node: x.Expression) -> Iterator[NDArray[np.integer]]:
        """Columns that decide the node's value. A wide sum or count needs only one."""
        match node:
            case x.Count(operands):
                count = np.zeros(self._size, np.intp)
                for operand in operands:
                    count += self._verdict(operand)[0]
                yield count
            case x.Total(name, holders):
                numbers = {
                    self._layout.position(holder, value): self._kb.variables[holder].number(value, name) or 0
                    for holder in holders
                    for value in self._layout.domains[holder]
                }
                scale = lcm(*(number.denominator for number in numbers.values()))
                whole = [int(number * scale) for number in numbers.values()]
                table = np.zeros(len(self._layout), np.int64 if sum(map(abs, whole)) < 2**63 else object)
                table[list(numbers)] = whole
                yield sum((table[self._column(holder)] for holder in holders), np.zeros(self._size, np.int64))
            case x.Quantity() | x.Same():
                yield from map(self._column, x.variables_in(node))
            case _:
                for part in x.parts_of(node):
                    yield from self._traits(part)
