"""A quote as a PDF document."""

import io
from collections.abc import Iterator
from datetime import UTC, date, datetime, time

from PIL import Image

from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.offers.export import content
from engine.offers.export.pages import (
    ACCENT,
    BAND,
    MARGIN,
    MUTED,
    RULE,
    PageColumn,
    Pages,
    Style,
    printable,
)
from engine.offers.parts import indented
from engine.offers.quote import Quote
from engine.pricing.bill import price_text

_WARNING, _WARNING_BAND = "#8a5a00", "#fdf2d8"
_BODY, _SMALL, _FIGURE = Style(), Style(7.5, colour=MUTED), Style(right=True)
_LOGO_WIDTH, _LOGO_HEIGHT = 60, 16


def quote_pdf(quote: Quote, progress: Progress = UNWATCHED) -> bytes:
    """The same quote always gives the same bytes."""
    pages = Pages(quote.company.paper, _texts(quote))
    _letterhead(pages, quote)
    _addressing(pages, quote)
    _options(pages, quote, progress)
    _totals(pages, quote)
    _closing(pages, quote)
    _parts(pages, quote, progress)
    _feet(pages, quote)
    pdf = pages.pdf
    pdf.set_title(printable(f"{content.heading(quote)}: {quote.product}"))
    pdf.set_author(printable(quote.company.name))
    pdf.set_creator("Kitwright")
    pdf.set_creation_date(datetime.combine(quote.day, time(), UTC))
    return bytes(pdf.output())


def _texts(quote: Quote) -> Iterator[str]:
    company, terms = quote.company, quote.terms
    yield from (quote.product, quote.currency, company.name, company.address, company.small_print)
    yield from (terms.customer, terms.address, terms.reference, terms.notes)
    yield from (f"{line.section}{line.title}{line.part}{line.unit}" for line in quote.lines)
    yield from (f"{question.section}{question.option}" for question in quote.open if not question.implied)


def _letterhead(pages: Pages, quote: Quote) -> None:
    company, top, half = quote.company, pages.y, pages.width / 2
    below = top
    if company.logo:
        with Image.open(io.BytesIO(company.logo)) as image:
            scale = min(_LOGO_WIDTH / image.width, _LOGO_HEIGHT / image.height)
            pages.pdf.image(image.convert("RGBA"), pages.left, top, image.width * scale, image.height * scale)
            below += image.height * scale
    name = Style(10 if company.logo else 13, bold=True, colour=ACCENT, right=bool(company.logo))
    sender = [(company.name, name), (company.address, Style(8, colour=MUTED, right=name.right))]
    if company.logo:
        pages.side_by_side([(pages.left + half - 15, half + 15, sender)])
    else:
        pages.side_by_side([(pages.left, pages.width, sender)])
    pages.y = max(pages.y, below)
    if pages.y > top:
        pages.fill(pages.left, pages.y + 3, pages.width, 0.4, ACCENT)
        pages.y += 8


def _addressing(pages: Pages, quote: Quote) -> None:
    terms, half = quote.terms, pages.width / 2
    pages.paragraph(content.heading(quote), Style(20, bold=True, colour=ACCENT))
    times = f"{terms.quantity:,} × " if terms.quantity > 1 else ""
    pages.paragraph(f"{times}{quote.product}", Style(11))
    pages.y += 4
    customer = [(tr("Prepared for"), _SMALL), (terms.customer, Style(10, bold=True)), (terms.address, _BODY)]
    has_customer = bool(terms.customer or terms.address)
    names, facts = [], []
    for name, fact in content.facts(quote):
        lines = pages.wrapped(content.day_text(fact) if isinstance(fact, date) else fact, half - 42, _BODY)
        names += [(text, Style(colour=MUTED)) for text in (name, *[" "] * (len(lines) - 1))]
        facts += [(line or " ", _BODY) for line in lines]
    x = pages.left + (half + 10 if has_customer else 0)
    pages.side_by_side(
        [(pages.left, half, customer * has_customer), (x, 32, names), (x + 32, half - 42, facts)]
    )
    pages.y += 5
    if quote.is_draft:
        pages.row([content.draft_notice(quote)], Style(colour=_WARNING), _WARNING_BAND)
        pages.y += 4


def _fitted(pages: Pages, title: str, texts: list[str], style: Style, most: float) -> PageColumn:
    """As wide as its longest entry needs."""
    longest = sorted(texts, key=len)[-20:]
    widths = [pages.measured(title, Style(7.5, bold=True)), *(pages.measured(t, style) for t in longest)]
    return PageColumn(title, min(max(widths) + 5, most), style)


