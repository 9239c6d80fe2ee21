"""COOM's grammar: from text to a model whose paths are not yet followed."""

from decimal import Decimal
from itertools import pairwise

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.coom.syntax import (
    BOOL,
    NUMBER,
    PRODUCT,
    Cell,
    Combinations,
    Enumeration,
    Feature,
    FeaturePath,
    Formula,
    Model,
    Operation,
    Statement,
)
from engine.formats.coom.tokens import Tokens
from engine.formats.feature_tree import check_nesting
from engine.knowledge.variables import Range
from engine.text.numbers import decimals_of, plain
from engine.text.wording import listed

RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
AGGREGATES = ("count", "sum", "min", "max")
_VERBS = ("require", "imply", "combinations", "default", "prefer", "minimize", "maximize")
_STRENGTH = {"||": 1, "&&": 2, **dict.fromkeys(RELATIONS, 4), "+": 5, "-": 5, "*": 6, "/": 6, "^": 8}
_NOT, _SIGN = 3, 7


def parse_model(text: str) -> Model:
    """Raises `InputError`."""
    parser = _Parser(text)
    try:
        return parser.whole()
    except InputError as error:
        raise error.at(line=parser.tokens.next.line) from None


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens, self.model = Tokens(text), Model()

    def whole(self) -> Model:
        tokens = self.tokens
        while tokens.next.kind != "end":
            if tokens.accept("product"):
                self.structure(self.new_type(PRODUCT))
            elif tokens.accept("structure"):
                self.structure(self.new_type(tokens.name()))
            elif tokens.accept("enumeration"):
                self.enumeration(self.new_type(tokens.name()))
            elif tokens.accept("behavior"):
                self.block(PRODUCT if tokens.next.text == "{" else tokens.name())
            else:
                raise tokens.unexpected(_one_of("product", "structure", "enumeration", "behavior"))
        if PRODUCT not in self.model.structures:
            raise InputError(tr('this model has no "product"'), mend=tr("Is the file cut off?"))
        return self.model

    def new_type(self, name: str) -> str:
        _refuse_twice(
            name or "product", name in (NUMBER, BOOL, *self.model.structures, *self.model.enumerations)
        )
        limits.within(
            len(self.model.structures) + len(self.model.enumerations), limits.INSTANCES, tr("types")
        )
        return name

    def structure(self, name: str) -> None:
        features = self.model.structures[name] = {}
        self.tokens.expect("{")
        while not self.tokens.accept("}"):
            if self.tokens.accept("behavior"):
                self.block(name)
            else:
                feature = self.feature()
                _refuse_twice(feature.name, feature.name in features, feature.line)
                features[feature.name] = feature

    def feature(self) -> Feature:
        tokens, line = self.tokens, self.tokens.next.line
        least, most = self.cardinality() if tokens.next.kind == "number" else (1, 1)
        if (kind := tokens.name()) != NUMBER:
            return Feature(tokens.name(), kind, least, most, line)
        digits, unit = self.measure()
        if tokens.next.kind == "name":
            cause = tr('the number "{name}" has no range', name=tokens.name())
            raise InputError(
                cause, line=line, mend=tr("Write it as in {example}.", example="num 0-100 width")
            )
        low = tokens.number()
        if not tokens.accept("-", ".."):
            raise tokens.unexpected('"-"')
        high = tokens.number()
        # As in COOM's own tool, a range with whole ends holds whole numbers, whatever precision it shows.
        needed = max(decimals_of(low), decimals_of(high))
        step = Decimal(1).scaleb(-max(needed, digits) if needed else 0)
        return Feature(tokens.name(), kind, least, most, line, Range(low, high, step), unit)

    def cardinality(self) -> tuple[int, int | None]:
        tokens = self.tokens
        least = tokens.whole_number()
        if not tokens.next.follows_gap:
            tokens.accept("x")
        most = least if not tokens.accept("..") else None if tokens.accept("*") else tokens.whole_number()
        if most is not None and most < max(least, 1):
            raise InputError(tr("the cardinality [{least}..{most}] runs downwards", least=least, most=most))
        return least, most

    def measure(self) -> tuple[int, str]:
        """What may follow `num`: a precision such as `.##`, and a unit such as `/kg`."""
        tokens, digits, unit = self.tokens, 0, ""
        if tokens.accept("."):
            while tokens.accept("#"):
                digits += 1
        limits.within(digits, limits.NUMBER_DIGITS, tr("digits"))
        if tokens.accept("/"):
            unit = tokens.take()
            while not tokens.next.follows_gap:
                unit += tokens.take()
        return digits, unit.strip("'")

    def enumeration(self, name: str) -> None:
        tokens = self.tokens
        found = self.model.enumerations[name] = Enumeration()
        tokens.expect("{")
        while tokens.accept("attribute"):
            is_number = tokens.accept(NUMBER, "string") == NUMBER
            if is_number:
                self.measure()
            _refuse_twice(attribute := tokens.name(), attribute in found.attributes)
            found.attributes[attribute] = is_number
        while not found.options or not tokens.accept("}"):
            line = tokens.next.line
            _refuse_twice(option := tokens.name(), option in found.options, line)
            found.options[option] = self.attributes(found) if found.attributes else {}
            tokens.accept(",")

    def attributes(self, enumeration: Enumeration) -> dict[str, str]:
        tokens, values = self.tokens, {}
        tokens.expect("=")
        tokens.expect("(")
        for name, is_number in enumeration.attributes.items():
            values[name] = plain(tokens.number()) if is_number else self.value()
            tokens.accept(",")
        tokens.expect(")")
        return values

    def value(self) -> str:
        tokens = self.tokens
        if tokens.next.kind == "text":
            return tokens.take().strip('"')
        return tokens.name() if tokens.next.kind == "name" else plain(tokens.number())

    def block(self, owner: str, outer: tuple[Formula, ...] = (), said: str = "", depth: int = 0) -> None:
        tokens, conditions, explanation = self.tokens, outer, said
        check_nesting(depth)
        tokens.expect("{")
        while len(conditions) > len(outer) or not tokens.accept("}"):
            line = tokens.next.line
            if tokens.accept("explanation"):
                explanation = " ".join(self.value().replace('\\"', '"').split())
            elif tokens.accept("condition"):
                conditions = (*conditions, self.formula())
                check_nesting(len(conditions))
            else:
                if tokens.next.text == "{":
                    self.block(owner, conditions, explanation, depth + 1)
                else:
                    self.model.statements.append(
                        (owner, Statement(*self.demand(), conditions, explanation, line))
                    )
                conditions, explanation = outer, said

    def demand(self) -> tuple[str, Formula | Combinations]:
        tokens = self.tokens
        if not (verb := tokens.accept(*_VERBS)):
            raise tokens.unexpected(_one_of("condition", *_VERBS))
        if verb == "combinations":
            return "require", self.combinations()
        if tokens.accept("/"):
            tokens.number()  # a priority
        return "require" if verb == "imply" else verb, self.formula()

    def combinations(self) -> Combinations:
        tokens, columns = self.tokens, list[FeaturePath]()
        tokens.expect("(")
        while not columns or not tokens.accept(")"):
            columns.append(self.path(tokens.name()))
            tokens.accept(",")
        table = Combinations(tuple(columns), [], [])
        while verb := tokens.accept("allow", "forbid"):
            tokens.expect("(")
            (table.allowed if verb == "allow" else table.forbidden).append(
                tuple(self.cell() for _ in columns)
            )
            tokens.expect(")")
        if not (table.allowed or table.forbidden):
            raise tokens.unexpected(_one_of("allow", "forbid"))
        return table

    def cell(self) -> Cell:
        tokens, values = self.tokens, list[str]()
        if tokens.accept("("):
            while not values or not tokens.accept(")"):
                values.append(self.value())
                tokens.accept(",")
        elif not tokens.accept("-*-"):
            values.append(self.value())
        tokens.accept(",")
        return tuple(values) or None

    def formula(self, weakest: int = 0, depth: int = 0) -> Formula:
        """Precedence climbing. A run of one strength is a loop, so it may have any length."""
        check_nesting(depth)
        left = self.primary(depth)
        while (strength := _STRENGTH.get(self.tokens.next.text, 0)) > weakest:
            operators, operands = [], [left]
            while _STRENGTH.get(self.tokens.next.text) == strength:
                operators.append(self.tokens.take())
                operands.append(self.formula(strength, depth + 1))
            left = _joined(operators, operands, depth)
        return left

    def primary(self, depth: int) -> Formula:
        tokens = self.tokens
        if sign := tokens.accept("!", "-"):
            return Operation(sign, (self.formula(_NOT if sign == "!" else _SIGN, depth + 1),))
        if tokens.accept("("):
            inner = self.formula(0, depth + 1)
            tokens.expect(")")
            return inner
        if tokens.next.kind == "number":
            return tokens.number()
        if tokens.next.kind == "text":
            return FeaturePath(((self.value(), None),))
        name = tokens.name()
        if not tokens.accept("("):
            return self.path(name)
        if name not in AGGREGATES:
            raise InputError(
                tr('there is no function "{name}"', name=name),
                mend=tr("There are {names}.", names=listed(AGGREGATES)),
            )
        paths = [self.path(tokens.name())]
        while tokens.accept(","):
            paths.append(self.path(tokens.name()))
        tokens.expect(")")
        return Operation(name, tuple(paths))

    def path(self, name: str) -> FeaturePath:
        tokens, steps = self.tokens, []
        while True:
            index = None
            if tokens.accept("["):
                index = tokens.whole_number()
                tokens.expect("]")
            steps.append((name, index))
            if not tokens.accept("."):
                return FeaturePath(tuple(steps))
            name = tokens.name()


def _joined(operators: list[str], operands: list[Formula], depth: int) -> Formula:
    if operators[0] in ("&&", "||"):
        return Operation(operators[0], tuple(operands))
    if operators[0] in RELATIONS:
        links = tuple(Operation(*link) for link in zip(operators, pairwise(operands), strict=True))
        return Operation("&&", links) if len(links) > 1 else links[0]
    if operators[0] in ("+", "-"):
        signed = (
            Operation("-", (each,)) if sign == "-" else each
            for sign, each in zip(operators, operands[1:], strict=True)
        )
        return Operation("+", (operands[0], *signed))
    check_nesting(depth + len(operators))
    if operators[0] == "^" and len(operators) > 1:
        raise InputError(tr("a power of a power can be read in two ways"), mend=tr("Add brackets."))
    result = operands[0]
    for operator, operand in zip(operators, operands[1:], strict=True):
        result = Operation(operator, (result, operand))
    return result


def _one_of(*words: str) -> str:
    return listed((f'"{word}"' for word in words), 10, word="or")


def _refuse_twice(name: str, is_known: bool, line: int | None = None) -> None:
    if is_known:
        raise InputError(
            tr('"{name}" is defined twice', name=name), line=line, mend=tr("Rename one of them.")
        )
