"""Joins the net with the past orders: those that match what is known, the recent ones, the customer's."""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.layout import Layout
from engine.orders.orders import NOBODY, Floats, Orders, Positions
from engine.recommending.order_counts import OrderCounts
from engine.recommending.predictor import Predictor, normalised, softmax, step_of_each_value
from engine.recommending.relaxation import OwnOrders, RecentOrders, Relaxation, general_clues, leant
from engine.recommending.sizes import Sizes

Logits = Callable[[NDArray[np.float32]], NDArray[np.float32]]


class NetPredictor(Predictor):
    """A net alone. Beside the known values it has `extra` inputs, which are 0 unless it is `computing`."""

    def __init__(self, layout: Layout, logits: Logits, extra: int = 0) -> None:
        super().__init__(layout)
        self._net, self._extra = logits, extra
        self._computed: Logits = lambda known: np.zeros((len(known), extra), np.float32)

    def computing(self, computed: Logits) -> "NetPredictor":
        """The same net, whose extra inputs are worked out from the known values by this function."""
        found = copy(self)
        found._computed = computed
        return found

    def _logits(self, known: NDArray[np.float32]) -> NDArray[np.float32]:
        return self._net(np.hstack([known, self._computed(known)]) if self._extra else known)

    def distribution(self, known: Positions) -> Floats:
        shown = np.zeros((1, len(self.layout)), np.float32)
        shown[0, known] = 1
        return softmax(self.layout, self._logits(shown)[0])

    def along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        return self._each(sequence, steps, np.arange(len(sequence)) < steps[:, None])

    def leaving_out(self, known: Positions) -> Floats:
        """The branch of each known variable, given all the other known values."""
        return self._each(known, np.arange(len(known)), ~np.eye(len(known), dtype=bool))

    def _each(self, sequence: Positions, steps: NDArray[np.intp], given: NDArray[np.bool_]) -> Floats:
        shown = np.zeros((len(steps), len(self.layout)), np.float32)
        shown[:, sequence] = given
        rows = step_of_each_value(self.layout, sequence, steps)
        return softmax(self.layout, self._logits(shown)[rows, np.arange(len(self.layout))])


class Blend(Predictor):
    """p is proportional to the weight of the matching orders, plus `net_weight` times the net's p.

    That general prediction is then leant towards the context, as far as the `relaxation` says.
    """

    def __init__(
        self,
        net: NetPredictor,
        orders: Orders,
        net_weight: float,
        sizes: Sizes | None = None,
        relaxation: Relaxation | None = None,
    ) -> None:
        super().__init__(net.layout)
        self.net, self.orders, self.net_weight = net, orders, net_weight
        self.sizes = sizes or Sizes(net.layout)
        self.relaxation = relaxation or Relaxation.usual(net.layout)
        self.tally = OrderCounts(orders, orders.weights, self.sizes)
        self._recent = None if orders.recent is None else RecentOrders(orders, self.sizes)
        self.own: OwnOrders | None = None  # those of the customer, if one is known

    @cached_property
    def counter(self) -> OrderCounts:
        """Counts orders, whatever their age."""
        orders = self.orders
        is_same = np.array_equal(orders.counts, orders.weights)
        return self.tally if is_same else OrderCounts(orders, orders.counts, self.sizes)

    def with_orders(self, orders: Orders) -> "Blend":
        """The same net and settings, blended with other orders."""
        return Blend(self.net, orders, self.net_weight, self.sizes, self.relaxation)

    def computing(self, computed: Logits) -> Self:
        """The same, with a net that is told the product's computed values."""
        found = copy(self)
        found.net = self.net.computing(computed)
        return found

    def for_customer(self, key: int) -> "Blend":
        is_known = key != NOBODY and self.orders.customers is not None and key in self.orders.customers
        if not is_known and self.own is None:
            return self
        found = copy(self)
        found.own = OwnOrders(self.orders, key) if is_known else None
        return found

    def distribution(self, known: Positions) -> Floats:
        general = self._blended(self.tally.matching(known), self.net.distribution(known))
        if not self._leans:
            return general
        recent = self._recent.clues(general, known) if self._recent else []
        clues = general_clues(general, recent, self.relaxation.calendar)
        if self.own:
            clues += self.own.clues(general, self.sizes.differing(self.own.orders, known).sum(1)[:, None])
        return self._leant(np.array(clues))

    def along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        if self._leans:
            return self._leant(self.clues_along(sequence, steps))
        return self._general_along(sequence, steps)

    def clues_along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        """What `along` leans on: a row for each clue."""
        general = self._general_along(sequence, steps)
        recent = self._recent.clues_along(general, sequence, steps) if self._recent else []
        clues = general_clues(general, recent, self.relaxation.calendar)
        if self.own:
            differing = self.sizes.differing(self.own.orders, sequence)
            distances = np.zeros(self.own.orders.cells.shape, np.intp)
            distances[:, self.layout.owners[sequence]] = differing.cumsum(1) - differing
            clues += self.own.clues(general, distances)
        return np.array(clues)

    @property
    def _leans(self) -> bool:
        return bool(self.own or self.relaxation.anyone.any())

    def _leant(self, clues: Floats) -> Floats:
        return leant(self.layout, clues, self.relaxation.customer if self.own else self.relaxation.anyone)

    def _general_along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        return self._blended(self.tally.along(sequence, steps), self.net.along(sequence, steps))

    def _blended(self, matching: Floats, net: Floats) -> Floats:
        return normalised(self.layout, matching + self.net_weight * net)
