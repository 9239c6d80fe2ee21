"""The draft: a knowledge base's text, which may be invalid, cut into its sections."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from engine.base.errors import InputError
from engine.base.messages import later, tr
from engine.base.progress import UNWATCHED, Progress
from engine.editing.assembling import Assembled, assembly_of
from engine.editing.patching import Unreadable, data_of, found_at
from engine.editing.statements import KeyPath
from engine.formats.toml.reading import FORMAT, KINDS, NOUNS, parse_toml
from engine.formats.toml.sections import toml_sections
from engine.formats.toml.variables import read_variable
from engine.knowledge.formulas import QUANTITY
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.expressions import ZERO, Computed
from engine.knowledge.language.scope import Scope
from engine.knowledge.structure import PREFIXES
from engine.knowledge.variables import Variable

BYTE_ORDER_MARK = "\ufeff"
EMPTY = f"format = {FORMAT}\n\n[product]\n"


_HEADINGS = {
    "product": later("Product"),
    "groups": later("Groups"),
    "variables": later("Variables"),
    "components": later("Components"),
    "computed": later("Computed values"),
    "rules": later("Rules"),
    "tables": later("Tables"),
    "charges": later("Charges"),
    "parts": later("Parts"),
    "tests": later("Tests"),
}
_SHARING_NAMES = (("rules", "tables"), ("variables", "computed", "components"))


class Item(NamedTuple):
    """A group, variable, rule, table or test, or the product's own data."""

    kind: str  # as in the file: `rules`
    id: str = ""

    @property
    def path(self) -> KeyPath:
        return (self.kind, self.id) if self.id else (self.kind,)

    @property
    def noun(self) -> str:
        return tr("product") if self.kind == "product" else tr(NOUNS.get(self.kind, self.kind))

    @property
    def heading(self) -> str:
        """What stands above all items of its kind."""
        return tr(_HEADINGS.get(self.kind, self.kind))

    def __str__(self) -> str:
        return f'{self.noun} "{self.id}"' if self.id else self.noun


PRODUCT = Item("product")


class Block(NamedTuple):
    """A section with the comments above it. One without an id may hold items as inline tables."""

    item: Item
    text: str


class Mistake(NamedTuple):
    error: InputError
    item: Item | None  # None where only the source can show it


def cut(text: str) -> tuple[Block, ...]:
    sections = toml_sections(text)
    head = text[: sections[0].lead] if sections else text
    return (Block(Item(""), head), *(Block(Item(s.kind, s.id), text[s.lead : s.end]) for s in sections))


