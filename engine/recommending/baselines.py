"""The recommenders that need no training: most popular, case-based and weighted neighbours."""

import numpy as np
from numpy.typing import NDArray

from engine.orders.orders import MISSING, Floats, Orders, Positions
from engine.recommending.predictor import Predictor, normalised

_TRACE = 1e-9  # of a fallback, which decides only where nothing else speaks


class MostPopular(Predictor):
    def __init__(self, orders: Orders) -> None:
        super().__init__(orders.layout)
        self._shares = normalised(orders.layout, orders.popularity + _TRACE)

    def distribution(self, known: Positions) -> Floats:
        return self._shares

    def along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        return self._shares


class WeightedNeighbours(MostPopular):
    """Each past order votes with `decay` to the power of the number of known values in which it differs."""

    def __init__(self, orders: Orders, decay: float = 0.02) -> None:
        super().__init__(orders)
        merged = orders.merged()
        self._columns, self._weights = np.ascontiguousarray(merged.cells.T), merged.weights
        self._powers = decay ** np.arange(4)

    def _votes(self, distances: NDArray[np.int32]) -> tuple[NDArray[np.intp], Floats]:
        further = distances - distances.min()
        rows = np.flatnonzero(further < len(self._powers))
        return rows, self._weights[rows] * self._powers[further[rows]]

    def _counted(self, cells: Positions, votes: Floats) -> Floats:
        each = np.broadcast_to(votes, cells.shape).ravel()
        return np.bincount(cells.ravel() - MISSING, each, len(self.layout) + 1)[1:].astype(float)

    def distribution(self, known: Positions) -> Floats:
        distances = (self._columns[self.layout.owners[known]] != known[:, None]).sum(0, dtype=np.int32)
        rows, votes = self._votes(distances)
        return normalised(self.layout, self._counted(self._columns[:, rows], votes) + _TRACE * self._shares)

    def along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        found, asked = _TRACE * self._shares, set(steps.tolist())
        distances = np.zeros(len(self._weights), np.int32)
        for step, position in enumerate(sequence.tolist()):
            column = self._columns[self.layout.owners[position]]
            if step in asked:
                rows, votes = self._votes(distances)
                found += self._counted(column[rows], votes)
            distances += column != position
        return normalised(self.layout, found)


class CaseBased(WeightedNeighbours):
    """The past order that shares most values with the known ones; of equals, the one ordered most."""

    def _votes(self, distances: NDArray[np.int32]) -> tuple[NDArray[np.intp], Floats]:
        nearest = np.where(distances == distances.min(), self._weights, 0).argmax()
        return np.array([nearest]), np.ones(1)
