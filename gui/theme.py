"""Colours, icons and the style sheet, in light and dark."""

from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from string import Template

from PySide6.QtCore import QByteArray, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from engine.base.files import shipped


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    raised: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    accent_soft: str
    good: str
    good_soft: str
    warning: str
    warning_soft: str
    danger: str
    danger_soft: str


LIGHT = Colours(
    window="#f3f5f8",
    surface="#ffffff",
    raised="#e9edf3",
    border="#d3d9e2",
    text="#1a2230",
    muted="#5d697b",
    faint="#a3adbb",
    accent="#1f5fd6",
    on_accent="#ffffff",
    accent_soft="#e4edfd",
    good="#0f7350",
    good_soft="#e1f5ec",
    warning="#8a5a00",
    warning_soft="#fdf2d8",
    danger="#b8262d",
    danger_soft="#fce8e8",
)
DARK = Colours(
    window="#14181f",
    surface="#1d232d",
    raised="#2a323f",
    border="#3a4454",
    text="#e7ebf2",
    muted="#9ba7b9",
    faint="#5c6879",
    accent="#6ea3ff",
    on_accent="#0c1526",
    accent_soft="#223554",
    good="#5fd3a5",
    good_soft="#173a2f",
    warning="#f0c060",
    warning_soft="#3d3218",
    danger="#ff8f8f",
    danger_soft="#46232a",
)


class _Theme(QObject):
    changed = Signal()
    colours = LIGHT


current = _Theme()
"""`current.colours` are those in use; whatever paints itself or holds an icon follows `current.changed`."""


def apply(app: QApplication, scheme: str = "system") -> None:
    """`scheme` is `light`, `dark` or `system`."""
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    colours = current.colours = DARK if scheme == "dark" or (scheme == "system" and system_is_dark) else LIGHT
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.surface), QColor(colours.window))
    for colour, roles in (
        (colours.surface, (role.Base, role.ToolTipBase)),
        (colours.window, (role.AlternateBase,)),
        (colours.text, (role.Text, role.WindowText, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (colours.muted, (role.PlaceholderText,)),
        (colours.accent, (role.Link, role.Accent)),
        (colours.accent_soft, (role.Highlight,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.muted))
    app.setStyle("Fusion")
    app.setPalette(palette)
    sheet = Template(shipped("resources", "style.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(colours), icons=shipped("resources", "icons").as_posix()))
    current.changed.emit()


def icon(name: str, colour: str = "") -> QIcon:
    """`resources/icons/<name>.svg` in one colour, by default the text's."""
    return _icon(name, colour or current.colours.text)


@cache
def _icon(name: str, colour: str) -> QIcon:
    result = QIcon()
    for size in (14, 16, 28, 32, *(64, 256) * (name == "kitwright")):
        result.addPixmap(drawing(name, colour, size, size))
    return result


def drawing(name: str, colour: str, size: int, width: int) -> QPixmap:
    """An icon of this size, at the left of a picture of this width."""
    pixmap = QPixmap(width, size)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        _renderer(name, colour).render(painter, QRectF(0, 0, size, size))
    return pixmap


@lru_cache(2)
def _renderer(name: str, colour: str) -> QSvgRenderer:
    source = shipped("resources", f"icons/{name}.svg").read_bytes()
    return QSvgRenderer(QByteArray(source.replace(b"currentColor", colour.encode())))
