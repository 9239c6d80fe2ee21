"""The outline beside the form of the chosen item, and what can be done to an item as a whole."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QSplitter

from engine.base.messages import tr
from engine.editing.draft import PRODUCT, Draft, Item
from engine.editing.duplicating import Duplicate
from engine.editing.edits import Derived, Edit, Move
from engine.editing.kinds import new_item
from engine.editing.patching import Unreadable
from engine.editing.uses import search
from engine.formats.toml.reading import KINDS
from engine.text.wording import capitalised
from gui import theme
from gui.controls import Banner, Button, ShortLabel, action, column, label, panel, row
from gui.editor.forms.calculated import ChargeForm, ComputedForm, PartForm
from gui.editor.forms.component import ComponentForm
from gui.editor.forms.form import Form
from gui.editor.forms.plain import CaseForm, GroupForm, ProductForm
from gui.editor.forms.rule import RuleForm
from gui.editor.forms.table import TableForm
from gui.editor.forms.usage import delete
from gui.editor.forms.variable import VariableForm
from gui.editor.notes import scrolling
from gui.editor.outline import ItemTree
from gui.editor.session import EditorSession
from gui.editor.starting import Welcome
from gui.slices import Slices

_FORMS: Mapping[str, Callable[[EditorSession], Form]] = {
    "product": ProductForm,
    "groups": GroupForm,
    "variables": VariableForm,
    "components": ComponentForm,
    "computed": ComputedForm,
    "charges": ChargeForm,
    "parts": PartForm,
    "rules": RuleForm,
    "tables": TableForm,
    "tests": CaseForm,
}


class ModelPage(QSplitter):
    source_wanted = Signal()
    orders_wanted = Signal()

    def __init__(self, session: EditorSession) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=10)
        self.setObjectName("editor-model")
        self._session, self.item = session, PRODUCT
        self._place = 0  # among its kind, for when the item is gone
        self._found: Mapping[str, list[str]] | None = None
        self._forms: dict[str, Form] = {}
        self.search = QLineEdit(placeholderText=tr("Search"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search"))
        self.search.addAction(
            theme.icon("search", theme.LIGHT.muted), QLineEdit.ActionPosition.LeadingPosition
        )
        self.add = Button(tr("Add"), lambda: None, icon="plus")
        self.outline = ItemTree(session)
        self._noun, self._title, self._unreadable = label(role="muted"), ShortLabel("title"), Banner()
        self.duplicate = Button("", self._duplicate, icon="copy", role="flat", hint=tr("Duplicate"))
        self.up = Button("", partial(self._move, -1), icon="up", role="flat", hint=tr("Move up"))
        self.down = Button("", partial(self._move, 1), icon="down", role="flat", hint=tr("Move down"))
        self.delete = Button("", self._delete, icon="trash", role="flat", hint=tr("Delete"))
        self.welcome = Welcome(partial(self.add_item, "variables"), self.orders_wanted.emit)
        self._arrange()
        self.additions = self._make_actions()
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(self._enter_results)
        self.outline.moved.connect(self._choose)
        self.outline.entered_row.connect(self._enter_form)
        self.outline.addition_wanted.connect(self.add_item)
        session.replaced.connect(self._start)
        session.changed.connect(self._follow)
        self._show()
        Slices(self, self._prepare_forms())

    def _arrange(self) -> None:
        buttons = (self.duplicate, self.up, self.down, self.delete)
        header = row(self._noun, self._title, *buttons, spacing=6)
        header.setStretch(1, 1)
        header.setContentsMargins(16, 10, 12, 4)
        self._body = column(self.welcome, spacing=0)
        self._scroll = scrolling(panel(self._body, ""))
        middle = column(header, row(self._unreadable), self._scroll, spacing=0, margin=1)
        middle.setStretchFactor(self._scroll, 1)
        left = panel(column(row(self.search, self.add, spacing=6), self.outline), "")
        for place, (part, least) in enumerate(((left, 190), (panel(middle), 480))):
            part.setMinimumWidth(least)
            self.addWidget(part)
            self.setStretchFactor(place, place)
        self.setSizes([250, 680])

    def _make_actions(self) -> list[QAction]:
        additions = [
            action(self, tr("Add a &{noun}", noun=Item(kind).noun), partial(self.add_item, kind))
            for kind in KINDS
        ]
        menu = QMenu(self)
        menu.addActions(additions)
        self.add.setMenu(menu)
        self.add.setProperty("menu", True)
        self.outline.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for entry in (
            action(self, tr("&New"), lambda: self.add_item(self._pointed_at.kind), "Insert"),
            action(self, tr("&Rename"), self._enter_form, "F2"),
            action(self, tr("D&uplicate"), partial(self._press, self.duplicate), "Ctrl+D"),
            action(self, tr("Move up"), partial(self._press, self.up), "Alt+Up"),
            action(self, tr("Move down"), partial(self._press, self.down), "Alt+Down"),
            action(self, tr("&Delete"), partial(self._press, self.delete), QKeySequence.StandardKey.Delete),
            action(self, tr("Show in the &source"), self.source_wanted.emit),
        ):
            entry.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.outline.addAction(entry)
        return additions

    @property
    def _pointed_at(self) -> Item:
        return self.outline.item_at(self.outline.current)

    def _press(self, button: Button) -> None:
        if self._pointed_at == self.item:
            button.click()

    @property
    def form(self) -> Form:
        return self._form_for(self.item.kind)

    def _form_for(self, kind: str) -> Form:
        """Each kind's is made in idle time, or when it is needed before that."""
        if kind not in self._forms:
            form = self._forms[kind] = _FORMS[kind](self._session)
            form.renamed.connect(self._rename)
            form.hide()
            self._body.addWidget(form)

        return self._forms[kind]

    def _prepare_forms(self) -> Iterator[object]:
        """Small forms come first, as the first of each sort of widget takes longest to make."""
        for kind in ("groups", "charges", "tables", "computed", "rules", *_FORMS):
            yield (form := self._form_for(kind))
            form.ensurePolished()
            yield form.sizeHint()
            if form.isHidden():
                form.resize(self._scroll.viewport().size())
                yield form.grab()  # which lays it out, and loads its fonts and icons

    def try_with(self, settled: Mapping[str, str]) -> None:
        """Formulas show their results for these values."""
        self._session.settled = settled
        if isinstance(self.form, ComputedForm | ChargeForm | PartForm):
            self.form.formula.check()

    def visit(self, item: Item) -> None:
        if self._found is not None and item.id and item.id not in self._found.get(item.kind, ()):
            self.search.clear()
        self.item = item if item.kind in _FORMS else PRODUCT
        self._show(reveal=True)

    def _choose(self) -> None:
        if (item := self._pointed_at).id or item == PRODUCT:
            self.item = item
            self._show()

    def _rename(self, item: Item) -> None:
        self.item = item

    def _start(self) -> None:
        self.item, self._found = PRODUCT, None
        for form in self._forms.values():
            form.forget()
        self.outline.unfold()
        self.search.clear()

    def _follow(self) -> None:
        self._show()
        if self._found is not None:
            self._search()

    def _show(self, reveal: bool = False) -> None:
        draft, kind = self._session.draft, self.item.kind
        names = draft.ids[kind] if kind != "product" else []
        if self.item != PRODUCT and self.item not in draft.places:
            self.item = Item(kind, names[min(self._place, len(names) - 1)]) if names else PRODUCT
        item, form = self.item, self.form
        self._place = names.index(item.id) if item.id else 0
        self.outline.show_items(self._found or draft.ids, item, reveal=reveal)
        self._noun.setText(capitalised(item.noun) if item.id else "")
        self._title.setText(item.id or tr("Product"))
        for button in (self.duplicate, self.up, self.down, self.delete):
            button.setEnabled(bool(item.id))
            button.setVisible(bool(item.id))
        self._noun.setVisible(bool(item.id))
        self.welcome.setVisible(item == PRODUCT and not draft.ids["variables"])
        self.up.setEnabled(self._place > 0)
        self.down.setEnabled(bool(item.id) and self._place < len(names) - 1)
        for other in self._forms.values():
            if other is not form:
                if other.isAncestorOf(self.focusWidget() or self):
                    self.outline.setFocus()
                other.hide()
        if form.item != item:
            self._scroll.verticalScrollBar().setValue(0)
        try:
            form.show_item(item)
            self._unreadable.clear()
        except Unreadable:
            mend = (tr("Show the source"), self.source_wanted.emit)
            self._unreadable.say(tr("This part of the file is not valid TOML."), "error", mend)
        form.setVisible(not self._unreadable.text())

    def _search(self) -> None:
        text, draft = self.search.text().strip(), self._session.draft

        def show(found: Mapping[str, list[str]] | None) -> None:
            if self._found is None:
                self.outline.unfold()
            self._found = found
            self.outline.show_items(found or self._session.draft.ids, self.item, reveal=found is None)

        if text:
            self._session.queries.run(lambda _: search(draft, text), show, key="search")
        else:
            self._session.queries.drop("search")
            show(None)

    def _enter_results(self) -> None:
        def enter(_: None) -> None:
            found = self._found or {}
            if first := next((Item(kind, found[kind][0]) for kind in KINDS if found.get(kind)), None):
                self.visit(first)
                self.outline.setFocus()

        self._session.queries.run(lambda _: None, enter)  # behind the search that may still run

    def _enter_form(self) -> None:
        form = self.form
        field = form.title if isinstance(form, ProductForm) else form.name
        field.setFocus()
        field.selectAll()

    def _create(self, edit: Edit, item: Item, what: str) -> None:
        def name_it() -> None:
            self._session.placeholders.add(item)
            self._session.visited.emit(item)
            self._enter_form()

        self._session.edit(edit, what, item, slow=True, then=name_it)

    def add_item(self, kind: str) -> None:
        def add() -> None:
            edit = new_item(self._session.draft, kind if kind in KINDS else "variables", self.item)
            self._create(edit, edit.item, tr("adding a {noun}", noun=edit.item.noun))

        self._leave_field()
        self._session.afterwards(add)

    def _duplicate(self) -> None:
        def duplicate() -> None:
            item = self.item
            name = self._session.draft.free_id(item.kind, item.id)
            self._create(Duplicate(item, name), Item(item.kind, name), tr("duplicating {item}", item=item))

        self._leave_field()
        self._session.afterwards(duplicate)

    def _move(self, step: int) -> None:
        self._leave_field()
        item = self.item

        def edit(draft: Draft) -> Move:
            names = draft.ids[item.kind]
            return Move(
                item, Item(item.kind, names[min(max(names.index(item.id) + step, 0), len(names) - 1)])
            )

        self._session.edit(Derived(edit), tr("moving {item}", item=item), item, slow=True)

    def _delete(self) -> None:
        self._leave_field()
        delete(self, self._session, self.item)

    def _leave_field(self) -> None:
        """A name or a cell counts only once the focus leaves it, which a menu does not bring about."""
        if (field := self.focusWidget()) and self.form.isAncestorOf(field):
            self.outline.setFocus()
