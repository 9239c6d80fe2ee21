"""How a value looks in each of its five standings: by icon, outline and lettering as well as by colour."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QIcon,
    QImageReader,
    QPainter,
    QPen,
    QPixmap,
    QPixmapCache,
    QStaticText,
)

from engine.base.messages import figure, tr
from engine.configuring.state import Standing
from engine.knowledge.variables import ON_REQUEST, Price
from gui import theme

HEIGHT = 28
_ICON, _PADDING, _GAP = 14, 8, 5
_KEPT = 1000  # lines of text


@dataclass(frozen=True)
class Look:
    icon: str
    fill: str
    border: str
    text: str
    mark: str


def look(standing: Standing) -> Look:
    c = theme.current.colours
    return {
        Standing.CHOSEN: Look("check", c.accent, c.accent, c.on_accent, c.on_accent),
        Standing.FORCED: Look("lock", c.raised, c.muted, c.text, c.text),
        Standing.SUGGESTED: Look("spark", c.good_soft, c.good, c.text, c.good),
        Standing.POSSIBLE: Look("ring", c.surface, c.border, c.text, c.muted),
        Standing.RULED_OUT: Look("barred", c.surface, c.surface, c.muted, c.muted),
    }[standing]


def standing_icon(standing: Standing) -> QIcon:
    """For a plain background."""
    style = look(standing)
    return theme.icon(style.icon, style.fill if standing is Standing.CHOSEN else style.mark)


def thumbnail(path: Path, wide: int, high: int) -> QPixmap:
    """A picture that fits this size, sharp on a dense screen. Null if the file is missing or no picture."""
    key = f"{path} {wide} {high}"
    if not QPixmapCache.find(key, picture := QPixmap()):
        reader = QImageReader(str(path))
        reader.setScaledSize(reader.size().scaled(2 * wide, 2 * high, Qt.AspectRatioMode.KeepAspectRatio))
        picture = QPixmap.fromImage(reader.read())
        picture.setDevicePixelRatio(2)
        QPixmapCache.insert(key, picture)
    return picture


def price_tag(price: Price | None) -> str:
    if price == ON_REQUEST:
        return tr("on request")
    return figure(price, "+,.2f" if price % 1 else "+,.0f").replace("-", "−") if price else ""


def width(metrics: QFontMetrics, text: str, note: str = "") -> int:
    extra = metrics.horizontalAdvance(note) + _GAP + 2 if note else 0
    return 2 * _PADDING + _ICON + _GAP + metrics.horizontalAdvance(text) + extra + 4


def draw_text(painter: QPainter, box: QRect, text: str, colour: str, font: QFont, right: bool = False) -> int:
    """One line, shortened to fit. Returns its width."""
    shown, taken, height = _set_in_type(text, box.width(), font.toString())
    painter.setFont(font)
    painter.setPen(colour)
    left = box.left() + (box.width() - taken if right else 0)
    painter.drawStaticText(left, box.top() + (box.height() - height) // 2, shown)
    return taken


def _font(description: str) -> QFont:
    (font := QFont()).fromString(description)
    return font


@lru_cache(_KEPT)
def _set_in_type(text: str, room: int, font: str) -> tuple[QStaticText, int, int]:
    """With its width and height. Most of what a click repaints has not changed, and is laid out only once."""
    metrics = QFontMetrics(_font(font))
    line = metrics.elidedText(" ".join(text.splitlines()), Qt.TextElideMode.ElideRight, room)
    shown = QStaticText(line)
    shown.setTextFormat(Qt.TextFormat.PlainText)
    return shown, metrics.horizontalAdvance(line), metrics.height()


def draw_box(
    painter: QPainter, box: QRect, fill: str, border: str, radius: int, dashed: bool = False
) -> None:
    painter.setPen(QPen(QColor(border), 1, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine))
    painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius)


def draw_chip(
    painter: QPainter, box: QRect, standing: Standing, text: str, note: str, font: QFont, radius: int = 14
) -> None:
    style = look(standing)
    is_out = standing is Standing.RULED_OUT
    border = theme.current.colours.raised if is_out else style.border
    draw_box(painter, box, style.fill, border, radius, dashed=standing is Standing.SUGGESTED)
    inside = box.adjusted(_PADDING, 0, -_PADDING, 0)
    theme.icon(style.icon, style.mark).paint(painter, inside.left(), box.center().y() - 6, _ICON, _ICON)
    inside.setLeft(inside.left() + _ICON + _GAP)
    if note:
        colour = style.text if standing is Standing.CHOSEN else theme.current.colours.muted
        inside.setWidth(inside.width() - draw_text(painter, inside, note, colour, font, right=True) - _GAP)
    lettering = QFont(font)
    lettering.setStrikeOut(is_out)
    draw_text(painter, inside, text, style.text, lettering)


def stamp_chip(painter: QPainter, box: QRect, standing: Standing, text: str, note: str, font: QFont) -> None:
    """As `draw_chip` on a bare card, from a picture that is drawn once."""
    density, surface = painter.device().devicePixelRatioF(), theme.current.colours.surface
    key = repr((box.width(), standing.name, text, note, font.toString(), density, surface))
    if not QPixmapCache.find(key, picture := QPixmap()):
        picture = QPixmap(box.size() * density)
        picture.setDevicePixelRatio(density)
        picture.fill(surface)  # on a transparent picture, text would lose its subpixel smoothing
        with QPainter(picture) as artist:
            artist.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_chip(artist, QRect(QPoint(), box.size()), standing, text, note, font)
        QPixmapCache.insert(key, picture)
    painter.drawPixmap(box.topLeft(), picture)


def draw_badge(painter: QPainter, chip: QRect, text: str, font: QFont) -> None:
    """On the chip's corner, so that a probability never moves the chips beside it."""
    colours, small = theme.current.colours, QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.78)
    small.setBold(True)
    size = _set_in_type(text, chip.width() + 100, small.toString())[1] + 10
    box = QRect(chip.right() - size + 4, chip.top() - 7, size, 14)
    draw_box(painter, box, colours.good, colours.good, 7)
    draw_text(painter, box.adjusted(5, 0, 0, 0), text, colours.surface, small)
