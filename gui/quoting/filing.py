"""The offer's file: whether there is unsaved work, saving it, and opening another."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QObject, QStandardPaths, QTimer, Signal
from PySide6.QtWidgets import QWidget

from engine.base.errors import InputError
from engine.base.progress import Progress
from engine.configuring.offer import Offer, Terms
from engine.configuring.quoting.document import Saved, read_document
from engine.configuring.quoting.exporting import export_quote
from engine.configuring.quoting.quote import Quote, issued, signed, with_sent
from engine.configuring.saved import Snapshot, reopen
from engine.formats.files import READABLE
from gui.configure.session import Session
from gui.dialogs import asked
from gui.quoting.comparison import OFFERS
from gui.quoting.review import ReviewDialog
from gui.spares import OFFER, Copy, Spare, abandoned
from gui.tab import ask_to_open, ask_to_save, patterns
from gui.tasks import message_for

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator
    from engine.configuring.quoting.reopening import Remedy, Reopening

_QUOTES = "PDF document (*.pdf);;Excel workbook (*.xlsx);;CSV table (*.csv)"
_PRODUCTS = f"Knowledge bases ({patterns(READABLE)});;All files (*)"
_NOT_IN_A_NAME = re.compile(r'[\\/:*?"<>|.\x00-\x1f]+')

_Content = tuple[dict[str, str], frozenset[str], Offer]


class Filing(QObject):
    changed = Signal()  # the offer, its file, or whether it is saved

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._parent = session, parent
        self.path: Path | None = None
        self.folder: Path | None = None  # where the last file went
        self._key = ""
        self._on_file: _Content | None = None
        self._saved_quote: Quote | None = None
        self.spare = Spare(self, OFFER)
        self.spare.runner.failed.connect(lambda text: session.told.emit(f"Save soon. {text}", "warning"))
        self._second_thoughts = QTimer(self, singleShot=True, interval=2000)
        self._second_thoughts.timeout.connect(self._follow)
        session.replaced.connect(self._replaced)
        session.changed.connect(self._follow)
        if app := QCoreApplication.instance():
            app.aboutToQuit.connect(self._quitting)
        self._given_up: _Content | None = None

    @property
    def now(self) -> Snapshot | None:
        configurator, state = self._session.configurator, self._session.state
        return Snapshot.of(configurator, state) if configurator and state else None

    @property
    def is_unsaved(self) -> bool:
        if (now := self.now) is None:
            return False
        is_blank = not (self.path or now.choices or now.offer.quotes) and now.offer.terms == Terms()
        return not is_blank and _content(now) != self._on_file

    def amend(self, change: Callable[[Offer], Offer]) -> None:
        if configurator := self._session.configurator:
            configurator.offer = change(configurator.offer)
            self._follow()

    def _follow(self) -> None:
        if (now := self.now) is None:
            return
        if now.offer.key != self._key:
            self._key, self.path, self._on_file, self._saved_quote = now.offer.key, None, None, None
        if self.is_unsaved:
            self.spare.keep(now.write, self.path)
        else:
            self.spare.clear()
        self.changed.emit()

    def _replaced(self) -> None:
        """When the product is edited under the offer, what was saved before must not be saved over."""
        now, quote = self.now, self._saved_quote
        if now and quote and now.offer.key == self._key and quote not in now.offer.quotes:
            offer = replace(now.offer, quotes=(*now.offer.quotes, quote))
            if self._on_file and self._on_file[2] == now.offer:
                self._on_file = (*self._on_file[:2], offer)
            self.amend(lambda _: offer)

    # Saving.

    def _proposal(self, terms: Terms, product: str, suffix: str) -> Path:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        name = " ".join(filter(None, (terms.reference, terms.customer))) or f"{product} offer"
        name = self.path.stem if self.path else _NOT_IN_A_NAME.sub("-", name)[:60].strip()
        return (self.folder or Path(documents)) / f"{name}{suffix}"

    def _target(self, ask: bool) -> Path | None:
        if (now := self.now) is None or (self.path and not ask):
            return self.path
        proposal = self._proposal(now.offer, now.kb.title, ".toml")
        return ask_to_save(self._parent, "Save the offer", OFFERS, proposal)

    def save(self, *, ask: bool = False, quietly: bool = False) -> None:
        def work(configurator: "Configurator") -> tuple[Snapshot, Quote]:
            assert path
            return (snapshot := Snapshot.of(configurator)), snapshot.save(path)

        def done(saved: tuple[Snapshot, Quote]) -> None:
            assert path
            self._saved(path, *saved)
            if not quietly:
                self._session.told.emit(f"Saved {path.name}.", "good")

        if path := self._target(ask):
            self._session.ask(work, done)

    def _saved(self, path: Path, snapshot: Snapshot, quote: Quote) -> None:
        if snapshot.offer.key == self._key:
            self.path, self.folder = path.absolute(), path.absolute().parent
            self._on_file, self._saved_quote = _content(snapshot), quote
            self._follow()

    def note(self, change: Callable[[Offer], Offer]) -> None:
        """A fact about the offer, which goes straight into its file unless that would save other work too."""
        was_saved = self.path is not None and not self.is_unsaved
        self.amend(change)
        if was_saved:
            self.save(quietly=True)

    def may_discard(self) -> bool:
        if not self.is_unsaved:
            return True
        name = self.path.name if self.path else "this offer"
        answer = asked(self._parent, f"Save {name}?", "It has changes that would be lost.", "Save", "Discard")
        if answer == "Save":
            return self._save_at_once()
        if answer and (now := self.now):
            self._given_up = _content(now)
            self.spare.clear()
            # What was to take its place may yet fail to open.
            self._second_thoughts.start()
        return bool(answer)

    def _save_at_once(self) -> bool:
        path, now = self._target(ask=False), self.now
        try:
            if path and now:
                self._saved(path, now, now.save(path))
        except InputError as error:
            self._session.told.emit(str(error), "error")
        return not self.is_unsaved

    def _quitting(self) -> None:
        if (now := self.now) and _content(now) == self._given_up:
            self.spare.clear()

    # Exporting.

    def export(self) -> None:
        """Today's quote, which is then kept with the offer as sent."""

        def work(configurator: "Configurator") -> tuple[str, Quote]:
            assert path
            snapshot = Snapshot.of(configurator)
            quote = issued(snapshot.quote(), snapshot.offer)
            export_quote(quote, path, (*snapshot.inputs, self.path), configurator.reasoner.progress)
            return snapshot.offer.key, quote

        def done(sent: tuple[str, Quote]) -> None:
            assert path
            key, quote = sent
            keeping = "" if self.path and not self.is_unsaved else " Save the offer to keep this quote."
            if key == self._key:
                self.note(partial(with_sent, quote=quote))
            anonymous = "" if quote.company.name else " It names no sender: see More ▸ Your company."
            self._session.told.emit(f"{_written(path, quote)}{keeping}{anonymous}", "good")

        if (now := self.now) and (path := self._ask_where(now.offer, now.kb.title)):
            self._session.ask(work, done)

    def export_again(self, quote: Quote, tell: Callable[[str, str], object] | None = None) -> None:
        def work(progress: Progress) -> None:
            assert path
            export_quote(signed(quote), path, inputs, progress)

        say, inputs = tell or self._session.told.emit, (self.path, *(self.now.inputs if self.now else ()))
        if path := self._ask_where(quote.terms, quote.product):
            text = _written(path, quote)
            self._session.runner.run(
                work, lambda _: say(text, "good"), failed=lambda e: say(message_for(e), "error")
            )

    def _ask_where(self, terms: Terms, product: str) -> Path | None:
        path = ask_to_save(self._parent, "Export the quote", _QUOTES, self._proposal(terms, product, ".pdf"))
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
                progress.report("Looking for repairs", len(reopening.remedies))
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
        answers = ("Find it…", *["Export as quoted…"] * bool(saved.offer.quotes))
        question = f"The knowledge base of {saved.source.name or 'this offer'} cannot be opened."
        answer = asked(self._parent, question, str(error), *answers)
        if answer == answers[0]:
            if product := ask_to_open(self._parent, "Find the knowledge base", _PRODUCTS, saved.path.parent):
                self.open(saved.path, product, copy)
        elif answer:
            self.export_again(saved.offer.quotes[-1])

    def _take(
        self, reopening: "Reopening", differs: bool, copy: Copy | None, remedy: "Remedy | None"
    ) -> None:
        def make(progress: Progress) -> "Configurator":
            reopening.configurator.watch(progress)
            return reopening.accept(remedy)

        def done() -> None:
            now = self.now
            self.path = copy.origin if copy else reopening.saved.path.absolute()
            self.folder = self.path.parent if self.path else self.folder
            self._on_file = _content(now) if now and not (differs or copy) else None
            if copy:
                self.spare.take_over(copy)
            self._follow()
            if reopening.notes:
                self._session.told.emit("\n".join(reopening.notes), "warning")

        self._saved_quote = None
        self._session.replace(make, done)

    def offer_recovery(self) -> None:
        if (copy := abandoned(OFFER)) is None:
            return
        name = copy.origin.name if copy.origin else "an offer"
        detail = f"Kitwright stopped before {name} was saved."
        answer = asked(
            self._parent, "Restore your unsaved work?", detail, "Restore", "Discard", leave="Later"
        )
        if answer == "Restore":
            self.open(copy.path, copy=copy)
        elif answer:
            copy.remove()
        else:
            copy.release()


def _content(snapshot: Snapshot) -> _Content:
    return dict(snapshot.choices), snapshot.accepted, snapshot.offer


def _written(path: Path, quote: Quote) -> str:
    return f"Wrote {path.name}{', marked as a draft' * quote.is_draft}."
