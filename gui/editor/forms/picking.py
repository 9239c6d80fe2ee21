"""Names offered under a field as they are typed. Unlike a combo box, it costs nothing until it is used."""

from collections.abc import Callable, Sequence
from itertools import islice

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from engine.editing.completing import matching
from gui import theme

_ROWS = 8
_MOST = 300


class Suggestions(QObject):
    """A list that floats in the field's window, while the field keeps the focus."""

    chosen = Signal(str)

    def __init__(self, field: QWidget) -> None:
        super().__init__(field)
        self._field = field
        self.list: QListWidget | None = None
        field.installEventFilter(self)

    def offer(self, words: Sequence[str], under: QRect, *, first: bool) -> None:
        """With `first`, Enter takes the first word without its being chosen."""
        if not words:
            self.close()
            return
        window = self._field.window()
        if (view := self.list) is None:
            view = self.list = QListWidget(window)
            view.setUniformItemSizes(True)
            view.setProperty("role", "suggestions")
            view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            view.itemClicked.connect(lambda item: self._choose(item.text()))
        view.clear()
        view.addItems(words)
        view.setCurrentRow(0 if first else -1)
        longest = view.fontMetrics().horizontalAdvance(max(words, key=len)[:80]) + 36
        view.resize(max(under.width(), longest, 160), view.sizeHintForRow(0) * min(len(words), _ROWS) + 6)
        corner = self._field.mapTo(window, under.bottomLeft()) + QPoint(0, 3)
        if corner.y() + view.height() > window.height():
            corner -= QPoint(0, view.height() + under.height() + 5)
        view.move(min(corner.x(), window.width() - view.width()), corner.y())
        view.show()
        view.raise_()

    def close(self) -> None:
        if self.list is not None:
            self.list.hide()
            self.list.deleteLater()
            self.list = None

    def _choose(self, word: str) -> None:
        self.close()
        self.chosen.emit(word)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (view := self.list) is None:
            return False
        if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):
            self.close()
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent):
            key, place = event.key(), view.currentRow()
            if key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
                view.setCurrentRow(
                    (place + 1 if key == Qt.Key.Key_Down else max(place, 0) - 1) % view.count()
                )
                return True
            if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab) and place >= 0:
                self._choose(view.item(place).text())
                return key != Qt.Key.Key_Tab or not isinstance(watched, QLineEdit)
            if key in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self.close()
                return key == Qt.Key.Key_Escape
        return False


class Picker(QLineEdit):
    """Takes any text; `choices` are only offered. One that `lists` adds each to those before it."""

    picked = Signal()

    def __init__(self, name: str, choices: Callable[[], Sequence[str]], placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self.setAccessibleName(name)
        self.choices, self.lists, self.completes = choices, False, True
        self.suggestions = Suggestions(self)
        arrow = self.addAction(
            theme.icon("unfolded", theme.LIGHT.faint), QLineEdit.ActionPosition.TrailingPosition
        )
        arrow.triggered.connect(self._toggle)
        self.textEdited.connect(self._narrow)
        self.suggestions.chosen.connect(self._take)
        self.editingFinished.connect(self._finish)

    def _parts(self) -> tuple[str, str]:
        head, comma, last = self.text().rpartition(", ") if self.lists else ("", "", self.text())
        return head + comma, last

    def _toggle(self) -> None:
        self.setFocus()
        if self.suggestions.list is None:
            taken = self.text().split(", ") if self.lists else ()
            words = list(islice((word for word in self.choices() if word not in taken), _MOST))
            self.suggestions.offer(words, self.rect(), first=False)
        else:
            self.suggestions.close()

    def _narrow(self) -> None:
        typed = self._parts()[1].strip()
        words = matching(self.choices(), typed.casefold())
        words.sort(key=lambda word: word != typed)
        self.suggestions.offer(words * (words != [typed]), self.rect(), first=self.completes and bool(typed))

    def _take(self, word: str) -> None:
        head, last = self._parts()
        if self.lists and last and (not self.isModified() or last.casefold() not in word.casefold()):
            head = f"{head}{last}, "
        self.setText(head + word)
        self.picked.emit()

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.picked.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton and not self.hasSelectedText():
            self._toggle()
            if not self.lists:
                self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down:
            self._toggle()
        else:
            super().keyPressEvent(event)
