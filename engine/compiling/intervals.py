"""Evaluates flat formulas on boxes of products: bounds for an amount, and a truth that may be unknown.

A box has one combination of the narrow variables and a run of values of each wide one. Bounds are floats,
rounded outward, so they are never wrong; what they leave unknown in a single product is decided exactly.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any, NamedTuple, assert_never

import numpy as np
from numpy.typing import NDArray

from engine.compiling.evaluation import Evaluation, each_value
from engine.compiling.exact import Fractions
from engine.compiling.problem import Problem, not_flat
from engine.knowledge.language import expressions as x

Offsets = NDArray[np.intp]
_MOST_BREAKS = 50
_EXACT = 2.0**52  # whole numbers below it need no rounding


class Boxes(NamedTuple):
    combination: Offsets
    first: Offsets  # a row for each wide variable
    last: Offsets

    def only(self, kept: Any) -> "Boxes":
        return Boxes(self.combination[kept], self.first[:, kept], self.last[:, kept])


class _Bounds(NamedTuple):
    """Gives the least and the greatest value in each box."""

    of: Callable[[Boxes], tuple[Any, Any]]
    whole_up_to: float = np.inf  # finite only if every value is a whole number


class Intervals:
    """Turns a formula into a function of boxes, so that its tree is looked at only once."""

    def __init__(self, problem: Problem, wide: list[str], narrow: Mapping[str, Offsets]) -> None:
        """`narrow` has each narrow variable's offset in each combination."""
        self._problem, self._narrow = problem, narrow
        self._wide = {name: row for row, name in enumerate(wide)}
        self._by_combination = Evaluation(problem.lookups, narrow.__getitem__)
        self.breaks: list[set[int]] = [set() for _ in wide]  # offsets at which some formula jumps
        self._count = max(map(len, narrow.values()), default=1)

    def truth(self, node: x.Condition) -> Callable[[Boxes], Any]:
        involved = x.variables_in(node)
        if self._wide.keys().isdisjoint(involved):
            truths = np.broadcast_to(self._by_combination.truth(node), self._count).astype(np.int8)
            return lambda boxes: truths[boxes.combination]
        if len(involved) == 1:
            truths, row = each_value(self._problem, involved[0]).truth(node), self._wide[involved[0]]
            self._note_breaks(row, truths)
            changes = np.cumsum(np.diff(truths, prepend=truths[0]) != 0)
            return lambda boxes: (
                truths[boxes.first[row]] * (changes[boxes.first[row]] == changes[boxes.last[row]])
            )
        parts = [self.truth(part) for part in x.parts_of(node) if isinstance(part, x.Condition)]
        match node:
            case x.Not():
                return lambda boxes: -parts[0](boxes)
            case x.And() | x.Or():
                join = np.minimum if isinstance(node, x.And) else np.maximum
                return lambda boxes: reduce(join, (part(boxes) for part in parts))
            case x.Implies():
                return lambda boxes: np.maximum(-parts[0](boxes), parts[1](boxes))
            case x.Iff():
                return lambda boxes: parts[0](boxes) * parts[1](boxes)
            case x.Is() | x.Same():
                return self._exact_in_points(node, lambda boxes: np.zeros(len(boxes.combination), np.int8))
            case x.Compare():
                return self._exact_in_points(node, self._comparison(node))
        assert_never(node)

    def _note_breaks(self, row: int, values: Any) -> None:
        if len(jumps := np.flatnonzero(np.diff(values)) + 1) <= _MOST_BREAKS:
            self.breaks[row].update(jumps.tolist())

    def _comparison(self, node: x.Compare) -> Callable[[Boxes], Any]:
        left, right = self.amount(node.left).of, self.amount(node.right).of
        if node.relation in (">", ">="):
            left, right = right, left

        def truth(boxes: Boxes) -> Any:
            (a, b), (c, d) = left(boxes), right(boxes)
            if node.relation in ("=", "!="):
                is_true, is_false = (a == d) & (b == c), (b < c) | (a > d)
            else:
                is_true, is_false = (b <= c, a > d) if "=" in node.relation else (b < c, a >= d)
            result = is_true.astype(np.int8) - is_false.astype(np.int8)
            return -result if node.relation == "!=" else result

        return truth

    def _exact_in_points(self, node: x.Condition, rough: Callable[[Boxes], Any]) -> Callable[[Boxes], Any]:
        rows = [self._wide[name] for name in x.variables_in(node) if name in self._wide]

        def truth(boxes: Boxes) -> Any:
            result = rough(boxes)
            points = np.flatnonzero((result == 0) & (boxes.first[rows] == boxes.last[rows]).all(0))
            if len(points):
                result[points] = self.at_first_corner(boxes.only(points)).truth(node)
            return result

        return truth

    def at_first_corner(self, boxes: Boxes) -> Evaluation:
        def offsets(name: str) -> Offsets:
            return (
                boxes.first[self._wide[name]] if name in self._wide else self._narrow[name][boxes.combination]
            )

        return Evaluation(self._problem.lookups, offsets)

    def amount(self, node: x.Amount) -> _Bounds:
        involved = x.variables_in(node)
        if self._wide.keys().isdisjoint(involved):
            low, high, whole = _floats(self._by_combination.amount(node), self._count)
            return _Bounds(lambda boxes: (low[boxes.combination], high[boxes.combination]), whole)
        if len(involved) == 1 and (monotone := self._monotone(node, involved[0])):
            return monotone
        parts = [self.amount(part) for part in x.parts_of(node) if isinstance(part, x.Amount)]
        match node:
            case x.Number() | x.Quantity():
                low, high, whole = _floats(each_value(self._problem, involved[0]).amount(node))
                return self._unordered(low, high, whole, self._wide[involved[0]])
            case x.Count(operands):
                tests = [self.truth(operand) for operand in operands]

                def counted(boxes: Boxes) -> tuple[Any, Any]:
                    truths = np.array([test(boxes) for test in tests])
                    return (truths > 0).sum(0) * 1.0, (truths >= 0).sum(0) * 1.0

                return _Bounds(counted, len(tests))
            case x.Sum(added):
                return reduce(_plus, [*parts[: len(added)], *map(_negative, parts[len(added) :])])
            case x.Times():
                return _times(*parts)
            case x.Over():
                return _times(parts[0], _inverse(parts[1]))
            case x.If(condition):
                return _either(self.truth(condition), *parts)
            case x.Apply(function):
                return _applied(function, parts)
            case x.Pick(numbers):
                return _picked(np.array(numbers, float), all(number % 1 == 0 for number in numbers), parts[0])
        raise not_flat(node)

    def _monotone(self, node: x.Amount, name: str) -> _Bounds | None:
        (low, high, whole), row = _floats(each_value(self._problem, name).amount(node)), self._wide[name]
        self._note_breaks(row, low)
        if (np.diff(low) >= 0).all():
            return _Bounds(lambda boxes: (low[boxes.first[row]], high[boxes.last[row]]), whole)
        if (np.diff(low) <= 0).all():
            return _Bounds(lambda boxes: (low[boxes.last[row]], high[boxes.first[row]]), whole)
        return None

    @staticmethod
    def _unordered(low: Any, high: Any, whole: float, row: int) -> _Bounds:
        """Between two turns the ends of a run are its bounds. Across a turn, those of all values serve."""
        turns = np.cumsum(np.diff(low, prepend=low[0]) < 0)

        def bounds(boxes: Boxes) -> tuple[Any, Any]:
            first, last = boxes.first[row], boxes.last[row]
            is_rising = turns[first] == turns[last]
            return np.where(is_rising, low[first], low.min()), np.where(is_rising, high[last], high.max())

        return _Bounds(bounds, whole)


