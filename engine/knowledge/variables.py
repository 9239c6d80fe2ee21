"""Variables, their values and the groups that hold them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import Final, Literal, TypeAlias

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import figure, tr
from engine.knowledge.language.expressions import Condition
from engine.knowledge.languages import in_language
from engine.text.numbers import Bounds, plain

YES, NO, NOT_APPLICABLE = "yes", "no", "n/a"
YES_NO = (YES, NO)
ON_REQUEST: Final = "on request"

Price: TypeAlias = Decimal | Literal["on request"]

_NUMERAL = re.compile(r"-?\d{1,30}(?:[.,]\d{1,30})?", re.ASCII)


class Kind(StrEnum):
    CHOICE = "choice"
    YES_NO = "yes/no"
    NUMBERS = "numbers"
    RANGE = "range"
    TEXT = "text"  # that of no `Variable`: a knowledge base keeps its free texts apart


@dataclass(frozen=True, slots=True)
class Details:
    """What a value carries besides its id."""

    label: str = ""
    price: Price | None = None
    part: str = ""
    numbers: Mapping[str, Decimal] = field(default_factory=dict)
    former: tuple[str, ...] = ()
    image: str = ""  # a path inside the knowledge base's folder


NO_DETAILS = Details()


@dataclass(frozen=True, slots=True)
class Range:
    least: Decimal
    most: Decimal
    step: Decimal = Decimal(1)

    def bounds(self, unit: str = "") -> Bounds:
        return Bounds(self.least, self.most, self.step, unit)

    def values(self) -> tuple[str, ...]:
        if self.step <= 0 or self.most < self.least:
            raise InputError(tr("a range must run upwards, in steps greater than 0"))
        steps = (Fraction(self.most) - Fraction(self.least)) // Fraction(self.step)
        limits.within(
            steps + 1, limits.VALUES_PER_VARIABLE, tr("values in one variable"), tr("Take a larger step.")
        )
        return tuple(plain(self.least + i * self.step) for i in range(steps + 1))


@dataclass(frozen=True, slots=True)
class Variable:
    """`values` ends in `n/a` exactly when there is a `condition`. Numbers are spelt as by `plain`."""

    id: str
    kind: Kind = Kind.YES_NO
    values: tuple[str, ...] = YES_NO
    details: Mapping[str, Details] = field(default_factory=dict)  # only for values that have any
    label: str = ""
    help: str = ""
    group: str = ""
    unit: str = ""
    price_per_unit: Decimal | None = None
    range: Range | None = None
    basic: bool = False
    mandatory: bool = False  # is yes whenever its group's owner is; without an owner, always
    abstract: bool = False  # only gives a feature tree its shape, and is no part of the delivery
    former: tuple[str, ...] = ()
    condition: Condition | None = None
    default: str = ""  # the house standard
    hidden: bool = False  # from customers

    @property
    def title(self) -> str:
        return in_language(self.label) or self.id

    @property
    def is_numeric(self) -> bool:
        return self.kind in (Kind.NUMBERS, Kind.RANGE)

    @property
    def is_yes_or_no(self) -> bool:
        """Also true of a list that holds no other names."""
        return len(self.values) < 4 and set(self.values) - {NOT_APPLICABLE} <= set(YES_NO)

    def is_left_out(self, value: str) -> bool:
        """Whether the value only says that the product lacks this. Among countries, `no` is Norway."""
        return value == NOT_APPLICABLE or (value == NO and self.is_yes_or_no)

    def about(self, value: str) -> Details:
        return self.details.get(value, NO_DETAILS)

    def title_of(self, value: str) -> str:
        """A value as people read it: its label, or its id with the unit."""
        if self.unit and value != NOT_APPLICABLE and self.kind is not Kind.YES_NO:
            return in_language(self.about(value).label) or f"{value} {self.unit}"
        return in_language(self.about(value).label) or value

    def spoken(self, value: str) -> str:
        """As `title_of`, but with yes, no and the decimal mark in the user's language."""
        if self.about(value).label or value == NOT_APPLICABLE:
            return self.title_of(value)
        if self.kind is Kind.YES_NO:
            return tr("yes") if value == YES else tr("no")
        return (
            f"{figure(Decimal(value), 'f')} {self.unit}".rstrip() if self.is_numeric else self.title_of(value)
        )

    def price_of(self, value: str) -> Price:
        price = self.about(value).price or Decimal(0)
        if self.price_per_unit is None or value == NOT_APPLICABLE or price == ON_REQUEST:
            return price
        return price + self.price_per_unit * Decimal(value)

    @property
    def is_priced(self) -> bool:
        return self.price_per_unit is not None or any(d.price is not None for d in self.details.values())

    def has_number(self, name: str) -> bool:
        """Whether rules can calculate with this named number or, given no name, with the value itself."""
        if not name:
            return self.is_numeric or all(v == NOT_APPLICABLE or _NUMERAL.fullmatch(v) for v in self.values)
        return self.is_priced if name == "price" else any(name in d.numbers for d in self.details.values())

    def number(self, value: str, name: str = "") -> Fraction | None:
        """None where the variable does not apply. A named number that a value lacks is 0."""
        if value == NOT_APPLICABLE:
            return None
        if not name:
            return Fraction(value.replace(",", "."))
        number = self.price_of(value) if name == "price" else self.about(value).numbers.get(name, 0)
        return Fraction(0 if number == ON_REQUEST else number)


@dataclass(frozen=True, slots=True)
class Group:
    """Its members are the variables that name it. `owner`, `least` and `most` concern its yes/no members.

    A member is yes only if the owner is; and if the owner is yes, or there is none, the number of members
    that are yes lies between `least` and `most`.
    """

    id: str
    label: str = ""
    help: str = ""
    parent: str = ""  # with an owner and no parent, the group stands under its owner
    owner: str = ""
    least: int = 0
    most: int | None = None
    hidden: bool = False
    image: str = ""

    @property
    def title(self) -> str:
        return in_language(self.label) or self.id
