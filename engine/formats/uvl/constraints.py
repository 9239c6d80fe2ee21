"""Reads UVL's constraints, without recursion: exporters bracket chains of thousands of operators."""

from collections import deque
from dataclasses import dataclass
from decimal import Decimal
from typing import cast

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.formats.feature_tree import FeatureTree, check_nesting, number_name
from engine.formats.uvl.tokens import TokenLine
from engine.knowledge.language import expressions as x
from engine.knowledge.language.scope import Scope

_RELATIONS = ("==", "!=", "<", "<=", ">", ">=")
_STRENGTH = {
    "<=>": 1,
    "=>": 2,
    "|": 3,
    "&": 4,
    **dict.fromkeys(_RELATIONS, 6),
    "+": 7,
    "-": 7,
    "*": 8,
    "/": 8,
}
_BEFORE = {"(": 0, "!": 5, "minus": 9}
_WAITING = _STRENGTH | _BEFORE


@dataclass(slots=True)
class _Run:
    """A chain of `&`, of `|`, or of `+` and `-`, which may still grow."""

    sign: str
    parts: deque[x.Expression]
    subtracted: list[x.Amount]


_Operand = tuple[x.Expression | _Run, int]  # with its depth


class ConstraintReader:
    def __init__(self, tree: FeatureTree, scope: Scope) -> None:
        self.tree, self.scope = tree, scope
        self.selected = {
            name: x.Quantity(name) if feature.span else x.Is(name) for name, feature in tree.features.items()
        }
        self.prefix = ""
        self.summed = 0

    def read(self, line: TokenLine, prefix: str) -> x.Condition:
        """`prefix` is what the names of an imported model begin with."""
        self.prefix = prefix
        operands: list[_Operand] = []
        waiting: list[str] = []
        while True:
            while line.next in ("(", "!", "-"):
                waiting.append("minus" if (sign := line.take()) == "-" else sign)
            operands.append((self._primary(line), 1))
            while line.next == ")":
                _reduce(operands, waiting, 1)
                if not waiting:
                    raise InputError(tr("this bracket was never opened"))
                waiting.pop()
                line.take()
            _reduce(operands, waiting, _STRENGTH.get(line.next, 1))
            if line.next not in _STRENGTH:
                break
            waiting.append(line.take())
        if line.next or waiting:
            raise line.unexpected(
                '")"' if waiting else tr("an operator"), tr("UVL's are ! & | => <=> == != < > + - * /.")
            )
        return _condition(operands[0])

    def _primary(self, line: TokenLine) -> x.Expression:
        if line.at_number():
            return x.Number(line.decimal())
        if len(line.next) > 1 and line.next[0] == "'":
            raise InputError(tr("comparing text, as with {next}, is not supported", next=line.next[:60]))
        written = ".".join(path := line.path())
        if line.next == "(":
            return self._function(written, line)
        name = self.prefix + written
        if name in self.selected:
            return self.selected[name]
        for cut in range(min(len(path), 2 * limits.GROUP_NESTING) - 1, 0, -1):
            if (owner := self.prefix + ".".join(path[:cut])) in self.selected:
                return self._attribute(owner, ".".join(path[cut:]))
        if written in ("true", "false"):
            return x.TRUE if written == "true" else x.FALSE
        raise InputError(
            tr('there is no feature "{written}"', written=written), mend=did_you_mean(name, self.selected)
        )

    def _attribute(self, owner: str, attribute: str) -> x.Quantity:
        variable, name = self.scope.variables[owner], number_name(attribute)
        if not name or not variable.has_number(name):
            mend = did_you_mean(name, Scope({owner: variable}).totals)
            raise InputError(
                tr('"{owner}" has no numeric attribute "{attribute}"', owner=owner, attribute=attribute),
                mend=mend,
            )
        return x.Quantity(owner, name)

    def _function(self, function: str, line: TokenLine) -> x.Amount:
        if function not in ("sum", "avg"):
            raise InputError(
                tr('the function "{function}" is not supported', function=function),
                mend=tr("Kitwright has sum and avg."),
            )
        line.expect("(")
        attribute, top = ".".join(line.path()), ""
        if line.accept(","):
            top = ".".join(line.path())
            if self.prefix + top not in self.selected:
                attribute, top = top, attribute
            if self.prefix + top not in self.selected:
                raise InputError(
                    tr('neither "{top}" nor "{attribute}" is a feature', top=top, attribute=attribute)
                )
        line.expect(")")
        name = number_name(attribute)
        if name not in self.scope.totals:
            mend = did_you_mean(name, self.scope.totals)
            raise InputError(
                tr('no feature has a numeric attribute "{attribute}"', attribute=attribute), mend=mend
            )
        everywhere, features = self.scope.totals[name], self.tree.features
        self.summed += len(everywhere.variables)
        limits.within(self.summed, limits.ARITHMETIC_EXPANSION, tr("terms in sums"))
        holders = [holder for holder in everywhere.variables if holder.startswith(self.prefix)]
        if top:
            holders = [holder for holder in holders if features[holder].lies_in(features[self.prefix + top])]
        total: x.Amount = everywhere
        if len(holders) < len(everywhere.variables):
            total = x.Sum(tuple(x.Quantity(holder, name) for holder in holders))
        return total if function == "sum" else x.Over(total, x.Count(tuple(map(x.Is, holders))))


