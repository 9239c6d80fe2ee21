"""A quote, or its parts list, as a PDF document. The same quote always gives the same bytes."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time

from engine.base.messages import figure, speaking, tr
from engine.base.progress import UNWATCHED, Progress
from engine.offers.export import content
from engine.offers.export.options import OptionRow, blocks
from engine.offers.export.pages import (
    ACCENT,
    BAND,
    MARGIN,
    MUTED,
    RULE,
    PageColumn,
    Pages,
    Paragraphs,
    Style,
    printable,
)
from engine.offers.languages import speech_of
from engine.offers.parts import indented, parts_list
from engine.offers.quote import Quote, QuotedItem
from engine.offers.specification import Specification
from engine.text.dates import day_text

_WARNING, _WARNING_BAND = "#8a5a00", "#fdf2d8"
_BODY, _SMALL, _FIGURE, _QUIET = Style(), Style(7.5, colour=MUTED), Style(right=True), Style(colour=MUTED)
_LOGO_WIDTH, _LOGO_HEIGHT = 60, 16
_PICTURE_WIDTH, _PICTURE_HEIGHT = 40, 26
_KEPT_TOGETHER = 150  # a position that is no taller than this does not break across pages


def quote_pdf(quote: Quote, progress: Progress = UNWATCHED) -> bytes:
    pages = Pages(quote.company.paper, _texts(quote, is_for_customer=True))
    with speaking(speech_of(quote.terms.language)):
        _letterhead(pages, quote)
        _addressing(pages, quote, content.heading(quote), content.facts(quote))
        _overview(pages, quote)
        _totals(pages, quote)
        _passage(pages, tr("Notes"), quote.terms.notes, _BODY)
        _passage(pages, tr("Terms"), content.small_print(quote), _SMALL)
        for number, item in content.positions(quote):
            _position(pages, quote, number, item, progress)
        return _finished(pages, quote, content.full_title(quote))


def parts_pdf(quote: Quote, progress: Progress = UNWATCHED) -> bytes:
    pages = Pages(quote.company.paper, _texts(quote, is_for_customer=False))
    with speaking(speech_of(quote.terms.language)):
        _letterhead(pages, quote)
        _addressing(pages, quote, content.parts_heading(), content.facts(quote, is_for_customer=False))
        _parts(pages, quote, progress)
        _passage(pages, tr("Positions"), "\n".join(content.built(quote)), _BODY)
        return _finished(pages, quote, content.full_title(quote, content.parts_heading()))


def _texts(quote: Quote, *, is_for_customer: bool) -> Iterator[str]:
    company, terms = quote.company, quote.terms
    yield from (quote.number, quote.currency, company.name, company.address, content.small_print(quote))
    yield from (terms.customer, terms.address, terms.reference, terms.notes)
    for item in quote.items:
        yield from (item.title, item.terms.note)
        yield from (each.title + each.plural for each in item.specification.instances)
        lines = (line for line in item.specification.lines if not (line.hidden and is_for_customer))
        yield from (f"{line.section}{line.title}{line.part}{line.unit}" for line in lines)
        yield from (f"{each.section}{each.option}" for each in item.specification.open if not each.implied)


def _letterhead(pages: Pages, quote: Quote) -> None:
    company, top, half = quote.company, pages.y, pages.width / 2
    below = top + (pages.picture(company.logo, pages.left, _LOGO_WIDTH, _LOGO_HEIGHT) if company.logo else 0)
    name = Style(10 if company.logo else 13, bold=True, colour=ACCENT, right=bool(company.logo))
    sender = [(company.name, name), (company.address, Style(8, colour=MUTED, right=name.right))]
    indent = half - 15 if company.logo else 0
    pages.side_by_side([(pages.left + indent, pages.width - indent, sender)])
    pages.y = max(pages.y, below)
    if pages.y > top:
        pages.fill(pages.left, pages.y + 3, pages.width, 0.4, ACCENT)
        pages.y += 8


def _addressing(pages: Pages, quote: Quote, heading: str, facts: list[tuple[str, str | date]]) -> None:
    terms, half = quote.terms, pages.width / 2
    pages.paragraph(heading, Style(20, bold=True, colour=ACCENT))
    pages.paragraph(content.revision_text(quote), Style(11))
    pages.y += 4
    customer = [(tr("Prepared for"), _SMALL), (terms.customer, Style(10, bold=True)), (terms.address, _BODY)]
    has_customer = bool(terms.customer or terms.address)
    indent = max(pages.measured(name, _BODY) for name, _ in facts) + 5
    room, names, values = half - indent, [], []
    for name, fact in facts:
        lines = pages.wrapped(day_text(fact) if isinstance(fact, date) else fact, room, _BODY)
        names += [(text, _QUIET) for text in (name, *[" "] * (len(lines) - 1))]
        values += [(line or " ", _BODY) for line in lines]
    x = pages.left + (half if has_customer else 0)
    pages.side_by_side(
        [(pages.left, half - 6, customer * has_customer), (x, indent, names), (x + indent, room, values)]
    )
    pages.y += 6
    if quote.is_draft:
        pages.row([content.draft_notice(quote)], Style(colour=_WARNING), _WARNING_BAND)
        pages.y += 4


def _fitted(pages: Pages, title: str, texts: list[str], style: Style, most: float) -> PageColumn:
    """As wide as its longest entry needs."""
    longest = sorted(texts, key=len)[-20:]
    widths = [pages.measured(title, Style(7.5, bold=True)), *(pages.measured(t, style) for t in longest)]
    return PageColumn(title, min(max(widths) + 5, most), style)


def _overview(pages: Pages, quote: Quote) -> None:
    def amount(row: content.OverviewRow) -> str:
        text = content.price_text(row.amount, quote.currency)
        return f"({text})" if text and row.is_alternative else text

    rows = list(content.overview(quote))
    figures = {tr("Quantity"): [figure(row.quantity) if row.quantity else "" for row in rows]}
    if quote.is_priced:
        if content.has_several_rates(quote):
            figures[tr("Tax")] = [
                "" if row.tax_rate is None else content.percent_text(row.tax_rate) for row in rows
            ]
        figures[tr("Unit price")] = [content.price_text(row.unit_price, quote.currency) for row in rows]
        figures[tr("Amount")] = list(map(amount, rows))
    first = _fitted(pages, tr("Pos."), [str(len(quote.items))], _QUIET, 20)
    last = [_fitted(pages, title, texts, _FIGURE, 45) for title, texts in figures.items()]
    room = pages.width - sum(column.width for column in (first, *last))
    pages.begin_table([first, PageColumn(tr("Description"), room), *last])
    for place, row in enumerate(rows):
        title = Style(bold=True) if row.number else _BODY
        words: Paragraphs = [(row.title, title), *((remark, _SMALL) for remark in row.remarks)]
        goes_on = place + 1 < len(rows) and not rows[place + 1].number
        cells: list[str | Paragraphs] = [
            str(row.number or ""),
            words,
            *(texts[place] for texts in figures.values()),
        ]
        pages.row(
            cells,
            _QUIET if row.is_alternative else None,
            is_ruled=not goes_on,
            padding=1.2 if row.number else 0.65,
        )
    pages.end_table()


def _totals(pages: Pages, quote: Quote) -> None:
    rows = [(name, content.price_text(amount, quote.currency)) for name, amount in content.quote_sums(quote)]
    strong = Style(10.5, bold=True, colour=ACCENT)
    styles = [*[_BODY] * (len(rows) - 1), strong][: len(rows)]
    widths = (pages.measured("      ".join(row), style) for row, style in zip(rows, styles, strict=True))
    width = min(max([82, *widths]), pages.width)
    x = pages.left + pages.width - width
    pages.y += 3
    pages.need(5 * len(rows) + 10)
    for (name, amount), style in zip(rows, styles, strict=True):
        if style is strong:
            pages.fill(x, pages.y + 0.5, width, 8, BAND)
            pages.y += 2
        pages.line(name, x + 1.6, pages.y, width, style)
        pages.line(amount, x, pages.y, width - 1.6, replace(style, right=True))
        pages.y += style.leading + 1
    pages.y += 1.5
    for notice in content.notices(quote):
        pages.paragraph(notice, Style(8, colour=_WARNING, right=True))


def _title(pages: Pages, text: str, room: float) -> None:
    pages.y += 6
    pages.need(room)
    pages.paragraph(text, Style(10.5, bold=True, colour=ACCENT))
    pages.y += 1.2


def _passage(pages: Pages, title: str, text: str, style: Style) -> None:
    if text.strip():
        _title(pages, title, 16)
        pages.paragraph(text, style)


def _position(pages: Pages, quote: Quote, number: int, item: QuotedItem, progress: Progress) -> None:
    whole, with_prices = item.specification, content.shows_prices(quote, item)
    found = blocks(whole, with_prices=with_prices)
    sections, rows = (
        [each for block in found for each in block.sections],
        [x for block in found for x in block.rows],
    )
    pictures = (_PICTURE_HEIGHT + 7) * bool(whole.pictures)
    height = 18 + pictures + 5.3 * len(rows) + 6.2 * sum(bool(section) for section, _ in sections)
    pages.y += 2
    _title(pages, content.position_title(number, item), height if height < _KEPT_TOGETHER else 45 + pictures)
    _pictures(pages, whole)
    if found:
        has_parts, (name, price) = any(row.part for row in rows), content.price_of_one(whole)
        prices = [content.price_text(row.price, quote.currency) for row in rows] if with_prices else []
        total = content.price_text(price, quote.currency)
        last = [_fitted(pages, tr("Part number"), [row.part for row in rows], _QUIET, 38)] * has_parts
        last += [_fitted(pages, tr("Price"), [*prices, f"{total}000"], _FIGURE, 50)] * with_prices
        room = pages.width - sum(column.width for column in last)
        option = _fitted(pages, tr("Option"), [row.option for row in rows], _QUIET, room * 0.52)
        option = replace(option, width=max(option.width, room * 0.4))
        pages.begin_table([option, PageColumn(tr("Choice"), room - option.width), *last])

        def cells(row: OptionRow) -> list[str]:
            return [
                row.option,
                row.choice,
                *[row.part] * has_parts,
                content.price_text(row.price, quote.currency),
            ]

        for block in found:
            if block.title:
                pages.y += 2
                pages.need(30)
                pages.row([block.title], Style(9.5, bold=True, colour=ACCENT), RULE)
            for section, inside in block.sections:
                if section:
                    pages.row([section], Style(bold=True, colour=ACCENT), BAND)
                for row in inside:
                    progress.check()
                    pages.row(cells(row))
            if with_prices and found[1:]:
                pages.row(cells(block.subtotal(whole)), Style(bold=True), padding=1.2)
        if with_prices:
            pages.row([name, "", *[""] * has_parts, total], Style(bold=True), is_ruled=False, padding=1.2)
        pages.end_table()
    _still_open(pages, whole)


def _pictures(pages: Pages, whole: Specification) -> None:
    if not whole.pictures:
        return
    places = [pages.left + place * (_PICTURE_WIDTH + 4) for place in range(len(whole.pictures))]
    pages.y += 1
    pages.y += 1 + max(
        pages.picture(each.data, x, _PICTURE_WIDTH, _PICTURE_HEIGHT)
        for each, x in zip(whole.pictures, places, strict=True)
    )
    captions = zip(places, content.picture_captions(whole), strict=True)
    pages.side_by_side([(x, _PICTURE_WIDTH, [(caption, _SMALL)]) for x, caption in captions])
    pages.y += 2


def _still_open(pages: Pages, whole: Specification) -> None:
    if not (still_open := list(content.open_options(whole))):
        return
    pages.y += 3
    pages.need(14)
    pages.paragraph(content.open_heading(), Style(bold=True, colour=_WARNING))
    for section, options in still_open:
        indent = 42 if section else 0
        names = [("\u00a0· ".join(options), _BODY)]
        pages.side_by_side(
            [(pages.left, 40, [(section, _QUIET)]), (pages.left + indent, pages.width - indent, names)]
        )
        pages.y += 1


def _parts(pages: Pages, quote: Quote, progress: Progress) -> None:
    parts = parts_list(quote)
    has_numbers, has_positions = any(part.number for part in parts), len(content.built(quote)) > 1
    first = [_fitted(pages, tr("No."), [str(len(parts))], replace(_QUIET, right=True), 20)]
    first += [_fitted(pages, tr("Part number"), [part.number for part in parts], _BODY, 50)] * has_numbers
    last = [
        _fitted(pages, tr("Positions"), list(map(content.positions_text, parts)), _QUIET, 36)
    ] * has_positions
    last += [_fitted(pages, tr("Quantity"), list(map(content.quantity_text, parts)), _FIGURE, 45)]
    room = pages.width - sum(column.width for column in (*first, *last))
    pages.begin_table([*first, PageColumn(tr("Description"), room), *last])
    for number, (part, text) in enumerate(indented(parts), 1):
        progress.check()
        needed_by = [content.positions_text(part)] * has_positions
        pages.row([str(number), *[part.number] * has_numbers, text, *needed_by, content.quantity_text(part)])
    pages.end_table()


def _finished(pages: Pages, quote: Quote, title: str) -> bytes:
    pdf = pages.pdf
    count, y = pdf.pages_count, pdf.h - MARGIN + 3
    text = pages.shortened(" · ".join(filter(None, (title, quote.company.name))), pages.width - 35, _SMALL)
    for number in range(1, count + 1):
        pages.return_to(number)
        pages.fill(pages.left, y - 1.5, pages.width, 0.15, RULE)
        pages.line(text, pages.left, y, pages.width, _SMALL)
        page = tr("Page {number} of {count}", number=number, count=count)
        pages.line(page, pages.left, y, pages.width, replace(_SMALL, right=True))
    pdf.set_title(printable(title))
    pdf.set_author(printable(quote.company.name))
    pdf.set_creator("Kitwright")
    pdf.set_lang(quote.terms.language.replace("_", "-"))
    pdf.set_creation_date(datetime.combine(quote.day, time(), UTC))
    return bytes(pdf.output())
