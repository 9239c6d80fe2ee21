"""Pages with plain text in any script, and tables that run across them."""

import io
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from fpdf import FPDF, Align
from fpdf.enums import MethodReturnValue
from fpdf.fonts import TTFFont
from PIL import Image

from engine.offers.export.fonts import fallback_fonts, main_font

MARGIN, FOOT = 18.0, 20.0  # in millimetres, like all lengths here
INK, MUTED, ACCENT, RULE, BAND = "#1a2230", "#5d697b", "#1d3557", "#d3d9e2", "#eef2f7"

_PADDING = 1.6
_FAMILY = "main"
_SIMPLE = re.compile("[ -~\\xa0-\\u024fΑ-Ωα-ωЀ-џ\\u2010-\\u2027\\u202f›€−]*")


@dataclass(frozen=True)
class Style:
    size: float = 8.5
    bold: bool = False
    colour: str = INK
    right: bool = False

    @property
    def leading(self) -> float:
        return self.size * 0.47


Paragraphs = list[tuple[str, Style]]
_Placed = tuple[float, float, float, str, Style]  # a line's top, x and width, its text and its style


@dataclass(frozen=True)
class PageColumn:
    title: str
    width: float
    style: Style = Style()


def printable(text: str) -> str:
    """Composed, and without the control characters that no font has."""
    if text.isascii() and text.isprintable():
        return text
    text = unicodedata.normalize("NFC", "\n".join(text.replace("\t", " ").splitlines()))
    return "".join(c for c in text if c == "\n" or unicodedata.category(c) not in ("Cc", "Cs"))


def _is_simple(text: str) -> bool:
    """Needs neither shaping nor reordering, which make a page several times slower."""
    return _SIMPLE.fullmatch(text) is not None


