"""What turns a configuration into an offer: who it is for, on which terms, and what was quoted so far."""

from dataclasses import dataclass, field, fields
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING
from uuid import uuid4

from engine.base import limits
from engine.base.errors import InputError

if TYPE_CHECKING:
    from engine.configuring.quoting.quote import Quote


@dataclass(frozen=True)
class Terms:
    customer: str = ""
    address: str = ""
    reference: str = ""
    notes: str = ""
    quantity: int = 1
    discount: Decimal = Decimal(0)  # per cent, as is the tax
    tax: Decimal = Decimal(0)
    valid_days: int = 30  # 0 states no validity

    def __post_init__(self) -> None:
        for name, least, most in (("quantity", 1, limits.QUANTITY), ("valid_days", 0, limits.VALIDITY_DAYS)):
            number = getattr(self, name)
            if type(number) is not int or not least <= number <= most:
                raise InputError(f'"{name}" must be a whole number from {least} to {most:,}')
        for name in ("discount", "tax"):
            try:
                # Through text, so that a script's 7.7 is not 7.70000000000000017…
                rate = Decimal(str(getattr(self, name)))
                is_rate = 0 <= rate <= 100
            except ArithmeticError:
                is_rate = False
            if not is_rate:
                raise InputError(f'"{name}" must be a percentage from 0 to 100')
            object.__setattr__(self, name, rate)


@dataclass(frozen=True)
class Offer(Terms):
    key: str = field(default_factory=lambda: uuid4().hex)  # tells it from an offer with the same content
    ordered: date | None = None  # when it was recorded as an order
    quotes: "tuple[Quote, ...]" = field(default=(), repr=False)  # sent or read from its file, oldest first
    holds_prices: bool = False  # the last quote's prices stand for as long as its choices do

    @property
    def terms(self) -> Terms:
        return Terms(**{each.name: getattr(self, each.name) for each in fields(Terms)})

    def duplicate(self) -> "Offer":
        """The same terms for an offer of its own, with no reference and no past."""
        return Offer(**{**vars(self.terms), "reference": ""})
