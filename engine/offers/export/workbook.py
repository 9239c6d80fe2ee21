"""A quote as a workbook, with the overview and the options on a sheet each; and its parts list as another."""

import io
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache, lru_cache
from math import ceil
from typing import Any

from babel.dates import get_date_format

from engine.base.messages import ENGLISH, spoken, tr
from engine.offers.export import content
from engine.offers.export.options import blocks
from engine.offers.export.table import price_cell
from engine.offers.parts import parts_list
from engine.offers.quote import Quote
from engine.tables.spreadsheets import Cell
from engine.tables.workbook_writing import HEAD_STYLE, new_workbook, write_cell
from engine.text.numbers import decimals_of

_LINE_HEIGHT, _TALLEST_ROW = 15, 409
_PICTURE_PIXELS = 130
_LOCALE_IDS = {"en": "809", "de": "407", "fr": "40C", "es": "C0A"}  # by which a sheet names the months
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
    "item": {"bold": True, "top": 1, "top_color": "#d3d9e2"},
    "alternative": {"italic": True, "font_color": "#5d697b", "top": 1, "top_color": "#d3d9e2"},
    "aside": {"italic": True, "font_color": "#5d697b"},
    "instance": {"bold": True, "font_color": "#1d3557", "bg_color": "#d3d9e2"},
    "sum": {"top": 1},
    "position": {"bold": True, "font_size": 12, "font_color": "#1d3557"},
    "total": {"bold": True, "top": 1, "bg_color": "#eef2f7"},
}


class _Sheet:
    """Written row by row, and set up to print at the width of a page."""

    def __init__(self, book: Any, name: str, widths: Sequence[int], quote: Quote, title: str) -> None:
        self.cells, self.row, self._book = book.add_worksheet(name), 0, book
        self._widths, self._digits = widths, quote.digits
        self._format = cache(self._new_format)
        for column, width in enumerate(widths):
            self.cells.set_column(column, column, width)
        self.cells.hide_gridlines(2)
        self.cells.set_paper(9 if quote.company.paper == "A4" else 1)
        self.cells.fit_to_pages(1, 0)
        pages = tr("Page {number} of {count}", number="&P", count="&N")
        self.cells.set_footer(f"&L{title[:100].replace('&', '&&')}&R{pages}")

    def _new_format(self, style: str, align: str, numbers: str) -> Any:
        common = {"valign": "top", "text_wrap": True, "align": align, "num_format": numbers}
        return self._book.add_format(common | _STYLES[style])

    def put(self, *cells: Cell | date, style: str = "", right: int = 0, money: int = 1) -> None:
        """The last `right` cells stand to the right, and the last `money` have the currency's digits."""
        for column, cell in enumerate(cells):
            align = "right" if column >= len(cells) - right else "left"
            numbers = _date_format() if isinstance(cell, date) else "@" if isinstance(cell, str) else "#,##0"
            if isinstance(cell, Decimal):
                digits = self._digits if column >= len(cells) - money else 0
                numbers = f"#,##0.{'0' * max(digits, decimals_of(cell))}".rstrip(".")
                if style in ("alternative", "aside") and money and column == len(cells) - 1:
                    numbers = f"({numbers});(-{numbers})"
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

    def pair(
        self, name: str, value: Cell | date, style: str = "", *, spans: int, is_sum: bool = False
    ) -> None:
        """A name across the first `spans` columns, and its value across the others."""
        last, look = len(self._widths) - 1, self._format(style, "right" if is_sum else "left", "@")
        self.put(*[None] * spans, value, style=style, right=int(is_sum))
        for first, end in ((0, spans - 1), (spans, last)):
            if first < end:
                self.cells.merge_range(self.row - 1, first, self.row - 1, end, "", look)
        write_cell(self.cells, self.row - 1, 0, name, look)
        if spans < last:
            numbers = _date_format() if isinstance(value, date) else "@"
            write_cell(self.cells, self.row - 1, spans, value, self._format(style, "left", numbers))
            lines = _lines_of(value, sum(self._widths[spans:]))
            self.cells.set_row(self.row - 1, min(lines * _LINE_HEIGHT, _TALLEST_ROW))

    def pictures(self, pictures: Sequence[tuple[bytes, str]], width: int, height: int) -> None:
        """Side by side, in a row of their own. Each has a description."""
        from PIL import Image

        for place, (data, description) in enumerate(pictures):
            with Image.open(io.BytesIO(data)) as image:
                scale = min(width / image.width, height / image.height)
            options = {"x_scale": scale, "y_scale": scale, "x_offset": place * (width + 12), "y_offset": 4}
            self.cells.insert_image(
                self.row,
                0,
                "picture.png",
                options | {"image_data": io.BytesIO(_at_96_dpi(data)), "description": description},
            )
        if pictures:
            self.cells.set_row_pixels(self.row, height + 8)
            self.row += 1

    def head(self, *titles: str, right: int) -> None:
        self.cells.repeat_rows(self.row)
        self.put(*titles, style="head", right=right)


