"""Rows of "variable, is, value" that are picked instead of typed."""

from decimal import Decimal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing.if_then import LISTING, ORDERS, Clause, Junction, Verb, picked_clause, verbs_for
from engine.formats.toml.table_text import cell_text
from engine.knowledge.variables import Variable
from engine.text.numbers import readings, shown
from gui.controls import STRETCH, Button, DropList, column, label, row
from gui.editor.forms.form import fill
from gui.editor.forms.picking import Picker
from gui.editor.session import EditorSession
from gui.fields import mark


class ClauseRow(QWidget):
    changed = Signal()
    removed = Signal()

    def __init__(self, session: EditorSession, has_verb: bool) -> None:
        super().__init__()
        self._session = session
        self.variable = Picker(tr("Variable"), lambda: session.draft.ids["variables"], tr("Variable"))
        self.verb = DropList(tr("Comparison"), [])
        self.verb.addItem(tr(Verb.IS), Verb.IS)
        self.value = Picker(tr("Value"), self._values, tr("Value"))
        self.remove = Button("", self.removed.emit, icon="close", role="flat", hint=tr("Remove this line"))
        self.verb.setFixedWidth(124)
        self.setLayout(row(self.variable, self.verb, self.value, self.remove, spacing=6))
        if not has_verb:
            self.verb.hide()
        self.variable.picked.connect(self._take_variable)
        self.verb.activated.connect(self._take_verb)
        self.value.picked.connect(self.changed)
        for field in (self.variable, self.value):
            session.own_undo(field, once_finished=True)

    def _subject(self) -> Variable | None:
        return self._session.draft.variables.get(self.variable.text().strip())

    def _values(self) -> list[str]:
        return [cell_text((value,)) for value in subject.values] if (subject := self._subject()) else []

    def show_clause(self, clause: Clause | None) -> None:
        fill(self.variable, clause and clause.variable)
        fill(self.value, clause and _value_text(clause))
        self._offer_verbs(clause.verb if clause else Verb.IS)
        for field in (self.variable, self.value):
            mark(field, "")

    def _offer_verbs(self, verb: Verb) -> None:
        subject = self._subject()
        self.verb.clear()
        for each in dict.fromkeys([*(verbs_for(subject) if subject else ()), verb]):
            self.verb.addItem(tr(each), each.value)
        self.verb.setCurrentIndex(self.verb.findData(verb.value))
        self.value.lists, self.value.completes = verb in LISTING, verb not in ORDERS

    def _take_variable(self) -> None:
        """It gets a value at once: were the line left out for want of one, the rule would say more."""
        self._offer_verbs(Verb.IS)
        fill(self.value, "".join(self._values()[:1]))
        self.changed.emit()

    def _take_verb(self) -> None:
        self._offer_verbs(Verb(self.verb.currentData()))
        if not self.value.lists:
            first = self.value.text().partition(", ")[0]
            becomes_limit = self.verb.currentData() in ORDERS and readings(first) and first in self._values()
            fill(self.value, Decimal(first) if becomes_limit else first)
        self.changed.emit()

    def clause(self) -> Clause | None:
        """None for an empty line. Raises `InputError`, and marks the field."""
        name, field = self.variable.text().strip(), self.variable
        for each in (self.variable, self.value):
            mark(each, "")
        try:
            if (subject := self._subject()) is None:
                if name:
                    raise InputError(tr('there is no variable "{name}"', name=name))
                return None
            field = self.value
            clause = picked_clause(subject, Verb(self.verb.currentData()), self.value.text())
        except InputError as error:
            mark(field, str(error))
            raise
        if clause.verb in ORDERS:
            fill(self.value, _value_text(clause))  # what was understood
        return clause


def _value_text(clause: Clause) -> str:
    """A limit is a typed number, and so in the user's locale. Values are as a table has them."""
    return shown(Decimal(clause.values[0])) if clause.verb in ORDERS else cell_text(clause.values)


class ClauseList(QWidget):
    """Without `joins`, its lines are plain choices of one value each."""

    changed = Signal(object)  # the Clauses, whenever no line is faulty

    def __init__(self, session: EditorSession, title: str, joins: bool = True) -> None:
        super().__init__()
        self._session, self._joins = session, joins
        self.rows: list[ClauseRow] = []
        self.join = DropList(
            tr("{title}: all or any", title=title), [tr("all of these hold"), tr("any of these holds")]
        )
        self.add = Button(tr("Add a line"), self._add, icon="plus", role="flat")
        self._lines, self._fault = column(spacing=5), label(role="error", wrap=True)
        top = row(label(title, "heading"), self.join, STRETCH, self.add)
        self.setLayout(column(top, self._lines, self._fault, spacing=4))
        self.join.activated.connect(self._announce)
        self.show_clauses(Junction())

    def show_clauses(self, clauses: Junction) -> None:
        shown: list[Clause | None] = [*clauses.items] or [None]
        while len(self.rows) > len(shown):
            self._drop(self.rows[-1])
        while len(self.rows) < len(shown):
            self._append()
        for line, clause in zip(self.rows, shown, strict=True):
            line.show_clause(clause)
        self.join.setCurrentIndex(clauses.any_of)
        self._fault.hide()

    def _append(self) -> ClauseRow:

        self.rows.append(line := ClauseRow(self._session, self._joins))
        self._lines.addWidget(line)

        line.changed.connect(self._announce)
        line.removed.connect(lambda: self._remove(line))
        self.join.setVisible(self._joins and len(self.rows) > 1)
        return line

    def _drop(self, line: ClauseRow) -> None:
        self.rows.remove(line)
        line.blockSignals(True)
        line.hide()
        line.deleteLater()
        self.join.setVisible(self._joins and len(self.rows) > 1)

    def _add(self) -> None:
        line = next((line for line in self.rows if not line.variable.text()), None) or self._append()
        line.show()
        line.variable.setFocus()

    def _remove(self, line: ClauseRow) -> None:
        self.add.setFocus()
        if len(self.rows) > 1:
            self._drop(line)
        else:
            line.show_clause(None)
        self._announce()

    def _announce(self) -> None:
        try:
            found = tuple(clause for line in self.rows if (clause := line.clause()))
            if not self._joins and len({clause.variable for clause in found}) < len(found):
                raise InputError(tr("a variable is listed twice"))
        except InputError as error:
            self._fault.setText(tr("Not taken over yet: {error}", error=error))
            self._fault.show()
        else:
            self._fault.hide()
            self.changed.emit(Junction(found, self.join.currentIndex() == 1))
