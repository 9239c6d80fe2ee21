"""Edits as data. Each gives a new draft in which only the text concerned differs."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Protocol

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing.draft import PRODUCT, Block, Draft, Item, cut
from engine.editing.patching import Unreadable, data_of, found_at, with_key, with_value
from engine.editing.statements import line_end, statements
from engine.editing.values import unfolded, value_id
from engine.formats.integrity import check_constraint_id
from engine.formats.toml.reading import KINDS
from engine.formats.toml.writing import section_text
from engine.knowledge.renames import Formers, reused_names
from engine.knowledge.variables import NOT_APPLICABLE
from engine.text.words import fold

Changes = Mapping[Item, Mapping[str, object]]
_ORDER = ("", "product", *KINDS)


class Edit(Protocol):
    def applied(self, draft: Draft) -> Draft:
        """Raises `InputError` if the edit cannot be made."""


@dataclass(frozen=True)
class Together:
    """One gesture that makes several edits."""

    edits: tuple[Edit, ...]

    def applied(self, draft: Draft) -> Draft:
        for edit in self.edits:
            draft = edit.applied(draft)
        return draft


@dataclass(frozen=True)
class Derived:
    """An edit that depends on the draft it meets, or that takes a while to work out."""

    edit: Callable[[Draft], Edit]

    def applied(self, draft: Draft) -> Draft:
        return self.edit(draft).applied(draft)


@dataclass(frozen=True)
class ReplaceDraft:
    other: Draft

    def applied(self, draft: Draft) -> Draft:
        return self.other if self.other.folder == draft.folder else replace(self.other, folder=draft.folder)


@dataclass(frozen=True)
class Set:
    """Gives keys of items new values; None removes a key."""

    changes: Changes

    def applied(self, draft: Draft) -> Draft:
        if PRODUCT in self.changes and PRODUCT not in draft.places:
            draft = Add(PRODUCT).applied(draft)
        changed: dict[int, Block] = {}
        is_gathered = False
        for item, keys in self.changes.items():
            holders = _holders(draft, item)
            if item.kind == "variables" and "values" in keys:
                _check_new_values(draft.field(item, "values"), keys["values"])
            for key, value in keys.items():
                path = (*item.path, key)
                giving = [n for n in holders if found_at(data_of(draft.blocks[n].text), path) is not None]
                # A list of tables may go on further down the file. It is gathered where its item begins.
                steps = [(n, None) for n in giving] if len(giving) > 1 else []
                is_gathered |= bool(steps)
                for number, content in (*steps, (giving[0] if len(giving) == 1 else holders[0], value)):
                    block = changed.get(number, draft.blocks[number])
                    changed[number] = block._replace(
                        text=with_value(block.text, path, content, draft.newline)
                    )
        draft = draft.with_blocks(changed)
        return draft.restored(cut(draft.text[len(draft.mark) :])) if is_gathered else draft


@dataclass(frozen=True)
class Add:
    item: Item
    keys: Mapping[str, object] = field(default_factory=dict)
    after: Item | None = None  # by default the last of its kind

    def applied(self, draft: Draft) -> Draft:
        if self.item != PRODUCT:
            check_new_id(draft, self.item)
        kind, newline = self.item.kind, draft.newline
        after = self.after or (Item(kind, draft.ids[kind][-1]) if draft.ids[kind] else None)
        if after:
            number = _holders(draft, after)[-1]
        else:
            earlier = _ORDER[: _ORDER.index(kind) + 1]
            number = max(n for n, block in enumerate(draft.blocks) if block.item.kind in earlier)
        if after and not _stands_alone(draft, after) and not draft.blocks[number].item.id:
            text = with_value(draft.blocks[number].text, self.item.path, dict(self.keys), newline)
            return draft.spliced(number, number + 1, text)
        section = section_text(*self.item, {}).replace("\n", newline)
        for key, value in self.keys.items():
            section = with_value(section, (*self.item.path, key), value, newline)
        return _inserted(draft, number, section)


@dataclass(frozen=True)
class Move:
    """Puts an item, with the comments above it, in the place of another; those between them shift."""

    item: Item
    to: Item

    def applied(self, draft: Draft) -> Draft:
        if not (_stands_alone(draft, self.item) and _stands_alone(draft, self.to)):
            raise InputError(
                tr("only items with a [section] each can be moved here"), mend=tr("Use the Source page.")
            )
        source, target = draft.places[self.item][0], draft.places[self.to][0]
        step = 1 if target >= source else -1
        span = range(source, target + step, step)
        numbers = [n for n in span if draft.blocks[n].item.kind == self.item.kind and draft.blocks[n].item.id]
        changed = {}
        for number, taken in zip(numbers, [*numbers[1:], source], strict=True):
            body = _parted(draft.blocks[taken].text)[0]
            text = _ended(body, draft.newline) + _parted(draft.blocks[number].text)[1]
            changed[number] = Block(draft.blocks[taken].item, text)
        return draft.with_blocks(changed)


@dataclass(frozen=True)
class Remove:
    """Takes out these items and nothing else. Comments that follow one stay."""

    items: tuple[Item, ...]

    def applied(self, draft: Draft) -> Draft:
        blocks: list[Block | None] = list(draft.blocks)
        remarks = {}
        for item in self.items:
            for number in _holders(draft, item):
                block = blocks[number]
                if block and block.item == item:
                    blocks[number], remarks[number] = None, _parted(block.text)[1].lstrip("\r\n")
                elif block:
                    blocks[number] = block._replace(
                        text=with_value(block.text, item.path, None, draft.newline)
                    )
        kept: list[Block] = []
        for number, block in enumerate(blocks):
            if block:
                kept.append(block)
            elif remarks[number].strip():
                kept[-1] = kept[-1]._replace(text=kept[-1].text + remarks[number])
        if blocks[-1] is None and kept[-1].text.endswith(2 * draft.newline):
            kept[-1] = kept[-1]._replace(text=kept[-1].text.removesuffix(draft.newline))
        return replace(draft, blocks=tuple(kept))


@dataclass(frozen=True)
class ChangeId:
    """Changes the id where the item is defined, and nowhere else."""

    item: Item
    name: str

    def applied(self, draft: Draft) -> Draft:
        renamed = Item(self.item.kind, self.name)
        check_new_id(draft, renamed, self.item.id)
        changed = {}
        for number in _holders(draft, self.item):
            item, text = draft.blocks[number]
            changed[number] = Block(
                renamed if item == self.item else item, with_key(text, self.item.path, self.name)
            )
        return draft.with_blocks(changed)


@dataclass(frozen=True)
class Retype:
    """What the source view made of the text between two offsets. It shows every line end as `\\n`."""

    start: int
    stop: int
    text: str

    def applied(self, draft: Draft) -> Draft:
        offset = len(draft.mark)
        old = draft.text[offset + self.start : offset + self.stop].split("\n")
        shown, typed = [line.removesuffix("\r") for line in old[:-1]] + old[-1:], self.text.split("\n")
        head = _common(shown[:-1], typed[:-1])
        tail = _common(shown[head:][::-1], typed[head:][::-1])
        carriage = draft.newline.removesuffix("\n")
        middle = [line + carriage for line in typed[head : len(typed) - tail]]
        if not tail:
            middle[-1] = typed[-1]
        new = "\n".join([*old[:head], *middle, *old[len(old) - tail :]])
        whole = draft.text[offset : offset + self.start] + new + draft.text[offset + self.stop :]
        first = self.start + sum(map(len, old[:head])) + head
        last = self.stop - sum(len(line) + 1 for line in old[len(old) - tail :])
        return _respliced(draft, whole, first, max(first, last))


def _common(ours: list[str], theirs: list[str]) -> int:
    return len(os.path.commonprefix([ours, theirs]))  # noqa: RUF071, these are lines and no paths


def _respliced(draft: Draft, whole: str, first: int, last: int) -> Draft:
    """`whole` differs from the draft's text only between those offsets."""
    start, begin, end = 0, 0, 0
    for number, block in enumerate(draft.blocks):
        if end <= first:
            start, begin = number, end
        if (end := end + len(block.text)) > last:
            break
    growth = len(whole) - len(draft.text) + len(draft.mark)
    return draft.spliced(start, number + 1, whole[begin : end + growth])


