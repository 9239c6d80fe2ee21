"""An offer's file, which several windows, scripts and colleagues may use at once without losing a quote."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.files import is_shipped, relative_path
from engine.base.messages import tr
from engine.base.writing import ChangedOnDisk, is_offer, locked, write_atomically
from engine.configuring.configuration import Configuration
from engine.formats.files import EXAMPLES
from engine.offers.file_format import ProductPlace, Saved, document_text, read_document
from engine.offers.offer import Offer
from engine.offers.terms import Terms


class Work(NamedTuple):
    """What a person changes in an offer, as opposed to its records."""

    key: str
    choices: Mapping[str, str]
    accepted: frozenset[str]
    terms: Terms

    @classmethod
    def of(cls, offer: Offer) -> "Work":
        assert offer.configuration
        return cls(offer.key, dict(offer.configuration.entries), offer.configuration.accepted, offer.terms)

    @classmethod
    def saved_in(cls, saved: Saved) -> "Work":
        return cls(saved.offer.key, dict(saved.choices), saved.accepted, saved.offer.terms)


class OfferFile:
    """Saves one offer, and notices if someone else has saved other work there meanwhile."""

    def __init__(self, path: Path, saved: Saved | None = None) -> None:
        """`saved` is what was read from it."""
        self.path = path.absolute()
        self._seen = Work.saved_in(saved) if saved else None

    def save(self, offer: Offer, *, overwrite: bool = False, alone: bool = False) -> Offer:
        """Returns the offer with its new quote, and with those that the file held, whoever made them.

        Raises `ChangedOnDisk` unless told to `overwrite` the other's choices and terms. With `alone`, a file
        that holds a different offer is refused. Otherwise, as when a script runs again, its quotes stay.
        """
        assert offer.configuration
        quote = offer.quote()
        with locked(self.path):
            if there := self._read():
                if alone and there.offer.key != offer.key and there.offer.quotes:
                    cause = tr("this would overwrite another offer and its quotes")
                    raise InputError(cause, file=self.path, mend=tr("Choose another name."))
                if self._seen not in (None, Work.saved_in(there)) and not overwrite:
                    raise ChangedOnDisk(self.path)
                offer = offer.with_records(
                    there.offer.quotes, there.offer.ordered if there.offer.key == offer.key else None
                )
            offer = offer.with_saved(quote)
            write_offer(offer, self.path)
        self._seen = Work.of(offer)
        return offer

    def record(self, key: str, change: Callable[[Offer], Offer]) -> Offer | None:
        """Adds a record, such as a sent quote, and leaves all else. None if the offer is no longer there."""
        with locked(self.path):
            if (there := self._read()) is None or there.offer.key != key:
                return None
            changed = replace(there, offer=change(there.offer))
            write_atomically(self.path, document_text(changed))
        return changed.offer

    def _read(self) -> Saved | None:
        if is_offer(self.path):
            return read_document(self.path)
        if self.path.is_file() and self.path.stat().st_size:
            raise InputError(
                tr("this would overwrite a file that is no offer"),
                file=self.path,
                mend=tr("Choose another name."),
            )
        return None


def write_offer(offer: Offer, path: Path) -> None:
    """As it is, over whatever is there."""
    configuration = offer.configuration
    assert configuration
    saved = Saved(_source(configuration, path), configuration.entries, configuration.accepted, offer, path)
    write_atomically(path, document_text(saved))


def _source(configuration: Configuration, path: Path) -> ProductPlace:
    kb, model, own = configuration.kb, configuration.model, configuration.kb.model_path
    source = ProductPlace(kb.title)
    if model and not (own and own.resolve() == model.resolve()):
        source = replace(source, model=relative_path(model, path))
    if kb.path is None:
        return source
    if is_shipped(kb.path) and kb.path.stem in EXAMPLES:
        return replace(source, example=kb.path.stem)
    return replace(
        source, knowledge_base=relative_path(kb.path, path), last_seen=kb.path.resolve().as_posix()
    )
