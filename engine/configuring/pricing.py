"""The one pricing function, and how money is rounded and written.

Prices and their sum for one unit are exact. The subtotal, the discount and the tax are each rounded once,
half away from zero, to the currency's smallest unit, so the printed figures always add up.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext

from engine.base.cells import plain
from engine.configuring.offer import Terms
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import ON_REQUEST, Price

_EXACT = Context(prec=200, rounding=ROUND_HALF_UP)
_DECIMALS = {
    **dict.fromkeys(("CLP", "ISK", "JPY", "KRW", "PYG", "UGX", "VND", "XAF", "XOF", "₩", "円"), 0),
    **dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3),
}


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
    with localcontext(_EXACT):
        amount = sum((p for p in prices.values() if isinstance(p, Decimal)), base_price or Decimal(0))
    return UnitPrice(amount, tuple(name for name, price in prices.items() if price == ON_REQUEST))


def totals(unit: UnitPrice, terms: Terms, currency: str) -> Totals:
    with localcontext(_EXACT):
        coin = Decimal(1).scaleb(-decimals(currency))
        subtotal = (unit.amount * terms.quantity).quantize(coin)
        discount = (subtotal * terms.discount / 100).quantize(coin)
        net = subtotal - discount
        tax = (net * terms.tax / 100).quantize(coin)
        return Totals(unit, subtotal, discount, net, tax, net + tax)


def decimals(currency: str, amount: Decimal = Decimal(0)) -> int:
    """Those of the currency, or more for a price such as 0.125."""
    return max(_DECIMALS.get(currency.upper(), 2), len(plain(amount).partition(".")[2]))


def money(amount: Decimal, currency: str, *, signed: bool = False) -> str:
    figure = f"{amount:{'+' if signed else ''}z,.{decimals(currency, amount)}f}"
    return f"{figure.replace('-', '−')} {currency}".rstrip()


def price_text(price: Price | None, currency: str) -> str:
    return money(price, currency) if isinstance(price, Decimal) else price or ""


def total_text(sums: Totals, currency: str) -> str:
    """In one phrase, which never hides that prices are missing."""
    if sums.is_unknown:
        return ON_REQUEST
    return money(sums.total, currency) + (" plus prices on request" if sums.unit.on_request else "")
