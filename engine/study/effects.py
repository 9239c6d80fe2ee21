"""Ridge regression on terms that each give every level (a user, a user in a context, …) its own effect."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.base.progress import Progress
from engine.study.arrays import Floats, Ints, dot

_TOLERANCE = 1e-3
_MOST_STEPS = 300


class Effects:
    """`terms` give the level of each known row, and then of each held-out row."""

    def __init__(self, terms: Sequence[Ints], known: int, progress: Progress) -> None:
        self._progress = progress
        sizes = [int(term.max()) + 1 for term in terms]
        self.term = np.repeat(np.arange(len(terms)), sizes)  # of each effect
        levels = np.empty((len(terms[0]), len(terms)), np.int32)
        for place, (term, first) in enumerate(zip(terms, np.cumsum(sizes) - sizes, strict=True)):
            levels[:, place] = term + first
        self.known, self.held = (self._design(part) for part in (levels[:known], levels[known:]))
        self.held_levels = levels[known:]
        self._transposed = self.known.T
        self._counts = self._transposed @ np.ones(known)

    def _design(self, levels: NDArray[np.int32]) -> csr_array:
        starts = np.arange(0, levels.size + 1, levels.shape[1], dtype=np.int32)
        return csr_array((np.ones(levels.size), levels.ravel(), starts), (len(levels), len(self.term)))

    def fit(self, target: Floats, penalties: Floats, start: Floats | None = None) -> Floats:
        """The effects, given each term's penalty. An infinite penalty leaves a term out."""
        return self.solve(self._transposed @ target, penalties, start)

    def solve(self, right: Floats, penalties: Floats, start: Floats | None = None) -> Floats:
        """Solves the normal equations by conjugate gradients, with their diagonal as the preconditioner."""
        used = np.isfinite(penalties)[self.term]
        penalty = np.where(used, penalties[self.term], 1)
        scale = used / (self._counts + penalty)
        solution = np.zeros(len(right)) if start is None else start * used
        residual = right - self._transposed @ (self.known @ solution) - penalty * solution
        direction = scale * residual
        size, enough = dot(residual, direction), _TOLERANCE**2 * dot(right, scale * right)
        for _ in range(_MOST_STEPS):
            if size <= enough or size < 1e-200:
                break
            self._progress.check()
            image = self._transposed @ (self.known @ direction) + penalty * direction
            step = size / dot(direction, image)
            solution += step * direction
            residual -= step * image
            scaled = scale * residual
            previous, size = size, dot(residual, scaled)
            direction = scaled + size / previous * direction
        return solution