def bounds_of(problem: Problem, amount: x.Amount) -> tuple[float, float]:
    """Over all values, whatever the rules say. Not numbers, if a divisor may be 0."""
    names = list(x.variables_in(amount))
    last = np.array([len(problem.layout.domains[name]) - 1 for name in names], np.intp).reshape(-1, 1)
    low, high = (
        Intervals(problem, names, {})
        .amount(amount)
        .of(Boxes(np.zeros(1, np.intp), np.zeros_like(last), last))
    )
    return float(low[0]), float(high[0])


def _floats(numbers: Fractions, count: int | None = None) -> tuple[Any, Any, float]:
    above, below = np.broadcast_arrays(*(np.atleast_1d(np.asarray(part, object)) for part in numbers))
    near = np.broadcast_to((above / below).astype(float), count or len(above))
    if (above % below == 0).all() and (size := np.abs(near).max()) < _EXACT:
        return near, near, float(size)
    return np.nextafter(near, -np.inf), np.nextafter(near, np.inf), np.inf


def _rounded(of: Callable[[Boxes], tuple[Any, Any]], whole: float) -> _Bounds:
    if whole < _EXACT:
        return _Bounds(of, whole)

    def outward(boxes: Boxes) -> tuple[Any, Any]:
        low, high = of(boxes)
        return low - np.abs(low) * 2.0**-51, high + np.abs(high) * 2.0**-51

    return _Bounds(outward)


