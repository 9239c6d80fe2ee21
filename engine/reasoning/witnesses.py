"""Solutions found so far. One that fits the choices proves all its values without a solver call."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.reasoning.mending import Mender, Words
from engine.reasoning.splitting import Formula, Literals

Truth = NDArray[np.bool_]
"""Indexed by literal; NumPy counts negative literals from the end."""

_WORDS = 8
_ALL = ~np.uint64(0)


class Witnesses:
    """Each witness is one bit of every literal's word, so that one operation treats 64 of them."""

    def __init__(self, formula: Formula) -> None:
        self._formula = formula
        self._bits = np.zeros((_WORDS, 2 * formula.top + 1), np.uint64)
        self._added = 0

    @cached_property
    def _mender(self) -> Mender:
        return Mender(self._formula)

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
        """Mends the witnesses that miss only the latest choice, which seldom touches much of a product."""
        behind = self.fitting(assumed[:-1]) & ~self.fitting(assumed)
        words = np.flatnonzero(behind)
        before, behind = self._bits[words], behind[words]
        missing = behind[:, None] & ~before[:, implied]
        word, place = np.nonzero(missing)
        after = before.copy()
        whole = self._mender.mend(after, behind, implied, (word, implied[place], missing[word, place]))
        self._bits[words] = before ^ ((before ^ after) & whole[:, None])

    def proving_near(self, solution: Truth, literals: Literals, implied: Literals) -> NDArray[np.bool_]:
        """Which of the literals a small change of this solution makes true, each tried on a copy."""
        tried = literals[: 64 * _WORDS]
        word, bit = np.divmod(np.arange(len(tried)), 64)
        bits = np.tile(solution * _ALL, (word[-1] + 1, 1))
        wanted = word, tried, np.uint64(1) << bit.astype(np.uint64)
        return _true_in_any(
            bits, self._mender.mend(bits, np.full(len(bits), _ALL), implied, wanted), literals
        )


def _true_in_any(bits: Words, which: Words, literals: Literals) -> NDArray[np.bool_]:
    return np.asarray(np.bitwise_or.reduce(bits.take(literals, axis=1) & which[:, None], axis=0) != 0)
