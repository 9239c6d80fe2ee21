"""A table's first rows as they were read, under a drop-down for each column's role."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QStringListModel, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QResizeEvent
from PySide6.QtWidgets import QComboBox, QListView, QTableView, QWidget

from engine.base.messages import tr
from engine.tables.importing import Reading, Roles
from engine.tables.options import IGNORED
from engine.tables.rows import Row
from engine.tables.sheet import Sheet
from engine.text.wording import shortened
from gui import theme
from gui.controls import ROOT, DropList, Index

_ROWS_SHOWN = 40
_NARROWEST, _WIDEST = 140, 260


class _FirstRows(QAbstractTableModel):
    """Its first row is left free for the drop-downs."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.names: Sequence[str] = ()
        self.rows: Sequence[Row] = ()
        self.roles: Roles = {}

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else 1 + len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.names)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.names[section]
        return str(self.rows[section - 1][0]) if section else tr("Holds")

    def data(self, index: Index, role: int = 0) -> object:
        if not index.row():
            return None
        cells = self.rows[index.row() - 1][1]
        if role == Qt.ItemDataRole.DisplayRole and index.column() < len(cells):
            return shortened(cells[index.column()], 200)
        if role == Qt.ItemDataRole.ForegroundRole and not self.roles.get(self.names[index.column()]):
            return QColor(theme.current.colours.muted)
        return None


class RowsView(QTableView):
    """Makes a drop-down only once its column is in view, as a table may have thousands."""

    role_chosen = Signal(str, str)  # a column, and its role

    def __init__(self) -> None:
        super().__init__(wordWrap=False)
        self.cells = _FirstRows(self)
        self.boxes: dict[str, QComboBox] = {}
        self._ids, self._titles = [IGNORED], QStringListModel(self)
        self._sheet: Sheet | None = None
        self.setModel(self.cells)
        self.setAccessibleName(tr("The first rows"))
        self.setTabKeyNavigation(False)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalScrollBar().valueChanged.connect(self._make_boxes)

    def offer(self, titles: Mapping[str, str], without_role: str) -> None:
        """The roles to choose from, and what a column without one is called."""
        self._ids = [IGNORED, *titles]
        self._titles.setStringList([without_role, *titles.values()])

    def show_reading(self, reading: Reading[Any]) -> None:
        """Rows that could not be put under a header are shown as they stand in the file."""
        cells, sheet = self.cells, reading.sheet
        cells.roles = reading.roles
        if sheet is None or sheet is not self._sheet:
            cells.beginResetModel()
            if sheet is None:
                cells.rows = reading.sample[:_ROWS_SHOWN]
                cells.names = [""] * max((len(texts) for _, texts in cells.rows), default=0)
            else:
                cells.rows = list(
                    zip(sheet.lines.tolist()[:_ROWS_SHOWN], sheet.rows(_ROWS_SHOWN), strict=True)
                )
                cells.names = [column.name for column in sheet.columns]
            self._sheet = None  # until the reset has deleted the old drop-downs
            cells.endResetModel()
            self._sheet, self.boxes = sheet, {}
            self.setRowHeight(0, 32)
            self.setRowHidden(0, sheet is None)
            self._fit()
        for name, box in self.boxes.items():
            box.setCurrentIndex(self._ids.index(reading.roles.get(name, IGNORED)))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would hand the focus on to a drop-down in the current cell, and Shift+Tab could never leave."""
        if (here := self.currentIndex()).row() < 1:
            self.setCurrentIndex(self.cells.index(1, max(here.column(), 0)))
        if self.currentIndex().row() >= 1:
            super().focusInEvent(event)

    def _fit(self) -> None:
        share = self.viewport().width() // max(len(self.cells.names), 1)
        self.horizontalHeader().setDefaultSectionSize(min(max(share, _NARROWEST), _WIDEST))
        self._make_boxes()

    def _make_boxes(self) -> None:
        first, names = max(self.columnAt(0), 0), self.cells.names if self._sheet is not None else ()
        for place in range(first, min(first + self.width() // _NARROWEST + 2, len(names))):
            if (name := names[place]) not in self.boxes:
                box = self.boxes[name] = DropList(tr("What {name} holds", name=name), [])
                box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
                box.setView(QListView(uniformItemSizes=True))
                box.setModel(self._titles)
                box.setCurrentIndex(self._ids.index(self.cells.roles.get(name, IGNORED)))
                box.activated.connect(partial(self._choose, name))
                self.setIndexWidget(self.cells.index(0, place), box)

    def _choose(self, name: str, number: int) -> None:
        self.role_chosen.emit(name, self._ids[number])
