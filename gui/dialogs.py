"""What dialogs are made of: a frame, a table of plain text, and a question."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QFont, QResizeEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLayout, QMessageBox, QSizePolicy, QTableView, QWidget

from engine.base.messages import tr
from engine.base.writing import ChangedOnDisk
from gui import theme
from gui.controls import ROOT, Button, Index, column, label
from gui.tab_order import move_focus

_ROWS_FITTED = 400


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, width: int, height: int = 0) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(width, height)

    def arrange(self, heading: str, *parts: QWidget | QLayout | None, default: Button) -> None:
        layout = column(label(heading, "title", wrap=True), *parts, spacing=10, margin=18)
        for number, part in enumerate(parts, 1):
            layout.setStretch(number, part is None or _fills_the_room(part))
        self.setLayout(layout)
        default.setDefault(True)

    def focusNextPrevChild(self, next: bool) -> bool:
        return move_focus(self, next) or super().focusNextPrevChild(next)


def _fills_the_room(part: QWidget | QLayout) -> bool:
    is_elastic = (
        isinstance(part, QWidget) and part.sizePolicy().verticalPolicy() == QSizePolicy.Policy.Ignored
    )
    return is_elastic or isinstance(part, ResultTable)


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.titles: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self.tones: Sequence[str] = ()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.titles)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        is_title = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.titles[section] if is_title else None

    def data(self, index: Index, role: int = 0) -> object:
        tone = self.tones[index.row()] if self.tones else ""
        if role == Qt.ItemDataRole.DisplayRole:
            return self.rows[index.row()][index.column()]
        if role == Qt.ItemDataRole.FontRole and tone == "strong":
            font = QFont()
            font.setBold(True)
            return font
        if role == Qt.ItemDataRole.ForegroundRole and tone not in ("", "strong") and not index.column():
            return QColor(getattr(theme.current.colours, tone))
        return None


class ResultTable(QTableView):
    """Read-only, with wrapped cells."""

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=True)
        self.setTabKeyNavigation(False)
        self.setAlternatingRowColors(True)
        self.setAccessibleName(name)
        self.cells = _Cells(self)
        self._shares: Sequence[int] = ()
        self.setModel(self.cells)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalHeader().setHighlightSections(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet(
            "QTableView { outline: none; } QTableView::item { padding: 0 4px; border: none; } "
            "QTableView::item:selected { background: palette(highlight); }"
        )

    def fill(
        self, columns: Sequence[tuple[str, int]], rows: Sequence[Sequence[str]], tones: Sequence[str] = ()
    ) -> None:
        """A column has a title and a share of the width. A row's tone is `strong`, or a theme's colour."""
        self.cells.beginResetModel()
        self.cells.titles, self._shares = [title for title, _ in columns], [share for _, share in columns]
        self.cells.rows, self.cells.tones = rows, tones
        self.cells.endResetModel()
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        for number, share in enumerate(self._shares):
            self.setColumnWidth(number, self.viewport().width() * share // sum(self._shares))
        for number in range(min(len(self.cells.rows), _ROWS_FITTED)):
            self.setRowHeight(number, self.sizeHintForRow(number) + 10)


def asked(parent: QWidget, question: str, detail: str, *answers: str, leave: str = "") -> str:
    """The answer that was clicked, of which the first is the default; nothing for `leave` or Escape."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Kitwright", f"{question}\n\n{detail}", parent=parent)
    # Not as informative text, which some platforms read as markup whatever the format.
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setEscapeButton(box.addButton(leave or tr("Cancel"), QMessageBox.ButtonRole.RejectRole))
    box.setDefaultButton(buttons[0])
    buttons[0].setProperty("role", "primary")
    box.style().polish(buttons[0])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, button in zip(answers, buttons, strict=True) if button is clicked), "")


def overwrite_or_save_as(parent: QWidget, error: ChangedOnDisk) -> bool | None:
    """True to overwrite, false to save under another name, and None to do neither."""
    answer = asked(
        parent, str(error), tr("Save yours under another name to keep both."), tr("Save as…"), tr("Overwrite")
    )
    return answer == tr("Overwrite") if answer else None
