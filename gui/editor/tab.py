"""The Knowledge base tab."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence

from engine.editing import working_copy
from gui.controls import Banner, action, column
from gui.editor.checks import Checks
from gui.editor.filing import Filing
from gui.editor.session import Session
from gui.editor.source import SourcePage
from gui.tab import Tab


class EditorTab(Tab):
    compiled = Signal(object)
    model_adopted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.session, self.banner = Session(self), Banner()
        self.checks = Checks(self.session)
        self.filing = Filing(self, self.session, self.checks, self.banner)
        self.source = SourcePage(self.session, self.checks)
        self.setLayout(column(self.banner, self.source, margin=12))
        self.file_actions = [action(self, "&Save", self.filing.save, QKeySequence.StandardKey.Save)]
        self.edit_actions = [action(self, "&Undo", self.session.undo, QKeySequence.StandardKey.Undo)]
        self.checks.compiled.connect(self._announce)

    def _announce(self) -> None:
        if self.checks.latest.kb and self.session.copy.done:
            self.compiled.emit(self.checks.latest.kb)

    def open(self, path: Path) -> None:
        if self.may_close():
            self.filing.load(path.name, partial(working_copy.opened, path), lambda: None)

    def follow(self, path: Path) -> None:
        if not self.session.copy.is_modified:
            self.open(path)

    def may_close(self) -> bool:
        return self.filing.may_discard()

    def shut_down(self) -> None:
        self.filing.close()
        super().shut_down()
