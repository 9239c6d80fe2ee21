"""A copy of the unsaved draft in the user's folder, which outlives a crash."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from time import localtime, strftime
from uuid import uuid4

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QBoxLayout

from engine.base.files import user_folder
from engine.base.progress import Progress
from gui.controls import Banner, Button
from gui.quoting.recovery import Copy
from gui.tasks import TaskRunner


def _folder() -> Path:
    return user_folder("unsaved-drafts")


def abandoned() -> Copy | None:
    """The latest copy whose window is gone."""
    paths = sorted(_folder().glob("draft-*.txt"), key=lambda path: -path.stat().st_mtime)
    return next((copy for copy in map(Copy, paths) if copy.claim()), None)


def has_unsaved_work() -> bool:
    if copy := abandoned():
        copy.release()
    return copy is not None


class Spare(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = TaskRunner(self)
        self.copy = Copy(_folder() / f"draft-{uuid4().hex}.txt")
        self._writing = Lock()

    def keep(self, write: Callable[[Path], object]) -> None:
        def work(progress: Progress) -> None:
            with self._writing:
                progress.check()
                self.copy.claim()
                write(self.copy.path)

        self.runner.run(work, lambda _: None, key="keep")

    def clear(self) -> None:
        self.runner.drop("keep")
        with self._writing:
            self.copy.remove()

    def take_over(self, copy: Copy | None) -> None:
        if copy:
            self.clear()
            self.copy = copy


class RecoveryOffer(Banner):
    """Work that is neither restored nor discarded is offered again at the next start."""

    accepted = Signal(object)  # the path of the copy

    def __init__(self) -> None:
        super().__init__()
        self._copy: Copy | None = None
        self.discard = Button("Discard it", self._discard)
        if isinstance(layout := self.layout(), QBoxLayout):
            layout.insertWidget(2, self.discard)
        self._offer()

    def _offer(self) -> None:
        if copy := abandoned():
            self._copy, when = copy, strftime("%Y-%m-%d at %H:%M", localtime(copy.path.stat().st_mtime))
            text = f"Kitwright ended with unsaved changes to a knowledge base. They were made on {when}."
            self.say(text, "warning", ("Restore", lambda: self.accepted.emit(copy.path)))

    def hand_over(self) -> Copy | None:
        copy, self._copy = self._copy, None
        self.clear()
        return copy

    def postpone(self) -> None:
        if copy := self.hand_over():
            copy.release()

    def _discard(self) -> None:
        if copy := self.hand_over():
            copy.remove()
        self._offer()
