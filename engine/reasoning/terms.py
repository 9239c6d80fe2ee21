"""An amount as a sum of terms, each of which takes finitely many numbers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import lcm, prod

from engine.base import limits
from engine.base.messages import tr
from engine.compiling.evaluation import each_value
from engine.compiling.problem import Problem, not_flat
from engine.knowledge.language import expressions as x
from engine.reasoning.clauses import FALSE, TRUE
from engine.reasoning.domains import Domain

Guard = tuple[int, ...]  # literals that must all be true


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

    def between(self, first: int, last: int) -> Guard:
        lower = self.at_least(first) if first else TRUE
        upper = -self.at_least(last + 1) if last + 1 < len(self.numbers) else TRUE
        return tuple(literal for literal in (lower, upper) if literal != TRUE)


_ONE = Scale([Fraction(1)], lambda _: TRUE, lambda _: TRUE)


@dataclass(frozen=True)
class Piece:
    """Where the guard holds, the term is `factor` times the scale's number."""

    guard: Guard
    scale: Scale
    factor: Fraction


Term = list[Piece]
"""Exactly one of its pieces' guards holds."""


def size(term: Term) -> int:
    return sum(len(piece.scale.numbers) for piece in term)


def cases(term: Term) -> Iterator[tuple[Guard, Fraction]]:
    for piece in term:
        for i, number in enumerate(piece.scale.numbers):
            yield piece.guard + piece.scale.between(i, i), piece.factor * number


def combinations(terms: list[Term]) -> list[tuple[Guard, Fraction]]:
    """The cases of their sum."""
    within_expansion(10 * prod(map(size, terms)))
    return [
        (tuple(literal for guard, _ in parts for literal in guard), Fraction(sum(n for _, n in parts)))
        for parts in product(*map(cases, terms))
    ]


def common_denominator(terms: list[Term]) -> int:
    """What makes every number of these terms whole."""
    unit = lcm(*((piece.factor / piece.scale.whole[1]).denominator for term in terms for piece in term))
    within_expansion(unit.bit_length() * 200)
    return unit


def whole_numbers(piece: Piece, unit: int) -> list[int]:
    numerators, denominator = piece.scale.whole
    factor = int(piece.factor * unit / denominator)
    return [factor * numerator for numerator in numerators]


def negated(terms: list[Term]) -> list[Term]:
    return [[replace(piece, factor=-piece.factor) for piece in term] for term in terms]


def within_expansion(combinations: int) -> None:
    mend = tr("Take larger steps, or split the rule.")
    limits.within(combinations, limits.ARITHMETIC_EXPANSION, tr("combinations in one calculation"), mend)


class Expander:
    """Writes flat amounts as terms. `literal` gives the literal of a condition that is counted."""

    def __init__(
        self, problem: Problem, domains: Mapping[str, Domain], literal: Callable[[x.Condition], int]
    ) -> None:
        self._problem, self._domains, self._literal = problem, domains, literal

    def terms(self, node: x.Amount) -> list[Term]:
        if len(involved := x.variables_in(node)) == 1 and not isinstance(node, x.Count):
            return [self._tabulated(node, involved[0])]
        match node:
            case x.Number(value):
                return [[Piece((), _ONE, Fraction(value))]]
            case x.Quantity(variable):
                return [self._tabulated(node, variable)]
            case x.Count(operands):
                return [self._indicator(self._literal(operand)) for operand in operands]
            case x.Sum(added, subtracted):
                positive = [term for part in added for term in self.terms(part)]
                return positive + negated([term for part in subtracted for term in self.terms(part)])
            case x.Over(left, right):
                dividend = self.terms(left)
                return self._scaled(
                    dividend, [(g, 1 / n if n else n) for g, n in combinations(self.terms(right))]
                )
            case x.Times(left, right):
                sides = self.terms(left), self.terms(right)
                few, many = sorted(sides, key=lambda side: prod(map(size, side)))
                return self._scaled(many, combinations(few))
            case x.Apply() | x.If() | x.Pick():
                raise AssertionError("over several variables, it needs a circuit")
        raise not_flat(node)

    @staticmethod
    def _indicator(literal: int) -> Term:
        if literal in (TRUE, FALSE):
            return [Piece((), _ONE, Fraction(literal == TRUE))]
        scale = Scale([Fraction(0), Fraction(1)], lambda _: literal, (-literal, literal).__getitem__)
        return [Piece((), scale, Fraction(1))]

    @staticmethod
    def _scaled(terms: list[Term], factors: list[tuple[Guard, Fraction]]) -> list[Term]:
        within_expansion(10 * len(factors) * sum(map(len, terms)))
        return [
            [
                Piece(guard + p.guard, p.scale if factor else _ONE, factor * p.factor)
                for guard, factor in factors
                for p in term
            ]
            for term in terms
        ]

    def _tabulated(self, node: x.Amount, name: str) -> Term:
        """An amount that depends on one variable, worked out for each of its values."""
        offsets: dict[Fraction, list[int]] = {}
        for offset, number in enumerate(each_value(self._problem, name).amount(node).each()):
            offsets.setdefault(number, []).append(offset)
        numbers = sorted(offsets)
        ranked = [offsets[number] for number in numbers]
        domain = self._domains[name]
        scale = Scale(numbers, domain.thresholds(ranked), lambda rank: domain.among(ranked[rank]))
        return [Piece((), scale, Fraction(1))]
