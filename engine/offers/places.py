"""Where the product of a saved position is."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from engine.base import limits
from engine.base.files import is_shipped, relative_path, shipped
from engine.base.writing import is_offer
from engine.configuring.configuration import Configuration
from engine.formats.files import EXAMPLES

PLACE_KEYS = ("name", "example", "knowledge_base", "last_seen", "model", "bound")


@dataclass(frozen=True)
class ProductPlace:
    """An example, or paths from the folder of the offer's file."""

    name: str = ""
    example: str = ""
    knowledge_base: str = ""
    last_seen: str = ""  # absolute, for an offer that was moved alone
    model: str = ""  # only if it is not the knowledge base's own
    bound: int | None = None  # on the instances of an imported model that allows any number
    folder: Path = field(default=Path(), compare=False)

    @classmethod
    def of(cls, configuration: Configuration, offer: Path) -> "ProductPlace":
        kb, model, own = configuration.kb, configuration.model, configuration.kb.model_path
        place = cls(kb.title, bound=kb.bound, folder=offer.resolve().parent)
        if model and not (own and own.resolve() == model.resolve()):
            place = replace(place, model=relative_path(model, offer))
        if kb.path is None:
            return place
        if is_shipped(kb.path) and kb.path.stem in EXAMPLES:
            return replace(place, example=kb.path.stem)
        return replace(
            place, knowledge_base=relative_path(kb.path, offer), last_seen=kb.path.resolve().as_posix()
        )

    def seen_from(self, offer: Path) -> "ProductPlace":
        """For an offer that is saved in another folder."""
        if (folder := offer.resolve().parent) == self.folder:
            return self
        kb, model = (
            name and relative_path(self.folder / name, offer) for name in (self.knowledge_base, self.model)
        )
        return replace(self, knowledge_base=kb, model=model, folder=folder)

    def find(self) -> Path | None:
        """Where it was relative to the offer, or where it was last seen, or beside the offer."""
        if self.example in EXAMPLES:
            return shipped("knowledge_bases", f"{self.example}.toml")
        relative = self.knowledge_base.replace("\\", "/")
        places = (
            self.folder / name for name in (relative, self.last_seen, PurePosixPath(relative).name) if name
        )
        return next((place for place in places if _is_file(place) and not is_offer(place)), None)

    @property
    def most_instances(self) -> int:
        return self.bound or limits.USUAL_BOUND

    def find_model(self) -> Path | None:
        return self.folder / self.model if self.model and _is_file(self.folder / self.model) else None


def _is_file(path: Path) -> bool:
    """Unlike `Path.is_file`, this also takes a name that is too long, or out of bounds, for a no."""
    return os.path.isfile(path)  # noqa: PTH113
