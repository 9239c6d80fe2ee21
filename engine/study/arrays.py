"""Grouping and expanding rows with whole-array operations."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


def compact(keys: Ints) -> tuple[Ints, Ints]:
    """The distinct keys in order, and each key's place among them; without sorting, where keys are dense."""
    size = int(keys.max(initial=0)) + 1
    if size > 8 * len(keys) + 4096:
        return np.unique(keys, return_inverse=True)
    present = np.zeros(size, bool)
    present[keys] = True
    distinct = np.flatnonzero(present)
    place = np.empty(size, np.int64)
    place[distinct] = np.arange(len(distinct))
    return distinct, place[keys]


def combined(columns: Iterable[NDArray[np.integer]], rows: int) -> Ints:
    """Numbers the distinct combinations of some columns of codes, from 0."""
    numbers = np.zeros(rows, np.int64)
    for column in columns:
        numbers = compact(numbers * (int(column.max(initial=0)) + 1) + column)[1]
    return numbers


def starts_of(groups: Ints, count: int) -> Ints:
    """Where each group starts once rows are sorted by group, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(np.bincount(groups, minlength=count))))


def members(starts: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """For every member of each of `groups`: the group's place in `groups`, and the member."""
    first = starts[groups]
    sizes = starts[groups + 1] - first
    owner = np.repeat(np.arange(len(groups)), sizes)
    return owner, np.arange(len(owner)) + np.repeat(first - np.cumsum(sizes) + sizes, sizes)


def sums(groups: Ints, values: Floats, count: int = 0) -> Floats:
    return np.bincount(groups, values, count).astype(float, copy=False)


def ratio(above: Floats, below: NDArray[np.number], otherwise: Floats | float) -> Floats:
    result = np.full(above.shape, otherwise, float)
    np.divide(above, below, out=result, where=below > 0)
    return result


def means(groups: Ints, values: Floats, count: int, otherwise: float) -> Floats:
    return ratio(sums(groups, values, count), np.bincount(groups, minlength=count), otherwise)


def dot(left: Floats, right: Floats) -> float:
    """Unlike `@`, this starts no BLAS threads, which crawl on a busy machine."""
    return float(np.einsum("i,i", left, right))


def blocks(costs: NDArray[np.number], budget: int) -> Iterator[slice]:
    """Runs of neighbouring rows that each cost about `budget` at most."""
    cuts = np.flatnonzero(np.diff(np.cumsum(costs) // budget)) + 1
    return (slice(start, stop) for start, stop in pairwise([0, *cuts.tolist(), len(costs)]))


def sparse(values: Floats, row: Ints, column: Ints, shape: tuple[int, int]) -> csr_array:
    """A matrix from entries that are given row by row."""
    return csr_array((values, column.astype(np.int32), starts_of(row, shape[0]).astype(np.int32)), shape)
