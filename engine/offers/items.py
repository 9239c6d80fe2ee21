"""What an offer lists: configured positions, and free lines such as freight."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.configuring.configuration import Configuration
from engine.offers.itemising import product_name
from engine.offers.places import ProductPlace
from engine.offers.promises import Promise
from engine.offers.specification import UNPRICED, Specification, specified
from engine.offers.terms import ItemTerms, exact
from engine.pricing.bill import UnitPrice


@dataclass(frozen=True, kw_only=True)
class FreeLine(ItemTerms):
    """Its `title` is its text, and its `amount` the price of one."""

    key: int = 0  # stays with it when items are moved
    amount: Decimal = Decimal(0)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep("amount", exact(self.amount))
        if not (isinstance(self.title, str) and self.title.strip()):
            raise InputError(tr("a free line needs a text"))


@dataclass(frozen=True, kw_only=True)
class Position(ItemTerms):
    """A configured product. Until that product is opened, it has no `configuration` and stands as quoted."""

    key: int = 0
    choices: Mapping[str, str] = field(default_factory=dict)  # with the free texts
    accepted: frozenset[str] = frozenset()
    prices: Mapping[str, Decimal] = field(default_factory=dict)  # typed for what is on request, by line key
    configuration: Configuration | None = field(default=None, repr=False, compare=False)
    place: ProductPlace = field(default=ProductPlace(), repr=False, compare=False)  # as its file named it
    promise: Promise | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep("prices", {key: exact(price) for key, price in self.prices.items()})

    def configured(self, configuration: Configuration) -> "Position":
        choices, accepted = dict(configuration.entries), configuration.accepted
        return replace(self, configuration=configuration, choices=choices, accepted=accepted)

    @property
    def product(self) -> str:
        return product_name(self.configuration.kb) if self.configuration else self.place.name

    @property
    def currency(self) -> str | None:
        """None for a product without prices, which goes with any currency."""
        if self.configuration:
            return self.configuration.kb.product.currency if self.configuration.kb.is_priced else None
        return self.promise.quoted.currency if self.promise and self.promise.quoted.is_priced else None

    @property
    def is_complete(self) -> bool:
        if (now := self.configuration) is None:
            return self.promise is not None and not self.promise.quoted.open
        return len(now.settled) == len(now.kb.variables) and not now.missing_texts

    def specification(self, language: str, *, as_promised: bool) -> Specification:
        promise, configuration = self.promise, self.configuration
        if configuration is None:
            if promise is None or not promise.basis:
                cause = tr(
                    "{product} is not open, and was never quoted with these choices", product=self.product
                )
                raise InputError(cause)
            return promise.quoted.with_typed(self.prices)
        found = specified(configuration, self.quantity, language)
        if as_promised and promise and promise.quoted.currency == found.currency:
            is_same = promise.quantity == self.quantity or not configuration.kb.has_quantity_breaks
            found = promise.kept_in(found, language, is_same_quantity=is_same)
        return found.with_typed(self.prices)

    def unit_price(self, language: str, *, as_promised: bool) -> UnitPrice:
        """That of its specification, without the words wherever they are not needed."""
        if as_promised not in self._unit_prices:
            if self.currency is None:
                price = UNPRICED
            elif self.configuration and not (self.prices or (as_promised and self.promise)):
                price = self.configuration.bill_for(self.quantity).price
            else:
                price = self.specification(language, as_promised=as_promised).price
            self._unit_prices[as_promised] = price
        return self._unit_prices[as_promised]

    @cached_property
    def _unit_prices(self) -> dict[bool, UnitPrice]:
        return {}


Item = Position | FreeLine
