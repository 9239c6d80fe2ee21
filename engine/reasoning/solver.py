"""The SAT solver, called so that it frees the interpreter lock and can be cancelled."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pysat import solvers

from engine.base.progress import Progress
from engine.reasoning.clauses import TRUE, Clause

_CONFLICTS_BETWEEN_CHECKS, _FEW_CONFLICTS = 1000, 30


class _MainThread(solvers.MainThread):  # type: ignore[misc]
    """What python-sat asks before it takes Ctrl+C over. It then leaves the solver broken, mid-call."""

    leaves_ctrl_c_alone = ContextVar("leaves_ctrl_c_alone", default=False)

    @classmethod
    def check(cls) -> bool:
        return not cls.leaves_ctrl_c_alone.get() and super().check()


solvers.MainThread = _MainThread


@contextmanager
def python_handles_ctrl_c() -> Iterator[None]:
    """Within this, Ctrl+C is a `KeyboardInterrupt` between two solver calls. They must be short."""
    token = _MainThread.leaves_ctrl_c_alone.set(True)
    try:
        yield
    finally:
        _MainThread.leaves_ctrl_c_alone.reset(token)


def patiently(native: Any, assumed: Sequence[int], progress: Progress, is_heavy: bool = False) -> bool:
    """A heavy formula is solved in shorter slices, so that a click cancels it as promptly."""
    budget = first = _CONFLICTS_BETWEEN_CHECKS // (50 if is_heavy else 1)
    while True:
        progress.check()
        native.conf_budget(budget)
        answer = native.solve_limited(assumed, expect_interrupt=True)
        if answer is not None:
            return bool(answer)
        budget = min(2 * budget, (4 if is_heavy else 20) * first)


class Solver:
    def __init__(self, clauses: Iterable[Clause], top: int, is_heavy: bool = False) -> None:
        self._is_heavy = is_heavy
        self._native = solvers.Minisat22()
        self.add = self._native.add_clause
        self.steer = self._native.set_phases
        self.steer([-top])  # declares every variable, also those in no clause
        self.add([TRUE])
        for clause in clauses:
            self.add(clause)

    def solve(self, assumed: Sequence[int], progress: Progress) -> bool:
        return patiently(self._native, assumed, progress, self._is_heavy)

    def solves_at_once(self, assumed: Sequence[int]) -> bool:
        """Gives up after a few conflicts, so a no proves nothing."""
        self._native.conf_budget(_FEW_CONFLICTS)
        return bool(self._native.solve_limited(assumed, expect_interrupt=True))

    def model(self, top: int) -> NDArray[np.bool_]:
        """After a yes: the truth of variables 1 to `top`."""
        model = self._native.get_model()
        # Packing takes half the time of any way that NumPy has to read a list.
        return np.frombuffer(struct.pack(f"{len(model)}i", *model), np.intc, top) > 0

    def core(self) -> set[int]:
        """After a no: assumptions that cannot hold together."""
        return set(self._native.get_core() or ())

    def implied(self, assumed: Sequence[int]) -> NDArray[np.int64]:
        """What unit propagation alone makes of assumptions that are known to be satisfiable."""
        with python_handles_ctrl_c():
            return np.array(self._native.propagate(assumed)[1], np.int64)
