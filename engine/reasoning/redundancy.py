"""Finds written rules and tables that can all be removed without changing the valid products."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from engine.base.messages import later, tr
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.problem import Problem
from engine.reasoning.clauses import Clause
from engine.reasoning.encoding import Encoder
from engine.reasoning.solver import Solver
from engine.reasoning.splitting import Formula, simplified, split

_STAGE = later("Looking for redundant rules")
_Switches = tuple[str, int, int]  # a rule's id, the literal that enforces it and the one that breaks it


def redundant_rules(problem: Problem, written: list[str], progress: Progress = UNWATCHED) -> list[str]:
    """Those of `written` that follow from what stays. Of two rules that say the same, the later one is named.

    The knowledge base must have a valid product.
    """

    if not written:
        return []
    progress.report(tr(_STAGE))
    formula, switches = _switched(problem, written, progress)
    parts, part_of, literals = split(*simplified(formula, np.array(switches, np.int64).ravel()))
    by_part: defaultdict[int, list[_Switches]] = defaultdict(list)
    for name, part, pair in zip(
        written, part_of[1::2].tolist(), literals.reshape(-1, 2).tolist(), strict=True
    ):
        by_part[part].append((name, pair[0], pair[1]))
    # No part: simplifying has already shown that the rule cannot be broken.
    found = {name for name, _, _ in by_part.pop(-1, ())}
    verdicts = (v for part, rules in by_part.items() for v in _judged(parts[part], rules, progress))
    for done, (name, is_redundant) in enumerate(verdicts, len(found)):
        if done % 16 == 0:
            progress.report(tr(_STAGE), done, len(written))
        if is_redundant:
            found.add(name)
    return [name for name in written if name in found]


def _switched(problem: Problem, written: list[str], progress: Progress) -> tuple[Formula, list[list[int]]]:
    """The relations of the tree always hold, which lets the formula fall into parts."""
    encoder = Encoder(problem)
    switches = {name: list(encoder.clauses.several(2)) for name in written}
    clauses: list[Clause] = []
    for constraint, own in encoder.all_constraints(progress):
        if constraint.id not in switches:
            clauses += own
            continue
        enforced, broken = switches[constraint.id]
        clauses += ([*clause, -enforced] for clause in own)
        clauses += ([*clause, -broken] for clause in encoder.encode(constraint, obeyed=False))
        clauses.append([-enforced, -broken])  # keeps the two in one part
    encoder.seal()
    return Formula.of(clauses + encoder.clauses.definitions, encoder.clauses.top), list(switches.values())


def _judged(formula: Formula, rules: list[_Switches], progress: Progress) -> Iterator[tuple[str, bool]]:
    """From the last rule to the first, with two assumptions a call however many rules there are.

    A rule already judged is fixed on or off for good. Literal `earlier + i` enforces all rules before `i`.
    """
    earlier = formula.top + 1
    solver = Solver(formula.clauses(), earlier + len(rules))
    for i, (_, enforced, _) in enumerate(rules):
        solver.add([-(earlier + i + 1), enforced])
        solver.add([-(earlier + i + 1), earlier + i])
    solver.steer([-broken for _, _, broken in rules])
    for i, (name, enforced, broken) in reversed(list(enumerate(rules))):
        is_needed = solver.solve([earlier + i, broken], progress)
        solver.add([enforced if is_needed else -enforced])
        solver.add([-broken])
        yield name, not is_needed
