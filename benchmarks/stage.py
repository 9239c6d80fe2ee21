"""The real window in a fresh process, with a heartbeat that shows how long it stalls."""

import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from time import perf_counter, thread_time
from typing import TypeVar
from unittest.mock import patch

from benchmarks.measuring import Clock, figure

T = TypeVar("T")


def in_fresh_process(work: Callable[..., T], *arguments: object) -> T:
    """With nothing imported yet, and none of the user's settings."""
    with (
        TemporaryDirectory() as home,
        patch.dict(os.environ, KITWRIGHT_HOME=home),
        ProcessPoolExecutor(1, get_context("spawn")) as fresh,
    ):
        return fresh.submit(work, *arguments).result()


class Stage:
    def __init__(self) -> None:
        self.clock, self.phase = Clock(), "opening"
        with self.clock("shown"):
            from PySide6.QtCore import Qt, QTimer
            from PySide6.QtWidgets import QApplication

            from gui import theme
            from gui.interpreter import share_the_interpreter
            from gui.window import Window

            self.app = QApplication([])
            share_the_interpreter(self.app)
            theme.apply(self.app)
            self.window = Window()
            self.window.show()
            self.window.activateWindow()  # or it would tidy its memory, as when the user is elsewhere
            self.app.processEvents()
        self._last, self._last_work = perf_counter(), thread_time()
        self._heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._beat)
        self._heart.start()

    def _beat(self) -> None:
        self.clock.times[f"stall {self.phase}"].append(1000 * (perf_counter() - self._last))
        self.clock.times[f"work {self.phase}"].append(1000 * (thread_time() - self._last_work))
        self._last, self._last_work = perf_counter(), thread_time()

    def longest_stall(self, phase: str) -> str:
        return figure(max(self.clock.times[f"stall {phase}"], default=0))

    def longest_work(self, phase: str) -> str:
        """In the interface thread's own processor time, which a busy machine distorts less."""
        return figure(max(self.clock.times[f"work {phase}"], default=0))

    def paint(self) -> None:
        """Lays out and paints whatever has changed, unless the event loop has done so."""
        from PySide6.QtCore import QEvent

        for kind in (QEvent.Type.LayoutRequest, QEvent.Type.UpdateRequest):
            self.app.sendPostedEvents(None, kind)

    def turn_to(self, tab: int) -> None:
        """Opens a tab, which is a phase of its own up to its first painting."""
        self.rest(bool)
        self.phase = "tab"
        self.window.tabs.setCurrentIndex(tab)
        self.rest(bool, 0.01)
        self.phase = "opening"

    def wait(self, until: Callable[[], object]) -> None:
        from PySide6.QtCore import QEventLoop

        while not until():
            self.app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def rest(self, busy: Callable[[], bool], seconds: float = 0.04) -> None:
        """Also lets the short timers run out that start further work."""
        end = perf_counter() + seconds
        self.wait(lambda: perf_counter() > end and not busy())

    def close(self) -> None:
        from gui.tasks import TaskRunner

        for runner in self.window.findChildren(TaskRunner):
            runner.close()
