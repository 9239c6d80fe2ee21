"""The offer's file: whether there is unsaved work, saving it, and opening another."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QObject, QStandardPaths, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.base.errors import InputError
from engine.base.messages import later, tr
from engine.base.progress import Progress
from engine.base.writing import ChangedOnDisk
from engine.formats.files import READABLE
from engine.offers.document import OfferDocument
from engine.offers.export.exporting import export_quote
from engine.offers.file_format import Saved, read_document
from engine.offers.offer import Offer
from engine.offers.opening import reopen
from engine.offers.quote import Quote, signed
from engine.offers.storing import OfferFile, Work, write_offer
from engine.offers.terms import Terms
from gui.configure.session import Failed, Session, T
from gui.dialogs import asked, overwrite_or_save_as
from gui.quoting.comparison import OFFERS
from gui.quoting.review import ReviewDialog
from gui.recovery_copies import OFFER, Copy, RecoveryCopy, abandoned
from gui.tab import ask_to_open, ask_to_save, patterns
from gui.tasks import message_for

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator
    from engine.offers.reopening import Remedy, Reopening

_QUOTES = later("PDF document (*.pdf);;Excel workbook (*.xlsx);;CSV table (*.csv)")
_PRODUCTS = later("Knowledge bases ({suffixes});;All files (*)")
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|.\x00-\x1f]+')


class OfferFiling(QObject):
    """The offer's document in the window: asks for files, does slow work, and says what came of it."""

    changed = Signal()  # the offer, its file, or whether it is saved

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._parent = session, parent
        self.document = OfferDocument(Offer())
        self.folder: Path | None = None  # where the last file went
        self.spare = RecoveryCopy(self, OFFER)
        self.spare.runner.failed.connect(
            lambda text: session.told.emit(tr("Save soon. {text}", text=text), "warning")
        )
        self._second_thoughts = QTimer(self, singleShot=True, interval=2000)
        self._second_thoughts.timeout.connect(self._follow)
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

    def begin(self, offer: Offer | None = None) -> None:
        """Puts another offer, by default a new one, in the place of this."""
        self.document = OfferDocument(offer or Offer())
        self._follow()

    def set_terms(self, terms: Terms) -> None:
        self.document.set_terms(terms)
        self._follow()

    def work_on(
        self, work: Callable[[Offer, Progress], T], done: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        """Gives the offer to slow work, once the changes that were asked for before are made."""
        document = self.document

        def start(_: object) -> None:
            if document.offer.configuration:
                self._session.runner.run(partial(work, document.offer), done, failed=failed)

        self._session.ask(bool, start)

    def _follow(self) -> None:
        if (state := self._session.state) is None:
            return
        self.document.follow(state.configuration)
        if self.document.is_unsaved:
            self.spare.keep(partial(write_offer, self.offer), self.path)
        else:
            self.spare.clear()
        self.changed.emit()

    # Saving.

    def _proposal(self, terms: Terms, product: str, suffix: str) -> Path:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        name = " ".join(filter(None, (terms.reference, terms.customer))) or tr(
            "{product} offer", product=product
        )
        name = self.path.stem if self.path else _NOT_IN_A_NAME.sub("-", name)[:60].strip()
        return (self.folder or Path(documents)) / f"{name}{suffix}"

    def _target(self, ask: bool) -> OfferFile | None:
        if self.offer.configuration is None or (self.document.file and not ask):
            return self.document.file
        proposal = self._proposal(self.offer, self.offer.configuration.kb.title, ".toml")
        path = ask_to_save(self._parent, tr("Save the offer"), tr(OFFERS), proposal)
        return OfferFile(path) if path else None

    def save(self, *, ask: bool = False) -> None:
        self._save_in(self._target(ask))

    def _save_in(self, file: OfferFile | None, overwrite: bool = False) -> None:
        if file is None:
            return
        document = self.document

        def done(saved: Offer) -> None:
            self._saved(document, saved, file)
            self._session.told.emit(tr("Saved {name}.", name=file.path.name), "good")

        def failed(error: Exception) -> None:
            if isinstance(error, ChangedOnDisk) and document is self.document:
                self._save_in(*self._way_out(error, file))
            else:
                self._session.told.emit(message_for(error), "error")

        self.work_on(lambda offer, _: file.save(offer, overwrite=overwrite, alone=True), done, failed)

    def _way_out(self, error: ChangedOnDisk, file: OfferFile) -> tuple[OfferFile | None, bool]:
        overwrite = overwrite_or_save_as(self._parent, error)
        return (None if overwrite is None else file if overwrite else self._target(ask=True)), True

    def _saved(self, document: OfferDocument, saved: Offer, file: OfferFile) -> None:
        document.was_saved(saved, file)
        self.folder = file.path.parent
        self._follow()

    def record(
        self, document: OfferDocument, change: Callable[[Offer], Offer], then: Callable[[str], object]
    ) -> None:
        """Adds a fact to the offer, and to its file. `then` gets what to say if the file did not take it."""
        file, key = document.file, document.offer.key

        def done(on_file: Offer | None, trouble: str = "") -> None:
            document.was_recorded(change, on_file)
            self._follow()
            then(
                ""
                if on_file
                else " " + tr("{trouble} Save the offer to keep this.", trouble=trouble).lstrip()
            )

        if file is None:
            done(None)
        else:
            self._session.runner.run(
                lambda _: file.record(key, change), done, failed=lambda error: done(None, message_for(error))
            )

    def may_discard(self) -> bool:
        self._session.settle()
        if not self.document.is_unsaved:
            return True
        name = self.path.name if self.path else tr("this offer")
        answer = asked(
            self._parent,
            tr("Save {name}?", name=name),
            tr("It has changes that would be lost."),
            tr("Save"),
            tr("Discard"),
        )
        if answer == tr("Save"):
            self.save()
            self._session.settle()
            return not self.document.is_unsaved
        if answer:
            self._given_up = Work.of(self.offer)
            self.spare.clear()
            # What was to take its place may yet fail to open.
            self._second_thoughts.start()
        return bool(answer)

    def _quitting(self) -> None:
        if self.offer.configuration and Work.of(self.offer) == self._given_up:
            self.spare.clear()

    # Exporting.

    def export(self) -> None:
        """Today's quote, which is then kept with the offer as sent."""
        document, inputs = self.document, self._inputs
        if not (
            self.offer.configuration
            and (path := self._ask_where(self.offer, self.offer.configuration.kb.title))
        ):
            return

        def work(offer: Offer, progress: Progress) -> Quote:
            export_quote(quote := offer.issued(offer.quote()), path, inputs, progress)
            return quote

        def done(quote: Quote) -> None:
            anonymous = "" if quote.company.name else " " + tr("It names no sender: see More ▸ Your company.")
            self.record(
                document,
                lambda offer: offer.with_sent(quote),
                lambda keeping: self._session.told.emit(
                    f"{_written(path, quote)}{keeping}{anonymous}", "good"
                ),
            )

        self.work_on(work, done)

    @property
    def _inputs(self) -> tuple[Path | None, ...]:
        return self.offer.configuration.files if self.offer.configuration else ()

    def export_again(self, quote: Quote, tell: Callable[[str, str], object] | None = None) -> None:
        def work(progress: Progress) -> None:
            assert path
            export_quote(signed(quote), path, inputs, progress)

        say, inputs = tell or self._session.told.emit, self._inputs
        if path := self._ask_where(quote.terms, quote.product):
            text = _written(path, quote)
            self._session.runner.run(
                work, lambda _: say(text, "good"), failed=lambda e: say(message_for(e), "error")
            )

    def _ask_where(self, terms: Terms, product: str) -> Path | None:
        path = ask_to_save(
            self._parent, tr("Export the quote"), tr(_QUOTES), self._proposal(terms, product, ".pdf")
        )
        self.folder = path.parent if path else self.folder
        return path

    # Opening.

    def open(self, path: Path, product: Path | None = None, copy: Copy | None = None) -> None:
        """`copy` is the crashed window's that `path` belongs to."""

        def work(progress: Progress) -> "Reopening | tuple[Saved, InputError]":
            saved = read_document(path)
            try:
                reopening = reopen(saved, product, progress)
            except InputError as error:
                return saved, error
            if reopening.changes:
                progress.report(tr("Looking for repairs"), len(reopening.remedies))
            return reopening

        def done(found: "Reopening | tuple[Saved, InputError]") -> None:
            if isinstance(found, tuple):
                self._ask_for_product(*found, copy)
            elif found.changes:
                agree = partial(self._take, found, True, copy)
                ReviewDialog(self._parent, found, agree, self.export_again).open()
            else:
                self._take(found, product is not None, copy, None)

        self._session.runner.run(work, done, key="replace")

    def _ask_for_product(self, saved: Saved, error: InputError, copy: Copy | None) -> None:
        answers = (tr("Find it…"), *[tr("Export as quoted…")] * bool(saved.offer.quotes))
        question = tr(
            "The knowledge base of {product} cannot be opened.", product=saved.source.name or tr("this offer")
        )
        answer = asked(self._parent, question, str(error), *answers)
        if answer == answers[0]:
            if product := ask_to_open(
                self._parent,
                tr("Find the knowledge base"),
                tr(_PRODUCTS, suffixes=patterns(READABLE)),
                saved.path.parent,
            ):
                self.open(saved.path, product, copy)
        elif answer:
            self.export_again(saved.offer.quotes[-1])

    def _take(
        self, reopening: "Reopening", differs: bool, copy: Copy | None, remedy: "Remedy | None"
    ) -> None:
        offers: list[Offer] = []

        def make(progress: Progress) -> "Configurator":
            reopening.configurator.watch(progress)
            offers.append(reopening.accept(remedy))
            return reopening.configurator

        def done() -> None:
            file: OfferFile | None = OfferFile(reopening.saved.path, reopening.saved)
            if copy:
                file = OfferFile(copy.origin) if copy.origin else None
            self.document = OfferDocument(offers[0], file, is_saved=not (differs or copy))
            self.folder = file.path.parent if file else self.folder
            if copy:
                self.spare.take_over(copy)
            self._follow()
            if reopening.notes:
                self._session.told.emit("\n".join(reopening.notes), "warning")

        self._session.replace(make, done)

    def offer_recovery(self) -> None:
        if (copy := abandoned(OFFER)) is None:
            return
        name = copy.origin.name if copy.origin else tr("an offer")
        detail = tr("Kitwright stopped before {name} was saved.", name=name)
        answer = asked(
            self._parent,
            tr("Restore your unsaved work?"),
            detail,
            tr("Restore"),
            tr("Discard"),
            leave=tr("Later"),
        )
        if answer == tr("Restore"):
            self.open(copy.path, copy=copy)
        elif answer:
            copy.remove()
        else:
            copy.release()


def _written(path: Path, quote: Quote) -> str:
    return (
        tr("Wrote {name}, marked as a draft.", name=path.name)
        if quote.is_draft
        else tr("Wrote {name}.", name=path.name)
    )
