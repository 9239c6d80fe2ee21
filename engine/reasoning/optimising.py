"""The cheapest product, and the most wanted one within a budget."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pysat.formula import WCNF

from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Table
from engine.reasoning.clauses import TRUE
from engine.reasoning.descending import Descent
from engine.reasoning.linear import NotLinear, Programme
from engine.reasoning.maxsat import least_costly
from engine.reasoning.reasoner import Choices, Positions, Reasoner
from engine.reasoning.witnesses import Truth

_OPTIMA_KEPT = 256
_LONG, _TRIES_OF_A_LONG_ONE = 200, 3  # within a budget, a long range soon settles for its cheapest value


@dataclass(frozen=True, eq=False)
class Costs:
    """What each value costs, by its position."""

    money: Callable[[Positions], Decimal]  # of a whole product, which a budget limits
    weights: NDArray[np.object_]  # whole numbers, whose sum is minimised
    cheapest_first: Positions
    formula: x.Amount | None = None  # flat; it takes the place of the weights where charges need one


class Optimiser:
    """Finds the valid products that cost least."""

    def __init__(self, reasoner: Reasoner, costs: Costs) -> None:
        self._reasoner = reasoner
        self.money, self._costs, self.by_cost = costs.money, costs.weights, costs.cheapest_first
        self._formula = costs.formula
        self._optima: dict[tuple[int, frozenset[int]], Truth] = {}

    @cached_property
    def _descent(self) -> Descent | None:
        return (
            Descent(self._reasoner.problem, self._formula, self._reasoner.progress) if self._formula else None
        )

    @cached_property
    def _programme(self) -> Programme | None:
        """Only where rules calculate; on logic and tables, MaxSAT is quicker."""
        rules = (rule for rule in self._reasoner.problem.constraints.values() if not isinstance(rule, Table))
        nodes = (
            node for rule in rules if not x.is_boolean(rule.expression) for node in x.walk(rule.expression)
        )
        if self._costs.any() and any(isinstance(n, x.Compare) and len(x.variables_in(n)) > 1 for n in nodes):
            with suppress(NotLinear):
                return Programme(self._reasoner.problem, self._costs)
        return None

    def cheapest(self, choices: Choices) -> Positions:
        """The choices must be satisfiable."""
        reasoner = self._reasoner
        if self._descent:
            return self._positions(self._descent.cheapest(choices, reasoner.progress))
        if self._programme:
            with suppress(NotLinear):
                if reasoner.satisfiable(product := self._programme.cheapest(choices, reasoner.progress)):
                    return self._positions(product)
        return self._by_maxsat(choices)

    def _positions(self, product: Choices) -> Positions:
        return np.sort(self._reasoner.layout.positions(product))

    def _by_maxsat(self, choices: Choices) -> Positions:
        reasoner = self._reasoner
        solution, assumed = reasoner.some_solution(), reasoner.assumptions(choices)
        for part in range(len(reasoner.parts)):
            reasoner.paint(solution, part, self._part_optimum(part, frozenset(assumed[part])))
        return reasoner.product(solution, choices, self.by_cost)

    def _part_optimum(self, part: int, assumed: frozenset[int]) -> Truth:
        """Remembers the latest. `lru_cache` would tie the optimiser into a cycle, and keep it alive."""
        known = self._optima.pop((part, assumed), None)
        self._optima[part, assumed] = found = self._optimum(part, assumed) if known is None else known
        if len(self._optima) > _OPTIMA_KEPT:
            del self._optima[next(iter(self._optima))]
        return found

    def _optimum(self, part: int, assumed: frozenset[int]) -> Truth:
        reasoner = self._reasoner
        own, owners = reasoner.parts[part], reasoner.layout.owners
        positions = reasoner.positions_in[part]
        costs: dict[int, dict[int, int]] = {}
        if np.any(self._costs[positions] != 0):
            for position in positions[np.argsort(self._costs[positions], kind="stable")].tolist():
                costs.setdefault(int(owners[position]), {}).setdefault(
                    int(reasoner.literal_of[position]), self._costs[position]
                )
        formula = WCNF()
        formula.nv = own.formula.top
        for literals in costs.values():
            _charge(formula, literals)
        if not formula.soft:
            return own.preferred(
                list(assumed), np.zeros(0, np.int64), np.zeros(0, np.int64), reasoner.progress
            )
        formula.hard += [[TRUE], *own.formula.clauses(), *([literal] for literal in assumed)]
        return own.truth_of(least_costly(formula, reasoner.progress))

    def within(self, choices: Choices, ranking: Positions, budget: Decimal) -> Positions:
        """As `Reasoner.prefer`, but takes a value only if the cheapest product with it is in budget.

        The cheapest product with the choices must be.
        """
        reasoner, layout = self._reasoner, self._reasoner.layout
        wanted = reasoner.prefer(choices, ranking)
        if self.money(wanted) <= budget:
            return wanted
        best = self.cheapest(choices)
        taken, tries = dict(choices), Counter[str]()
        for position in ranking[reasoner.allowed(choices)[ranking]].tolist():
            variable, value = layout.pair(position)
            if variable in taken:
                continue
            if best[layout.index[variable]] != position:
                tries[variable] += 1
                if layout.sizes[layout.index[variable]] > _LONG and tries[variable] > _TRIES_OF_A_LONG_ONE:
                    continue
                trial = {**taken, variable: value}
                if not reasoner.satisfiable(trial) or self.money(other := self.cheapest(trial)) > budget:
                    continue
                best = other
            taken[variable] = value
        return best


def _charge(formula: Any, costs: dict[int, int]) -> None:
    """Charges a variable step by step, from each price to the next, which keeps the solver's cores small."""
    levels: dict[int, list[int]] = {}
    for literal, cost in costs.items():
        levels.setdefault(cost, []).append(literal)
    dearer = 0
    for cost, lower in pairwise(sorted(levels, reverse=True)):
        reached = levels[cost] + [dearer] * bool(dearer)
        if len(reached) == 1:
            dearer = reached[0]
        else:
            dearer = formula.nv = formula.nv + 1
            formula.hard += [[-literal, dearer] for literal in reached]
        formula.append([-dearer], weight=cost - lower)
