"""Solutions found so far. One that fits the choices proves all its values without a solver call."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.reasoning.local_search import LocalSearch, Words
from engine.reasoning.splitting import Formula, Literals

Truth = NDArray[np.bool_]
"""Indexed by literal; NumPy counts negative literals from the end."""

_WORDS = 8
_ALL = ~np.uint64(0)


class Witnesses:
    """Each witness is one bit of every literal's word, so that one operation treats 64 of them.

    The second half of the words holds an adapted copy of each. Adapting the witnesses themselves would make
    them all alike, and of little use once the choices are retracted.
    """

    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self._bits = np.zeros((2 * _WORDS, 2 * formula.top + 1), np.uint64)
        self._added = 0

    @cached_property
    def _search(self) -> LocalSearch:
        return LocalSearch(self._formula)

    def add(self, truth: Truth) -> None:
        """When the store is full, the oldest witness goes."""
        word, bit = divmod(self._added % (64 * _WORDS), 64)
        self._added += 1
        self._bits[word] &= ~np.uint64(1 << bit)
        self._bits[word] |= truth * np.uint64(1 << bit)

    def fitting(self, assumed: list[int]) -> Words:
        return np.asarray(np.bitwise_and.reduce(self._bits[:, [1, *assumed]], axis=1))

    def proving(self, literals: Literals, assumed: list[int]) -> NDArray[np.bool_]:
        fitting = self.fitting(assumed)
        words = np.flatnonzero(fitting)
        return _true_in_any(self._bits[words], fitting[words], literals)

    def follow(self, assumed: list[int], implied: Literals) -> None:
        """Adapts the witnesses that miss only the latest choice, which seldom touches much of a product."""
        fitted, fits = self.fitting(assumed[:-1]).reshape(2, -1), self.fitting(assumed).reshape(2, -1)
        behind = (fitted[0] | fitted[1]) & ~(fits[0] | fits[1])
        words = np.flatnonzero(behind)
        copies, behind = self._bits[_WORDS + words], behind[words]
        after = _merged(self._bits[words], copies, fitted[1, words])
        missing = behind[:, None] & ~after[:, implied]
        word, place = np.nonzero(missing)
        whole = self._search.satisfy(after, behind, implied, (word, implied[place], missing[word, place]))
        self._bits[_WORDS + words] = _merged(copies, after, whole)

    def proving_near(self, solution: Truth, literals: Literals, implied: Literals) -> NDArray[np.bool_]:
        """Which of the literals a small change of this solution makes true, each tried on a copy."""
        tried = literals[: 64 * _WORDS]
        word, bit = np.divmod(np.arange(len(tried)), 64)
        bits = np.tile(solution * _ALL, (word[-1] + 1, 1))
        wanted = word, tried, np.uint64(1) << bit.astype(np.uint64)
        return _true_in_any(
            bits, self._search.satisfy(bits, np.full(len(bits), _ALL), implied, wanted), literals
        )


def _merged(usual: Words, other: Words, from_other: Words) -> Words:
    return usual ^ ((usual ^ other) & from_other[:, None])


def _true_in_any(bits: Words, which: Words, literals: Literals) -> NDArray[np.bool_]:
    return np.asarray(np.bitwise_or.reduce(bits.take(literals, axis=1) & which[:, None], axis=0) != 0)
