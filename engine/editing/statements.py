"""Where each header, key, value and list item stands in a piece of valid TOML.

tomlkit keeps the same facts, but reads a character at a time, and one table's rows can be megabytes.
"""

import re
import tomllib
from collections.abc import Iterator
from typing import Literal, NamedTuple

KeyPath = tuple[str, ...]
Span = tuple[int, int]

_ONE_LINE = r""""(?:[^"\\\n]++|\\.)*+"|'[^'\n]*+'"""
_STRING = rf""""{{3}}(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{{3,5}}|'{{3}}(?:[^']++|'(?!''))*+'{{3,5}}|{_ONE_LINE}"""
_GAP = re.compile(r"(?:[\s,]++|\#[^\n]*+)*+")
_KEY = re.compile(rf"[ \t]*+(?P<part>[\w-]++|{_ONE_LINE})[ \t]*+(?P<then>\.|=[ \t]*+|\]\]?)")
_SCALAR = re.compile(rf"{_STRING}|[^\s,\]}}#]++(?: \d\d:[^\s,\]}}#]++)?")
_INSIDE = re.compile(rf"{_STRING}|\#[^\n]*+|[\[\]{{}}]")


class Statement(NamedTuple):
    """A `[header]`, or `key = value` on its own line or inside braces."""

    form: Literal["header", "line", "inline"]
    path: KeyPath  # from the top of the document
    parts: tuple[Span, ...]  # where the last parts of the path are written
    start: int
    value: int  # where the value begins
    end: int

    @property
    def table(self) -> KeyPath:
        """The path that a key written right after this statement continues."""
        return self.path if self.form == "header" else self.path[: -len(self.parts)]

    def lies_in(self, path: KeyPath) -> bool:
        return self.path[: len(path)] == path


def statements(text: str) -> list[Statement]:
    """In reading order. What stands inside a list is not looked into."""
    found: list[Statement] = []
    table: KeyPath = ()
    at = _past(_GAP, text, 0)
    while at < len(text):
        if text[at] == "[":
            table, parts, end = _key(text, at + 1 + text.startswith("[[", at))
            found.append(Statement("header", table, parts, at, end, end))
        else:
            pairs = list(_pair(text, at, table, "line"))
            found += pairs
            end = pairs[0].end
        at = _past(_GAP, text, end)
    return found


def list_items(text: str, opening: int) -> list[Span]:
    found = []
    at = _past(_GAP, text, opening + 1)
    while text[at] != "]":
        found.append((at, end := _value_end(text, at)))
        at = _past(_GAP, text, end)
    return found


def comments(text: str) -> list[str]:
    return [match[0].rstrip() for match in _INSIDE.finditer(text) if match[0].startswith("#")]


def line_start(text: str, at: int) -> int:
    return text.rfind("\n", 0, at) + 1


def line_end(text: str, at: int) -> int:
    """Just past the line's break."""
    return text.find("\n", at) + 1 or len(text)


def _pair(text: str, start: int, table: KeyPath, form: Literal["line", "inline"]) -> Iterator[Statement]:
    keys, parts, value = _key(text, start)
    yield Statement(form, table + keys, parts, start, value, _value_end(text, value))
    if text[value] == "{":
        at = _past(_GAP, text, value + 1)
        while text[at] != "}":
            inner = list(_pair(text, at, table + keys, "inline"))
            yield from inner
            at = _past(_GAP, text, inner[0].end)


def _key(text: str, at: int) -> tuple[KeyPath, tuple[Span, ...], int]:
    names, parts = [], []
    while match := _KEY.match(text, at):
        part, at = match["part"], match.end()
        names.append(tomllib.loads(f"key = {part}")["key"] if part[0] in "\"'" else part)
        parts.append(match.span("part"))
        if match["then"] != ".":
            break
    return tuple(names), tuple(parts), at


def _value_end(text: str, start: int) -> int:
    if text[start] not in "[{":
        return _past(_SCALAR, text, start)
    depth = 0
    for match in _INSIDE.finditer(text, start):
        depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(text[match.start()], 0)
        if not depth:
            return match.end()
    return len(text)


def _past(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else len(text)
