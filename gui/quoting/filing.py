"""The offer's document in the window: whether there is unsaved work, saving it, and adding records."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.base.messages import later, tr
from engine.base.progress import Progress
from engine.base.writing import ChangedOnDisk
from engine.offers.company import remembered_practice
from engine.offers.document import OfferDocument
from engine.offers.folder import file_stem
from engine.offers.items import Position
from engine.offers.offer import Offer
from engine.offers.storing import OfferFile, Work, file_away, write_offer
from engine.offers.worksheet import offer_title
from gui.configure.session import Failed, Session, T
from gui.dialogs import asked, overwrite_or_save_as
from gui.recovery_copies import OFFER, RecoveryCopy
from gui.tab import ask_to_save
from gui.tasks import message_for

OFFERS = later("Saved offers (*.toml)")


class OfferFiling(QObject):
    changed = Signal()  # the offer, its file, or whether it is saved
    written = Signal()  # its file

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, self.view = session, parent
        self.document = OfferDocument(Offer())
        self.folder: Path | None = None  # where the last file went
        self.spare = RecoveryCopy(self, OFFER)
        self.spare.runner.failed.connect(
            lambda text: self.tell(tr("Save soon. {text}", text=text), "warning")
        )
        self._second_thoughts = QTimer(self, singleShot=True, interval=2000)
        self._second_thoughts.timeout.connect(self.refresh)
        self._is_filing_away = False
        session.runner.busy_changed.connect(self._rest, Qt.ConnectionType.QueuedConnection)
        session.begun.connect(self.begin)
        session.changed.connect(self._follow)
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self._quitting)
        self._given_up: Work | None = None

    @property
    def offer(self) -> Offer:
        return self.document.offer

    @property
    def path(self) -> Path | None:
        return self.document.file.path if self.document.file else None

    def tell(self, text: str, kind: str = "good") -> None:
        self.session.told.emit(text, kind)

    def begin(self) -> None:
        """Puts a new offer in the place of this. Its only position is what the session now holds."""
        assert self.session.state
        self.document = OfferDocument(
            Offer().with_item(Position().configured(self.session.state.configuration))
        )
        self.document.current = self.offer.items[0].key

    def edit(self, change: Callable[[OfferDocument], object]) -> None:
        change(self.document)
        self.refresh()

    def work_on(
        self, work: Callable[[Offer, Progress], T], done: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        """Gives the offer to slow work, once the changes that were asked for before are made."""
        document = self.document
        self.session.after_changes(
            lambda: self.session.runner.run(partial(work, document.offer), done, failed=failed)
        )

    def _follow(self) -> None:
        if state := self.session.state:
            self.document.follow(state.configuration)
            self.refresh()

    def refresh(self) -> None:
        if self.document.is_unsaved:
            self.spare.keep(partial(write_offer, self.offer), self.path)
        else:
            self.spare.clear()
        self.changed.emit()

    def save(self, *, ask: bool = False, then: Callable[[], object] | None = None) -> None:
        """A new offer goes into the offers folder, with the next number. `then` replaces the message."""
        if ask:
            if file := self._ask_for_file():
                self._save_in(file, then)
        elif self.document.file:
            self._save_in(self.document.file, then)
        elif not self._is_filing_away:  # a second Ctrl+S must not take a second number
            self._is_filing_away = True
            self._save_in(None, then)

    def _rest(self) -> None:
        self._is_filing_away &= self.session.runner.busy

    def _ask_for_file(self) -> OfferFile | None:
        folder = self.folder or remembered_practice().offers_folder
        name = self.path.stem if self.path else file_stem(offer_title(self.document))
        path = ask_to_save(self.view, tr("Save the offer"), tr(OFFERS), folder / f"{name}.toml")
        return OfferFile(path) if path else None

    def _save_in(
        self, file: OfferFile | None, then: Callable[[], object] | None, overwrite: bool = False
    ) -> None:
        document = self.document

        def work(offer: Offer, _: Progress) -> tuple[Offer, OfferFile]:
            return (
                (file.save(offer, overwrite=overwrite, from_window=True), file) if file else file_away(offer)
            )

        def done(saved: tuple[Offer, OfferFile]) -> None:
            document.was_saved(*saved)
            self.refresh()
            self.written.emit()
            if then and document is self.document:
                then()
            elif file:
                self.folder = file.path.parent
                self.tell(tr("Saved {name}.", name=file.path.name))
            else:
                self.tell(
                    tr(
                        "Saved as offer {number}, in {folder}.",
                        number=saved[0].number,
                        folder=saved[1].path.parent,
                    )
                )

        def failed(error: Exception) -> None:
            if not (isinstance(error, ChangedOnDisk) and document is self.document):
                self.tell(message_for(error), "error")
                return
            is_mine_kept = overwrite_or_save_as(self.view, error)
            if is_mine_kept is not None and (target := file if is_mine_kept else self._ask_for_file()):
                self._save_in(target, then, overwrite=True)

        self.work_on(work, done, failed)

    def record(
        self, document: OfferDocument, change: Callable[[Offer], Offer], then: Callable[[str], object]
    ) -> None:
        """Adds a fact to the saved offer. `then` gets what to say if the file did not take it."""
        file, key = document.file, document.offer.key

        def done(on_file: Offer | None, trouble: str = "") -> None:
            document.was_recorded(change, on_file)
            self.refresh()
            self.written.emit()
            then(
                ""
                if on_file
                else " " + tr("{trouble} Save the offer to keep this.", trouble=trouble).lstrip()
            )

        self.session.runner.run(
            lambda _: file.record(key, change) if file else None,
            done,
            failed=lambda error: done(None, message_for(error)),
        )

    def may_discard(self) -> bool:
        self.session.settle()
        if not self.document.is_unsaved:
            return True
        question = tr("Save {name}?", name=self.path.name if self.path else tr("this offer"))
        answer = asked(
            self.view, question, tr("It has changes that would be lost."), tr("Save"), tr("Discard")
        )
        if answer == tr("Save"):
            self.save()
            self.session.settle()
            return not self.document.is_unsaved
        if answer:
            self._given_up = Work.of(self.offer)
            self.spare.clear()
            # What was to take its place may yet fail to open.
            self._second_thoughts.start()
        return bool(answer)

    def _quitting(self) -> None:
        if Work.of(self.offer) == self._given_up:
            self.spare.clear()
