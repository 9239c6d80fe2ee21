"""The parts list of a quote: how many of each part, with equal parts added up over all positions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext

from msgspec import structs

from engine.offers.lines import PART, STEP, Line
from engine.offers.quote import Quote
from engine.offers.specification import Specification
from engine.text.numbers import EXACT

_PLACE = re.compile(r"\[\d+\]")


@dataclass(frozen=True)
class ListedPart:
    lines: tuple[Line, ...]  # those that it stands for: several differ only if they have one part number
    quantity: Decimal | None  # None for a feature that only stands for those below it, or a mere property
    positions: tuple[int, ...]  # that need it, as the quote numbers them

    @property
    def number(self) -> str:
        return self.lines[0].part

    @property
    def unit(self) -> str:
        return self.lines[0].unit if self.lines[0].amount is not None else ""

    @property
    def title(self) -> str:
        return "; ".join(dict.fromkeys(map(_title, self.lines)))


def _title(line: Line) -> str:
    """A number that says how many there are is left to the quantity."""
    return line.title if line.amount is None else line.option


def parts_list(quote: Quote) -> list[ListedPart]:
    """Alternatives are not built."""
    equal: dict[tuple[str, ...], list[tuple[Line, Decimal | None, int]]] = {}
    with localcontext(EXACT):
        for number, item in enumerate(quote.items, 1):
            for line, count in () if item.terms.alternative else _delivered(item.specification):
                if line.part or line.kind == PART:
                    key = line.part, line.option * (line.kind == PART), line.unit
                else:
                    key = item.specification.product, _PLACE.sub("", line.variable), _title(line)
                quantity = None if count is None else count * item.terms.quantity
                equal.setdefault((line.kind, *key), []).append((line, quantity, number))
        parts = [
            ListedPart(
                tuple(line for line, _, _ in same),
                sum((n for _, n, _ in same if n), Decimal(0)) if any(n for _, n, _ in same) else None,
                tuple(dict.fromkeys(number for _, _, number in same)),
            )
            for same in equal.values()
        ]
    has_numbers = any(part.number for part in parts)  # then the mere properties come last
    return sorted(parts, key=lambda part: part.quantity is None) if has_numbers else parts


def _delivered(whole: Specification) -> Iterator[tuple[Line, Decimal | None]]:
    """Each line that belongs into the list, with how many one product has of it."""
    delivered = [
        line for line in whole.lines if line.kind in ("", PART) and not line.abstract and line.amount != 0
    ]
    has_numbers = any(line.part for line in delivered)
    if any(line.kind == PART for line in delivered):  # the modeller has said what the product is made of
        delivered = [line for line in delivered if line.part or line.kind == PART]
    titles = {each.id: f"{each.title}: " for each in whole.instances}
    for line in delivered:
        is_property = has_numbers and not (
            line.part or line.price or line.kind or line.amount
        )  # such as 50 Hz
        is_counted = not (is_property or (line.implied and not line.part))
        if line.instance in titles:  # without it, equal parts of all instances are added up
            line = structs.replace(line, option=line.option.removeprefix(titles[line.instance]))
        yield line, (line.amount or Decimal(1)) if is_counted else None


def indented(parts: Sequence[ListedPart]) -> Iterator[tuple[ListedPart, str]]:
    """Each part with its description, in which indentation stands for the features listed above it."""
    above: list[str] = []
    for part in parts:
        title = part.title
        while above and not title.startswith(above[-1]):
            above.pop()
        yield part, "\u00a0" * 4 * len(above) + title.removeprefix(above[-1] if above else "")
        above.append(f"{title}{STEP if part.lines[0].choice else ': '}")
