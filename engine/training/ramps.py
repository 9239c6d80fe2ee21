"""Lets the net see a range as an ordered quantity, so that what it learns of one size holds for the next."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.orders.orders import Orders
from engine.recommending.sizes import Sizes, ramps_at

_FEWEST_RAMPS, _MOST_RAMPS = 3, 16
STANDARD_SIZE = 10  # a size that was ordered so often has half a say of its own


@dataclass(frozen=True, eq=False)
class Ramps:
    """A size's weights in the first and the last layer are a piecewise linear function of its number.

    Each ramp rises between two quantiles of the ordered sizes. The net learns weights for the ramps, and
    they are folded into those of the values, so the exported net is as plain as any other.
    """

    heights: NDArray[np.float32]  # a row for each value, a column for each ramp
    own: NDArray[np.float32]  # how much of a value's own weights counts: all, unless it is a size

    @classmethod
    def of(cls, orders: Orders, sizes: Sizes) -> "Ramps":
        size, counts = len(orders.layout), orders.tally
        own, blocks = np.ones(size, np.float32), [np.zeros((size, 0))]
        for name, numbers in sizes.numbers.items():
            places = sizes.places(name)
            ordered = counts[places]
            own[places] = ordered**2 / (ordered**2 + STANDARD_SIZE**2)
            ramps = int(np.clip(np.sqrt(ordered.sum()) / 3, _FEWEST_RAMPS, _MOST_RAMPS))
            shares = np.linspace(0, 1, ramps + 1)
            knots = np.unique(np.quantile(numbers, shares, weights=ordered + 1e-9, method="inverted_cdf"))
            block = np.zeros((size, len(knots)))
            block[places] = ramps_at(numbers, knots)
            blocks.append(block)
        return cls(np.hstack(blocks).astype(np.float32), own)
