"""Checking the ratings: each column's role, what was left out, and the first rows."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from engine.base.messages import later, plural, tr
from engine.base.pages import TextTable
from engine.study.settings import ATTRIBUTE_ROLES, Role
from engine.text.wording import capitalised
from gui.controls import Banner, DropList, column, label, panel, tip
from gui.study.tableview import TableView

if TYPE_CHECKING:
    from gui.study.loaded import Loaded

_ROLES = list(Role)
_HELP = later(
    "A context can differ between one user’s ratings. A feature belongs to the user, or to the item."
)
_BINNING = {True: Qt.CheckState.Checked, None: Qt.CheckState.PartiallyChecked, False: Qt.CheckState.Unchecked}


class ColumnsView(QWidget):
    role_chosen = Signal(str, object)
    binning_chosen = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QComboBox] = {}
        self.bins: dict[str, QCheckBox] = {}

        self.notes = Banner()
        self._columns, self._preview = (
            TableView(tr("Columns and their roles")),
            TableView(tr("The first rows")),
        )
        self._columns.verticalHeader().setDefaultSectionSize(33)
        self._columns.setSelectionMode(TableView.SelectionMode.NoSelection)
        roles = column(
            label(tr("Columns"), "heading"),
            label(tr(_HELP), "muted", wrap=True),
            self._columns,
            spacing=4,
            margin=12,
        )
        rows = column(label(tr("First rows"), "heading"), self._preview, spacing=4, margin=12)
        layout = column(panel(roles), panel(rows), self.notes)
        layout.setStretch(0, 5)
        layout.setStretch(1, 2)
        self.setLayout(layout)

    def show_file(self, loaded: "Loaded | None") -> None:
        self.boxes, self.bins = {}, {}
        columns = loaded.tables.table.columns if loaded else ()
        rows = [
            (
                c.name,
                "",
                "",
                plural("{count:,} value", "{count:,} values", len(c.values)),
                ", ".join(v or tr("(empty)") for v in c.values[:12]),
            )
            for c in columns
        ]
        self._columns.show_table(
            TextTable((tr("Column"), tr("Role"), tr("Binning"), tr("Distinct"), tr("Examples")), rows)
        )
        self._preview.show_table(loaded.preview() if loaded else TextTable((), ()))

        for place, name in enumerate(each.name for each in columns):
            box = self.boxes[name] = DropList(
                tr("Role of {name}", name=name), [capitalised(tr(role)) for role in _ROLES]
            )
            box.activated.connect(partial(self._choose, name))
            self._columns.setCellWidget(place, 1, box)
            if loaded and loaded.can_bin(name):
                self._columns.setCellWidget(place, 2, self._bin_box(name))
        self._columns.setColumnWidth(1, 156)
        self._columns.setColumnWidth(2, 124)
        self._columns.setColumnHidden(2, not self.bins)
        self.notes.clear()
        if loaded:
            self.show_roles(loaded)

    def _bin_box(self, name: str) -> QWidget:
        """In a frame, since the table would show a bare box that is meant to be hidden."""
        bins = self.bins[name] = QCheckBox(tr("Quartiles"))
        bins.setAccessibleName(tr("Bin {name} into quartiles", name=name))
        bins.setTristate(True)
        bins.setToolTip(tip(tr("Click for quartiles, single values, or whichever predicts better.")))
        bins.clicked.connect(partial(self._bin, name))
        return panel(column(bins, margin=4), "")

    def show_roles(self, loaded: "Loaded") -> None:
        for place, each in enumerate(loaded.roles):
            self.boxes[each.name].setCurrentIndex(_ROLES.index(each.role))
            self.boxes[each.name].setToolTip(tip(each.note and f"{capitalised(tr(each.role))}: {each.note}."))
            if bins := self.bins.get(each.name):
                bins.setCheckState(_BINNING[each.binned])
                bins.setText(capitalised(tr("automatic")) if each.binned is None else tr("Quartiles"))
                bins.setVisible(each.role in ATTRIBUTE_ROLES)
            flags = Qt.ItemFlag.NoItemFlags if each.role is Role.IGNORED else Qt.ItemFlag.ItemIsEnabled
            for x in (0, 3, 4):
                self._columns.cell(place, x).setFlags(flags)
        if loaded.problem:
            self.notes.error(loaded.problem)
        elif loaded.data and (notes := loaded.data.notes):
            shown = [
                *notes[:4],
                *[tr("The report lists {count} more.", count=len(notes) - 4)] * (len(notes) > 4),
            ]
            self.notes.say("\n".join(shown), "warning" if loaded.data.skipped else "info")
        elif loaded.data:
            self.notes.clear()

    def _choose(self, name: str, index: int) -> None:
        self.role_chosen.emit(name, _ROLES[index])

    def _bin(self, name: str, *_: object) -> None:
        state = self.bins[name].checkState()
        self.binning_chosen.emit(name, next(key for key, each in _BINNING.items() if each == state))
