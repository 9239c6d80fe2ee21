"""Explanations, repairs and prices in words, for the window and the command line alike."""

from decimal import Decimal

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.pricing.bill import UnitPrice
from engine.reasoning.reasoner import Choices
from engine.reasoning.repairing import Repair
from engine.text.money import money


def percent(probability: float) -> str:
    """Never rounds up to certainty or down to impossibility."""
    whole = round(100 * probability)
    return ">99 %" if whole > 99 else "<1 %" if whole < 1 else f"{whole} %"


def repair_lines(kb: KnowledgeBase, choices: Choices, repair: Repair) -> list[str]:
    return [
        f"{kb.phrase(name, choices[name])} → {kb.variables[name].title_of(value)}"
        for name, value in repair.changes.items()
    ]


def price_change(kb: KnowledgeBase, difference: Decimal) -> str:
    return money(difference, kb.product.currency, signed=True) if difference else "same price"


def total(kb: KnowledgeBase, price: UnitPrice) -> str:
    extra = f" + {len(price.on_request)} on request" if price.on_request else ""
    return money(price.amount, kb.product.currency) + extra
