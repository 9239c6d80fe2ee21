"""A read-only table of text, which the keyboard can walk and copy from."""

from collections.abc import Sequence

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
        self.resizeColumnsToContents()
        for x in range(len(table.header)):
            self.setColumnWidth(x, min(_WIDEST, self.columnWidth(x) + 12))
        for x in stretched:
            self.horizontalHeader().setStretchLastSection(False)
            self.horizontalHeader().setSectionResizeMode(x, QHeaderView.ResizeMode.Stretch)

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
