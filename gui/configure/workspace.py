"""The three columns of the Configure tab, and moving about in them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSplitter, QWidget

from engine.base.messages import plural, tr
from engine.configuring.questions import Question
from engine.text.wording import shortened
from gui import theme
from gui.configure.board import Board
from gui.configure.chosen import ChoiceList
from gui.configure.delegate import ROW_HEIGHT
from gui.configure.inspector import Inspector
from gui.configure.instances import InstanceBar, InstanceTable
from gui.configure.lookahead import Lookahead
from gui.configure.questions import QuestionModel
from gui.configure.session import Session
from gui.configure.steps import StepList
from gui.controls import STRETCH, Button, breakable, column, label, panel, row, tip


def _fitted(text: str, most: int) -> str:
    return breakable(shortened(text, most))


class Workspace(QSplitter):
    def __init__(self, session: Session, desk: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=10)
        self.setObjectName("configure-columns")
        self._session = session
        self.questions = QuestionModel(session)
        self.search = QLineEdit(placeholderText=tr("Search options"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search"))
        self.search.addAction(
            theme.icon("search", theme.LIGHT.muted), QLineEdit.ActionPosition.LeadingPosition
        )
        self.steps = StepList(session)
        self.board = Board(self.questions)
        Lookahead(self.board)
        self.inspector = Inspector(self.questions)
        self.chosen = ChoiceList(session)
        self.instance_bar, self.instance_table = InstanceBar(self.questions), InstanceTable(self.questions)
        self._component = ""  # whose instances the table shows
        self._title, self._help, self._count = label(role="title"), label(role="muted"), label(role="heading")
        for text in (self._title, self._help):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            text.setWordWrap(True)
        self.accept_step = Button(tr("Accept these suggestions"), self.accept_shown, icon="spark")
        self.next = Button(tr("Next step"), lambda: self.turn(1), icon="next", keys="Ctrl+PgDown")
        self._arrange(desk)
        self._last_step = ""
        self.search.textChanged.connect(self._show)
        self.search.returnPressed.connect(self._enter_board)
        self.steps.selectionModel().currentChanged.connect(self._step_changed)
        self.steps.clicked.connect(self.search.clear)
        self.steps.activated.connect(self._enter_board)
        self.board.attended.connect(self.inspector.attend)
        self.board.attended.connect(self.instance_bar.attend)
        self.chosen.visited.connect(self.visit)
        self.instance_bar.arrived.connect(self.visit_instance)
        self.instance_bar.refused.connect(self.inspector.tell_refusal)
        self.instance_table.visited.connect(self.visit_instance)
        session.replaced.connect(self._start)
        session.changed.connect(self._follow)

    def _arrange(self, desk: QWidget) -> None:
        header = row(column(self._title, self._help, spacing=2), self.accept_step, self.next, margin=14)
        header.setStretch(0, 1)
        right = QSplitter(Qt.Orientation.Vertical, handleWidth=10)
        right.setObjectName("configure-right")
        right.addWidget(panel(column(self.inspector)))
        right.addWidget(panel(column(row(self._count, STRETCH, margin=4), self.chosen, margin=8, spacing=0)))
        right.setSizes([760, 230])
        side = column(desk, right, spacing=10)
        side.setStretch(1, 1)
        middle = column(header, self.instance_bar, self.board, self.instance_table, spacing=0)
        middle.setContentsMargins(1, 0, 1, 6)
        parts = (panel(column(self.search, self.steps), ""), panel(middle), panel(side, ""))
        for place, (part, least) in enumerate(zip(parts, (170, 420, 290), strict=True)):
            part.setMinimumWidth(least)
            self.addWidget(part)
            self.setStretchFactor(place, place == 1)
        self.setSizes([225, 670, 340])

    def turn(self, steps: int) -> None:
        if (number := self.steps.neighbour(steps)) is not None:
            self.steps.go_to(number)

    def visit_instance(self, instance: str, question: Question | None = None) -> None:
        steps = self.questions.outline.steps
        self.steps.go_to(next(number for number, step in enumerate(steps) if step.instance == instance))
        if question:
            self.board.setFocus()
            self.board.reveal(question)

    def visit(self, variable: str) -> None:
        """Shows the variable's question and gives it the focus."""
        kb = self.questions.state.kb
        place = self.questions.outline.places.get(kb.shared.get(variable, variable))
        if place and not self.steps.isRowHidden(place[0]):
            self.search.clear()
            self.steps.go_to(place[0])
            self.board.setFocus()
            self.board.reveal(place[1])

    def accept_shown(self) -> None:
        self._accept(list(self.questions.questions))

    def accept_focused(self) -> None:
        place = self.board.currentIndex().row()
        self._accept([self.questions.questions[place]] if place >= 0 else [])

    def _accept(self, questions: list[Question]) -> None:
        self._session.change(
            lambda c: c.accept(name for question in questions for name in question.variables)
        )

    def _enter_board(self) -> None:
        self.board.setFocus()

    def _start(self) -> None:
        """After an edit of the knowledge base, the same step stays on show."""
        steps = enumerate(self.questions.outline.steps)
        titles = [None if self.steps.isRowHidden(number) else step.title for number, step in steps]
        self.steps.go_to(titles.index(self._last_step) if self._last_step in titles else 0)
        self._show()

    def _step_changed(self) -> None:
        if self.steps.number >= 0:
            self.search.clear()
            self._show()

    def _show(self) -> None:
        outline, text = self._session.outline, self.search.text().strip()
        if outline is None or self.steps.number < 0:
            return
        step = outline.steps[self.steps.number]
        self._last_step = step.title
        found = outline.search(text, self.questions.state.instances) if text else step.questions
        self._component = "" if text else step.component
        self.board.setMaximumHeight(ROW_HEIGHT + 4 if self._component else self.maximumHeight())
        self.instance_bar.show_step(None if text else step)
        matches = sum(not question.is_heading for question in found)
        self.board.scrollToTop()
        self.questions.show(found, is_flat=bool(text))
        self._title.setText(
            plural("{count:,} match", "{count:,} matches", matches) if text else _fitted(step.title, 90)
        )
        self._help.setText(
            tr("Try fewer or shorter words.")
            if text and not found
            else ""
            if text
            else _fitted(step.help, 240)
        )
        self._help.setToolTip("" if text else tip(step.help))
        self._help.setVisible(bool(self._help.text()))

        self._follow()

    def _follow(self) -> None:
        state, shown = self.questions.state, self.questions.questions
        self.next.setVisible(not self.search.text().strip() and self.steps.neighbour(1) is not None)
        self.instance_bar.follow()
        self.instance_table.show_component(self._component)
        self._count.setText(
            tr("Choices so far: {count:,}", count=len(state.choices))
            if state.choices
            else tr("No choices yet")
        )
        self.accept_step.setVisible(state.has_model or bool(state.kb.defaults))
        names = (name for question in shown for name in question.variables)
        self.accept_step.setEnabled(
            bool(state.suggestions) and not state.suggestions.keys().isdisjoint(names)
        )
