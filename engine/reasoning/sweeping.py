"""Which values of a long numeric variable fit a product whose other values stay as they are.

One sweep proves thousands of values, where the solver would need a call for each. Long variables that an
equation ties to the swept one follow it.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.compiling.evaluation import Evaluation
from engine.compiling.problem import Problem
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Table

_Offsets = NDArray[np.intp]

Moves = dict[str, _Offsets]
"""For each variable that moves, its value in each of several products, as an offset into its values."""


class Sweeper:
    """Moves one of `variables` through all its values, and keeps the products that stay valid."""

    def __init__(self, problem: Problem, variables: Collection[str]) -> None:
        self._problem, self._lookups, self.variables = problem, problem.lookups, variables
        involved = (
            (each, set(each.variables).intersection(variables)) for each in problem.constraints.values()
        )
        self._constraints = [(each, names) for each, names in involved if names]
        self._equations = [
            (node, set(x.variables_in(node)))
            for rule, _names in self._constraints
            if not isinstance(rule, Table)
            for node in x.walk(rule.expression)
            if isinstance(node, x.Compare) and node.relation == "="
        ]

    @property
    def has_equation(self) -> bool:
        """Whether one ties long variables to one another, so that valid products fill no box."""
        return any(len(names.intersection(self.variables)) > 1 for _equation, names in self._equations)

    def swept(self, product: Mapping[str, str], leader: str, followers: Sequence[str]) -> Moves:
        """The products that are valid, as `product` is. An equation takes its first free follower."""
        moves = {leader: np.arange(len(self._lookups.offsets(leader)))}
        unmoved = self._evaluation(product, {})
        waiting = [(equation, names) for equation, names in self._equations if unmoved.holds(equation)]
        while upset := next((each for each in waiting if not each[1].isdisjoint(moves)), None):
            waiting.remove(upset)
            equation, names = upset
            if follower := next((name for name in followers if name in names and name not in moves), None):
                moves[follower] = self._solved(equation, follower, product, moves)
        fits, moved = np.ones(len(moves[leader]), bool), self._evaluation(product, moves)
        for rule, names in self._constraints:
            if not names.isdisjoint(moves):
                fits &= (
                    self._table(rule, product, moves)
                    if isinstance(rule, Table)
                    else moved.holds(rule.expression)
                )
        return {name: offsets[fits] for name, offsets in moves.items()}

    def _evaluation(self, product: Mapping[str, str], moves: Mapping[str, _Offsets | int]) -> Evaluation:
        offsets = self._lookups.offsets
        return Evaluation(
            self._lookups, lambda name: moves[name] if name in moves else offsets(name)[product[name]]
        )

    def _solved(self, equation: x.Compare, name: str, product: Mapping[str, str], moves: Moves) -> _Offsets:
        """The nearest values if the equation is linear in the variable, and else a harmless guess."""
        own = self._lookups.numbers(x.Quantity(name))
        order = np.argsort(own.above, kind="stable")
        numbers = own.above[order].astype(float)
        low, high = (
            self._evaluation(product, {**moves, name: order[end]}).difference(equation) for end in (0, -1)
        )
        above, below = (np.asarray(part, object) for part in low.over(low.minus(high)))
        share = np.asarray(np.clip(above, 0, below) / below, float)
        wanted = numbers[0] + share * (numbers[-1] - numbers[0])
        nearest = order[np.searchsorted((numbers[1:] + numbers[:-1]) / 2, wanted)]
        return np.broadcast_to(nearest, len(next(iter(moves.values()))))

    def _table(self, table: Table, product: Mapping[str, str], moves: Moves) -> NDArray[np.bool_]:
        moved, *others = (name for name in table.variables if name in moves)
        if others:
            return np.zeros(1, bool)  # left to the solver
        column, offsets = table.variables.index(moved), self._lookups.offsets(moved)
        rows = table.fitting({name: product[name] for name in table.variables if name != moved})
        cells = [table.cells[column][code] for code in np.unique(table.codes[rows, column])]
        is_listed = np.full(len(offsets), None in cells)
        is_listed[[offsets[value] for cell in cells for value in cell or () if value in offsets]] = True
        return np.asarray(is_listed[moves[moved]] == table.allowed)
