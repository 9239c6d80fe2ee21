"""Constraints in UVL's notation. Sums stay arithmetic over attributes; the rest becomes propositions."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from math import prod
from typing import assert_never

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.feature_tree import check_nesting
from engine.formats.propositions import Propositions, feature_names, is_feature
from engine.formats.uvl.reading import GROUPS, SECTIONS, TYPES
from engine.formats.uvl.tokens import FULL_STOP
from engine.knowledge.language import expressions as x
from engine.knowledge.language.scope import Scope
from engine.knowledge.rules import Constraint
from engine.knowledge.variables import NO, NOT_APPLICABLE, ON_REQUEST, Kind, Variable

_BARE = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_RESERVED = {
    *GROUPS,
    *SECTIONS,
    *TYPES,
    "Arithmetic",
    "Type",
    "as",
    "cardinality",
    "constraint",
    "true",
    "false",
}
_RESERVED |= {"sum", "avg", "len", "floor", "ceil"}
_MOST_SPELT_OUT = (
    400  # combinations of values for which plain propositions, which every tool reads, are short
)
_SIGNS = {x.And: "&", x.Or: "|", x.Implies: "=>", x.Iff: "<=>", x.Times: "*", x.Over: "/"}


def spelt(name: str) -> str:
    if _BARE.fullmatch(name) and name not in _RESERVED:
        return name
    if re.search('["\r\n]', name):
        raise InputError(
            tr("UVL cannot spell {name!r}", name=name),
            mend=tr("Its names hold no quotation marks or line breaks."),
        )
    return '"{}"'.format(name.replace(".", FULL_STOP))


class UvlFormulas(Propositions):
    def __init__(self, variables: Mapping[str, Variable]) -> None:
        super().__init__(variables, feature_names(variables, lambda name: name.replace(".", "_")))
        self.has_hard_arithmetic = False  # whether opening the result could take long
        self.attributes: dict[str, dict[str, Decimal]] = defaultdict(dict)  # what the formulas need added
        self._totals = Scope(variables).totals
        self._measures: dict[int, tuple[x.Expression, int, int]] = {}
        self._root = ""

    def text(self, constraint: Constraint, root: str) -> str:
        self._root = root
        self._measures.clear()
        return self._text(self.shared(self.constraint(constraint)))

    def shared(self, part: x.Condition) -> x.Condition:
        """UVL cannot name a part, so each use repeats it."""
        size, depth = self._measure(part)
        limits.within(size, limits.ARITHMETIC_EXPANSION // 4, tr("terms when written out"))
        check_nesting(depth)
        return part

    def _measure(self, node: x.Expression) -> tuple[int, int]:
        if id(node) not in self._measures:
            sizes, depths = zip((1, 0), *map(self._measure, x.parts_of(node)), strict=True)
            self._measures[id(node)] = node, sum(sizes), max(depths) + 1
        return self._measures[id(node)][1:]

    def comparison(self, node: x.Compare) -> x.Condition:
        involved = [self.variables[name] for name in x.variables_in(node)]
        is_small = prod(len(variable.values) for variable in involved) <= _MOST_SPELT_OUT
        uses_attributes = any(isinstance(part, x.Quantity | x.Total) and part.name for part in x.walk(node))
        if (is_small and not uses_attributes) or not self._is_arithmetic(node):
            return super().comparison(node)
        if not _is_linear(node):
            # Each value is a feature of its own there, so a product of two sums is far harder than here.
            with suppress(InputError):
                return self.shared(super().comparison(node))
        self.has_hard_arithmetic |= not _is_linear(node) or not all(map(is_feature, involved))
        return x.Compare(node.relation, self._amount(node.left), self._amount(node.right))

    def _is_arithmetic(self, node: x.Expression) -> bool:
        """UVL counts no conditions."""
        if isinstance(node, x.Count):
            return all(isinstance(each, x.Is) and not self._counts_no(each) for each in node.operands)
        return not isinstance(node, x.Apply | x.If) and all(map(self._is_arithmetic, x.parts_of(node)))

    def _counts_no(self, test: x.Is) -> bool:
        return NO in test.values and self.variables[test.variable].kind is Kind.YES_NO

    def _amount(self, node: x.Amount) -> x.Amount:
        match node:
            case x.Quantity(name, ""):
                features = [(f, v) for v, f in self.names[name].items() if v != NOT_APPLICABLE]
                return _sum([self._attached(f, "amount", Decimal(v.replace(",", "."))) for f, v in features])
            case x.Quantity(name, number):
                variable, features = self.variables[name], list(self.names[name].items())
                return _sum([x.Quantity(f, number) for v, f in features if _has(variable, v, number)])
            case x.Count(operands):
                tests = [operand for operand in operands if isinstance(operand, x.Is)]
                counted = [self.names[test.variable][value] for test in tests for value in test.values]
                return _sum([self._attached(feature, "count", Decimal(1)) for feature in counted])
            case x.Sum(added, subtracted):
                return x.Sum(tuple(map(self._amount, added)), tuple(map(self._amount, subtracted)))
            case x.Times(left, right) | x.Over(left, right):
                return type(node)(self._amount(left), self._amount(right))
            case x.Number() | x.Total() | x.Apply() | x.If() | x.Pick() | x.Computed():
                return node
        assert_never(node)

    def _attached(self, feature: str, name: str, number: Decimal) -> x.Quantity:
        while name in self._totals:
            name += "_"
        self.attributes[feature][name] = number
        return x.Quantity(feature, name)

    def _text(self, node: x.Expression) -> str:
        match node:
            case x.And(()):
                return spelt(self._root)
            case x.Or(()):
                return f"!{spelt(self._root)}"
            case x.Is(feature):
                return spelt(feature)
            case x.Not(operand):
                return f"!{self._operand(operand)}"
            case x.Number(value):
                return f"{value:f}"
            case x.Quantity(feature, name):
                return f"{spelt(feature)}.{spelt(name)}"
            case x.Total(name):
                return f"sum({spelt(name)})"
            case x.Sum(added, subtracted):
                return " - ".join(
                    [" + ".join(map(self._operand, added)) or "0", *map(self._operand, subtracted)]
                )
            case x.Compare(relation, left, right):
                return f"{self._text(left)} {'==' if relation == '=' else relation} {self._text(right)}"
            case x.And() | x.Or() | x.Implies() | x.Iff() | x.Times() | x.Over():
                return f" {_SIGNS[type(node)]} ".join(map(self._operand, x.parts_of(node)))
            case x.Same() | x.Count() | x.Apply() | x.If() | x.Pick() | x.Computed():
                raise AssertionError(f"{node} has not been restated over features")
        assert_never(node)

    def _operand(self, node: x.Expression) -> str:
        is_whole = isinstance(node, x.Not) or not x.parts_of(node)
        return self._text(node) if is_whole else f"({self._text(node)})"


def _is_linear(node: x.Expression) -> bool:
    products = (part for part in x.walk(node) if isinstance(part, x.Times | x.Over))
    return not any(
        x.variables_in(p.right) and (isinstance(p, x.Over) or x.variables_in(p.left)) for p in products
    )


def _has(variable: Variable, value: str, number: str) -> bool:
    if value == NOT_APPLICABLE:
        return False
    if number != "price":
        return number in variable.about(value).numbers
    price = variable.about(value).price
    return price != ON_REQUEST and (price is not None or variable.price_per_unit is not None)


def _sum(terms: list[x.Quantity]) -> x.Amount:
    return terms[0] if len(terms) == 1 else x.Sum(tuple(terms))
