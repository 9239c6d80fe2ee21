"""The rule editor: colours, completion, and the error or the meaning under the text."""

from collections.abc import Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QSyntaxHighlighter, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit, QWidget

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing.completing import completions
from engine.editing.trying import result_of
from engine.knowledge.language.expressions import Condition
from engine.knowledge.language.parsing import has_loop
from engine.knowledge.language.printing import prose
from engine.knowledge.language.resolving import parse_condition
from engine.knowledge.language.tokens import RuleError, Token, tokens
from engine.knowledge.variables import Variable
from engine.text.wording import capitalised
from gui import theme
from gui.controls import column, label
from gui.editor.forms.picking import Suggestions
from gui.editor.session import EditorSession
from gui.editor.source import CodeEdit, units

_COLOURED = 4000  # characters of a line
_OPENERS = ("=", "{", ",")


class _Colouring(QSyntaxHighlighter):
    def __init__(self, field: CodeEdit, session: EditorSession) -> None:
        super().__init__(field.document())
        self._session = session

    def highlightBlock(self, text: str) -> None:
        colours, variables = theme.current.colours, self._session.draft.variables
        for token in tokens(text[:_COLOURED]):
            colour = colours.warning if token.key or token.text == "for" else colours.good
            if _is_variable(token, variables) or token.text in self._session.draft.ids["computed"]:
                colour = colours.accent
            start = units(text, token.start)
            self.setFormat(start, units(text, token.end) - start, QColor(colour))


def _is_variable(token: Token, variables: Mapping[str, Variable]) -> bool:
    try:
        return not token.key and token.name in variables
    except RuleError:
        return False


class _Field(CodeEdit):
    def __init__(self, name: str, session: EditorSession) -> None:
        super().__init__(name)
        self._session, self._typed = session, 0
        self.colouring = _Colouring(self, session)
        session.own_undo(self)
        self.suggestions = Suggestions(self)
        self.suggestions.chosen.connect(self._complete)
        self.cursorPositionChanged.connect(self._moved)
        self._is_typing = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_asked = event.key() == Qt.Key.Key_Space and bool(
            event.modifiers() & Qt.KeyboardModifier.ControlModifier
        )
        before, self._is_typing = self.text(), True
        if not is_asked:
            super().keyPressEvent(event)
        self._is_typing = False
        if is_asked or (self.text() != before and event.text().isprintable()):
            self._offer(is_asked)
        elif event.key() not in (Qt.Key.Key_Shift, Qt.Key.Key_Control):
            self.suggestions.close()

    def _moved(self) -> None:
        if not self._is_typing:
            self.suggestions.close()

    def _offer(self, is_asked: bool) -> None:
        cursor = self.textCursor()
        cursor.setPosition(0, QTextCursor.MoveMode.KeepAnchor)
        before = cursor.selectedText()
        typed, words = completions(before, self._session.draft.variables, self._session.draft.ids["computed"])
        word = before[len(before) - typed :]
        self._typed = units(word, typed)
        is_welcome = is_asked or (word not in words if typed else before.rstrip().endswith(_OPENERS))
        place = self.cursorRect().translated(self.viewport().pos())
        place.translate(-self.fontMetrics().horizontalAdvance(word) - 6, 0)
        self.suggestions.offer(words if is_welcome else [], place, first=True)

    def _complete(self, word: str) -> None:
        cursor = self.textCursor()
        cursor.setPosition(cursor.position() - self._typed, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(word)


class FormulaField(QWidget):
    """The text is read on a worker: the nearest of many thousand names takes a while to find."""

    typed = Signal(str)
    read = Signal(object)  # its Condition, or None if it is empty or has an error

    def __init__(self, session: EditorSession, name: str, example: str, lines: int) -> None:
        super().__init__()
        self._session, self._text = session, ""
        self._error: InputError | None = None
        self.field = _Field(name, session)
        self.field.setPlaceholderText(example)
        self.field.setFixedHeight(lines * self.field.fontMetrics().lineSpacing() + 19)
        self.verdict = label(wrap=True)
        self.verdict.setMinimumWidth(100)
        self.setLayout(column(self.field, self.verdict, spacing=4))
        self.setFocusProxy(self.field)
        self.field.textChanged.connect(self._changed)
        theme.current.changed.connect(self._recolour)

    def show_text(self, text: object) -> None:
        self._text = text if isinstance(text, str) else ""
        self.field.blockSignals(True)
        self.field.setPlainText(self._text)
        self.field.blockSignals(False)
        self._text = self.field.text()
        if self.field.hasFocus():
            self.field.moveCursor(QTextCursor.MoveOperation.End)

    def _recolour(self) -> None:
        self.field.colouring.rehighlight()
        self._underline()

    def _changed(self) -> None:
        if self.field.text() != self._text:
            self._text = self.field.text()
            self.typed.emit(self._text)

    def check(self) -> None:
        text, variables, scope = self._text, self._session.draft.variables, self._session.draft.scope

        def work(_: object) -> tuple[Condition | None, str, InputError | None]:
            try:
                condition = parse_condition(text, scope) if text.strip() else None
            except InputError as error:
                return None, str(error), error
            if condition and has_loop(text):
                return condition, tr("It is read once for each instance that exists."), None
            return (
                condition,
                tr("Reads as: {words}", words=prose(condition, variables)) if condition else "",
                None,
            )

        self._session.queries.run(work, lambda result: self._judge(*result), key=f"formula {id(self)}")

    def _judge(self, condition: Condition | None, words: str, error: InputError | None) -> None:
        self._error = error
        self.verdict.setText(capitalised(words) if error else words)
        self.verdict.setVisible(bool(words))
        self.verdict.setProperty("role", "error" if error else "muted")
        self.verdict.style().polish(self.verdict)
        self._underline()
        self.read.emit(condition)

    def _underline(self) -> None:
        marks, text = [], self._text
        if isinstance(self._error, RuleError) and text:
            start = min(self._error.start, len(text.rstrip()) - 1)
            end = min(max(self._error.end, start + 1), len(text))
            mark, cursor = QTextEdit.ExtraSelection(), self.field.textCursor()
            cursor.setPosition(units(text, max(start, 0)))
            cursor.setPosition(units(text, end), QTextCursor.MoveMode.KeepAnchor)
            mark.cursor = cursor
            mark.format.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            mark.format.setUnderlineColor(QColor(theme.current.colours.danger))
            mark.format.setBackground(QColor(theme.current.colours.danger_soft))
            marks.append(mark)
        self.field.setExtraSelections(marks)


class AmountField(FormulaField):
    """For a formula that gives a number. It shows what that is for the choices in the Configure tab."""

    def check(self) -> None:
        text, draft, settled = self._text, self._session.draft, self._session.settled

        def work(_: object) -> tuple[None, str, InputError | None]:
            try:
                number = result_of(text, draft, settled) if text.strip() else None
            except InputError as error:
                return None, str(error), error
            if number is None:
                return None, tr("Choose its inputs in the Configure tab to see its result here."), None
            return (
                None,
                tr("With the choices in the Configure tab: {number:,f}", number=round(number, 6).normalize()),
                None,
            )

        self._session.queries.run(work, lambda result: self._judge(*result), key=f"formula {id(self)}")
