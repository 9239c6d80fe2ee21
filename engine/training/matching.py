"""Finds, for a whole batch of masked orders at once, what all the orders that match each of them chose."""

import numpy as np
from numpy.typing import NDArray

from engine.orders.orders import MISSING, Floats, Orders, Positions
from engine.recommending.predictor import normalised

_MANY, _BLOCKS = 64, 16
_MOST_ROWS, _MOST_CELLS = 12_000, 2**23


def is_worth_matching(orders: Orders) -> bool:
    """Whether these merged orders are few enough to search at each step."""
    return len(orders) <= min(_MOST_ROWS, _MOST_CELLS // len(orders.layout))


class MatchingOrders:
    """Gives a net the shares of all matching orders to learn, in place of one order's values.

    Over many draws that is the same target, but each draw is far less noisy. Where many orders match, only
    those in the drawn order's own block are counted, which is quicker and still the same on average.
    """

    def __init__(self, orders: Orders, weights: Floats) -> None:
        self._layout, rows = orders.layout, np.arange(len(orders))
        marks = np.zeros((len(self._layout) + 1, -(-len(rows) // 64) * 64), bool)
        marks[orders.cells.T, rows] = True
        marks[MISSING, : len(rows)] = True  # what is not known excludes no order
        blocks = np.arange(marks.shape[1]) % _BLOCKS == np.arange(_BLOCKS)[:, None]
        self._bits, self._blocks = (np.packbits(m, axis=1).view(np.uint64) for m in (marks, blocks))
        self._votes = np.ascontiguousarray(marks[:MISSING, : len(rows)].T * weights[:, None], np.float32)

    def shares(self, rows: NDArray[np.intp], known: Positions) -> NDArray[np.float32]:
        """`known` has the cells of these rows, with MISSING for the hidden ones."""
        from scipy.sparse import csr_array  # type: ignore[import-untyped, unused-ignore]

        match = self._bits[known[:, 0]]
        for column in known.T[1:]:
            match &= self._bits[column]
        many = np.bitwise_count(match).sum(1) > _MANY
        match[many] &= self._blocks[rows[many] % _BLOCKS]
        examples, words = np.nonzero(match)
        at, bits = np.divmod(
            np.flatnonzero(np.unpackbits(match[examples, words].view(np.uint8)).view(bool)), 64
        )
        starts = np.searchsorted(examples[at], np.arange(len(rows) + 1))
        table = np.ones(len(at), np.float32), 64 * words[at] + bits, starts
        counts = csr_array(table, (len(rows), len(self._votes))) @ self._votes
        return np.asarray(normalised(self._layout, counts), np.float32)