@lru_cache(64)
def _at_96_dpi(data: bytes) -> bytes:
    """A sheet sizes a picture by its resolution."""
    from PIL import Image

    with Image.open(io.BytesIO(data)) as image:
        image.convert("RGBA").save(file := io.BytesIO(), "PNG", dpi=(96, 96))
    return file.getvalue()


def _date_format() -> str:
    """The locale's long date, in a sheet's notation."""
    language, locale = spoken()
    pattern = get_date_format("long", "en_GB" if locale == ENGLISH else locale).pattern
    written = pattern.replace("'", '"').replace("MMMM", "mmmm").replace("y", "yyyy").replace(".", "\\.")
    return f"[$-{_LOCALE_IDS[language]}]{written}"


def _lines_of(cell: Cell | date, width: int) -> int:
    return sum(ceil(len(line) / width) or 1 for line in cell.splitlines()) if isinstance(cell, str) else 1


def quote_workbook(quote: Quote) -> bytes:
    title = content.full_title(quote)
    with new_workbook(file := io.BytesIO()) as book:
        _describe(book, quote, title)
        widths = (6, 50, 10, *[9] * _shows_rates(quote), *[17, 17] * quote.is_priced)
        sheet = _Sheet(book, tr("Quote"), widths, quote, title)
        _letterhead(sheet, quote, title, content.facts(quote))
        _overview(sheet, quote, len(widths))
        for name, text in ((tr("Notes"), quote.terms.notes), (tr("Terms"), content.small_print(quote))):
            if text:
                sheet.row += 1
                sheet.paragraph(name, "section")
                sheet.paragraph(text)
        if any(content.positions(quote)):
            has_prices = any(content.shows_prices(quote, item) for _, item in content.positions(quote))
            _options(
                _Sheet(book, tr("Options"), (34, 46, 20, 18)[: 3 + has_prices], quote, title),
                quote,
                has_prices,
            )
    return file.getvalue()


def parts_workbook(quote: Quote) -> bytes:
    """The header is its first row, so that it can be filtered and read by other programs."""
    title, parts = content.full_title(quote, content.parts_heading()), parts_list(quote)
    with new_workbook(file := io.BytesIO()) as book:
        _describe(book, quote, title)
        sheet = _Sheet(book, content.parts_heading(), (7, 22, 60, 14, 12, 12), quote, title)
        sheet.head(
            tr("No."),
            tr("Part number"),
            tr("Description"),
            tr("Positions"),
            tr("Quantity"),
            tr("Unit"),
            right=0,
        )
        sheet.cells.freeze_panes(1, 0)
        sheet.cells.autofilter(0, 0, len(parts), 5)
        for number, part in enumerate(parts, 1):
            cells = (number, part.number, part.title, content.positions_text(part), part.quantity, part.unit)
            sheet.put(*cells, style="row", money=0)
        sheet.row += 1
        sheet.paragraph(content.draft_notice(quote), "notice")
    return file.getvalue()


