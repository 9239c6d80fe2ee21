"""Starting a product from a table of orders: which of its columns become variables."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from engine.base.sheet import Sheet
from engine.base.wording import counted, listed
from engine.formats.starter import Verdict, look_alikes, verdicts
from gui.controls import STRETCH, Button, column, label, panel, row, tip
from gui.dialogs import Dialog
from gui.tab import TABLES, ask_to_open

_BEGINNING = (
    "A product is made of variables, such as colour or length, and of rules between them. "
    "Enter them here, or take them from the columns of your past orders."
)
_PRIVACY = (
    "Each ticked column becomes a variable with the values found in it. A knowledge base gets passed around, "
    "so leave out customers, order numbers and amounts."
)


def ask_for_table(parent: QWidget, title: str) -> Path | None:
    return ask_to_open(parent, title, f"Tables ({TABLES})")


class Welcome(QWidget):
    """The two ways to begin, while a product has no variables."""

    def __init__(self, add_variable: Callable[[], object], use_orders: Callable[[], object]) -> None:
        super().__init__()
        buttons = row(
            Button("Add a variable", add_variable, icon="plus", role="primary"),
            Button("Start from a table of orders…", use_orders, icon="folder"),
            STRETCH,
        )
        well = panel(column(label(_BEGINNING, wrap=True), buttons, spacing=10, margin=12), "well")
        self.setLayout(layout := column(well))
        layout.setContentsMargins(16, 4, 16, 8)


def remarks(sheet: Sheet) -> list[tuple[Verdict, str]]:
    found = []
    for verdict, cells in zip(verdicts(sheet), sheet.columns, strict=True):
        if verdict.left_out:
            remark = f"Left out: it {verdict.left_out}"
        elif alike := look_alikes(cells.values):
            remark = f"Are these the same? {listed((f'“{value}”' for value in alike), 3)}"
        else:
            remark = listed(filter(None, cells.values), 5)
        found.append((verdict, remark[:300]))
    return found


class ColumnsDialog(Dialog):
    def __init__(self, parent: QWidget, sheet: Sheet, columns: list[tuple[Verdict, str]]) -> None:
        super().__init__(parent, "Start from orders", 720, 520)
        self.list = QTreeWidget()
        self.list.setRootIsDecorated(False)
        self.list.setAccessibleName("Columns")
        self.list.setHeaderLabels(["Column", "Values", "Such as"])
        self.list.setColumnWidth(0, 220)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.entries = []
        for verdict, remark in columns:
            entry = QTreeWidgetItem(self.list, [verdict.column, f"{verdict.values:,}", remark])
            entry.setCheckState(0, Qt.CheckState.Unchecked if verdict.left_out else Qt.CheckState.Checked)
            entry.setToolTip(2, tip(remark))
            entry.setDisabled(not verdict.values)
            self.entries.append(entry)
        self.start = Button("Create the product", self.accept, role="primary")
        source = f"{sheet.path.name if sheet.path else ''}{f', sheet “{sheet.name}”' * bool(sheet.name)}"
        count = label(f"{counted(len(sheet), 'order')} in {source}", "muted", wrap=True)
        self.arrange(
            "Which columns are options?",
            label(_PRIVACY, wrap=True),
            self.list,
            count,
            row(STRETCH, Button("Cancel", self.reject), self.start),
            default=self.start,
        )
        self.list.itemChanged.connect(self._enable)
        self._enable()

    @property
    def chosen(self) -> list[str]:
        return [entry.text(0) for entry in self.entries if entry.checkState(0) == Qt.CheckState.Checked]

    def _enable(self) -> None:
        self.start.setEnabled(bool(self.chosen))
