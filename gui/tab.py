"""What the window asks of each tab."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFileDialog, QWidget

from engine.tables.rows import TABLE_SUFFIXES
from gui.tasks import TaskRunner


def patterns(suffixes: Iterable[str]) -> str:
    """As a file dialog's filter lists them."""
    return " ".join(f"*{suffix}" for suffix in suffixes)


TABLES = patterns(TABLE_SUFFIXES)


class Tab(QWidget):
    """The window lists the visible tab's actions in its menus, so shortcuts reach only that tab."""

    def __init__(self) -> None:
        super().__init__()
        self.file_actions: list[QAction] = []
        self.edit_actions: list[QAction] = []

    def open(self, path: Path) -> None:
        """Takes a file that was chosen in the menu or dropped."""
        raise NotImplementedError

    def may_close(self) -> bool:
        """Asks about unsaved work."""
        return True

    def shut_down(self) -> None:
        for runner in self.findChildren(TaskRunner):
            runner.close()


def ask_to_open(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, str(start or ""), kinds)
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, kinds: str, proposal: Path) -> Path | None:
    """A name typed without an extension gets that of the chosen kind, before any overwrite question."""
    dialog = QFileDialog(parent, title, str(proposal), kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(proposal.suffix)
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kind.rpartition("*.")[2].rstrip(")")))
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None
