"""Where a group, a variable or a value is used."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from engine.base.errors import InputError
from engine.editing.draft import Draft, Item
from engine.editing.patching import Unreadable
from engine.editing.values import value_id
from engine.formats.toml.table_text import CellReader, split_row
from engine.knowledge.language.resolving import Reference, parse_amount
from engine.knowledge.language.scope import Scope
from engine.knowledge.language.tokens import RuleError, tokens

CONDITION_KEYS = ("expression", "applies_if", "amount", "quantity", "rows")
FILLED_KEYS = ("label", "number")  # which may hold `{name}`
_IN_FORMULAS: dict[str, tuple[str, ...]] = {
    "variables": ("applies_if",),
    "components": ("applies_if",),
    "computed": ("expression", "rows", "columns", "applies_if"),
    "rules": ("expression",),
    "charges": ("amount", "applies_if", "label"),
    "parts": ("quantity", "applies_if", *FILLED_KEYS),
}
ROW_KEYS = ("allowed", "forbidden")
_NAMING: dict[str, dict[str, tuple[str, ...]]] = {
    "groups": {
        "variables": ("group",),
        "groups": ("parent",),
        "computed": ("group",),
        "components": ("group",),
    },
    "components": _IN_FORMULAS | {"tables": ("columns",), "tests": ("choices", "forces")},
    "variables": _IN_FORMULAS
    | {"groups": ("owner",), "tables": ("columns",), "tests": ("choices", "forces")}
    | {"components": ("applies_if", "shared")},
    "computed": _IN_FORMULAS | {"tests": ("computed",)},
}
_HEAD = 20_000  # a pattern run over all of a large table would hold up every thread
_SYNTAX = re.compile(r"^\[\w+\.|^\w+ *=|[{,] *(?:id|label|price|part|numbers|former) *=", re.MULTILINE)


class Use(NamedTuple):
    item: Item
    key: str
    written: Any

    @property
    def is_formula(self) -> bool:
        return self.key in CONDITION_KEYS or (self.item.kind, self.key) == ("computed", "columns")


def uses(draft: Draft, subject: Item, value: str | None = None) -> list[Use]:
    """Of a group or variable or, given one, of that value of the variable."""
    scope = draft.scope
    found = [use for use in candidates(draft, *subject) if _names(use, subject.id, value, scope)]
    if value is None:
        return found
    reader, lists = CellReader(scope.variables[subject.id]), []
    for use in found:
        if use.item.kind == "tables":
            key, rows = rows_of(draft, use.item)
            if any(
                value in cell for cell in column_cells(rows, use.written.index(subject.id), reader).values()
            ):
                lists.append(Use(use.item, key, rows))
    return [use for use in found if use.item.kind != "tables"] + lists


def search(draft: Draft, text: str) -> dict[str, list[str]]:
    """By kind, the items that have all these words in their ids or in anything that is said of them."""
    words = text.casefold().split()
    found: dict[str, list[str]] = {kind: [] for kind in draft.ids}
    for item, numbers in draft.places.items():
        written = "".join([draft.blocks[number].text for number in numbers]).casefold()
        if all(word in written for word in words):
            said = _SYNTAX.sub(" ", written[:_HEAD]) + written[_HEAD:]
            said = said if draft.blocks[numbers[0]].item == item else item.id.casefold()
            if all(word in said for word in words):
                found[item.kind].append(item.id)
    return found


def rows_of(draft: Draft, table: Item) -> tuple[str, str]:
    """Whether the rows are `allowed` or `forbidden`, and their text."""
    given = ((key, draft.field(table, key)) for key in ROW_KEYS)
    return next(((key, rows) for key, rows in given if isinstance(rows, str)), (ROW_KEYS[0], ""))


def naming_keys(named: str, kind: str) -> tuple[str, ...]:
    """The keys in which an item of `kind` may name one of the kind `named`."""
    return _NAMING.get(named, {}).get(kind, ())


def candidates(draft: Draft, kind: str, *names: str) -> Iterator[Use]:
    """Keys that may hold one of the names. A search of the text spares reading all the other sections."""
    words = [max(re.findall(r"\w+", name), key=len, default="") for name in names]
    whole = re.compile("|".join(rf"{word}(?!\w)" for word in words))
    for item, numbers in draft.places.items():
        if keys := naming_keys(kind, item.kind):
            text = "".join([draft.blocks[number].text for number in numbers])
            if (item.kind != "variables" or keys[0] in text) and ("\\" in text or whole.search(text)):
                with suppress(Unreadable):
                    fields = draft.fields(item)
                    yield from (Use(item, key, fields[key]) for key in keys if key in fields)


def references(text: str, scope: Scope) -> list[Reference]:
    """In reading order. In a rule with an error, a name after a variable counts as its value if it is one."""
    found: list[Reference] = []
    try:
        parse_amount(text, scope, found)
    except RuleError:
        found, subject = [], None
        for before, token in zip([None, *(words := tokens(text))], words, strict=False):
            with suppress(RuleError):
                if token.kind in ("sign", "stray", "end"):
                    continue
                compared = before is not None and before.key in ("=", "!=", "{", ",")
                if subject and compared and token.name in subject.values:
                    found.append(Reference(token.start, token.end, subject.id, token.name))
                elif token.name in scope.computed and token.name not in scope.variables:
                    found.append(Reference(token.start, token.end, token.name))
                elif token.name in scope.variables:
                    subject = scope.variables[token.name]
                    found.append(Reference(token.start, token.end, subject.id))
    return sorted(set(found), key=lambda reference: reference.start)


def _names(use: Use, name: str, value: str | None, scope: Scope) -> bool:
    written = use.written
    if use.key in FILLED_KEYS:
        return value is None and f"{{{name}}}" in str(written)
    if use.is_formula:
        found = references(written, scope) if isinstance(written, str) else []
        return any(reference[2:] == (name, value) for reference in found)
    if isinstance(written, dict):
        return name in written and value in (None, value_id(written[name]))
    if isinstance(written, list):
        return name in written
    return value is None and written == name


def column_cells(rows: str, column: int, reader: CellReader) -> dict[str, tuple[str, ...]]:
    """What each distinct text of a table's column lists, but for wildcards and faulty cells."""
    found = {}
    for text in {row[column] for row in map(split_row, rows.split("\n")) if len(row) > column}:
        with suppress(InputError):
            if cell := reader.cell(text):
                found[text] = cell
    return found