@dataclass(frozen=True, eq=False)
class Draft:
    """Never changes, so any thread may read it. An edited draft shares all untouched blocks with the old."""

    blocks: tuple[Block, ...]
    mark: str = ""
    newline: str = "\n"
    folder: Path | None = None  # in which its components lie
    assembled: Assembled = field(default_factory=dict)

    @classmethod
    def of(cls, text: str, folder: Path | None = None) -> "Draft":
        mark = BYTE_ORDER_MARK * text.startswith(BYTE_ORDER_MARK)
        newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
        return cls(cut(text[len(mark) :]), mark, newline, folder)

    @cached_property
    def text(self) -> str:
        return self.mark + "".join(block.text for block in self.blocks)

    @cached_property
    def places(self) -> Mapping[Item, list[int]]:
        """Each item, in the file's order, with the numbers of the blocks that hold it."""
        found: dict[Item, list[int]] = {}
        for number, (item, text) in enumerate(self.blocks):
            if item.id and item.kind != "product":
                found.setdefault(item, []).append(number)
            else:
                for inline in _held(item, text):
                    found.setdefault(inline, []).append(number)
        return found

    @cached_property
    def ids(self) -> Mapping[str, list[str]]:
        found: dict[str, list[str]] = {kind: [] for kind in ("product", *KINDS)}
        for kind, name in self.places:
            found.setdefault(kind, []).append(name)
        return found

    @property
    def variables(self) -> Mapping[str, Variable]:
        """Each is read when asked for, so rules can be checked as they are typed in a draft of any size."""
        return _Variables(self)

    @cached_property
    def assembly(self) -> KnowledgeBase:
        """The counters and the instances of its components."""
        sections = {}
        for name in self.ids["components"]:
            with suppress(Unreadable):
                sections[name] = self.fields(Item("components", name))
        return assembly_of(sections, self.folder, self.assembled)

    @property
    def scope(self) -> Scope:
        """For finding names. It knows computed values by name only, so a fault in one spoils no other."""
        named = {name: Computed(name, ZERO) for name in (*self.ids["computed"], *self.assembly.computed)}
        named = {QUANTITY.name: QUANTITY} | named if self.ids["charges"] else named
        return Scope(self.variables, named, self.assembly.components)

    def fields(self, item: Item) -> dict[str, Any]:
        """The item's keys as written. Raises `Unreadable`."""
        text = "".join(self.blocks[number].text for number in self.places.get(item, ()))
        table = found_at(data_of(text), item.path)
        if not isinstance(table, dict | None):
            raise Unreadable
        return table or {}

    def field(self, item: Item, key: str) -> Any:
        """None also where the item is unreadable."""
        with suppress(Unreadable):
            return self.fields(item).get(key)
        return None

    def size(self, item: Item) -> int:
        return sum(len(self.blocks[number].text) for number in self.places.get(item, ()))

    def with_blocks(self, changed: Mapping[int, Block]) -> "Draft":
        blocks = list(self.blocks)
        for number, block in changed.items():
            blocks[number] = block
        draft = replace(self, blocks=tuple(blocks))
        if all(block.item.id and block.item == self.blocks[n].item for n, block in changed.items()):
            vars(draft).update(
                places=self.places, ids=self.ids
            )  # spares each keystroke a pass over all blocks
        return draft

    def restored(self, blocks: tuple[Block, ...]) -> "Draft":
        if len(blocks) != len(self.blocks):
            return replace(self, blocks=blocks)
        return self.with_blocks({n: block for n, block in enumerate(blocks) if block is not self.blocks[n]})

    def spliced(self, start: int, stop: int, text: str) -> "Draft":
        """With this text in place of those blocks. Only their neighbours are cut anew, if that will do."""
        low, high = max(start - 2, 0), min(stop + 2, len(self.blocks))
        before, after = self.blocks[low:start], self.blocks[stop:high]
        middle = cut("".join([*(block.text for block in before), text, *(block.text for block in after)]))
        draft = replace(self, blocks=(*self.blocks[:low], *middle[low > 0 :], *self.blocks[high:]))
        in_step = high == len(self.blocks) or middle[-1] == after[-1]
        return draft if in_step else replace(self, blocks=cut(draft.text[len(self.mark) :]))

    def line_of(self, item: Item) -> int:
        return 1 + sum(text.count("\n") for _, text in self.blocks[: self.places.get(item, [0])[0]])

    def free_id(self, kind: str, wanted: str) -> str:
        """`wanted`, or if that is taken, with a number after it."""
        name, number = wanted, 1
        while self.is_taken(Item(kind, name)):
            name = f"{wanted}_{(number := number + 1)}"
        return name

    def is_taken(self, item: Item) -> bool:
        kinds = next((kinds for kinds in _SHARING_NAMES if item.kind in kinds), (item.kind,))
        return any(Item(kind, item.id) in self.places for kind in kinds)

    def compiled(
        self, path: Path | None, progress: Progress = UNWATCHED
    ) -> tuple[KnowledgeBase, list[Mistake]]:
        """The knowledge base is only of use if there is no problem."""
        errors: list[InputError] = []
        kb = parse_toml(self.text, path, errors, progress)
        named = {str(item): item for item in self.places} | {"[product]": PRODUCT} if errors else {}
        return kb, [Mistake(error, named.get(error.place)) for error in errors]


def _held(item: Item, text: str) -> Iterator[Item]:
    if item.kind == "product":
        yield PRODUCT
        return
    with suppress(Unreadable):
        for kind, table in data_of(text).items():
            if kind == "product":
                yield PRODUCT
            elif isinstance(table, dict):
                yield from (Item(kind, name) for name in table if name)


class _Variables(Mapping[str, Variable]):
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._read: dict[str, Variable] = {}

    def __getitem__(self, name: str) -> Variable:
        if ("variables", name) not in self._draft.places:
            return self._draft.assembly.variables[name]
        if name not in self._read:
            try:
                self._read[name] = read_variable(name, self._draft.fields(Item("variables", name)))
            except InputError:  # its fault is reported where it stands
                self._read[name] = Variable(name)
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return ("variables", name) in self._draft.places or name in self._draft.assembly.variables

    def __iter__(self) -> Iterator[str]:
        return chain(self._draft.ids["variables"], self._draft.assembly.variables)

    def __len__(self) -> int:
        return len(self._draft.ids["variables"]) + len(self._draft.assembly.variables)


def source_of(constraint: str, kb: KnowledgeBase) -> Item:
    """Where a constraint is edited: a relation of the tree stands with its variable or group."""
    prefix, _, name = constraint.partition(":") if constraint.startswith(PREFIXES) else ("", "", constraint)
    if kb.instance_of(name) or (prefix == "applies" and name in kb.components):
        return component_item(name, kb)
    if prefix:
        return Item({"group": "groups", "grid": "computed"}.get(prefix, "variables"), name)
    return Item("tables" if constraint in kb.tables else "rules", constraint)


def component_item(name: str, kb: KnowledgeBase) -> Item:
    """The section that brings this counter, or this item of an instance, into the product."""
    while instance := kb.instance_of(name):
        name = instance.component.id
    return Item("components", name)
