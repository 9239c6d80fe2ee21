"""Leans a prediction towards an order's context: its customer, and the present time.

As in differential context relaxation, the context is taken at several degrees of strictness, from "this
customer, with exactly these choices" to "anyone, lately". Each degree gives a clue: the logarithm of the
factor by which it would change each value's probability. Held-out orders say how far each variable
follows each clue.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.layout import Layout
from engine.orders.orders import MISSING, Floats, Orders
from engine.recommending.predictor import normalised, softmax

# With the weight that each has until held-out orders say otherwise.
CLUES_FOR_ANYONE = {"sureness": 0.0, "recent matching orders": 0.0, "recent orders": 0.0}
CLUES_FOR_A_CUSTOMER = CLUES_FOR_ANYONE | {
    "their matching orders": 0.25,
    "their close orders": 0.4,
    "their loosely similar orders": 0.1,
    "their recent close orders": 0.0,
    "their recent orders": 0.0,
    "their habits": 0.15,
}
_CLOSE, _LOOSE = 0.1, 0.5  # what is left of an order's vote for each choice in which it differs
_OWN_DOUBT, _GENERAL_DOUBT = 2, 16  # a clue from so many orders goes half the way
_MOST_OWN = 3000
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Relaxation:
    """The clues' weights, a row for each clue and a column for each variable."""

    anyone: Floats
    customer: Floats

    @classmethod
    def usual(cls, layout: Layout) -> "Relaxation":
        tables = CLUES_FOR_ANYONE, CLUES_FOR_A_CUSTOMER
        return cls(*(np.outer(list(clues.values()), np.ones(len(layout.names))) for clues in tables))


class OwnOrders:
    """One customer's orders, which give the clues that only a known customer has."""

    def __init__(self, everyone: Orders, key: int) -> None:
        orders = everyone.of_customer(key)
        self.orders = orders.rows(np.argsort(-orders.recent_weights, kind="stable")[:_MOST_OWN])
        self._everyone = everyone

    def clues(self, general: Floats, distances: NDArray[np.integer]) -> list[Floats]:
        """`distances` has, for each order and each variable that is asked, the choices that differ."""
        orders, steps = self.orders, np.arange(len(self.orders.layout.names) + 1)
        counts, recent = orders.counts[:, None], orders.recent_weights[:, None]
        close, loose = (_CLOSE**steps)[distances], (_LOOSE**steps)[distances]
        votes = counts * (distances == 0), counts * close, counts * loose, recent * close
        tallies = [*map(self._tally, votes), self._lately]
        return [*(_pull(orders.layout, each, _OWN_DOUBT, general) for each in tallies), self._habits]

    @cached_property
    def _lately(self) -> Floats:
        return self._tally(self.orders.recent_weights[:, None])

    @cached_property
    def _habits(self) -> Floats:
        own = self._tally(self.orders.counts[:, None])
        return _pull(self.orders.layout, own, _OWN_DOUBT, _shares(self._everyone))

    def _tally(self, votes: Floats | NDArray[np.int64]) -> Floats:
        cells, size = self.orders.cells, len(self.orders.layout)
        each = np.broadcast_to(votes, cells.shape).ravel()
        return np.bincount(cells.ravel() - MISSING, each, size + 1)[1:].astype(float)


def trend(orders: Orders, recent: Orders) -> Floats:
    """The clue of how much more popular each value has been lately."""
    return _pull(orders.layout, recent.popularity, _GENERAL_DOUBT, _shares(orders))


def general_clues(layout: Layout, general: Floats, recent_matching: Floats, trend: Floats) -> list[Floats]:
    return [np.log(general + _TINY), _pull(layout, recent_matching, _GENERAL_DOUBT, general), trend]


def leant(layout: Layout, clues: Floats, weights: Floats) -> Floats:
    """The probabilities that follow from the clues. The first is the general prediction's logarithm."""
    scale = weights.astype(clues.dtype).take(layout.owners, axis=1)
    return softmax(layout, clues[..., 0, :] + np.einsum("...cv,cv->...v", clues, scale))


def _shares(orders: Orders) -> Floats:
    return normalised(orders.layout, orders.popularity + 0.1)


def _pull(layout: Layout, tally: Floats, doubt: float, prior: Floats) -> Floats:
    return np.log((normalised(layout, tally + doubt * prior) + _TINY) / (prior + _TINY))
