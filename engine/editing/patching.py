"""Changes one key of a piece of TOML and leaves every other character as it is."""

import re
import tomllib
from decimal import Decimal
from functools import lru_cache
from typing import Any

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing.statements import (
    KeyPath,
    Statement,
    comments,
    line_end,
    line_start,
    list_items,
    statements,
)
from engine.formats.toml.writing import key_text, laid_out, lined, value_text

_FIRST_KEYS = ("label", "text")
_ROW_KEYS = ("allowed", "forbidden", "grid")

_LONG = 10_000
_NO_LITERAL = re.compile(r"'''|[\x00-\x08\x0b-\x1f\x7f]")
_DEEP_KEY = re.compile(r"^[ \t\[]*+(?:[^.=\n#|]++\.){50}", re.MULTILINE)  # tomllib needs quadratic memory
_AFTER_ITEM = re.compile(r"[ \t]*+(?P<comma>,?)[ \t]*+(?:#[^\n]*+)?\r?\n")


class Unreadable(InputError):
    def __init__(self) -> None:
        super().__init__(
            tr("this part of the file is not valid TOML"), mend=tr("Mend it on the Source page first.")
        )


def data_of(text: str) -> dict[str, Any]:
    """The result is shared, and must not be changed."""
    return (_of_long_text if len(text) > _LONG else _of_short_text)(text)


def _parsed(text: str) -> dict[str, Any]:
    try:
        if len(text) > 100 and "'''" not in text and _DEEP_KEY.search(text):
            raise Unreadable
        return tomllib.loads(text, parse_float=Decimal)
    except (ValueError, ArithmeticError, RecursionError):
        raise Unreadable from None


# Each keystroke in a large table makes another text of megabytes.
_of_short_text, _of_long_text = lru_cache(4096)(_parsed), lru_cache(32)(_parsed)


def found_at(data: Any, path: KeyPath) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def with_value(text: str, path: KeyPath, value: object, newline: str) -> str:
    """None removes the key. The result is read back, so a layout not foreseen is refused, never corrupted."""
    before = data_of(text)
    old = found_at(before, path)
    if repr(old) == repr(value):
        return text
    own = next((s for s in statements(text) if s.path == path and s.form != "header"), None)
    if own and value is not None:
        if isinstance(old, list) and isinstance(value, list) and own.form == "line":
            written = _changed_list(text[own.value : own.end], old, value, newline)
        else:
            written = _written(path[-1], value, own.form == "line", newline)
        text = text[: own.value] + written + text[own.end :]
    else:
        text = _without(text, path)
        text = text if value is None else _with_new(text, path, value, newline)
    return _verified(text, _put(before, path, value))


def with_key(text: str, path: KeyPath, name: str) -> str:
    """Renames the path's last part, wherever it is written."""
    before = data_of(text)
    for statement in reversed(statements(text)):
        part = len(path) - 1 - (len(statement.path) - len(statement.parts))
        if statement.lies_in(path) and part >= 0:
            start, end = statement.parts[part]
            text = text[:start] + key_text(name) + text[end:]
    return _verified(text, _put(_put(before, path, None), (*path[:-1], name), found_at(before, path)))


def _put(data: Any, path: KeyPath, value: object) -> Any:
    if not path:
        return value
    table = data if isinstance(data, dict) else {}
    return {**table, path[0]: _put(table.get(path[0]), path[1:], value)}


def _pruned(data: Any) -> Any:
    """A table that only dotted keys make goes with the last of them."""
    if not isinstance(data, dict):
        return data
    return {key: kept for key, value in data.items() if (kept := _pruned(value)) not in (None, {})}


def _verified(text: str, expected: dict[str, Any]) -> str:
    try:
        if _pruned(data_of(text)) == _pruned(expected):
            return text
    except Unreadable:
        pass
    raise InputError(
        tr("this change does not fit the way that the file is laid out"), mend=tr("Use the Source page.")
    )


def _written(key: str, value: object, on_own_line: bool, newline: str) -> str:
    if isinstance(value, str) and (key in _ROW_KEYS or "\n" in value) and not _NO_LITERAL.search(value):
        return f"'''\n{value}'''".replace("\n", newline)
    return laid_out(value, newline) if on_own_line else value_text(value)


