"""What a quote says, worded once for the PDF, the workbook, the CSV file and the window."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import groupby

from babel.dates import format_date

from engine.base.locales import locale_named
from engine.base.messages import ENGLISH, later, plural, spoken, tr
from engine.knowledge.variables import ON_REQUEST, Price
from engine.offers.lines import PART, STEP, Line
from engine.offers.parts import ListedPart
from engine.offers.quote import Quote
from engine.text.money import money
from engine.text.numbers import plain, written

PARTS, OPEN = later("Parts list"), later("Still to be decided")


@dataclass(frozen=True)
class Row:
    option: str
    choice: str
    part: str
    price: Price | None


def heading(quote: Quote) -> str:
    return tr("Draft quote") if quote.is_draft else tr("Quote")


def day_text(day: date) -> str:
    """Unmistakable in every country, and the same whatever the system's language."""
    return format_date(day, "long", "en_GB" if spoken().locale == ENGLISH else spoken().locale)


def facts(quote: Quote) -> list[tuple[str, str | date]]:
    found: dict[str, str | date | None] = {
        tr("Reference"): quote.terms.reference,
        tr("Date"): quote.day,
        tr("Valid until"): quote.valid_until,
        tr("Replaces quote of"): quote.replaces,
    }
    return [(name, fact) for name, fact in found.items() if fact]


def draft_notice(quote: Quote) -> str:
    questions = sum(not question.implied for question in quote.open)
    if not quote.is_priced:
        return plural(
            "This is a draft: {count:,} option is still open.",
            "This is a draft: {count:,} options are still open.",
            questions,
        )
    return plural(
        "This is a draft: {count:,} option is still open, and the total covers only what is decided.",
        "This is a draft: {count:,} options are still open, and the total covers only what is decided.",
        questions,
    )


def request_notice(quote: Quote) -> str:
    count = len(quote.totals.unit.on_request)
    return (
        plural(
            "Not in the total: {count:,} price on request.",
            "Not in the total: {count:,} prices on request.",
            count,
        )
        if count
        else ""
    )


def sections(quote: Quote) -> Iterator[tuple[str, list[Row]]]:
    """The options under their headings, after the base price."""
    if quote.base_price is not None:
        yield "", [Row(tr("Base price"), quote.product, "", quote.base_price)]
    undecided = {(question.section, question.option) for question in quote.open}

    def row(line: Line) -> Row:
        is_vague = (line.section, STEP.join(filter(None, (line.option, line.choice)))) in undecided
        choice = (
            tr("{choice}, details open", choice=_choice(line, quote)) if is_vague else _choice(line, quote)
        )
        return Row(line.option, choice, line.part, line.price)

    for section, lines in groupby(
        (line for line in quote.lines if not line.implied and line.kind != PART), lambda x: x.section
    ):
        yield section, list(map(row, lines))


def _choice(line: Line, quote: Quote) -> str:
    if line.per_unit is None:
        return line.choice or ("" if line.kind else tr("Included"))
    amount = line.choice if line.choice.startswith(line.value) else f"{line.choice}: {line.value} {line.unit}"
    return f"{amount.rstrip()} × {money(line.per_unit, quote.currency)}"


def open_options(quote: Quote) -> Iterator[tuple[str, list[str]]]:
    for section, questions in groupby((q for q in quote.open if not q.implied), lambda q: q.section):
        yield section, [question.option for question in questions]


def quantity_text(part: ListedPart) -> str:
    if part.quantity is None:
        return ""
    return f"{written(part.quantity, grouped=True, locale=locale_named(ENGLISH))} {part.unit}".rstrip()


def sums(quote: Quote) -> list[tuple[str, Price]]:
    """From the price of one unit down to the total, without the steps that change nothing."""
    totals, terms = quote.totals, quote.terms
    if not quote.is_priced:
        return []
    if totals.is_unknown:
        return [(tr("Total"), ON_REQUEST)]
    rows: list[tuple[str, Decimal]] = []
    if terms.quantity > 1:
        rows.append((tr("Price of one"), totals.unit.amount - totals.unit.once))
    if terms.discount:
        rows += [
            (tr("Subtotal"), totals.subtotal),
            (tr("Discount {discount} %", discount=plain(terms.discount)), -totals.discount),
        ]
    if terms.tax:
        rows += [(tr("Net"), totals.net), (tr("Tax {tax} %", tax=plain(terms.tax)), totals.tax)]
    rows.append((tr("Total"), totals.total))
    if terms.quantity > 1:
        rows[1] = tr("{row} for {quantity:,}", row=rows[1][0], quantity=terms.quantity), rows[1][1]
        rows[1:1] = [(tr("Charged once"), totals.unit.once)] * bool(totals.unit.once)
    return list(rows)