def _reduce(operands: list[_Operand], waiting: list[str], weakest: int) -> None:
    while waiting and _WAITING[waiting[-1]] >= weakest:
        sign, right = waiting.pop(), operands.pop()
        operands.append(_negated(sign, right) if sign in _BEFORE else _joined(sign, operands.pop(), right))
        check_nesting(operands[-1][1])


def _negated(sign: str, operand: _Operand) -> _Operand:
    if sign == "!":
        return x.Not(_condition(operand)), operand[1] + 1
    amount = _amount(operand)
    if isinstance(amount, x.Number):
        return x.Number(amount.value.copy_negate()), 1
    return x.Times(x.Number(Decimal(-1)), amount), operand[1] + 1


def _joined(sign: str, left: _Operand, right: _Operand) -> _Operand:
    if sign in ("&", "|"):
        (first, depth), (second, other_depth) = _as_run(sign, left), _as_run(sign, right)
        if len(first.parts) < len(second.parts):
            second.parts.extendleft(reversed(first.parts))
            return second, max(depth, other_depth)
        first.parts += second.parts
        return first, max(depth, other_depth)
    if sign in ("+", "-"):
        run, depth = _as_run("+", left)
        (run.parts if sign == "+" else run.subtracted).append(_amount(right))
        return run, max(depth, right[1] + 1)
    depth = max(left[1], right[1]) + 1
    if sign in ("=>", "<=>"):
        return (x.Implies if sign == "=>" else x.Iff)(_condition(left), _condition(right)), depth
    if sign in ("*", "/"):
        return (x.Times if sign == "*" else x.Over)(_amount(left), _amount(right)), depth
    return x.Compare(cast(x.Relation, sign.replace("==", "=")), _amount(left), _amount(right)), depth


def _as_run(sign: str, operand: _Operand) -> tuple[_Run, int]:
    node, depth = operand
    if isinstance(node, _Run) and node.sign == sign:
        return node, depth
    return _Run(sign, deque([_amount(operand) if sign == "+" else _condition(operand)]), []), depth + 1


def _condition(operand: _Operand) -> x.Condition:
    node = operand[0]
    if isinstance(node, _Run) and node.sign != "+":
        return (x.And if node.sign == "&" else x.Or)(cast(tuple[x.Condition, ...], tuple(node.parts)))
    if isinstance(node, x.Condition):
        return node
    raise InputError(
        tr("a number stands where a condition should"), mend=tr("Compare it with another number.")
    )


def _amount(operand: _Operand) -> x.Amount:
    node = operand[0]
    if isinstance(node, _Run) and node.sign == "+":
        return x.Sum(cast(tuple[x.Amount, ...], tuple(node.parts)), tuple(node.subtracted))
    if isinstance(node, x.Amount):
        return node
    subject = (
        tr('the feature "{variable}"', variable=node.variable)
        if isinstance(node, x.Is)
        else tr("a condition")
    )
    raise InputError(
        tr("{subject} stands where a number should", subject=subject),
        mend=tr("Calculate with attributes: A.price."),
    )
