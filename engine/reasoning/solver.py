"""The SAT solver, called so that it frees the interpreter lock and can be cancelled."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pysat.solvers import Minisat22

from engine.base.progress import Progress
from engine.reasoning.clauses import TRUE, Clause

_CONFLICTS_BETWEEN_CHECKS = 1000


def patiently(native: Any, assumed: Sequence[int], progress: Progress) -> bool:
    budget = _CONFLICTS_BETWEEN_CHECKS
    while True:
        progress.check()
        native.conf_budget(budget)
        answer = native.solve_limited(assumed, expect_interrupt=True)
        if answer is not None:
            return bool(answer)
        budget = min(2 * budget, 20 * _CONFLICTS_BETWEEN_CHECKS)


class Solver:
    def __init__(self, clauses: Iterable[Clause], top: int) -> None:
        self._native = Minisat22()
        self.add = self._native.add_clause
        self.steer = self._native.set_phases
        self.steer([-top])  # declares every variable, also those in no clause
        self.add([TRUE])
        for clause in clauses:
            self.add(clause)

    def solve(self, assumed: Sequence[int], progress: Progress) -> bool:
        return patiently(self._native, assumed, progress)

    def model(self, top: int) -> NDArray[np.bool_]:
        """After a yes: the truth of variables 1 to `top`."""
        return np.fromiter(self._native.get_model(), np.int64, top) > 0

    def core(self) -> set[int]:
        """After a no: assumptions that cannot hold together."""
        return set(self._native.get_core() or ())

    def implied(self, assumed: Sequence[int]) -> NDArray[np.int64]:
        """What unit propagation alone makes of assumptions that are known to be satisfiable."""
        return np.array(self._native.propagate(assumed)[1], np.int64)
