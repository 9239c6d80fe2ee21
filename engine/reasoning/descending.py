"""The product for which a formula is least: by MaxSAT for a sum of short terms, else bit by bit."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from math import lcm

import numpy as np
from numpy.typing import NDArray
from pysat.formula import WCNF

from engine.base.progress import Progress
from engine.compiling.problem import Problem
from engine.compiling.rounding import without_idle_rounding
from engine.knowledge.language import expressions as x
from engine.reasoning.clauses import FALSE, TRUE
from engine.reasoning.encoding import Encoder
from engine.reasoning.maxsat import least_costly
from engine.reasoning.solver import Solver

_SHORT = 200  # numbers of one term


class Descent:
    """Has a solver of its own, since the formula's circuit would slow propagation."""

    def __init__(self, problem: Problem, cost: x.Amount, progress: Progress) -> None:
        """`cost` is flat, and divides by no variable outside a rounding."""
        self._layout, encoder = problem.layout, Encoder(problem)
        clauses = [clause for _, own in encoder.all_constraints(progress) for clause in own]
        self._steps, self._bits = Counter[int](), list[int]()
        cost = without_idle_rounding(cost, problem.lookups)
        if terms := encoder.short_terms(cost, _SHORT):
            unit = lcm(*(term.whole[1] for term in terms))
            for term in terms:
                for step, (below, above) in enumerate(pairwise(term.numbers), 1):
                    self._steps[term.at_least(step)] += int((above - below) * unit)
        else:
            self._bits = encoder.circuits.gates.binary(encoder.circuits.amount(cost, encoder.defined).top)[0]
        self._literals, self._top = encoder.seal(), encoder.clauses.top
        self._clauses = [*encoder.clauses.definitions, *clauses]

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._clauses, self._top, is_heavy=True)

    def cheapest(self, choices: Mapping[str, str], progress: Progress) -> dict[str, str]:
        """The choices must be satisfiable."""
        assumed = self._literals[self._layout.positions(choices)].tolist()
        model = self._by_maxsat(assumed, progress) if self._steps else self._by_bits(assumed, progress)
        true = np.flatnonzero(model[np.abs(self._literals) - 1] == (self._literals > 0))
        return self._layout.named(true[::-1]) | dict(choices)

    def _by_maxsat(self, assumed: list[int], progress: Progress) -> NDArray[np.bool_]:
        formula, model = WCNF(), np.zeros(self._top, bool)
        formula.nv, formula.hard = self._top, [*self._clauses, *([literal] for literal in assumed)]
        for literal, weight in self._steps.items():
            formula.append([-literal], weight=weight)
        true = least_costly(formula, progress)
        model[true[(true > 0) & (true <= self._top)] - 1] = True
        return model

    def _by_bits(self, assumed: list[int], progress: Progress) -> NDArray[np.bool_]:
        """From the highest bit down."""
        self._solver.solve(assumed, progress)
        model = self._solver.model(self._top)
        for bit in (bit for bit in reversed(self._bits) if bit not in (TRUE, FALSE)):
            if model[abs(bit) - 1] == (bit > 0) and self._solver.solve([*assumed, -bit], progress):
                model = self._solver.model(self._top)
            assumed.append(abs(bit) if model[abs(bit) - 1] else -abs(bit))
        return model
