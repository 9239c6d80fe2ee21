"""The one pricing function: from a product's values to its charges and parts. All of it is exact."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal, localcontext

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE, ON_REQUEST, Price, Variable
from engine.text.money import money
from engine.text.numbers import EXACT


@dataclass(frozen=True, slots=True)
class Charge:
    """What one value adds to a product: a price, a part, or both."""

    price: Price | None = None  # None where the modeller gave none, which is not printed as 0
    part: str = ""
    amount: Decimal | None = None  # for a number with a price per unit, how many units there are
    per_unit: Decimal | None = None  # only if `amount` times this explains the whole price


NO_CHARGE = Charge()


@dataclass(frozen=True)
class UnitPrice:
    """The price of one product."""

    amount: Decimal
    on_request: tuple[str, ...] = ()  # the variables whose price is not in the amount


@dataclass(frozen=True)
class Bill:
    base_price: Decimal | None
    charges: Mapping[str, Charge]  # by variable, for the values that have any

    @property
    def price(self) -> UnitPrice:
        return summed(self.base_price, ((name, charge.price) for name, charge in self.charges.items()))


def bill(kb: KnowledgeBase, values: Mapping[str, str]) -> Bill:
    """For a whole product, or for as much of one as is settled."""
    charges = ((name, charge_for(kb.variables[name], value)) for name, value in values.items())
    return Bill(kb.product.base_price, {name: charge for name, charge in charges if charge is not NO_CHARGE})


def charge_for(variable: Variable, value: str) -> Charge:
    """One line of the bill."""
    details = variable.about(value)
    if variable.price_per_unit is None or value == NOT_APPLICABLE:
        return Charge(details.price, details.part) if details.price is not None or details.part else NO_CHARGE
    per_unit = None if details.price else variable.price_per_unit
    return Charge(variable.price_of(value), details.part, Decimal(value), per_unit)


def summed(base_price: Decimal | None, prices: Iterable[tuple[str, Price | None]]) -> UnitPrice:
    """Adds up prices, each with its variable."""
    amount, on_request = base_price or Decimal(0), []
    with localcontext(EXACT):
        for name, price in prices:
            if isinstance(price, Decimal):
                amount += price
            elif price == ON_REQUEST:
                on_request.append(name)
    return UnitPrice(amount, tuple(on_request))


def price_text(price: Price | None, currency: str) -> str:
    return money(price, currency) if isinstance(price, Decimal) else price or ""
