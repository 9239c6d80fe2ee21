"""Checks the draft in the background whenever typing pauses."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QElapsedTimer, QObject, QTimer, Signal

from engine.base.messages import tr
from engine.base.progress import Progress, Report
from engine.editing.checking import Checked, Checker
from engine.editing.draft import Draft
from gui.editor.session import EditorSession
from gui.tasks import TaskRunner, message_for

_PAUSE, _LONGEST_PAUSE = 350, 1200


class Checks(QObject):
    """`latest` may be of an earlier draft; `current` never is."""

    updated = Signal()
    compiled = Signal()  # `latest` has a new knowledge base, or none
    told = Signal()  # `activity` has changed

    def __init__(self, session: EditorSession) -> None:
        super().__init__(session)
        self.runner = TaskRunner(self)
        self.latest = Checked(session.draft, is_weighed=True, is_complete=True)
        self.activity = self.trouble = ""
        self._session, self._checker = session, Checker()
        self._asked: tuple[Draft, Path | None] = (session.draft, None)
        self._baseline = session.copy.baseline
        self._is_fresh = True
        self._clock = QElapsedTimer()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self.start)
        self.runner.reported.connect(self._hear)
        self.runner.cancelled.connect(lambda: self._stop(tr("The checks were stopped.")))
        session.replaced.connect(self._forget)
        session.changed.connect(self._follow)

    @property
    def current(self) -> Checked | None:
        return self.latest if self._is_fresh else None

    @property
    def busy(self) -> bool:
        return self._pause.isActive() or self.runner.busy

    def _forget(self) -> None:
        self.latest, self._checker = Checked(self._session.draft), Checker()
        self.start()
        self.compiled.emit()

    def _follow(self) -> None:
        copy = self._session.copy
        is_rebased = copy.baseline is not self._baseline and copy.is_modified
        if self._asked != (copy.draft, copy.home.path) or is_rebased:
            self._outdate()
            self._pause.start()

    def _outdate(self) -> None:
        copy = self._session.copy
        self._asked, self._baseline = (copy.draft, copy.home.path), copy.baseline
        self.runner.drop("check")
        self.activity, self.trouble, self._is_fresh = tr("Checking"), "", False
        self.told.emit()

    def start_afresh(self) -> None:
        """For when a component's file has changed, which no draft shows."""
        self._checker = Checker()
        self.start()

    def hurry(self) -> None:
        if self._pause.isActive():
            self.start()

    def start(self) -> None:
        self._pause.stop()
        self._clock.start()
        self._outdate()
        (draft, path), baseline, checker = self._asked, self._baseline, self._checker

        def work(progress: Progress) -> None:
            for checked in checker.stages(draft, baseline, path, progress):
                progress.report("", detail=checked)

        self.runner.run(
            work, lambda _: None, failed=lambda error: self._stop(message_for(error)), key="check"
        )

    def _hear(self, report: Report) -> None:
        if isinstance(report.detail, Checked):
            is_first, self.latest, self._is_fresh = not self._is_fresh, report.detail, True
            self.activity *= not self.latest.is_complete
            if is_first:
                # The longer reading takes, the more a needless start costs the typist.
                self._pause.setInterval(min(_PAUSE + self._clock.elapsed(), _LONGEST_PAUSE))
                self.compiled.emit()
            self.updated.emit()
        elif report.what == self.activity:
            return
        else:
            self.activity = report.what
        self.told.emit()

    def _stop(self, why: str) -> None:
        self.latest = replace(self.current or Checked(self._asked[0]), is_weighed=True)
        self.activity, self.trouble, self._is_fresh = "", why, True
        self.updated.emit()
        self.told.emit()
