"""Edits of a product's components, and where their files lie."""

from dataclasses import dataclass, replace
from pathlib import Path

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing.assembling import component_path
from engine.editing.draft import PRODUCT, Draft, Item
from engine.editing.edits import Add, Set
from engine.editing.patching import data_of
from engine.formats.toml.reading import component_files
from engine.formats.toml.writing import variable_section
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import Details


@dataclass(frozen=True)
class UseFile:
    """Makes a knowledge base the component, and shares the variables that the product has too."""

    item: Item
    file: Path

    def applied(self, draft: Draft) -> Draft:
        if draft.folder is None:
            raise InputError(tr("a product must be saved before it can have components"))
        if not self.file.resolve().is_relative_to(draft.folder.resolve()):
            cause = tr('"{path}" lies outside the folder of the knowledge base', path=self.file.name)
            raise InputError(cause, mend=tr("Copy it there first."))
        file = self.file.resolve().relative_to(draft.folder.resolve()).as_posix()
        inner = component_files().load(self.file)
        shared = [name for name in shareable(inner) if name in draft.ids["variables"]]
        currency = {PRODUCT: {"currency": inner.product.currency}}
        is_missing = inner.product.currency and not draft.field(PRODUCT, "currency")
        return Set(
            {self.item: {"file": file, "shared": shared or None}} | (currency if is_missing else {})
        ).applied(draft)


@dataclass(frozen=True)
class Share:
    """Asks a variable once for all instances, or no longer. The product gets a copy of it if it has none."""

    item: Item
    name: str
    is_shared: bool

    def applied(self, draft: Draft) -> Draft:
        shared = [name for name in shared_by(draft, self.item) if name != self.name] + [
            self.name
        ] * self.is_shared
        if self.is_shared and self.name not in draft.ids["variables"]:
            inner = draft.assembly.components[self.item.id].kb
            variable = inner.variables[self.name]
            # Each instance charges its own price for it.
            details = {v: Details(about.label, former=about.former) for v, about in variable.details.items()}
            copy = replace(variable, details=details, group="", price_per_unit=None, mandatory=False)
            keys = data_of(variable_section(copy, inner.variables))["variables"][self.name]
            draft = Add(Item("variables", self.name), keys).applied(draft)
        return Set({self.item: {"shared": shared or None}}).applied(draft)


def shareable(kb: KnowledgeBase) -> list[str]:
    return [name for name in kb.variables if name not in kb.components and not kb.instance_of(name)]


def shared_by(draft: Draft, item: Item) -> list[str]:
    return list(map(str, written)) if isinstance(written := draft.field(item, "shared"), list) else []


def file_of(draft: Draft, component: Item) -> Path | None:
    """Whether or not it can be read. None unless it lies in the draft's folder."""
    return component_path(draft.field(component, "file"), draft.folder)


def files_of(draft: Draft) -> list[Path]:
    found = (file_of(draft, Item("components", name)) for name in draft.ids["components"])
    return list(dict.fromkeys(filter(None, found)))
