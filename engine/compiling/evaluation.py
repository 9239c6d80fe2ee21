"""Evaluates flat conditions and amounts, for one product or for many at once."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, assert_never

import numpy as np

from engine.compiling.exact import Fractions
from engine.compiling.lookups import UNKNOWN, Lookups
from engine.compiling.problem import Problem, not_flat
from engine.knowledge.language import expressions as x


class Evaluation:
    """`offsets` gives a variable's value as an offset: one for all products, or an array with one for each.

    With `has_unknowns`, an offset may be `UNKNOWN`. What depends on it is then neither true nor false.
    """

    def __init__(self, lookups: Lookups, offsets: Callable[[str], Any], has_unknowns: bool = False) -> None:
        self._lookups, self._offsets, self._has_unknowns = lookups, offsets, has_unknowns

    @classmethod
    def of_product(cls, lookups: Lookups, product: Mapping[str, str]) -> "Evaluation":
        return cls(lookups, lambda name: lookups.offsets(name)[product[name]])

    def holds(self, node: x.Condition) -> Any:
        return self.truth(node) > 0

    def truth(self, node: x.Condition) -> Any:
        """As `Truths`, or a single such number."""
        match node:
            case x.Is(variable):
                return self._lookups.truths(node)[self._offsets(variable)]
            case x.Not(operand):
                return -self.truth(operand)
            case x.And(operands):
                return reduce(np.minimum, map(self.truth, operands), 1)
            case x.Or(operands):
                return reduce(np.maximum, map(self.truth, operands), -1)
            case x.Implies(left, right):
                return np.maximum(-self.truth(left), self.truth(right))
            case x.Iff(left, right):
                return self.truth(left) * self.truth(right)
            case x.Same(left, right):
                is_same = self._lookups.matches(node)[self._offsets(left)] == self._offsets(right)
                return self._where_known(node, is_same)
            case x.Compare(relation):
                return self._where_known(node, x.RELATIONS[relation](self.difference(node).above, 0))
        assert_never(node)

    def _where_known(self, node: x.Condition, is_true: Any) -> Any:
        truth = is_true * np.int8(2) - np.int8(1)
        for name in x.variables_in(node) if self._has_unknowns else ():
            truth = truth * (self._offsets(name) != UNKNOWN)
        return truth

    def difference(self, node: x.Compare) -> Fractions:
        return self.amount(node.left).minus(self.amount(node.right))

    def amount(self, node: x.Amount) -> Fractions:
        match node:
            case x.Number(value):
                return Fractions(*value.as_integer_ratio())
            case x.Quantity(variable):
                above, below = self._lookups.numbers(node)
                return Fractions(above[self._offsets(variable)], below)
            case x.Count(operands):
                return Fractions(sum(self.holds(operand) * 1 for operand in operands))
            case x.Sum(added, subtracted):
                total = reduce(Fractions.plus, map(self.amount, added), Fractions(0))
                return reduce(Fractions.minus, map(self.amount, subtracted), total)
            case x.Times(left, right):
                return self.amount(left).times(self.amount(right))
            case x.Over(left, right):
                return self.amount(left).over(self.amount(right))
            case x.If(condition, then, otherwise):
                # A constant condition takes the long way, so that the result has an entry for each product.
                if not np.ndim(is_taken := self.holds(condition)) and x.variables_in(condition):
                    return self.amount(then if is_taken else otherwise)
                return self.amount(then).where(is_taken, self.amount(otherwise))
            case x.Apply(function, operands):
                return _applied(function, [self.amount(operand) for operand in operands])
            case x.Pick(numbers, place):
                above, below = Fractions.of([Fraction(number) for number in numbers])
                return Fractions(above[np.asarray(self.amount(place).floor().above, np.intp)], below)
        raise not_flat(node)


def _applied(function: x.Function, operands: list[Fractions]) -> Fractions:
    number = operands[0]
    match function:
        case "floor":
            return number.floor()
        case "ceil":
            return number.negative().floor().negative()
        case "abs":
            return Fractions(abs(number.above), number.below)
        case "round":
            size = _applied("abs", operands).plus(Fractions(1, 2)).floor()
            return size.where(number.above >= 0, size.negative())
        case "min":
            return reduce(lambda a, b: a.where(a.minus(b).above <= 0, b), operands)
        case "max":
            return reduce(lambda a, b: a.where(a.minus(b).above >= 0, b), operands)
    assert_never(function)


def each_value(problem: Problem, variable: str) -> Evaluation:
    """For what depends on this variable alone: evaluates it for each of its values."""
    offsets = np.arange(len(problem.layout.domains[variable]))
    return Evaluation(problem.lookups, lambda name: offsets)
