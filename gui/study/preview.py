"""The import preview for ratings, which also asks whether rows are events and what a −1 means."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.errors import Ambiguous, InputError
from engine.base.messages import tr
from engine.study.loading import questions
from engine.study.loading.sources import RatedTable, RatingTable
from engine.study.results import Source
from engine.tables.importing import Reading
from gui.importing.dialog import ImportDialog


class RatingPreview(ImportDialog[RatedTable]):
    def __init__(self, parent: QWidget, source: Source, take: Callable[[Reading[RatedTable]], None]) -> None:
        self._ratings = RatingTable(source)
        super().__init__(parent, self._ratings, Path(source.file), take, source.options)

    def _show_problem(self, problem: InputError | None) -> None:
        super()._show_problem(problem)
        if isinstance(problem, Ambiguous) and problem.setting == questions.MISSING:
            self.answers[0].setText(tr("It means missing"))
            self.answers[-1].setText(tr("It is a rating"))
        elif isinstance(problem, Ambiguous) and problem.setting == questions.RATING:
            self.answers[-1].setText(tr("Each row is an event"))

    def _answer(self, question: Ambiguous, candidate: str) -> None:
        if source := questions.answered(self._ratings.source, question, candidate):
            self._ratings.source = source
            self._read()
        elif question.setting == questions.RATING:  # the other candidates keep their roles
            self.give_role(candidate, questions.RATING)
        else:
            super()._answer(question, candidate)
