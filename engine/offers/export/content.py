"""What a quote says, worded once for the PDF, the workbook, the CSV file and the window."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import groupby

from babel.dates import format_date

from engine.knowledge.variables import ON_REQUEST, Price
from engine.offers.lines import STEP, Line
from engine.offers.parts import ListedPart
from engine.offers.quote import Quote
from engine.text.locales import ENGLISH, locale_named
from engine.text.money import money
from engine.text.numbers import plain, written
from engine.text.wording import counted

PARTS, OPEN = "Parts list", "Still to be decided"


@dataclass(frozen=True)
class Row:
    option: str
    choice: str
    part: str
    price: Price | None


def heading(quote: Quote) -> str:
    return "Draft quote" if quote.is_draft else "Quote"


def day_text(day: date) -> str:
    """Unmistakable in every country, and the same whatever the system's language."""
    return format_date(day, "long", "en_GB")


def facts(quote: Quote) -> list[tuple[str, str | date]]:
    found: dict[str, str | date | None] = {
        "Reference": quote.terms.reference,
        "Date": quote.day,
        "Valid until": quote.valid_until,
        "Replaces quote of": quote.replaces,
    }
    return [(name, fact) for name, fact in found.items() if fact]


def draft_notice(quote: Quote) -> str:
    questions = sum(not question.implied for question in quote.open)
    prices = ", and the total covers only what is decided" * quote.is_priced
    return f"This is a draft: {counted(questions, 'option is', 'options are')} still open{prices}."


def request_notice(quote: Quote) -> str:
    count = len(quote.totals.unit.on_request)
    return f"Not in the total: {counted(count, 'price')} on request." if count else ""


def sections(quote: Quote) -> Iterator[tuple[str, list[Row]]]:
    """The options under their headings, after the base price."""
    if quote.base_price is not None:
        yield "", [Row("Base price", quote.product, "", quote.base_price)]
    undecided = {(question.section, question.option) for question in quote.open}

    def row(line: Line) -> Row:
        is_vague = (line.section, STEP.join(filter(None, (line.option, line.choice)))) in undecided
        return Row(line.option, _choice(line, quote) + ", details open" * is_vague, line.part, line.price)

    for section, lines in groupby((line for line in quote.lines if not line.implied), lambda x: x.section):
        yield section, list(map(row, lines))


def _choice(line: Line, quote: Quote) -> str:
    if line.per_unit is None:
        return line.choice or "Included"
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
        return [("Total", ON_REQUEST)]
    rows: list[tuple[str, Decimal]] = []
    if terms.quantity > 1:
        rows.append(("Price of one", totals.unit.amount))
    if terms.discount:
        rows += [("Subtotal", totals.subtotal), (f"Discount {plain(terms.discount)} %", -totals.discount)]
    if terms.tax:
        rows += [("Net", totals.net), (f"Tax {plain(terms.tax)} %", totals.tax)]
    rows.append(("Total", totals.total))
    if terms.quantity > 1:
        rows[1] = f"{rows[1][0]} for {terms.quantity:,}", rows[1][1]
    return list(rows)
