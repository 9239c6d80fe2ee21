"""Where each [section] of a knowledge base's text begins and ends, even if the text is not valid TOML."""

import re
import tomllib
from typing import NamedTuple

_BASIC = r'"(?:[^"\\\n]++|\\.)*+'
_KEY = rf"""(?:[\w-]++|{_BASIC}"|'[^'\n]*+')"""
_PIECE = re.compile(
    rf"""^[ \t]*+\[\[?[ \t]*+(?P<kind>{_KEY})(?:[ \t]*+\.[ \t]*+(?P<id>{_KEY}))?
                 (?:[ \t]*+\.[ \t]*+{_KEY})*+[ \t]*+\]\]?[ \t]*+(?=\#|\r?$)
       | "{{3}}(?:[^"\\]++|\\[\s\S]?|"(?!""))*+(?:"{{3,5}}|\Z)
       | '{{3}}(?:[^']++|'(?!''))*+(?:'{{3,5}}|\Z)
       | {_BASIC}"? | '[^'\n]*+'? | \#.*""",
    re.MULTILINE | re.VERBOSE,
)


class Section(NamedTuple):
    """`[kind.id]` with its subtables is `text[start:end]`. The comments right above it begin at `lead`."""

    kind: str  # product, groups, variables, rules, tables or tests
    id: str
    line: int
    lead: int
    start: int
    end: int  # the next section's `lead`

    def line_of(self, key: str, text: str, value: str = "") -> int:
        """The line in which this section gives `key`, or lists `value` under it; or else its own."""
        offset = self.offset_of(key, text)
        listed = rf"""\bid[ \t]*+=[ \t]*+["']?{re.escape(value)}["', }}]"""
        match = re.compile(listed).search(text, offset, self.end) if value else None
        return self.line + text.count("\n", self.start, match.start() if match else offset)

    def offset_of(self, key: str, text: str) -> int:
        """Where the value of `key` begins, or else the section."""
        name = rf"""["']?{re.escape(key)}["']?[ \t]*+[=.][ \t]*+"""
        for before in (r"^[ \t]*+", r"[{,][ \t]*+"):
            if key and (match := re.compile(before + name, re.MULTILINE).search(text, self.start, self.end)):
                return match.end()
        return self.start


def toml_sections(text: str) -> list[Section]:
    heads: list[tuple[str, str, int, int, int]] = []
    line, counted_to, free_from = 1, 0, 0
    for match in _PIECE.finditer(text):
        if match["kind"]:
            name = _key(match["kind"]), _key(match["id"] or "")
            if not heads or heads[-1][:2] != name:
                line += text.count("\n", counted_to, match.start())
                counted_to = match.start()
                heads.append((*name, line, _lead(text, counted_to, free_from), counted_to))
        if text[match.start()] != "#":
            free_from = match.end()
    ends = [*(head[3] for head in heads[1:]), len(text)]
    return [Section(*head, end) for head, end in zip(heads, ends, strict=False)]


def outside_strings(text: str) -> str:
    """The text without its strings, comments and headers."""
    return _PIECE.sub("", text)


def _lead(text: str, start: int, free_from: int) -> int:
    while start:
        above = text.rfind("\n", 0, start - 1) + 1
        if above < free_from or not text[above:start].lstrip().startswith("#"):
            break
        start = above
    return start


def _key(written: str) -> str:
    if written.startswith('"') and "\\" in written:
        try:
            return str(tomllib.loads(f"key = {written}")["key"])
        except tomllib.TOMLDecodeError:
            pass
    return written[1:-1] if written.startswith(("'", '"')) else written
