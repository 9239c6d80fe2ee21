"""Opens a saved offer, or what a crash left of one, and asks about products that have changed or moved."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.base.progress import Progress
from engine.formats.files import READABLE
from engine.offers.document import OfferDocument
from engine.offers.offer import Offer
from engine.offers.opening import OpenedOffer, reopen
from engine.offers.places import ProductPlace
from engine.offers.saving.file_format import read_offer
from engine.offers.storing import OfferFile
from gui.dialogs import asked
from gui.quoting.filing import OfferFiling
from gui.quoting.positions import PRODUCTS, Positions
from gui.quoting.review import ReviewDialog
from gui.quoting.sending import Sending
from gui.recovery_copies import OFFER, Copy, abandoned
from gui.tab import ask_to_open, patterns

_Found = Mapping[ProductPlace, Path]


class Opening:
    def __init__(self, filing: OfferFiling, positions: Positions, sending: Sending) -> None:
        self._filing, self._positions, self._sending = filing, positions, sending

    def open(self, path: Path, found: _Found | None = None, copy: Copy | None = None) -> None:
        """`found` says where products have moved. `copy` is the crashed window's that `path` is of."""

        def work(progress: Progress) -> OpenedOffer:
            opened = reopen(read_offer(path), path, found, progress)
            for _, reopening in opened.numbered():
                # Here, so that the review finds all of it worked out.
                for remedy in reopening.remedies if reopening.needs_remedy else (None,):
                    progress.check()
                    reopening.position(remedy)
            return opened

        def done(opened: OpenedOffer) -> None:
            for place, error in opened.missing.items():
                if not self._goes_on_without(opened, place, error, found or {}, copy):
                    return
            take = partial(self._take, opened, bool(found), copy)
            if opened.changes:
                ReviewDialog(self._filing.view, opened, take, self._sending.export_again).open()
            else:
                take(opened.offer())

        self._filing.session.runner.run(work, done, key="replace")

    def _goes_on_without(
        self, opened: OpenedOffer, place: ProductPlace, error: InputError, found: _Found, copy: Copy | None
    ) -> bool:
        view, saved = self._filing.view, opened.saved
        can_stand = all(x.promise and x.promise.basis for x in saved.positions if x.place == place)
        find, keep = tr("Find it…"), tr("Keep as quoted")
        question = tr(
            "The knowledge base of {product} cannot be opened.", product=place.name or tr("this offer")
        )
        answer = asked(view, question, str(error), find, *[keep] * can_stand)
        if answer == find:
            kinds = tr(PRODUCTS, suffixes=patterns(READABLE))
            if product := ask_to_open(view, tr("Find the knowledge base"), kinds, opened.path.parent):
                self.open(opened.path, {**found, place: product}, copy)
        return answer == keep

    def _take(self, opened: OpenedOffer, has_moved: bool, copy: Copy | None, offer: Offer) -> None:
        filing = self._filing
        file: OfferFile | None = OfferFile(opened.path, opened.saved)
        if copy:
            file = OfferFile(copy.origin) if copy.origin else None
        on_file = (
            None if has_moved or copy else replace(opened.saved, holds_prices=opened.offer().holds_prices)
        )

        def done() -> None:
            filing.folder = None
            if copy:
                filing.spare.take_over(copy)
                filing.refresh()
            if len(offer.items) > 1 or not filing.document.position:
                self._positions.listing.emit(filing.document.current or 0)
            else:
                self._positions.configuring.emit()
            if opened.notes:
                filing.tell("\n".join(opened.notes), "warning")

        configurators = (each.configurator for each in opened.reopenings.values())
        self._positions.install(OfferDocument(offer, file, on_file), configurators, done)

    def offer_recovery(self) -> None:
        if (copy := abandoned(OFFER)) is None:
            return
        detail = tr(
            "Kitwright stopped before {name} was saved.",
            name=copy.origin.name if copy.origin else tr("an offer"),
        )
        question = tr("Restore your unsaved work?")
        answer = asked(self._filing.view, question, detail, tr("Restore"), tr("Discard"), leave=tr("Later"))
        if answer == tr("Restore"):
            self.open(copy.path, copy=copy)
        elif answer:
            copy.remove()
        else:
            copy.release()
