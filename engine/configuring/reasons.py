"""An explanation in the modeller's own words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from engine.base.messages import later, plural, tr
from engine.knowledge.formulas import ComputedValue
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.language.printing import sentence
from engine.knowledge.rules import Cell, Table
from engine.knowledge.structure import SHARING
from engine.pricing.formulas import Calculator, as_shown
from engine.reasoning.explaining import Explanation
from engine.text.wording import capitalised, listed

_ROWS_SHOWN = 4


@dataclass(frozen=True)
class Reason:
    rule: str
    sentence: str
    rows: list[str]


def reasons(kb: KnowledgeBase, explanation: Explanation) -> list[Reason]:
    known, found = {**explanation.choices, **explanation.wish}, []
    telling = [rule for rule in explanation.rules if not _goes_without_saying(kb, rule.id)]
    for rule in telling or explanation.rules:
        if isinstance(rule, Table):
            text, rows = rule.text or _purpose(kb, rule), _rows(kb, rule, known)
        else:
            text, rows = sentence(rule, kb.variables), list(_figures(kb, rule.expression, known))
        found.append(Reason(rule.id, text, rows))
    return found


def _purpose(kb: KnowledgeBase, table: Table) -> str:
    """For a table without a sentence. Its id would mean nothing to whoever configures."""
    columns = listed(kb.variables[name].title for name in table.variables)
    if table.allowed:
        return tr("Only some combinations of {columns} are allowed.", columns=columns)
    return tr("Some combinations of {columns} are forbidden.", columns=columns)


def _goes_without_saying(kb: KnowledgeBase, rule: str) -> bool:
    """That an instance has the product's shared values, and has options only if it exists."""
    name = rule.removeprefix("applies:")
    if (instance := kb.instance_of(name)) is None:
        return False
    inner = instance.inner(name)
    return inner.startswith(SHARING) or (
        name != rule and instance.component.kb.variables[inner].condition is None
    )


def _figures(kb: KnowledgeBase, condition: x.Condition, known: Mapping[str, str]) -> Iterator[str]:
    """What the computed values in a rule's comparisons would come to, and what they are held against."""
    calculator = Calculator(kb, known)
    if isinstance(condition, x.Compare):
        for side, other, is_left in (
            (condition.left, condition.right, True),
            (condition.right, condition.left, False),
        ):
            value = kb.computed.get(side.name) if isinstance(side, x.Computed) else None
            if value and not kb.is_hidden(value):
                yield from _figure(
                    kb, value, known, calculator.number(other), ("<" in condition.relation) == is_left
                )
    for part in x.parts_of(condition):
        if isinstance(part, x.Condition):
            yield from _figures(kb, part, known)


def _figure(
    kb: KnowledgeBase, value: ComputedValue, known: Mapping[str, str], limit: Decimal | None, is_capped: bool
) -> Iterator[str]:
    """Where inputs are open, it gives the end of the value's range that comes nearest to the limit."""
    calculator = Calculator(kb, known)
    if (number := calculator.number(value.node)) is not None:
        text = tr("{name} would be {number}", name=value.title, number=as_shown(value, number))
    else:
        low, high = calculator.reach(value.node)
        if limit is None or not (low > limit if is_capped else high < limit):
            return
        form = (
            later("{name} would be at least {number}")
            if is_capped
            else later("{name} would be at most {number}")
        )
        text = tr(form, name=value.title, number=as_shown(value, low if is_capped else high))
    if limit is not None:
        text = tr(
            "{figure}; the limit is {limit}", figure=text, limit=as_shown(replace(value, digits=None), limit)
        )
    yield f"{capitalised(text)}."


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
