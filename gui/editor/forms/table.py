"""The form of a table of allowed or forbidden combinations."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from itertools import compress, count
from operator import ne
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QHeaderView

from engine.base.errors import InputError
from engine.base.messages import later, plural, tr
from engine.editing.draft import PRODUCT
from engine.editing.edits import Derived
from engine.editing.grids import TableRows
from engine.editing.rule_tables import ImportedRows, RuleTable
from engine.editing.tick_matrix import ticked_rows
from engine.editing.uses import ROW_KEYS
from engine.formats.toml.table_text import WILDCARD, cell_text
from engine.tables.importing import Reading
from engine.tables.rows import copied_block
from gui.controls import STRETCH, Button, DropList, label, row, titled
from gui.editor.forms.cell_view import CellView
from gui.editor.forms.cells import Cells
from gui.editor.forms.form import Form, evenly
from gui.editor.forms.picking import Picker
from gui.editor.session import EditorSession
from gui.editor.starting import ask_for_table
from gui.importing.dialog import ImportDialog

_STRETCHED = 5  # columns


class RowsModel(Cells):
    invitation = later("New row")

    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.grid = TableRows.of(session.draft, PRODUCT)

    def show_grid(self, grid: TableRows) -> None:
        old, self.grid, self._row, self._fault = self.grid, grid, cache(grid.row), cache(grid.fault)
        if (old.columns, old.lines) != (grid.columns, grid.lines):
            is_alike = old.columns == grid.columns and len(old.lines) == len(grid.lines)
            differing = list(compress(count(), map(ne, old.lines, grid.lines))) if is_alike else None
            self.reshape(len(grid.lines), grid.columns, differing)

    def text(self, row: int, column: int) -> str:
        return self._row(row)[column]

    def fault(self, row: int, column: int) -> str:
        return self._fault(column, self.text(row, column))

    def choices(self, column: int) -> Sequence[str]:
        variable = self.grid.variables.get(self.grid.columns[column])
        return [WILDCARD, *(cell_text((value,)) for value in variable.values)] if variable else ()

    def change(self, what: str, change: Callable[[TableRows], TableRows], slow: bool = True) -> None:
        """A quick change shows at once, even while earlier edits are still being made."""
        table = self.grid.table
        if not slow:
            self.show_grid(change(self.grid))
        self.session.edit(Derived(lambda draft: change(TableRows.of(draft, table))), what, table, slow=slow)

    def enter(self, row: int, column: int, text: str) -> None:
        block = [[text.strip() or WILDCARD]]
        self.change(tr("the change to a cell"), lambda grid: grid.with_cells(row, column, block), slow=False)

    def paste(self, row: int, column: int, text: str) -> None:
        def pasted(grid: TableRows) -> TableRows:
            block = copied_block(text)
            if ticked := ticked_rows(block, grid.variables, grid.columns):
                return replace(grid, columns=tuple(ticked[0]), lines=tuple(map(" | ".join, ticked[1])))
            return grid.pasted(row, column, [cells for cells in block if any(cells) or len(cells) == 1])

        self.change(tr("pasting cells"), pasted)

    def empty(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        if rows:
            block = [[WILDCARD] * len(columns)] * len(rows)
            self.change(tr("clearing cells"), lambda grid: grid.with_cells(rows[0], columns[0], block))

    def remove(self, rows: Sequence[int]) -> None:
        self.change(tr("deleting rows"), lambda grid: grid.without_rows(set(rows)), slow=False)

    def duplicate(self, rows: Sequence[int]) -> None:
        self.change(tr("duplicating rows"), lambda grid: grid.with_copies(rows), slow=False)

    def move(self, row: int, to: int) -> None:
        self.change(tr("moving a row"), lambda grid: grid.with_row_moved(row, to), slow=False)


class TableForm(Form):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.sentence = self.text("text", tr("What users read when this table is the reason"))
        self.meaning = DropList(tr("Its rows are"), [tr("The only ones allowed"), tr("Forbidden")])
        self.rows = RowsModel(session)
        self.column = Picker(tr("Add a column"), self._unused, tr("Add a column"))
        self.drop = Button(
            tr("Remove column"), self._drop_column, role="flat", hint=tr("That of the chosen cell")
        )
        self.load = Button(
            tr("Import…"), self._ask_for_file, role="flat", hint=tr("Replace it by an Excel or CSV file")
        )
        self.grid = CellView(tr("Rows"), self.rows)
        self.grid.horizontalHeader().setDefaultSectionSize(96)
        self.column.setMaximumWidth(170)
        self._hint = label(role="muted", wrap=True)
        top = evenly(self.named(), titled(tr("Its rows are"), self.meaning))
        tools = row(self.column, self.drop, STRETCH, self.load, *self.grid.buttons, spacing=2)
        self.arrange(
            top, titled(tr("Sentence"), self.sentence), tools, self.grid, self._hint
        ).setStretchFactor(self.grid, 1)
        self.column.picked.connect(self._add_column)
        self.meaning.activated.connect(self._change_meaning)
        self.grid.selectionModel().selectionChanged.connect(self._enable)

    def forget(self) -> None:
        super().forget()
        self.grid.start_over()

    def show_keys(self, keys: dict[str, Any]) -> None:
        self.rows.show_grid(grid := TableRows.of(self.session.draft, self.item))
        self.meaning.setCurrentIndex(ROW_KEYS.index(grid.key))
        modes = QHeaderView.ResizeMode
        self.grid.horizontalHeader().setSectionResizeMode(
            modes.Stretch if len(grid.columns) <= _STRETCHED else modes.Interactive
        )
        self._hint.setText(
            plural(
                "{count:,} row. A cell is a value, a list (a, b), a range (1..9) or * (any).",
                "{count:,} rows. A cell is a value, a list (a, b), a range (1..9) or * (any).",
                len(grid.lines),
            )
            if grid.columns
            else tr("Add a column for each variable, or paste or import cells whose header row names them.")
        )
        self._enable()

    def reveal(self, line: int) -> None:
        rows = self.rows
        if (number := rows.grid.row_on(self.session.draft, line)) is not None:
            place = next((n for n in range(len(rows.titles)) if rows.fault(number, n)), 0)
            self.grid.setCurrentIndex(rows.index(number, place))

    def _enable(self) -> None:
        self.drop.setEnabled(self.grid.selectionModel().hasSelection())

    def _unused(self) -> list[str]:
        return [name for name in self.session.draft.ids["variables"] if name not in self.rows.grid.columns]

    def _change_meaning(self, number: int) -> None:
        self.rows.change(tr("the change to the table"), lambda grid: replace(grid, key=ROW_KEYS[number]))

    def _add_column(self) -> None:
        name = self.column.text().strip()
        self.column.clear()
        if name in self.session.draft.variables:
            self.rows.change(
                tr("adding a column"), lambda g: g.with_columns(list(dict.fromkeys([*g.columns, name])))
            )
        elif name:
            self.session.refuse(InputError(tr('there is no variable "{name}"', name=name)))

    def _drop_column(self) -> None:
        name = self.rows.grid.columns[self.grid.currentIndex().column()]
        self.rows.change(
            tr("removing a column"), lambda g: g.with_columns([c for c in g.columns if c != name])
        )

    def _ask_for_file(self) -> None:
        if path := ask_for_table(self, tr("Import a table")):
            self.import_file(path)

    def import_file(self, path: Path) -> None:
        def take(reading: Reading[ImportedRows]) -> None:
            self.rows.change(tr("importing {name}", name=path.name), lambda _: reading.taken().grid)

        def ask() -> None:
            ImportDialog(self, RuleTable(TableRows.of(self.session.draft, self.item)), path, take).open()

        self.session.afterwards(ask)
