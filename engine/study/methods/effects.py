"""Ridge regression on terms that each give every level (a user, a user in a context, …) its own effect."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from engine.base.progress import Progress
from engine.study.arrays import Floats, Ints, dot, ratio, sums

_TOLERANCE = 1e-3
_MOST_STEPS = 300


class Effects:
    """`terms` give the level of each known row, and then of each held-out row.

    Levels that hold the same known rows, such as a user and that user in the only weather on record, are
    one unknown to the solver. In sparse ratings most levels are, and apart they would slow its convergence.
    """

    def __init__(self, terms: Sequence[Ints], known: int, progress: Progress) -> None:
        self._progress = progress
        sizes = [int(term.max()) + 1 for term in terms]
        self.term = np.repeat(np.arange(len(terms)), sizes)  # of each effect
        levels = np.empty((len(terms[0]), len(terms)), np.int32)
        for place, (term, first) in enumerate(zip(terms, np.cumsum(sizes) - sizes, strict=True)):
            levels[:, place] = term + first
        self.known, self.held = (self._design(part) for part in (levels[:known], levels[known:]))
        self.held_levels = levels[known:]
        # The sums of a random number for each row are equal only for equal sets of rows.
        marks = self.known.T @ np.random.default_rng(0).random(known)
        _, firsts, self._unknown = np.unique(marks, return_index=True, return_inverse=True)
        order = np.argsort(firsts)
        self._unknown = np.argsort(order)[self._unknown]
        self._merged = self.known[:, firsts[order]]
        self._transposed = self._merged.T
        self._counts = self._transposed @ np.ones(known)

    def _design(self, levels: NDArray[np.int32]) -> csr_array:
        starts = np.arange(0, levels.size + 1, levels.shape[1], dtype=np.int32)
        return csr_array((np.ones(levels.size), levels.ravel(), starts), (len(levels), len(self.term)))

    def fit(self, target: Floats, penalties: Floats, start: Floats | None = None) -> Floats:
        """The effects, given each term's penalty. An infinite penalty leaves a term out."""
        return self.solve((self._transposed @ target)[self._unknown], penalties, start)

    def solve(
        self, right: Floats, penalties: Floats, start: Floats | None = None, tolerance: float = _TOLERANCE
    ) -> Floats:
        """Solves the normal equations. Merged levels share their unknown in inverse ratio to penalties."""
        unknown, freedom = self._unknown, (1 / penalties)[self.term]
        penalty = ratio(np.ones(len(self._counts)), sums(unknown, freedom), 0)
        common = sums(unknown, right * freedom) * penalty
        merged = self._solved(common, penalty, None if start is None else sums(unknown, start), tolerance)
        return np.asarray((right - (common - merged * penalty)[unknown]) * freedom)

    def _solved(self, right: Floats, penalty: Floats, start: Floats | None, tolerance: float) -> Floats:
        """By conjugate gradients, with the diagonal as the preconditioner. No penalty leaves one out."""
        used = penalty > 0
        scale = used / (self._counts + penalty + ~used)
        solution = np.zeros(len(right)) if start is None else start * used
        residual = right - self._transposed @ (self._merged @ solution) - penalty * solution
        direction = scale * residual
        size, enough = dot(residual, direction), tolerance**2 * dot(right, scale * right)
        for _ in range(_MOST_STEPS):
            if size <= enough or size < 1e-200:
                break
            self._progress.check()
            image = self._transposed @ (self._merged @ direction) + penalty * direction
            step = size / dot(direction, image)
            solution += step * direction
            residual -= step * image
            scaled = scale * residual
            previous, size = size, dot(residual, scaled)
            direction = scaled + size / previous * direction
        return solution
