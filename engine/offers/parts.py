"""The parts list of a quote: how many of each part, with equal parts added up."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from engine.offers.lines import PART, STEP, Line
from engine.text.numbers import EXACT


@dataclass(frozen=True)
class ListedPart:
    lines: tuple[Line, ...]  # those that it stands for: several only if they have one part number
    quantity: Decimal | None  # None for a feature that only stands for those below it, or a mere property

    @property
    def number(self) -> str:
        return self.lines[0].part

    @property
    def unit(self) -> str:
        return self.lines[0].unit if self.lines[0].amount is not None else ""

    @property
    def title(self) -> str:
        """A number that says how many there are is left to the quantity."""
        return "; ".join(
            dict.fromkeys(line.title if line.amount is None else line.option for line in self.lines)
        )


def parts_list(lines: Sequence[Line], products: int) -> list[ListedPart]:
    delivered = [line for line in lines if line.kind in ("", PART) and not line.abstract and line.amount != 0]
    has_numbers = any(line.part for line in delivered)
    if any(line.kind == PART for line in delivered):  # the modeller has said what the product is made of
        delivered = [line for line in delivered if line.part or line.kind == PART]
    equal: dict[object, list[Line]] = {}
    for line in delivered:
        label = line.option if line.kind == PART else ""
        equal.setdefault((line.part, label, line.unit) if line.part or label else line, []).append(line)

    def quantity(same: list[Line]) -> Decimal | None:
        is_property = has_numbers and not (same[0].part or same[0].price or same[0].kind)  # such as 50 Hz
        if (same[0].implied and not same[0].part) or is_property:
            return None
        return EXACT.multiply(sum(1 if line.amount is None else line.amount for line in same), products)

    return [ListedPart(tuple(same), quantity(same)) for same in equal.values()]


def indented(parts: Sequence[ListedPart]) -> Iterator[tuple[ListedPart, str]]:
    """Each part with its description, in which indentation stands for the features listed above it."""
    above: list[str] = []
    for part in parts:
        while above and not part.title.startswith(above[-1]):
            above.pop()
        yield part, "\u00a0" * 4 * len(above) + part.title.removeprefix(above[-1] if above else "")
        above.append(f"{part.title}{STEP if part.lines[0].choice else ': '}")
