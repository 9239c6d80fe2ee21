"""Going from a product to its components and back, and checking the one when the other changes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from engine.base.messages import tr
from engine.editing.checking import ProductCheck, verdict_on
from engine.editing.components import files_of
from gui.controls import Banner, caption
from gui.editor.checks import Checks
from gui.editor.session import EditorSession
from gui.tasks import TaskRunner


class ComponentLinks(QObject):
    whole_changed = Signal(object)  # its KnowledgeBase, after a component of it was saved

    def __init__(
        self, session: EditorSession, checks: Checks, banner: Banner, open_: Callable[[Path], None]
    ) -> None:
        super().__init__(session)
        self._session, self._checks, self._banner, self._open = session, checks, banner, open_
        self.runner = TaskRunner(self)
        self._parents: dict[Path, Path] = {}  # from which each component was opened
        self._judged = session.copy.saved
        self._watcher = QFileSystemWatcher(self)
        self._settling = QTimer(self, singleShot=True, interval=300)
        self._watcher.fileChanged.connect(lambda: self._settling.start())
        self._settling.timeout.connect(self._check_again)
        checks.compiled.connect(self._watch)
        session.component_wanted.connect(self._enter)
        session.replaced.connect(self._arrive)
        session.changed.connect(self._judge_parent)

    @property
    def whole(self) -> Path | None:
        """The product from which the draft was opened as a component."""
        path = self._session.copy.home.path
        return self._parents.get(path) if path else None

    def _enter(self, component: Path) -> None:
        if parent := self._session.copy.home.path:
            self._parents[component.absolute()] = parent
        self._open(component)

    def _say(self, parent: Path, text: str, kind: str) -> None:
        self._banner.say(
            text, kind, (caption(tr("Back to {name}", name=parent.name)), partial(self._open, parent))
        )

    def _arrive(self) -> None:
        self._judged = self._session.copy.saved
        self.runner.drop("parent")
        if parent := self.whole:
            self._say(parent, tr("This is a component of {name}.", name=parent.name), "info")

    def _judge_parent(self) -> None:
        saved, parent = self._session.copy.saved, self.whole
        if parent and saved is not self._judged:
            self._judged = saved
            self.runner.run(partial(verdict_on, parent), partial(self._tell, parent), key="parent")

    def _tell(self, parent: Path, verdict: ProductCheck) -> None:
        self._say(parent, verdict.sentence, "info" if verdict.is_sound else "warning")
        if verdict.kb and parent not in self._parents:
            self.whole_changed.emit(verdict.kb)

    def _watch(self) -> None:
        """A file that is replaced has to be watched anew, so this follows every reading."""
        kb = self._checks.latest.kb
        nested = (component.kb.path for component in kb.components.values()) if kb else ()
        if watched := self._watcher.files():
            self._watcher.removePaths(watched)
        if files := {
            str(path) for path in (*files_of(self._session.draft), *nested) if path and path.exists()
        }:
            self._watcher.addPaths(list(files))

    def _check_again(self) -> None:

        self._session.copy.draft = replace(self._session.draft, assembled={})
        self._checks.start_afresh()
        self._session.changed.emit()
