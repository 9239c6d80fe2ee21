"""An explanation in the modeller's own words."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.base.messages import later, plural, tr
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.printing import sentence
from engine.knowledge.rules import Cell, Table
from engine.reasoning.explaining import Explanation
from engine.text.wording import listed

_ROWS_SHOWN = 4


@dataclass(frozen=True)
class Reason:
    rule: str
    sentence: str
    rows: list[str]


def reasons(kb: KnowledgeBase, explanation: Explanation) -> list[Reason]:
    known, found = {**explanation.choices, **explanation.wish}, []
    for rule in explanation.rules:
        text, rows = sentence(rule, kb.variables), []
        if isinstance(rule, Table):
            text = tr('{sentence} (Table "{table}")', sentence=text, table=rule.id) if rule.text else text
            rows = _rows(kb, rule, known)
        found.append(Reason(rule.id, text, rows))
    return found


def _rows(kb: KnowledgeBase, table: Table, known: Mapping[str, str]) -> list[str]:
    """The rows that agree with what is known or, if no allowed row does, with as much of it as any does."""
    fitting = np.ones(len(table.codes), bool)
    concerned = [name for name in known if name in table.variables]
    for name in reversed(concerned):
        narrower = fitting & table.fitting({name: known[name]})
        fitting = narrower if narrower.any() else fitting
    numbers = np.flatnonzero(fitting if concerned or len(fitting) <= _ROWS_SHOWN else [])
    form = later("Row {number} allows {values}") if table.allowed else later("Row {number} forbids {values}")
    shown = numbers[:_ROWS_SHOWN].tolist()
    rows = [
        tr(form, number=number + 1, values="; ".join(_cells(kb, table, row)) or tr("everything"))
        for number, row in zip(shown, table.rows(shown), strict=True)
    ]
    return rows + [plural("and {count:,} more row", "and {count:,} more rows", len(numbers) - len(shown))] * (
        len(numbers) > len(shown)
    )


def _cells(kb: KnowledgeBase, table: Table, row: tuple[Cell, ...]) -> list[str]:
    variables = (kb.variables[name] for name in table.variables)
    return [
        f"{variable.title}: {listed(map(variable.spoken, cell), word='or')}"
        for variable, cell in zip(variables, row, strict=True)
        if cell is not None
    ]
