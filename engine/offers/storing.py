"""An offer's file, which several windows, scripts and colleagues may use at once without losing a quote."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from engine.base.errors import InputError
from engine.base.files import read_text
from engine.base.messages import tr
from engine.base.writing import ChangedOnDisk, is_offer, locked, write_atomically
from engine.offers.company import remembered_practice
from engine.offers.folder import file_stem, next_number, offers_folder
from engine.offers.items import Item
from engine.offers.offer import Offer, Status
from engine.offers.saving.file_format import offer_text, parse_offer
from engine.offers.terms import Terms

AnOffer = TypeVar("AnOffer", bound=Offer)


class Work(NamedTuple):
    """What a person changes in an offer, as opposed to its records."""

    key: str
    terms: Terms
    items: tuple[Item, ...]

    @classmethod
    def of(cls, offer: Offer) -> "Work":
        return cls(offer.key, offer.terms, offer.items)


class OfferFile:
    """Saves one offer, and notices if someone else has saved other work there meanwhile."""

    def __init__(self, path: Path, opened: Offer | None = None) -> None:
        """`opened` is what was read from it."""
        self.path = path.absolute()
        self._seen = Work.of(opened) if opened else None
        self._seen_status = opened.status if opened else Status.DRAFT
        self._written: tuple[str, Offer] | None = None  # spares reading what was last written

    def save(self, offer: AnOffer, *, overwrite: bool = False, from_window: bool = False) -> AnOffer:
        """Returns the offer with its new quote, and with those that the file held, whoever made them.

        Raises `ChangedOnDisk` unless told to `overwrite` the other's work. The window does not save over a
        different offer. A script may for the same customer, as when it runs again, and keeps the quotes.
        """
        if not offer.items:
            raise InputError(tr("this offer is empty"), mend=tr("Add a position."))
        quote, folder = offer.quote(), remembered_practice().offers_folder
        with locked(self.path):
            if there := self._read():
                is_foreign = there.customer not in ("", offer.customer) and not overwrite
                if (from_window or is_foreign) and there.key != offer.key and there.quotes:
                    cause = tr("this would overwrite another offer and its quotes")
                    raise InputError(cause, file=self.path, mend=tr("Choose another name."))
                if self._seen not in (None, Work.of(there)) and not overwrite:
                    raise ChangedOnDisk(self.path)
                status = there.status if offer.status == self._seen_status else offer.status
                offer = replace(offer.with_records(there), status=status)
            if offer.number or not self.path.resolve().is_relative_to(folder.resolve()):
                self._write(offer := offer.with_saved(quote, interim=from_window))
            else:
                with next_number(folder) as number:
                    self._write(offer := replace(offer, number=number).with_saved(quote, interim=from_window))
        self._seen, self._seen_status = Work.of(offer), offer.status
        return offer

    def record(self, key: str | None, change: Callable[[Offer], Offer]) -> Offer | None:
        """Adds a record, such as a sent quote, and leaves all else. None if the offer is no longer there."""
        with locked(self.path):
            if (there := self._read()) is None or key not in (None, there.key):
                return None
            self._write(changed := change(there))
        self._seen_status = changed.status
        return changed

    def _write(self, offer: Offer) -> None:
        write_atomically(self.path, text := offer_text(offer, self.path))
        self._written = text, offer

    def _read(self) -> Offer | None:
        if is_offer(self.path):
            text = read_text(self.path)
            return (
                self._written[1]
                if self._written and self._written[0] == text
                else parse_offer(text, self.path)
            )
        if self.path.is_file() and self.path.stat().st_size:
            cause = tr("this would overwrite a file that is no offer")
            raise InputError(cause, file=self.path, mend=tr("Choose another name."))
        return None


def file_away(offer: AnOffer) -> tuple[AnOffer, OfferFile]:
    """Saves a new offer in the offers folder, under the next number and its customer's name."""
    folder = offers_folder()
    with next_number(folder) as number:
        file = OfferFile(folder / f"{file_stem(number, offer.customer)}.toml")
        return file.save(replace(offer, number=number), from_window=True), file


def write_offer(offer: Offer, path: Path) -> None:
    """As it is, over whatever is there."""
    write_atomically(path, offer_text(offer, path))
