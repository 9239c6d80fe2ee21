"""Amounts that take few numbers, in unary: a literal for each "at least this much".

Unit propagation then carries bounds from the parts of an amount to the whole, and back.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property, reduce
from itertools import pairwise, product
from math import gcd, lcm
from typing import TypeVar

from engine.compiling.evaluation import each_value
from engine.compiling.problem import Problem
from engine.knowledge.language import expressions as x
from engine.reasoning.clauses import FALSE, TRUE, Clauses
from engine.reasoning.domains import Domain

Guard = tuple[int, ...]  # literals that must all be true
_T = TypeVar("_T")
_FEW = 64  # numbers of one amount
_MOST_HEIGHTS = 10


@dataclass(frozen=True, eq=False)
class Scale:
    """An unknown among ascending `numbers`; `at_least(i)` is true exactly when it is `numbers[i]` or more."""

    numbers: Sequence[Fraction]
    at_least: Callable[[int], int]
    exactly: Callable[[int], int]

    @cached_property
    def whole(self) -> tuple[list[int], int]:
        """The numerators over one denominator, and that."""
        denominator = lcm(*(number.denominator for number in self.numbers))
        return [n.numerator * (denominator // n.denominator) for n in self.numbers], denominator

    def from_step(self, step: int) -> int:
        """As `at_least`, also for the first step and beyond the last."""
        return FALSE if step >= len(self.numbers) else self.at_least(step) if step else TRUE

    def reaches(self, number: Fraction) -> int:
        return self.from_step(bisect_left(self.numbers, number))

    def exceeds(self, number: Fraction) -> int:
        return self.from_step(bisect_right(self.numbers, number))

    def between(self, first: int, last: int) -> Guard:
        return tuple(each for each in (self.from_step(first), -self.from_step(last + 1)) if each != TRUE)

    def times(self, factor: Fraction) -> "Scale":
        if factor in (0, 1):
            return self if factor else constant_scale(factor)
        numbers, last = [factor * number for number in self.numbers], len(self.numbers) - 1
        if factor > 0:
            return Scale(numbers, self.at_least, self.exactly)
        return Scale(numbers[::-1], lambda i: -self.from_step(last - i + 1), lambda i: self.exactly(last - i))


def constant_scale(number: Fraction) -> Scale:
    return Scale([number], lambda _: TRUE, lambda _: TRUE)


def indicator_scale(literal: int) -> Scale:
    if literal in (TRUE, FALSE):
        return constant_scale(Fraction(literal == TRUE))
    return Scale([Fraction(0), Fraction(1)], lambda _: literal, (-literal, literal).__getitem__)


@dataclass(frozen=True)
class Scales:
    """Builds each amount once. `_literal` gives a condition's literal, by definitions that always hold."""

    _problem: Problem
    _domains: Mapping[str, Domain]
    _clauses: Clauses
    _literal: Callable[[x.Condition], int]
    _built: dict[x.Amount, Scale]

    def has_few_numbers(self, node: x.Amount) -> bool:
        """Whether `of` can build it."""
        return self._numbers(node) is not None

    def _numbers(self, node: x.Amount) -> set[Fraction] | None:
        """All that it may come to, and perhaps more. None if they are many, or not known."""
        if isinstance(node, x.Number):
            return {Fraction(node.value)}
        if len(involved := x.variables_in(node)) == 1:
            is_short = len(self._problem.layout.domains[involved[0]]) <= 4 * _FEW
            found = set(each_value(self._problem, involved[0]).amount(node).each()) if is_short else None
            return found if found and len(found) <= _FEW else None
        parts = []
        for part in x.parts_of(node):
            if isinstance(part, x.Amount):
                if (numbers := self._numbers(part)) is None:
                    return None
                parts.append(numbers)
        match node:
            case x.Count(operands):
                found = set(map(Fraction, range(len(operands) + 1)))
            case x.If() | x.Apply("min" | "max"):
                found = set[Fraction]().union(*parts)
            case x.Times(x.Number()) | x.Times(_, x.Number()):
                found = {a * b for a, b in product(*parts)}
            case x.Sum(added):
                found = {Fraction(0)}
                for place, numbers in enumerate(parts):
                    found = {a + b if place < len(added) else a - b for a, b in product(found, numbers)}
                    if len(found) > _FEW:
                        break
            case _:
                return None
        return found if len(found) <= _FEW else None

    def of(self, node: x.Amount) -> Scale:
        if node not in self._built:
            self._built[node] = self._build(node)
        return self._built[node]

    def _build(self, node: x.Amount) -> Scale:
        if len(involved := x.variables_in(node)) == 1:
            return self.tabulated(node, involved[0])
        parts = [self.of(part) for part in x.parts_of(node) if isinstance(part, x.Amount)]
        match node:
            case x.Number(value):
                return constant_scale(Fraction(value))
            case x.Count(operands):
                return self._sum([indicator_scale(self._literal(operand)) for operand in operands])
            case x.If(condition):
                return self._either(self._literal(condition), *parts)
            case x.Apply("max"):
                return self._greatest(parts)
            case x.Apply("min"):
                return self._greatest([part.times(Fraction(-1)) for part in parts]).times(Fraction(-1))
            case x.Times(left):
                factor, other = parts if isinstance(left, x.Number) else parts[::-1]
                return other.times(factor.numbers[0])
            case x.Sum(added):
                return self._sum(
                    [*parts[: len(added)], *(p.times(Fraction(-1)) for p in parts[len(added) :])]
                )
        raise AssertionError("it needs a circuit")

    def tabulated(self, node: x.Amount, name: str) -> Scale:
        """An amount that depends on one variable, worked out for each of its values."""
        offsets: dict[Fraction, list[int]] = {}
        for offset, number in enumerate(each_value(self._problem, name).amount(node).each()):
            offsets.setdefault(number, []).append(offset)
        numbers = sorted(offsets)
        ranked = [offsets[number] for number in numbers]
        domain = self._domains[name]
        return Scale(numbers, domain.thresholds(ranked), lambda rank: domain.among(ranked[rank]))

    def _scale(self, numbers: list[Fraction], steps: list[int]) -> Scale:
        """`steps` has the literal of each number but the first."""
        literals, any_of = [TRUE, *steps, FALSE], self._clauses.any_of
        self._clauses.define(*([-higher, lower] for lower, higher in pairwise(steps) if lower != higher))
        exactly = cache(lambda i: -any_of([-literals[i], literals[i + 1]]))
        return Scale(numbers, literals.__getitem__, exactly)

    def _either(self, condition: int, then: Scale, otherwise: Scale) -> Scale:
        numbers = sorted({*then.numbers, *otherwise.numbers})
        steps = [self._clauses.either(condition, then.reaches(n), otherwise.reaches(n)) for n in numbers[1:]]
        return self._scale(numbers, steps)

    def _greatest(self, parts: list[Scale]) -> Scale:
        least = max(part.numbers[0] for part in parts)
        numbers = sorted({number for part in parts for number in part.numbers if number >= least})
        return self._scale(
            numbers, [self._clauses.any_of([p.reaches(n) for p in parts]) for n in numbers[1:]]
        )

    def counted(self, scales: list[Scale], most_pairs: int) -> list[Scale] | None:
        """A few scales with the same sum: for each height of step, how many such steps are taken.

        The instances of a component add up to that. None if the heights are many, or a count too large.
        """
        runs: dict[Fraction, list[Scale]] = {}
        for scale in scales:
            steps: dict[Fraction, list[int]] = {}
            for step, (below, above) in enumerate(pairwise(scale.numbers), 1):
                steps.setdefault(above - below, []).append(scale.at_least(step))
            for height, literals in steps.items():
                runs.setdefault(height, []).append(
                    self._scale([height * n for n in range(len(literals) + 1)], literals)
                )
        if len(runs) > min(_MOST_HEIGHTS, len(scales) // 2):
            return None
        if any(sum(len(run.numbers) - 1 for run in each) ** 2 > 2 * most_pairs for each in runs.values()):
            return None
        return [
            constant_scale(Fraction(sum(scale.numbers[0] for scale in scales))),
            *map(self._sum, runs.values()),
        ]

    def sum(self, scales: list[Scale], most_pairs: int) -> Scale | None:
        """A totaliser. None if it would add up more pairs of numbers than that."""
        pairs, unit = 0, lcm(*(scale.whole[1] for scale in scales))

        def reached(a: set[int], b: set[int]) -> set[int]:
            nonlocal pairs
            pairs += len(a) * len(b)
            return {one + other for one in a for other in b} if pairs <= most_pairs else {0}

        reduce(
            reached, (_balanced(reached, [set(_in(unit, s)) for s in alike]) for alike in _by_step(scales))
        )
        return self._sum(scales) if pairs <= most_pairs else None

    def _sum(self, scales: list[Scale]) -> Scale:
        sums = (_balanced(self._plus, alike) for alike in _by_step(scales))
        return reduce(self._plus, sums, constant_scale(Fraction(0)))

    def _plus(self, a: Scale, b: Scale) -> Scale:
        for fixed, other in ((a, b), (b, a)):
            if len(fixed.numbers) == 1:
                return Scale([fixed.numbers[0] + n for n in other.numbers], other.at_least, other.exactly)
        unit = lcm(a.whole[1], b.whole[1])
        ours, theirs = (
            [(n, s.from_step(i), s.from_step(i + 1)) for i, n in enumerate(_in(unit, s))] for s in (a, b)
        )
        totals = sorted({one[0] + other[0] for one in ours for other in theirs})
        steps = list(self._clauses.several(len(totals) - 1))
        bounds = dict(zip(totals, pairwise([TRUE, *steps, FALSE]), strict=True))
        for one, reached, passed in ours:
            for another, also_reached, also_passed in theirs:
                reaches, passes = bounds[one + another]
                # The constants are left for the simplifier, which is quicker than a test for each clause.
                self._clauses.definitions += (
                    [-reached, -also_reached, reaches],
                    [passed, also_passed, -passes],
                )
        return self._scale([Fraction(total, unit) for total in totals], steps)


def _in(unit: int, scale: Scale) -> list[int]:
    numerators, denominator = scale.whole
    return [numerator * (unit // denominator) for numerator in numerators]


def _by_step(scales: list[Scale]) -> list[list[Scale]]:
    """Those whose numbers lie on the same grid belong together: their sums are few."""
    alike: dict[Fraction, list[Scale]] = {}
    for scale in scales:
        numerators, denominator = scale.whole
        alike.setdefault(Fraction(gcd(*(n - numerators[0] for n in numerators)), denominator), []).append(
            scale
        )
    return list(alike.values())


def _balanced(join: Callable[[_T, _T], _T], items: list[_T]) -> _T:
    half = len(items) // 2
    return join(_balanced(join, items[:half]), _balanced(join, items[half:])) if half else items[0]
