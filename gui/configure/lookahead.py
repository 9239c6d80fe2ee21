"""Works out the likeliest next clicks while the user reads, so that they need no search."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import QObject, QTimer

from engine.configuring.questions import Answer
from gui.configure.board import Board

_MOST, _AT_ONCE = 20, 4  # a few at a time, so that the inspector's questions never wait long
_PAUSE = 120  # milliseconds without a change, before it begins


class Lookahead(QObject):
    """It asks only while the worker has nothing else to do, and any change cancels it."""

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self._board, self._session = board, board.questions.session
        self._asked: set[Answer] = set()
        self._has_more = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._ask)
        self._session.changed.connect(self._start_over)
        self._session.runner.busy_changed.connect(self._go_on)
        self._session.runner.cancelled.connect(self._give_up)
        board.questions.modelReset.connect(self._wait)
        board.verticalScrollBar().valueChanged.connect(self._wait)
        board.pointed.connect(self._hurry)

    def _start_over(self) -> None:
        self._asked.clear()
        self._wait()

    def _wait(self) -> None:
        self._has_more = True
        self._timer.start(_PAUSE)

    def _hurry(self) -> None:
        self._has_more = True
        self._timer.start(0)

    def _give_up(self) -> None:
        self._has_more = False

    def _go_on(self, is_busy: bool) -> None:
        if self._has_more and not is_busy and not self._timer.isActive():
            self._timer.start(0)

    def _ask(self) -> None:
        if self._session.runner.busy or self._session.state is None:
            return
        likely = dict.fromkeys(islice(self._likely(), _MOST)) if self._board.isVisible() else {}
        answers = [answer for answer in likely if answer not in self._asked][:_AT_ONCE]
        self._asked.update(answers)
        self._has_more = bool(answers)
        if answers:
            self._session.ask(lambda configurator: configurator.prepare_choices(answers), bool, key="ahead")

    def _likely(self) -> Iterator[Answer]:
        """The answers under the pointer and the keyboard, and then one for each open question in view."""
        board, model = self._board, self._board.questions
        state = model.state
        asked = [q for q in board.questions_in_view() if not state.settled.keys() >= set(q.variables)]
        for answer in filter(None, (board.painter.hovered, board.painter.focused)):
            # It may be left over from another step, or another product.
            if any(answer in question.answers for question in asked) and state.allows(answer):
                yield answer
        for question in asked:
            yield from [lead] if (lead := model.leading(question)) else state.possible(question)[:1]
