"""The form of a variable."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QHeaderView, QInputDialog, QWidget

from engine.base.errors import InputError
from engine.base.messages import later, tr
from engine.editing import values
from engine.editing.kinds import ChangeKind, kind_of
from engine.knowledge.variables import Kind
from gui.controls import STRETCH, Button, DropList, column, label, panel, row, titled
from gui.editor.forms.cell_view import CellView
from gui.editor.forms.form import Form, Link, as_in_file, evenly, fill
from gui.editor.forms.formula import FormulaField
from gui.editor.forms.picking import Picker
from gui.editor.forms.rule import Builder
from gui.editor.forms.usage import UsedIn, delete
from gui.editor.forms.value_list import ValueList
from gui.editor.session import EditorSession
from gui.fields import NumberField

_KINDS = {
    Kind.YES_NO: later("Yes or no"),
    Kind.CHOICE: later("List of names"),
    Kind.NUMBERS: later("List of numbers"),
    Kind.RANGE: later("Range of numbers"),
    Kind.TEXT: later("Free text"),
}


class Numbers(QWidget):
    """Fields for the numbers that stand together under one key."""

    def __init__(self, form: Form, key: str, always: dict[str, str]) -> None:
        super().__init__()
        self._always = always
        self._link = Link(form, key, self._show)
        self._numbers: dict[str, Any] = {}
        self.fields: dict[str, NumberField] = {}
        self.setLayout(layout := row(spacing=12))
        self._layout = layout
        self._show(None)

    def _show(self, numbers: object) -> None:
        self._numbers = numbers if isinstance(numbers, dict) else {}
        names = list(dict.fromkeys([*self._always, *self._numbers]))
        for name in [name for name in self.fields if name not in names]:
            if holder := self.fields.pop(name).parentWidget():
                holder.hide()
                holder.deleteLater()
        for name in names:
            self.field(name).show_value(self._numbers.get(name))

    def field(self, name: str) -> NumberField:
        if name not in self.fields:
            field = self.fields[name] = NumberField(placeholder="1" * (name == "step"))
            field.committed.connect(partial(self._write, name))
            self._layout.addWidget(holder := titled(self._always.get(name, name), field))
            holder.show()
        return self.fields[name]

    def _write(self, name: str, number: object) -> None:
        self._numbers = values.with_cell(self._numbers, name, as_in_file(number))
        self._link.write(self._numbers if self._numbers or self._always else None)


class VariableForm(Form):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.label, self.help = self.text("label"), self.text("help", tr("Shown to whoever configures"))
        self.group = self.reference("group", "groups", tr("None"))
        self.kind = DropList(tr("Kind"), list(map(tr, _KINDS.values())))
        self.unit, self.price_per_unit = self.text("unit"), self.number("price_per_unit")
        self.price, self.part = self.number("price"), self.text("part")
        self.basic = self.flag(
            "basic", tr("Asked first"), tr("One of the few variables that a customer states first")
        )
        self.mandatory = self.flag("mandatory", tr("Mandatory"), tr("Always yes, if its group's owner is"))
        self.abstract = self.flag(
            "abstract", tr("Not delivered"), tr("It only gives a feature tree its shape")
        )
        self.hidden = self.flag("hidden", tr("Hidden"), tr("Never shown to a customer"))
        self.required = self.flag("required", tr("Required"), tr("A quote without it is a draft"))
        self.standard = Picker(tr("Standard"), self._values, tr("None"))
        standard = Link(
            self,
            "default",
            lambda value: fill(self.standard, None if value is None else values.value_id(value)),
        )
        self.standard.picked.connect(lambda: standard.write(self.standard.text().strip() or None))
        self.range = Numbers(self, "range", {"from": tr("From"), "to": tr("To"), "step": tr("In steps of")})
        self.numbers = Numbers(self, "numbers", {})
        self.values = ValueList(session)
        self.grid = CellView(tr("Values"), self.values)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.horizontalHeader().setMinimumSectionSize(84)
        self.condition = FormulaField(session, tr("Applies only if"), tr("Always"), 1)
        self.builder = Builder(self, "applies_if", self.condition, is_rule=False)
        self.pick = Button(tr("Pick…"), self._show_builder, hint=tr("Build the condition line by line"))
        self.pick.setCheckable(True)
        self.used_in = UsedIn(session)
        self._arrange()
        self.kind.activated.connect(self._change_kind)
        self.values.deletion_wanted.connect(lambda listed: delete(self, session, self.item, listed))
        self.grid.selectionModel().selectionChanged.connect(self._look_for_uses)

    def _values(self) -> Sequence[str]:
        variable = self.session.draft.variables.get(self.item.id)
        return variable.values if variable else ()

    def _arrange(self) -> None:
        pictures = Button(tr("Pictures"), lambda: self._add_column("image"), icon="plus", role="flat")
        standard = titled(tr("Standard"), self.standard)

        def adder() -> Button:
            hint = tr("A number that rules can calculate with, such as a weight")
            return Button(tr("Named number"), self._add_number, icon="plus", role="flat", hint=hint)

        unit, per_unit = titled(tr("Unit"), self.unit), titled(tr("Price per unit"), self.price_per_unit)
        price, part = titled(tr("Price"), self.price), titled(tr("Part number"), self.part)
        tools = row(label(tr("Values"), "heading"), STRETCH, pictures, adder(), *self.grid.buttons, spacing=2)
        listing = panel(column(tools, self.grid, spacing=2), "")
        named = panel(row(self.numbers, adder(), STRETCH), "")
        self._well = panel(column(self.builder, margin=12), "well")
        details = evenly(titled(tr("Help"), self.help), unit, per_unit, price, part, standard)
        details.setStretch(0, 3)
        condition = row(self.condition, column(self.pick, STRETCH))
        condition.setStretch(0, 1)
        rest = QWidget()
        self._parts: dict[Kind, tuple[QWidget, ...]] = {
            Kind.YES_NO: (price, part, self.mandatory, self.abstract, named, rest),
            Kind.CHOICE: (unit, listing),
            Kind.NUMBERS: (unit, per_unit, listing),
            Kind.RANGE: (unit, per_unit, self.range, rest),
        }
        self._parts = {kind: (*parts, standard, self.basic) for kind, parts in self._parts.items()}
        self._parts[Kind.TEXT] = (self.required, rest)
        layout = self.arrange(
            self.first_row(self.label, self.group, self.kind),
            details,
            row(self.basic, self.mandatory, self.abstract, self.required, self.hidden, STRETCH, spacing=16),
            self.range,
            named,
            listing,
            column(label(tr("Applies only if"), "muted"), condition, spacing=3),
            self._well,
            self.used_in,
            rest,
        )
        for part_of_form in (listing, rest):
            layout.setStretchFactor(part_of_form, 1)
        self._well.hide()

    def forget(self) -> None:
        super().forget()
        self.values.is_numeric, self.values.added = False, []
        self.grid.start_over()

    def show_keys(self, keys: dict[str, Any]) -> None:
        kind, listed = kind_of(keys), values.unfolded(keys.get("values"))
        if kind is Kind.CHOICE and not listed and self.values.is_numeric:
            kind = Kind.NUMBERS
        self.kind.setCurrentText(tr(_KINDS[kind]))
        for part in {part for parts in self._parts.values() for part in parts}:
            part.setVisible(part in self._parts[kind])
        self.label.setPlaceholderText(self.item.id)
        self.values.variable, self.values.is_numeric = self.item, kind is Kind.NUMBERS
        self.values.show_values(listed)
        self.condition.check()
        self._look_for_uses()

    def _look_for_uses(self) -> None:
        here, value = self.grid.currentIndex(), None
        if self.grid.selectionModel().hasSelection() and self.values.has(here) and here.isValid():
            value = values.value_id(self.values.listed[here.row()])
        if self.item in self.session.draft.places:
            self.used_in.look_for(self.item, value)

    def _change_kind(self, number: int) -> None:
        kind = list(_KINDS)[number]
        self.values.is_numeric = kind is Kind.NUMBERS
        if kind is not kind_of(self.session.draft.fields(self.item)):
            self.session.edit(ChangeKind(self.item, kind), tr("changing the kind"), self.item, slow=True)
        else:
            self.session.afterwards(lambda: self.show_item(self.item))

    def _show_builder(self) -> None:
        self._well.setVisible(self.pick.isChecked())

    def _add_column(self, name: str) -> None:
        self.values.added.append(name)
        self.values.show_values(self.values.listed)

    def _add_number(self) -> None:
        name = QInputDialog.getText(self, tr("Named number"), tr("Its name in rules, such as weight:"))[
            0
        ].strip()
        if name == "price":
            self.session.refuse(InputError(tr("the price has a field of its own")))
        elif name and self.grid.isVisible():
            self._add_column(f"#{name}")
        elif name:
            self.numbers.field(name).setFocus()
