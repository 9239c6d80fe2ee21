"""Who an offer is for, and on which terms."""

from dataclasses import dataclass
from decimal import Decimal

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr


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
                raise InputError(
                    tr(
                        '"{name}" must be a whole number from {least} to {most:,}',
                        name=name,
                        least=least,
                        most=most,
                    )
                )
        for name in ("discount", "tax"):
            try:
                # Through text, so that a script's 7.7 is not 7.70000000000000017…
                rate = Decimal(str(getattr(self, name)))
                is_rate = 0 <= rate <= 100
            except ArithmeticError:
                is_rate = False
            if not is_rate:
                raise InputError(tr('"{name}" must be a percentage from 0 to 100', name=name))
            object.__setattr__(self, name, rate)
