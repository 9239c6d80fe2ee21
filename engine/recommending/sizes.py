"""Treats a range, such as a width, as an ordered quantity: says which of its values are similar."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import figure
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.layout import Layout
from engine.knowledge.variables import NOT_APPLICABLE, Kind
from engine.orders.orders import Floats, Orders, Positions

_FEWEST_VALUES = 6  # of a shorter range, each value is common enough to be learnt by itself
_REACH = 0.05  # of the span in which nine tenths of the orders lie


class Sizes:
    """Says which values of a layout count as the same when orders are matched.

    Two numbers of a variable in `reach` are similar if they differ by no more than that. Any other value is
    similar to itself alone. Those similar to position `p` run from `low[p]` up to, but without, `high[p]`.
    """

    def __init__(self, layout: Layout, reach: Mapping[str, float] | None = None) -> None:
        self.layout, self.reach = layout, dict(reach or {})
        self.numbers = {name: numbers_of(layout, name) for name in self.reach}
        self.low = np.arange(len(layout))
        self.high = self.low + 1
        for name, numbers in self.numbers.items():
            if not (len(numbers) and (np.diff(numbers) >= 0).all() and self.reach[name] >= 0):
                raise ValueError(f"{name} is no range")
            places = self.places(name)
            self.low[places] = places.start + np.searchsorted(numbers, numbers - self.reach[name])
            self.high[places] = places.start + np.searchsorted(numbers, numbers + self.reach[name], "right")

    @classmethod
    def of(cls, kb: KnowledgeBase, orders: Orders) -> "Sizes":
        """For the product's ranges; how far "similar" reaches follows from how widely the orders spread."""
        layout, reach = orders.layout, {}
        for name in layout.names:
            variable = kb.variables[name]
            if variable.kind is Kind.RANGE and len(variable.values) >= _FEWEST_VALUES:
                numbers = numbers_of(layout, name)
                weights = orders.popularity[layout.span(name)][: len(numbers)]
                if weights.any():
                    low, high = np.quantile(numbers, [0.05, 0.95], weights=weights, method="inverted_cdf")
                    reach[name] = float(f"{_REACH * (high - low):.2g}")
        return cls(layout, reach)

    @property
    def is_made_to_measure(self) -> bool:
        """Whether any range is so fine that different values of it are similar."""
        return bool((self.high - self.low > 1).any())

    def tolerances(self, kb: KnowledgeBase) -> dict[str, str]:
        """By its title, how far off a made-to-measure size may be and still count as right."""
        fine = (name for name in self.reach if (self.high - self.low)[self.places(name)].max() > 1)
        return {
            kb.variables[name].title: f"{figure(self.reach[name], ',g')} {kb.variables[name].unit}".strip()
            for name in fine
        }

    def places(self, name: str) -> slice:
        """The positions of a range's numbers, which leaves out its `n/a`."""
        start = self.layout.span(name).start
        return slice(start, start + len(self.numbers[name]))

    def nearest(self, name: str, wanted: Floats) -> Positions:
        """For each wanted number, the position of the closest that the layout has."""
        numbers = self.numbers[name]
        return np.asarray(self.places(name).start + np.searchsorted((numbers[1:] + numbers[:-1]) / 2, wanted))

    def are_similar(self, these: Positions, those: Positions) -> NDArray[np.bool_]:
        """For each pair of positions. Only `these` may be MISSING."""
        return np.asarray((these >= self.low[those]) & (these < self.high[those]))

    def differing(self, orders: Orders, known: Positions) -> NDArray[np.bool_]:
        """For each order and each known value, whether the order has no similar one."""
        return ~self.are_similar(orders.cells[:, self.layout.owners[known]], known)


def ramps_at(numbers: Floats, knots: Floats) -> Floats:
    """How a net sees numbers: a column that marks them as known, and a ramp between each two knots."""
    rises = (numbers[:, None] - knots[:-1]) / np.maximum(np.diff(knots), 1e-12)
    return np.column_stack([np.full(len(numbers), 0.5), np.clip(rises, 0, 1) - 0.5])


def numbers_of(layout: Layout, name: str) -> Floats:
    return np.array([float(value) for value in layout.domains[name] if value != NOT_APPLICABLE])
