"""The one pricing function: from a product's values to its charges and parts. All of it is exact."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal, localcontext

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.variables import NOT_APPLICABLE, ON_REQUEST, Price, Variable
from engine.pricing.formulas import Calculator, charged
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
    once: Decimal = Decimal(0)  # how much of the amount is charged once, whatever the quantity


@dataclass(frozen=True)
class Extra:
    """What a charge with a formula comes to. Its price is None until its inputs are settled."""

    id: str
    label: str
    price: Decimal | None
    once: bool


@dataclass(frozen=True)
class Part:
    """A line of the parts list, for one product."""

    number: str
    label: str
    quantity: Decimal
    unit: str = ""


@dataclass(frozen=True)
class Bill:
    base_price: Decimal | None
    charges: Mapping[str, Charge]  # by variable, for the values that have any
    extras: tuple[Extra, ...] = ()  # but for those that are known not to apply
    parts: Mapping[str, Part] = field(default_factory=dict)  # those with a formula that are settled, by id

    @property
    def price(self) -> UnitPrice:
        prices = [(name, charge.price) for name, charge in self.charges.items()]
        prices += ((extra.id, extra.price) for extra in self.extras)
        return summed(self.base_price, prices, (extra.price for extra in self.extras if extra.once))


def bill(
    kb: KnowledgeBase, values: Mapping[str, str], texts: Mapping[str, str] | None = None, quantity: int = 1
) -> Bill:
    """For a whole product, or for as much of one as is settled. `quantity` matters to quantity breaks."""
    calculator, charges = Calculator(kb, values, texts), {}
    for name, value in values.items():
        if (charge := charge_for(kb.variables[name], value)) is not NO_CHARGE:
            charges[name] = (
                replace(charge, part=calculator.part_number(charge.part)) if "{" in charge.part else charge
            )
    extras, parts = [*_bases_so_far(kb, values)], {}
    for each in kb.charges.values():
        may_apply, price = calculator.result(charged(kb, each, quantity))
        if may_apply:
            extras.append(Extra(each.id, calculator.label(each.title), price, each.once))
    for part in kb.parts.values():
        count = calculator.number(x.Computed(part.id, part.quantity, part.condition))
        if count and calculator.can_fill(part.number + part.title):
            parts[part.id] = Part(
                calculator.part_number(part.number), calculator.label(part.title), count, part.unit
            )
    return Bill(kb.product.base_price, charges, tuple(extras), parts)


def _bases_so_far(kb: KnowledgeBase, values: Mapping[str, str]) -> Iterator[Extra]:
    """While a count is open, the base price of the instances that the settled values show to exist."""
    for name, count in kb.counts_in(values).items():
        if count and name not in values and (base := kb.components[name].kb.product.base_price):
            yield Extra(name, kb.phrase(name, str(count)), EXACT.multiply(base, count), False)


def parts_list_of(kb: KnowledgeBase, values: Mapping[str, str], whole: Bill) -> list[Part]:
    """The values' own parts and those with a formula. Those of one number, label and unit are added up."""
    own = []
    for name, charge in whole.charges.items():
        # Without the instance in their labels, equal parts of all instances are added up.
        home, inner = (
            (found.component.kb, found.inner(name)) if (found := kb.instance_of(name)) else (kb, name)
        )
        variable, is_counted = home.variables[inner], charge.amount is not None
        label = variable.title if is_counted or variable.is_yes_or_no else home.phrase(inner, values[name])
        if charge.part and not variable.abstract and charge.amount != 0:
            own.append(Part(charge.part, label, charge.amount or Decimal(1), variable.unit * is_counted))
    equal: dict[tuple[str, str, str], Decimal] = {}
    for part in (*own, *whole.parts.values()):
        key = part.number, part.label, part.unit
        equal[key] = EXACT.add(equal.get(key, 0), part.quantity)
    return [Part(number, label, quantity, unit) for (number, label, unit), quantity in equal.items()]


def instance_prices(kb: KnowledgeBase, whole: Bill) -> dict[str, UnitPrice]:
    """What each instance adds to the bill if it exists, with its base price and the instances inside it."""
    prices: dict[str, list[tuple[str, Price | None]]] = {name: [] for name in kb.instances}
    lines = [(name, charge.price) for name, charge in whole.charges.items()]
    for line in (*lines, *((extra.id, extra.price) for extra in whole.extras)):
        instance = kb.instance_of(line[0])
        while instance:
            prices[instance.id].append(line)
            instance = kb.instance_of(instance.id)
    return {
        name: summed(kb.instances[name].component.kb.product.base_price, own) for name, own in prices.items()
    }


def charge_for(variable: Variable, value: str) -> Charge:
    """One line of the bill."""
    details = variable.about(value)
    if variable.price_per_unit is None or value == NOT_APPLICABLE:
        return Charge(details.price, details.part) if details.price is not None or details.part else NO_CHARGE
    per_unit = None if details.price else variable.price_per_unit
    return Charge(variable.price_of(value), details.part, Decimal(value), per_unit)


def summed(
    base_price: Decimal | None, prices: Iterable[tuple[str, Price | None]], once: Iterable[Price | None] = ()
) -> UnitPrice:
    """Adds up prices, each with its variable. `once` are those among them that a quantity leaves alone."""
    amount, on_request = base_price or Decimal(0), []
    with localcontext(EXACT):
        for name, price in prices:
            if isinstance(price, Decimal):
                amount += price
            elif price == ON_REQUEST:
                on_request.append(name)
        single = sum((price for price in once if isinstance(price, Decimal)), Decimal(0))
    return UnitPrice(amount, tuple(on_request), single)


def price_text(price: Price | None, currency: str) -> str:
    return money(price, currency) if isinstance(price, Decimal) else price or ""
