"""What a new item starts as, and what changing a variable's kind keeps."""

from dataclasses import dataclass
from decimal import Decimal

from engine.editing import values
from engine.editing.draft import Draft, Item
from engine.editing.edits import Add, Set
from engine.knowledge.variables import NOT_APPLICABLE, Kind
from engine.text.numbers import read_number

_KEYS = {
    Kind.YES_NO: ("type", "price", "part", "numbers", "mandatory", "abstract", "image"),
    Kind.TEXT: ("type", "required"),
    Kind.CHOICE: ("values", "unit"),
    Kind.NUMBERS: ("values", "unit", "price_per_unit"),
    Kind.RANGE: ("range", "unit", "price_per_unit"),
}


def new_item(draft: Draft, kind: str, near: Item) -> Add:
    """It follows the item that the modeller is looking at, and a variable joins that one's group."""
    group = near.id if near.kind == "groups" else draft.field(near, "group")
    keys: dict[str, dict[str, object]] = {
        "groups": {},
        "variables": {"group": group, "type": str(Kind.YES_NO)},
        "components": {"file": "", "count": {"from": 1, "to": 10}},
        "computed": {"group": group, "expression": ""},
        "charges": {"amount": ""},
        "parts": {"quantity": "1"},
        "rules": {"expression": ""},
        "tables": {"columns": [], "allowed": ""},
        "tests": {},
    }
    item = Item(kind, draft.free_id(kind, kind.removesuffix("s")))
    return Add(item, keys[kind], near if near.kind == kind else None)


def kind_of(keys: values.Value) -> Kind:
    """Also of a variable with faults. A list that is still empty counts as one of names."""
    if "values" in keys:
        return Kind.NUMBERS if values.are_numbers(values.unfolded(keys["values"])) else Kind.CHOICE
    if keys.get("type") == Kind.TEXT:
        return Kind.TEXT
    return Kind.RANGE if "range" in keys else Kind.YES_NO


@dataclass(frozen=True)
class ChangeKind:
    """Lists and ranges keep their values as far as the new kind can hold them."""

    item: Item
    kind: Kind

    def applied(self, draft: Draft) -> Draft:
        old = draft.fields(self.item)
        listed = values.unfolded(old.get("values"))
        if (variable := draft.variables[self.item.id]).kind is Kind.RANGE:
            listed = [{"id": Decimal(value)} for value in variable.values if value != NOT_APPLICABLE]
        keys: dict[str, object] = {
            key: None for own in _KEYS.values() for key in own if key not in _KEYS[self.kind]
        }
        keys |= dict.fromkeys(("default", "basic") if self.kind is Kind.TEXT else ("default",))
        if self.kind in (Kind.YES_NO, Kind.TEXT):
            keys["type"] = str(self.kind)
        elif self.kind is Kind.RANGE:
            ids = [values.value_id(value) for value in listed]
            is_numeric = listed and variable.has_number("") and NOT_APPLICABLE not in ids
            numbers = [read_number(text, ".") for text in ids] if is_numeric else [1, 10]
            keys["range"] = {"from": min(numbers), "to": max(numbers)}
        else:
            keys["values"] = values.folded(values.as_kind(listed, self.kind is Kind.NUMBERS))
        return Set({self.item: keys}).applied(draft)
