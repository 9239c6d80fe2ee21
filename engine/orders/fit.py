"""How well a history fits a knowledge base: what was used, what was unknown, what breaks the rules."""

from dataclasses import dataclass

import numpy as np

from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.compiler import compiled
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.printing import sentence
from engine.orders.breaches import Breaches, find_breaches
from engine.orders.history import History, HistorySource, read_history
from engine.orders.orders import MISSING
from engine.reasoning.reasoner import Reasoner
from engine.text.wording import listed, shortened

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
    customer_column: str = ""
    customers: int = 0  # how many; a report never names one

    def sentences(self) -> list[str]:
        """Those that begin with two spaces are details of the one before."""

        own = (
            ", " + plural("with {count:,} recorded order", "with {count:,} recorded orders", self.recorded)
            if self.recorded
            else ""
        )
        found = [
            plural(
                "Used {used:,} of {count:,} row from {file}{own}.",
                "Used {used:,} of {count:,} rows from {file}{own}.",
                self.rows,
                used=self.used,
                file=self.file,
                own=own,
            ),
            *self.notes,
        ]
        if self.arrived:
            found.append(
                plural(
                    "{count:,} recorded order is in the history by now, and counted once.",
                    "{count:,} recorded orders are in the history by now, and counted once.",
                    self.arrived,
                )
            )
        if self.tick_columns:
            found.append(
                tr("Read a blank as no in the tick columns {names}.", names=listed(self.tick_columns, _NAMED))
            )
        if self.count_column:
            found.append(
                plural(
                    'By the column "{count_column}" they are {count:,} order.',
                    'By the column "{count_column}" they are {count:,} orders.',
                    self.orders,
                    count_column=self.count_column,
                )
            )
        if self.date_column:
            found.append(tr('The orders are dated by the column "{name}".', name=self.date_column))
        if self.customer_column:
            found.append(
                plural(
                    'The column "{name}" names {count:,} customer.',
                    'The column "{name}" names {count:,} customers.',
                    self.customers,
                    name=self.customer_column,
                )
            )
        if self.used < self.rows:
            found.append(
                plural(
                    "Left out {count:,} row with no known value or no count.",
                    "Left out {count:,} rows with no known value or no count.",
                    self.rows - self.used,
                )
            )
        if self.unknown_columns:
            columns = plural(
                "{count:,} column that is", "{count:,} columns that are", len(self.unknown_columns)
            )
            found.append(
                tr(
                    "Left out {columns} no variable: {names}.",
                    columns=columns,
                    names=listed(self.unknown_columns, _NAMED),
                )
            )
        if self.incomplete:
            rows = plural("{count:,} row has", "{count:,} rows have", self.incomplete)
            found.append(tr("{rows} empty or unknown cells; the other cells count.", rows=rows))
        found += _first_few(
            [
                plural(
                    '{variable} has no value "{v}": {count:,} row',
                    '{variable} has no value "{v}": {count:,} rows',
                    v.rows,
                    variable=v.variable,
                    v=shortened(v.value, 40),
                )
                for v in self.unknown_values
            ],
            tr("unknown values"),
        )
        if self.breaking:
            found.append(
                plural(
                    "{count:,} row breaks today's rules.",
                    "{count:,} rows break today's rules.",
                    self.breaking,
                )
            )
        elif self.has_rules:
            found.append(tr("No row breaks a rule."))
        found += _first_few(list(map(_broken, self.broken_rules)), "rules")
        if self.unsettled:
            found.append(
                plural(
                    "{count:,} incomplete row met each rule alone; not tried together.",
                    "{count:,} incomplete rows met each rule alone; not tried together.",
                    self.unsettled,
                )
            )
        if self.without_history:
            variables = plural(
                "{count:,} variable has", "{count:,} variables have", len(self.without_history)
            )
            found.append(
                tr(
                    "{variables} no history: {names}.",
                    variables=variables,
                    names=listed(self.without_history, _NAMED),
                )
            )
        return found


def history_fit(kb: KnowledgeBase, source: HistorySource, progress: Progress = UNWATCHED) -> HistoryFit:
    progress.report(tr("Reading the history"))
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
        file=history.path.name if history.path else tr("the table"),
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
        customer_column=history.customer_column,
        customers=len(history.customer_names),
    )


def _broken(rule: BrokenRule) -> str:
    name = tr("{names} together", names=listed(rule.rules, 4)) if len(rule.rules) > 1 else "".join(rule.rules)
    where = ", " + tr("first on line {line}", line=rule.lines[0]) if rule.lines else ""
    rows = plural(
        "{name}: {count:,} row{where}.",
        "{name}: {count:,} rows{where}.",
        rule.rows,
        name=name or tr("other rules"),
        where=where,
    )
    return f"{rows} {shortened(rule.sentence, 160)}".strip()


def _first_few(details: list[str], things: str) -> list[str]:
    if len(details) > _NAMED:
        details[_NAMED - 1 :] = [
            tr("and {count:,} more {things}", count=len(details) - _NAMED + 1, things=things)
        ]
    return [f"  {detail}" for detail in details]
