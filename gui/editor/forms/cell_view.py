"""A grid that is worked like a spreadsheet: type, paste, and an empty last row for what is new."""

import csv
import io

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QRect, Qt
from PySide6.QtGui import QBrush, QColor, QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPalette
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
from engine.base.messages import tr
from engine.tables.spreadsheets import inert
from gui import theme
from gui.controls import Button, Index, action
from gui.editor.forms.cells import Cells
from gui.editor.forms.picking import Picker
from gui.editor.lists import write


class _Typing(QStyledItemDelegate):
    def __init__(self, cells: Cells) -> None:
        super().__init__(cells)
        self._cells = cells

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        """One call into Python for each cell, where Qt's own would make one for each role."""
        cells, colours, row, column = self._cells, theme.current.colours, index.row(), index.column()
        option.features = QStyleOptionViewItem.ViewItemFeature.HasDisplay
        if not cells.has(index):
            option.text, colour = tr(cells.invitation) * (column == 0), colours.muted
        elif cells.fault(row, column):
            option.text, colour = cells.text(row, column), colours.danger
            option.backgroundBrush = QBrush(QColor(colours.danger_soft))
        else:
            option.text = cells.text(row, column)[:500]
            return
        for role in (QPalette.ColorRole.Text, QPalette.ColorRole.HighlightedText):
            option.palette.setColor(role, QColor(colour))

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit()
        if choices := self._cells.choices(index.column()):
            editor = Picker(tr("Cell"), lambda: choices)
            editor.completes = False
        editor.setParent(parent)
        editor.setText(str(index.data(Qt.ItemDataRole.EditRole)))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """It has its text from the start, and an earlier edit that arrives now must not replace it."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.text() != index.data(Qt.ItemDataRole.EditRole):
            try:
                self._cells.enter(index.row(), index.column(), editor.text())
            except InputError as error:
                self._cells.session.refuse(error)


class _Titles(QHeaderView):
    def __init__(self, view: "CellView") -> None:
        super().__init__(Qt.Orientation.Horizontal, view)
        self._cells = view.cells
        self.setSectionsClickable(True)

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        """Qt's own asks every cell of the column whether it is selected."""
        colours, title = theme.current.colours, self._cells.headerData(logicalIndex, self.orientation())
        painter.fillRect(rect.adjusted(0, rect.height() - 1, 0, 0), QColor(colours.border))
        write(painter, rect.adjusted(3, 0, -3, 0), str(title), colours.muted)


class CellView(QTableView):
    def __init__(self, name: str, cells: Cells) -> None:
        super().__init__(wordWrap=False)
        self.cells = cells
        self.setAccessibleName(name)
        self.setHorizontalHeader(_Titles(self))
        self.setModel(cells)
        self.setItemDelegate(_Typing(cells))
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setMinimumHeight(150)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        self.verticalHeader().setHighlightSections(False)
        self.paste = Button(
            tr("Paste"), self._paste, role="flat", hint=tr("Cells from a spreadsheet"), keys="Ctrl+V"
        )
        self.copy_rows = Button(
            "", self._duplicate, icon="copy", role="flat", hint=tr("Duplicate rows"), keys="Ctrl+D"
        )
        self.up = Button(
            "", lambda: self._move(-1), icon="up", role="flat", hint=tr("Move the row up"), keys="Alt+Up"
        )
        self.down = Button(
            "", lambda: self._move(1), icon="down", role="flat", hint=tr("Move the row down"), keys="Alt+Down"
        )
        self.delete = Button(
            "", self._remove, icon="trash", role="flat", hint=tr("Delete rows"), keys="Ctrl+-"
        )
        self.buttons = (self.paste, self.copy_rows, self.up, self.down, self.delete)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        keys = QKeySequence.StandardKey
        for entry in (
            action(self, tr("&Copy"), self._copy, keys.Copy),
            action(self, tr("&Paste"), self._paste, keys.Paste),
            action(self, tr("C&lear"), self._empty, keys.Delete),
            action(self, tr("D&uplicate rows"), self._duplicate, "Ctrl+D"),
            action(self, tr("Move up"), lambda: self._move(-1), "Alt+Up"),
            action(self, tr("Move down"), lambda: self._move(1), "Alt+Down"),
            action(self, tr("&Delete rows"), self._remove, "Ctrl+-"),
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
