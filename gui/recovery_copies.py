"""Copies of unsaved work in the user's folder, which outlive a crash."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject

from engine.base.files import user_folder
from engine.base.progress import Progress
from engine.base.writing import write_atomically
from gui.tasks import TaskRunner

OFFER, DRAFT = "unsaved-offers", "unsaved-drafts"


class Copy:
    """Whoever holds its lock owns it, so a second window never takes the first one's for a crashed one."""

    def __init__(self, path: Path) -> None:
        self.path, self._origin = path, path.with_suffix(".origin")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)

    def claim(self) -> bool:
        return self._lock.isLocked() or self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    @property
    def origin(self) -> Path | None:
        """The file that the work was last saved in."""
        text = self._origin.read_text("utf-8", "replace") if self._origin.exists() else ""
        return Path(text) if text else None

    def write(self, write: Callable[[Path], object], origin: Path | None) -> None:
        self.claim()
        if origin != self.origin:
            write_atomically(self._origin, str(origin or ""))
        write(self.path)

    def remove(self) -> None:
        for path in (self.path, self._origin):
            path.unlink(missing_ok=True)
        self.release()


def abandoned(kind: str) -> Copy | None:
    """The latest copy whose window is gone."""
    paths = sorted(user_folder(kind).glob("work-*.toml"), key=lambda path: -path.stat().st_mtime)
    return next((copy for copy in map(Copy, paths) if copy.claim()), None)


def is_abandoned(kind: str) -> bool:
    if copy := abandoned(kind):
        copy.release()
    return copy is not None


class RecoveryCopy(QObject):
    """Has a runner of its own, so that a slow disk never holds up a click."""

    def __init__(self, parent: QObject, kind: str) -> None:
        super().__init__(parent)
        self.runner = TaskRunner(self)
        self.copy = Copy(user_folder(kind) / f"work-{uuid4().hex}.toml")
        self._writing = Lock()

    def keep(self, write: Callable[[Path], object], origin: Path | None = None) -> None:
        def work(progress: Progress) -> None:
            with self._writing:
                progress.check()
                self.copy.write(write, origin)

        self.runner.run(work, lambda _: None, key="keep")

    def clear(self) -> None:
        self.runner.drop("keep")
        with self._writing:
            self.copy.remove()

    def take_over(self, copy: Copy) -> None:
        self.clear()
        self.copy = copy
