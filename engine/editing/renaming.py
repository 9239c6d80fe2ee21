"""Renaming and deleting, with all that names the thing concerned."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing import values
from engine.editing.draft import Draft, Item
from engine.editing.edits import ChangeId, Remove, Set, Together, merged
from engine.editing.price_grids import GridCells
from engine.editing.uses import (
    FILLED_KEYS,
    ROW_KEYS,
    Use,
    candidates,
    column_cells,
    references,
    uses,
)
from engine.formats.toml.table_text import CellReader, cell_text, split_row
from engine.knowledge.formulas import PLACEHOLDER
from engine.knowledge.language.resolving import Reference, parse_amount
from engine.knowledge.language.scope import Scope
from engine.knowledge.language.tokens import RuleError, quoted, spelt_name, spelt_value

_Change = tuple[Item, str, object]
_Name = tuple[str, str | None]  # a variable, and perhaps one of its values


@dataclass(frozen=True)
class Rename:
    """A variable keeps its old id as a former name, unless that was only a placeholder."""

    item: Item
    name: str
    was_placeholder: bool = False

    def applied(self, draft: Draft) -> Draft:
        old, new = self.item.id, self.name
        renamed = ChangeId(self.item, new).applied(draft)
        changes: list[_Change] = []
        before, after = draft.scope, renamed.scope
        for use in candidates(draft, self.item.kind, old, new):
            if use.key == "shared" and isinstance(use.written, list) and old in use.written:
                cause = tr(
                    'the component "{component}" shares "{name}" by that name',
                    component=use.item.id,
                    name=old,
                )
                raise InputError(
                    cause, mend=tr("Stop sharing it, rename it in both files, and share it again.")
                )
            item = Item(use.item.kind, new) if use.item == self.item else use.item
            changes.append((item, use.key, rewritten_use(use, {old: new}, before, after)))
        if self.item.kind in ("variables", "components") and not self.was_placeholder:
            former = values.with_former(draft.field(self.item, "former"), old, new)
            changes.append((Item(self.item.kind, new), "former", former))
        return merged(changes).applied(renamed)


@dataclass(frozen=True)
class RenameValue:
    variable: str
    value: str
    written: object  # text, or a number in a list of numbers

    def applied(self, draft: Draft) -> Draft:
        item, old, new = Item("variables", self.variable), self.value, values.value_id(self.written)
        listed = values.unfolded(draft.fields(item).get("values"))
        if self.written is None or new in map(values.value_id, listed):
            raise InputError(
                tr("a value cannot be empty")
                if self.written is None
                else tr('"{new}" is listed already', new=new)
            )
        listed = [values.renamed(v, self.written) if values.value_id(v) == old else v for v in listed]
        renamed = Set({item: {"values": values.folded(listed)}}).applied(draft)
        before, after = draft.scope, renamed.scope

        def mapped(variable: str, value: str | None) -> _Name:
            return variable, new if (variable, value) == (self.variable, old) else value

        changes: list[_Change] = []
        for use in uses(draft, item, old):
            if use.is_formula:
                changes.append((use.item, use.key, _respelt(use.written, before, after, mapped)))
            elif use.key in ROW_KEYS:
                changes.append((use.item, use.key, _rows(draft, use, self.variable, old, new)))
            else:
                changes.append((use.item, use.key, {**use.written, self.variable: new}))
        if "default" in draft.fields(item) and values.value_id(draft.field(item, "default")) == old:
            changes.append((item, "default", self.written))
        for grid in (Item("computed", name) for name in draft.ids["computed"]):
            cells = GridCells.of(draft, grid)
            if cells != (changed := cells.with_head_renamed(self.variable, old, new)):
                changes.append((grid, "grid", changed.text))
        return merged(changes).applied(renamed)


@dataclass(frozen=True)
class Delete:
    """A group's members move up. What else names the item stays to be mended, or goes `with_users`."""

    item: Item
    with_users: bool = False

    def applied(self, draft: Draft) -> Draft:
        found = [use for use in uses(draft, self.item) if use.item != self.item]
        if self.item.kind == "groups":
            parent = draft.field(self.item, "parent")
            moved = merged((use.item, use.key, parent) for use in found)
            return Together((moved, Remove((self.item,)))).applied(draft)
        return Remove((self.item,)).applied(_without(draft, found) if self.with_users else draft)