def _negative(number: _Bounds) -> _Bounds:
    def bounds(boxes: Boxes) -> tuple[Any, Any]:
        low, high = number.of(boxes)
        return -high, -low

    return _Bounds(bounds, number.whole_up_to)


def _plus(one: _Bounds, other: _Bounds) -> _Bounds:
    def bounds(boxes: Boxes) -> tuple[Any, Any]:
        (a, b), (c, d) = one.of(boxes), other.of(boxes)
        return a + c, b + d

    return _rounded(bounds, one.whole_up_to + other.whole_up_to)


def _times(one: _Bounds, other: _Bounds) -> _Bounds:
    def bounds(boxes: Boxes) -> tuple[Any, Any]:
        (a, b), (c, d) = one.of(boxes), other.of(boxes)
        if a.min() >= 0 and c.min() >= 0:
            return a * c, b * d
        ends = np.array([a * c, a * d, b * c, b * d])
        return ends.min(0), ends.max(0)

    return _rounded(bounds, (one.whole_up_to + 1) * (other.whole_up_to + 1))


def _inverse(number: _Bounds) -> _Bounds:
    """Across 0 it is not a number, with which every comparison is unknown."""

    def bounds(boxes: Boxes) -> tuple[Any, Any]:
        low, high = number.of(boxes)
        is_clear = (low > 0) | (high < 0)
        return 1 / np.where(is_clear, high, np.nan), 1 / np.where(is_clear, low, np.nan)

    return _rounded(bounds, np.inf)


def _either(test: Callable[[Boxes], Any], then: _Bounds, otherwise: _Bounds) -> _Bounds:
    def bounds(boxes: Boxes) -> tuple[Any, Any]:
        truth, (a, b), (c, d) = test(boxes), then.of(boxes), otherwise.of(boxes)
        cases = [truth > 0, truth < 0]
        return np.select(cases, [a, c], np.minimum(a, c)), np.select(cases, [b, d], np.maximum(b, d))

    return _Bounds(bounds, max(then.whole_up_to, otherwise.whole_up_to))


def _applied(function: x.Function, operands: list[_Bounds]) -> _Bounds:
    def bounds(boxes: Boxes) -> tuple[Any, Any]:
        lows, highs = zip(*(operand.of(boxes) for operand in operands), strict=True)
        match function:
            case "floor":
                return np.floor(lows[0]), np.floor(highs[0])
            case "ceil":
                return np.ceil(lows[0]), np.ceil(highs[0])
            case "round":
                return np.ceil(lows[0] - 0.5), np.floor(highs[0] + 0.5)
            case "abs":
                return np.maximum(np.maximum(lows[0], -highs[0]), 0), np.maximum(-lows[0], highs[0])
            case "min":
                return np.min(lows, 0), np.min(highs, 0)
            case "max":
                return np.max(lows, 0), np.max(highs, 0)
        assert_never(function)

    return _rounded(bounds, max(operand.whole_up_to for operand in operands))


def _picked(numbers: Any, is_whole: bool, place: _Bounds) -> _Bounds:
    def bounds(boxes: Boxes) -> tuple[Any, Any]:
        first, last = place.of(boxes)
        one = numbers[np.clip(first, 0, len(numbers) - 1).astype(np.intp)]
        return np.where(first == last, one, numbers.min()), np.where(first == last, one, numbers.max())

    return _rounded(bounds, np.abs(numbers).max() if is_whole else np.inf)
