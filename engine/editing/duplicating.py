"""Copies an item, or a group with all that is in it and the rules about that."""

from collections.abc import Iterator
from dataclasses import dataclass

from engine.editing.draft import Draft, Item
from engine.editing.edits import Add, merged
from engine.editing.renaming import rewritten_use
from engine.editing.uses import Use, naming_keys, uses

_IN_GROUPS = ("groups", "variables", "computed")
_ABOUT_THEM = ("rules", "tables", "charges", "parts")


@dataclass(frozen=True)
class Duplicate:
    """A copy stands right after its original, and has none of its former names."""

    item: Item
    name: str

    def applied(self, draft: Draft) -> Draft:
        copied, copies = draft, {}
        for item in dict.fromkeys(_belonging_to(draft, self.item)):
            copies[item] = Item(item.kind, self.name if item == self.item else copied.free_id(*item))
            keys = {key: value for key, value in draft.fields(item).items() if key != "former"}
            if item == self.item and isinstance(keys.get("label"), str):
                keys["label"] += " (copy)"
            copied = Add(copies[item], keys, item).applied(copied)
        if self.item.kind != "groups":
            return copied
        groups = {old.id: new.id for old, new in copies.items() if old.kind == "groups"}
        names = {old.id: new.id for old, new in copies.items() if old.kind in ("variables", "computed")}
        changes = [
            (new, key, rewritten_use(Use(new, key, written), renames, draft.scope, copied.scope))
            for old, new in copies.items()
            for kind, renames in (("groups", groups), ("variables", names))
            for key in naming_keys(kind, old.kind)
            if (written := copied.field(new, key)) is not None
        ]
        return merged(changes).applied(copied)


def _belonging_to(draft: Draft, item: Item) -> Iterator[Item]:
    """The item first."""
    yield item
    inside = [item] * (item.kind == "groups")
    for each in inside:
        for user in (use.item for use in uses(draft, each)):
            if each.kind == "groups" and user.kind in _IN_GROUPS and user not in inside:
                inside.append(user)
                yield user
            elif user.kind in _ABOUT_THEM:
                yield user
