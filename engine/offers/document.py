"""The offer that is being worked on: what it is now, its file, and whether the two differ."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from engine.configuring.configuration import Configuration
from engine.offers.offer import Offer
from engine.offers.storing import OfferFile, Work
from engine.offers.terms import Terms


class OfferDocument:
    """Holds no view and does no slow work: whoever saves or records tells it afterwards."""

    def __init__(self, offer: Offer, file: OfferFile | None = None, *, is_saved: bool = False) -> None:
        self.offer, self.file = offer, file
        self._on_file = Work.of(offer) if is_saved else None
        self._has_unsaved_records = False

    @property
    def is_unsaved(self) -> bool:
        if self.offer.configuration is None:
            return False
        work = Work.of(self.offer)
        is_blank = not (self.file or work.choices) and work.terms == Terms()
        return self._has_unsaved_records or not (is_blank or work == self._on_file)

    def follow(self, configuration: Configuration) -> None:
        self.offer = replace(self.offer, configuration=configuration)

    def set_terms(self, terms: Terms) -> None:
        self.offer = replace(self.offer, **vars(terms))

    def was_saved(self, saved: Offer, file: OfferFile) -> None:
        """The work may have gone on meanwhile."""
        self.offer = self.offer.with_records(saved.quotes, saved.ordered)
        self.file, self._on_file = file, Work.of(saved)
        self._has_unsaved_records = _records(self.offer) != _records(saved)

    def was_recorded(self, change: Callable[[Offer], Offer], on_file: Offer | None) -> None:
        """A quote was sent, or the order placed. `on_file` is what the file holds, if it took the record."""
        self.offer = change(self.offer)
        if on_file:
            self.offer = self.offer.with_records(on_file.quotes, on_file.ordered)
        self._has_unsaved_records |= on_file is None


def _records(offer: Offer) -> tuple[list[bool], date | None]:
    return [quote.sent for quote in offer.quotes], offer.ordered
