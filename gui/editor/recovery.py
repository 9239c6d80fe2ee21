"""A copy of the unsaved draft in the user's folder, which outlives a crash."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from uuid import uuid4

from PySide6.QtCore import QObject

from engine.base.files import user_folder
from engine.base.progress import Progress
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
