"""A syntax tree as text: in the rule language, or in prose where the modeller wrote no sentence."""

from collections.abc import Mapping
from typing import assert_never

from engine.base.messages import later, tr
from engine.knowledge.language import expressions as x
from engine.knowledge.language.tokens import quoted, spelt_name, spelt_value
from engine.knowledge.rules import Constraint, Table
from engine.knowledge.variables import NOT_APPLICABLE, YES, Variable
from engine.text.wording import capitalised, listed

_IFF, _IMPLIES, _OR, _AND, _NOT, _COMPARE, _SUM, _PRODUCT, _ATOM = range(9)
_LONGEST_PROSE = 400
_RELATIONS = {
    "=": later("{left} is {right}"),
    "!=": later("{left} is not {right}"),
    "<": later("{left} is below {right}"),
    "<=": later("{left} is at most {right}"),
    ">": later("{left} is above {right}"),
    ">=": later("{left} is at least {right}"),
}


def source(expression: x.Expression, variables: Mapping[str, Variable]) -> str:
    """Text that parses to an expression of the same meaning."""
    return _Source(variables).text(expression)


def prose(expression: x.Expression, variables: Mapping[str, Variable]) -> str:
    text = _Prose(variables).text(expression)
    return text if len(text) <= _LONGEST_PROSE else f"{text[:_LONGEST_PROSE].rstrip()} …"


def sentence(constraint: Constraint, variables: Mapping[str, Variable]) -> str:
    """The modeller's sentence, or else a generated one."""
    if constraint.text:
        return constraint.text
    if isinstance(constraint, Table):
        columns = listed(variables[name].title for name in constraint.variables)
        form = later('The table "{table}" forbids some combinations of {columns}.')
        if constraint.allowed:
            form = later('The table "{table}" allows only some combinations of {columns}.')
        return tr(form, table=constraint.id, columns=columns)
    text = prose(constraint.expression, variables)
    is_if = isinstance(constraint.expression, x.Implies)
    return f"{capitalised(text)}." if is_if else tr("It must hold that {text}.", text=text)


