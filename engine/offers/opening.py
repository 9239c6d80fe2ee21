"""Finds the product of a saved offer, and opens the two together."""

import os
from pathlib import Path, PurePosixPath

from engine.base.errors import InputError
from engine.base.files import shipped
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.base.writing import is_offer
from engine.configuring.configurator import Configurator
from engine.configuring.opening import open_product
from engine.formats.files import EXAMPLES
from engine.offers.file_format import Saved
from engine.offers.reopening import Reopening


class ProductNotFound(InputError):
    def __init__(self, saved: Saved) -> None:
        source = saved.source
        place = source.example or source.knowledge_base
        super().__init__(
            tr(
                'the knowledge base of {product} is no longer at "{place}"',
                product=source.name or tr("this product"),
                place=place,
            )
            if place
            else tr(
                "the knowledge base of {product} is not named", product=source.name or tr("this product")
            ),
            file=saved.path,
            mend=tr("Say where it is now."),
        )


class ProductChanged(InputError):
    """Saved choices that today's product does not allow. `reopening` has the changes and the remedies."""

    def __init__(self, reopening: Reopening) -> None:
        super().__init__(
            tr("the product has changed. {account}", account=reopening.account()),
            file=reopening.saved.path,
            mend=tr(
                "Open it in the window to choose a repair; `kitwright quote` still exports it as it was."
            ),
        )
        self.reopening = reopening


class ProductChangedWarning(UserWarning):
    """All saved choices still hold, but names, prices or forced values are no longer as quoted."""


def find_product(saved: Saved) -> Path | None:
    """Where it was relative to the configuration, or where it was last seen, or beside the configuration."""
    source, folder = saved.source, saved.path.resolve().parent
    if source.example in EXAMPLES:
        return shipped("knowledge_bases", f"{source.example}.toml")
    relative = source.knowledge_base.replace("\\", "/")
    places = (folder / name for name in (relative, source.last_seen, PurePosixPath(relative).name) if name)
    # Unlike Path.is_file, this also takes a name that is too long, or out of bounds, for a no.
    return next((p for p in places if os.path.isfile(p) and not is_offer(p)), None)  # noqa: PTH113


def reopen(
    saved: Saved,
    knowledge_base: Path | str | None = None,
    progress: Progress = UNWATCHED,
    kind: type[Configurator] = Configurator,
) -> Reopening:
    """Sets the saved configuration beside today's product. Nothing is chosen yet."""
    product = knowledge_base or find_product(saved)
    if product is None:
        raise ProductNotFound(saved)
    model = saved.path.resolve().parent / saved.source.model
    has_model = saved.source.model and os.path.isfile(model)  # noqa: PTH113
    configurator, notes = open_product(product, model if has_model else None, progress, kind)
    return Reopening(saved, configurator, notes)
