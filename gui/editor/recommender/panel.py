"""Retrains the product's recommender in a child process, and adopts the new model only when told to."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QWidget

from engine.base.errors import KitwrightError
from engine.base.messages import tr
from engine.base.progress import Progress
from engine.configuring.opening import is_same_product
from engine.editing.adopting import adopt
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.training.extra import install_command, training_is_installed
from gui.controls import STRETCH, Banner, BusyBar, Button, column, label, panel, row
from gui.editor.recommender.history import HistoryCard
from gui.editor.recommender.outcome import CandidateView
from gui.tasks import TaskRunner

if TYPE_CHECKING:
    from engine.evaluating.candidate import Candidate


class RecommenderPanel(QWidget):
    history_chosen = Signal(object, object)  # a Path, and how it is to be read
    model_adopted = Signal(object)  # a Path, already written
    save_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._kb: KnowledgeBase | None = None  # the last one without errors
        self._has_errors, self._examined = True, False
        self._saved_at: Path | None = None
        self._candidate: Candidate | None = None
        self.runner = TaskRunner(self)
        self.history, self.outcome, self.banner = HistoryCard(), CandidateView(), Banner()
        self.train = Button(tr("Train"), self._train, icon="play", role="primary")
        self.adopt = Button(tr("Use the new model"), self._adopt, icon="check", role="primary")
        self.discard = Button(tr("Discard"), self._discard)
        self._hint = label(role="muted", wrap=True)
        self.busy = BusyBar(self.runner)
        top = row(label(tr("Retrain"), "heading"), STRETCH, self.discard, self.adopt, self.train)
        work = column(top, self._hint, self.banner, self.busy, self.outcome, margin=14)
        work.setStretchFactor(self.outcome, 1)
        self.history.setFixedWidth(310)
        self.setLayout(row(self.history, panel(work), spacing=10))
        self.history.chosen.connect(self.history_chosen)
        self.history.checked.connect(self._update)
        self.runner.reported.connect(self.outcome.follow)
        self.runner.busy_changed.connect(self._update)
        self.runner.failed.connect(self.banner.error)
        self.runner.cancelled.connect(
            lambda: self.banner.say(tr("Cancelled. The current model is unchanged."))
        )
        self._update()

    @property
    def is_training(self) -> bool:
        return self.runner.busy

    def show_product(self, kb: KnowledgeBase | None, saved_at: Path | None) -> None:
        """`kb` is None while the draft has errors, and `saved_at` until it has a file of the user's own."""
        if kb and self._kb and not is_same_product(self._kb, kb):
            self.runner.drop("train")
            self._discard()
        self._kb, self._has_errors, self._saved_at, self._examined = kb or self._kb, not kb, saved_at, False
        if self.isVisible():
            self._examine()
        self._update()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._examined:
            self._examine()

    def _examine(self) -> None:
        self._examined = True
        self.history.examine(None if self._has_errors else self._kb)

    def _update(self) -> None:
        deciding = self._candidate is not None
        self.train.setVisible(not deciding)
        self.train.setEnabled(self.history.usable and not self._has_errors and not self.is_training)
        self.adopt.setText(tr("Use the new model") if self._saved_at else tr("Save the product first…"))
        self.adopt.setEnabled(not self._has_errors)
        self.adopt.setVisible(deciding)
        self.discard.setVisible(deciding)
        if self._has_errors:
            self._hint.setText(tr("Mend the errors in the knowledge base first."))
        elif deciding and not self._saved_at:
            self._hint.setText(
                tr("The model is kept beside the product's file, and there is none of yours yet.")
            )
        elif not self.history.usable and not deciding:
            self._hint.setText(tr("Training needs an order history."))
        else:
            self._hint.setText(tr("The current model stays in use until you choose the new one."))

    def _train(self) -> None:
        if not (kb := self._kb):
            return
        if not training_is_installed():
            command = install_command()
            text = tr(
                "Training needs TensorFlow. Run this in a terminal, then press Train again:\n\n{command}",
                command=command,
            )
            self.banner.say(
                text, "warning", (tr("Copy"), lambda: QGuiApplication.clipboard().setText(command))
            )
            return
        self._discard()
        source = self.history.source

        def work(progress: Progress) -> "Candidate":
            from engine.evaluating.candidate import train_candidate

            return train_candidate(kb, source, progress)

        self.runner.run(work, self._offer, key="train")

    def _offer(self, candidate: "Candidate") -> None:
        self._candidate = candidate
        self.outcome.show_candidate(candidate)
        if candidate.comparison and candidate.comparison.is_worse:
            self.banner.say(tr("The new model predicts worse than the current one."), "warning")
        self._update()

    def _discard(self) -> None:
        self._candidate = None
        self.banner.clear()
        self.outcome.clear()
        self._update()

    def _adopt(self) -> None:
        if not self._saved_at:
            self.save_wanted.emit()
        elif self._kb and self._candidate:
            try:
                path = adopt(self._candidate.files, self._saved_at, self._kb.model_path)
            except KitwrightError as error:
                self.banner.error(str(error))
                return
            self._candidate = None
            self.banner.say(tr("Suggestions now come from {name}.", name=path.name), "good")
            self._examine()
            self._update()
            self.model_adopted.emit(path)
