"""Opening, saving and closing, so that neither the draft nor its file is ever lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from engine.base.errors import KitwrightError
from engine.base.files import is_shipped
from engine.base.messages import plural, tr
from engine.base.progress import Progress
from engine.base.writing import ChangedOnDisk
from engine.editing import working_copy
from engine.editing.draft import Draft
from engine.editing.edits import ReplaceDraft
from engine.editing.working_copy import Home, WorkingCopy
from gui.controls import Banner
from gui.dialogs import asked, overwrite_or_save_as
from gui.editor.checks import Checks
from gui.editor.impact import ImpactDialog
from gui.editor.session import EditorSession, indexed
from gui.recovery_copies import DRAFT, RecoveryCopy
from gui.tab import ask_to_save
from gui.tasks import TaskRunner, message_for


class KnowledgeBaseFiling(QObject):
    discarded = Signal(object)  # the file whose unsaved changes were given up, or None

    def __init__(self, parent: QWidget, session: EditorSession, checks: Checks, banner: Banner) -> None:
        super().__init__(parent)
        self._parent, self._session, self._checks, self._banner = parent, session, checks, banner
        self.runner, self.spare = TaskRunner(self), RecoveryCopy(self, DRAFT)
        self._save_wanted: bool | None = None  # while the impact is awaited: whether under a new name
        self._keeping = QTimer(self, singleShot=True, interval=200)
        self._keeping.timeout.connect(self._keep)
        self._watcher = QFileSystemWatcher(self)
        self._looking = QTimer(self, singleShot=True, interval=300)
        self._looking.timeout.connect(self.look_at_file)
        self._watcher.fileChanged.connect(lambda: self._looking.start())
        self.runner.failed.connect(banner.error)
        self.spare.runner.failed.connect(
            lambda text: banner.say(
                tr("Unsaved work would not survive a crash. {text}", text=text), "warning"
            )
        )
        session.changed.connect(lambda: self._keeping.isActive() or self._keeping.start())
        checks.updated.connect(self._go_on_saving)

    @property
    def name(self) -> str:
        path = self._session.copy.home.path
        return path.name if path else tr("the new product")

    def load(self, what: str, make: Callable[[], WorkingCopy], then: Callable[[], object]) -> None:
        """The present draft stays if that fails, or if it is edited meanwhile and the user wants it."""
        session, before = self._session, self._session.draft

        def work(progress: Progress) -> WorkingCopy:
            progress.report(tr("Reading {what}", what=what))
            indexed((copy := make()).draft)
            progress.check()
            return copy

        def done(copy: WorkingCopy) -> None:
            if session.draft is before or self.may_discard():
                self._save_wanted = None
                self._banner.clear()
                if session.copy.is_modified:
                    self.discarded.emit(session.copy.home.path)
                session.replace(copy)
                self._watch()
                then()

        self.runner.run(work, done, key="load")

    def _keep(self) -> None:
        copy = self._session.copy
        if copy.is_modified:
            self.spare.keep(partial(working_copy.keep, copy.draft, copy.home))
        else:
            self.spare.clear()

    def close(self) -> None:
        """The window only closes once the user has saved the draft or given it up."""
        self._keeping.stop()
        self.spare.clear()

    def _finish_typing(self) -> None:
        """A name or a cell counts only once the focus leaves it."""
        if (field := QApplication.focusWidget()) and self._parent.isAncestorOf(field):
            self._parent.setFocus()
            field.setFocus()

    def may_discard(self) -> bool:
        self._finish_typing()
        self._session.settle()
        if not self._session.copy.is_modified:
            return True
        checked, detail = self._checks.current, [tr("It has changes that would be lost.")]
        if checked and checked.impact and checked.impact.does_harm:
            detail += [tr("If you save them:"), *checked.impact.sentences()]
        answer = asked(
            self._parent, tr("Save {name}?", name=self.name), " ".join(detail), tr("Save"), tr("Discard")
        )
        if answer == tr("Save") and (path := self._target(False)):
            return self._write_at_once(path)
        return answer == tr("Discard")

    def save(self, anew: bool = False) -> None:
        """Waits for the impact, so that harm is seen before it is done."""

        def start() -> None:
            self._save_wanted = anew
            self._checks.hurry()
            self._go_on_saving()
            QTimer.singleShot(600, self, self._offer_not_to_wait)

        self._finish_typing()
        self._session.afterwards(lambda: QTimer.singleShot(0, self, start))

    def _offer_not_to_wait(self) -> None:
        if self._save_wanted is not None:
            shortcut = (tr("Save without waiting"), partial(self._go_on_saving, True))
            self._banner.say(tr("Working out the impact before saving…"), action=shortcut)

    def _go_on_saving(self, at_once: bool = False) -> None:
        checked, anew, is_modified = self._checks.current, self._save_wanted, self._session.copy.is_modified
        if anew is None or not (at_once or not is_modified or (checked and checked.is_weighed)):
            return
        self._save_wanted = None
        self._banner.clear()
        if checked and checked.problems:
            question = plural(
                "Save with {count:,} error?", "Save with {count:,} errors?", len(checked.problems)
            )
            if not asked(
                self._parent, question, tr("It cannot be configured until that is mended."), tr("Save")
            ):
                return
        if is_modified and checked and checked.kb and checked.impact and checked.impact.does_harm:
            dialog = ImpactDialog(self._parent, self._session, checked.kb, checked.impact)
            dialog.accepted.connect(lambda: self._write(self._target(anew)))
            dialog.open()
        else:
            self._write(self._target(anew))

    def _target(self, anew: bool) -> Path | None:
        home = self._session.copy.home
        if home.can_be_saved and not anew:
            return home.path
        proposal = (home.path or Path("product")).with_suffix(".toml")
        if home.path is None or is_shipped(proposal):
            proposal = Path.home() / proposal.name
        return ask_to_save(
            self._parent, tr("Save the knowledge base"), tr("Knowledge bases (*.toml)"), proposal
        )

    def _write(self, path: Path | None, overwrite: bool = False) -> None:
        if path is None:
            return
        copy, draft = self._session.copy, self._session.draft

        def failed(error: Exception) -> None:
            if isinstance(error, ChangedOnDisk):
                self._write(*self._way_out(error, path))
            else:
                self._banner.error(message_for(error))

        # Its home is read late, as a save that is still under way changes it.
        self.runner.run(
            lambda _: working_copy.write(draft, copy.home, path, overwrite),
            lambda written: self._saved(copy, *written),
            failed=failed,
        )

    def _write_at_once(self, path: Path | None, overwrite: bool = False) -> bool:
        copy = self._session.copy
        try:
            if path:
                self._saved(copy, *working_copy.write(copy.draft, copy.home, path, overwrite))
        except ChangedOnDisk as error:
            return self._write_at_once(*self._way_out(error, path))
        except KitwrightError as error:
            self._banner.error(str(error))
        return not copy.is_modified

    def _way_out(self, error: ChangedOnDisk, path: Path | None) -> tuple[Path | None, bool]:
        overwrite = overwrite_or_save_as(self._parent, error)
        return (None if overwrite is None else path if overwrite else self._target(True)), True

    def _saved(self, copy: WorkingCopy, draft: Draft, home: Home) -> None:
        copy.was_saved(draft, home)
        self._watch()
        self._session.changed.emit()

    def _watch(self) -> None:
        """A file that is replaced, as by any careful editor, has to be watched anew."""
        home = self._session.copy.home
        if watched := self._watcher.files():
            self._watcher.removePaths(watched)
        if home.can_be_saved and home.path and home.path.exists():
            self._watcher.addPath(str(home.path))

    def look_at_file(self) -> None:
        copy, home = self._session.copy, self._session.copy.home

        def done(has_changed: bool) -> None:
            if not has_changed or home is not self._session.copy.home:
                return
            if copy.is_modified:
                text = tr(
                    "{name} was changed by another program, and you have unsaved changes here.",
                    name=self.name,
                )
                self._banner.say(text, "warning", (tr("Load that version"), self._reload))
            else:
                self._reload()

        self._watch()
        if home.can_be_saved:
            self.runner.run(lambda _: home.changed_on_disk(), done, key="look")

    def _reload(self) -> None:
        copy = self._session.copy

        def take(theirs: WorkingCopy) -> None:
            if copy is self._session.copy:
                copy.apply(ReplaceDraft(theirs.draft), tr("loading the file again"))
                self._saved(copy, theirs.draft, theirs.home)
                self._banner.say(
                    tr(
                        "{name} was changed by another program. Undo brings your version back.",
                        name=self.name,
                    )
                )

        if path := copy.home.path:
            self.runner.run(
                lambda _: working_copy.opened(path),
                lambda theirs: self._session.afterwards(partial(take, theirs)),
            )