def _changed_list(text: str, old: list[object], new: list[object], newline: str) -> str:
    """An item that has a line of its own keeps it, and its comments, when it is changed or moved."""
    spans = list_items(text, 0)
    if (
        "\n" in text
        and len(old) == len(new)
        and sum(repr(a) != repr(b) for a, b in zip(old, new, strict=True)) == 1
    ):
        (start, end), item = next(
            (s, b) for s, a, b in zip(spans, old, new, strict=True) if repr(a) != repr(b)
        )
        return text[:start] + value_text(item) + text[end:]
    endings = [match for _, end in spans if (match := _AFTER_ITEM.match(text, end))]
    top = line_end(text, 0)
    if not spans or len(endings) < len(spans) or spans[0][0] < top:
        if notes := comments(text):
            lines = [*notes, *(f"{value_text(item)}," for item in new)]
            return lined((f"    {line}{newline}" for line in lines), newline)
        return _written("", new, True, newline)
    slots, begin = {}, top
    for item, (start, end), ending in zip(old, spans, endings, strict=True):
        after = ending[0] if ending["comma"] else f",{ending[0]}"
        slots[_identity(item)] = (text[begin:start], item, text[start:end], after)
        begin = ending.end()
    indent, lines = text[line_start(text, spans[0][0]) : spans[0][0]], []
    for item in new:
        before, was, written, after = slots.pop(_identity(item), (indent, None, "", f",{newline}"))
        lines.append(before + (written if repr(was) == repr(item) else value_text(item)) + after)
    return text[:top] + "".join(lines) + text[begin:]


def _identity(item: object) -> str:
    return str(item.get("id") if isinstance(item, dict) else item)


def _without(text: str, path: KeyPath) -> str:
    while doomed := next((s for s in statements(text) if s.lies_in(path)), None):
        if doomed.form == "inline":
            head, tail = text[: doomed.start], text[doomed.end :]
            if tail.lstrip().startswith(","):
                text = head + tail.lstrip()[1:].lstrip()
            else:
                text = head.rstrip().removesuffix(",") + tail
        else:
            text = text[: line_start(text, doomed.start)] + text[line_end(text, _reach(text, doomed)) :]
    return text


def _reach(text: str, statement: Statement) -> int:
    """Where the statement ends; a header ends with the last of its keys."""
    end = statement.end
    for later in statements(text) if statement.form == "header" else ():
        if later.start > statement.start:
            if later.form == "header":
                break
            end = max(end, later.end)
    return end


def _with_new(text: str, path: KeyPath, value: object, newline: str) -> str:
    """Writes the key beside its nearest relatives, in their style."""

    def kinship(statement: Statement) -> int:
        pairs = zip(statement.path, path[:-1], strict=False)
        return next((i for i, (a, b) in enumerate(pairs) if a != b), min(len(statement.path), len(path) - 1))

    def is_braced(statement: Statement) -> bool:
        return statement.form != "header" and path[: len(statement.path)] == statement.path

    def pair(table: KeyPath, on_own_line: bool) -> str:
        key = ".".join(map(key_text, path[len(table) :]))
        return f"{key} = {_written(path[-1], value, on_own_line, newline)}"

    everything = statements(text)
    if braces := [statement for statement in everything if is_braced(statement)]:
        head = text[: braces[-1].end - 1].rstrip()
        comma = "" if head.endswith("{") else ","
        return f"{head}{comma} {pair(braces[-1].path, False)} {text[braces[-1].end - 1 :]}"
    near = [s for s in everything if s.form != "inline" and path[: len(s.table)] == s.table]
    if not near:
        return f"{pair((), True)}{newline}{text}"
    last = max(reversed(near), key=kinship)
    if path[-1] in _FIRST_KEYS:
        last = next((s for s in near if s.form == "header" and s.path == path[:-1]), last)
    at = line_end(text, last.end)
    indent = text[line_start(text, last.start) : last.start]
    gap = "" if text[:at].endswith("\n") else newline
    return f"{text[:at]}{gap}{indent}{pair(last.table, True)}{newline}{text[at:]}"
