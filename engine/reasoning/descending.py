"""The product for which a formula is least, found bit by bit from the highest."""

from collections.abc import Mapping

import numpy as np

from engine.base.progress import Progress
from engine.compiling.problem import Problem
from engine.knowledge.language import expressions as x
from engine.reasoning.clauses import FALSE, TRUE
from engine.reasoning.encoding import Encoder
from engine.reasoning.solver import Solver


class Descent:
    """Has a solver of its own, since the formula's circuit would slow propagation."""

    def __init__(self, problem: Problem, cost: x.Amount, progress: Progress) -> None:
        """`cost` is flat, and divides by no variable outside a rounding."""
        self._layout, encoder = problem.layout, Encoder(problem)
        clauses = [clause for _, own in encoder.all_constraints(progress) for clause in own]
        self._bits = encoder.circuits.gates.binary(encoder.circuits.amount(cost, encoder.defined).top)[0][
            ::-1
        ]
        self._literals, self._top = encoder.seal(), encoder.clauses.top
        self._solver = Solver([*encoder.clauses.definitions, *clauses], self._top, is_heavy=True)

    def cheapest(self, choices: Mapping[str, str], progress: Progress) -> dict[str, str]:
        """The choices must be satisfiable."""
        assumed = self._literals[self._layout.positions(choices)].tolist()
        self._solver.solve(assumed, progress)
        model = self._solver.model(self._top)
        for bit in (bit for bit in self._bits if bit not in (TRUE, FALSE)):
            if model[abs(bit) - 1] == (bit > 0) and self._solver.solve([*assumed, -bit], progress):
                model = self._solver.model(self._top)
            assumed.append(abs(bit) if model[abs(bit) - 1] else -abs(bit))
        true = np.flatnonzero(model[np.abs(self._literals) - 1] == (self._literals > 0))
        return self._layout.named(true[::-1]) | dict(choices)
