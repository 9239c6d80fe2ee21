"""The pass that says what `n/a` and a division by zero mean. Nothing else in Kitwright does.

A product, quotient or function of `n/a` is `n/a`, and a sum leaves it out. `n/a` equals itself and nothing
else, and is neither above nor below anything. A comparison that divides by zero is false.

After the pass these cases are conditions beside each comparison, so arithmetic always has a result: what does
not apply counts as 0, and so does a quotient by 0. Computed values are written out on the way.
"""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple, assert_never

from engine.knowledge.language import expressions as x
from engine.knowledge.variables import NOT_APPLICABLE, Variable


class Guarded(NamedTuple):
    """An amount that always has a value, and the cases in which that value means nothing."""

    value: x.Amount
    is_missing: x.Condition = x.FALSE
    divides_by_zero: x.Condition = x.FALSE


def guard_undefined(condition: x.Condition, variables: Mapping[str, Variable]) -> x.Condition:
    return x.rewritten(condition, partial(_comparison, variables=variables))


def guarded_amount(amount: x.Amount, variables: Mapping[str, Variable]) -> Guarded:
    return _amount(x.rewritten(amount, partial(_comparison, variables=variables)), variables)


def _comparison(node: x.Expression, variables: Mapping[str, Variable]) -> x.Expression:
    if not isinstance(node, x.Compare):
        return node
    left, right = _amount(node.left, variables), _amount(node.right, variables)
    guards = [x.negation(left.divides_by_zero), x.negation(right.divides_by_zero)]
    test: x.Condition = x.Compare(node.relation, left.value, right.value)
    if node.relation == "<=" and node.left == node.right:
        test = x.TRUE
    if node.relation not in ("=", "!="):
        return x.all_of([*guards, x.negation(left.is_missing), x.negation(right.is_missing), test])
    if left.is_missing is x.FALSE or right.is_missing is x.FALSE:
        both_or_neither = x.negation(x.any_of([left.is_missing, right.is_missing]))
    else:
        both_or_neither = x.Iff(left.is_missing, right.is_missing)
    if node.relation == "=":
        return x.all_of([*guards, both_or_neither, test])
    return x.all_of([*guards, x.any_of([x.negation(both_or_neither), test])])


def _amount(node: x.Amount, variables: Mapping[str, Variable]) -> Guarded:
    """The comparisons inside the amount are guarded already."""
    if isinstance(node, x.Apply) and node.function not in ("min", "max") and len(node.operands) == 2:
        number, step = node.operands
        node = x.Times(x.Apply(node.function, (x.Over(number, step),)), step)
    parts = [_amount(part, variables) for part in x.parts_of(node) if isinstance(part, x.Amount)]
    values = tuple(part.value for part in parts)
    is_missing = x.any_of(part.is_missing for part in parts)
    divides = x.any_of(part.divides_by_zero for part in parts)
    match node:
        case x.Number() | x.Total() | x.Count():
            return Guarded(node)
        case x.Quantity(name):
            may_be_missing = NOT_APPLICABLE in variables[name].values
            return Guarded(node, x.Is(name, (NOT_APPLICABLE,)) if may_be_missing else x.FALSE)
        case x.Sum(added):
            return Guarded(x.Sum(values[: len(added)], values[len(added) :]), x.FALSE, divides)
        case x.Times():
            return Guarded(x.Times(*values), is_missing, divides)
        case x.Over():
            if not (isinstance(values[1], x.Number) and values[1].value):
                by_zero = x.all_of([x.negation(is_missing), x.Compare("=", values[1], x.ZERO)])
                divides = x.any_of([divides, by_zero])
            return Guarded(x.Over(*values), is_missing, divides)
        case x.Apply(function):
            applied = Guarded(x.Apply(function, values), x.FALSE, divides)
            return _either(is_missing, Guarded(x.ZERO, x.TRUE, divides), applied)
        case x.Pick(numbers):
            return Guarded(x.Pick(numbers, *values))
        case x.If(condition):
            return _either(condition, *parts)
        case x.Computed(condition=condition):
            return _either(condition, parts[0], Guarded(x.ZERO, x.TRUE))
    assert_never(node)


def _either(condition: x.Condition, then: Guarded, otherwise: Guarded) -> Guarded:
    if condition is x.TRUE or condition is x.FALSE:
        return then if condition is x.TRUE else otherwise

    def case(first: x.Condition, second: x.Condition) -> x.Condition:
        return x.any_of([x.all_of([condition, first]), x.all_of([x.negation(condition), second])])

    repeats = isinstance(then.value, x.If) and then.value.condition == condition
    return Guarded(
        x.If(
            condition,
            then.value.then if repeats and isinstance(then.value, x.If) else then.value,
            otherwise.value,
        ),
        case(then.is_missing, otherwise.is_missing),
        case(then.divides_by_zero, otherwise.divides_by_zero),
    )
