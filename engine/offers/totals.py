"""From the prices of an offer's items to its total.

The price of one product is exact. Each amount after it is rounded once, half away from zero, to the
currency's smallest unit, and sums are made of the rounded amounts. So the printed figures always add up.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext

from engine.base.messages import tr
from engine.offers.terms import Discounted, ItemTerms, Terms
from engine.pricing.bill import UnitPrice
from engine.text.money import money
from engine.text.numbers import EXACT

_ZERO = Decimal(0)


@dataclass(frozen=True)
class ItemTotals:
    unit: UnitPrice
    subtotal: Decimal
    discount: Decimal
    net: Decimal
    tax_rate: Decimal

    @property
    def is_unknown(self) -> bool:
        """Nothing but prices on request, where an amount of zero would mislead."""
        return bool(self.unit.on_request) and not self.unit.amount


@dataclass(frozen=True)
class Tax:
    rate: Decimal
    base: Decimal  # the part of the net that has this rate
    amount: Decimal


@dataclass(frozen=True)
class Totals:
    items: tuple[ItemTotals, ...]  # also those of alternatives, which count in nothing below
    subtotal: Decimal
    discount: Decimal
    net: Decimal
    taxes: tuple[Tax, ...]
    rounding: Decimal
    total: Decimal
    on_request: tuple[str, ...]  # the variables whose prices are not in the total

    @property
    def is_unknown(self) -> bool:
        return bool(self.on_request) and not self.subtotal


def totals(
    items: Iterable[tuple[UnitPrice, ItemTerms]], terms: Terms, digits: int, cash_step: Decimal = _ZERO
) -> Totals:
    """`digits` are those of the currency's smallest unit. The total is a multiple of any `cash_step`."""
    with localcontext(EXACT):
        coin = Decimal(1).scaleb(-digits)
        each, on_request = [], list[str]()
        by_rate: dict[Decimal, Decimal] = {}
        for unit, own in items:
            gross = ((unit.amount - unit.once) * own.quantity + unit.once).quantize(coin)
            off, rate = _discount(gross, own, coin), terms.tax if own.tax is None else own.tax
            each.append(ItemTotals(unit, gross, off, gross - off, rate))
            if not own.alternative:
                by_rate[rate] = by_rate.get(rate, _ZERO) + gross - off
                on_request += unit.on_request
        subtotal = sum(by_rate.values(), _ZERO).quantize(coin)
        discount = _discount(subtotal, terms, coin)
        taxes = tuple(_taxes(by_rate, subtotal, discount, coin))
        due = subtotal - discount + sum(tax.amount for tax in taxes)
        total = ((due / cash_step).quantize(1) * cash_step).quantize(coin) if cash_step else due
        net = subtotal - discount
        return Totals(tuple(each), subtotal, discount, net, taxes, total - due, total, tuple(on_request))


def _discount(amount: Decimal, terms: Discounted, coin: Decimal) -> Decimal:
    """An amount never takes off more than there is."""
    if terms.discount_amount:
        return min(terms.discount_amount, max(amount, _ZERO)).quantize(coin)
    return (amount * terms.discount / 100).quantize(coin)


def _taxes(
    by_rate: Mapping[Decimal, Decimal], subtotal: Decimal, discount: Decimal, coin: Decimal
) -> Iterator[Tax]:
    """The rates share the offer's discount in proportion. Rounding the running sum loses no coin."""
    running, shared = _ZERO, _ZERO
    for rate in sorted(by_rate, reverse=True):
        running += by_rate[rate]
        share = (discount * running / subtotal).quantize(coin) - shared if discount else _ZERO
        shared += share
        base = by_rate[rate] - share
        yield Tax(rate, base, (base * rate / 100).quantize(coin))


def total_text(sums: Totals, currency: str) -> str:
    """In one phrase, which never hides that prices are missing."""
    if sums.is_unknown:
        return tr("on request")
    total = money(sums.total, currency)
    return tr("{total} plus prices on request", total=total) if sums.on_request else total
