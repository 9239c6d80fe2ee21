"""Whole numbers as weighted literals, with the adders, multipliers and comparators that relate them.

Every gate is a definition that holds in both directions, so rules can share what was built for another.
"""

from collections import Counter, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import product
from math import gcd

from engine.reasoning.clauses import FALSE, TRUE, Clause, Clauses
from engine.reasoning.terms import within_expansion


@dataclass(frozen=True, eq=False)
class Word:
    """`constant` plus the weights of the literals that are true. It never lies outside `least` to `most`."""

    constant: int
    least: int
    most: int
    weights: dict[int, int] = field(default_factory=dict)

    def times(self, factor: int) -> "Word":
        least, most = sorted((self.least * factor, self.most * factor))
        weights = {literal: weight * factor for literal, weight in self.weights.items() if factor}
        return self if factor == 1 else Word(self.constant * factor, least, most, weights)

    def plus(self, other: "Word") -> "Word":
        weights = Counter(self.weights)
        weights.update(other.weights)
        return Word(self.constant + other.constant, self.least + other.least, self.most + other.most, weights)

    @property
    def divisor(self) -> int:
        """The greatest number that divides all its parts."""
        return gcd(self.constant, *self.weights.values()) or 1

    def divided(self, divisor: int) -> "Word":
        weights = {literal: weight // divisor for literal, weight in self.weights.items()}
        return Word(self.constant // divisor, -(-self.least // divisor), self.most // divisor, weights)


def constant(number: int) -> Word:
    return Word(number, number, number)


def of_bits(bits: Iterable[int], offset: int, least: int, most: int) -> Word:
    """`offset` plus the binary number, whose lowest bit comes first."""
    weights: Counter[int] = Counter()
    for place, bit in enumerate(bits):
        weights[bit] += 1 << place
    offset += weights.pop(TRUE, 0)
    weights.pop(FALSE, None)
    return Word(offset, least, most, weights)


class Gates:
    def __init__(self, clauses: Clauses) -> None:
        self._clauses = clauses
        self._both: dict[tuple[int, int], int] = {}
        self._sums: dict[frozenset[tuple[int, int]], list[int]] = {}

    def both(self, a: int, b: int) -> int:
        if a == b or a == -b:
            return a if a == b else FALSE
        if (key := (min(a, b), max(a, b))) not in self._both:
            self._both[key] = -self._clauses.any_of([-a, -b])
        return self._both[key]

    def binary(self, word: Word) -> tuple[list[int], int]:
        """Bits, lowest first, and the offset that they are counted from."""
        offset, weights = word.constant, Counter[int]()
        for literal, weight in word.weights.items():
            if literal in (TRUE, FALSE):
                offset += weight * (literal == TRUE)
            elif weight:
                offset += min(weight, 0)
                weights[literal if weight > 0 else -literal] += abs(weight)
        if (key := frozenset(weights.items())) not in self._sums:
            within_expansion(20 * sum(weight.bit_count() for weight in weights.values()))
            columns = [
                deque(literal for literal, weight in weights.items() if weight >> place & 1)
                for place in range(max(weights.values(), default=0).bit_length())
            ]
            self._sums[key] = added(columns, self._clauses, self._clauses.definitions)
        return self._sums[key][: (word.most - offset).bit_length()], offset

    def product(self, a: Word, b: Word) -> Word:
        if a.least == a.most or b.least == b.most:
            return b.times(a.least) if a.least == a.most else a.times(b.least)
        (ours, our_offset), (theirs, their_offset) = self.binary(a), self.binary(b)
        within_expansion(20 * len(ours) * len(theirs))
        weights: Counter[int] = Counter()
        for (i, our), (j, their) in product(enumerate([*ours, TRUE]), enumerate([*theirs, TRUE])):
            weight = (1 << i if i < len(ours) else our_offset) * (1 << j if j < len(theirs) else their_offset)
            weights[self.both(our, their)] += weight
        ends = [one * other for one in (a.least, a.most) for other in (b.least, b.most)]
        weights.pop(FALSE, None)
        return Word(weights.pop(TRUE, 0), min(ends), max(ends), weights)

    def either(self, condition: int, then: Word, otherwise: Word) -> Word:
        if condition in (TRUE, FALSE):
            return then if condition == TRUE else otherwise
        weights: Counter[int] = Counter()
        for gate, word in ((condition, then), (-condition, otherwise)):
            compact = of_bits(*self.binary(word), word.least, word.most)
            for literal, weight in [*compact.weights.items(), (TRUE, compact.constant)]:
                weights[self.both(gate, literal)] += weight
        return Word(0, min(then.least, otherwise.least), max(then.most, otherwise.most), weights)

    def at_most_zero(self, word: Word) -> int:
        """A literal that is true exactly when the word is."""
        if word.most <= 0 or word.least > 0:
            return TRUE if word.most <= 0 else FALSE
        bits, offset = self.binary(word)
        if offset > 0 or (-offset).bit_length() > len(bits):
            return FALSE if offset > 0 else TRUE
        fits = TRUE
        for place, bit in enumerate(bits):
            fits = -self.both(bit, -fits) if -offset >> place & 1 else self.both(-bit, fits)
        return fits

    def quotient(self, top: Word, bottom: Word) -> Word:
        """Rounded down. The divisor is positive."""
        if bottom.least == bottom.most == 1:
            return top
        ends = [
            one // other for one in (top.least, top.most) for other in (max(bottom.least, 1), bottom.most)
        ]
        least, width = min(ends), (max(ends) - min(ends)).bit_length()
        bits = self._clauses.several(width)
        taken = self.product(of_bits(bits, least, least, least + (1 << width) - 1), bottom)
        rest = top.plus(taken.times(-1))
        for demand in (rest.times(-1), rest.plus(bottom.times(-1)).plus(constant(1))):
            self._clauses.definitions.append([self.at_most_zero(demand)])
        return of_bits(bits, least, least, max(ends))


def added(columns: list[deque[int]], clauses: Clauses, into: list[Clause]) -> list[int]:
    """The bits of the sum of all bits in the columns, lowest first. Its clauses go `into` that list."""

    def add(*literals: int) -> None:
        if TRUE not in literals:
            into.append([literal for literal in literals if literal != FALSE])

    for place, column in enumerate(columns):
        while len(column) > 1:
            inputs = [column.popleft(), column.popleft(), column.popleft() if column else FALSE]
            odd, carry = clauses.fresh(), clauses.fresh()
            for signs in product((1, -1), repeat=3):
                others = (-sign * bit for sign, bit in zip(signs, inputs, strict=True))
                add(*others, odd if signs.count(1) % 2 else -odd)
            for a, b in ((0, 1), (0, 2), (1, 2)):
                add(-inputs[a], -inputs[b], carry)
                add(inputs[a], inputs[b], -carry)
            column.append(odd)
            if place + 1 == len(columns):
                columns.append(deque())
            columns[place + 1].append(carry)
    return [column[0] if column else FALSE for column in columns]
