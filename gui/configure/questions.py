"""The questions on show, with the standing of each answer, and what picking one does."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractListModel, Qt, QTimer, Signal

from engine.base.errors import KitwrightError
from engine.base.messages import tr
from engine.configuring import inspecting
from engine.configuring.conflict import Conflict
from engine.configuring.outline import Outline
from engine.configuring.questions import Answer, Question
from engine.configuring.state import Standing, State
from engine.configuring.wording import allowed_range, percent
from engine.knowledge.variables import YES
from engine.pricing.bill import charge_for
from gui.configure.chips import price_tag
from gui.configure.session import Session
from gui.controls import ROOT, Index, caption
from gui.tasks import message_for

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator


class QuestionModel(QAbstractListModel):
    standings_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.questions: Sequence[Question] = ()
        self.is_flat = False  # search results stand without their indentation
        # For an answered question, the answers that could replace the chosen one. These cost solver
        # calls, so they are found only for the rows that get painted; the last known serve meanwhile.
        self._alternatives: dict[Question, frozenset[Answer]] = {}
        self._fresh: set[Question] = set()
        self._wanted: set[Question] = set()
        self._asking = QTimer(self, singleShot=True)
        self._asking.timeout.connect(self._find_alternatives)
        session.changed.connect(self._outdate)
        session.replaced.connect(self._alternatives.clear)

    @property
    def state(self) -> State:
        assert self.session.state
        return self.session.state

    @property
    def outline(self) -> Outline:
        assert self.session.outline
        return self.session.outline

    def show(self, questions: Sequence[Question], is_flat: bool = False) -> None:
        self.beginResetModel()
        self.questions, self.is_flat = questions, is_flat
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.questions)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        question = self.questions[index.row()]
        if role == Qt.ItemDataRole.AccessibleTextRole and question.computed:
            return f"{question.title}: {self.state.computed.get(question.computed)}"
        if role == Qt.ItemDataRole.AccessibleTextRole and (lead := self.leading(question)) is not None:
            return f"{question.title}: {self.described(question, lead)}"
        return (
            question.title
            if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)
            else None
        )

    def is_answered(self, question: Question) -> bool:
        return question.text in self.state.configuration.texts or not self.state.choices.keys().isdisjoint(
            question.variables
        )

    def picture(self, answer: Answer) -> Path | None:
        return self.state.kb.picture(self.state.kb.variables[answer.variable].about(answer.value).image)

    def is_standard(self, answer: Answer) -> bool:
        return self.state.kb.defaults.get(answer.variable) == answer.value and self.state.allows(answer)

    def leading(self, question: Question) -> Answer | None:
        """The answer that is chosen, forced or suggested."""
        state = self.state
        for name in question.variables:
            value = state.settled.get(name)
            if value is None and name in state.suggestions:
                value = state.suggestions[name].value
            if value is not None and (value == YES or not question.is_group):
                return Answer(name, value)
        return None

    def caption(self, question: Question, answer: Answer) -> tuple[str, str]:
        """An answer's title and its price tag."""
        name, value = answer
        price = charge_for(self.state.kb.variables[name], value).price
        return self.outline.answer_title(question, answer), price_tag(
            None if name in self.state.kb.components else price
        )

    def badge(self, answer: Answer) -> str:
        """What stands on the corner of an answer's chip: that it is the standard, new, or how likely."""
        if self.is_standard(answer):
            return tr("Standard")
        marks = [tr("New")] if answer in self.state.new_values else []
        if (probability := self.probability(answer)) is not None:
            marks.append(percent(probability))
        return " · ".join(marks)

    def described(self, question: Question, answer: Answer) -> str:
        """All that an answer's chip shows, in words."""
        standing = tr(self.standing(question, answer).value)
        return ", ".join(filter(None, (*self.caption(question, answer), standing, self.badge(answer))))

    def summary(self, question: Question) -> str:
        """What is still possible among answers too many to show."""
        if self.is_answered(question):
            return ""
        variable = self.state.kb.variables[question.variables[0]]
        if variable.range is None:
            possible = len(self.state.possible(question))
            return tr("{possible:,} of {count:,} possible", possible=possible, count=len(question.answers))
        return allowed_range(variable, self.state.allowed_values(variable.id))

    def probability(self, answer: Answer) -> float | None:
        suggestion = self.state.suggestions.get(answer.variable)
        is_suggested = (
            suggestion and suggestion.value == answer.value and answer.variable not in self.state.settled
        )
        return suggestion.probability if suggestion and is_suggested else None

    def standing(self, question: Question, answer: Answer) -> Standing:
        standing = self.state.standing(answer)
        if standing is not Standing.RULED_OUT or not self.is_answered(question):
            return standing
        if question not in self._fresh and question not in self._wanted:
            self._wanted.add(question)
            self._asking.start()
        return Standing.POSSIBLE if answer in self._alternatives.get(question, ()) else standing

    def pick(self, question: Question, answer: Answer) -> None:
        """Picking the chosen answer again retracts it. A ruled-out or forced one changes nothing."""
        standing = self.state.standing(answer)
        if standing is Standing.CHOSEN:
            self.retract(question)
        elif standing in (Standing.POSSIBLE, Standing.SUGGESTED) or (
            standing is Standing.RULED_OUT and self.is_answered(question)
        ):
            name, value = answer
            changes = {**dict.fromkeys(question.variables), name: value}
            accepted = [name] if standing is Standing.SUGGESTED else []
            if not self.is_answered(question):
                self._alternatives[question] = frozenset(self.state.possible(question))
            self.session.change(lambda c: c.apply(changes, accepted), failed=self._refused)

    def enter(self, name: str, value: str) -> None:
        """Chooses a typed number. If the rules refuse it, the nearest one that they allow is offered."""

        def choose(configurator: "Configurator") -> str | None:
            try:
                if configurator.settled().get(name) != value:
                    configurator.choose(name, value)
            except Conflict:
                return configurator.nearest_allowed(name, value)
            return value

        def tell(nearest: str | None) -> None:
            variable = self.state.kb.variables[name]
            text = tr("“{choice}” is ruled out, and was not taken.", choice=self.state.kb.phrase(name, value))
            if nearest is None:
                self.session.told.emit(text, "warning")
            elif nearest != value:
                offer = caption(tr("Take {value}", value=variable.spoken(nearest))), partial(take, nearest)
                self.session.offered.emit(text, offer)

        def take(nearest: str) -> None:
            self.session.told.emit("", "")
            self.enter(name, nearest)

        self.session.change(choose, tell)

    def retract(self, question: Question) -> None:
        self.session.change(
            lambda c: c.apply(dict.fromkeys(question.variables or filter(None, [question.text])))
        )

    def _refused(self, error: Exception) -> None:
        if not isinstance(error, KitwrightError):
            self.session.told.emit(message_for(error), "error")
        self.session.changed.emit()  # the views ask again, and the inspector explains the conflict

    def _outdate(self) -> None:
        self._fresh.clear()
        self._wanted.clear()
        self.standings_changed.emit()

    def _find_alternatives(self) -> None:
        questions = list(self._wanted)

        def find(configurator: "Configurator") -> dict[Question, frozenset[Answer]]:
            return {each: frozenset(inspecting.alternatives(configurator, each)) for each in questions}

        def keep(found: dict[Question, frozenset[Answer]]) -> None:
            self._alternatives |= found
            self._fresh.update(found)
            self._wanted.difference_update(found)
            self.standings_changed.emit()

        if questions:
            self.session.ask(find, keep, key="alternatives")
