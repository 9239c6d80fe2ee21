"""Finds the orders that today's rules would not allow, and the rules that each of them breaks."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import later, tr
from engine.base.progress import UNWATCHED, Progress
from engine.orders.orders import MISSING, Orders, Positions, distinct_rows
from engine.orders.screening import Marks, Screen
from engine.reasoning.explaining import Explainer
from engine.reasoning.reasoner import Reasoner

MOST_SOLVED = 20_000
_MOST_EXPLAINED = 40
_STAGE = later("Checking the orders against the rules")


@dataclass(frozen=True, eq=False)
class Breach:
    """These rows break these rules together, in their cells of these variables."""

    rules: tuple[str, ...]  # empty for the rows left over when many conflicts have been explained
    variables: tuple[str, ...]
    rows: NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Breaches:
    found: tuple[Breach, ...]  # the commonest first
    broken: Marks  # for each row
    unsettled: int  # rows with missing cells that were checked against each rule alone, but not all together


def find_breaches(reasoner: Reasoner, orders: Orders, progress: Progress = UNWATCHED) -> Breaches:
    """Arrays settle every complete order. Only distinct orders with missing cells reach the solver."""
    problem, layout = reasoner.problem, reasoner.layout
    if not problem.constraints:
        return Breaches((), np.zeros(len(orders), bool), 0)
    first, kinds = distinct_rows(orders.cells)
    cells, used = orders.cells[first], orders.counts > 0
    found: list[Breach] = []
    broken, constrained = np.zeros(len(cells), bool), np.zeros(len(layout.names), bool)
    screen = Screen(problem.lookups, layout, cells)
    for done, constraint in enumerate(problem.constraints.values()):
        progress.report(tr(_STAGE), done, 2 * len(problem.constraints))
        variables = problem.source.written(constraint.id).variables
        constrained[[layout.index[name] for name in variables]] = True
        if (marks := screen.breaking(constraint)).any():
            found.append(Breach((constraint.id,), variables, np.flatnonzero(marks[kinds] & used)))
            broken |= marks

    doubtful = np.flatnonzero(~broken & (cells[:, constrained] == MISSING).any(1))
    doubtful = doubtful[np.argsort(-np.bincount(kinds)[doubtful], kind="stable")]
    for rules, (involved, marks) in _conflicts(reasoner, cells, doubtful[:MOST_SOLVED], progress).items():
        if (marks := marks & ~broken).any():
            found.append(Breach(rules, tuple(involved), np.flatnonzero(marks[kinds] & used)))
            broken |= marks
    unsettled = np.zeros(len(cells), bool)
    unsettled[doubtful[MOST_SOLVED:]] = True
    found.sort(key=lambda breach: (not breach.rules, -len(breach.rows)))
    return Breaches(
        tuple(breach for breach in found if len(breach.rows)),
        broken[kinds] & used,
        int(((unsettled & ~broken)[kinds] & used).sum()),
    )


def _conflicts(
    reasoner: Reasoner, cells: Positions, doubtful: NDArray[np.intp], progress: Progress
) -> dict[tuple[str, ...], tuple[dict[str, None], Marks]]:
    """A minimal conflict of one order also convicts every other that shares its few values."""
    layout = reasoner.layout
    found: dict[tuple[str, ...], tuple[dict[str, None], Marks]] = {}
    convicted = np.zeros(len(cells), bool)
    explainer, explained = None, 0
    for done, row in enumerate(doubtful.tolist()):
        progress.report(tr(_STAGE), len(doubtful) + done, 2 * len(doubtful))
        if convicted[row] or reasoner.satisfiable(choices := layout.named(cells[row][cells[row] != MISSING])):
            continue
        explanation = None
        if (explained := explained + 1) <= _MOST_EXPLAINED:
            explainer = explainer or Explainer(reasoner.problem, reasoner.progress)
            explanation = explainer.conflict(choices)
        rules = tuple(rule.id for rule in explanation.rules) if explanation else ()
        if rules not in found:
            found[rules] = ({}, np.zeros(len(cells), bool))
        involved, marks = found[rules]
        if explanation:
            culprits = layout.positions(explanation.choices)
            involved.update(dict.fromkeys(explanation.choices))
            marks |= (cells[:, layout.owners[culprits]] == culprits).all(1)
            convicted |= marks
        else:
            marks[row] = True
    return found
