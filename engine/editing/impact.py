"""What an edit does to the product: the values it kills or revives, and the past orders it rejects."""

from dataclasses import dataclass
from itertools import chain, islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.printing import sentence
from engine.knowledge.renames import Names, Renames
from engine.knowledge.variables import NOT_APPLICABLE
from engine.orders.breaches import Breach, Breaches, find_breaches
from engine.orders.history import History, HistorySource, read_history
from engine.orders.orders import MISSING
from engine.orders.recorded import recorded_files
from engine.reasoning.reasoner import Mask, Reasoner
from engine.text.wording import listed

_EXAMPLES = 8
_Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Baseline:
    """How one version of a knowledge base stands: what is possible, and which past orders it rejects."""

    kb: KnowledgeBase
    alive: Mask
    history: History | None = None
    breaches: Breaches | None = None
    trouble: str = ""  # why its history cannot be read


@dataclass(frozen=True)
class RejectedOrder:
    where: str
    choices: str
    reason: str
    rule: str = ""


@dataclass(frozen=True)
class Impact:
    """Values are named as they are now, but for those removed."""

    killed: tuple[tuple[str, str], ...] = ()
    revived: tuple[tuple[str, str], ...] = ()
    removed: tuple[str, ...] = ()
    is_void: bool = False
    orders: int = 0
    rejected: int = 0  # of those that the earlier version allowed
    readmitted: int = 0
    examples: tuple[RejectedOrder, ...] = ()
    trouble: str = ""

    @property
    def does_harm(self) -> bool:
        return bool(self.killed or self.rejected or self.is_void)

    def sentences(self) -> list[str]:
        if self.is_void:
            return [tr("No valid product is left.")]
        of_all = plural("of {count:,} past order", "of {count:,} past orders", self.orders)
        said = (
            (
                self.killed,
                plural(
                    "{count:,} value can no longer be chosen.",
                    "{count:,} values can no longer be chosen.",
                    len(self.killed),
                ),
            ),
            (
                self.revived,
                plural(
                    "{count:,} value can be chosen again.",
                    "{count:,} values can be chosen again.",
                    len(self.revived),
                ),
            ),
            (
                self.removed,
                plural("{count:,} value is removed.", "{count:,} values are removed.", len(self.removed)),
            ),
            (
                self.rejected,
                tr("{rejected:,} {of_all} would now be rejected.", rejected=self.rejected, of_all=of_all),
            ),
            (
                self.readmitted,
                tr(
                    "{readmitted:,} {of_all} would be valid again.", readmitted=self.readmitted, of_all=of_all
                ),
            ),
            (self.orders and not self.rejected, tr("None {of_all} is newly rejected.", of_all=of_all)),
            (self.trouble, tr("Past orders were not checked. {trouble}", trouble=self.trouble)),
        )
        unchanged = (
            [] if self.killed or self.revived or self.removed else [tr("No value is lost or regained.")]
        )
        return unchanged + [text for holds, text in said if holds]


def has_history(kb: KnowledgeBase) -> bool:
    return bool(kb.history_path or (kb.path and recorded_files(kb)))


def baseline_of(kb: KnowledgeBase, reasoner: Reasoner | None, progress: Progress = UNWATCHED) -> Baseline:
    """`reasoner` is None if there is no valid product."""
    if reasoner is None:
        return Baseline(kb, np.zeros(len(kb.layout), bool))
    reasoner.progress = progress
    alive = reasoner.allowed({})
    if not has_history(kb):
        return Baseline(kb, alive)
    try:
        history = read_history(kb, HistorySource())
    except InputError as error:
        return Baseline(kb, alive, trouble=str(error))
    return Baseline(kb, alive, history, find_breaches(reasoner, history.orders, progress))


def impact(before: Baseline, after: Baseline) -> Impact:
    """Follows renames. Orders are compared only if both versions read the same history."""
    if not after.alive.any():
        return Impact(is_void=bool(before.alive.any()))
    renames, layout = Renames(Names.of(before.kb), Names.of(after.kb)), after.kb.layout
    pairs = [(name, value) for name, values in before.kb.layout.domains.items() for value in values]
    today = np.array(
        [layout.position(*now) if (now := renames.choice(*p)) else MISSING for p in pairs], np.intp
    )
    kept, was = today != MISSING, before.alive
    now = after.alive[today] & kept
    gone = np.flatnonzero(was & ~kept).tolist()
    # An order can do without a variable that is gone, but not without its value of one that stays.
    lost = [position for position in gone if renames.variable(pairs[position][0])]
    rejected, readmitted, examples = _orders(before, after, lost)
    return Impact(
        killed=tuple(map(layout.pair, today[was & kept & ~now].tolist())),
        revived=tuple(map(layout.pair, today[now & ~was].tolist())),
        removed=tuple(before.kb.phrase(*pairs[p]) for p in gone if pairs[p][1] != NOT_APPLICABLE),
        orders=after.history.orders.total if after.history else 0,
        rejected=rejected,
        readmitted=readmitted,
        examples=examples,
        trouble=after.trouble,
    )


def _orders(before: Baseline, after: Baseline, lost: list[int]) -> tuple[int, int, tuple[RejectedOrder, ...]]:
    history, breaches = after.history, after.breaches
    if history is None or breaches is None:
        return 0, 0, ()
    counts, broken = history.orders.counts, breaches.broken.copy()
    was_broken = np.zeros_like(broken)
    causes: list[tuple[_Rows, Breach | str]] = []
    if before.history and before.breaches and len(before.history.orders) == len(history.orders):
        was_broken, counts = before.breaches.broken, np.maximum(counts, before.history.orders.counts)
        for position in lost:
            has_it = before.history.orders.cells[:, before.kb.layout.owners[position]] == position
            causes.append((np.flatnonzero(has_it), before.kb.phrase(*before.kb.layout.pair(position))))
            broken |= has_it
    causes += [(breach.rows, breach) for breach in breaches.found]
    newly = broken & ~was_broken
    # Taking the causes in turn shows each of them before any is shown twice.
    by_cause = ([(row, cause) for row in rows[newly[rows]][:_EXAMPLES].tolist()] for rows, cause in causes)
    picked = dict(filter(None, chain.from_iterable(zip_longest(*by_cause))))
    examples = tuple(_example(after.kb, history, *pick) for pick in islice(picked.items(), _EXAMPLES))
    return int(counts[newly].sum()), int(counts[was_broken & ~broken].sum()), examples


def _example(kb: KnowledgeBase, history: History, row: int, cause: Breach | str) -> RejectedOrder:
    is_recorded = row >= len(history.orders) - history.recorded
    where = tr("recorded here") if is_recorded else tr("line {line}", line=history.lines[row])
    if isinstance(cause, str):
        return RejectedOrder(where, cause, tr("This value is removed."))
    cells = (history.orders.cells[row, kb.layout.index[name]] for name in cause.variables)
    choices = listed(kb.phrase(*kb.layout.pair(cell)) for cell in cells if cell != MISSING)
    reason = " ".join(sentence(kb.constraints[name], kb.variables) for name in cause.rules[:3])
    return RejectedOrder(
        where, choices, reason or tr("It breaks several rules together."), "".join(cause.rules[:1])
    )
