"""Counts the values of the past orders that match some known values, with bitsets."""

import numpy as np
from numpy.typing import NDArray

from engine.orders.orders import MISSING, Floats, Orders, Positions
from engine.recommending.predictor import step_of_each_value
from engine.recommending.sizes import Sizes

_UNITS_PER_ORDER = 1024


class OrderCounts:
    """Has a row of bits for each value, and a bit for each order.

    An order's weight is split into powers of two, and each 64-bit word holds orders of one power. So a
    weighted count is a population count and one small matrix product. With `sizes`, an order matches a known
    size if it has a similar one.
    """

    def __init__(
        self, orders: Orders, weights: Floats | NDArray[np.int64], sizes: Sizes | None = None
    ) -> None:
        self._layout = orders.layout
        units = np.rint(weights * _UNITS_PER_ORDER).astype(np.int64)
        groups = [np.flatnonzero(units >> power & 1) for power in range(63)]
        words = [-(-len(rows) // 64) for rows in groups]
        self._worth = np.repeat(2.0 ** np.arange(63) / _UNITS_PER_ORDER, words)
        rows = np.concatenate(groups)
        slots = np.concatenate([np.arange(len(g)) + 64 * sum(words[:i]) for i, g in enumerate(groups)])
        word, bit = slots >> 6, np.uint64(1) << (slots & 63).astype(np.uint64)
        # The extra row takes the missing cells.
        bits = np.zeros((len(self._layout) - MISSING, sum(words)), np.uint64)
        for column in orders.cells.T:
            np.add.at(bits, (column[rows], word), bit)
        self._bits = self._similar = bits[:MISSING]
        if sizes and sizes.is_made_to_measure:
            # An order has one value of a variable, so a run of its rows is the XOR of two running XORs.
            running = np.bitwise_xor.accumulate(np.vstack([np.zeros_like(bits[:1]), self._bits]), axis=0)
            self._similar = np.bitwise_xor(running[sizes.high], running[sizes.low])

    def matching(self, known: Positions, among: slice = slice(None)) -> Floats:
        """For each value, the weight of the orders that have it and all the known ones."""
        match = np.bitwise_and.reduce(self._similar[known], axis=0)
        live = np.flatnonzero(match)
        if 4 * len(live) > len(match):
            return self._weighed(self._bits[among] & match, self._worth)
        return self._weighed(self._bits[among].take(live, axis=1) & match[live], self._worth[live])

    def along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        """As `Predictor.along`."""
        asked = steps[step_of_each_value(self._layout, sequence, steps)]
        return self._weighed(self._bits & self._prefixes(sequence)[asked], self._worth)

    def leaving_out(self, known: Positions) -> Floats:
        """For the values of each known variable, the weight of the orders that match all other known ones."""
        others = self._prefixes(known) & self._prefixes(known[::-1])[::-1]
        asked = step_of_each_value(self._layout, known, np.arange(len(known)))
        return self._weighed(self._bits & others[asked], self._worth)

    def _prefixes(self, sequence: Positions) -> NDArray[np.uint64]:
        found = np.full((len(sequence), len(self._worth)), ~np.uint64(0))
        np.bitwise_and.accumulate(self._similar[sequence[:-1]], axis=0, out=found[1:])
        return found

    @staticmethod
    def _weighed(bits: NDArray[np.uint64], worth: Floats) -> Floats:
        found: Floats = np.einsum("vw,w->v", np.bitwise_count(bits), worth)
        return found
