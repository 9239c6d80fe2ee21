"""Which values of a long numeric variable fit a product whose other values stay as they are.

One sweep proves thousands of values, where the solver would need a call for each. Long variables that an
equation ties to the swept one follow it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial, reduce
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.knowledge import expressions as x
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.meaning import RELATIONS, amount, holds
from engine.knowledge.rules import Table

_Truths = NDArray[np.bool_]
_Offsets = NDArray[np.intp]

Moves = dict[str, _Offsets]
"""For each variable that moves, its value in each of several products, as an offset into its values."""


@dataclass(frozen=True)
class _Numbers:
    """Exact fractions, one for each value or one for all. A denominator of 0 marks a division by zero."""

    above: Any
    below: Any
    missing: Any = False

    @classmethod
    def of(cls, numbers: list[Fraction | None]) -> "_Numbers":
        below = lcm(*(number.denominator for number in numbers if number))
        above = np.array([n.numerator * (below // n.denominator) if n else 0 for n in numbers], object)
        return cls(above, np.array([below], object), np.array([n is None for n in numbers]))

    def plus(self, other: "_Numbers", sign: int = 1) -> "_Numbers":
        join = np.add if sign > 0 else np.subtract
        if np.array_equal(self.below, other.below):
            return _Numbers(join(self.above, other.above), self.below)
        return _Numbers(join(self.above * other.below, other.above * self.below), self.below * other.below)


def _numbers_of(kb: KnowledgeBase, variable: str, name: str) -> _Numbers:
    own = kb.variables[variable]
    return _Numbers.of([own.number(value, name) for value in own.values])


class Sweeper:
    def __init__(self, kb: KnowledgeBase, variables: Collection[str]) -> None:
        self.kb, self.variables = kb, variables
        self.constraints = [c for c in kb.constraints.values() if not set(variables).isdisjoint(c.variables)]
        nodes = [node for c in self.constraints if not isinstance(c, Table) for node in x.walk(c.expression)]
        self.involved = {id(node): set(x.variables_in(node)).intersection(variables) for node in nodes}
        self._equations = [n for n in nodes if isinstance(n, x.Compare) and n.relation == "="]
        self.numbers = cache(partial(_numbers_of, kb))

    def swept(self, product: Mapping[str, str], leader: str, followers: Sequence[str]) -> Moves:
        """The products that are valid, as `product` is. An equation takes its first free follower."""
        moves = {leader: np.arange(len(self.kb.variables[leader].values))}
        waiting = [equation for equation in self._equations if holds(equation, self.kb.variables, product)]
        while upset := next((e for e in waiting if not self.involved[id(e)].isdisjoint(moves)), None):
            waiting.remove(upset)
            free = (name for name in followers if name in self.involved[id(upset)] and name not in moves)
            if follower := next(free, None):
                moves[follower] = self._solved(upset, follower, product, moves)
        fits = _Sweep(self, product, moves).fitting()
        return {name: offsets[fits] for name, offsets in moves.items()}

    def _solved(self, equation: x.Compare, name: str, product: Mapping[str, str], moves: Moves) -> _Offsets:
        """The nearest values if the equation is linear in the variable, and else a harmless guess."""
        own = self.numbers(name, "")
        numeric = np.flatnonzero(~own.missing)
        numbers = (own.above / own.below)[numeric].astype(float)
        order = np.argsort(numbers)
        numeric, numbers = numeric[order], numbers[order]
        low, high = (
            _Sweep(self, product, {**moves, name: numeric[[end]]}).difference(equation) for end in (0, -1)
        )
        rise = low.above * high.below - high.above * low.below
        within = (abs(low.above * high.below) <= abs(rise)) & (rise != 0)
        share = (np.where(within, low.above * high.below, 0) / np.where(within, rise, 1)).astype(float)
        wanted = numbers[0] + share * (numbers[-1] - numbers[0])
        nearest = numeric[np.searchsorted((numbers[1:] + numbers[:-1]) / 2, wanted)]
        return np.broadcast_to(nearest, len(next(iter(moves.values()))))


class _Sweep:
    """Evaluates the rules for many products at once: `product`, with each of the moves."""

    def __init__(self, sweeper: Sweeper, product: Mapping[str, str], moves: Moves) -> None:
        self._sweeper, self._kb, self._product, self._moves = sweeper, sweeper.kb, product, moves

    def fitting(self) -> _Truths:
        fits = np.ones(len(next(iter(self._moves.values()))), bool)
        for rule in self._sweeper.constraints:
            if moved := [name for name in rule.variables if name in self._moves]:
                fits &= self._table(rule, moved) if isinstance(rule, Table) else self._holds(rule.expression)
        return fits

    def difference(self, node: x.Compare) -> _Numbers:
        return self._amount(node.left).plus(self._amount(node.right), -1)

    def _is_still(self, node: x.Expression) -> bool:
        return self._sweeper.involved[id(node)].isdisjoint(self._moves)

    def _values(self, variable: str) -> Any:
        if variable not in self._moves:
            return self._product[variable]
        return np.array(self._kb.variables[variable].values, object)[self._moves[variable]]

    def _among(self, variable: str, values: tuple[str, ...] | None) -> _Truths:
        layout, span = self._kb.layout, self._kb.layout.span(variable)
        found = np.full(span.stop - span.start, values is None)
        positions = [layout.position(variable, v) for v in values or () if layout.has(variable, v)]
        found[np.array(positions, np.intp) - span.start] = True
        return found[self._moves[variable]]

    def _table(self, table: Table, moved: list[str]) -> _Truths:
        if len(moved) > 1:
            return np.zeros(1, bool)  # left to the solver
        column = table.variables.index(moved[0])
        rows = table.fitting({name: self._product[name] for name in table.variables if name != moved[0]})
        cells = [table.cells[column][code] for code in np.unique(table.codes[rows, column])]
        listed = self._among(moved[0], None if None in cells else tuple(v for c in cells for v in c or ()))
        return listed if table.allowed else ~listed

    def _holds(self, node: x.Condition) -> Any:
        if self._is_still(node):
            return np.array([holds(node, self._kb.variables, self._product)])
        match node:
            case x.Is(variable, values):
                return self._among(variable, values)
            case x.Same(left, right):
                return self._values(left) == self._values(right)
            case x.Not(operand):
                return ~self._holds(operand)
            case x.And(operands) | x.Or(operands):
                join = np.logical_and if isinstance(node, x.And) else np.logical_or
                return reduce(join, (self._holds(operand) for operand in operands))
            case x.Implies(left, right):
                return ~self._holds(left) | self._holds(right)
            case x.Iff(left, right):
                return self._holds(left) == self._holds(right)
        a, b = self._amount(node.left), self._amount(node.right)
        difference = a.plus(b, -1)
        result = RELATIONS[node.relation](difference.above * difference.below, 0)
        if node.relation in ("=", "!="):
            result = np.where(a.missing | b.missing, RELATIONS[node.relation](a.missing, b.missing), result)
        else:
            result = np.where(a.missing | b.missing, False, result)
        return result & (difference.below != 0)

    def _amount(self, node: x.Amount) -> _Numbers:
        variables = self._kb.variables
        if self._is_still(node):
            try:
                return _Numbers.of([amount(node, variables, self._product)])
            except ZeroDivisionError:
                return _Numbers(np.zeros(1, object), np.zeros(1, object))
        match node:
            case x.Quantity(variable, name):
                return self._own(variable, name)
            case x.Total(name, holders):
                rest = x.Total(name, tuple(holder for holder in holders if holder not in self._moves))
                moved = (self._own(holder, name) for holder in holders if holder in self._moves)
                return reduce(_Numbers.plus, moved, _Numbers.of([amount(rest, variables, self._product)]))
            case x.Count(operands):
                count: Any = sum(self._holds(operand).astype(object) for operand in operands)
                return _Numbers(count, np.ones(1, object))
            case x.Sum(added, subtracted):
                total = _Numbers.of([Fraction(0)])
                for sign, terms in ((1, added), (-1, subtracted)):
                    for term in terms:
                        total = total.plus(self._amount(term), sign)
                return total
            case x.Times(left, right) | x.Over(left, right):
                a, b = self._amount(left), self._amount(right)
                missing = a.missing | b.missing
                if isinstance(node, x.Times):
                    return _Numbers(a.above * b.above, a.below * b.below, missing)
                divisor = np.where(missing, 1, b.above) * (b.below != 0)
                return _Numbers(np.where(missing, 0, a.above * b.below), a.below * divisor, missing)
        return _Numbers.of([Fraction(node.value)])

    def _own(self, variable: str, name: str) -> _Numbers:
        numbers, offsets = self._sweeper.numbers(variable, name), self._moves[variable]
        return _Numbers(numbers.above[offsets], numbers.below, numbers.missing[offsets])
