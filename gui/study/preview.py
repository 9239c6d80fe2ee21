"""The import preview for ratings, which also asks whether rows are events and what a −1 means."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.base.errors import Ambiguous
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

    def answer_title(self, question: Ambiguous, candidate: str) -> str:
        if question.setting == questions.MISSING:
            return tr("It is a rating") if candidate == questions.NONE else tr("It means missing")
        if (question.setting, candidate) == (questions.RATING, questions.NONE):
            return tr("Each row is an event")
        return super().answer_title(question, candidate)

    def answer(self, question: Ambiguous, candidate: str) -> None:
        if source := questions.answered(self._ratings.source, question, candidate):
            self._ratings.source = source
            self.read()
        elif question.setting == questions.RATING:  # the other candidates keep their roles
            self.give_role(candidate, questions.RATING)
        else:
            super().answer(question, candidate)
