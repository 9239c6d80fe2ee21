"""A position's options as its customer reads them: under headings, and with equal instances folded."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby

from engine.base.messages import figure, tr
from engine.knowledge.variables import ON_REQUEST, Price
from engine.offers.export.content import NEW, runs_text
from engine.offers.lines import BASE, CHARGE, PART, STEP, Line, QuotedInstance
from engine.offers.specification import Specification
from engine.pricing.bill import summed
from engine.text.money import money
from engine.text.numbers import EXACT


@dataclass(frozen=True)
class OptionRow:
    option: str
    choice: str
    part: str
    price: Price | None


@dataclass(frozen=True)
class Block:
    """The product's own options, or those of some equal instances. Its prices are those of one."""

    title: str  # empty for the product's own
    count: int
    sections: tuple[tuple[str, tuple[OptionRow, ...]], ...]

    @property
    def rows(self) -> list[OptionRow]:
        return [row for _, rows in self.sections for row in rows]

    def subtotal(self, whole: Specification) -> OptionRow:
        """Those of all blocks add up to the unit price."""
        each = summed(None, (("", row.price) for row in self.rows))
        amount: Price = (
            ON_REQUEST if each.on_request and not each.amount else EXACT.multiply(each.amount, self.count)
        )
        times = (
            f"{self.count} × {money(each.amount, whole.currency)}" if self.count > 1 and each.amount else ""
        )
        return OptionRow(self.title or whole.product, times, "", amount)


def blocks(whole: Specification, *, with_prices: bool) -> list[Block]:
    """The product's own comes first."""
    shown = {each.id: each for each in whole.instances if not each.hidden}
    lines: dict[str, list[Line]] = {name: [] for name in ("", *shown)}
    inside: dict[str, list[QuotedInstance]] = {name: [] for name in lines}
    for line in whole.lines:
        lines[line.instance if line.instance in shown else ""].append(line)
    for each in shown.values():
        inside[each.outer if each.outer in shown else ""].append(each)
    undecided = {(each.section, each.option) for each in whole.open}

    def unfolded(instance: QuotedInstance | None) -> tuple[Block, ...]:
        """Its block and those inside it, titled as seen from it, so equal instances give equal blocks."""
        name, prefix = (instance.id, f"{instance.title}: ") if instance else ("", "")
        base_price = None if instance else whole.base_price
        found = [
            Block("", 1, tuple(_sections(whole, lines[name], base_price, prefix, undecided, with_prices)))
        ]
        equal: dict[tuple[str, tuple[Block, ...]], list[QuotedInstance]] = {}
        for each in inside[name]:
            equal.setdefault((each.id.rpartition("[")[0], unfolded(each)), []).append(each)
        for (_, inner), same in equal.items():
            title = same[0].title.removeprefix(prefix)
            if same[1:]:
                title = f"{same[0].plural} {runs_text(tuple(each.number for each in same))}"
            found += (
                replace(x, title=STEP.join(filter(None, (title, x.title))), count=x.count * len(same))
                for x in inner
            )
        return tuple(found)

    return [block for block in unfolded(None) if block.sections or block.title]


def _sections(
    whole: Specification,
    lines: Sequence[Line],
    base_price: Decimal | None,
    prefix: str,
    undecided: set[tuple[str, str]],
    with_prices: bool,
) -> Iterator[tuple[str, tuple[OptionRow, ...]]]:
    """The prices of what is hidden are part of the base price."""
    basic = [line for line in lines if line.price and not line.once and (line.hidden or line.kind == BASE)]
    if with_prices and (base_price is not None or basic):
        base = summed(base_price, ((line.variable, line.price) for line in basic))
        title = tr("Base price") + NEW * any(line.is_new for line in basic)
        rows = (OptionRow(title, "" if prefix else whole.product, "", base.amount),) * bool(
            base.amount or not base.on_request
        )
        yield "", rows + (OptionRow(tr("Further items"), "", "", ON_REQUEST),) * bool(base.on_request)

    def row(line: Line) -> OptionRow:
        choice = _choice(line, whole.currency, with_prices)
        if undecided and (line.section, STEP.join(filter(None, (line.option, line.choice)))) in undecided:
            choice = tr("{choice}, details open", choice=choice)
        if not with_prices and line.price == ON_REQUEST:
            choice = tr("{choice} (price on request)", choice=choice)
        option, part = (
            line.option.removeprefix(prefix) + NEW * line.is_new,
            "" if line.hides_part else line.part,
        )
        return OptionRow(option, choice, part, line.price if with_prices else None)

    unshown = (PART, BASE) if with_prices else (PART, BASE, CHARGE)
    shown = (x for x in lines if not (x.implied or x.hidden or x.once or x.kind in unshown))
    for section, same in groupby(shown, lambda line: tr("Price") if line.kind == CHARGE else line.section):
        yield section, tuple(map(row, same))


def _choice(line: Line, currency: str, with_prices: bool) -> str:
    if line.per_unit is None or line.amount is None or not with_prices:
        return line.choice or ("" if line.kind else tr("Included"))
    number = figure(line.amount, "f")
    is_number = line.choice.startswith((number, line.value))
    amount = line.choice if is_number else f"{line.choice}: {number} {line.unit}"
    return f"{amount.rstrip()} × {money(line.per_unit, currency)}"
