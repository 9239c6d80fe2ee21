"""Flat amounts as binary circuits, for arithmetic whose cases are too many to list."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from math import gcd, lcm, prod
from typing import NamedTuple, assert_never

import numpy as np

from engine.compiling.evaluation import Evaluation, each_value
from engine.compiling.exact import Fractions
from engine.compiling.problem import Problem, not_flat
from engine.knowledge.language import expressions as x
from engine.reasoning.binary import Gates, Word, constant, of_bits
from engine.reasoning.clauses import FALSE, TRUE, Clauses
from engine.reasoning.domains import Domain

_MOST_CASES = 200  # of a factor or divisor, up to which listing them propagates better
_ONE = constant(1)


def needs_circuit(node: x.Compare, problem: Problem, has_few_numbers: Callable[[x.Amount], bool]) -> bool:
    def cases(amount: x.Amount) -> int:
        return prod(len(problem.layout.domains[name]) for name in x.variables_in(amount))

    if sum(len(problem.layout.domains[name]) > _MOST_CASES for name in x.variables_in(node)) > 2:
        return True
    waiting = [node.left, node.right]
    for part in waiting:
        if len(x.variables_in(part)) == 1:
            continue
        if isinstance(part, x.Apply | x.If | x.Pick):
            if not has_few_numbers(part):
                return True
            continue
        if isinstance(part, x.Times | x.Over):
            listed = (
                cases(part.right) if isinstance(part, x.Over) else min(cases(part.left), cases(part.right))
            )
            if listed > _MOST_CASES:
                return True
        waiting += (inner for inner in x.parts_of(part) if isinstance(inner, x.Amount))
    return False


class Ratio(NamedTuple):
    """`unit` times `top` over `bottom`. The unit and the bottom are positive."""

    top: Word
    unit: Fraction = Fraction(1)
    bottom: Word = _ONE

    def negative(self) -> "Ratio":
        return self._replace(top=self.top.times(-1))


def _number(number: Fraction) -> Ratio:
    return Ratio(constant((number > 0) - (number < 0)), abs(number) or Fraction(1))


class Circuits:
    """Builds each amount once. `literal` gives a condition's literal, by definitions that always hold."""

    def __init__(self, problem: Problem, domains: Mapping[str, Domain], clauses: Clauses) -> None:
        self._problem, self._domains, self._clauses = problem, domains, clauses
        self.gates = Gates(clauses)
        self._built: dict[x.Amount, Ratio] = {}

    def comparison(self, node: x.Compare, literal: Callable[[x.Condition], int]) -> int:
        difference = self._plus(
            self.amount(node.left, literal), self.amount(node.right, literal).negative()
        ).top
        if node.relation in ("<=", ">"):
            return self.gates.at_most_zero(difference) * (1 if node.relation == "<=" else -1)
        is_less = self.gates.at_most_zero(difference.plus(_ONE))
        if node.relation in ("<", ">="):
            return is_less if node.relation == "<" else -is_less
        is_equal = self.gates.both(-is_less, self.gates.at_most_zero(difference))
        return is_equal if node.relation == "=" else -is_equal

    def amount(self, node: x.Amount, literal: Callable[[x.Condition], int]) -> Ratio:
        if node not in self._built:
            top, unit, bottom = self._build(node, literal)
            self._built[node] = Ratio(top.divided(top.divisor), unit * top.divisor, bottom)
        return self._built[node]

    def _build(self, node: x.Amount, literal: Callable[[x.Condition], int]) -> Ratio:
        involved = x.variables_in(node)
        if not involved:
            return _number(Evaluation.of_product(self._problem.lookups, {}).amount(node).each()[0])
        if len(involved) == 1 and (tabulated := self._tabulated(node, involved[0])):
            return tabulated
        parts = [self.amount(part, literal) for part in x.parts_of(node) if isinstance(part, x.Amount)]
        match node:
            case x.Number() | x.Quantity():
                raise AssertionError("it is a constant, or tabulated")
            case x.Count(operands):
                return Ratio(reduce(Word.plus, (of_bits([literal(each)], 0, 0, 1) for each in operands)))
            case x.Sum(added):
                return reduce(
                    self._plus, [*parts[: len(added)], *(p.negative() for p in parts[len(added) :])]
                )
            case x.Times():
                return self._times(*parts)
            case x.Over():
                return self._times(parts[0], self._inverse(parts[1]))
            case x.If(condition):
                return self._either(literal(condition), *parts)
            case x.Apply(function):
                return self._applied(function, parts)
            case x.Pick(numbers):
                return self._picked([Fraction(number) for number in numbers], self._floor(parts[0]).top)
        raise not_flat(node)

    def _tabulated(self, node: x.Amount, name: str) -> Ratio | None:
        """An amount of one variable, with its bits tied to that variable's values. None for a quotient."""
        above, below = each_value(self._problem, name).amount(node)
        if not isinstance(below, int):
            return None
        numbers = np.asarray(above).tolist()
        divisor = gcd(*numbers) or 1
        least, most = min(numbers) // divisor, max(numbers) // divisor
        if least == most:
            return _number(Fraction(least * divisor, below))
        offset = min(least, 0)
        counted = np.array(numbers, object if most - offset >> 62 else None) // divisor - offset
        bits = [
            self._domains[name].bit((counted >> place & 1).astype(bool))
            for place in range((most - offset).bit_length())
        ]
        return Ratio(of_bits(bits, offset, least, most), Fraction(divisor, below))

    def _aligned(self, a: Ratio, b: Ratio) -> tuple[Word, Word, Fraction, Word]:
        """Their tops over one bottom and in one unit, and those two."""
        unit = Fraction(gcd(a.unit.numerator, b.unit.numerator), lcm(a.unit.denominator, b.unit.denominator))
        ours, theirs, bottom = a.top, b.top, a.bottom
        if a.bottom is not b.bottom:
            product = self.gates.product
            ours, theirs, bottom = (
                product(ours, b.bottom),
                product(theirs, a.bottom),
                product(a.bottom, b.bottom),
            )
        return self._scaled(ours, int(a.unit / unit)), self._scaled(theirs, int(b.unit / unit)), unit, bottom

    def _scaled(self, word: Word, factor: int) -> Word:
        """Adding up first keeps the factor from multiplying the work."""
        if factor.bit_count() > 1 and len(word.weights) > (word.most - word.least).bit_length() + 1:
            word = of_bits(*self.gates.binary(word), word.least, word.most)
        return word.times(factor)

    def _plus(self, a: Ratio, b: Ratio) -> Ratio:
        ours, theirs, unit, bottom = self._aligned(a, b)
        return Ratio(ours.plus(theirs), unit, bottom)

    def _either(self, condition: int, then: Ratio, otherwise: Ratio) -> Ratio:
        ours, theirs, unit, bottom = self._aligned(then, otherwise)
        return Ratio(self.gates.either(condition, ours, theirs), unit, bottom)

    def _times(self, a: Ratio, b: Ratio) -> Ratio:
        bottom = b.bottom if a.bottom is _ONE else self.gates.product(b.bottom, a.bottom)
        return Ratio(self.gates.product(a.top, b.top), a.unit * b.unit, bottom)

    def _inverse(self, number: Ratio) -> Ratio:
        """That of 0 is 0."""
        top, either = number.top, self.gates.either
        if top.least == top.most and number.bottom is _ONE:
            return _number(1 / (top.least * number.unit) if top.least else Fraction(0))
        is_positive, is_negative = -self.gates.at_most_zero(top), self.gates.at_most_zero(top.plus(_ONE))
        signed = either(is_positive, number.bottom, either(is_negative, number.bottom.times(-1), constant(0)))
        size = either(is_positive, top, either(is_negative, top.times(-1), _ONE))
        return Ratio(
            signed, 1 / number.unit, Word(size.constant, max(size.least, 1), size.most, size.weights)
        )

    def _floor(self, number: Ratio) -> Ratio:
        top = self._scaled(number.top, number.unit.numerator)
        return Ratio(self.gates.quotient(top, number.bottom.times(number.unit.denominator)))

    def _applied(self, function: x.Function, operands: list[Ratio]) -> Ratio:
        number = operands[0]
        match function:
            case "floor":
                return self._floor(number)
            case "ceil":
                return self._floor(number.negative()).negative()
            case "abs":
                return self._with_sign_of(number, number)
            case "round":
                size = self._plus(self._with_sign_of(number, number), _number(Fraction(1, 2)))
                return self._with_sign_of(number, self._floor(size))
            case "min":
                return reduce(self._least, operands)
            case "max":
                return reduce(self._least, map(Ratio.negative, operands)).negative()
        assert_never(function)

    def _with_sign_of(self, signed: Ratio, number: Ratio) -> Ratio:
        return self._either(self.gates.at_most_zero(signed.top.plus(_ONE)), number.negative(), number)

    def _least(self, a: Ratio, b: Ratio) -> Ratio:
        return self._either(self.gates.at_most_zero(self._plus(a, b.negative()).top), a, b)

    def _picked(self, numbers: list[Fraction], place: Word) -> Ratio:
        above, below = Fractions.of(numbers)
        whole, (bits, offset) = above.tolist(), self.gates.binary(place)
        least, most = min(whole), max(whole)
        result = list(self._clauses.several((most - least).bit_length()))
        for index in range(max(offset, 0), min(offset + (1 << len(bits)), len(whole))):
            digits = (bit if index - offset >> i & 1 else -bit for i, bit in enumerate(bits))
            if (is_there := reduce(self.gates.both, digits, TRUE)) != FALSE:
                wanted = (bit if whole[index] - least >> i & 1 else -bit for i, bit in enumerate(result))
                self._clauses.definitions += ([-is_there, bit] for bit in wanted)
        return Ratio(of_bits(result, least, least, most), Fraction(1, below))
