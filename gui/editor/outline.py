"""All items of the draft under a heading for each kind, or those that a search finds."""

from collections.abc import Mapping

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter

from engine.base.messages import figure, tr
from engine.editing.draft import PRODUCT, Item
from engine.editing.values import worded
from engine.formats.toml.reading import KINDS
from gui import theme
from gui.editor.lists import PaintedList, write
from gui.editor.session import EditorSession

_ICON = 26
_READ_TO_PAINT = 20_000  # characters


class ItemTree(PaintedList):
    """A heading is an item without an id."""

    addition_wanted = Signal(str)  # a kind

    def __init__(self, session: EditorSession) -> None:
        super().__init__(tr("Outline"), 1)
        self._session = session
        self._ids: Mapping[str, list[str]] = dict(session.draft.ids)
        self._folded: set[str] = set()
        self._tones: Mapping[Item, str] = {}  # the theme's colour for each item that has a finding

    def _listed(self, kind: str) -> list[str]:
        return [] if kind in self._folded else self._ids[kind]

    def item_at(self, row: int) -> Item:
        row -= 1
        for kind in KINDS if row >= 0 else ():
            if row <= len(listed := self._listed(kind)):
                return Item(kind, listed[row - 1] if row else "")
            row -= len(listed) + 1
        return PRODUCT

    def row_of(self, item: Item) -> int:
        """-1 for one that is not listed."""
        row = 1
        for kind in KINDS:
            listed = self._listed(kind)
            if kind == item.kind:
                return row + 1 + listed.index(item.id) if item.id in listed else -1 if item.id else row
            row += len(listed) + 1
        return 0

    def show_items(self, ids: Mapping[str, list[str]], shown: Item, *, reveal: bool = False) -> None:
        if ids is self._ids and not reveal and self.current == self.row_of(shown):
            self.viewport().update(self.box_of(self.current))  # a keystroke changes no other row
            return
        self._ids = ids
        if reveal:
            self._folded.discard(shown.kind)
        self._lay_out(shown, reveal)

    def _lay_out(self, current: Item, reveal: bool) -> None:
        count = 1 + sum(1 + len(self._listed(kind)) for kind in KINDS)
        self.show_rows(count, self.row_of(current), reveal=reveal)

    def mark(self, tones: Mapping[Item, str]) -> None:
        self._tones = tones
        self.viewport().update()

    def unfold(self) -> None:
        self._folded.clear()
        self._ids = dict(self._ids)  # so that it is laid out anew

    def _fold(self, kind: str) -> None:
        self._folded ^= {kind}
        self._lay_out(Item(kind), False)

    def _remark(self, item: Item) -> str:
        draft = self._session.draft
        keys = ("label", "text", "expression") if draft.size(item) < _READ_TO_PAINT else ()
        text = next(filter(None, (worded(draft.field(item, key)) for key in keys)), None)
        if not isinstance(text, str) or text.casefold() == item.id.replace("_", " ").casefold():
            return ""
        return text

    def text_of(self, row: int) -> str:
        item = self.item_at(row)
        return f"{item.id}\n{self._remark(item)}".strip() if item.id else item.heading

    def paint_row(self, painter: QPainter, box: QRect, row: int) -> None:
        item, colours = self.item_at(row), theme.current.colours
        left = QRect(box.left() + 6, box.center().y() - 6, 14, 14)
        room = box.adjusted(_ICON, 0, -6, 0)
        if item.id:
            title, remark = item.id, self._remark(item)
        elif item == PRODUCT:
            title, remark = tr("Product"), ""
            theme.icon("document", colours.muted).paint(painter, left)
        else:
            title, remark = item.heading, figure(len(self._ids[item.kind]))
            theme.icon("folded" if item.kind in self._folded else "unfolded", colours.muted).paint(
                painter, left
            )
            theme.icon("plus", colours.accent).paint(painter, left.translated(box.width() - _ICON, 0))
        if item.id and (tone := self._tones.get(item)):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(getattr(colours, tone)))
            painter.drawEllipse(left.adjusted(4, 4, -3, -3))
        used = write(painter, room, title, colours.text, bold=not item.id) + 8
        if room.width() - used > 30:
            write(painter, room.adjusted(used, 0, 0, 0), remark, colours.muted)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = event.position().toPoint()
        item = self.item_at(row := self.rowAt(place.y()))
        if row <= 0 or item.id or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
        elif place.x() > self.viewport().width() - _ICON - 6:
            self.addition_wanted.emit(item.kind)
        else:
            self._fold(item.kind)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """A pointer that slips off the plus sign must not choose another item."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item, key = self.item_at(self.current), event.key()
        turning = Qt.Key.Key_Right if item.kind in self._folded else Qt.Key.Key_Left
        is_heading = item != PRODUCT and not item.id
        if item != PRODUCT and (
            key == turning or (is_heading and key in (Qt.Key.Key_Space, Qt.Key.Key_Return))
        ):
            self._fold(item.kind)
        else:
            super().keyPressEvent(event)
