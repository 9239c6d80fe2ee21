"""One difference between a position as it was quoted and as its product has it today."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from engine.base.messages import later, tr
from engine.offers.lines import BASE, CHARGE, PART, Line
from engine.offers.specification import Specification
from engine.pricing.bill import price_text
from engine.text.numbers import plain


class ChangeKind(StrEnum):
    RETIRED = later("Retired")
    BROKEN = later("Breaks a rule")
    REPRICED = later("New price")
    RENAMED = later("Renamed")
    PART = later("New part number")
    FOLLOWS = later("Follows from the rules")


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    subject: str
    old: str
    new: str

    def __str__(self) -> str:
        return tr(
            "{kind}: {subject} (as quoted: {old}; today: {new}).",
            kind=tr(self.kind),
            subject=self.subject,
            old=self.old,
            new=self.new.rstrip("."),
        )


def changed_formulas(
    quoted: Specification, today: Specification, key_today: Callable[[str], str]
) -> Iterator[Change]:
    """The charges and parts with a formula, and the instances' base prices, that are something else today."""
    old = {key_today(line.key): line for line in quoted.lines if line.kind in (CHARGE, PART, BASE)}
    new = {line.key: line for line in today.lines if line.kind in (CHARGE, PART, BASE)}

    def told(line: Line | None, currency: str) -> str:
        if line is None:
            return tr("not included")
        return (
            price_text(line.price, currency)
            or f"{plain(line.amount or Decimal(0))} × {line.part or line.option}"
        )

    for name, line in (new | old).items():
        then, now = told(old.get(name), quoted.currency), told(new.get(name), today.currency)
        if then != now:
            yield Change(
                ChangeKind.PART if line.kind == PART else ChangeKind.REPRICED, line.option, then, now
            )
