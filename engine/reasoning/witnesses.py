"""Solutions found so far. One that fits the choices proves all its values without a solver call."""

import numpy as np
from numpy.typing import NDArray

from engine.reasoning.splitting import Literals

_WORDS = 16


class Witnesses:
    """Each witness is one bit of every literal's row, so that one operation treats 64 of them."""

    def __init__(self, top: int) -> None:
        self._top = top
        # Row l holds literal l; NumPy counts negative literals from the end.
        self._bits = np.zeros((2 * top + 1, _WORDS), np.uint64)
        self._added = 0

    def add(self, truth: NDArray[np.bool_]) -> None:
        """When the store is full, the oldest witness goes."""
        word, bit = divmod(self._added % (64 * _WORDS), 64)
        self._added += 1
        column = self._bits[:, word]
        column &= ~np.uint64(1 << bit)
        column |= truth.astype(np.uint64) << np.uint64(bit)

    def fitting(self, assumed: list[int]) -> NDArray[np.uint64]:
        return np.asarray(np.bitwise_and.reduce(self._bits[[1, *assumed]]))

    def proving(self, literals: Literals, assumed: list[int]) -> NDArray[np.bool_]:
        fitting = self.fitting(assumed)
        found = np.zeros(len(literals), np.uint64)
        for word in np.flatnonzero(fitting):
            found |= self._bits[:, word][literals] & fitting[word]
        return found.astype(bool)
