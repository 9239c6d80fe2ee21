"""From the price of one product to an offer's total.

Prices and their sum for one unit are exact. The subtotal, the discount and the tax are each rounded once,
half away from zero, to the currency's smallest unit, so the printed figures always add up.
"""

from dataclasses import dataclass
from decimal import Decimal, localcontext

from engine.base.messages import tr
from engine.offers.terms import Terms
from engine.pricing.bill import UnitPrice
from engine.text.money import money
from engine.text.numbers import EXACT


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


def totals(unit: UnitPrice, terms: Terms, digits: int) -> Totals:
    """`digits` are those of the currency's smallest unit."""
    with localcontext(EXACT):
        coin = Decimal(1).scaleb(-digits)
        subtotal = ((unit.amount - unit.once) * terms.quantity + unit.once).quantize(coin)
        discount = (subtotal * terms.discount / 100).quantize(coin)
        net = subtotal - discount
        tax = (net * terms.tax / 100).quantize(coin)
        return Totals(unit, subtotal, discount, net, tax, net + tax)


def total_text(sums: Totals, currency: str) -> str:
    """In one phrase, which never hides that prices are missing."""
    if sums.is_unknown:
        return tr("on request")
    total = money(sums.total, currency)
    return tr("{total} plus prices on request", total=total) if sums.unit.on_request else total
