"""The pass that says what `n/a` and a division by zero mean. Nothing else in Kitwright does.

A product or quotient with `n/a` is `n/a`, and a sum leaves it out. `n/a` equals itself and nothing else, and
is neither above nor below anything. A comparison that divides by zero is false.

After the pass these cases are conditions beside each comparison, so arithmetic always has a result: a
variable that does not apply counts as 0, and so does a quotient by 0.
"""

from collections.abc import Iterator, Mapping
from typing import assert_never

from engine.knowledge.language import expressions as x
from engine.knowledge.variables import NOT_APPLICABLE, Variable


def guard_undefined(condition: x.Condition, variables: Mapping[str, Variable]) -> x.Condition:
    return x.rewritten(
        condition, lambda node: _guarded(node, variables) if isinstance(node, x.Compare) else node
    )


def _guarded(node: x.Compare, variables: Mapping[str, Variable]) -> x.Condition:
    sides = node.left, node.right
    guards = [x.negation(case) for side in sides for case in _zero_divisions(side, variables)]
    no_left, no_right = (_missing(side, variables) for side in sides)
    if node.relation not in ("=", "!="):
        return x.all_of([*guards, x.negation(no_left), x.negation(no_right), node])
    if no_left is x.FALSE or no_right is x.FALSE:
        both_or_neither = x.negation(x.any_of([no_left, no_right]))
    else:
        both_or_neither = x.Iff(no_left, no_right)
    if node.relation == "=":
        return x.all_of([*guards, both_or_neither, node])
    return x.all_of([*guards, x.any_of([x.negation(both_or_neither), node])])


def _missing(node: x.Amount, variables: Mapping[str, Variable]) -> x.Condition:
    """When the amount is `n/a`."""
    match node:
        case x.Quantity(name):
            return x.Is(name, (NOT_APPLICABLE,)) if NOT_APPLICABLE in variables[name].values else x.FALSE
        case x.Times(left, right) | x.Over(left, right):
            return x.any_of([_missing(left, variables), _missing(right, variables)])
        case x.Number() | x.Total() | x.Count() | x.Sum():
            return x.FALSE
    assert_never(node)


def _zero_divisions(node: x.Amount, variables: Mapping[str, Variable]) -> Iterator[x.Condition]:
    if isinstance(node, x.Over) and not (isinstance(node.right, x.Number) and node.right.value):
        yield x.all_of([x.negation(_missing(node, variables)), x.Compare("=", node.right, x.ZERO)])
    for part in x.parts_of(node):
        if isinstance(part, x.Amount):
            yield from _zero_divisions(part, variables)
