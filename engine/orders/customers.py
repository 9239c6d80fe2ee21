"""Searching past orders by their customer, and the words for it."""

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import later
from engine.orders.context import customer_key
from engine.orders.history import History
from engine.orders.orders import NOBODY
from engine.text.words import fold

SEARCH, ORDERED_BY = later("Search by customer"), later("Ordered by")
NONE_FOUND = later("No customer of that name has an order that today’s rules allow.")


def placed_by(history: History, text: str) -> NDArray[np.bool_]:
    """For each row, whether its customer has this name or, if nobody has, a name that holds this text."""
    keys, exact, part = history.orders.customer_keys, customer_key(text), fold(text)
    if exact != NOBODY and exact in keys:
        return np.asarray(keys == exact)
    return np.isin(keys, [key for key, name in history.customer_names.items() if part in fold(name)])
