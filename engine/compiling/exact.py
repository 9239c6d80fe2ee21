"""Exact arithmetic on arrays of fractions: in machine integers while they suffice, in Python's beyond."""

from collections.abc import Sequence
from fractions import Fraction
from math import lcm
from typing import Any, NamedTuple

import numpy as np

_MACHINE = 2**62

Whole = Any
"""An integer, or an array with one for each product."""


class Fractions(NamedTuple):
    above: Whole
    below: Whole = 1  # positive

    @classmethod
    def of(cls, numbers: Sequence[Fraction]) -> "Fractions":
        below = lcm(*(number.denominator for number in numbers))
        above = [number.numerator * (below // number.denominator) for number in numbers]
        return cls(np.array(above, np.int64 if max(map(abs, above)) < _MACHINE else object), below)

    def plus(self, other: "Fractions") -> "Fractions":
        if isinstance(self.below, int) and isinstance(other.below, int):
            below = lcm(self.below, other.below)
            ours, theirs = below // self.below, below // other.below
        else:
            below, ours, theirs = _times(self.below, other.below), other.below, self.below
        return Fractions(_plus(_times(self.above, ours), _times(other.above, theirs)), below)

    def minus(self, other: "Fractions") -> "Fractions":
        return self.plus(other.negative())

    def times(self, other: "Fractions") -> "Fractions":
        return Fractions(_times(self.above, other.above), _times(self.below, other.below))

    def over(self, other: "Fractions") -> "Fractions":
        """A quotient by 0 is 0."""
        sign = (other.above > 0) * 1 - (other.above < 0) * 1
        return self.times(Fractions(_times(other.below, sign), abs(other.above) + (other.above == 0)))

    def negative(self) -> "Fractions":
        return Fractions(-self.above, self.below)

    def floor(self) -> "Fractions":
        above, below = self
        if _size(above) >= _MACHINE or _size(below) >= _MACHINE:
            above, below = _unbounded(above), _unbounded(below)
        return Fractions(above // below)

    def where(self, is_taken: Any, otherwise: "Fractions") -> "Fractions":

        return self.times(Fractions(is_taken * 1)).plus(otherwise.times(Fractions(1 - is_taken * 1)))

    def each(self) -> list[Fraction]:
        above, below = np.broadcast_arrays(*(np.atleast_1d(np.asarray(part, object)) for part in self))
        return [Fraction(int(a), int(b)) for a, b in zip(above, below, strict=True)]


def _times(a: Whole, b: Whole) -> Whole:
    if isinstance(b, int) and b == 1:
        return a
    return a * b if (_size(a) + 1) * (_size(b) + 1) < _MACHINE else _unbounded(a) * _unbounded(b)


def _plus(a: Whole, b: Whole) -> Whole:
    return a + b if _size(a) + _size(b) < _MACHINE else _unbounded(a) + _unbounded(b)


def _size(number: Whole) -> int:
    return int(np.abs(number).max(initial=0)) if isinstance(number, np.ndarray) else abs(int(number))


def _unbounded(number: Whole) -> Whole:
    return number.astype(object) if isinstance(number, np.ndarray) else int(number)