def _options(pages: Pages, quote: Quote, progress: Progress) -> None:
    sections = list(content.sections(quote))
    rows = [row for _, section in sections for row in section]
    if not rows:
        return
    has_parts = any(row.part for row in rows)
    last = [
        _fitted(pages, tr("Part number"), [row.part for row in rows], Style(colour=MUTED), 38)
    ] * has_parts
    prices = [price_text(row.price, quote.currency) for row in rows]
    last += [_fitted(pages, tr("Price"), prices, _FIGURE, 50)] * quote.is_priced
    room = pages.width - sum(column.width for column in last)
    option = _fitted(pages, tr("Option"), [row.option for row in rows], Style(colour=MUTED), room * 0.48)
    pages.begin_table([option, PageColumn(tr("Choice"), room - option.width), *last])
    for section, inside in sections:
        if section:
            pages.row([section], Style(bold=True, colour=ACCENT), BAND)
        for row in inside:
            progress.check()
            pages.row(
                [row.option, row.choice, *[row.part] * has_parts, price_text(row.price, quote.currency)]
            )
    pages.end_table()


def _totals(pages: Pages, quote: Quote) -> None:
    rows = [(name, price_text(amount, quote.currency)) for name, amount in content.sums(quote)]
    if not rows:
        return
    strong = Style(10.5, bold=True, colour=ACCENT)
    width = max(82, *(pages.measured(f"{name}    {amount}", strong) for name, amount in rows))
    width = min(width, pages.width)
    x = pages.left + pages.width - width
    pages.y += 3
    pages.need(5 * len(rows) + 10)
    for number, (name, amount) in enumerate(rows, 1):
        style = strong if number == len(rows) else _BODY
        if style is strong:
            pages.fill(x, pages.y + 0.5, width, 8, BAND)
            pages.y += 2
        pages.line(name, x + 1.6, pages.y, width, style)
        pages.line(amount, x, pages.y, width - 1.6, Style(style.size, style.bold, style.colour, right=True))
        pages.y += style.leading + 1
    pages.y += 1.5
    pages.paragraph(content.request_notice(quote), Style(8, colour=_WARNING, right=True))


def _title(pages: Pages, text: str, room: float) -> None:
    pages.y += 6
    pages.need(room)
    pages.paragraph(text, Style(10.5, bold=True, colour=ACCENT))
    pages.y += 1.2


def _closing(pages: Pages, quote: Quote) -> None:
    if quote.is_draft:
        _title(pages, content.OPEN, 16)
        for section, options in content.open_options(quote):
            indent = 42 if section else 0
            # Wrapping takes time with the square of a paragraph's length.
            lists = [("\u00a0· ".join(options[i : i + 40]), _BODY) for i in range(0, len(options), 40)]
            heading = (pages.left, 40, [(section, Style(colour=MUTED))])
            pages.side_by_side([heading, (pages.left + indent, pages.width - indent, lists)])
            pages.y += 1
    for title, text, style in (
        (tr("Notes"), quote.terms.notes, _BODY),
        (tr("Terms"), quote.company.small_print, _SMALL),
    ):
        if text.strip():
            _title(pages, title, 16)
            pages.paragraph(text, style)


def _parts(pages: Pages, quote: Quote, progress: Progress) -> None:
    parts = quote.parts
    if not parts:
        return
    # Rather than begin with a few rows at the foot of a page, a list starts on the next.
    _title(pages, content.PARTS, min(14 + 5.4 * len(parts), 130))
    has_numbers = any(part.number for part in parts)
    first = [_fitted(pages, tr("No."), [str(len(parts))], Style(colour=MUTED, right=True), 20)]
    first += [_fitted(pages, tr("Part number"), [part.number for part in parts], _BODY, 50)] * has_numbers
    last = _fitted(pages, tr("Quantity"), list(map(content.quantity_text, parts)), _FIGURE, 45)
    room = pages.width - sum(column.width for column in (*first, last))
    pages.begin_table([*first, PageColumn(tr("Description"), room), last])
    for number, (part, text) in enumerate(indented(parts), 1):
        progress.check()
        pages.row([str(number), *[part.number] * has_numbers, text, content.quantity_text(part)])
    pages.end_table()


def _feet(pages: Pages, quote: Quote) -> None:
    pdf = pages.pdf
    count, y = pdf.pages_count, pdf.h - MARGIN + 3
    title = f"{content.heading(quote)} {quote.terms.reference}".strip()
    text = pages.shortened(" · ".join(filter(None, (title, quote.company.name))), pages.width - 35, _SMALL)
    for number in range(1, count + 1):
        pages.return_to(number)
        pages.fill(pages.left, y - 1.5, pages.width, 0.15, RULE)
        pages.line(text, pages.left, y, pages.width, _SMALL)
        pages.line(
            tr("Page {number} of {count}", number=number, count=count),
            pages.left,
            y,
            pages.width,
            Style(7.5, False, MUTED, True),
        )