@dataclass(frozen=True)
class DeleteValues:
    """They always leave the tables, which changes no other combination. The rest is as in `Delete`."""

    variable: str
    values: tuple[str, ...]
    with_users: bool = False

    def applied(self, draft: Draft) -> Draft:
        item = Item("variables", self.variable)
        for value in self.values:
            found = uses(draft, item, value)
            tables = [use for use in found if use.key in ROW_KEYS]
            draft = merged(
                (u.item, u.key, _rows(draft, u, self.variable, value, None)) for u in tables
            ).applied(draft)
            if self.with_users:
                draft = _without(draft, [use for use in found if use.key not in ROW_KEYS])
        listed = values.unfolded(draft.fields(item).get("values"))
        kept = [value for value in listed if values.value_id(value) not in self.values]
        return Set({item: {"values": values.folded(kept)}}).applied(draft)


def dependants(draft: Draft, item: Item, listed: Iterable[str | None] = (None,)) -> list[Item]:
    """What names a group or variable or, if they are `listed`, any of those values of it."""
    return list(dict.fromkeys(use.item for value in listed for use in uses(draft, item, value)))


def _without(draft: Draft, users: list[Use]) -> Draft:
    """A variable only loses its condition, and a group its owner."""
    staying = [use for use in users if use.item.kind in ("variables", "groups", "components")]
    going = tuple(dict.fromkeys(use.item for use in users if use not in staying))
    lost = merged((use.item, use.key, None) for use in staying if use.key != "shared")
    return Together((lost, Remove(going))).applied(draft)


def rewritten_use(use: Use, renames: Mapping[str, str], before: Scope, after: Scope) -> object:
    """What the key holds, with new names for old ones. The scopes are those without and with the new."""

    def renamed(name: object) -> object:
        component, bracket, rest = name.partition("[") if isinstance(name, str) else ("", "", "")
        if bracket and component in before.components and component in renames:
            return f"{renames[component]}[{rest}"
        return renames.get(name, name) if isinstance(name, str) else name

    def refilled(text: object) -> object:
        if isinstance(text, dict):
            return {language: refilled(version) for language, version in text.items()}
        return (
            PLACEHOLDER.sub(lambda found: f"{{{renamed(found[1])}}}", text) if isinstance(text, str) else text
        )

    if use.key in FILLED_KEYS:
        return refilled(use.written)
    if use.is_formula:
        return _respelt(use.written, before, after, lambda name, value: (renames.get(name, name), value))
    if isinstance(use.written, dict):
        return {renamed(name): value for name, value in use.written.items()}
    return list(map(renamed, use.written)) if isinstance(use.written, list) else renamed(use.written)


def _respelt(text: object, before: Scope, after: Scope, mapped: Callable[[str, str | None], _Name]) -> object:
    """A new name may collide with a value's; only then are all the rule's names written unmistakably."""
    if not isinstance(text, str):
        return text
    found = references(text, before)
    wanted = [mapped(reference.variable, reference.value) for reference in found]

    def pieces(strictly: bool) -> Iterator[str]:
        done = 0
        for reference, (variable, value) in zip(found, wanted, strict=True):
            if value is None:
                word = f"`{variable.replace('`', '``')}`" if strictly else spelt_name(variable)
                changed = variable != reference.variable
            else:
                word = quoted(value) if strictly or value in after.variables else spelt_value(value)
                changed = value != reference.value
            if changed or strictly:
                yield text[done : reference.start] + word
                done = reference.end
        yield text[done:]

    plainly = "".join(pieces(False))
    if not _reads_as(text, before, [reference[2:] for reference in found]) or _reads_as(
        plainly, after, wanted
    ):
        return plainly
    return "".join(pieces(True))


def _reads_as(text: str, scope: Scope, names: list[_Name]) -> bool:
    found: list[Reference] = []
    try:
        parse_amount(text, scope, found)
    except RuleError:
        return False
    return [reference[2:] for reference in sorted(set(found), key=lambda r: r.start)] == names


def _rows(draft: Draft, use: Use, variable: str, old: str, new: str | None) -> str:
    """A table's rows with a value replaced or, with no `new`, taken out. Other rows stay as they are."""
    column, reader = draft.fields(use.item)["columns"].index(variable), CellReader(draft.variables[variable])
    texts = {}
    for text, cell in column_cells(use.written, column, reader).items():
        if old in cell:
            kept = tuple(filter(None, (new if value == old else value for value in cell)))
            spelt = cell_text(kept) if new else reader.text(kept)
            padded = f"{' ' * (len(text) - len(text.lstrip()))}{spelt} ".ljust(len(text))
            texts[text] = (padded if text.endswith(" ") else padded.rstrip()) if kept else None
    lines = []
    for line in use.written.split("\n"):
        row = split_row(line)
        if len(row) <= column or row[column] not in texts:
            lines.append(line)
        elif (changed := texts[row[column]]) is not None:
            lines.append("|".join([*row[:column], changed, *row[column + 1 :]]))
    return "\n".join(lines)
