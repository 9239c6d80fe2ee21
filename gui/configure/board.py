"""The middle column: the questions of a step, worked by mouse or keyboard."""

from collections.abc import Sequence
from decimal import Decimal
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QTableView, QToolTip

from engine.base.messages import tr
from engine.configuring.questions import Answer, Question
from engine.knowledge.variables import NOT_APPLICABLE
from engine.text.numbers import plain
from gui.configure.delegate import ROW_HEIGHT, Chip, QuestionDelegate
from gui.configure.pickers import DropDown, RangeField, TextField
from gui.configure.questions import QuestionModel
from gui.controls import Index, tip


class Board(QTableView):
    """A table, because a list would measure all of 18,000 rows; here only the visible ones are measured."""

    attended = Signal(object, object)  # a question, and one of its answers or None
    pointed = Signal()  # the pointer or the keyboard has come to another answer

    def __init__(self, questions: QuestionModel) -> None:
        super().__init__()
        self.questions = questions
        self.painter = QuestionDelegate(self, questions)
        self.field: RangeField | None = None  # while a number is typed
        self.setModel(questions)
        self.setItemDelegate(self.painter)
        self.setAccessibleName(tr("Options"))
        self.setProperty("role", "bare")
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.verticalScrollBar().setSingleStep(24)
        self.verticalScrollBar().valueChanged.connect(self._measure)
        questions.modelReset.connect(self._lay_out)
        questions.standings_changed.connect(self.viewport().update)

    def reveal(self, question: Question) -> None:
        index = self.questions.index(self.questions.questions.index(question))
        self.setCurrentIndex(index)
        self.scrollTo(index)

    def box_of(self, question: Question, answer: Answer | None = None) -> QRect:
        """Where an answer's chip, or the question's field, is in the viewport."""
        geometry = self.painter.geometry(question)
        box = geometry.field or next(chip.box for chip in geometry.chips if chip.answer == answer)
        return box.translated(0, self.rowViewportPosition(self.questions.questions.index(question)))

    def questions_in_view(self) -> Sequence[Question]:
        last = self.rowAt(self.viewport().height() - 1)
        return self.questions.questions[max(self.rowAt(0), 0) : last + 1 if last >= 0 else None]

    def _lay_out(self) -> None:
        self.painter.forget_geometry()
        self._measure()

    def _measure(self) -> None:
        row = max(self.rowAt(0), 0)
        while row < self.questions.rowCount() and self.rowViewportPosition(row) < self.height() + ROW_HEIGHT:
            self.setRowHeight(row, self.painter.geometry(self.questions.questions[row]).height)
            row += 1
        self._place_field()

    def _place_field(self) -> None:
        """An open field follows its question, whatever moves the page or replaces the product."""
        if not (field := self.field):
            return
        name, questions = field.variable.id, self.questions
        question = next((each for each in questions.questions if each.variables == (name,)), None)
        if question and questions.state.kb.variables[name].range == field.variable.range:
            field.setGeometry(self.box_of(question))
        elif questions.questions:
            self.close_field()

    def close_field(self) -> None:
        """Takes what the field holds, or says that it could not."""
        if (field := self.field) and not field.commit():
            text = tr(
                "{variable}: “{text}” was not taken. {fault}",
                variable=field.variable.title,
                text=field.text(),
                fault=field.fault,
            )
            self.questions.session.told.emit(text, "warning")
        self._remove_field()

    def _remove_field(self) -> None:
        field, self.field, self.painter.typed_into = self.field, None, ""
        if field:
            self.viewport().update()
            if field.hasFocus():
                self.setFocus()
            field.hide()
            field.deleteLater()

    def _take_number(self, name: str, number: Decimal | None) -> None:
        """An emptied field retracts the choice."""
        self._remove_field()
        kb, place = self.questions.state.kb, self.questions.outline.places.get(name)
        if place and number is None:
            self.questions.retract(place[1])
        elif place and number is not None and plain(number) in kb.variables[name].values:
            self.questions.enter(name, plain(number))
            self._attend(place[1], Answer(name, plain(number)))

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab goes to the next option, and opens its field if it takes a number. Past the last it leaves."""
        if self.field and self.field.hasFocus() and not self.field.commit():
            return True
        step, shown = 1 if next else -1, self.questions.questions
        rows = range(self.currentIndex().row() + step, len(shown) if next else -1, step)
        for row in (row for row in rows if shown[row].answers or shown[row].text):
            self.setFocus()
            self.setCurrentIndex(self.questions.index(row))
            if shown[row].text or self.painter.is_range(shown[row]):
                self._open_field(shown[row])
            return True
        self.setFocus()
        return super().focusNextPrevChild(next)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.scrollTo(current)  # again, now that the rows it scrolled past have their heights
            self.setAccessibleDescription("")
            question = self.questions.questions[current.row()]
            lead = self.questions.leading(question)
            self.painter.focused = next(iter(question.answers), None) if lead is None else lead
            self.attended.emit(question, None)

    def _attend(self, question: Question, answer: Answer) -> None:
        self.painter.focused = answer
        self.viewport().update()
        self.attended.emit(question, answer)

    def _announce(self, text: str) -> None:
        """To a screen reader, which knows the rows but not the chips in them."""
        self.setAccessibleDescription(text)
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _pick(self, question: Question, answer: Answer) -> None:
        self.questions.pick(question, answer)
        self._attend(question, answer)

    def _open_text(self, question: Question, typed: str = "") -> None:
        if question.text in self.questions.state.configuration.asked_texts:
            text = TextField(self.viewport(), self.questions, question)
            text.setGeometry(self.box_of(question))
            text.show()
            text.setFocus()
            text.selectAll()
            if typed:
                text.insert(typed)

    def _open_field(self, question: Question) -> None:
        if question.text:
            self._open_text(question)
            return
        box, variable = self.box_of(question), self.questions.state.kb.variables[question.variables[0]]
        if variable.range is None:
            popup = DropDown(self, self.questions, question, lambda answer: self._take(question, answer))
            popup.open_at(box.translated(self.viewport().mapToGlobal(QPoint())))
            return
        self.close_field()
        lead = self.questions.leading(question)
        value = NOT_APPLICABLE if lead is None else lead.value
        start = None if value == NOT_APPLICABLE else Decimal(value)
        field = self.field = RangeField(self.viewport(), self.questions, variable, start)
        self.painter.typed_into = variable.id
        self.viewport().update()
        field.committed.connect(partial(self._take_number, variable.id))
        field.finished.connect(lambda: self._remove_field() if self.field is field else None)
        field.setGeometry(box)
        field.show()
        field.setFocus()
        field.selectAll()

    def _take(self, question: Question, answer: Answer) -> None:
        """Unlike a chip, a field does not retract when given the chosen value again."""
        name, value = answer
        if self.questions.state.choices.get(name) != value:
            self._pick(question, answer)

    def _under(self, point: QPoint) -> tuple[QModelIndex, QPoint, Chip | None]:
        index = self.indexAt(point)
        if not index.isValid():
            return index, point, None
        inside = point - QPoint(0, self.rowViewportPosition(index.row()))
        placed = self.painter.geometry(self.questions.questions[index.row()]).chips
        return index, inside, next((chip for chip in placed if chip.box.contains(inside)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index, inside, chip = self._under(event.position().toPoint())
        if not index.isValid() or event.button() != Qt.MouseButton.LeftButton:
            return
        question = self.questions.questions[index.row()]
        geometry = self.painter.geometry(question)
        self.setCurrentIndex(index)
        if chip:
            self._pick(question, chip.answer)
        elif geometry.field and geometry.field.contains(inside):
            self._open_field(question)
        elif geometry.clear.contains(inside):
            self.questions.retract(question)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click of a double click would retract what the first chose."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        chip = self._under(event.position().toPoint())[2]
        self._hover(chip.answer if chip else None)

    def _hover(self, answer: Answer | None) -> None:
        if answer != self.painter.hovered:
            self.painter.hovered = answer
            shape = Qt.CursorShape.ArrowCursor if answer is None else Qt.CursorShape.PointingHandCursor
            self.viewport().setCursor(shape)
            self.viewport().update()
            self.pointed.emit()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._hover(None)
        if isinstance(event, QHelpEvent) and (under := self._under(event.pos()))[0].isValid():
            question, chip = self.questions.questions[under[0].row()], under[2]
            text = f"{question.title}\n{question.help}".strip()
            if chip:
                text = self.questions.described(question, chip.answer)
            elif self.painter.geometry(question).clear.contains(under[1]) and self.questions.is_answered(
                question
            ):
                text = tr("Retract this choice")
            QToolTip.showText(event.globalPos(), tip(text), self)
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, key, focused = self.currentIndex().row(), event.key(), self.painter.focused
        typed = event.text().strip() if event.text().isprintable() else ""
        if (
            row >= 0
            and self.questions.questions[row].text
            and (typed or key in (Qt.Key.Key_Return, Qt.Key.Key_Enter))
        ):
            self._open_text(self.questions.questions[row], typed)
            return
        if row < 0 or focused is None:
            super().keyPressEvent(event)
            return
        question = self.questions.questions[row]
        has_field = self.painter.geometry(question).field is not None
        if has_field and typed and self.painter.is_range(question):
            self._open_field(question)
            if self.field:
                self.field.insert(event.text())
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.questions.retract(question)
        elif key in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open_field(question) if has_field else self._pick(question, focused)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not has_field:
            place = question.answers.index(focused) + (1 if key == Qt.Key.Key_Right else -1)
            self._attend(question, answer := question.answers[place % len(question.answers)])
            self._announce(self.questions.described(question, answer))
            self.pointed.emit()
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.setCurrentIndex(
                self.questions.index(0 if key == Qt.Key.Key_Home else self.questions.rowCount() - 1)
            )
        else:
            super().keyPressEvent(event)
