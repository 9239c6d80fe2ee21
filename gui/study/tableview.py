"""A read-only table of text, which the keyboard can walk and copy from."""

from collections.abc import Sequence
from heapq import nlargest

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from engine.base.pages import TextTable
from engine.tables.spreadsheets import inert
from gui.controls import tip

_WIDEST = 260
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class TableView(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("role", "bare")
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().setDefaultAlignment(_LEFT)

    def show_table(self, table: TextTable, stretched: Sequence[int] = ()) -> None:
        self.setRowCount(0)
        self.setColumnCount(len(table.header))
        self.setHorizontalHeaderLabels(list(table.header))
        self.setRowCount(len(table.rows))
        for y, row in enumerate(table.rows):
            for x, text in enumerate(row):
                item = QTableWidgetItem(text[:500])
                item.setToolTip(tip(text[:500]) if len(text) > 12 else "")
                self.setItem(y, x, item)
        header = self.horizontalHeader()
        header.setStretchLastSection(
            False
        )  # or the last column would keep the width that it was stretched to
        for x in range(len(table.header)):
            self.setColumnWidth(
                x, min(_WIDEST, max(header.sectionSizeHint(x), self._width_of(table, x)) + 12)
            )
        header.setStretchLastSection(not stretched)
        for x in stretched:
            header.setSectionResizeMode(x, QHeaderView.ResizeMode.Stretch)

    def _width_of(self, table: TextTable, x: int) -> int:
        """That of the longest texts in a column. Qt would lay out every cell to find it."""
        longest = nlargest(4, {text[:80] for row in table.rows for text in row[x : x + 1]}, key=len)
        return max(map(self.fontMetrics().horizontalAdvance, longest), default=0) + 8

    def cell(self, y: int, x: int) -> QTableWidgetItem:
        item = self.item(y, x)
        assert item is not None
        return item

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        rows: dict[int, list[str]] = {}
        for item in sorted(self.selectedItems(), key=lambda item: (item.row(), item.column())):
            rows.setdefault(item.row(), []).append(inert(" ".join(item.text().split())))
        QGuiApplication.clipboard().setText("\n".join(map("\t".join, rows.values())))
