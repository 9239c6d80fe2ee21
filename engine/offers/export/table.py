"""A quote, or its parts list, as a CSV table for another program: numbers have a point, and dates are ISO."""

from collections.abc import Iterator
from decimal import Decimal

from engine.base.messages import tr
from engine.knowledge.variables import Price
from engine.offers.export import content
from engine.offers.export.options import blocks
from engine.offers.lines import STEP
from engine.offers.parts import parts_list
from engine.offers.quote import Quote
from engine.tables.spreadsheets import Cell, csv_text
from engine.text.numbers import plain


def quote_csv(quote: Quote) -> str:
    """One rectangular table, whose first column is the same in every language, and says what a row is."""
    header = (
        *(tr("Record"), tr("Position"), tr("Section"), tr("Item"), tr("Value"), tr("Part number")),
        *(tr("Quantity"), tr("Price"), tr("Amount"), tr("Currency"), tr("Tax rate")),
    )
    rows = (*_about(quote), *_overview(quote), *_options(quote))
    return csv_text([header, *((*row, *[None] * (len(header) - len(row))) for row in rows)])


def parts_csv(quote: Quote) -> str:
    header = (tr("Part number"), tr("Description"), tr("Quantity"), tr("Unit"), tr("Positions"))
    rows = (
        (
            part.number,
            part.title,
            part.quantity and Decimal(plain(part.quantity)),
            part.unit,
            content.positions_text(part),
        )
        for part in parts_list(quote)
    )
    return csv_text([header, *rows])


def price_cell(price: Price | None) -> Cell:
    return price if isinstance(price, Decimal | None) else tr("on request")


def _about(quote: Quote) -> Iterator[tuple[Cell, ...]]:
    company, terms = quote.company, quote.terms
    about = [
        (tr("Document"), content.heading(quote)),
        (tr("Revision"), str(quote.revision)),
        (tr("Company"), company.name),
        (tr("Company address"), company.address),
        (tr("Customer"), terms.customer),
        (tr("Address"), terms.address),
        *((name, str(fact)) for name, fact in content.facts(quote)),
        (tr("Notes"), terms.notes),
        (tr("Terms"), content.small_print(quote)),
        *((tr("Notice"), text) for text in (content.draft_notice(quote), *content.notices(quote))),
    ]
    return (("quote", None, "", name, text) for name, text in about if text)


def _overview(quote: Quote) -> Iterator[tuple[Cell, ...]]:
    number, rate = None, None
    for row in content.overview(quote):
        number, rate = (row.number, row.tax_rate) if row.number else (number, rate)
        kind = "alternative" if row.is_alternative else "position"
        figures = (price_cell(row.unit_price), price_cell(row.amount), quote.currency, rate) * quote.is_priced
        yield kind, number, "", row.title, "\n".join(row.remarks), "", row.quantity, *figures
    for name, amount in content.quote_sums(quote):
        yield "total", None, "", name, "", "", None, None, price_cell(amount), quote.currency


def _options(quote: Quote) -> Iterator[tuple[Cell, ...]]:
    for number, item in content.positions(quote):
        for block in blocks(item.specification, with_prices=content.shows_prices(quote, item)):
            for section, rows in block.sections:
                place, count = (
                    STEP.join(filter(None, (block.title, section))),
                    block.count if block.title else None,
                )
                for row in rows:
                    price = () if row.price is None else (price_cell(row.price), None, quote.currency)
                    yield "option", number, place, row.option, row.choice, row.part, count, *price
        for section, options in content.open_options(item.specification):
            yield from (("open", number, section, option) for option in options)
