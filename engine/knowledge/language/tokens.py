"""The words and signs of the rule language."""

import json
import re
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.messages import tr

KEYWORDS = frozenset({"and", "or", "not", "in", "true", "false", "sum", "count"})

_TOKEN = re.compile(
    r"""(?P<number>[0-9]+(?:\.[0-9]+)?(?![\w]))
      | (?P<word>n/a(?!\w)|\w+)
      | (?P<quoted>"(?:[^"\\\n]|\\.)*")
      | (?P<variable>`(?:[^`]|``)+`)
      | (?P<sign><->|->|<=>|=>|<=|>=|!=|<>|==|[-+*/=<>(){}\[\],.≤≥≠→↔])
      | (?P<stray>\S)""",
    re.VERBOSE,
)
_SPELLINGS = {"<=>": "<->", "↔": "<->", "=>": "->", "→": "->", "==": "=", "<>": "!=", "≠": "!="}
_SPELLINGS |= {"≤": "<=", "≥": ">="}
_BARE = re.compile(r"[^\W\d]\w*")
_BARE_VALUE = re.compile(r"n/a|-?[0-9]{1,15}(?:\.[0-9]{1,15})?|\w*[^\W\d]\w*")


class Token(NamedTuple):
    kind: str  # number, word, quoted, variable, sign, stray or end
    text: str  # as written
    start: int
    key: str  # a sign's usual spelling, a keyword in lower case, else nothing

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def name(self) -> str:
        """The text without its quotation marks."""
        if self.kind == "variable":
            return self.text[1:-1].replace("``", "`")
        if self.kind == "quoted" and "\\" in self.text:
            try:
                return str(json.loads(self.text, strict=False))
            except ValueError:
                raise RuleError(tr("a backslash in a name is written twice"), self.start, self.end) from None
        return self.text[1:-1] if self.kind == "quoted" else self.text


class RuleError(InputError):
    """A fault in an expression, between two of its characters."""

    def __init__(self, cause: str, start: int = 0, end: int = 0, mend: str = "") -> None:
        super().__init__(cause, mend=mend)
        self.start, self.end = start, end


def tokens(text: str) -> list[Token]:
    """Never fails, so that an editor can colour a half-typed rule. The last token is of kind `end`."""
    found = []
    for match in _TOKEN.finditer(text):
        kind, word = match.lastgroup or "", match[0]
        if kind == "sign":
            key = _SPELLINGS.get(word, word)
        else:
            key = word.lower() if word.lower() in KEYWORDS else ""
        found.append(Token(kind, word, match.start(), key))
    return [*found, Token("end", "", len(text), "")]


def spelt_name(name: str) -> str:
    """A variable or a named number as a rule has to write it."""
    return name if _BARE.fullmatch(name) and name.lower() not in KEYWORDS else quoted(name)


def spelt_value(value: str) -> str:
    return value if _BARE_VALUE.fullmatch(value) and value.lower() not in KEYWORDS else quoted(value)


def quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=False)
