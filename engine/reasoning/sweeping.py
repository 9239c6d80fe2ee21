"""Which values of one long numeric variable fit a product whose other values stay as they are.

One sweep proves thousands of values, where the solver would need a call for each.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.knowledge import expressions as x
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.meaning import RELATIONS, amount, holds
from engine.knowledge.rules import Table

_Truths = NDArray[np.bool_]


@dataclass(frozen=True)
class _Numbers:
    """Exact fractions, one for each value or one for all. A denominator of 0 marks a division by zero."""

    above: Any
    below: Any
    missing: Any = False

    @classmethod
    def of(cls, numbers: list[Fraction | None]) -> "_Numbers":
        above, below = np.array([(n or 0).as_integer_ratio() for n in numbers], object).T
        return cls(above, below, np.array([n is None for n in numbers]))

    def plus(self, other: "_Numbers", sign: int = 1) -> "_Numbers":
        return _Numbers(self.above * other.below + sign * other.above * self.below, self.below * other.below)


class Sweep:
    def __init__(self, kb: KnowledgeBase, variable: str) -> None:
        self._kb, self.variable = kb, variable
        self._values = kb.variables[variable].values
        self._numbers: dict[str, _Numbers] = {}

    @cached_property
    def _constraints(self) -> list[x.Condition | Table]:
        concerned = (c for c in self._kb.constraints.values() if self.variable in c.variables)
        return [c if isinstance(c, Table) else c.expression for c in concerned]

    @cached_property
    def _varying(self) -> set[int]:
        nodes = (n for c in self._constraints if not isinstance(c, Table) for n in x.walk(c))
        return {id(node) for node in nodes if self.variable in x.variables_in(node)}

    def fitting(self, product: Mapping[str, str]) -> _Truths:
        fits = np.ones(len(self._values), bool)
        for constraint in self._constraints:
            fits &= (
                self._table(constraint, product)
                if isinstance(constraint, Table)
                else self._holds(constraint, product)
            )
        return fits

    def _among(self, values: tuple[str, ...] | None) -> _Truths:
        layout = self._kb.layout
        found = np.full(len(self._values), values is None)
        positions = [layout.position(self.variable, v) for v in values or () if layout.has(self.variable, v)]
        found[np.array(positions, np.intp) - layout.span(self.variable).start] = True
        return found

    def _table(self, table: Table, product: Mapping[str, str]) -> _Truths:
        column = table.variables.index(self.variable)
        rows = table.fitting({name: product[name] for name in table.variables if name != self.variable})
        cells = [table.cells[column][code] for code in np.unique(table.codes[rows, column])]
        listed = self._among(None if None in cells else tuple(v for cell in cells for v in cell or ()))
        return listed if table.allowed else ~listed

    def _holds(self, node: x.Condition, product: Mapping[str, str]) -> Any:
        if id(node) not in self._varying:
            return np.array([holds(node, self._kb.variables, product)])
        match node:
            case x.Is(_, values):
                return self._among(values)
            case x.Same(left, right):
                other = right if left == self.variable else left
                return self._among(None if left == right else (product[other],))
            case x.Not(operand):
                return ~self._holds(operand, product)
            case x.And(operands) | x.Or(operands):
                join = np.logical_and if isinstance(node, x.And) else np.logical_or
                return reduce(join, (self._holds(operand, product) for operand in operands))
            case x.Implies(left, right):
                return ~self._holds(left, product) | self._holds(right, product)
            case x.Iff(left, right):
                return self._holds(left, product) == self._holds(right, product)
        a, b = self._amount(node.left, product), self._amount(node.right, product)
        difference = a.plus(b, -1)
        result = RELATIONS[node.relation](difference.above * difference.below, 0)
        if node.relation in ("=", "!="):
            result = np.where(a.missing | b.missing, RELATIONS[node.relation](a.missing, b.missing), result)
        else:
            result = np.where(a.missing | b.missing, False, result)
        return result & (difference.below != 0)

    def _amount(self, node: x.Amount, product: Mapping[str, str]) -> _Numbers:
        variables = self._kb.variables
        if id(node) not in self._varying:
            try:
                return _Numbers.of([amount(node, variables, product)])
            except ZeroDivisionError:
                return _Numbers(np.zeros(1, object), np.zeros(1, object))
        match node:
            case x.Quantity(_, name):
                return self._own(name)
            case x.Total(name, holders):
                rest = x.Total(name, tuple(holder for holder in holders if holder != self.variable))
                return self._own(name).plus(_Numbers.of([amount(rest, variables, product)]))
            case x.Count(operands):
                count: Any = sum(self._holds(operand, product).astype(object) for operand in operands)
                return _Numbers(count, np.ones(1, object))
            case x.Sum(added, subtracted):
                total = _Numbers(0, 1)
                for sign, terms in ((1, added), (-1, subtracted)):
                    for term in terms:
                        total = total.plus(self._amount(term, product), sign)
                return total
            case x.Times(left, right) | x.Over(left, right):
                a, b = self._amount(left, product), self._amount(right, product)
                missing = a.missing | b.missing
                if isinstance(node, x.Times):
                    return _Numbers(a.above * b.above, a.below * b.below, missing)
                divisor = np.where(missing, 1, b.above) * (b.below != 0)
                return _Numbers(np.where(missing, 0, a.above * b.below), a.below * divisor, missing)
        return _Numbers.of([Fraction(node.value)])

    def _own(self, name: str) -> _Numbers:
        if name not in self._numbers:
            variable = self._kb.variables[self.variable]
            self._numbers[name] = _Numbers.of([variable.number(value, name) for value in self._values])
        return self._numbers[name]
