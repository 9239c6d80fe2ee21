"""The one task runner: work off the interface thread, with progress, cancel and no stale results."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, Signal

from engine.base.errors import KitwrightError
from engine.base.logbook import unexpected
from engine.base.progress import Cancelled, Progress, Report

T = TypeVar("T")


@dataclass(eq=False)
class _Task:
    key: str
    progress: Progress = field(init=False)
    stale: bool = False
    is_arriving: bool = False  # its result is being handed over


def message_for(error: BaseException) -> str:
    """What to tell the user. The traceback of an unexpected error goes to the log instead."""
    return str(error) if isinstance(error, KitwrightError) else unexpected(error)


class TaskRunner(QObject):
    """Runs tasks one at a time, in order. Callbacks and signals arrive on the interface thread."""

    busy_changed = Signal(bool)
    reported = Signal(object)  # a Report
    failed = Signal(str)  # for tasks that were given no `failed` callback
    cancelled = Signal()
    _arrived = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = ThreadPoolExecutor(1, "kitwright")
        self._tasks: list[_Task] = []
        self._closed = False
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def run(
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        *,
        failed: Callable[[Exception], object] | None = None,
        key: str = "",
    ) -> None:
        """A task with a `key` replaces the unfinished one with that key, whose result is dropped."""
        if self._closed:
            return
        if key:
            self.drop(key)
        task = _Task(key)
        task.progress = Progress(partial(self._report, task))
        self._tasks.append(task)
        self._worker.submit(self._perform, task, work, done, failed)
        if len(self._tasks) == 1:
            self.busy_changed.emit(True)

    def is_running(self, key: str) -> bool:
        return any(task.key == key for task in self._tasks)

    def wait(self, enough: Callable[[], bool] = bool) -> None:
        """Delivers results until no work is left, or `enough`. The user's input waits meanwhile."""
        flags = QEventLoop.ProcessEventsFlag
        while any(not task.stale and not task.is_arriving for task in self._tasks) and not enough():
            QCoreApplication.processEvents(flags.WaitForMoreEvents | flags.ExcludeUserInputEvents)

    def drop(self, key: str) -> None:
        for task in self._tasks:
            if task.key == key:
                task.stale = True
                task.progress.cancel()

    def cancel(self) -> None:
        """Asks all work to stop. Work that returns its best so far still has that delivered."""
        for task in self._tasks:
            task.progress.cancel()

    def abandon(self) -> None:
        """Like `close`, without waiting for work that cannot be stopped. Its result goes nowhere."""
        self._closed = True
        self.cancel()
        self._worker.shutdown(wait=False, cancel_futures=True)

    def close(self) -> None:
        self._closed = True
        self.cancel()
        self._worker.shutdown(cancel_futures=True)

    def _report(self, task: _Task, report: Report) -> None:
        self._arrived.emit((task, partial(self.reported.emit, report), False))

    def _perform(
        self,
        task: _Task,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None,
    ) -> None:
        outcome: Callable[[], object]
        try:
            task.progress.check()
            outcome = partial(done, work(task.progress))
        except Cancelled:
            outcome = self.cancelled.emit
        except Exception as error:
            outcome = partial(failed, error) if failed else partial(self.failed.emit, message_for(error))
        if not self._closed:
            self._arrived.emit((task, outcome, True))

    def _deliver(self, arrival: tuple[_Task, Callable[[], object], bool]) -> None:
        task, outcome, last = arrival
        task.is_arriving = last
        try:
            if not (task.stale or self._closed):
                outcome()
        finally:
            if last:
                self._tasks.remove(task)
                del task.progress  # which refers back to the task
                if not self._tasks:
                    self.busy_changed.emit(False)
