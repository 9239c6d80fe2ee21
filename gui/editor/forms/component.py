"""The form of a component: its file, how many instances there may be, and what they share."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from engine.base.messages import tr
from engine.editing.components import Share, UseFile, file_of, shareable, shared_by
from gui.controls import Button, label, row, titled
from gui.editor.forms.form import Form, Link, as_in_file, evenly
from gui.editor.forms.formula import FormulaField
from gui.editor.session import EditorSession
from gui.fields import NumberField
from gui.tab import ask_to_open


class ComponentForm(Form):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.label, self.plural = self.text("label"), self.text("plural")
        self._file = label()
        self.choose = Button(tr("Choose a file…"), self.ask_for_file, icon="folder")
        self.open = Button(tr("Open it"), self._open, icon="next")
        self.least, self.most = NumberField(), NumberField()
        self.condition = FormulaField(session, tr("Applies only if"), tr("Always"), 1)
        self.shared = QListWidget()
        count, condition = (
            Link(self, "count", self._show_count),
            Link(self, "applies_if", self.condition.show_text),
        )
        for key, field in (("from", self.least), ("to", self.most)):
            field.committed.connect(
                lambda number, key=key: count.write(self._count() | {key: as_in_file(number or 0)})
            )
        self.condition.typed.connect(lambda text: condition.write(text if text.strip() else None, typed=True))
        self.shared.itemChanged.connect(self._share)
        file = row(self._file, self.choose, self.open)
        file.setStretch(0, 1)
        sharing = titled(tr("Asked once, for all instances"), self.shared)
        self.arrange(
            file,
            evenly(
                self.named(),
                titled(tr("Label of one"), self.label),
                titled(tr("Label of several"), self.plural),
            ),
            evenly(
                titled(tr("At least this many"), self.least),
                titled(tr("At most this many"), self.most),
                titled(tr("Usual number"), self.number("default")),
                titled(tr("Group"), self.reference("group", "groups", tr("None"))),
            ),
            titled(tr("Applies only if"), self.condition),
            sharing,
        ).setStretchFactor(sharing, 1)

    def _count(self) -> dict[str, object]:
        return _ends(self.session.draft.field(self.item, "count"))

    def _show_count(self, written: object) -> None:
        self.least.show_value(_ends(written).get("from"))
        self.most.show_value(_ends(written).get("to"))

    def show_keys(self, keys: dict[str, Any]) -> None:
        draft = self.session.draft
        component, ticked = draft.assembly.components.get(self.item.id), shared_by(draft, self.item)
        self._file.setText(str(keys.get("file") or tr("No file yet")))
        self.open.setEnabled(bool(keys.get("file")))
        self.label.setPlaceholderText(component.kb.title if component else "")
        self.condition.check()
        variables = component.kb.variables if component else {}
        names = list(dict.fromkeys([*(shareable(component.kb) if component else ()), *ticked]))
        self.shared.blockSignals(True)
        if names != [self.shared.item(n).data(Qt.ItemDataRole.UserRole) for n in range(self.shared.count())]:
            self.shared.clear()
            for name in names:
                entry = QListWidgetItem(variables[name].title if name in variables else name, self.shared)
                entry.setData(Qt.ItemDataRole.UserRole, name)
        for number, name in enumerate(names):
            self.shared.item(number).setCheckState(
                Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked
            )
        self.shared.blockSignals(False)

    def ask_for_file(self) -> None:
        folder = self.session.draft.folder
        if folder is None:
            self.session.told.emit(tr("Save the product first. Its components lie in its folder."), "warning")
        elif path := ask_to_open(self, tr("Choose a component"), tr("Knowledge bases (*.toml)"), folder):
            self.session.edit(
                UseFile(self.item, path), tr("the change to {item}", item=self.item), self.item, slow=True
            )

    def _open(self) -> None:
        if path := file_of(self.session.draft, self.item):
            self.session.component_wanted.emit(path)

    def _share(self, entry: QListWidgetItem) -> None:
        edit = Share(
            self.item, entry.data(Qt.ItemDataRole.UserRole), entry.checkState() == Qt.CheckState.Checked
        )
        self.session.edit(edit, tr("the change to {item}", item=self.item), self.item, slow=True)


def _ends(count: object) -> dict[str, object]:
    return dict(count) if isinstance(count, dict) else {"from": count or 1, "to": count or 1}
