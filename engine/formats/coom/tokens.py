"""The words and signs of a COOM file, to be taken one by one."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.integrity import checked_number

_TOKEN = re.compile(
    r"""(?P<gap>\s+|;|//.*)
      | (?P<comment>/\*)
      | (?P<number>[0-9]+(?:\.[0-9]+)?)
      | (?P<name>[^\W\d]\w*|'[^'\n]+')
      | (?P<text>"{3}[\s\S]*?"{3}|"(?:[^"\\\n]|\\.)*")
      | (?P<sign>-\*-|\.\.|&&|\|\||[<>=!]=|\S)""",
    re.VERBOSE,
)
_MOST = limits.ARITHMETIC_EXPANSION // 2
_COMMENT_MARK = re.compile(r"/\*|\*/")
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}


class Token(NamedTuple):
    kind: str  # number, name, text, sign or end
    text: str
    line: int
    follows_gap: bool


def _tokens(text: str) -> Iterator[Token]:
    place, line, follows_gap, count = 0, 1, True, 0
    while match := _TOKEN.match(text, place):
        kind, end = match.lastgroup or "", match.end()
        if kind == "comment":
            end = _comment_end(text, place, line)
        elif kind != "gap":
            if (count := count + 1) > _MOST:
                limits.within(count, _MOST, tr("words and signs"))
            yield Token(kind, _SPELLINGS.get(match[0], match[0]), line, follows_gap)
        line, place, follows_gap = line + text.count("\n", place, end), end, kind in ("gap", "comment")
    yield Token("end", "", line - text.endswith("\n"), True)


def _comment_end(text: str, start: int, line: int) -> int:
    depth = 0
    for mark in _COMMENT_MARK.finditer(text, start):
        if not (depth := depth + (1 if mark[0] == "/*" else -1)):
            return mark.end()
    raise InputError(tr("this comment never ends"), line=line)


class Tokens:
    def __init__(self, text: str) -> None:
        limits.within(len(text.split(maxsplit=_MOST)), _MOST, tr("words and signs"))  # at a glance
        self._rest = _tokens(re.sub(r"\r\n?", "\n", text))
        self.next = next(self._rest)

    def take(self) -> str:
        taken, self.next = self.next, next(self._rest, self.next)
        return taken.text

    def accept(self, *texts: str) -> str:
        """The one that comes next, or nothing."""
        return self.take() if self.next.text in texts else ""

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f'"{text}"')

    def name(self) -> str:
        if self.next.kind != "name":
            raise self.unexpected(tr("a name"))
        return self.take().strip("'")

    def number(self) -> Decimal:
        sign = self.accept("-")
        if self.next.kind != "number":
            raise self.unexpected(tr("a number"))
        return checked_number(sign + self.take())

    def whole_number(self) -> int:
        if not self.next.text.isdecimal():
            raise self.unexpected(tr("a whole number"))
        return int(self.number())

    def unexpected(self, wanted: str) -> InputError:
        if self.next.kind == "end":
            cause = tr("the file ends where {wanted} should follow", wanted=wanted)
            return InputError(cause, line=self.next.line, mend=tr("Is the file cut off?"))
        return InputError(
            tr('expected {wanted}, not "{text}"', wanted=wanted, text=self.next.text[:40]),
            line=self.next.line,
        )
