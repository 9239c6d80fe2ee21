"""What each value of a variable stands for in a rule, as arrays to look it up in."""

from collections.abc import Mapping
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from engine.compiling.exact import Fractions
from engine.knowledge.language import expressions as x
from engine.knowledge.variables import Variable

Truths = NDArray[np.int8]
"""1 for true, -1 for false, and 0 for not known. So "and" takes the least, and "not" the negative."""

UNKNOWN = -1
"""The offset of a value that is not known."""


class Lookups:
    """Each array is indexed by a value's offset among its variable's values, and made when first needed."""

    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self._variables = variables
        self._offsets: dict[str, dict[str, int]] = {}
        self._truths: dict[x.Is, Truths] = {}
        self._numbers: dict[x.Quantity, Fractions] = {}
        self._matches: dict[x.Same, NDArray[np.intp]] = {}

    def offsets(self, variable: str) -> Mapping[str, int]:
        if variable not in self._offsets:
            self._offsets[variable] = {v: i for i, v in enumerate(self._variables[variable].values)}
        return self._offsets[variable]

    def truths(self, test: x.Is) -> Truths:
        if test not in self._truths:
            offsets = self.offsets(test.variable)
            truths = self._truths[test] = np.full(len(offsets) + 1, -1, np.int8)
            truths[[offsets[value] for value in test.values if value in offsets]] = 1
            truths[UNKNOWN] = 0
        return self._truths[test]

    def numbers(self, quantity: x.Quantity) -> Fractions:
        if quantity not in self._numbers:
            variable = self._variables[quantity.variable]
            numbers = [variable.number(value, quantity.name) or Fraction(0) for value in variable.values]
            self._numbers[quantity] = Fractions.of(numbers)
        return self._numbers[quantity]

    def matches(self, test: x.Same) -> NDArray[np.intp]:
        """For each value on the left, the offset of the same spelling on the right, or one past the last."""
        if test not in self._matches:
            right = self.offsets(test.right)
            self._matches[test] = np.array([right.get(v, len(right)) for v in self.offsets(test.left)])
        return self._matches[test]
