"""A copy of the unsaved offer in the user's folder, which outlives a crash."""

from pathlib import Path
from threading import Lock
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject

from engine.base.files import user_folder, write_atomically
from engine.base.progress import Progress
from engine.configuring.saved import Snapshot
from gui.tasks import TaskRunner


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
        """The file that the offer was last saved in."""
        text = self._origin.read_text("utf-8", "replace") if self._origin.exists() else ""
        return Path(text) if text else None

    def write(self, snapshot: Snapshot, origin: Path | None) -> None:
        self.claim()
        if origin != self.origin:
            write_atomically(self._origin, str(origin or ""))
        snapshot.write(self.path)

    def remove(self) -> None:
        for path in (self.path, self._origin):
            path.unlink(missing_ok=True)
        self.release()


def _folder() -> Path:
    return user_folder("unsaved-offers")


def abandoned() -> Copy | None:
    """The latest copy whose window is gone."""
    paths = sorted(_folder().glob("offer-*.toml"), key=lambda path: -path.stat().st_mtime)
    return next((copy for copy in map(Copy, paths) if copy.claim()), None)


class Recovery(QObject):
    """Has a runner of its own, so that a slow disk never holds up a click."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = TaskRunner(self)
        self.copy = Copy(_folder() / f"offer-{uuid4().hex}.toml")
        self._writing = Lock()

    def keep(self, snapshot: Snapshot, origin: Path | None) -> None:
        def write(progress: Progress) -> None:
            with self._writing:
                progress.check()
                self.copy.write(snapshot, origin)

        self.runner.run(write, lambda _: None, key="keep")

    def clear(self) -> None:
        self.runner.drop("keep")
        with self._writing:
            self.copy.remove()

    def take_over(self, copy: Copy) -> None:
        self.clear()
        self.copy = copy
