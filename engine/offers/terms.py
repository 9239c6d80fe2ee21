"""Who an offer is for, and on which terms: those of the whole offer, and those of each item in it."""

from dataclasses import dataclass, fields
from decimal import Decimal
from typing import Any

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import ENGLISH, tr
from engine.formats.integrity import checked_number
from engine.offers.languages import checked_language


def whole_number(name: str, number: object, least: int, most: int) -> None:
    if type(number) is not int or not least <= number <= most:
        cause = tr(
            '"{name}" must be a whole number from {least} to {most:,}', name=name, least=least, most=most
        )
        raise InputError(cause)


def exact(number: object) -> Decimal:
    """Through text, so that a script's 7.7 is not 7.70000000000000017…"""
    return checked_number(str(number))


def percentage(name: str, number: object) -> Decimal:
    try:
        if 0 <= (rate := exact(number)) <= 100:
            return rate
    except InputError:
        pass
    raise InputError(tr('"{name}" must be a percentage from 0 to 100', name=name))


@dataclass(frozen=True, kw_only=True)
class Discounted:
    """What has a discount, which is a percentage or an amount."""

    discount: Decimal = Decimal(0)  # per cent
    discount_amount: Decimal = Decimal(0)

    def __post_init__(self) -> None:
        self._keep("discount", percentage("discount", self.discount))
        self._keep("discount_amount", exact(self.discount_amount))
        if self.discount_amount < 0:
            raise InputError(tr('"{name}" cannot be negative', name="discount_amount"))
        if self.discount and self.discount_amount:
            raise InputError(tr("a discount is a percentage or an amount, not both"))

    def _keep(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _keys_of(self, kind: "type[Discounted]") -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(kind)}


@dataclass(frozen=True, kw_only=True)
class Terms(Discounted):
    customer: str = ""
    address: str = ""
    reference: str = ""  # the customer's own, such as that of their enquiry
    notes: str = ""
    tax: Decimal = Decimal(0)  # per cent
    valid_days: int = 30  # 0 states no validity
    language: str = ENGLISH

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_number("valid_days", self.valid_days, 0, limits.VALIDITY_DAYS)
        self._keep("tax", percentage("tax", self.tax))
        self._keep("language", checked_language(self.language))

    @property
    def terms(self) -> "Terms":
        """Without all that a subclass adds."""
        return Terms(**self._keys_of(Terms))


@dataclass(frozen=True, kw_only=True)
class ItemTerms(Discounted):
    """Those of one position or free line."""

    title: str = ""  # a position's name, such as "North gate"; a free line's text
    note: str = ""
    quantity: int = 1
    tax: Decimal | None = None  # per cent; None takes the offer's
    alternative: bool = False  # priced, but not in the total

    def __post_init__(self) -> None:
        super().__post_init__()
        whole_number("quantity", self.quantity, 1, limits.QUANTITY)
        self._keep("tax", None if self.tax is None else percentage("tax", self.tax))

    @property
    def terms(self) -> "ItemTerms":
        """Without all that a subclass adds."""
        return ItemTerms(**self._keys_of(ItemTerms))
