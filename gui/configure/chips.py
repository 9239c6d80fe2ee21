"""How a value looks in each of its five standings: by icon, outline and lettering as well as by colour."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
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
)

from engine.base.messages import figure, tr
from engine.configuring.state import Standing
from engine.knowledge.variables import ON_REQUEST, Price
from gui import theme

HEIGHT = 28
_ICON, _PADDING, _GAP = 14, 8, 5
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine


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
    metrics = QFontMetrics(font)
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    taken = metrics.horizontalAdvance(shown)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(box.adjusted(box.width() - taken if right else 0, 0, 2, 0), _LEFT, shown)
    return taken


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


def draw_badge(painter: QPainter, chip: QRect, text: str, font: QFont) -> None:
    """On the chip's corner, so that a probability never moves the chips beside it."""
    colours, small = theme.current.colours, QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.78)
    small.setBold(True)
    size = QFontMetrics(small).horizontalAdvance(text) + 10
    box = QRect(chip.right() - size + 4, chip.top() - 7, size, 14)
    draw_box(painter, box, colours.good, colours.good, 7)
    draw_text(painter, box.adjusted(5, 0, 0, 0), text, colours.surface, small)
