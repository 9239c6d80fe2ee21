"""The three columns of the Configure tab, and moving about in them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QSplitter, QWidget

from engine.base.messages import plural, tr
from engine.configuring.outline import Question
from engine.text.wording import shortened
from gui import theme
from gui.configure.board import Board
from gui.configure.chosen import ChoiceList
from gui.configure.inspector import Inspector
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
        self.search = QLineEdit(placeholderText=tr("Search variables and values"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Search"))
        self.search.addAction(
            theme.icon("search", theme.LIGHT.muted), QLineEdit.ActionPosition.LeadingPosition
        )
        self.steps = StepList(session)
        self.board = Board(self.questions)
        self.inspector = Inspector(self.questions)
        self.chosen = ChoiceList(session)
        self._title, self._help, self._count = label(role="title"), label(role="muted"), label(role="heading")
        for text in (self._title, self._help):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            text.setWordWrap(True)
        self.accept_step = Button(tr("Accept these suggestions"), self.accept_shown, icon="spark")
        self.next = Button(tr("Next step"), lambda: self.turn(1), icon="next", hint="Ctrl+Page Down")
        self._arrange(desk)
        self._last_step = ""
        self.search.textChanged.connect(self._show)
        self.search.returnPressed.connect(self._enter_board)
        self.steps.selectionModel().currentChanged.connect(self._step_changed)
        self.steps.clicked.connect(self.search.clear)
        self.steps.activated.connect(self._enter_board)
        self.board.attended.connect(self.inspector.attend)
        self.chosen.visited.connect(self.visit)
        session.replaced.connect(self._start)
        session.changed.connect(self._follow)

    def _arrange(self, desk: QWidget) -> None:
        header = row(column(self._title, self._help, spacing=2), self.accept_step, self.next, margin=14)
        header.setStretch(0, 1)
        right = QSplitter(Qt.Orientation.Vertical, handleWidth=10)
        right.setObjectName("configure-right")
        right.addWidget(panel(column(self.inspector, margin=1)))
        right.addWidget(panel(column(row(self._count, STRETCH, margin=4), self.chosen, margin=8, spacing=0)))
        right.setSizes([760, 230])
        side = column(desk, right, spacing=10)
        side.setStretch(1, 1)
        middle = column(header, self.board, spacing=0)
        middle.setContentsMargins(1, 0, 1, 6)
        parts = (panel(column(self.search, self.steps), ""), panel(middle), panel(side, ""))
        for place, (part, least) in enumerate(zip(parts, (170, 420, 290), strict=True)):
            part.setMinimumWidth(least)
            self.addWidget(part)
            self.setStretchFactor(place, place == 1)
        self.setSizes([225, 670, 340])

    def turn(self, steps: int) -> None:
        self.steps.go_to(self.steps.number + steps)

    def visit(self, variable: str) -> None:
        """Shows the variable's question and gives it the focus."""
        if place := self.questions.outline.places.get(variable):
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
        titles = [step.title for step in self.questions.outline.steps]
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
        found = outline.search(text) if text else step.questions
        self.board.scrollToTop()
        self.questions.show(found, is_flat=bool(text))
        self._title.setText(
            plural("{count:,} match", "{count:,} matches", len(found)) if text else _fitted(step.title, 90)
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
        self.next.setVisible(not text and self.steps.number + 1 < len(outline.steps))
        self._follow()

    def _follow(self) -> None:
        state, shown = self.questions.state, self.questions.questions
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
