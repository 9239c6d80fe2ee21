"""The pass that looks up the names in a parsed rule, and checks that they fit where they stand."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple, assert_never, cast

from engine.base import limits
from engine.base.errors import did_you_mean
from engine.base.messages import tr
from engine.knowledge.knowledge_base import unknown_value
from engine.knowledge.language import aggregates
from engine.knowledge.language import expressions as x
from engine.knowledge.language.parsing import parse
from engine.knowledge.language.scope import Paths, Scope
from engine.knowledge.language.syntax import Call, Chain, Dotted, Loop, Membership, Prefixed, Syntax, Word
from engine.knowledge.language.tokens import RuleError, spelt_name, spelt_value
from engine.knowledge.variables import NOT_APPLICABLE, Kind, Variable
from engine.text.numbers import plain
from engine.text.wording import listed

FUNCTIONS = ("abs", "all", "any", "ceil", "count", "distinct", "floor", "if", "max", "min", "round", "sum")
_AGGREGATES = ("all", "any", "count", "distinct", "max", "min", "sum")
_EXAMPLES = {"abs": "abs(a - b)", "if": "if(a > 1, b, c)", "min": "min(a, b)", "max": "max(a, b)"}
_ARGUMENTS = {"abs": (1, 1), "if": (3, 3), "min": (2, 1000), "max": (2, 1000)}  # others take a step or none


class Reference(NamedTuple):
    """Where a rule names a variable or, if `value` is given, one of its values."""

    start: int
    end: int
    variable: str
    value: str | None = None


def parse_condition(text: str, scope: Scope, references: list[Reference] | None = None) -> x.Condition:
    """Raises `RuleError`. Adds to `references` where each variable and value is named."""
    resolver = _Resolver(scope, references)
    return resolver.whole(text, resolver.condition)


def parse_amount(text: str, scope: Scope, references: list[Reference] | None = None) -> x.Amount:
    """As `parse_condition`, for a formula that gives a number. A condition counts as 1 or 0."""
    resolver = _Resolver(scope, references)
    return resolver.whole(text, resolver.amount)


class Operand(NamedTuple):
    """A resolved part of a rule, or a word that waits to see where it stands."""

    node: x.Expression | Word
    start: int
    end: int


class _Resolver:
    def __init__(self, scope: Scope, references: list[Reference] | None) -> None:
        self.scope = scope
        self.references = [] if references is None else references
        self.paths = Paths(scope)
        self._repeats = 0

    def whole(self, text: str, kind: Callable[[Operand], x.Node]) -> x.Node:
        node = kind(self.operand(parse(text)))
        return x.rewritten(node, self.paths.settled) if self.paths.reached else node

    def operand(self, syntax: Syntax) -> Operand:
        return Operand(self._resolved(syntax), syntax.start, syntax.end)

    def _resolved(self, syntax: Syntax) -> x.Expression | Word:
        match syntax:
            case Word():
                return self._computed(syntax) or syntax
            case Dotted():
                target, number = self.paths.follow(syntax)
                if target is not syntax.head:
                    self._note_component(syntax.head)
                return self.named_number(target, number) if number and isinstance(target, Word) else target
            case Prefixed(operator, inner):
                if operator == "not":
                    return x.Not(self.condition(self.operand(inner)))
                return x.Times(x.Number(Decimal(-1)), self.amount(self.operand(inner)))
            case Chain(operators, operands):
                if operators in (("=",), ("!=",)):
                    left = self.operand(operands[0])
                    return self._chain(operators, [left, self._beside(left, operands[1])])
                return self._chain(operators, [self.operand(each) for each in operands])
            case Membership(subject, items):
                left = self.operand(subject)
                return self.membership(left, [self._beside(left, item) for item in items])
            case Call():
                return self._call(syntax)
        assert_never(syntax)

    def _note_component(self, word: Word) -> None:
        if word.token.name in self.scope.components and word.token.name not in self.paths.bound:
            self.references.append(Reference(word.start, word.end, word.token.name))

    def _beside(self, subject: Operand, other: Syntax) -> Operand:
        """Beside a variable, one of its values is that value, even if a computed value has the same name."""
        variable = self._find(subject.node) if isinstance(subject.node, Word) else None
        if variable and isinstance(other, Word) and other.token.kind == "word" and not variable.is_numeric:
            return Operand(other, other.start, other.end)
        return self.operand(other)

    def _chain(self, operators: tuple[str, ...], operands: list[Operand]) -> x.Expression:
        first = operators[0]
        if first in ("and", "or"):
            return (x.And if first == "and" else x.Or)(tuple(map(self.condition, operands)))
        if first in ("->", "<->"):
            return (x.Implies if first == "->" else x.Iff)(*map(self.condition, operands))
        if first in ("*", "/"):
            return (x.Times if first == "*" else x.Over)(*map(self.amount, operands))
        if first in ("+", "-"):
            terms = list(zip(("+", *operators), map(self.amount, operands), strict=True))
            return x.Sum(*(tuple(term for sign, term in terms if sign == wanted) for wanted in "+-"))
        pairs = zip(operators, pairwise(operands), strict=True)
        return x.all_of([self.comparison(cast(x.Relation, relation), *sides) for relation, sides in pairs])

    def _computed(self, word: Word) -> x.Computed | None:
        """In quotation marks, a name is looked up only once it is known not to be a value."""
        if word.token.kind not in ("word", "variable") or word.token.name not in self.scope.computed:
            return None
        if word.token.name in self.scope.variables:
            return None
        return self._named_formula(word)

    def _named_formula(self, word: Word) -> x.Computed:
        self.references.append(Reference(word.start, word.end, word.token.name))
        return self.scope.computed[word.token.name]

    def _function(self, name: str, call: Call) -> x.Amount:
        least, most = _ARGUMENTS.get(name, (1, 2))
        if not least <= len(call.arguments) <= most:
            example = _EXAMPLES.get(name, f"{name}(a, 0.5)")
            cause = tr("{function} is written as in {example}", function=name, example=example)
            raise RuleError(cause, call.start, call.end, tr("Write decimals with a point."))
        first, *rest = map(self.operand, call.arguments)
        if name == "if":
            return x.If(self.condition(first), *map(self.amount, rest))
        return x.Apply(cast(x.Function, name), tuple(map(self.amount, (first, *rest))))

    def _call(self, call: Call) -> x.Expression:
        name = call.function.token.text.lower()
        if name not in FUNCTIONS:
            mend = did_you_mean(name, FUNCTIONS) or tr("There are {names}.", names=listed(FUNCTIONS, 20))
            raise call.function.error(tr('there is no function "{name}"', name=name), mend)
        if call.loops and name not in _AGGREGATES:
            raise call.function.error(tr('only {names} can have a "for"', names=listed(_AGGREGATES, 20)))
        if call.loops or name in ("all", "any", "count", "distinct"):
            return self._aggregate(name, [*self._repeated(call.arguments, call.loops, x.TRUE)])
        if name != "sum":
            return self._function(name, call)
        if len(call.arguments) > 1 or not isinstance(call.arguments[0], Word):
            raise RuleError(tr("sum takes the name of one number, as in sum(weight)"), call.start, call.end)
        return self.total(call.arguments[0])

    def _repeated(
        self, arguments: tuple[Syntax, ...], loops: tuple[Loop, ...], counts: x.Condition
    ) -> Iterator[tuple[x.Condition, Operand]]:
        """The arguments for each instance that the loops can reach, with the condition that they do."""
        if not loops:
            yield from ((counts, self.operand(argument)) for argument in arguments)
            return
        (name, component, condition), bound = loops[0], self.paths.bound
        if name.token.name in bound or name.token.name in self.scope.variables:
            raise name.error(tr('the name "{name}" is taken', name=name.token.name), tr("Choose another."))
        self._note_component(component if isinstance(component, Word) else component.head)
        for instance, exists in self.paths.instances(component):
            self._repeats += 1
            if self._repeats > limits.FORMULA_SIZE:
                raise name.error(
                    tr(
                        "the rule repeats more than {limit:,} times, which is Kitwright's limit",
                        limit=limits.FORMULA_SIZE,
                    )
                )
            bound[name.token.name] = instance
            wanted = self.condition(self.operand(condition)) if condition else x.TRUE
            yield from self._repeated(arguments, loops[1:], x.all_of([counts, exists, wanted]))
            del bound[name.token.name]

    def _aggregate(self, name: str, terms: list[tuple[x.Condition, Operand]]) -> x.Expression:
        if name == "all":
            return x.all_of(x.implication(counts, self.condition(each)) for counts, each in terms)
        if name in ("any", "count"):
            cases = tuple(x.all_of([counts, self.condition(each)]) for counts, each in terms)
            return x.any_of(cases) if name == "any" else x.Count(cases)
        words = [(counts, each.node) for counts, each in terms if isinstance(each.node, Word)]
        if (
            name == "distinct"
            and len(words) == len(terms)
            and all(self._find(word) for _counts, word in words)
        ):
            named = [(counts, self._variable(word)) for counts, word in words]
            return aggregates.distinct_values(
                [(c, v.id) for c, v in named], {v.id: v for _counts, v in named}
            )
        amounts = [(counts, self.amount(each)) for counts, each in terms]
        if name in ("distinct", "sum"):
            return aggregates.total(amounts) if name == "sum" else aggregates.distinct_amounts(amounts)
        amounts = [(x.all_of([counts, aggregates.has_number(amount)]), amount) for counts, amount in amounts]
        extreme = aggregates.extreme("min" if name == "min" else "max", amounts)
        return x.only_if(x.any_of(counts for counts, _amount in amounts), extreme, x.NOTHING)

    def condition(self, operand: Operand) -> x.Condition:
        node = operand.node
        if isinstance(node, Word) and node.token.kind != "number":
            if node.token.key in ("true", "false") and node.token.name not in self.scope.variables:
                return x.TRUE if node.token.key == "true" else x.FALSE
            variable = self._variable(node)
            if variable.kind is not Kind.YES_NO:
                example = f"{spelt_name(variable.id)} = {spelt_value(variable.values[0])}"
                raise node.error(
                    tr('"{variable}" is not a yes/no variable', variable=variable.id),
                    tr("Compare it, as in {example}.", example=example),
                )
            return x.Is(variable.id)
        if isinstance(node, x.Condition):
            return node
        mend = tr("Compare it with another number.")
        raise RuleError(tr("a number stands where a condition should"), operand.start, operand.end, mend)

    def amount(self, operand: Operand) -> x.Amount:
        node = operand.node
        if isinstance(node, x.Amount):
            return node
        if not isinstance(node, Word):
            return x.Count((node,))
        if node.token.kind == "number":
            return x.Number(self._numeral(node))
        if node.token.text == NOT_APPLICABLE and not self._find(node):
            return x.NOTHING
        if node.token.name in self.scope.computed and node.token.name not in self.scope.variables:
            return self._named_formula(node)
        variable = self._variable(node)
        if variable.kind is Kind.YES_NO:
            return x.Count((x.Is(variable.id),))
        if not variable.has_number(""):
            raise node.error(
                tr('the values of "{variable}" are not numbers', variable=variable.id),
                tr('Use "=", "!=" or "in".'),
            )
        return x.Quantity(variable.id)

    def named_number(self, owner: Word, name: Word) -> x.Quantity:
        variable = self._variable(owner)
        if not variable.has_number(name.token.name):
            mend = did_you_mean(name.token.name, Scope({"": variable}).totals)
            raise name.error(
                tr(
                    'no value of "{variable}" has a number "{name}"',
                    variable=variable.id,
                    name=name.token.name,
                ),
                mend,
            )
        return x.Quantity(variable.id, name.token.name)

    def total(self, name: Word) -> x.Total:
        if name.token.name not in self.scope.totals:
            mend = did_you_mean(name.token.name, self.scope.totals)
            raise name.error(tr('no value has a number "{name}"', name=name.token.name), mend)
        return self.scope.totals[name.token.name]

    def membership(self, subject: Operand, items: list[Operand]) -> x.Condition:
        words = [item.node for item in items if isinstance(item.node, Word)]
        if isinstance(subject.node, Word) and len(words) == len(items):
            variable = self._variable(subject.node)
            return x.Is(variable.id, tuple(dict.fromkeys(self._value(variable, word) for word in words)))
        amount = self.amount(subject)
        return x.Or(tuple(x.Compare("=", amount, self.amount(item)) for item in items))

    def comparison(self, relation: x.Relation, left: Operand, right: Operand) -> x.Condition:

        if (
            relation in ("=", "!=")
            and isinstance(left.node, Word)
            and isinstance(right.node, Word)
            and left.node.token.name not in self.scope.computed
        ):
            equality = self._equality(left.node, right.node)
            if equality:
                return equality if relation == "=" else x.Not(equality)
        return x.Compare(relation, self.amount(left), self.amount(right))

    def _equality(self, left: Word, right: Word) -> x.Condition | None:
        """None where the two sides are to be compared as numbers."""
        if not self._find(left) and (self._find(right) or left.token.kind == "number"):
            other = self._find(right)
            if other and (left.token.kind == "number" or left.token.name in other.values):
                left, right = right, left
            elif left.token.kind == "number" == right.token.kind:
                return None
        variable, other = self._variable(left), self._find(right)
        is_value = right.token.kind != "variable" and right.token.name in variable.values
        if other and is_value and right.token.kind == "word":
            name = right.token.name
            mend = tr('Write "{name}" for the value, or `{name}` for the variable.', name=name)
            raise right.error(
                tr(
                    '"{name}" is both a value of "{variable}" and a variable', name=name, variable=variable.id
                ),
                mend,
            )
        if is_value or not (other or right.token.kind == "variable"):
            return x.Is(variable.id, (self._value(variable, right),))
        other = self._variable(right)
        if variable.is_numeric and other.is_numeric:
            return x.Same(variable.id, other.id)
        if (variable.is_numeric or other.is_numeric) and variable.has_number("") and other.has_number(""):
            return x.Compare("=", x.Quantity(variable.id), x.Quantity(other.id))
        if set(variable.values).isdisjoint(other.values):
            raise right.error(
                tr('"{variable}" and "{other}" have no value in common', variable=variable.id, other=other.id)
            )
        return x.Same(variable.id, other.id)

    def _find(self, word: Word) -> Variable | None:
        if word.token.kind == "number":
            return None
        return self.paths.reached.get(word.token.name) or self.scope.variables.get(word.token.name)

    def _variable(self, word: Word) -> Variable:
        variable = self._find(word)
        if variable is None:
            name = word.token.name
            raise word.error(
                tr('there is no variable "{name}"', name=name),
                did_you_mean(name, [*self.scope.variables, *self.scope.computed]),
            )
        if variable.id not in self.paths.reached:
            self.references.append(Reference(word.token.start, word.end, variable.id))
        return variable

    def _value(self, variable: Variable, word: Word) -> str:
        value = word.token.name
        if variable.is_numeric and word.token.kind == "number":
            value = plain(self._numeral(word))
        if value not in variable.values:
            error = unknown_value(variable, word.token.name)
            raise word.error(error.cause, error.mend)
        if variable.id not in self.paths.reached:
            self.references.append(Reference(word.token.start, word.end, variable.id, value))
        return value

    def _numeral(self, word: Word) -> Decimal:
        if sum(map(str.isdigit, word.token.text)) > limits.NUMBER_DIGITS:
            raise word.error(
                tr("a number may have at most {number_digits} digits", number_digits=limits.NUMBER_DIGITS)
            )
        return Decimal(word.token.text)
