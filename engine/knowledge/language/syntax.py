"""A rule as it was written, before its names are looked up. Each node knows its place in the text."""

from typing import NamedTuple, TypeAlias

from engine.knowledge.language.tokens import RuleError, Token


class Word(NamedTuple):
    """A name or numeral, whose meaning depends on what it is compared with."""

    token: Token
    end: int

    @property
    def start(self) -> int:
        return self.token.start

    def error(self, cause: str, mend: str = "") -> RuleError:
        return RuleError(cause, self.start, self.end, mend)


class Index(NamedTuple):
    """`[2]` in a path."""

    number: Word


class Dotted(NamedTuple):
    """`variable.number`, `bays[2].kind` or `b.next.kind`"""

    head: Word
    steps: tuple[Word | Index, ...]
    start: int
    end: int


class Prefixed(NamedTuple):
    """`not operand` or `-operand`"""

    operator: str
    operand: "Syntax"
    start: int
    end: int


class Chain(NamedTuple):
    """Operands with operators of one strength between them: `a + b - c`, `a < b <= c`."""

    operators: tuple[str, ...]
    operands: tuple["Syntax", ...]
    start: int
    end: int


class Membership(NamedTuple):
    """`subject in {items}`"""

    subject: "Syntax"
    items: tuple["Syntax", ...]
    start: int
    end: int


class Call(NamedTuple):
    """`function(arguments)`"""

    function: Word
    arguments: tuple["Syntax", ...]
    start: int
    end: int
    loops: tuple["Loop", ...] = ()  # over which its one argument is repeated


class Loop(NamedTuple):
    """`for name in component if condition`"""

    name: Word
    component: Word | Dotted
    condition: "Syntax | None"


Syntax: TypeAlias = Word | Dotted | Prefixed | Chain | Membership | Call
