"""The cheapest product as a mixed-integer programme, for rules that are logic and sums.

SAT solvers are poor at showing that no cheaper sum exists, which is what a linear relaxation is good at.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from fractions import Fraction
from math import lcm
from typing import Any, assert_never

import numpy as np

from engine.base.progress import Progress
from engine.compiling.evaluation import Evaluation, each_value
from engine.compiling.problem import Problem
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Table

_Sum = dict[int, Any]
"""A factor for each column. Column 0 is fixed at 1."""

_ONE: _Sum = {0: 1}
_LONG = 200  # values, from which a variable is one whole-numbered column and not a column for each value
_LARGEST = 10**11  # beyond it, the solver's floats no longer tell whole numbers apart
_MOST_ROWS = 5000


class NotLinear(Exception):
    pass


def _added(*terms: tuple[Any, _Sum]) -> _Sum:
    total: Counter[int] = Counter()
    for factor, each in terms:
        total.update({column: factor * number for column, number in each.items()})
    return dict(total)


def _opposite(truth: _Sum) -> _Sum:
    return _added((1, _ONE), (-1, truth))


class Programme:
    """Raises `NotLinear` for a problem that it cannot state."""

    def __init__(self, problem: Problem, weights: Any) -> None:
        """`weights` are whole numbers by position."""
        self._problem, self._layout = problem, problem.layout
        self._most, self._rows = [1], list[_Sum]()  # each column's greatest value; sums that are at most 0
        self._columns: dict[str, list[int]] = {}
        for name, values in self._layout.domains.items():
            self._columns[name] = (
                [self._column(len(values) - 1)] if len(values) >= _LONG else [self._column() for _ in values]
            )
            if len(values) < _LONG:
                chosen = _added((1, dict.fromkeys(self._columns[name], 1)), (-1, _ONE))
                self._rows += [chosen, _added((-1, chosen))]
        for rule in problem.constraints.values():
            self._require(
                self._table(rule)
                if isinstance(rule, Table)
                else self._truth(rule.expression, is_demanded=True)
            )
        self._cost = _added(
            *((1, self._of_values(name, weights[self._layout.span(name)].tolist())) for name in self._columns)
        )
        if max(map(abs, self._reach(self._cost))) > _LARGEST:
            raise NotLinear

    def cheapest(self, choices: Mapping[str, str], progress: Progress) -> dict[str, str]:
        """The choices must be satisfiable. The answer comes from floats, so the caller checks it."""
        from scipy.optimize import milp
        from scipy.sparse import coo_array

        least, most = np.eye(1, len(self._most))[0], np.array(self._most, float)
        for name, value in choices.items():
            columns, offset = self._columns[name], self._problem.lookups.offsets(name)[value]
            column, number = (columns[0], offset) if self._is_long(name) else (columns[offset], 1)
            least[column] = most[column] = number
        entries = [
            (float(n), row, column) for row, each in enumerate(self._rows) for column, n in each.items()
        ]
        numbers, rows, places = zip(*entries, strict=True)
        matrix, cost = (
            coo_array(
                (numbers, (np.array(rows, np.int32), np.array(places, np.int32))),
                (len(self._rows), len(most)),
            ).tocsr(),
            np.zeros(len(most)),
        )
        cost[list(self._cost)] = list(self._cost.values())
        for seconds in (1, 2, 4, 8, 16):  # it cannot be interrupted, so it starts anew with more time
            progress.check()
            options = {"mip_rel_gap": 0, "time_limit": seconds}
            result = milp(
                cost, integrality=1, bounds=(least, most), constraints=(matrix, -np.inf, 0), options=options
            )
            if result.success:
                found = np.rint(result.x).astype(int)
                return {
                    name: self._layout.domains[name][
                        found[own[0]] if self._is_long(name) else found[own].argmax()
                    ]
                    for name, own in self._columns.items()
                }
        raise NotLinear

    def _is_long(self, name: str) -> bool:
        return len(self._layout.domains[name]) >= _LONG

    def _column(self, most: int = 1) -> int:
        self._most.append(most)
        return len(self._most) - 1

    def _reach(self, total: _Sum) -> tuple[Any, Any]:
        ends = [number * self._most[column] for column, number in total.items() if column]
        return total.get(0, 0) + sum(min(end, 0) for end in ends), total.get(0, 0) + sum(
            max(end, 0) for end in ends
        )

    def _require(self, truth: _Sum) -> None:
        self._rows.append(_opposite(truth))

    def _of_values(self, name: str, numbers: list[Any]) -> _Sum:
        """What is this number for each value of the variable."""
        if not self._is_long(name):
            return dict(zip(self._columns[name], numbers, strict=True))
        offset, steps = {self._columns[name][0]: 1}, np.diff(np.array(numbers, object))
        slope = Counter(steps.tolist()).most_common(1)[0][0]
        if len(jumps := np.flatnonzero(steps != slope).tolist()) > _LONG:
            raise NotLinear
        beyond = (
            (steps[at] - slope, self._at_most_zero(_added((at + 1, _ONE), (-1, offset)))) for at in jumps
        )
        return _added((numbers[0], _ONE), (slope, offset), *beyond)

    def _at_most_zero(self, total: _Sum, is_strict: bool = False, is_demanded: bool = False) -> _Sum:
        unit = lcm(*(Fraction(number).denominator for number in total.values()))
        total = _added((unit, total), (is_strict, _ONE))
        least, most = self._reach(total)
        if max(-least, most) > _LARGEST:
            raise NotLinear
        if is_demanded:
            self._rows.append(total)
            return _ONE
        holds = {self._column(): 1}
        self._rows += [
            _added((1, total), (-most, _opposite(holds))),
            _added((-1, total), (1, _ONE), (least - 1, holds)),
        ]
        return holds

    def _any_of(self, truths: Iterable[_Sum], is_demanded: bool = False) -> _Sum:
        return self._at_most_zero(_added((1, _ONE), *((-1, truth) for truth in truths)), False, is_demanded)

    def _all_of(self, truths: Iterable[_Sum]) -> _Sum:
        return _opposite(self._any_of(map(_opposite, truths)))

    def _truth(self, node: x.Condition, is_demanded: bool = False) -> _Sum:
        """A sum that is 1 where the condition holds, and else 0."""
        if len(involved := x.variables_in(node)) == 1:
            return self._of_values(
                involved[0], (each_value(self._problem, involved[0]).holds(node) * 1).tolist()
            )
        match node:
            case x.Is() | x.Same():
                raise NotLinear
            case x.Not(operand):
                return _opposite(self._truth(operand))
            case x.And(operands):
                return self._all_of(self._truth(operand, is_demanded) for operand in operands)
            case x.Or(operands):
                return self._any_of(map(self._truth, operands), is_demanded)
            case x.Implies(left, right):
                return self._any_of([_opposite(self._truth(left)), self._truth(right)], is_demanded)
            case x.Iff(left, right):
                a, b = self._truth(left), self._truth(right)
                return self._all_of(self._any_of([_opposite(p), q], is_demanded) for p, q in ((a, b), (b, a)))
            case x.Compare(relation, left, right):
                difference = _added((1, self._amount(left)), (-1, self._amount(right)))
                signs = (1,) if "<" in relation else (-1,) if ">" in relation else (1, -1)
                is_strict, is_demanded = "=" not in relation, is_demanded and relation != "!="
                holds = self._all_of(
                    self._at_most_zero(_added((s, difference)), is_strict, is_demanded) for s in signs
                )
                return _opposite(holds) if relation == "!=" else holds
        assert_never(node)

    def _amount(self, node: x.Amount) -> _Sum:
        if not (involved := x.variables_in(node)):
            return {0: Evaluation.of_product(self._problem.lookups, {}).amount(node).each()[0]}
        if len(involved) == 1:
            return self._of_values(involved[0], each_value(self._problem, involved[0]).amount(node).each())
        match node:
            case x.Count(operands):
                return _added(*((1, self._truth(operand)) for operand in operands))
            case x.Sum(added, subtracted):
                return _added(
                    *((1, self._amount(t)) for t in added), *((-1, self._amount(t)) for t in subtracted)
                )
            case x.Times(x.Number(factor), other) | x.Times(other, x.Number(factor)):
                return _added((Fraction(factor), self._amount(other)))
            case x.Over(other, x.Number(divisor)) if divisor:
                return _added((1 / Fraction(divisor), self._amount(other)))
        raise NotLinear

    def _table(self, table: Table) -> _Sum:
        if len(table.codes) > _MOST_ROWS:
            raise NotLinear
        rows = (zip(table.variables, row, strict=True) for row in table.rows())
        fits = self._any_of(
            self._all_of(self._truth(x.Is(n, cell)) for n, cell in row if cell is not None) for row in rows
        )
        return fits if table.allowed else _opposite(fits)
