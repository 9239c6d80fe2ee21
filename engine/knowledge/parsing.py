"""The rule language's grammar: from text to a syntax tree."""

from decimal import Decimal
from typing import cast

from engine.base import limits
from engine.knowledge import expressions as x
from engine.knowledge.resolving import Operand, Reference, Resolver, Scope, Word
from engine.knowledge.tokens import RuleError, Token, tokens

_RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
_STRENGTH = {"<->": 1, "->": 2, "or": 3, "and": 4, "+": 7, "-": 7, "*": 8, "/": 8}
_STRENGTH |= dict.fromkeys((*_RELATIONS, "in", "not"), 6)
_NOT, _SIGN = 5, 9


def parse_condition(text: str, scope: Scope, references: list[Reference] | None = None) -> x.Condition:
    """Raises `RuleError`. Adds to `references` where each variable and value is named."""
    return _Parser(text, Resolver(scope, references)).whole()


class _Parser:
    """Precedence climbing. Runs of `and`, `or`, `+` and `-` are loops, so they may have any length."""

    def __init__(self, text: str, resolver: Resolver) -> None:
        self.waiting = tokens(text)[::-1]
        self.last = self.waiting[0]
        self.resolver = resolver
        self.depth = 0

    def whole(self) -> x.Condition:
        result = self.operand(0)
        if self.waiting[-1].kind != "end":
            raise self.unexpected('"and", "or", "->" or the end of the rule')
        return self.resolver.condition(result)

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
            return RuleError(f"the rule ends where {wanted} should follow", self.last.start, token.start)
        mend = {
            '"': "Close the quotation mark.",
            "'": 'Put names in "double" quotation marks.',
            ",": "Write decimals with a point.",
            "&": 'Write "and".',
            "|": 'Write "or".',
            "!": 'Write "not".',
        }.get(token.text, "" if token.key else "Put a name with spaces or signs in quotation marks.")
        return RuleError(f'expected {wanted}, not "{token.text}"', token.start, token.end, mend)

    def deeper(self) -> None:
        self.depth += 1
        if self.depth > limits.RULE_NESTING:
            cause = f"the rule nests more than {limits.RULE_NESTING} deep, which is Kitwright's limit"
            raise RuleError(cause, self.last.start, self.last.end)

    def operand(self, weakest: int) -> Operand:
        """Reads on while the operators bind more strongly than `weakest`."""
        depth = self.depth
        self.deeper()
        left = self.primary(weakest)
        while (strength := _STRENGTH.get(self.waiting[-1].key, 0)) > weakest:
            left = Operand(self.joined(left, strength), left.start, self.last.end)
            if self.waiting[-1].key in ("<->", "*", "/"):
                self.deeper()
        self.depth = depth
        return left

    def joined(self, left: Operand, strength: int) -> x.Expression:
        condition, amount = self.resolver.condition, self.resolver.amount
        key = self.waiting[-1].key
        if key in ("and", "or"):
            operands = [condition(left)]
            while self.accept(key):
                operands.append(condition(self.operand(strength)))
            return (x.And if key == "and" else x.Or)(tuple(operands))
        if key in ("+", "-"):
            terms = {"+": [amount(left)], "-": []}
            while self.accept("+", "-"):
                terms[self.last.key].append(amount(self.operand(strength)))
            return x.Sum(tuple(terms["+"]), tuple(terms["-"]))
        if key in _RELATIONS:
            links = []
            while self.accept(*_RELATIONS):
                relation, right = cast(x.Relation, self.last.key), self.operand(strength)
                links.append(self.resolver.comparison(relation, left, right))
                left = right
            return links[0] if len(links) == 1 else x.And(tuple(links))
        self.take()
        if key == "->":
            return x.Implies(condition(left), condition(self.operand(strength - 1)))
        if key == "<->":
            return x.Iff(condition(left), condition(self.operand(strength)))
        if key in ("*", "/"):
            return (x.Times if key == "*" else x.Over)(amount(left), amount(self.operand(strength)))
        if key == "not":
            self.expect("in")
        self.expect("{")
        among = self.resolver.membership(left, self.items("}", _SIGN))
        return x.Not(among) if key == "not" else among

    def items(self, closing: str, weakest: int) -> list[Operand]:
        found = [self.operand(weakest)]
        while self.accept(","):
            found.append(self.operand(weakest))
        self.expect(closing)
        return found

    def primary(self, weakest: int) -> Operand:
        start = self.waiting[-1].start
        return Operand(self.primary_node(weakest), start, self.last.end)

    def primary_node(self, weakest: int) -> x.Expression | Word:
        if weakest <= _NOT and self.accept("not"):
            return x.Not(self.resolver.condition(self.operand(_NOT)))
        if self.accept("("):
            inner = self.operand(0)
            self.expect(")")
            return inner.node
        if self.accept("-"):
            start = self.last.start
            if self.waiting[-1].kind == "number":
                number = self.take()
                return Word(Token("number", f"-{number.text}", start, ""), number.end)
            return x.Times(x.Number(Decimal(-1)), self.resolver.amount(self.operand(_SIGN)))
        word = self.word()
        if word.token.key == "sum" and self.accept("("):
            total = self.resolver.total(self.word())
            self.expect(")")
            return total
        if word.token.key == "count" and self.accept("("):
            return x.Count(tuple(map(self.resolver.condition, self.items(")", 0))))
        return self.resolver.named_number(word, self.word()) if self.accept(".") else word

    def word(self) -> Word:
        if self.waiting[-1].kind in ("sign", "stray", "end"):
            raise self.unexpected("a name or a number")
        return Word(self.take(), self.last.end)
