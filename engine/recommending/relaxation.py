"""Leans a prediction towards an order's context: its customer, and the present time.

As in differential context relaxation, the context is taken at several degrees of strictness, from "this
customer, with exactly these choices" to "anyone, lately". Each degree gives a clue: the logarithm of the
factor by which it would change each value's probability. Held-out orders say how far each variable
follows each clue.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.layout import Layout
from engine.orders.orders import MISSING, Floats, Orders, Positions
from engine.recommending.baselines import WeightedNeighbours
from engine.recommending.order_counts import OrderCounts
from engine.recommending.predictor import normalised, softmax
from engine.recommending.sizes import Sizes

# With the weight that each has until held-out orders say otherwise.
CALENDAR_CLUES = "the drift over the whole history", "this season in earlier years"
CLUES_FOR_ANYONE = dict.fromkeys(
    ["sureness", "recent matching orders", "recent orders", "recent similar orders", *CALENDAR_CLUES], 0.0
)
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
_SIMILAR = 0.2  # the same for anyone's recent orders
_MOST_OWN = _MOST_RECENT = 3000
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Relaxation:
    """The clues' weights, a row for each clue and a column for each variable."""

    anyone: Floats
    customer: Floats
    calendar: Floats  # the `CALENDAR_CLUES` themselves, with a column for each value

    @classmethod
    def usual(cls, layout: Layout) -> "Relaxation":
        tables = CLUES_FOR_ANYONE, CLUES_FOR_A_CUSTOMER
        anyone, customer = (np.outer(list(clues.values()), np.ones(len(layout.names))) for clues in tables)
        return cls(anyone, customer, np.zeros((len(CALENDAR_CLUES), len(layout))))


class RecentOrders:
    """Everyone's orders, weighted by a short half-life, which give the clues of the present."""

    def __init__(self, orders: Orders, sizes: Sizes) -> None:
        recent = replace(orders, weights=orders.recent_weights)
        self._layout, self._trend = orders.layout, trend(orders, recent)
        self._tally = OrderCounts(orders, recent.weights, sizes)
        # Merged orders are sorted by their values, so a fixed shuffle decides among those of one age.
        rows = np.random.default_rng(0).permutation(len(orders))
        rows = rows[np.argsort(-recent.weights[rows], kind="stable")[:_MOST_RECENT]]
        self._neighbours = WeightedNeighbours(recent.rows(rows), _SIMILAR)

    def clues(self, general: Floats, known: Positions) -> list[Floats]:
        return self._clues(general, self._tally.matching(known), self._neighbours.distribution(known))

    def clues_along(self, general: Floats, sequence: Positions, steps: NDArray[np.intp]) -> list[Floats]:
        matching, similar = (each.along(sequence, steps) for each in (self._tally, self._neighbours))
        return self._clues(general, matching, similar)

    def _clues(self, general: Floats, matching: Floats, similar: Floats) -> list[Floats]:
        by_similar = np.log((similar + 0.02 * general + 1e-4) / (1.02 * general + 1e-4))  # finite for a 0
        return [_pull(self._layout, matching, _GENERAL_DOUBT, general), self._trend, by_similar]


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


def general_clues(general: Floats, recent: list[Floats], calendar: Floats) -> list[Floats]:
    """The `CLUES_FOR_ANYONE`. Without dates there are no `recent` ones."""
    silent = [np.zeros_like(general)] * (len(CLUES_FOR_ANYONE) - 1 - len(calendar))
    return [np.log(general + _TINY), *(recent or silent), *calendar]


def leant(layout: Layout, clues: Floats, weights: Floats) -> Floats:
    """The probabilities that follow from the clues. The first is the general prediction's logarithm."""
    scale = weights.astype(clues.dtype).take(layout.owners, axis=1)
    return softmax(layout, clues[..., 0, :] + np.einsum("...cv,cv->...v", clues, scale))


def _shares(orders: Orders) -> Floats:
    return normalised(orders.layout, orders.popularity + 0.1)


def _pull(layout: Layout, tally: Floats, doubt: float, prior: Floats) -> Floats:
    return np.log((normalised(layout, tally + doubt * prior) + _TINY) / (prior + _TINY))