class _Source:
    def __init__(self, variables: Mapping[str, Variable]) -> None:
        self.variables = variables

    def text(self, node: x.Expression, needed: int = _IFF) -> str:
        text, strength = self.bare(node)
        return text if strength >= needed else f"({text})"

    def name(self, variable: str) -> str:
        return spelt_name(variable)

    def keyword(self, word: str) -> str:
        return word

    def test(self, node: x.Is, holds: bool) -> tuple[str, int]:
        name = self.name(node.variable)
        if node.values == (YES,) and self.variables[node.variable].kind == "yes/no":
            return (name, _ATOM) if holds else (f"not {name}", _NOT)
        values = [quoted(v) if v in self.variables else spelt_value(v) for v in node.values]
        if len(values) == 1:
            return f"{name} {'=' if holds else '!='} {values[0]}", _COMPARE
        return f"{name} {'in' if holds else 'not in'} {{{', '.join(values)}}}", _COMPARE

    def bare(self, node: x.Expression) -> tuple[str, int]:
        text = self.text
        match node:
            case x.And(()) | x.Not(x.Is(values=())):
                return "1 = 1" if "true" in self.variables else "true", _COMPARE
            case x.Or(()) | x.Is(values=()):
                return "1 = 0" if "false" in self.variables else "false", _COMPARE
            case x.Is():
                return self.test(node, True)
            case x.Not(x.Is() as test):
                return self.test(test, False)
            case x.Not(operand):
                return f"{self.keyword('not')} {text(operand, _ATOM)}", _NOT
            case x.And((operand,)) | x.Or((operand,)):
                return self.bare(operand)
            case x.And(operands):
                return f" {self.keyword('and')} ".join(text(operand, _NOT) for operand in operands), _AND
            case x.Or(operands):
                return f" {self.keyword('or')} ".join(text(operand, _NOT) for operand in operands), _OR
            case x.Implies(left, right):
                return f"{text(left, _OR)} -> {text(right, _OR)}", _IMPLIES
            case x.Iff(left, right):
                return f"{text(left, _OR)} <-> {text(right, _OR)}", _IFF
            case x.Same(left, right):
                clashes = right in self.variables[left].values
                other = f"`{right.replace('`', '``')}`" if clashes else self.name(right)
                return f"{self.name(left)} = {other}", _COMPARE
            case x.Compare(relation, left, right):
                sides = [text(side, _SUM) for side in (left, right)]
                if relation in ("=", "!=") and all(map(_is_word, (left, right))):
                    sides[0] = f"1 * {sides[0]}"  # else it would compare spellings, not numbers
                return f" {relation} ".join(sides), _COMPARE
        return self.amount(node)

    def amount(self, node: x.Amount) -> tuple[str, int]:
        text = self.text
        match node:
            case x.Number(value):
                return f"{value:f}", _ATOM
            case x.Quantity(variable, name):
                return self.name(variable) + (f".{spelt_name(name)}" if name else ""), _ATOM
            case x.Total(name, variables):
                return f"sum({spelt_name(name)})" if variables else "(0 + 0)", _ATOM
            case x.Count(operands):
                return f"count({', '.join(map(text, operands or (x.FALSE,)))})", _ATOM
            case x.Sum(added, subtracted):
                # A sum of one term is not that term: where the term does not apply, the sum is 0.
                terms = [text(term, _PRODUCT) for term in added] or ["0"]
                terms += ["0"] * (len(terms) + len(subtracted) == 1)
                return " - ".join([" + ".join(terms), *(text(t, _PRODUCT) for t in subtracted)]), _SUM
            case x.Times(left, right) | x.Over(left, right):
                sign = "*" if isinstance(node, x.Times) else "/"
                return f"{text(left, _PRODUCT)} {sign} {text(right, _ATOM)}", _PRODUCT
            case x.Apply(function, operands):
                return f"{function}({', '.join(map(text, operands))})", _ATOM
            case x.If():
                return f"if({', '.join(map(text, x.parts_of(node)))})", _ATOM
            case x.Computed(name):
                return name if node == x.NOTHING else spelt_name(name), _ATOM
            case x.Pick():
                raise AssertionError("a grid is printed by its name")
        assert_never(node)


def _is_word(amount: x.Amount) -> bool:
    return isinstance(amount, x.Number) or (isinstance(amount, x.Quantity) and not amount.name)


class _Prose(_Source):
    def name(self, variable: str) -> str:
        return self.variables[variable].title

    def keyword(self, word: str) -> str:
        return {"and": tr("and"), "or": tr("or"), "not": tr("not")}[word]

    def test(self, node: x.Is, holds: bool) -> tuple[str, int]:
        variable = self.variables[node.variable]
        numbers = tuple(value for value in variable.values if value != NOT_APPLICABLE)
        if variable.range and len(node.values) > 1 and node.values == numbers[-len(node.values) :]:
            least = variable.spoken(node.values[0])
            form = _RELATIONS[">=" if holds else "<"]
            return tr(form, left=variable.title, right=least), _COMPARE
        yes_no = node.values == (YES,)
        values = tr("selected") if yes_no else listed(map(variable.spoken, node.values), word="or")
        form = later("{variable} is {values}") if holds else later("{variable} is not {values}")
        return tr(form, variable=variable.title, values=values), _COMPARE

    def bare(self, node: x.Expression) -> tuple[str, int]:
        match node:
            case x.Implies(left, right):
                return tr(
                    "if {left}, then {right}", left=self.text(left, _OR), right=self.text(right, _OR)
                ), _IMPLIES
            case x.Iff(left, right):
                return tr(
                    "{left} exactly when {right}", left=self.text(left, _OR), right=self.text(right, _OR)
                ), _IFF
            case x.Compare(relation, left, right):
                return tr(
                    _RELATIONS[relation], left=self.text(left, _SUM), right=self.text(right, _SUM)
                ), _COMPARE
        return super().bare(node)
