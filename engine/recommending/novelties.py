"""Gives a probability to what a model cannot know: values and variables that came after its training."""

import numpy as np
from numpy.typing import NDArray

from engine.orders.orders import Floats, Orders, Positions
from engine.recommending.order_counts import OrderCounts
from engine.recommending.predictor import normalised, totals
from engine.recommending.sizes import Sizes

Marks = NDArray[np.bool_]

_DOUBT, _OWN_DOUBT = 10, 2  # so many recorded orders count as much as the share that they correct


class Novelties:
    """The orders recorded since training, and the new values. All is over the knowledge base's layout."""

    def __init__(self, recorded: Orders, is_new: Marks, has_history: Marks, sizes: Sizes) -> None:
        self.recorded, self.tally = recorded, OrderCounts(recorded, recorded.counts, sizes)
        self.is_recorded = (recorded.layout.counts(recorded.popularity > 0) > 0)[recorded.layout.owners]
        self._unlearnt = (is_new & has_history) | (self.is_recorded & ~has_history)

    def shared_out(self, probabilities: Floats, allowed: Marks, known: Positions, customer: int) -> Floats:
        """A new value starts with an even share among the allowed ones, and the others make room for it.

        Recorded orders then move that share: all of them, those that match, and the customer's own.
        """
        if not (marked := self._unlearnt & allowed).any():
            return probabilities
        layout = self.recorded.layout
        everyone, matching = self.recorded.popularity, self.tally.matching(known)
        shares = normalised(layout, allowed * 1.0)
        for counts, doubt in (
            (everyone, _DOUBT),
            (matching * (totals(layout, matching) < totals(layout, everyone)), _DOUBT),
            (self.recorded.of_customer(customer).popularity, _OWN_DOUBT),
        ):
            shares = normalised(layout, counts * allowed + doubt * shares)
        left = totals(layout, shares * ~marked)
        return np.where(marked, shares, left * normalised(layout, probabilities * ~marked))