def _is_right_to_left(text: str) -> bool:
    """As its first letter is."""
    return (
        next((kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L"
    )


class Pages:
    """`y` is where the next thing goes."""

    def __init__(self, paper: str, texts: Iterable[str]) -> None:
        """`texts` holds every character that will be printed."""
        self.pdf = pdf = FPDF(format=paper)
        pdf.alias_nb_pages(None)  # type: ignore[arg-type]  # or "{nb}" in a name would become a number
        pdf.set_auto_page_break(False)
        pdf.c_margin = 0
        for bold in (False, True):
            pdf.add_font(_FAMILY, "B" * bold, main_font(bold))
        self._add_fallbacks(set(printable(" ".join(set(unicodedata.normalize("NFC", " ".join(texts)))))))
        self.left, self.width, self.y = MARGIN, pdf.w - 2 * MARGIN, MARGIN
        self._style: Style | None = None
        self._columns: Sequence[PageColumn] = ()

        # Of each character in the regular and the bold font, in thousandths of the size.
        self._widths = [font.cw for font in pdf.fonts.values() if isinstance(font, TTFFont)]
        pdf.add_page()

    def _add_fallbacks(self, characters: set[str]) -> None:
        maps = [font.cmap for font in self.pdf.fonts.values() if isinstance(font, TTFFont)]
        lacking = {c for c in characters - {"\n"} if any(ord(c) not in cmap for cmap in maps)}
        # Joiners and variation selectors steer the shaping, and have no shape of their own.
        visible = {c for c in lacking if unicodedata.category(c) != "Cf" and not "\ufe00" <= c <= "\ufe0f"}
        only_regular = {c for c in visible if ord(c) in maps[0]}
        fonts = [main_font(bold=False)] * bool(only_regular) + fallback_fonts(visible - only_regular)
        for number, path in enumerate(fonts):
            self.pdf.add_font(f"fallback{number}", "", path)
        self.pdf.set_fallback_fonts([f"fallback{number}" for number in range(len(fonts))], exact_match=False)

    def _use(self, style: Style, text: str) -> None:
        if style != self._style:
            self.pdf.set_font(_FAMILY, "B" * style.bold, style.size)
            self.pdf.set_text_color(style.colour)
            self._style = style
        if (needs_shaping := not _is_simple(text)) != bool(self.pdf.text_shaping):
            self.pdf.set_text_shaping(needs_shaping)

    def measured(self, text: str, style: Style) -> float:
        if _is_simple(text):
            return (
                sum(map(self._widths[style.bold].__getitem__, map(ord, text)))
                * style.size
                / self.pdf.k
                / 1000
            )
        self._use(style, text)
        return self.pdf.get_string_width(printable(text))

    def wrapped(self, text: str, width: float, style: Style) -> list[str]:
        lines: list[str] = []
        for line in printable(text).splitlines():
            if self.measured(line, style) <= width:
                lines.append(line)
            elif _is_simple(line):
                lines += self._broken(line, width, style)
            else:
                output = MethodReturnValue.LINES
                lines += self.pdf.multi_cell(width, 1, line, align=Align.L, dry_run=True, output=output)  # type: ignore[arg-type]
        return lines

    def _broken(self, text: str, width: float, style: Style) -> Iterator[str]:
        """At the last space that fits, or else within a word. fpdf's way takes time with the square."""
        ends = list(accumulate(map(self._widths[style.bold].__getitem__, map(ord, text)), initial=0))
        room, start = width * 1000 * self.pdf.k / style.size, 0
        while start < len(text):
            end = max(bisect_right(ends, ends[start] + room) - 1, start + 1)
            space = text.rfind(" ", start + 1, end + 1) if end < len(text) else -1
            yield text[start : end if space < 0 else space]
            start = end if space < 0 else space + 1

    def _set(self, text: str, width: float, style: Style) -> Iterator[tuple[str, Style]]:
        """Line by line. A right-to-left paragraph that wraps is flush right, where its reader starts."""
        for paragraph in printable(text).splitlines():
            lines = self.wrapped(paragraph, width, style) or [""]
            look = replace(style, right=True) if lines[1:] and _is_right_to_left(paragraph) else style
            yield from ((line, look) for line in lines)

    def line(self, text: str, x: float, y: float, width: float, style: Style) -> None:
        """One line, which fits."""
        if not text:
            return
        self._use(style, text)
        if self.pdf.text_shaping:
            self.pdf.set_xy(x, y)
            self.pdf.cell(width, style.leading, text, align=Align.R if style.right else Align.L)
        else:
            indent = width - self.measured(text, style) if style.right else 0
            self.pdf.text(x + indent, y + style.leading / 2 + 0.3 * self.pdf.font_size, text)

    def shortened(self, text: str, width: float, style: Style) -> str:
        first, *rest = self.wrapped(" ".join(text.split()), width - 4, style) or [""]
        return f"{first}…" if rest else first

    def fill(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.pdf.set_fill_color(colour)
        self.pdf.rect(x, y, width, height, "F")

    def picture(self, data: bytes, x: float, width: float, height: float) -> float:
        """As large as fits into this room below `y`. Returns its height."""
        with Image.open(io.BytesIO(data)) as image:
            scale = min(width / image.width, height / image.height)
            self.pdf.image(io.BytesIO(data), x, self.y, image.width * scale, image.height * scale)
            return image.height * scale

    def need(self, height: float) -> None:
        """Turns the page unless this much room is left, and repeats the head of a running table."""
        if self.y + height > self.pdf.h - FOOT and self.y > 2 * MARGIN:
            self.pdf.add_page()
            self.y = MARGIN
            if self._columns:
                self._head()

    def return_to(self, page: int) -> None:
        self.pdf.page = page
        self.pdf.current_font_is_set_on_page = False

    def side_by_side(self, blocks: Sequence[tuple[float, float, Paragraphs]]) -> None:
        """Each block has its x, its width and its paragraphs. Even the longest may cross pages."""
        self._print([line for block in blocks for line in self._placed(*block)])

    def _placed(self, x: float, width: float, paragraphs: Paragraphs) -> Iterator[_Placed]:
        top = 0.0
        for text, style in paragraphs:
            for line, look in self._set(text, width, style):
                yield top, x, width, line, look
                top += style.leading

    def _print(self, placed: list[_Placed]) -> None:
        start, bottom = self.y, 0.0
        for top, x, width, line, style in sorted(placed, key=lambda item: item[0]):
            self.y = start + top
            self.need(style.leading)
            start, bottom = self.y - top, max(bottom, top + style.leading)
            self.line(line, x, self.y, width, style)
        self.y = start + bottom

    def paragraph(self, text: str, style: Style) -> None:
        self.side_by_side([(self.left, self.width, [(text, style)])])

    def begin_table(self, columns: Sequence[PageColumn]) -> None:
        self.need(24)
        self._columns = columns
        self._head()

    def end_table(self) -> None:
        self._columns = ()

    def _head(self) -> None:
        style = Style(7.5, bold=True, colour="#ffffff")
        self.row([column.title for column in self._columns], style, ACCENT)

    def row(
        self,
        cells: Sequence[str | Paragraphs],
        style: Style | None = None,
        band: str = "",
        *,
        is_ruled: bool = True,
        padding: float = 0.65,
    ) -> None:
        """A single cell spans the table. A heading, which has a `band`, stays with the row below it."""
        columns = self._columns if len(cells) > 1 else [PageColumn("", self.width)]
        x, placed = self.left, list[_Placed]()
        for column, cell in zip(columns, cells, strict=False):
            look = replace(style, right=column.style.right) if style else column.style
            if cell:
                paragraphs = [(cell, look)] if isinstance(cell, str) else cell
                placed += self._placed(x + _PADDING, column.width - 2 * _PADDING, paragraphs)
            x += column.width
        padding = 1.1 if band else padding
        height = max((top + look.leading for top, _, _, _, look in placed), default=0) + 2 * padding
        self.need(min(height, 60) + (10 if band else 0))
        if band:
            self.fill(self.left, self.y, self.width, height, band)
        self.y += padding
        self._print(placed)
        self.y += padding
        if is_ruled and not band:
            self.fill(self.left, self.y - 0.12, self.width, 0.12, RULE)