def check_new_id(draft: Draft, item: Item, old_id: str = "") -> None:
    """An item that is renamed has its `old_id`, and may take one of its own former names again."""
    if not item.id.strip():
        raise InputError(tr("an id cannot be empty"))
    if draft.is_taken(item):
        raise InputError(tr('the id "{item}" is taken', item=item.id), mend=tr("Choose another."))
    if item.kind in ("rules", "tables"):
        check_constraint_id(item.id)
    if item.kind == "variables":
        renamed = (
            block.item for block in draft.blocks if "former" in block.text and block.item.kind == item.kind
        )
        formers = {each.id: _texts(draft.field(each, "former")) for each in renamed if each.id != old_id}
        _refuse_misleading([item.id], formers)


def _check_new_values(old: object, new: object) -> None:
    known, listed = set(map(value_id, unfolded(old))), unfolded(new)
    formers = {value_id(value): _texts(value["former"]) for value in listed if "former" in value}
    _refuse_misleading([name for name in map(value_id, listed) if name not in known], formers)


def _refuse_misleading(new_ids: list[str], formers: Formers) -> None:
    if NOT_APPLICABLE in map(fold, new_ids):
        raise InputError(
            tr('"{not_applicable}" is kept for what does not apply', not_applicable=NOT_APPLICABLE),
            mend=tr("Choose another name."),
        )
    for name, owner in reused_names(new_ids, formers):
        if name in new_ids:
            cause = tr(
                '"{name}" is a former name of "{owner}", which old orders and offers mean by it',
                name=name,
                owner=owner,
            )
            raise InputError(cause, mend=tr("Choose another name. Labels can be anything."))


def _texts(written: object) -> tuple[str, ...]:
    return tuple(map(str, written)) if isinstance(written, list) else ()


def _holders(draft: Draft, item: Item) -> list[int]:
    if item not in draft.places:
        raise InputError(tr("there is no {item}", item=item))
    return draft.places[item]


def _stands_alone(draft: Draft, item: Item) -> bool:
    return [draft.blocks[number].item for number in _holders(draft, item)] == [item]


def _parted(text: str) -> tuple[str, str]:
    """A block up to its last statement, and the empty lines and comments after that."""
    try:
        data_of(text)
        end = max((statement.end for statement in statements(text)), default=len(text.rstrip()))
    except Unreadable:
        end = len(text.rstrip())
    return text[: line_end(text, end)], text[line_end(text, end) :]


def _ended(text: str, newline: str) -> str:
    return text if not text or text.endswith("\n") else text + newline


def _inserted(draft: Draft, after: int, section: str) -> Draft:
    body, rest = _parted(draft.blocks[after].text)
    return draft.spliced(after, after + 1, _ended(body, draft.newline) + draft.newline + section + rest)


def merged(changes: Iterable[tuple[Item, str, object]]) -> Set:
    found: dict[Item, dict[str, object]] = {}
    for item, key, value in changes:
        found.setdefault(item, {})[key] = value
    return Set(found)
