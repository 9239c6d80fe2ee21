"""What a quote says, worded once for the PDF, the workbook, the CSV file and the window.

All of it is in the language that is spoken, and none of it names anything hidden.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import groupby

from engine.base.messages import figure, plural, tr
from engine.knowledge.variables import ON_REQUEST, Price
from engine.offers.parts import ListedPart
from engine.offers.quote import Quote, QuotedItem
from engine.offers.specification import Specification
from engine.offers.terms import Discounted
from engine.offers.totals import ItemTotals, Totals
from engine.text.money import money
from engine.text.numbers import EXACT, plain

NEW = " *"
_SUMMARY_LINES = 4


@dataclass(frozen=True)
class OverviewRow:
    """An item or, without a number, what is added to it or taken off."""

    number: int | None
    title: str
    amount: Price | None
    is_alternative: bool
    remarks: tuple[str, ...] = ()
    quantity: int | None = None
    unit_price: Price | None = None
    tax_rate: Decimal | None = None


def heading(quote: Quote) -> str:
    return tr("Draft quote") if quote.is_draft else tr("Quote")


def revision_text(quote: Quote) -> str:
    """The first needs no number."""
    return tr("Revision {number}", number=quote.revision) if quote.revision > 1 else ""


def full_title(quote: Quote, kind: str = "") -> str:
    """`kind` is that of another document than the quote itself."""
    name = f"{kind or heading(quote)} {quote.number or quote.terms.reference}".strip()
    return ", ".join(filter(None, (name, revision_text(quote))))


def parts_heading() -> str:
    return tr("Parts list")


def facts(quote: Quote, *, is_for_customer: bool = True) -> list[tuple[str, str | date]]:
    found: dict[str, str | date | None] = {
        tr("Quote number"): quote.number,
        tr("Reference"): quote.terms.reference,
        tr("Date"): quote.day,
    }
    if is_for_customer:
        found |= {tr("Valid until"): quote.valid_until, tr("Replaces quote of"): quote.replaces}
    return [(name, fact) for name, fact in found.items() if fact]


def price_text(price: Price | None, currency: str) -> str:
    return money(price, currency) if isinstance(price, Decimal) else tr("on request") if price else ""


def percent_text(rate: Decimal) -> str:
    return f"{figure(Decimal(plain(rate)), 'f')} %"


def discount_text(terms: Discounted, currency: str) -> str:
    if terms.discount_amount:
        return money(terms.discount_amount, currency)
    return percent_text(terms.discount) if terms.discount else ""


def _discount_title(terms: Discounted) -> str:
    return tr("Discount {rate}", rate=percent_text(terms.discount)) if terms.discount else tr("Discount")


# The overview.


def overview(quote: Quote) -> Iterator[OverviewRow]:
    """Its amounts, but for those of alternatives, add up to the subtotal."""
    for number, (item, totals) in enumerate(zip(quote.items, quote.totals.items, strict=True), 1):
        unit, is_alternative = totals.unit, item.terms.alternative
        amounts: tuple[Price | None, ...] = (
            EXACT.subtract(unit.amount, unit.once),
            EXACT.subtract(totals.subtotal, unit.once),
        )
        if totals.is_unknown:
            amounts = (ON_REQUEST if quote.is_priced else None,) * 2
        title, remarks = item.title + NEW * item.is_new, tuple(filter(None, _remarks(item, totals)))
        yield OverviewRow(
            number,
            title,
            amounts[1],
            is_alternative,
            remarks,
            item.terms.quantity,
            amounts[0],
            totals.tax_rate,
        )
        for line in item.specification.lines:
            if line.once and line.price:
                title = (
                    tr("{charge}, charged once", charge=tr("Further items") if line.hidden else line.option)
                    + NEW * line.is_new
                )
                yield OverviewRow(None, title, line.price, is_alternative)
        if totals.discount:
            yield OverviewRow(
                None, _discount_title(item.terms), totals.discount.copy_negate(), is_alternative
            )


def _remarks(item: QuotedItem, totals: ItemTotals) -> Iterator[str]:
    yield tr("Alternative, not in the total") * item.terms.alternative
    yield summary(item.specification)
    yield item.terms.note
    yield tr("Plus prices on request") * (bool(totals.unit.on_request) and not totals.is_unknown)


def summary(whole: Specification) -> str:
    """A few options that tell this product from another: the basic ones, and then the first."""
    shown = [x for x in whole.lines if not (x.kind or x.hidden or x.implied or x.abstract or x.instance)]
    first = sorted(shown, key=lambda line: not line.basic)[:_SUMMARY_LINES]
    return " · ".join(line.title for line in first)


def has_several_rates(quote: Quote) -> bool:
    return len({each.tax_rate for each in quote.totals.items}) > 1


def sums(totals: Totals, terms: Discounted, currency: str) -> list[tuple[str, Price]]:
    """From the subtotal down to the total, without the steps that change nothing."""
    if totals.is_unknown:
        return [(tr("Total"), ON_REQUEST)]
    rows: list[tuple[str, Price]] = []
    if totals.discount:
        rows += [(tr("Subtotal"), totals.subtotal), (_discount_title(terms), totals.discount.copy_negate())]
    is_taxed = any(tax.rate for tax in totals.taxes)
    if is_taxed or (totals.rounding and not rows):
        rows.append((tr("Net"), totals.net))
    for tax in totals.taxes if is_taxed else ():
        rate, base = percent_text(tax.rate), money(tax.base, currency)
        title = (
            tr("Tax {rate} on {base}", rate=rate, base=base)
            if totals.taxes[1:]
            else tr("Tax {rate}", rate=rate)
        )
        rows.append((title, tax.amount))
    if totals.rounding:
        rows.append((tr("Rounding"), totals.rounding))
    return [*rows, (tr("Total"), totals.total)]


def quote_sums(quote: Quote) -> list[tuple[str, Price]]:
    """Alternatives alone have no total."""
    has_total = quote.is_priced and not all(item.terms.alternative for item in quote.items)
    return sums(quote.totals, quote.terms, quote.currency) if has_total else []


def draft_notice(quote: Quote) -> str:
    count = sum(not question.implied for item in quote.items for question in item.specification.open)
    state = plural(
        "This is a draft: {count:,} option is still open.",
        "This is a draft: {count:,} options are still open.",
        count,
    )
    reach = tr("The prices cover only what is decided.") * quote.is_priced
    return " ".join((state if count else tr("This is a draft."), reach)).rstrip() * quote.is_draft


def request_notice(totals: Totals) -> str:
    count = len(totals.on_request)
    text = plural(
        "Not in the total: {count:,} price on request.",
        "Not in the total: {count:,} prices on request.",
        count,
    )
    return text * bool(count)


def notices(quote: Quote) -> list[str]:
    """Those that stand under the total."""
    lines = (line for item in quote.items for line in item.specification.lines)
    has_marks = any(item.is_new for item in quote.items) or any(line.is_new for line in lines)
    marks = tr("* New or changed, and priced today. All else keeps the price that was quoted before.")
    return list(filter(None, (request_notice(quote.totals) * quote.is_priced, marks * has_marks)))


# A position in detail.


def positions(quote: Quote) -> Iterator[tuple[int, QuotedItem]]:
    return ((number, item) for number, item in enumerate(quote.items, 1) if item.is_position)


def position_title(number: int, item: QuotedItem) -> str:
    if item.terms.alternative:
        return tr("Position {number} (alternative) – {title}", number=number, title=item.title)
    return tr("Position {number} – {title}", number=number, title=item.title)


def shows_prices(quote: Quote, item: QuotedItem) -> bool:
    return item.specification.is_priced and not quote.company.hides_option_prices


def price_of_one(whole: Specification) -> tuple[str, Price]:
    unit = whole.price
    return tr("Unit price"), ON_REQUEST if unit.on_request and not unit.amount else EXACT.subtract(
        unit.amount, unit.once
    )


def picture_captions(whole: Specification) -> list[str]:
    titles = {line.variable: line.title for line in whole.lines} if whole.pictures else {}
    return [titles.get(picture.variable, "") for picture in whole.pictures]


def open_heading() -> str:
    return tr("Still to be decided")


def open_options(whole: Specification) -> Iterator[tuple[str, list[str]]]:
    for section, questions in groupby((q for q in whole.open if not q.implied), lambda q: q.section):
        yield section, [question.option for question in questions]


def small_print(quote: Quote) -> str:
    return quote.company.small_print_for(quote.terms.language)


# The parts list.


def quantity_text(part: ListedPart) -> str:
    return (
        "" if part.quantity is None else f"{figure(Decimal(plain(part.quantity)), ',f')} {part.unit}".rstrip()
    )


def positions_text(part: ListedPart) -> str:
    return runs_text(part.positions)


def runs_text(numbers: tuple[int, ...]) -> str:
    """`1–3, 5` for ascending numbers."""
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def built(quote: Quote) -> list[str]:
    """The positions that a parts list is for."""
    wanted = ((number, item) for number, item in positions(quote) if not item.terms.alternative)
    return [f"{number}. {figure(item.terms.quantity)} × {item.title}" for number, item in wanted]
