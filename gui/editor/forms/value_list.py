"""A variable's values, with their labels, prices, part numbers and named numbers."""

from collections.abc import Callable, Sequence
from functools import reduce

from PySide6.QtCore import Signal

from engine.base.errors import InputError
from engine.base.messages import later, tr
from engine.editing import values
from engine.editing.draft import PRODUCT, Draft
from engine.editing.edits import Derived, Set
from engine.editing.renaming import RenameValue
from engine.editing.values import Notation, Value
from engine.tables.rows import copied_block
from gui.editor.forms.cells import Cells
from gui.editor.session import EditorSession

_TITLES = {
    "id": later("Value"),
    "label": later("Label"),
    "price": later("Price"),
    "part": later("Part number"),
    "image": later("Picture"),
}


class ValueList(Cells):
    invitation = later("New value")
    deletion_wanted = Signal(object)  # the ids of values

    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.variable, self.is_numeric = PRODUCT, False
        self.listed: list[Value] = []
        self.columns: list[str] = []
        self.added: list[str] = []  # columns in which no value has a number yet

    def show_values(self, listed: list[Value]) -> None:
        old, self.listed = repr((self.listed, self.columns)), listed
        kept = [name for name in self.columns if name in self.added]
        pictures = ["image"] * any("image" in value for value in listed)
        self.columns = list(
            dict.fromkeys([*values.COLUMNS, *pictures, *kept, *values.columns_of(listed), *self.added])
        )
        if old != repr((listed, self.columns)):
            self.reshape(
                len(listed), [tr(_TITLES[name]) if name in _TITLES else name[1:] for name in self.columns]
            )

    @property
    def _notation(self) -> Notation:
        unit = self.session.draft.field(self.variable, "unit")
        return Notation(self.is_numeric, self.session.currency, str(unit or ""))

    def text(self, row: int, column: int) -> str:
        return values.cell_of(self.listed[row], self.columns[column])

    def _change(self, what: str, change: Callable[[list[Value]], list[Value]], slow: bool = False) -> None:
        """A quick change shows at once, even while earlier edits are still being made."""
        item = self.variable

        def edit(draft: Draft) -> Set:
            listed = change(values.unfolded(draft.field(item, "values")))
            return Set({item: {"values": values.folded(listed)}})

        if not slow:
            self.show_values(change(self.listed))
        self.session.edit(Derived(edit), what, item, slow=slow)

    def enter(self, row: int, column: int, text: str) -> None:
        name = self.columns[column]
        content = values.read_cell(name, text.strip(), self._notation)
        if name != "id" and row >= self.filled:
            raise InputError(tr("a new value begins in the first column"))
        if name != "id":
            self._change(
                tr("the change to a value"),
                lambda old: [*old[:row], values.with_cell(old[row], name, content), *old[row + 1 :]],
            )
            return
        ids, new = list(map(values.value_id, self.listed)), values.value_id(content)
        if content is None or new in ids:
            raise InputError(
                tr("a value cannot be empty") if content is None else tr('"{new}" is listed already', new=new)
            )
        if row >= self.filled:
            self._change(tr("adding a value"), lambda old: [*old, {"id": content}])
        else:
            self.show_values(
                [*self.listed[:row], {**self.listed[row], "id": content}, *self.listed[row + 1 :]]
            )
            edit = RenameValue(self.variable.id, ids[row], content)
            self.session.edit(edit, tr('renaming "{id}"', id=ids[row]), self.variable, slow=True)

    def paste(self, row: int, column: int, text: str) -> None:
        columns, notation = self.columns, self._notation

        def change(old: list[Value]) -> list[Value]:
            return values.pasted(old, copied_block(text), columns, (row, column), notation)

        self._change(tr("pasting values"), change, slow=True)

    def empty(self, rows: Sequence[int], columns: Sequence[int]) -> None:
        if 0 in columns:
            self.remove(rows)
            return
        names, chosen = [self.columns[column] for column in columns], set(rows)

        def emptied(value: Value) -> Value:
            return reduce(lambda kept, name: values.with_cell(kept, name, None), names, value)

        self._change(
            tr("clearing cells"), lambda old: [emptied(v) if n in chosen else v for n, v in enumerate(old)]
        )

    def remove(self, rows: Sequence[int]) -> None:
        self.deletion_wanted.emit(tuple(values.value_id(self.listed[row]) for row in rows))

    def duplicate(self, rows: Sequence[int]) -> None:
        self._change(tr("duplicating values"), lambda old: values.with_copies(old, rows))

    def move(self, row: int, to: int) -> None:
        def moved(old: list[Value]) -> list[Value]:
            rest = [*old[:row], *old[row + 1 :]]
            return [*rest[:to], old[row], *rest[to:]]

        self._change(tr("moving a value"), moved)
