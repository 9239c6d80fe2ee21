"""Rules from history: implications that nearly all orders obey and that the rules do not yet demand."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.stats import binom

from engine.base.errors import KitwrightError
from engine.base.files import user_folder
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.base.writing import write_atomically
from engine.compiling.compiler import compiled
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.language.printing import sentence, source
from engine.knowledge.renames import Names, Renames
from engine.knowledge.rules import Rule
from engine.knowledge.variables import NO, YES, YES_NO
from engine.orders.orders import MISSING, Orders
from engine.reasoning.reasoner import Reasoner, reasoner_of

LEAST_SUPPORT = 20
LEAST_CONFIDENCE = 0.98
MOST_PROPOSALS = 200
MOST_VALUES = 1500  # the commonest
_CHANCE = 0.05  # that even one proposal comes of variables that are independent
_ROWS_AT_ONCE = 4096
_FORMAT = 1

_Choice = tuple[str, str]


@dataclass(frozen=True)
class Proposal:
    """If `given`, then `then`; or, where it is `excluded`, anything but `then`."""

    given: _Choice
    then: _Choice
    excluded: bool
    support: int  # orders that have `given` and obey
    exceptions: int
    expected: float  # the exceptions there would be if the two variables were independent

    def rule(self, kb: KnowledgeBase) -> Rule:
        def test(name: str, value: str) -> x.Condition:
            is_no = value == NO and kb.variables[name].values == YES_NO
            return x.Not(x.Is(name, (YES,))) if is_no else x.Is(name, (value,))

        then = x.Not(test(*self.then)) if self.excluded else test(*self.then)
        return Rule("", x.Implies(test(*self.given), then))

    def sentence(self, kb: KnowledgeBase) -> str:
        return sentence(self.rule(kb), kb.variables)

    def expression(self, kb: KnowledgeBase) -> str:
        return source(self.rule(kb).expression, kb.variables)


Dismissal = tuple[_Choice, _Choice, bool]


def proposals(
    reasoner: Reasoner, orders: Orders, dismissed: Collection[Dismissal] = (), progress: Progress = UNWATCHED
) -> list[Proposal]:
    """The least likely to be chance first. None says only what the rules or an earlier one already do."""
    layout, found = reasoner.layout, list[Proposal]()
    covered: set[frozenset[int]] = set()  # pairs of values that an earlier proposal rules out
    for proposal in _candidates(orders.merged(), progress):
        progress.report(tr("Comparing with the rules"), len(found), MOST_PROPOSALS)
        given, then = layout.position(*proposal.given), layout.position(*proposal.then)
        span = layout.span(proposal.then[0])
        allowed = reasoner.allowed(dict([proposal.given]))
        barred = [then] if proposal.excluded else [p for p in range(span.start, span.stop) if p != then]
        new = {frozenset((given, p)) for p in barred if allowed[p]} - covered
        if new and (proposal.excluded or allowed[then]):
            covered |= new
            if (proposal.given, proposal.then, proposal.excluded) not in dismissed:
                found.append(proposal)
        if len(found) == MOST_PROPOSALS:
            break
    return found


def _candidates(orders: Orders, progress: Progress) -> Iterator[Proposal]:
    layout = orders.layout
    filled = orders.cells != MISSING
    frequency = np.bincount(orders.cells[filled], np.repeat(orders.counts, filled.sum(1)), len(layout))
    common = np.sort(np.argsort(-frequency, kind="stable")[:MOST_VALUES])
    common = common[frequency[common] >= LEAST_SUPPORT]
    owners = layout.owners[common]
    both, given = _counted(orders, common, progress)
    share = frequency[common] / np.maximum(orders.counts @ filled, 1)[owners]
    different = owners[:, None] != owners
    tests = 2 * max(int(different.sum()), 1)
    ranked = []
    for excluded, exceptions, rate in ((False, given - both, 1 - share), (True, both, share)):
        holds = different & (given - exceptions >= np.maximum(LEAST_SUPPORT, LEAST_CONFIDENCE * given))
        if excluded:  # of two values, to exclude one is to demand the other
            holds &= layout.sizes[owners] > 2
        a, b = np.nonzero(holds)
        few, many, expected = exceptions[a, b], given[a, b], given[a, b] * rate[b]
        # A preference is no rule: exceptions must also be far fewer than chance would make them.
        telling = (binom.cdf(few, many, rate[b]) < _CHANCE / tests) & (10 * few <= expected)
        strength = expected / (1 + few)
        columns = (-strength, common[a], common[b], many - few, few, expected)
        ranked += [
            (s, excluded, *rest) for s, *rest in zip(*(c[telling].tolist() for c in columns), strict=True)
        ]
    for _, excluded, first, second, support, broken, by_chance in sorted(ranked):
        yield Proposal(
            layout.pair(first), layout.pair(second), excluded, int(support), int(broken), by_chance
        )


def _counted(
    orders: Orders, positions: NDArray[np.intp], progress: Progress
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For values a and b: the orders with both, and those with a that say anything of b's variable."""
    owners = orders.layout.owners[positions]
    variables, place = np.unique(owners, return_inverse=True)
    both, given = np.zeros((len(positions), len(positions))), np.zeros((len(positions), len(variables)))
    for start in range(0, len(orders), _ROWS_AT_ONCE):
        progress.report(tr("Counting pairs of values"), start, len(orders))
        cells = orders.cells[start : start + _ROWS_AT_ONCE]
        has = (cells[:, owners] == positions).astype(np.float64)
        weighted = has.T * orders.counts[start : start + _ROWS_AT_ONCE]
        both += weighted @ has
        given += weighted @ (cells[:, variables] != MISSING)
    return both, given[:, place]


def dismissals(kb: KnowledgeBase) -> set[Dismissal]:
    """Those that the user has dismissed for this file, under today's names."""
    names, found = Names.of(kb), set()

    def today(name: str, value: str) -> tuple[str, str] | None:
        return Renames(Names.used_in({name: value}), names).choice(name, value)

    with suppress(OSError, ValueError, LookupError, TypeError):
        stored = json.loads(_dismissals_path(kb).read_bytes())
        for given, then, excluded in stored["dismissed"] if stored["format"] == _FORMAT else ():
            if (first := today(*given)) and (second := today(*then)):
                found.add((first, second, bool(excluded)))
    return found


def keep_dismissals(kb: KnowledgeBase, dismissed: Collection[Dismissal]) -> None:
    write_atomically(_dismissals_path(kb), json.dumps({"format": _FORMAT, "dismissed": sorted(dismissed)}))


def _dismissals_path(kb: KnowledgeBase) -> Path:
    key = sha256(bytes(kb.path.resolve()) if kb.path else kb.title.encode()).hexdigest()[:16]
    return user_folder("dismissed") / f"{key}.json"


def proposals_for(
    kb: KnowledgeBase, orders: Orders, dismissed: Collection[Dismissal], progress: Progress
) -> list[Proposal]:
    """As `proposals`, for a knowledge base that may have no valid product."""
    if (reasoner := reasoner_of(compiled(kb), progress)) is None:
        raise KitwrightError(tr("The rules contradict each other. Mend that first."))
    return proposals(reasoner, orders, dismissed, progress)
