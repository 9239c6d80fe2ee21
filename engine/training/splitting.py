"""Sets orders aside for testing: the latest if they have dates, and otherwise random ones."""

import numpy as np
from numpy.typing import NDArray

from engine.orders.orders import Orders
from engine.training.tuning import FEWEST_ORDERS, hold_out


def set_aside(
    orders: Orders, seed: int | list[int], share: float = 0.1, most: int = 1000
) -> NDArray[np.int64]:
    """How many of each row's orders. Among those of one day, chance decides."""
    if orders.days is None or orders.total < FEWEST_ORDERS:
        return hold_out(orders.counts, seed, share, most)
    wanted = max(1, min(round(share * orders.total), most))
    rows = np.lexsort((np.random.default_rng(seed).random(len(orders)), -orders.days))
    counts, held = orders.counts[rows], np.zeros_like(orders.counts)
    held[rows] = np.clip(wanted - (counts.cumsum() - counts), 0, counts)
    return held
