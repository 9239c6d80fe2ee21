"""Reads one [components.ID] section, with the knowledge base that it names."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.compiling.instances import counter
from engine.formats.toml.fields import FieldError, Fields, blaming
from engine.formats.toml.variables import written_value
from engine.knowledge.knowledge_base import Component, KnowledgeBase
from engine.knowledge.language.expressions import TRUE
from engine.knowledge.variables import Variable
from engine.text.wording import capitalised

COMPONENT_KEYS = (
    "file",
    "count",
    "label",
    "plural",
    "help",
    "group",
    "shared",
    "applies_if",
    "default",
    "hidden",
    "former",
)


@dataclass(frozen=True)
class ComponentFiles:
    """Loads the components of one product. Each file is read once, however often it is named."""

    read: Callable[[Path, "ComponentFiles"], KnowledgeBase]
    chain: tuple[Path, ...] = ()  # the files that are being read, from the product's down
    known: dict[Path, KnowledgeBase] = field(default_factory=dict)

    def inside(self, path: Path | None) -> "ComponentFiles":
        return replace(self, chain=(*self.chain, path.resolve())) if path else self

    def load(self, path: Path) -> KnowledgeBase:
        real = path.resolve()
        if real in self.chain:
            circle = " → ".join(file.name for file in (*self.chain[self.chain.index(real) :], real))
            raise InputError(tr("the components go round in a circle: {circle}", circle=circle))
        limits.within(len(self.chain), limits.IMPORT_DEPTH, tr("levels of components"))
        if real not in self.known:
            limits.within(len(self.known), limits.IMPORTS, tr("imports"))
            try:
                self.known[real] = self.read(path, self)
            except InputError as error:
                raise InputError(str(error.at(file=path))) from None
        return self.known[real]


def read_component(
    name: str, table: object, folder: Path | None, files: ComponentFiles
) -> tuple[Component, Variable]:
    """With its counter. One with `applies_if` gets the condition TRUE, as a variable does."""
    fields = Fields(table, COMPONENT_KEYS)
    fields.require("file", "count")
    least, most = _count(fields)
    if folder is None:
        raise FieldError("file", tr("a product must be saved before it can have components"))
    file = fields.path_inside("file", folder)
    with blaming("file"):
        kb = files.load(folder / file)
    label = fields.wording("label") or kb.product.name or name
    # The id `bays` beside the label "Bay" is its plural.
    is_plural = type(label) is str and name.casefold() in (f"{label.casefold()}s", f"{label.casefold()}es")
    plural = fields.wording("plural") or (capitalised(name) if is_plural else label)
    shared = tuple(dict.fromkeys(fields.texts("shared")))
    component = Component(
        name, kb, least, most, label, plural, fields.text("group"), shared, file, fields.texts("former")
    )
    count = counter(component, TRUE if "applies_if" in fields else None)
    with blaming("default"):
        default = written_value(count, fields.table["default"]) if "default" in fields else ""
    return component, replace(
        count, help=fields.wording("help"), default=default, hidden=fields.flag("hidden")
    )


def _count(fields: Fields) -> tuple[int, int]:
    with blaming("count"):
        if isinstance(fields.table["count"], dict):
            ends = Fields(fields.table["count"], ("from", "to"))
            ends.require("from", "to")
            least, most = ends.count("from") or 0, ends.count("to") or 0
        else:
            least = most = fields.count("count") or 0
        if most < max(least, 1):
            raise InputError(
                tr('"count" must run upwards, to 1 or more'),
                mend=tr("Write it as in {example}.", example="{ from = 1, to = 8 }"),
            )
        limits.within(most, limits.COUNT, tr("instances of one component"))
    return least, most
