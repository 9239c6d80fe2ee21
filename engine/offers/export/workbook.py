"""A quote as a workbook, with the parts list on a sheet of its own."""

import io
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from math import ceil
from typing import Any

from engine.base.messages import tr
from engine.offers.export import content
from engine.offers.quote import Quote
from engine.tables.spreadsheets import Cell
from engine.tables.workbook_writing import HEAD_STYLE, new_workbook, write_cell
from engine.text.numbers import decimals_of

_LINE_HEIGHT, _TALLEST_ROW = 15, 409
_RULE = {"bottom": 1, "bottom_color": "#d3d9e2"}
_STYLES: dict[str, dict[str, object]] = {
    "": {},
    "title": {"bold": True, "font_size": 18},
    "strong": {"bold": True},
    "muted": {"font_color": "#5d697b"},
    "notice": {"font_color": "#8a5a00", "bg_color": "#fdf2d8"},
    "head": HEAD_STYLE,
    "section": {"bold": True, "bg_color": "#eef2f7"},
    "row": _RULE,
    "total": {"bold": True, "top": 1, "bg_color": "#eef2f7"},
}


class _Sheet:
    """Written row by row, and set up to print at the width of a page."""

    def __init__(self, book: Any, name: str, widths: Sequence[int], quote: Quote) -> None:
        self.cells, self.row, self._book = book.add_worksheet(name), 0, book
        self._widths, self._digits = widths, quote.digits
        self._format = cache(self._new_format)
        for column, width in enumerate(widths):
            self.cells.set_column(column, column, width)
        self.cells.hide_gridlines(2)
        self.cells.set_paper(9 if quote.company.paper == "A4" else 1)
        self.cells.fit_to_pages(1, 0)
        self.cells.set_footer(tr("&L{heading}&RPage &P of &N", heading=content.heading(quote)))

    def _new_format(self, style: str, align: str, numbers: str) -> Any:
        common = {"valign": "top", "text_wrap": True, "align": align, "num_format": numbers}
        return self._book.add_format(common | _STYLES[style])

    def put(self, *cells: Cell | date, style: str = "", right: int = 0, is_money: bool = True) -> None:
        """The last `right` cells stand to the right."""
        for column, cell in enumerate(cells):
            align = "right" if column >= len(cells) - right else "left"
            numbers = (
                tr("d mmmm yyyy") if isinstance(cell, date) else "@" if isinstance(cell, str) else "#,##0"
            )
            if isinstance(cell, Decimal):
                numbers = f"#,##0.{'0' * max(self._digits * is_money, decimals_of(cell))}".rstrip(".")
            write_cell(self.cells, self.row, column, cell, self._format(style, align, numbers))
        # Not every spreadsheet finds the height of a row with several lines.
        lines = max(_lines_of(cell, width) for cell, width in zip(cells, self._widths, strict=False))
        if lines > 1:
            self.cells.set_row(self.row, min(lines * _LINE_HEIGHT, _TALLEST_ROW))
        self.row += 1

    def paragraph(self, text: str, style: str = "") -> None:
        """Across all columns. A merged row does not find its own height."""
        for line in text.splitlines():
            look = self._format(style, "left", "@")
            self.cells.merge_range(self.row, 0, self.row, len(self._widths) - 1, "", look)
            write_cell(self.cells, self.row, 0, line, look)
            lines = ceil(len(line) / sum(self._widths) * (1.8 if style == "title" else 1)) or 1
            self.cells.set_row(self.row, min(lines * _LINE_HEIGHT * (1 + (style == "title")), _TALLEST_ROW))
            self.row += 1

    def head(self, *titles: str, right: int) -> None:
        self.cells.repeat_rows(self.row)
        self.put(*titles, style="head", right=right)


def _lines_of(cell: Cell | date, width: int) -> int:
    return sum(ceil(len(line) / width) or 1 for line in cell.splitlines()) if isinstance(cell, str) else 1


def quote_workbook(quote: Quote) -> bytes:
    with new_workbook(file := io.BytesIO()) as book:
        title = f"{content.heading(quote)}: {quote.product}"
        created = datetime.combine(quote.day, time())
        book.set_properties({"title": title, "author": quote.company.name, "created": created})
        sheet = _Sheet(book, tr("Quote"), (34, 46, 20, 18)[: 3 + quote.is_priced], quote)
        _letterhead(sheet, quote, title)
        _options(sheet, quote)
        _closing(sheet, quote)
        sheet = _Sheet(book, content.PARTS, (7, 22, 64, 11, 8), quote)
        sheet.head(tr("No."), tr("Part number"), tr("Description"), tr("Quantity"), tr("Unit"), right=2)
        sheet.cells.freeze_panes(1, 0)
        for number, part in enumerate(quote.parts, 1):
            sheet.put(
                number,
                part.number,
                part.title,
                part.quantity,
                part.unit,
                style="row",
                right=2,
                is_money=False,
            )
    return file.getvalue()


def _letterhead(sheet: _Sheet, quote: Quote, title: str) -> None:
    company, terms = quote.company, quote.terms
    if company.logo:
        from PIL import Image

        with Image.open(io.BytesIO(company.logo)) as image:
            picture = io.BytesIO()
            image.convert("RGBA").save(picture, "PNG", dpi=(96, 96))
            scale = min(220 / image.width, 56 / image.height)
        sheet.cells.set_row_pixels(0, 64)
        options = {"image_data": picture, "x_scale": scale, "y_scale": scale, "description": company.name}
        sheet.cells.insert_image(0, 0, "logo.png", options)
        sheet.row += 1
    sheet.paragraph(company.name, "strong")
    sheet.paragraph(company.address, "muted")
    sheet.row += bool(sheet.row)
    sheet.paragraph(title, "title")
    customer = ((tr("Customer"), terms.customer), (tr("Address"), terms.address))
    for name, fact in (*customer, *content.facts(quote), (tr("Quantity"), terms.quantity)):
        if fact:
            sheet.put(name, fact)
    if quote.is_draft:
        sheet.paragraph(content.draft_notice(quote), "notice")
    sheet.row += 1


def _options(sheet: _Sheet, quote: Quote) -> None:
    width, right = 3 + quote.is_priced, int(quote.is_priced)
    price = tr("Price ({currency})", currency=quote.currency) if quote.currency else tr("Price")
    sheet.head(*(tr("Option"), tr("Choice"), tr("Part number"), price)[:width], right=right)
    for section, rows in content.sections(quote):
        sheet.paragraph(section, "section")
        for row in rows:
            sheet.put(*(row.option, row.choice, row.part, row.price)[:width], style="row", right=right)
    sums = content.sums(quote)
    for number, (name, amount) in enumerate(sums, 1):
        sheet.put(name, None, None, amount, style="total" if number == len(sums) else "", right=1)
    sheet.paragraph(content.request_notice(quote), "notice")


def _closing(sheet: _Sheet, quote: Quote) -> None:
    if quote.is_draft:
        sheet.row += 1
        sheet.paragraph(content.OPEN, "section")
        for section, options in content.open_options(quote):
            for option in options:
                sheet.put(option, section)
    for title, text in ((tr("Notes"), quote.terms.notes), (tr("Terms"), quote.company.small_print)):
        if text:
            sheet.row += 1
            sheet.paragraph(title, "section")
            sheet.paragraph(text)
