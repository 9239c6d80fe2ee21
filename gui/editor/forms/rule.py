"""A condition that can be built or typed, each way following the other; and the form of a rule."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from engine.base.messages import tr
from engine.editing.if_then import IfThen, Junction, clauses, if_then
from engine.knowledge.language.expressions import Condition
from engine.knowledge.language.parsing import has_loop
from gui.controls import STRETCH, column, label, panel, titled
from gui.editor.forms.clauses import ClauseList
from gui.editor.forms.form import Form, Link, evenly
from gui.editor.forms.formula import FormulaField
from gui.editor.session import EditorSession

_MOST_LINES = 16


class Builder(QWidget):
    """A rule has an "if" and a "then", and a variable's condition only the one list."""

    def __init__(self, form: Form, key: str, formula: FormulaField, is_rule: bool) -> None:
        super().__init__()
        self._session, self._formula, self._is_rule = form.session, formula, is_rule
        self._link = Link(form, key, self._show_text)
        self._built: IfThen | None = None  # what the lines wrote, until the text changes in another way
        self._shown = IfThen()
        self.given = ClauseList(form.session, tr("If"))
        self.demanded = ClauseList(form.session, tr("Then") if is_rule else tr("Applies only if"))
        self._lines = panel(column(self.given, self.demanded, spacing=10), "")
        self._beyond = label(role="muted", wrap=True)
        self.setLayout(column(self._lines, self._beyond))
        self._beyond.hide()
        if not is_rule:
            self.given.hide()
        self.given.changed.connect(lambda given: self._write(replace(self._shown, given=given)))
        self.demanded.changed.connect(lambda demanded: self._write(replace(self._shown, demanded=demanded)))
        formula.typed.connect(self._typed)
        formula.read.connect(self._follow)

    def _show_text(self, text: object) -> None:
        self._built = None
        self._formula.show_text(text)

    def _typed(self, text: str) -> None:
        self._built = None
        self._link.write(text if self._is_rule or text.strip() else None, typed=True)

    def _write(self, rule: IfThen) -> None:
        self._built = self._shown = rule
        self._formula.show_text(text := rule.text(self._session.draft.variables))
        self._link.write(text if self._is_rule or text else None)

    def _follow(self, condition: Condition | None) -> None:
        if self._built is not None:
            return
        variables = self._session.draft.variables
        rule: IfThen | None = IfThen()
        if condition is not None and self._is_rule:
            rule = if_then(condition, variables)
        elif condition is not None:
            rule = IfThen(Junction(), found) if (found := clauses(condition, variables)) else None
        is_long = rule and len(rule.given.items) + len(rule.demanded.items) > _MOST_LINES
        if is_long or has_loop(self._formula.field.text()):
            rule = None
        self._beyond.setText(tr("These lines cannot express it, so it is edited as a formula."))
        self._beyond.setVisible(rule is None)
        self._lines.setVisible(rule is not None)
        self._shown = rule or IfThen()
        self.given.show_clauses(self._shown.given)
        self.demanded.show_clauses(self._shown.demanded)


class RuleForm(Form):
    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.sentence = self.text("text", tr("What users read when this rule is the reason"))
        self.formula = FormulaField(session, tr("Formula"), tr("Such as: type = combi -> skibag"), 3)
        self.builder = Builder(self, "expression", self.formula, is_rule=True)
        top = evenly(self.named(), titled(tr("Sentence"), self.sentence))
        top.setStretch(1, 3)
        hint = label(
            tr("Or pick it line by line. With no “if”, the “then” holds always."), "muted", wrap=True
        )
        self.arrange(
            top,
            titled(tr("Formula"), self.formula),
            panel(column(hint, self.builder, margin=12), "well"),
            STRETCH,
        )

    def show_keys(self, keys: dict[str, Any]) -> None:
        self.formula.check()
