"""How well a history fits a knowledge base: what was used, what was unknown, what breaks the rules."""

from dataclasses import dataclass

import numpy as np

from engine.base.progress import UNWATCHED, Progress
from engine.compiling.compiler import compiled
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.printing import sentence
from engine.orders.breaches import Breaches, find_breaches
from engine.orders.history import History, HistorySource, read_history
from engine.orders.orders import MISSING
from engine.reasoning.reasoner import Reasoner
from engine.text.wording import counted, listed, shortened

_NAMED = 8


@dataclass(frozen=True)
class UnknownValue:
    variable: str
    value: str
    rows: int


@dataclass(frozen=True)
class BrokenRule:
    rules: tuple[str, ...]  # several if they forbid the rows only together; none for "the remaining rows"
    sentence: str
    rows: int
    lines: tuple[int, ...]  # the first few in the history's file


@dataclass(frozen=True)
class HistoryFit:
    file: str
    sheet: str
    notes: tuple[str, ...]  # on how it was read
    rows: int  # recorded ones included
    used: int  # rows with at least one known value
    orders: int  # what those rows stand for, by the count column
    recorded: int
    arrived: int  # further recorded orders, which the history has too
    incomplete: int  # used rows with an empty or unknown cell
    has_rules: bool
    breaking: int
    unsettled: int
    count_column: str
    date_column: str
    unknown_columns: tuple[str, ...]
    unknown_values: tuple[UnknownValue, ...]
    without_history: tuple[str, ...]
    tick_columns: tuple[str, ...]
    date_columns: tuple[str, ...]
    broken_rules: tuple[BrokenRule, ...]

    def sentences(self) -> list[str]:
        """Those that begin with two spaces are details of the one before."""

        own = f", with {counted(self.recorded, 'recorded order')}" if self.recorded else ""
        found = [f"Used {self.used:,} of {counted(self.rows, 'row')} from {self.file}{own}.", *self.notes]
        if self.arrived:
            orders = counted(self.arrived, "recorded order is", "recorded orders are")
            found.append(f"{orders} in the history by now, and counted once.")
        if self.tick_columns:
            found.append(f"Read a blank as no in the tick columns {listed(self.tick_columns, _NAMED)}.")
        if self.count_column:
            found.append(f'By the column "{self.count_column}" they are {counted(self.orders, "order")}.')
        if self.date_column:
            found.append(f'Recent orders weigh more, by the column "{self.date_column}".')
        if self.used < self.rows:
            found.append(f"Left out {counted(self.rows - self.used, 'row')} with no known value or no count.")
        if self.unknown_columns:
            columns = counted(len(self.unknown_columns), "column that is", "columns that are")
            found.append(f"Left out {columns} no variable: {listed(self.unknown_columns, _NAMED)}.")
        if self.incomplete:
            rows = counted(self.incomplete, "row has", "rows have")
            found.append(f"{rows} empty or unknown cells; the other cells count.")
        found += _first_few(
            [
                f'{v.variable} has no value "{shortened(v.value, 40)}": {counted(v.rows, "row")}'
                for v in self.unknown_values
            ],
            "unknown values",
        )
        if self.breaking:
            found.append(f"{counted(self.breaking, 'row breaks', 'rows break')} today's rules.")
        elif self.has_rules:
            found.append("No row breaks a rule.")
        found += _first_few(list(map(_broken, self.broken_rules)), "rules")
        if self.unsettled:
            found.append(
                f"{counted(self.unsettled, 'incomplete row')} met each rule alone; not tried together."
            )
        if self.without_history:
            variables = counted(len(self.without_history), "variable has", "variables have")
            found.append(f"{variables} no history: {listed(self.without_history, _NAMED)}.")
        return found


def history_fit(kb: KnowledgeBase, source: HistorySource, progress: Progress = UNWATCHED) -> HistoryFit:
    progress.report("Reading the history")
    history = read_history(kb, source)
    return describe_fit(
        kb, history, find_breaches(Reasoner(compiled(kb), progress), history.orders, progress)
    )


def describe_fit(kb: KnowledgeBase, history: History, breaches: Breaches) -> HistoryFit:
    orders = history.orders
    used, covered = orders.counts > 0, kb.layout.counts(orders.popularity > 0) > 0
    in_file = len(orders) - history.recorded or len(orders)
    broken_rules = (
        BrokenRule(
            breach.rules,
            sentence(kb.constraints[breach.rules[0]], kb.variables) if len(breach.rules) == 1 else "",
            len(breach.rows),
            tuple(history.lines[breach.rows[breach.rows < in_file][:5]].tolist()),
        )
        for breach in breaches.found
    )
    return HistoryFit(
        file=history.path.name if history.path else "",
        sheet=history.sheet,
        notes=history.notes,
        rows=len(orders),
        used=int(used.sum()),
        orders=orders.total,
        recorded=history.recorded,
        arrived=history.arrived,
        incomplete=int((used & ((orders.cells == MISSING) & covered).any(1)).sum()),
        has_rules=bool(kb.constraints),
        breaking=int(breaches.broken.sum()),
        unsettled=breaches.unsettled,
        count_column=history.count_column,
        date_column=history.date_column,
        unknown_columns=history.unknown_columns,
        unknown_values=tuple(UnknownValue(*key, rows) for key, rows in history.unknown_values.most_common()),
        without_history=tuple(kb.layout.names[i] for i in np.flatnonzero(~covered)),
        tick_columns=history.tick_columns,
        date_columns=history.date_columns,
        broken_rules=tuple(broken_rules),
    )


def _broken(rule: BrokenRule) -> str:
    name = f"{listed(rule.rules, 4)} together" if len(rule.rules) > 1 else "".join(rule.rules)
    where = f", first on line {rule.lines[0]}" if rule.lines else ""
    rows = f"{name or 'other rules'}: {counted(rule.rows, 'row')}{where}."
    return f"{rows} {shortened(rule.sentence, 160)}".strip()


def _first_few(details: list[str], things: str) -> list[str]:
    if len(details) > _NAMED:
        details[_NAMED - 1 :] = [f"and {len(details) - _NAMED + 1:,} more {things}"]
    return [f"  {detail}" for detail in details]