def _describe(book: Any, quote: Quote, title: str) -> None:
    book.set_properties(
        {"title": title, "author": quote.company.name, "created": datetime.combine(quote.day, time())}
    )


def _shows_rates(quote: Quote) -> bool:
    return quote.is_priced and content.has_several_rates(quote)


def _in_currency(title: str, quote: Quote) -> str:
    return f"{title} ({quote.currency})" if quote.currency else title


def _letterhead(sheet: _Sheet, quote: Quote, title: str, facts: list[tuple[str, str | date]]) -> None:
    company, terms = quote.company, quote.terms
    sheet.pictures([(company.logo, company.name)] * bool(company.logo), 220, 56)
    sheet.paragraph(company.name, "strong")
    sheet.paragraph(company.address, "muted")
    sheet.row += bool(sheet.row)
    sheet.paragraph(title, "title")
    sheet.paragraph(terms.customer, "strong")
    sheet.paragraph(terms.address)
    sheet.row += 1
    for name, fact in facts:
        sheet.pair(name, fact, spans=2)
    sheet.paragraph(content.draft_notice(quote), "notice")
    sheet.row += 1


def _overview(sheet: _Sheet, quote: Quote, width: int) -> None:
    rates, priced = _shows_rates(quote), quote.is_priced
    prices = [_in_currency(tr("Unit price"), quote), _in_currency(tr("Amount"), quote)]
    sheet.head(
        tr("Pos."),
        tr("Description"),
        tr("Quantity"),
        *[tr("Tax %")] * rates,
        *prices * priced,
        right=width - 2,
    )
    for row in content.overview(quote):
        styles = ("alternative", "aside") if row.is_alternative else ("item", "")
        figures = (*[row.tax_rate] * rates, *[price_cell(row.unit_price), price_cell(row.amount)] * priced)
        sheet.put(
            row.number,
            row.title,
            row.quantity,
            *figures,
            style=styles[not row.number],
            right=width - 2,
            money=2,
        )
        for remark in row.remarks:
            sheet.put(None, remark, style="muted")
    sums = content.quote_sums(quote)
    for number, (name, amount) in enumerate(sums, 1):
        style = "total" if number == len(sums) else "sum" if number == 1 else ""
        sheet.pair(name, price_cell(amount), style, spans=width - 1, is_sum=True)
    for notice in content.notices(quote):
        sheet.paragraph(notice, "notice")


def _options(sheet: _Sheet, quote: Quote, has_prices: bool) -> None:
    width, right = 3 + has_prices, int(has_prices)
    sheet.head(
        *(tr("Option"), tr("Choice"), tr("Part number"), _in_currency(tr("Price"), quote))[:width],
        right=right,
    )
    sheet.cells.freeze_panes(1, 0)
    for number, item in content.positions(quote):
        whole, with_prices = item.specification, content.shows_prices(quote, item)
        sheet.row += 1
        sheet.paragraph(content.position_title(number, item), "position")
        captions = (caption or whole.product for caption in content.picture_captions(whole))
        sheet.pictures(
            list(zip((each.data for each in whole.pictures), captions, strict=True)), 170, _PICTURE_PIXELS
        )
        found = blocks(whole, with_prices=with_prices)
        for block in found:
            sheet.paragraph(block.title, "instance")
            for section, rows in block.sections:
                sheet.paragraph(section, "section")
                for row in rows:
                    cells = (row.option, row.choice, row.part, price_cell(row.price))
                    sheet.put(*cells[:width], style="row", right=right)
            if with_prices and found[1:]:
                row = block.subtotal(whole)
                sheet.put(row.option, row.choice, None, price_cell(row.price), style="item", right=1)
        if with_prices:
            name, price = content.price_of_one(whole)
            sheet.put(name, None, None, price_cell(price), style="total", right=1)
        still_open = list(content.open_options(whole))
        sheet.paragraph(content.open_heading() * bool(still_open), "notice")
        for section, options in still_open:
            for option in options:
                sheet.put(option, section)
