"""Past orders as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.layout import Layout

MISSING = -1

Positions: TypeAlias = NDArray[np.signedinteger]
Floats: TypeAlias = NDArray[np.floating]

_UNSEEN_VALUES_KEPT = 50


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

    def recounted(self, counts: NDArray[np.int64]) -> "Orders":
        """Only so many of each row's orders."""
        return Orders(self.layout, self.cells, counts, self.weights * counts / np.maximum(self.counts, 1))

    def thinned(self, counts: NDArray[np.int64]) -> "Orders":
        """As `recounted`, but without the rows of which nothing is left."""
        kept = counts > 0
        return Orders(self.layout, self.cells[kept], counts[kept], self.recounted(counts).weights[kept])

    def plus(self, other: "Orders") -> "Orders":
        counts, weights = np.hstack([self.counts, other.counts]), np.hstack([self.weights, other.weights])
        return Orders(self.layout, np.vstack([self.cells, other.cells]), counts, weights)

    def merged(self) -> "Orders":
        """Each distinct order once, so nothing is left of the sequence in which they came."""
        first, kinds = distinct_rows(self.cells)
        counts = np.bincount(kinds, self.counts).astype(np.int64)
        return Orders(self.layout, self.cells[first], counts, np.bincount(kinds, self.weights).astype(float))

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
