"""A sparse matrix that multiplies vectors."""

from functools import cached_property
from typing import Any

import numpy as np

from engine.study.arrays import Floats, Ints, starts_of, sums

_WORTH_THE_IMPORT = 3_000_000  # entries multiplied


class Sparse:
    """SciPy's product is several times quicker, but importing it costs as much as a whole small study.

    So a matrix turns to SciPy only once it has done enough work. Entries are given row by row.
    """

    def __init__(self, values: Floats, row: Ints, column: Ints, shape: tuple[int, int]) -> None:
        self._values, self.row, self._column, self._shape = values, row, column, shape
        self._work = 0

    @cached_property
    def _compiled(self) -> Any:
        from scipy.sparse import csr_array

        layout = self._column.astype(np.int32), starts_of(self.row, self._shape[0]).astype(np.int32)
        return csr_array((self._values, *layout), self._shape)

    def __matmul__(self, vector: Floats) -> Floats:
        self._work += len(self._values)
        if self._work > _WORTH_THE_IMPORT:
            return np.asarray(self._compiled @ vector)
        return sums(self.row, self._values * vector[self._column], self._shape[0])
