"""An amount as a sum of terms, each of which takes finitely many numbers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from math import lcm, prod

from engine.base import limits
from engine.base.messages import tr
from engine.compiling.problem import not_flat
from engine.knowledge.language import expressions as x
from engine.reasoning.scales import Guard, Scale, Scales, constant_scale, indicator_scale

_ONE = constant_scale(Fraction(1))


@dataclass(frozen=True)
class Piece:
    """Where the guard holds, the term is `factor` times the scale's number."""

    guard: Guard
    scale: Scale
    factor: Fraction


Term = list[Piece]
"""Exactly one of its pieces' guards holds."""


def plain_scales(terms: list[Term]) -> list[Scale] | None:
    """In their order, but with the longest last. None if a term has cases."""
    if any(len(term) > 1 or term[0].guard for term in terms):
        return None
    longest = max(terms, key=size)
    return [term[0].scale.times(term[0].factor) for term in sorted(terms, key=lambda term: term is longest)]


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

    def __init__(self, scales: Scales, literal: Callable[[x.Condition], int]) -> None:
        self._scales, self._literal = scales, literal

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
                return [[Piece((), self._scales.of(node), Fraction(1))]]
        raise not_flat(node)

    @staticmethod
    def _indicator(literal: int) -> Term:
        return [Piece((), indicator_scale(literal), Fraction(1))]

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
        return [Piece((), self._scales.tabulated(node, name), Fraction(1))]
