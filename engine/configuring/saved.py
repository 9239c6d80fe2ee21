"""Saves a configuration, and opens it again with its product."""

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from engine.base.errors import InputError
from engine.base.files import is_shipped, shipped, write_atomically
from engine.base.progress import UNWATCHED, Progress
from engine.configuring.offer import Offer
from engine.configuring.quoting.document import SIGN, Saved, Source, document_text, read_document
from engine.configuring.quoting.quote import Quote, priced, standing_quote, with_saved
from engine.formats.files import EXAMPLES
from engine.knowledge.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator
    from engine.configuring.quoting.reopening import Reopening
    from engine.configuring.state import State


class ProductNotFound(InputError):
    def __init__(self, saved: Saved) -> None:
        source = saved.source
        place = source.example or source.knowledge_base
        super().__init__(
            f"the knowledge base of {source.name or 'this product'} "
            + (f'is no longer at "{place}"' if place else "is not named"),
            file=saved.path,
            mend="Say where it is now.",
        )


class ProductChanged(InputError):
    """Saved choices that today's product does not allow. `reopening` has the changes and the remedies."""

    def __init__(self, reopening: "Reopening") -> None:
        super().__init__(
            f"the product has changed. {reopening.account()}",
            file=reopening.saved.path,
            mend="Open it in the window to choose a repair; `kitwright quote` still exports it as it was.",
        )
        self.reopening = reopening


class ProductChangedWarning(UserWarning):
    """All saved choices still hold, but names, prices or forced values are no longer as quoted."""


def is_configuration(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            return bool(SIGN.search(stream.read(8192).decode(errors="ignore")))
    except OSError:
        return False


@dataclass(frozen=True)
class Snapshot:
    """A configurator's content at one moment, which any thread may price and write."""

    kb: KnowledgeBase
    model: Path | None
    choices: Mapping[str, str]
    accepted: frozenset[str]
    settled: Mapping[str, str]
    offer: Offer

    @classmethod
    def of(cls, configurator: "Configurator", state: "State | None" = None) -> "Snapshot":
        """Given a state, it leaves the reasoner alone."""
        model, now = configurator.model.path if configurator.model else None, state or configurator
        settled = state.settled if state else configurator.settled()
        return cls(configurator.kb, model, now.choices, now.accepted, settled, configurator.offer)

    @property
    def inputs(self) -> tuple[Path | None, ...]:
        return self.kb.path, self.kb.history_path, self.kb.model_path, self.model

    def quote(self) -> Quote:
        held = standing_quote(self.offer, self.choices) if self.offer.holds_prices else None
        return held or priced(self.kb, self.choices, self.settled, self.offer.terms)

    def save(self, path: Path) -> Quote:
        """With its quote, which it returns."""
        offer = with_saved(self.offer, self.quote())
        replace(self, offer=offer).write(path)
        return offer.quotes[-1]

    def write(self, path: Path) -> None:
        refuse_overwriting(path, self.inputs)
        saved = Saved(self._source(path), self.choices, self.accepted, self.offer, path)
        write_atomically(path, document_text(saved))

    def _source(self, path: Path) -> Source:
        kb, own = self.kb, self.kb.model_path
        source = Source(kb.title)
        if self.model and not (own and own.resolve() == self.model.resolve()):
            source = replace(source, model=_seen_from(path, self.model))
        if kb.path is None:
            return source
        if is_shipped(kb.path) and kb.path.stem in EXAMPLES:
            return replace(source, example=kb.path.stem)
        return replace(
            source, knowledge_base=_seen_from(path, kb.path), last_seen=kb.path.resolve().as_posix()
        )


def save_configuration(configurator: "Configurator", path: Path) -> None:
    Snapshot.of(configurator).save(path)


def refuse_overwriting(target: Path, inputs: Iterable[Path | None]) -> None:
    if target.exists() and any(path and path.exists() and target.samefile(path) for path in inputs):
        raise InputError("this would overwrite an input", file=target, mend="Give the output another name.")


def _seen_from(file: Path, target: Path) -> str:
    try:
        return Path(os.path.relpath(target.resolve(), file.resolve().parent)).as_posix()
    except ValueError:  # on another Windows drive
        return target.resolve().as_posix()


def find_product(saved: Saved) -> Path | None:
    """Where it was relative to the configuration, or where it was last seen, or beside the configuration."""
    source, folder = saved.source, saved.path.resolve().parent
    if source.example in EXAMPLES:
        return shipped("knowledge_bases", f"{source.example}.toml")
    relative = source.knowledge_base.replace("\\", "/")
    places = (folder / name for name in (relative, source.last_seen, PurePosixPath(relative).name) if name)
    # Unlike Path.is_file, this also takes a name that is too long, or out of bounds, for a no.
    return next((p for p in places if os.path.isfile(p) and not is_configuration(p)), None)  # noqa: PTH113


def reopen(
    saved: Saved, knowledge_base: Path | str | None = None, progress: Progress = UNWATCHED
) -> "Reopening":
    """Sets the saved configuration beside today's product. Nothing is chosen yet."""
    from engine.configuring.opening import open_product
    from engine.configuring.quoting.reopening import Reopening

    product = knowledge_base or find_product(saved)
    if product is None:
        raise ProductNotFound(saved)
    model = saved.path.resolve().parent / saved.source.model
    has_model = saved.source.model and os.path.isfile(model)  # noqa: PTH113
    configurator, notes = open_product(product, model if has_model else None, progress)
    return Reopening(saved, configurator, notes)


def open_configuration(path: Path | str, knowledge_base: Path | str | None = None) -> "Configurator":
    """Follows renames. Raises `ProductChanged` rather than drop a choice, and warns of other changes.

    Saving it again keeps the prices as quoted for as long as the choices stay the same.
    """
    reopening = reopen(read_document(Path(path)), knowledge_base)
    if reopening.needs_remedy:
        raise ProductChanged(reopening)
    if reopening.changes:
        text = f"{path}: the product has changed. {reopening.account()}"
        warnings.warn(ProductChangedWarning(text), stacklevel=2)
    return reopening.as_quoted()
