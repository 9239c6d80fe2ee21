"""Publishes the editor's product, after showing what the file will hold."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from engine.base.files import is_shipped
from engine.base.messages import tr
from engine.formats.published import SUFFIX
from engine.offers.publishing import Publication, prepared
from gui.controls import STRETCH, Banner, BusyBar, Button, action, label, row
from gui.dialogs import Dialog, ResultTable
from gui.tab import ask_to_save
from gui.tasks import TaskRunner

if TYPE_CHECKING:
    from gui.editor.tab import EditorTab


def publish_action(editor: "EditorTab") -> QAction:
    def start() -> None:
        editor.session.settle()
        copy = editor.session.copy
        if copy.is_modified or copy.home.path is None:
            editor.banner.say(
                tr("Save the product before you publish it."), "warning", (tr("Save"), editor.filing.save)
            )
        else:
            dialog = PublishDialog(editor, copy.home.path)
            dialog.accepted.connect(lambda: editor.banner.say(dialog.outcome, "good"))
            dialog.open()

    return action(editor, tr("&Publish…"), start)


class PublishDialog(Dialog):
    def __init__(self, parent: QWidget, product: Path) -> None:
        super().__init__(parent, tr("Publish"), 780, 540)
        self._product, self.outcome = product, ""
        self._publication: Publication | None = None
        self.runner, self.banner, self.contents = (
            TaskRunner(self),
            Banner(),
            ResultTable(tr("What the file holds")),
        )
        self.ok = Button(tr("Publish…"), self._write, role="primary")
        hint = tr(
            "One file for salespeople and dealers, in which they can only configure and make offers. "
            "Whoever has it can read all that is listed here, so look for costs among the named numbers."
        )
        buttons = row(BusyBar(self.runner), STRETCH, Button(tr("Cancel"), self.reject), self.ok)
        self.arrange(
            tr("Publish"),
            label(hint, "muted", wrap=True),
            self.banner,
            self.contents,
            buttons,
            default=self.ok,
        )
        self.runner.failed.connect(self.banner.error)
        self.runner.busy_changed.connect(
            lambda busy: self.ok.setEnabled(not busy and bool(self._publication))
        )
        self.finished.connect(self.runner.abandon)
        self.runner.run(
            lambda _: ((found := prepared(product)), found.account()), lambda made: self._show(*made)
        )

    def _show(self, publication: Publication, account: list[tuple[str, str]]) -> None:
        self._publication, omitted = publication, len(publication.omissions)
        tones = [""] * (len(account) - omitted) + ["warning"] * omitted
        self.contents.fill([(tr("What"), 1), (tr("In the file"), 2)], account, tones)

    def _write(self) -> None:
        def done(_: None) -> None:
            self.outcome = tr("Wrote {name}.", name=path and path.name)
            self.accept()

        folder = Path.home() if is_shipped(self._product) else self._product.parent
        kinds = tr("Published products (*{suffix})", suffix=SUFFIX)
        path = ask_to_save(self, tr("Publish"), kinds, folder / f"{self._product.stem}{SUFFIX}")
        if path and (publication := self._publication):
            self.runner.run(lambda _: publication.write(path), done)
