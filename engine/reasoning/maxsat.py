"""The solution of least cost, by the core-guided MaxSAT solver RC2."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from pysat.examples.rc2 import RC2Stratified

from engine.base.progress import Progress
from engine.reasoning.solver import patiently, python_handles_ctrl_c
from engine.reasoning.splitting import Literals


def least_costly(formula: Any, progress: Progress) -> Literals:
    """The true literals. `formula` is a `WCNF` with soft clauses, whose hard ones can be satisfied."""
    with python_handles_ctrl_c(), _MaxSat(formula, progress) as solver:
        return np.array(solver.compute())


class _MaxSat(RC2Stratified):  # type: ignore[misc]
    """RC2, with its solver calls made as all others here: off the interpreter lock and cancellable."""

    def __init__(self, formula: Any, progress: Progress) -> None:
        super().__init__(formula, solver="m22", adapt=True, exhaust=True, minz=True)
        self._progress = progress

    def _call_oracle(self, assumptions: Sequence[int] = (), expect_interrupt: bool = False) -> bool:
        return patiently(self.oracle, assumptions, self._progress)
