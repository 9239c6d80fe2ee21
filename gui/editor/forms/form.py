"""What all forms share: fields that are bound to the keys of one item."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QLayout,
    QLineEdit,
    QWidget,
)

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing.draft import PRODUCT, Item
from engine.editing.edits import Set, check_new_id
from engine.editing.renaming import Rename
from engine.editing.values import reworded, worded
from engine.text.numbers import shown
from gui.controls import column, row, tip, titled
from gui.editor.forms.picking import Picker
from gui.editor.session import EditorSession
from gui.fields import NumberField, PriceField

_UNKNOWN = "?"


class Link:
    """Shows a key only when it differs from what its field last wrote, so typing is never disturbed."""

    def __init__(self, form: "Form", key: str, show: Callable[[Any], object]) -> None:
        self.form, self.key, self.show = form, key, show
        self.known = _UNKNOWN
        self.shown: object = None
        form.links.append(self)

    def refresh(self, keys: Mapping[str, Any]) -> None:
        if repr(value := keys.get(self.key)) != self.known:
            self.known, self.shown = repr(value), value
            self.show(value)

    def write(self, value: object, *, typed: bool = False) -> None:
        item, self.known = self.form.item, repr(value)
        run = (item, self.key) if typed else None
        self.form.session.edit(
            Set({item: {self.key: value}}), tr("the change to {item}", item=item), item, run=run
        )


def evenly(*parts: QWidget) -> QBoxLayout:
    layout = row(*parts, spacing=12)
    for number in range(len(parts)):
        layout.setStretch(number, 1)
    return layout


def fill(field: QLineEdit, value: object) -> None:
    if field.text() != (text := shown(value)):
        field.setText(text)
    field.setModified(False)
    if not field.hasFocus():
        field.setCursorPosition(0)


class Form(QWidget):
    renamed = Signal(object)  # the item under its new id

    def __init__(self, session: EditorSession) -> None:
        super().__init__()
        self.session, self.item = session, PRODUCT
        self.links: list[Link] = []
        self.name = QLineEdit()
        self.name.setToolTip(
            tip(tr("What rules, files and order histories call it. Renaming updates every use."))
        )
        session.own_undo(self.name, once_finished=True)
        self.name.editingFinished.connect(self._rename)

    def arrange(self, *parts: QWidget | QLayout | None) -> QBoxLayout:
        self.setLayout(layout := column(*parts, spacing=10))
        layout.setContentsMargins(16, 4, 16, 12)
        return layout

    def named(self) -> QWidget:
        return titled(tr("Name"), self.name)

    def first_row(self, label: QWidget, group: QWidget, kind: QWidget) -> QBoxLayout:
        """How the forms of variables and of calculated values begin."""
        return evenly(
            self.named(), titled(tr("Label"), label), titled(tr("Group"), group), titled(tr("Kind"), kind)
        )

    def show_item(self, item: Item) -> None:
        """Raises `Unreadable`."""
        if item != self.item:
            self.item = item
            self.forget()
        if not self.name.isModified():
            fill(self.name, item.id)
        keys = self.session.draft.fields(item)
        for link in self.links:
            link.refresh(keys)
        self.show_keys(keys)

    def forget(self) -> None:
        self.name.setModified(False)
        for link in self.links:
            link.known = _UNKNOWN

    def show_keys(self, keys: dict[str, Any]) -> None:
        """For what depends on more than one key."""

    def reveal(self, line: int) -> None:
        """Shows what stands on this line of the file, where that may be out of sight."""

    def _rename(self) -> None:
        old, new, session = self.item, Item(self.item.kind, self.name.text().strip()), self.session
        was_typed = self.name.isModified()
        self.name.setModified(False)
        if new == old or not was_typed:
            return
        try:
            check_new_id(session.draft, new, old.id)
        except InputError as error:
            fill(self.name, old.id)
            session.refuse(error)
            return
        # At once, so that what is typed into the next field is queued for the new id.
        self.item = new
        self.renamed.emit(new)
        edit = Rename(old, new.id, old in session.placeholders)
        session.placeholders.discard(old)
        session.edit(edit, tr("renaming {old}", old=old), new, slow=True)

    def text(self, key: str, placeholder: str = "") -> QLineEdit:
        field = QLineEdit(placeholderText=placeholder)
        link = Link(self, key, lambda value: fill(field, worded(value)))
        field.textEdited.connect(lambda text: link.write(reworded(link.shown, text or None), typed=True))
        self.session.own_undo(field)
        return field

    def number(self, key: str, placeholder: str = "") -> NumberField:
        field = NumberField(placeholder=placeholder)
        if "price" in key:
            field = PriceField(lambda: self.session.currency, may_be_on_request=key == "price")
        link = Link(self, key, field.show_value)
        field.committed.connect(lambda number: link.write(as_in_file(number)))
        return field

    def flag(self, key: str, title: str, hint: str) -> QCheckBox:
        field = QCheckBox(title)
        field.setToolTip(tip(hint))
        link = Link(self, key, lambda value: field.setChecked(value is True))
        field.clicked.connect(lambda: link.write(field.isChecked() or None))
        return field

    def reference(self, key: str, kind: str, placeholder: str) -> Picker:
        field = Picker(key, lambda: self.session.draft.ids[kind], placeholder)
        link = Link(self, key, lambda value: fill(field, value))
        field.picked.connect(lambda: link.write(field.text().strip() or None))
        self.session.own_undo(field, once_finished=True)
        return field


def as_in_file(number: object) -> object:
    """A count such as a group's `least` must be written without decimals."""
    return int(text) if (text := shown(number)).lstrip("-").isdigit() else number
