"""Writes a quote in the format that the file's extension names."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from engine.base.errors import InputError
from engine.base.messages import Speech, speaking, tr
from engine.base.progress import UNWATCHED, Progress
from engine.base.writing import check_output, write_output
from engine.offers.export import content
from engine.offers.quote import Quote
from engine.tables.spreadsheets import Cell, csv_text
from engine.text.numbers import plain

SUFFIXES = (".pdf", ".xlsx", ".csv")


def check_target(path: Path, inputs: Iterable[Path | None] = ()) -> None:
    if path.suffix.lower() not in SUFFIXES:
        mend = tr("End the name in .pdf, .xlsx or .csv.")
        raise InputError(tr("Kitwright does not write quotes of this kind"), file=path, mend=mend)
    check_output(path, inputs)


def export_quote(
    quote: Quote, path: Path, inputs: Iterable[Path | None] = (), progress: Progress = UNWATCHED
) -> None:
    """`inputs` are the files that must not be overwritten."""
    check_target(path, inputs)
    try:
        with speaking(Speech()):  # a quote reads the same whatever language the window speaks
            document = _document(quote, path.suffix.lower(), progress)
    except InputError as error:
        raise error.at(file=path) from None
    write_output(path, document, inputs)


def _document(quote: Quote, suffix: str, progress: Progress) -> bytes | str:
    if suffix == ".pdf":
        from engine.offers.export.pdf import quote_pdf

        return quote_pdf(quote, progress)
    if suffix == ".xlsx":
        from engine.offers.export.workbook import quote_workbook

        return quote_workbook(quote)
    header = ("Record", "Section", "Item", "Value", "Part number", "Quantity", "Price", "Currency", "Unit")
    return csv_text([header, *((*row, *[None] * (len(header) - len(row))) for row in _records(quote))])


def _records(quote: Quote) -> Iterator[tuple[Cell, ...]]:
    """One rectangular table, whose first column lets another program pick what it needs."""
    company, terms, currency = quote.company, quote.terms, quote.currency
    about = [
        (tr("Document"), content.heading(quote)),
        (tr("Company"), company.name),
        (tr("Company address"), company.address),
        (tr("Product"), quote.product),
        (tr("Customer"), terms.customer),
        (tr("Address"), terms.address),
        *((name, str(fact)) for name, fact in content.facts(quote)),
        (tr("Quantity"), str(terms.quantity)),
        (tr("Notes"), terms.notes),
        (tr("Terms"), company.small_print),
        (tr("Notice"), content.draft_notice(quote) if quote.is_draft else ""),
        (tr("Notice"), content.request_notice(quote)),
    ]
    yield from (("quote", "", name, text) for name, text in about if text)
    for section, rows in content.sections(quote):
        for row in rows:
            money = () if row.price is None else (row.price, currency)
            yield "option", section, row.option, row.choice, row.part, None, *money
    yield from (("total", "", name, "", "", None, amount, currency) for name, amount in content.sums(quote))
    for section, options in content.open_options(quote):
        yield from (("open", section, option) for option in options)
    for part in quote.parts:
        first, quantity = part.lines[0], None if part.quantity is None else Decimal(plain(part.quantity))
        option, choice = (
            "; ".join(dict.fromkeys(texts))
            for texts in zip(*((x.option, x.choice) for x in part.lines), strict=True)
        )
        yield "part", first.section, option, choice, part.number, quantity, None, None, part.unit
