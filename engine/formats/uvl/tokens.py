"""UVL text as lines of tokens, and the small constructs that features and constraints share."""

import io
import re
from collections.abc import Iterator
from decimal import Decimal

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.integrity import checked_number

_TOKEN = re.compile(
    r""" "[^"]*" | [^\W\d][\w#§%?\\';]* | '[^']*' | //.* | /\*.*?(?:\*/|$)
       | (?:\d++(?:\.\d++)?|\.\d++)(?:[eE][+-]\d+)?\w* | <=> | => | [<>=!]= | \.\. | \S""",
    re.VERBOSE,
)
SENTENCE = "// text: "
"""A comment that begins so, on the line above a constraint, is its sentence."""
FULL_STOP = "\u2024"
"""Looks the same, and stands for it in names and texts: FeatureIDE and UVL's own parser refuse a real one."""

_BRACKETS = re.compile(r"[(\[{]")


class TokenLine:
    """A line, or several that brackets hold together. `next` is `""` at its end."""

    __slots__ = ("_rest", "indent", "next", "number", "sentence")

    def __init__(self, number: int, indent: int, tokens: list[str], sentence: str = "") -> None:
        self.number, self.indent, self.sentence = number, indent, sentence
        self._rest = iter(tokens)
        self.next = next(self._rest, "")

    def take(self) -> str:
        token, self.next = self.next, next(self._rest, "")
        return token

    def accept(self, token: str) -> bool:
        return self.next == token and bool(self.take())

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(f'"{token}"')

    def finish(self) -> None:
        if self.next:
            raise self.unexpected(
                tr("the end of the line"), tr("Put a name with spaces or signs in quotation marks.")
            )

    def unexpected(self, wanted: str, mend: str = "") -> InputError:
        if not self.next:
            return InputError(
                tr("the line ends where {wanted} should follow", wanted=wanted), line=self.number
            )
        if self.next in ("'", '"'):
            return InputError(tr("a quotation mark is never closed"), line=self.number)
        found = self.next[:80].strip('"')
        return InputError(
            tr('expected {wanted}, not "{found}"', wanted=wanted, found=found), line=self.number, mend=mend
        )

    def at_name(self) -> bool:
        first = self.next[:1]
        return first.isalpha() or first == "_" or (first == '"' and len(self.next) > 1)

    def at_number(self) -> bool:
        return self.next.lstrip(".")[:1].isdecimal()

    def name(self) -> str:
        if not self.at_name():
            raise self.unexpected(
                tr("a name"), tr("A name begins with a letter, or stands in quotation marks.")
            )
        return self.take().strip('"').replace(FULL_STOP, ".")

    def path(self) -> list[str]:
        """The parts of `alias.Feature.attribute`."""
        parts = [self.name()]
        while self.accept("."):
            parts.append(self.name())
        return parts

    def decimal(self) -> Decimal:
        sign = "-" if self.accept("-") else ""
        if not self.at_number():
            raise self.unexpected(tr("a number"))
        return checked_number(sign + self.take())


def uvl_lines(text: str) -> Iterator[TokenLine]:
    """Without comments and empty lines."""
    tokens: list[str] = []
    sentence = ""
    first = indent = open_brackets = comment_from = total = 0
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        start = 0
        if comment_from:
            if (start := line.find("*/") + 2) < 2:
                continue
            comment_from = 0
        found = _TOKEN.findall(line, start)
        if "/" in line and found:
            if found[0].startswith(SENTENCE):
                sentence = found[0].removeprefix(SENTENCE).strip()
            if found[-1].startswith("/*") and not found[-1][2:].endswith("*/"):
                comment_from = number
            found = [token for token in found if not token.startswith(("//", "/*"))]
        if not found:
            continue
        if not tokens:
            first, indent = number, len(line[: len(line) - len(line.lstrip())].expandtabs(4))
        tokens += found
        total += len(found)
        try:
            limits.within(len(tokens), limits.ARITHMETIC_EXPANSION, tr("words and signs in one line"))
            limits.within(total, 2 * limits.ARITHMETIC_EXPANSION, tr("words and signs"))
        except InputError as error:
            raise error.at(line=first) from None
        if open_brackets or _BRACKETS.search(line):
            open_brackets += sum(map(found.count, "([{")) - sum(map(found.count, ")]}"))
        if open_brackets <= 0:
            yield TokenLine(first, indent, tokens, sentence)
            tokens, open_brackets, sentence = [], 0, ""
    if tokens or comment_from:
        what = "comment" if comment_from else "bracket"
        raise InputError(
            tr("a {what} is never closed", what=what),
            line=comment_from or first,
            mend=tr("Is the file cut off?"),
        )
