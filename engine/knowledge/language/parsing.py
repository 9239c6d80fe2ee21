"""The rule language's grammar: from text to a syntax tree whose names are not yet looked up."""

from engine.base import limits
from engine.base.messages import tr
from engine.knowledge.language.syntax import (
    Call,
    Chain,
    Dotted,
    Index,
    Loop,
    Membership,
    Prefixed,
    Syntax,
    Word,
)
from engine.knowledge.language.tokens import RuleError, Token, tokens

_RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
_RUNS = (("and",), ("or",), ("+", "-"), _RELATIONS)
_STRENGTH = {"<->": 1, "->": 2, "or": 3, "and": 4, "+": 7, "-": 7, "*": 8, "/": 8}
_STRENGTH |= dict.fromkeys((*_RELATIONS, "in", "not"), 6)
_NOT, _SIGN = 5, 9


def parse(text: str) -> Syntax:
    """Raises `RuleError`."""
    return _Parser(text).whole()


def has_loop(text: str) -> bool:
    """Whether it has a `for … in`, so that the resolved rule is much longer than the written one."""
    words = [token.text.lower() for token in tokens(text)]
    return any(pair == ("for", "in") for pair in zip(words, words[2:], strict=False))


class _Parser:
    """Precedence climbing. Runs of `and`, `or`, `+` and `-` are loops, so they may have any length."""

    def __init__(self, text: str) -> None:
        self.waiting = tokens(text)[::-1]
        self.last = self.waiting[0]
        self.depth = 0

    def whole(self) -> Syntax:
        result = self.operand(0)
        if self.waiting[-1].kind != "end":
            raise self.unexpected(tr('"and", "or", "->" or the end of the rule'))
        return result

    def take(self) -> Token:
        self.last = self.waiting.pop()
        return self.last

    def accept(self, *keys: str) -> bool:
        return self.waiting[-1].key in keys and bool(self.take())

    def expect(self, key: str) -> None:
        if not self.accept(key):
            raise self.unexpected(f'"{key}"')

    def unexpected(self, wanted: str) -> RuleError:
        token = self.waiting[-1]
        if token.kind == "end":
            return RuleError(
                tr("the rule ends where {wanted} should follow", wanted=wanted), self.last.start, token.start
            )
        mend = {
            '"': tr("Close the quotation mark."),
            "'": tr('Put names in "double" quotation marks.'),
            ",": tr("Write decimals with a point."),
            "&": tr('Write "and".'),
            "|": tr('Write "or".'),
            "!": tr('Write "not".'),
        }.get(token.text, "" if token.key else tr("Put a name with spaces or signs in quotation marks."))
        return RuleError(
            tr('expected {wanted}, not "{text}"', wanted=wanted, text=token.text),
            token.start,
            token.end,
            mend,
        )

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > limits.RULE_NESTING:
            cause = tr(
                "the rule nests more than {rule_nesting} deep, which is Kitwright's limit",
                rule_nesting=limits.RULE_NESTING,
            )
            raise RuleError(cause, self.last.start, self.last.end)

    def operand(self, weakest: int) -> Syntax:
        """Reads on while the operators bind more strongly than `weakest`."""
        depth = self.depth
        self.deeper()
        left = self.primary(weakest)
        while (strength := _STRENGTH.get(self.waiting[-1].key, 0)) > weakest:
            left = self.joined(left, strength)
            if self.waiting[-1].key in ("<->", "*", "/"):
                self.deeper()
        self.depth = depth
        return left

    def joined(self, left: Syntax, strength: int) -> Syntax:
        key = self.take().key
        if key in ("in", "not"):
            if key == "not":
                self.expect("in")
            self.expect("{")
            among = Membership(left, self.items("}", _SIGN), left.start, self.last.end)
            return Prefixed("not", among, among.start, among.end) if key == "not" else among
        operators, operands = [key], [left, self.operand(strength - 1 if key == "->" else strength)]
        run = next((run for run in _RUNS if key in run), ())
        while self.accept(*run):
            operators.append(self.last.key)
            operands.append(self.operand(strength))
        return Chain(tuple(operators), tuple(operands), left.start, self.last.end)

    def items(self, closing: str, weakest: int) -> tuple[Syntax, ...]:
        found = [self.operand(weakest)]
        while self.accept(","):
            found.append(self.operand(weakest))
        self.expect(closing)
        return tuple(found)

    def primary(self, weakest: int) -> Syntax:
        start = self.waiting[-1].start
        if weakest <= _NOT and self.accept("not"):
            return Prefixed("not", self.operand(_NOT), start, self.last.end)
        if self.accept("("):
            inner = self.operand(0)
            self.expect(")")
            return inner if isinstance(inner, Word) else inner._replace(start=start, end=self.last.end)
        if self.accept("-"):
            if self.waiting[-1].kind == "number":
                number = self.take()
                return Word(Token("number", f"-{number.text}", start, ""), number.end)
            return Prefixed("-", self.operand(_SIGN), start, self.last.end)
        word = self.word()
        if word.token.kind == "word" and self.accept("("):
            return self.call(word)
        return self.path(word)

    def accept_word(self, text: str) -> bool:
        """For `for` and `if`, which are no keywords, so that a variable may have such a name."""
        return self.waiting[-1].text.lower() == text and bool(self.take())

    def call(self, function: Word) -> Call:
        first, loops = self.operand(0), []
        while self.accept_word("for"):
            self.deeper()
            name = self.word()
            self.expect("in")
            component = self.path(self.word())
            loops.append(Loop(name, component, self.operand(0) if self.accept_word("if") else None))
        if not loops and self.accept(","):
            return Call(function, (first, *self.items(")", 0)), function.start, self.last.end)
        self.expect(")")
        return Call(function, (first,), function.start, self.last.end, tuple(loops))

    def path(self, head: Word) -> Word | Dotted:
        steps: list[Word | Index] = []
        while self.accept(".", "["):
            if self.last.key == ".":
                steps.append(self.word())
            else:
                steps.append(Index(self.word()))
                self.expect("]")
        return Dotted(head, tuple(steps), head.start, self.last.end) if steps else head

    def word(self) -> Word:
        if self.waiting[-1].kind in ("sign", "stray", "end"):
            raise self.unexpected(tr("a name or a number"))
        return Word(self.take(), self.last.end)
