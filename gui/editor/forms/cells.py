"""What a grid asks of the value list or the table that it shows."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QStandardItemModel

from gui.controls import Index, tip
from gui.editor.session import EditorSession

_ROWS_WIDENED = 1000  # Qt adds a column in a time that grows with the square of the rows
_Role = Qt.ItemDataRole


class Cells(QStandardItemModel):
    """Its rows are not reset, so the cursor and an open cell outlast an edit.

    It holds no items. Qt's model only keeps the size, which a view asks for thousands of times as it paints.
    """

    invitation = ""  # in the empty last row

    def __init__(self, session: EditorSession) -> None:
        super().__init__(1, 0, session)
        self.session = session
        self.titles: Sequence[str] = ()
        self.filled = 0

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

    def reshape(self, filled: int, titles: Sequence[str], only: Sequence[int] | None = None) -> None:
        """`only` lists the rows that differ, if it is known that nothing else does."""
        self.filled, self.titles = filled, titles
        if len(titles) != self.columnCount() and self.rowCount() > _ROWS_WIDENED:
            self.setRowCount(0)
        self.setColumnCount(len(titles))
        self.setRowCount(filled + 1)
        if only and titles:
            self.dataChanged.emit(self.index(only[0], 0), self.index(only[-1], len(titles) - 1))
        elif titles:
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(titles) - 1)
            self.dataChanged.emit(self.index(0, 0), self.index(filled, len(titles) - 1))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if role == _Role.ToolTipRole and orientation == Qt.Orientation.Horizontal:
            return tip(self.titles[section])
        if role != _Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.titles[section] if section < len(self.titles) else ""
        return str(section + 1) if section < self.filled else "+"

    def has(self, index: Index) -> bool:
        return index.row() < self.filled and index.column() < len(self.titles)

    def data(self, index: Index, role: int = 0) -> object:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return self.text(index.row(), index.column()) if self.has(index) else ""
        if role == _Role.ToolTipRole and self.has(index):
            text = self.text(index.row(), index.column())
            return tip(self.fault(index.row(), index.column()) or text[:500] * (len(text) > 12))
        return None
