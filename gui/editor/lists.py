"""A list of any length whose cost is that of its visible rows, which Qt's list and tree views lack."""

from PySide6.QtCore import QRect, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter, QStandardItemModel
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from gui import theme
from gui.controls import Index, tip


class _Lines(QStandardItemModel):
    """It holds no items. Qt's model only keeps their number, without a call into Python."""

    def __init__(self, view: "PaintedList") -> None:
        super().__init__(0, 1, view)
        self.view = view

    def data(self, index: Index, role: int = 0) -> object:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self.view.text_of(index.row())[:500])
        return self.view.text_of(index.row()) if role == Qt.ItemDataRole.AccessibleTextRole else None


class _Painting(QStyledItemDelegate):
    def __init__(self, view: "PaintedList") -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, colours = self._view, theme.current.colours
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if index.row() == view.current:
            painter.setPen(QColor(colours.accent if view.hasFocus() else colours.accent_soft))
            painter.setBrush(QColor(colours.accent_soft))
            painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 1.5, -0.5, -0.5), 5, 5)
        view.paint_row(painter, option.rect, index.row())
        painter.restore()


class PaintedList(QTableView):
    moved = Signal()  # by the user
    entered_row = Signal()

    def __init__(self, name: str, lines: int) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName(name)
        self.setProperty("role", "painted")
        self._lines, self._is_quiet = _Lines(self), False
        self.setModel(self._lines)
        self.setItemDelegate(_Painting(self))
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(lines * self.fontMetrics().height() + 11)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()

    def text_of(self, row: int) -> str:
        raise NotImplementedError

    def paint_row(self, painter: QPainter, box: QRect, row: int) -> None:
        raise NotImplementedError

    @property
    def count(self) -> int:
        return self._lines.rowCount()

    @property
    def current(self) -> int:
        return self.currentIndex().row()

    def show_rows(self, count: int, current: int, *, reveal: bool) -> None:
        top, self._is_quiet = self.verticalScrollBar().value(), True
        if count != self.count:
            self.selectionModel().clear()
            self._lines.setRowCount(count)
            self.updateGeometries()
        self.setCurrentIndex(self._lines.index(current, 0))
        self.verticalScrollBar().setValue(top)
        if reveal and not self.viewport().rect().contains(self.box_of(current).center()):
            self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)
        self._is_quiet = False
        self.viewport().update()

    def box_of(self, row: int) -> QRect:
        return self.visualRect(self._lines.index(row, 0))

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if not self._is_quiet and current.isValid():
            self.moved.emit()

    def keyboardSearch(self, search: str) -> None:
        """Qt's would ask for the text of every row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current >= 0:
            self.entered_row.emit()
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.setCurrentIndex(
                self._lines.index(0 if event.key() == Qt.Key.Key_Home else self.count - 1, 0)
            )
        else:
            super().keyPressEvent(event)


def write(painter: QPainter, box: QRect, text: str, colour: str, *, bold: bool = False) -> int:
    """One line, cut to fit. Returns its width."""
    font = painter.font()
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    painter.setFont(font)
    painter.setPen(QColor(colour))
    shown = painter.fontMetrics().elidedText(
        " ".join(text[:300].split()), Qt.TextElideMode.ElideRight, box.width()
    )
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, shown)
    return painter.fontMetrics().horizontalAdvance(shown)
