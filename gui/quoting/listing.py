"""A table of an offer's items, or of offers: it words only the rows on show, however many there are."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from gui import theme
from gui.controls import ROOT, Index, tip

R = TypeVar("R")
_PADDING = 7


class Heading(NamedTuple):
    title: str
    width: int = 0  # in pixels; the columns without one share the rest
    is_figure: bool = False


class Cell(NamedTuple):
    text: str  # a second line is a remark on the first
    tone: str = "text"  # a theme's colour
    remark_tone: str = "muted"


class _Rows(QAbstractTableModel, Generic[R]):
    def __init__(self, parent: QWidget, headings: Sequence[Heading], cell: Callable[[R, int], Cell]) -> None:
        super().__init__(parent)
        self.headings, self.cell = headings, cell
        self.rows: Sequence[R] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.headings)

    def alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.headings[column].is_figure else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self.alignment(section)
        return self.headings[section].title if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> object:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self.cell(self.rows[index.row()], index.column()).text
        return text if role == Qt.ItemDataRole.DisplayRole else tip(text)


class _Painter(QStyledItemDelegate, Generic[R]):
    def __init__(self, parent: QWidget, rows: _Rows[R]) -> None:
        super().__init__(parent)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        colours, box = theme.current.colours, option.rect
        cell = self._rows.cell(self._rows.rows[index.row()], index.column())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(colours.accent_soft))
        painter.fillRect(box.adjusted(0, box.height() - 1, 0, 0), QColor(colours.border))
        lines, height = cell.text.split("\n", 1), option.fontMetrics.height() + 1
        line = box.adjusted(_PADDING, (box.height() - height * len(lines)) // 2, -_PADDING, 0)
        line.setHeight(height)
        for text, tone in zip(lines, (cell.tone, cell.remark_tone), strict=False):
            painter.setPen(QColor(getattr(colours, tone)))
            fitted = option.fontMetrics.elidedText(
                " ".join(text.splitlines()), Qt.TextElideMode.ElideRight, line.width()
            )
            painter.drawText(line, self._rows.alignment(index.column()), fitted)
            line.translate(0, height)


class Listing(QTableView, Generic[R]):
    picked = Signal()  # another row is the current one
    opened = Signal()  # Enter or a double click on it

    def __init__(
        self, name: str, headings: Sequence[Heading], cell: Callable[[R, int], Cell], lines: int = 1
    ) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.cells = _Rows(self, headings, cell)
        self.setModel(self.cells)
        self.setItemDelegate(_Painter(self, self.cells))
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().height() + 16)
        self.horizontalHeader().setHighlightSections(False)
        for number, heading in enumerate(headings):
            if heading.width:
                self.setColumnWidth(number, heading.width)
            else:
                self.horizontalHeader().setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.selectionModel().currentRowChanged.connect(lambda: self.picked.emit())
        self.doubleClicked.connect(lambda: self.opened.emit())

    @property
    def current(self) -> R | None:
        place = self.currentIndex().row()
        return self.cells.rows[place] if 0 <= place < len(self.cells.rows) else None

    def fill(self, rows: Sequence[R], current: int) -> None:
        """The view stays where it was, as long as the current row is in it."""
        offset = self.verticalScrollBar().value()
        self.cells.beginResetModel()
        self.cells.rows = rows
        self.cells.endResetModel()
        self.verticalScrollBar().setValue(offset)
        if rows:
            self.selectRow(max(0, min(current, len(rows) - 1)))
        else:
            self.picked.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)
