"""What the net learns from, and masked past orders as the first kind of it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.layout import Layout
from engine.orders.orders import MISSING, Orders, Positions
from engine.recommending.sizes import Sizes
from engine.training.ramps import STANDARD_SIZE

Marks = NDArray[np.bool_]

_SHARE_OF_ALL_AGES = 0.25


@dataclass(frozen=True, eq=False)
class Examples:
    """Given the `known` values, each branch should put all its probability on `wanted` ones.

    For a past order that is the one true value, so the loss is the cross-entropy. For the bank it is every
    allowed value, so the loss is the semantic term. A branch that is not asked wants all its values.
    """

    known: Marks
    wanted: Marks
    weights: NDArray[np.float32]  # of each row

    @classmethod
    def asking(cls, layout: Layout, known: Marks, wanted: Marks, asked: Marks) -> "Examples":
        """Each row weighs the same, however many branches it asks."""
        weights = 1 / np.maximum(asked.sum(1), 1).astype(np.float32)
        return cls(known, wanted | np.repeat(~asked, layout.sizes, axis=1), weights)

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, rows: slice | NDArray[np.integer]) -> "Examples":
        return Examples(self.known[rows], self.wanted[rows], self.weights[rows])

    def averaged(self, factor: float = 1) -> "Examples":
        """Weighted so that their total loss is `factor` times their mean loss."""
        return Examples(self.known, self.wanted, self.weights * np.float32(factor / len(self)))

    def plus(self, other: "Examples") -> "Examples":
        known, wanted = np.vstack([self.known, other.known]), np.vstack([self.wanted, other.wanted])
        return Examples(known, wanted, np.hstack([self.weights, other.weights]))


class Masker:
    """Draws orders by their weight, and hides a uniformly random share of each one's variables.

    With `sizes`, a size that few orders have is shown as any similar one. The net could otherwise tell the
    order by its exact measures, and learn it by heart.
    """

    def __init__(self, orders: Orders, sizes: Sizes | None = None) -> None:
        self._sizes = sizes if sizes and sizes.is_made_to_measure else None
        weights = orders.weights
        if orders.recent is not None:  # what goes together changes slowly, so old orders keep a say
            weights = weights + _SHARE_OF_ALL_AGES * weights.sum() * orders.counts / orders.total
        self._orders, self._bounds = orders, np.cumsum(weights)

    def draw(self, size: int, rng: np.random.Generator) -> Examples:
        layout = self._orders.layout
        cells = self._orders.cells[np.searchsorted(self._bounds, rng.random(size) * self._bounds[-1])]
        hidden = rng.random(cells.shape, np.float32) >= rng.random((size, 1), np.float32)
        present = self._marked(cells)
        shown = self._marked(self._blurred(cells, self._sizes, rng)) if self._sizes else present
        known = shown & np.repeat(~hidden, layout.sizes, axis=1)
        return Examples.asking(layout, known, present, hidden & (cells != MISSING))

    def _marked(self, cells: Positions) -> Marks:
        layout = self._orders.layout
        return np.asarray(np.repeat(cells, layout.sizes, axis=1) == np.arange(len(layout), dtype=cells.dtype))

    def _blurred(self, cells: Positions, sizes: Sizes, rng: np.random.Generator) -> Positions:
        is_rare = (cells != MISSING) & (self._orders.tally[cells] < STANDARD_SIZE)
        return np.where(is_rare, rng.integers(sizes.low[cells], sizes.high[cells]), cells).astype(cells.dtype)
