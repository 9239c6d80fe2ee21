"""A grid that is worked like a spreadsheet: type, paste, and an empty last row for what is new."""

import csv
import io
from collections.abc import Sequence

from PySide6.QtCore import QAbstractItemModel, QAbstractTableModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QHeaderView,
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from engine.base.errors import InputError
from engine.base.spreadsheets import inert
from gui import theme
from gui.controls import Button, action, tip
from gui.editor.forms.picking import Picker
from gui.editor.lists import TOP, Index
from gui.editor.session import Session

_Role = Qt.ItemDataRole
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class Cells(QAbstractTableModel):
    """Its rows are never reset, so the cursor and an open cell outlast each edit."""

    invitation = ""  # in the empty last row

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.titles: Sequence[str] = ()
        self.filled = 0
        self._size = [1, 0]

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def enter(self, row: int, column: int, text: str) -> None:
        raise NotImplementedError

    def paste(self, row: int, column: int, text: str) -> None:
        raise NotImplementedError

    def empty(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        raise NotImplementedError

    def remove(self, rows: Sequence[int]) -> None:
        raise NotImplementedError

    def duplicate(self, rows: Sequence[int]) -> None:
        raise NotImplementedError

    def move(self, row: int, to: int) -> None:
        raise NotImplementedError

    def fault(self, row: int, column: int) -> str:
        return ""

    def choices(self, column: int) -> Sequence[str]:
        return ()

    def reshape(self, filled: int, titles: Sequence[str]) -> None:
        self.filled, self.titles = filled, titles
        changes = (
            (self.beginInsertRows, self.endInsertRows, self.beginRemoveRows, self.endRemoveRows),
            (self.beginInsertColumns, self.endInsertColumns, self.beginRemoveColumns, self.endRemoveColumns),
        )
        for axis, new in enumerate((filled + 1, len(titles))):
            if (old := self._size[axis]) != new:
                begin, end = changes[axis][:2] if new > old else changes[axis][2:]
                begin(TOP, min(old, new), max(old, new) - 1)
                self._size[axis] = new
                end()
        if titles:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(titles) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(filled, len(titles) - 1))

    def rowCount(self, parent: Index = TOP) -> int:
        return self._size[0]

    def columnCount(self, parent: Index = TOP) -> int:
        return self._size[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.titles[section] if section < len(self.titles) else ""
        return str(section + 1) if section < self.filled else "+"

    def has(self, index: Index) -> bool:
        return index.row() < self.filled and index.column() < len(self.titles)

    def data(self, index: Index, role: int = 0) -> object:
        if role in (0, 2):  # to show and to edit; as numbers, since painting asks for a dozen roles a cell
            if self.has(index):
                return self.text(index.row(), index.column())
            return self.invitation if role == 0 and not index.column() else ""
        if role in (3, 8, 9):  # tool tip, background, foreground
            colours = theme.current.colours
            if not self.has(index):
                return QColor(colours.muted) if role == 9 else None
            if fault := self.fault(index.row(), index.column()):
                return {3: tip(fault), 8: QColor(colours.danger_soft), 9: QColor(colours.danger)}[role]
        return None


class _Typing(QStyledItemDelegate):
    def __init__(self, cells: Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit()
        if choices := self._cells.choices(index.column()):
            editor = Picker("Cell", lambda: choices)
            editor.lists, editor.completes = False, False
        editor.setParent(parent)
        editor.setText(str(index.data(_Role.EditRole)))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """It has its text from the start, and an earlier edit that arrives now must not replace it."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.text() != index.data(_Role.EditRole):
            try:
                self._cells.enter(index.row(), index.column(), editor.text())
            except InputError as error:
                self._cells.session.refuse(error)


class CellView(QTableView):
    def __init__(self, name: str, cells: Cells) -> None:
        super().__init__(wordWrap=False)
        self.cells = cells
        self.setAccessibleName(name)
        self.setModel(cells)
        self.setItemDelegate(_Typing(cells))
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(150)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
        self.paste = Button("Paste", self._paste, role="flat", hint="Cells from a spreadsheet (Ctrl+V)")
        self.copy_rows = Button("", self._duplicate, icon="copy", role="flat", hint="Duplicate rows (Ctrl+D)")
        self.up = Button("", lambda: self._move(-1), icon="up", role="flat", hint="Move the row up (Alt+Up)")
        self.down = Button(
            "", lambda: self._move(1), icon="down", role="flat", hint="Move the row down (Alt+Down)"
        )
        self.delete = Button("", self._remove, icon="trash", role="flat", hint="Delete rows (Ctrl+−)")
        self.buttons = (self.paste, self.copy_rows, self.up, self.down, self.delete)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        keys = QKeySequence.StandardKey
        for entry in (
            action(self, "&Copy", self._copy, keys.Copy),
            action(self, "&Paste", self._paste, keys.Paste),
            action(self, "C&lear", self._empty, keys.Delete),
            action(self, "D&uplicate rows", self._duplicate, "Ctrl+D"),
            action(self, "Move up", lambda: self._move(-1), "Alt+Up"),
            action(self, "Move down", lambda: self._move(1), "Alt+Down"),
            action(self, "&Delete rows", self._remove, "Ctrl+-"),
        ):
            entry.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.addAction(entry)
        self.selectionModel().selectionChanged.connect(self._enable)
        self._enable()

    def start_over(self) -> None:
        self.selectionModel().clear()
        self.scrollToTop()

    def _selected(self) -> tuple[list[int], list[int]]:
        """From the selection's ranges, as a list of all its cells may be very long."""
        rows, columns = set[int](), set[int]()
        for block in self.selectionModel().selection().toList():
            rows.update(range(block.top(), min(block.bottom() + 1, self.cells.filled)))
            columns.update(range(block.left(), block.right() + 1))
        return sorted(rows), sorted(columns)

    def _enable(self) -> None:
        rows = self._selected()[0]
        for button in self.buttons[1:]:
            button.setEnabled(bool(rows))

    def _copy(self) -> None:
        (rows, columns), text = self._selected(), io.StringIO()
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        writer.writerows([inert(self.cells.text(row, column)) for column in columns] for row in rows)
        QGuiApplication.clipboard().setText(text.getvalue())

    def _paste(self) -> None:
        """With no cell chosen, at the end."""
        rows, columns = self._selected()
        text = QGuiApplication.clipboard().text()
        self.cells.paste(min(rows, default=self.cells.filled), min(columns, default=0), text)

    def _empty(self) -> None:
        rows, columns = self._selected()
        if len(columns) == len(self.cells.titles):
            self._remove()
        elif len(self.selectionModel().selection().toList()) > 1:
            for block in self.selectionModel().selection().toList():
                within = [row for row in rows if block.top() <= row <= block.bottom()]
                self.cells.empty(within, range(block.left(), block.right() + 1))
        elif rows:
            self.cells.empty(rows, columns)

    def _remove(self) -> None:
        if rows := self._selected()[0]:
            self.cells.remove(rows)

    def _duplicate(self) -> None:
        if rows := self._selected()[0]:
            self.cells.duplicate(rows)

    def _move(self, step: int) -> None:
        here = self.currentIndex()
        if self.cells.has(here) and here.isValid() and 0 <= here.row() + step < self.cells.filled:
            self.cells.move(here.row(), here.row() + step)
            self.setCurrentIndex(here.siblingAtRow(here.row() + step))

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter leads to the row below."""
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self._step_down(self.currentIndex())

    def _step_down(self, here: QModelIndex) -> None:
        if (below := here.siblingAtRow(here.row() + 1)).isValid():
            self.setCurrentIndex(below)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif self.state() != QTableView.State.EditingState:
            self._step_down(self.currentIndex())
