"""The forms of a computed value, a charge and a part."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QHeaderView, QWidget

from engine.base.messages import later, tr
from engine.editing.draft import PRODUCT
from engine.editing.edits import Derived, Set
from engine.editing.price_grids import GridCells
from engine.tables.rows import copied_block
from gui.controls import STRETCH, DropList, column, label, panel, row, titled
from gui.editor.forms.cell_view import CellView
from gui.editor.forms.cells import Cells
from gui.editor.forms.form import Form, Link, evenly
from gui.editor.forms.formula import AmountField, FormulaField
from gui.editor.forms.usage import UsedIn
from gui.editor.session import EditorSession


class _FormulaForm(Form):
    """What the three have in common: a label, a condition, and a formula under one key."""

    def __init__(self, session: EditorSession, key: str, example: str) -> None:
        super().__init__(session)
        self.label = self.text("label")
        self.formula = AmountField(session, tr("Formula"), tr("Such as: {example}", example=example), 2)
        self.condition = FormulaField(session, tr("Applies only if"), tr("Always"), 1)
        amount = Link(self, key, lambda text: self.formula.show_text("" if text is None else str(text)))
        condition = Link(self, "applies_if", self.condition.show_text)
        self.formula.typed.connect(lambda text: amount.write(text, typed=True))
        self.condition.typed.connect(lambda text: condition.write(text if text.strip() else None, typed=True))

    def show_keys(self, keys: dict[str, Any]) -> None:
        self.label.setPlaceholderText(self.item.id)
        self.formula.check()
        self.condition.check()

    @staticmethod
    def _placeholder_hint() -> QWidget:
        return label(tr("A name in curly brackets stands for its value in the label."), "muted", wrap=True)


class ChargeForm(_FormulaForm):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session, "amount", "area * 45")
        self.once = self.flag("once", tr("Charged once"), tr("Whatever the quantity of the offer"))
        self.arrange(
            evenly(self.named(), titled(tr("Label"), self.label)),
            self._placeholder_hint(),
            titled(tr("Amount"), self.formula),
            self.once,
            titled(tr("Applies only if"), self.condition),
            STRETCH,
        )


class PartForm(_FormulaForm):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session, "quantity", "ceil(width / 1200)")
        self.part_number, self.unit = self.text("number"), self.text("unit")
        self.arrange(
            evenly(self.named(), titled(tr("Part number"), self.part_number), titled(tr("Unit"), self.unit)),
            titled(tr("Label"), self.label),
            self._placeholder_hint(),
            titled(tr("Quantity"), self.formula),
            titled(tr("Applies only if"), self.condition),
            STRETCH,
        )


class _GridModel(Cells):
    invitation = later("New row")

    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.grid = GridCells.of(session.draft, PRODUCT)

    def show_grid(self, grid: GridCells) -> None:
        """With a spare column to type into, if it has columns."""
        self.grid, width = grid, max(map(len, grid.cells), default=2)
        self.reshape(len(grid.cells), [""] * (width + bool(grid.inputs[1])))

    def text(self, row: int, column: int) -> str:
        return "".join(self.grid.cells[row][column : column + 1])

    def _change(self, what: str, change: Callable[[GridCells], GridCells]) -> None:
        item = self.grid.item
        self.session.edit(Derived(lambda draft: change(GridCells.of(draft, item))), what, item, slow=True)

    def enter(self, row: int, column: int, text: str) -> None:
        self._change(tr("the change to a cell"), lambda grid: grid.pasted(row, column, [[text]]))

    def paste(self, row: int, column: int, text: str) -> None:
        at = (
            (0, 0)
            if row >= self.filled and not column and not text.partition("\t")[0][:1].isdigit()
            else (row, column)
        )
        self._change(tr("pasting cells"), lambda grid: grid.pasted(*at, copied_block(text)))

    def empty(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        def emptied(grid: GridCells) -> GridCells:
            for place in reversed(rows):
                grid = grid.pasted(place, columns[0], [[""] * len(columns)])
            return grid

        self._change(tr("clearing cells"), emptied)

    def remove(self, rows: Sequence[int]) -> None:
        self._change(tr("deleting rows"), lambda grid: grid.without_rows(rows))

    def duplicate(self, rows: Sequence[int]) -> None:
        order = sorted([*range(self.filled), *rows])
        self._change(tr("duplicating rows"), lambda grid: grid.in_order(order))

    def move(self, row: int, to: int) -> None:
        order = list(range(self.filled))
        order.insert(to, order.pop(row))
        self._change(tr("moving a row"), lambda grid: grid.in_order(order))


class ComputedForm(_FormulaForm):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session, "expression", "width * height / 1000000")
        self.kind = DropList(tr("Kind"), [tr("Formula"), tr("Grid")])
        self.group, self.help = self.reference("group", "groups", tr("None")), self.text("help")
        self.unit, self.digits = self.text("unit"), self.number("digits")
        self.hidden = self.flag("hidden", tr("Hidden"), tr("Never shown to a customer"))
        self.rows, self.columns = (
            self.reference(key, "variables", tr("None")) for key in ("rows", "columns")
        )
        self.cells = _GridModel(session)
        self.grid = CellView(tr("Grid"), self.cells)
        self.grid.horizontalHeader().hide()
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.grid.horizontalHeader().setMinimumSectionSize(68)
        self.used_in = UsedIn(session)
        hint = tr("Heads are upper bounds, or values. An empty cell means that the product is not made.")
        inputs = row(
            titled(tr("Rows by"), self.rows), titled(tr("Columns by"), self.columns), *self.grid.buttons
        )
        self._by_grid = panel(column(inputs, self.grid, label(hint, "muted", wrap=True), spacing=4), "")
        self._by_formula = panel(column(titled(tr("Formula"), self.formula), STRETCH), "")
        details = evenly(
            titled(tr("Help"), self.help), titled(tr("Unit"), self.unit), titled(tr("Decimals"), self.digits)
        )
        details.setStretch(0, 3)
        layout = self.arrange(
            self.first_row(self.label, self.group, self.kind),
            details,
            self.hidden,
            titled(tr("Applies only if"), self.condition),
            self._by_formula,
            self._by_grid,
            self.used_in,
        )
        for part in (self._by_formula, self._by_grid):
            layout.setStretchFactor(part, 1)
        self.kind.activated.connect(self._change_kind)

    def forget(self) -> None:
        super().forget()
        self.grid.start_over()

    def show_keys(self, keys: dict[str, Any]) -> None:
        super().show_keys(keys)
        self.kind.setCurrentIndex(is_grid := "grid" in keys)
        self._by_grid.setVisible(is_grid)
        self._by_formula.setVisible(not is_grid)
        self.cells.show_grid(GridCells.of(self.session.draft, self.item))
        self.used_in.look_for(self.item)

    def _change_kind(self, is_grid: int) -> None:
        if bool(is_grid) != ("grid" in self.session.draft.fields(self.item)):
            keys = dict.fromkeys(("expression", "grid", "rows", "columns")) | {
                "grid" if is_grid else "expression": ""
            }
            self.session.edit(Set({self.item: keys}), tr("changing the kind"), self.item)
