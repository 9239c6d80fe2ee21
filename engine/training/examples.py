"""What the net learns from, and masked past orders as the first kind of it."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.layout import Layout
from engine.orders.orders import MISSING, Orders, Positions
from engine.recommending.sizes import Sizes
from engine.training.matching import MatchingOrders, is_worth_matching
from engine.training.ramps import STANDARD_SIZE

Marks = NDArray[np.bool_]

_SHARE_OF_ALL_AGES = 0.25


@dataclass(frozen=True, eq=False)
class Examples:
    """Given the `known` values, each branch should put all its probability on `wanted` ones.

    For a past order that is the one true value, so the loss is the cross-entropy. For the bank it is every
    allowed value, so the loss is the semantic term. A branch that is not asked wants all its values.
    So does one that has `shares` instead, which are the very probabilities that it should give.
    """

    known: Marks
    wanted: Marks
    weights: NDArray[np.float32]  # of each row
    shares: NDArray[np.float32] | None = None

    @classmethod
    def asking(cls, layout: Layout, known: Marks, wanted: Marks, asked: Marks) -> "Examples":
        """Each row weighs the same, however many branches it asks."""
        weights = 1 / np.maximum(asked.sum(1), 1).astype(np.float32)
        return cls(known, wanted | np.repeat(~asked, layout.sizes, axis=1), weights)

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, rows: slice | NDArray[np.integer]) -> "Examples":
        shares = None if self.shares is None else self.shares[rows]
        return Examples(self.known[rows], self.wanted[rows], self.weights[rows], shares)

    def averaged(self, factor: float = 1) -> "Examples":
        """Weighted so that their total loss is `factor` times their mean loss."""
        return replace(self, weights=self.weights * np.float32(factor / len(self)))

    def plus(self, other: "Examples") -> "Examples":
        known, wanted = np.vstack([self.known, other.known]), np.vstack([self.wanted, other.wanted])
        shares = None
        if self.shares is not None or other.shares is not None:
            shares = np.vstack(
                [np.zeros(e.known.shape, np.float32) if e.shares is None else e.shares for e in (self, other)]
            )
        return Examples(known, wanted, np.hstack([self.weights, other.weights]), shares)


class Masker:
    """Draws orders by their weight, and hides a uniformly random share of each one's variables.

    With `sizes`, a size that few orders have is shown as any similar one. The net could otherwise tell the
    order by its exact measures, and learn it by heart. Otherwise, `with_shares` asks for the shares of all
    matching orders, if they can be found quickly.
    """

    def __init__(self, orders: Orders, sizes: Sizes | None = None, with_shares: bool = False) -> None:
        self._sizes = sizes if sizes and sizes.is_made_to_measure else None
        weights = orders.weights
        if orders.recent is not None:  # what goes together changes slowly, so old orders keep a say
            weights = weights + _SHARE_OF_ALL_AGES * weights.sum() * orders.counts / orders.total
        self._orders, self._bounds = orders, np.cumsum(weights)
        with_shares = with_shares and not self._sizes and is_worth_matching(orders)
        self._matching = MatchingOrders(orders, weights) if with_shares else None

    def draw(self, size: int, rng: np.random.Generator) -> Examples:
        layout = self._orders.layout
        rows = np.searchsorted(self._bounds, rng.random(size) * self._bounds[-1])
        cells = self._orders.cells[rows]
        hidden = rng.random(cells.shape, np.float32) >= rng.random((size, 1), np.float32)
        present = self._marked(cells)
        shown = self._marked(self._blurred(cells, self._sizes, rng)) if self._sizes else present
        known = shown & np.repeat(~hidden, layout.sizes, axis=1)
        asked = hidden & (cells != MISSING)
        if self._matching is None:
            return Examples.asking(layout, known, present, asked)
        shares = self._matching.shares(rows, np.where(hidden, MISSING, cells))
        examples = Examples.asking(layout, known, np.ones_like(known), asked)
        return replace(examples, shares=shares * np.repeat(asked, layout.sizes, axis=1))

    def _marked(self, cells: Positions) -> Marks:
        layout = self._orders.layout
        return np.asarray(np.repeat(cells, layout.sizes, axis=1) == np.arange(len(layout), dtype=cells.dtype))

    def _blurred(self, cells: Positions, sizes: Sizes, rng: np.random.Generator) -> Positions:
        is_rare = (cells != MISSING) & (self._orders.tally[cells] < STANDARD_SIZE)
        return np.where(is_rare, rng.integers(sizes.low[cells], sizes.high[cells]), cells).astype(cells.dtype)
