"""Text with links to the places that it speaks of. Users' words are escaped."""

from collections.abc import Iterable, Sequence
from html import escape

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QScrollArea, QSizePolicy, QWidget

from engine.base.messages import tr
from engine.editing.draft import Item
from gui import theme
from gui.tab_order import move_focus

_LONGEST = 600

Piece = str | tuple[str, Item | int | None]
"""Plain text, or text that leads to an item or a line."""

Paragraph = tuple[str, Sequence[Piece]]
"""Its tone is one of the theme's colours."""


class Notes(QLabel):
    followed = Signal(object)

    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.setMinimumWidth(100)
        self.places: list[Item | int] = []
        self.plain = ""
        self._paragraphs: list[Paragraph] = []
        self.linkActivated.connect(lambda number: self.followed.emit(self.places[int(number)]))
        theme.current.changed.connect(self._write)

    def say(self, paragraphs: Iterable[Paragraph]) -> None:
        self._paragraphs = [paragraph for paragraph in paragraphs if any(paragraph[1])]
        self._write()

    def focusNextPrevChild(self, next: bool) -> bool:
        """Qt goes from link to link, but never back past one with which the text begins."""
        if not next and self.selectionStart() == 0:
            self.setSelection(0, 0)
            return move_focus(self.window(), forwards=False)
        return super().focusNextPrevChild(next)

    def _write(self) -> None:
        colours, markup, plain = theme.current.colours, [], []
        self.places = []
        for tone, pieces in self._paragraphs:
            markup.append(f'<p style="margin: 0 0 5px 0; color: {getattr(colours, tone)}">')
            for piece in pieces:
                text, place = (piece, None) if isinstance(piece, str) else piece
                plain.append(text)
                text = escape(text[:_LONGEST] + "…" * (len(text) > _LONGEST))
                if place is not None:
                    style = f"color: {colours.accent}; text-decoration: none"
                    text = f'<a href="{len(self.places)}" style="{style}">{text}</a>'
                    self.places.append(place)
                markup.append(text)
            markup.append("</p>")
            plain.append("\n")
        self.plain = "".join(plain)
        self.setText("".join(markup))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if self.places else Qt.FocusPolicy.ClickFocus)


def linked(places: list[tuple[str, Item]], most: int) -> list[Piece]:
    pieces: list[Piece] = [piece for place in places[:most] for piece in (", ", place)]
    return [*pieces[1:], " " + tr("and {more:,} more", more=len(places) - most) if len(places) > most else ""]


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setWidget(content)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
    return area
