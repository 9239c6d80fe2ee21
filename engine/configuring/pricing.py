"""The one pricing function."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import ON_REQUEST


@dataclass(frozen=True)
class UnitPrice:
    amount: Decimal
    on_request: tuple[str, ...] = ()  # the variables whose price is not in the amount


def unit_price(kb: KnowledgeBase, values: Mapping[str, str]) -> UnitPrice:
    """The base price plus the prices of these values."""
    prices = {name: kb.variables[name].price_of(value) for name, value in values.items()}
    known = (price for price in prices.values() if price != ON_REQUEST)
    return UnitPrice(
        sum(known, kb.product.base_price or Decimal(0)),
        tuple(name for name, price in prices.items() if price == ON_REQUEST),
    )


def money(amount: Decimal, currency: str, *, signed: bool = False) -> str:
    return f"{amount:{'+' if signed else ''},.2f} {currency}".replace("-", "−", 1).rstrip()
