"""Picking among more values than chips can hold: a searchable drop-down, and a field for a range."""

from bisect import bisect
from collections.abc import Callable
from decimal import Decimal

from PySide6.QtCore import QAbstractListModel, QEvent, QObject, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QListView, QWidget

from engine.base import limits
from engine.base.messages import tr
from engine.configuring.questions import Answer, Question
from engine.configuring.state import Standing
from engine.knowledge.variables import NOT_APPLICABLE, Variable
from engine.text.numbers import OutOfRange, read_typed
from engine.text.words import fold
from gui.configure.chips import standing_icon
from gui.configure.questions import QuestionModel
from gui.controls import ROOT, Index, column
from gui.fields import NumberField

Picked = Callable[[Answer], object]


class _Answers(QAbstractListModel):
    def __init__(self, parent: QObject, model: QuestionModel, question: Question) -> None:
        super().__init__(parent)
        self._model, self._question = model, question
        self.shown = list(question.answers)

    def narrow(self, text: str) -> None:
        self.beginResetModel()
        title, wanted = self._model.outline.answer_title, fold(text)
        self.shown = [p for p in self._question.answers if wanted in fold(title(self._question, p))]
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | QIcon | None:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.DecorationRole):
            return None
        answer = self.shown[index.row()]
        standing = self._model.standing(self._question, answer)
        if role == Qt.ItemDataRole.DecorationRole:
            return standing_icon(standing)
        remark = "" if standing is Standing.POSSIBLE else f"({tr(standing.value)})"
        return "   ".join(filter(None, (*self._model.caption(self._question, answer), remark)))


class DropDown(QFrame):
    def __init__(self, parent: QWidget, model: QuestionModel, question: Question, picked: Picked) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "card")
        self._answers, self._picked = _Answers(self, model, question), picked
        self.filter = QLineEdit(placeholderText=tr("Type to narrow the list"))
        self.filter.setAccessibleName(question.title)
        self.filter.textChanged.connect(self._narrow)
        self.filter.installEventFilter(self)
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName(tr("Values"))
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setModel(self._answers)
        self.list.clicked.connect(self._pick)
        model.standings_changed.connect(self.list.viewport().update)
        model.modelReset.connect(self.close)
        self.setLayout(column(self.filter, self.list, margin=6, spacing=6))
        lead = model.leading(question)
        self.list.setCurrentIndex(self._answers.index(0 if lead is None else question.answers.index(lead)))

    def open_at(self, field: QRect) -> None:
        """`field` is in screen coordinates."""
        self.resize(field.width(), 300)
        fits_below = field.bottom() + self.height() < self.screen().availableGeometry().bottom()
        self.move(field.left(), field.bottom() + 3 if fits_below else field.top() - self.height() - 3)
        self.show()
        self.filter.setFocus()

    def _narrow(self, text: str) -> None:
        self._answers.narrow(text)
        self.list.setCurrentIndex(self._answers.index(0))

    def _pick(self, index: Index) -> None:
        if index.isValid():
            self.close()
            self._picked(self._answers.shown[index.row()])

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                self._pick(self.list.currentIndex())
                return True
            if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
                return QApplication.sendEvent(self.list, event)
        return False


class RangeField(NumberField):
    """Lies over a question's field while its number is typed. Escape closes it without taking anything."""

    finished = Signal()

    def __init__(
        self, parent: QWidget, model: QuestionModel, variable: Variable, start: Decimal | None
    ) -> None:
        assert variable.range
        super().__init__(variable.range.bounds(variable.unit))
        self._model, self.variable = model, variable
        self.setParent(parent)
        self.setAccessibleName(variable.title)
        self.show_value(start)

    def read(self, text: str) -> object:
        """The numbers on offer are those that the other choices leave."""
        try:
            return super().read(text)
        except OutOfRange as error:
            state, number = self._model.state, read_typed(text, self.unit)
            if self.variable.id in state.choices:
                raise
            left = [Decimal(v) for v in state.allowed_values(self.variable.id) if v != NOT_APPLICABLE]
            place = bisect(left, number)
            raise OutOfRange(error.cause, left[max(place - 1, 0) : place + 1], self.unit) from None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self.is_edited and self.text():
            self.take(self.value)  # such as a suggestion
        elif event.key() == Qt.Key.Key_Escape:
            self.show_value(self.value)
            self.finished.emit()
        else:
            super().keyPressEvent(event)
            event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason and not self.refusal:
            self.finished.emit()


class TextField(QLineEdit):
    """Lies over a free text's field while it is typed. Enter or leaving takes it, and Escape does not."""

    def __init__(self, parent: QWidget, model: QuestionModel, question: Question) -> None:
        super().__init__(
            model.state.configuration.texts.get(question.text, ""), parent, maxLength=limits.TEXT_LENGTH
        )
        self._model, self._name, self._is_open = model, question.text, True
        self.setAccessibleName(question.title)
        self.editingFinished.connect(self.finish)
        model.modelReset.connect(self.finish)

    def finish(self, *, takes: bool = True) -> None:
        if not self._is_open:
            return
        self._is_open, name, text = False, self._name, self.text()
        if takes and self.isModified():
            self._model.session.change(lambda configurator: configurator.choose(name, text))
        if self.hasFocus() and (page := self.parentWidget()):
            page.setFocus()
        self.hide()
        self.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.finish(takes=False) if event.key() == Qt.Key.Key_Escape else super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason):
            self.finish()
