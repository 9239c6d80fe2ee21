"""Past orders as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.layout import Layout

MISSING = -1
NOBODY = 0  # the customer of an order that names none

Positions: TypeAlias = NDArray[np.signedinteger]
Floats: TypeAlias = NDArray[np.floating]

_UNSEEN_VALUES_KEPT = 50
_MOST_HALVINGS = 10
_RECENT_SHARE, _SHORTEST_RECENT = 1 / 16, 7  # of the history's span, and in days


def blank_cells(rows: int, layout: Layout) -> Positions:
    return np.full((rows, len(layout.names)), MISSING, np.int16 if len(layout) < 2**15 else np.int32)


def distinct_rows(cells: Positions) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first row of each kind, and each row's kind. Kinds are numbered by content, not by place."""
    key, kinds = np.zeros(len(cells), np.int64), 1
    if cells.size:
        for column, low, high in zip(cells.T, cells.min(0).tolist(), cells.max(0).tolist(), strict=True):
            if kinds * (high - low + 1) >= 2**62:
                key, kinds = np.unique(key, return_inverse=True)[1], len(cells)
            key, kinds = key * (high - low + 1) + column - low, kinds * (high - low + 1)
    return np.unique(key, return_index=True, return_inverse=True)[1:]


@dataclass(frozen=True, eq=False)
class Orders:
    """Row `r` stands for `counts[r]` equal orders, which together weigh `weights[r]`."""

    layout: Layout
    cells: Positions  # for each row and variable, a position in the layout or MISSING
    counts: NDArray[np.int64]
    weights: Floats
    customers: NDArray[np.int64] | None = None  # each row's `customer_key`, if any order names a customer
    days: Floats | None = None  # each row's date as an ordinal, if the orders have dates
    recent: Floats | None = None  # like `weights`, but by a short half-life; see `aged`

    @classmethod
    def of(cls, layout: Layout, cells: Positions) -> "Orders":
        return cls(layout, cells, np.ones(len(cells), np.int64), np.ones(len(cells)))

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def popularity(self) -> Floats:
        """The weight of the orders that have each value."""
        found = np.zeros(len(self.layout))
        for column, start, size in zip(self.cells.T, self.layout.starts, self.layout.sizes, strict=False):
            found[start : start + size] = np.bincount(
                np.maximum(column - start + 1, 0), self.weights, size + 1
            )[1:]
        return found

    @cached_property
    def tally(self) -> Floats:
        """How many orders have each value, whatever their age."""
        return replace(self, weights=self.counts * 1.0).popularity

    @property
    def customer_keys(self) -> NDArray[np.int64]:
        return np.full(len(self), NOBODY, np.int64) if self.customers is None else self.customers

    @property
    def recent_weights(self) -> Floats:
        return self.weights if self.recent is None else self.recent

    @property
    def span(self) -> float:
        """The days between the oldest and the newest orders, leaving aside dates that may be mistyped."""
        return 0 if self.days is None else self.newest_day - self._day(0.02)

    @property
    def newest_day(self) -> float:
        """A high quantile, since one date mistyped into the future would make all others old."""
        return self._day(0.98)

    def _day(self, quantile: float) -> float:
        assert self.days is not None
        return float(np.quantile(self.days[self.counts > 0], quantile, method="lower"))

    def rows(self, wanted: NDArray[np.bool_] | NDArray[np.intp]) -> "Orders":
        return Orders(
            self.layout,
            self.cells[wanted],
            self.counts[wanted],
            self.weights[wanted],
            None if self.customers is None else self.customers[wanted],
            None if self.days is None else self.days[wanted],
            None if self.recent is None else self.recent[wanted],
        )

    def of_customer(self, key: int) -> "Orders":
        return self.rows((self.customer_keys == key) & (key != NOBODY))

    def recounted(self, counts: NDArray[np.int64]) -> "Orders":
        """Only so many of each row's orders."""
        before = np.maximum(self.counts, 1)
        recent = None if self.recent is None else self.recent * counts / before
        return replace(self, counts=counts, weights=self.weights * counts / before, recent=recent)

    def thinned(self, counts: NDArray[np.int64]) -> "Orders":
        """As `recounted`, but without the rows of which nothing is left."""
        return self.recounted(counts).rows(counts > 0)

    def aged(self, half_life: float | None) -> "Orders":
        """Each order's weight halves with every `half_life` days of its age; without one, all weigh 1.

        Whole halvings only, so that the weights in a model's files do not give an order's date away.
        """
        if self.days is None:
            return self
        age = self.newest_day - self.days

        def weights(days: float) -> Floats:
            return np.asarray(self.counts * 0.5 ** np.clip(np.round(age / days), 0, _MOST_HALVINGS))

        short = max(_RECENT_SHARE * self.span, _SHORTEST_RECENT)
        return replace(self, weights=weights(half_life or np.inf), recent=weights(short))

    def plus(self, other: "Orders") -> "Orders":
        """The result has dates only if both have."""
        anonymous = self.customers is None and other.customers is None
        timeless = self.recent is None and other.recent is None
        return Orders(
            self.layout,
            np.vstack([self.cells, other.cells]),
            np.hstack([self.counts, other.counts]),
            np.hstack([self.weights, other.weights]),
            None if anonymous else np.hstack([self.customer_keys, other.customer_keys]),
            None if self.days is None or other.days is None else np.hstack([self.days, other.days]),
            None if timeless else np.hstack([self.recent_weights, other.recent_weights]),
        )

    def kinds(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """As `distinct_rows`. Equal orders of different customers are of different kinds."""
        first, kinds = distinct_rows(self.cells)
        if self.customers is None:
            return first, kinds
        return distinct_rows(np.column_stack([kinds, np.unique(self.customers, return_inverse=True)[1]]))

    def merged(self, *, by_customer: bool = False) -> "Orders":
        """Each distinct order once, so nothing is left of their dates or the sequence in which they came."""
        source = self if by_customer else replace(self, customers=None)
        first, kinds = source.kinds()
        return replace(
            source.rows(first),
            counts=np.bincount(kinds, self.counts).astype(np.int64),
            weights=np.bincount(kinds, self.weights).astype(float),
            days=None,
            recent=None if self.recent is None else np.bincount(kinds, self.recent).astype(float),
        )

    def sampled(self, most: int, rng: np.random.Generator) -> "Orders":
        """A random part of the orders, of about `most` rows."""
        return self if len(self) <= most else self.thinned(rng.binomial(self.counts, most / len(self)))

    def translated(self, layout: Layout, positions: Positions) -> "Orders":
        """In another layout, where our position `p` is `positions[p]`, or MISSING."""
        cells, table = blank_cells(len(self), layout), np.append(positions, MISSING)
        for column, name in zip(self.cells.T, self.layout.names, strict=True):
            if (there := positions[self.layout.span(name)].max()) != MISSING:
                cells[:, layout.owners[there]] = table[column]
        return replace(self, layout=layout, cells=cells)

    def narrowed(self) -> "Orders":
        """Without the variables that no order fills, and the values of long lists that none has."""
        seen, domains = self.popularity > 0, {}
        for name, values in self.layout.domains.items():
            marks = seen[self.layout.span(name)].tolist()
            if any(marks):
                short = len(values) <= _UNSEEN_VALUES_KEPT
                domains[name] = tuple(v for v, mark in zip(values, marks, strict=True) if mark or short)
        layout = Layout(domains)
        return self.translated(layout, same_names(self.layout, layout))


def same_names(source: Layout, target: Layout) -> Positions:
    """For each position of `source`, that of the same variable and value in `target`, or MISSING."""
    pairs = ((name, value) for name, values in source.domains.items() for value in values)
    return np.array([target.position(*pair) if target.has(*pair) else MISSING for pair in pairs], np.intp)
