"""Explanations, repairs and prices in words, for the window and the command line alike."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from engine.base.messages import tr
from engine.configuring.configuration import Configuration
from engine.knowledge.knowledge_base import Instance, KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE, Variable
from engine.pricing.bill import UnitPrice, instance_prices
from engine.reasoning.reasoner import Choices
from engine.reasoning.repairing import Repair
from engine.text.money import money
from engine.text.numbers import written

_IN_A_SUMMARY = 6


class InstanceLine(NamedTuple):
    summary: str
    price: str


def instance_lines(configuration: Configuration, instances: Sequence[Instance]) -> dict[str, InstanceLine]:
    """The summary has the basic and the chosen values or, failing those, the forced ones."""
    kb, lines = configuration.kb, {}
    prices = instance_prices(kb, configuration.bill) if instances and kb.is_priced else {}
    for instance in instances:
        inner, settled = instance.component.kb, instance.values_in(configuration.settled)
        variables = (
            inner.variables[n] for n in settled if n not in instance.component.shared and not inner.owners[n]
        )
        told = [
            v for v in variables if not v.is_left_out(settled[v.id]) and len(v.values) > 1 and not v.abstract
        ]
        told = [v for v in told if v.basic or instance.name(v.id) in configuration.choices] or told
        told.sort(key=lambda v: not v.basic and instance.name(v.id) in configuration.accepted)
        summary = " · ".join(
            _briefly(inner, variable, settled[variable.id]) for variable in told[:_IN_A_SUMMARY]
        )
        lines[instance.id] = InstanceLine(summary, total(kb, prices[instance.id]) if inner.is_priced else "")
    return lines


def _briefly(kb: KnowledgeBase, variable: Variable, value: str) -> str:
    if variable.is_yes_or_no:
        return variable.title
    return (
        kb.phrase(variable.id, value) if variable.is_numeric and not variable.unit else variable.spoken(value)
    )


def percent(probability: float) -> str:
    """Never rounds up to certainty or down to impossibility."""
    whole = round(100 * probability)
    return ">99 %" if whole > 99 else "<1 %" if whole < 1 else f"{whole} %"


def repair_lines(kb: KnowledgeBase, choices: Choices, repair: Repair) -> list[str]:
    return [
        f"{kb.phrase(name, repair.besides.get(name) or choices[name])} → {kb.variables[name].spoken(value)}"
        for name, value in repair.changes.items()
    ]


def price_change(kb: KnowledgeBase, difference: Decimal) -> str:
    return money(difference, kb.product.currency, signed=True) if difference else tr("same price")


def total(kb: KnowledgeBase, price: UnitPrice) -> str:
    extra = " + " + tr("{count:,} on request", count=len(price.on_request)) if price.on_request else ""
    return money(price.amount, kb.product.currency) + extra


def allowed_range(variable: Variable, allowed: Sequence[str]) -> str:
    """What is still allowed of a range, such as "2,000 to 5,217 mm". Empty unless there is a choice."""
    numbers = [Decimal(value) for value in (*allowed[:1], *allowed[-2:]) if value != NOT_APPLICABLE]
    count = len(allowed) - (NOT_APPLICABLE in allowed[-1:])
    if count < 2 or variable.range is None:
        return ""
    least, most = (
        written(numbers[0], grouped=True),
        f"{written(numbers[-1], grouped=True)} {variable.unit}".strip(),
    )
    if numbers[-1] - numbers[0] >= count * variable.range.step:
        return tr("{least} to {most}, with gaps", least=least, most=most)
    return tr("{least} to {most}", least=least, most=most)
