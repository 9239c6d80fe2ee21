"""The one pricing function, and how money is rounded and written.

Prices and their sum for one unit are exact. The subtotal, the discount and the tax are each rounded once,
half away from zero, to the currency's smallest unit, so the printed figures always add up.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext

from engine.configuring.offer import Terms
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import ON_REQUEST, Price
from engine.text.money import money
from engine.text.numbers import EXACT


@dataclass(frozen=True)
class UnitPrice:
    amount: Decimal
    on_request: tuple[str, ...] = ()  # the variables whose price is not in the amount


@dataclass(frozen=True)
class Totals:
    unit: UnitPrice
    subtotal: Decimal
    discount: Decimal
    net: Decimal
    tax: Decimal
    total: Decimal

    @property
    def is_unknown(self) -> bool:
        """Nothing but prices on request, where a total of zero would mislead."""
        return bool(self.unit.on_request) and not self.unit.amount


def unit_price(kb: KnowledgeBase, values: Mapping[str, str]) -> UnitPrice:
    """The base price plus the prices of these values."""
    prices = {name: kb.variables[name].price_of(value) for name, value in values.items()}
    return summed(kb.product.base_price, prices)


def summed(base_price: Decimal | None, prices: Mapping[str, Price | None]) -> UnitPrice:
    with localcontext(EXACT):
        amount = sum((p for p in prices.values() if isinstance(p, Decimal)), base_price or Decimal(0))
    return UnitPrice(amount, tuple(name for name, price in prices.items() if price == ON_REQUEST))


def totals(unit: UnitPrice, terms: Terms, digits: int) -> Totals:
    """`digits` are those of the currency's smallest unit."""
    with localcontext(EXACT):
        coin = Decimal(1).scaleb(-digits)
        subtotal = (unit.amount * terms.quantity).quantize(coin)
        discount = (subtotal * terms.discount / 100).quantize(coin)
        net = subtotal - discount
        tax = (net * terms.tax / 100).quantize(coin)
        return Totals(unit, subtotal, discount, net, tax, net + tax)


def price_text(price: Price | None, currency: str) -> str:
    return money(price, currency) if isinstance(price, Decimal) else price or ""


def total_text(sums: Totals, currency: str) -> str:
    """In one phrase, which never hides that prices are missing."""
    if sums.is_unknown:
        return ON_REQUEST
    return money(sums.total, currency) + (" plus prices on request" if sums.unit.on_request else "")
