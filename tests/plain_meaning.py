"""What rules mean, said plainly: the oracle for the compiler, the evaluator and the solver."""

import math
from collections.abc import Mapping
from fractions import Fraction

from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Constraint, Table
from engine.knowledge.variables import Variable


def obeys(constraint: Constraint, variables: Mapping[str, Variable], product: Mapping[str, str]) -> bool:
    """`product` gives a value to every variable of the constraint."""
    if isinstance(constraint, Table):
        return bool(constraint.fitting(product).any()) == constraint.allowed
    return holds(constraint.expression, variables, product)


def holds(condition: x.Condition, variables: Mapping[str, Variable], product: Mapping[str, str]) -> bool:
    match condition:
        case x.Is(variable, values):
            return product[variable] in values
        case x.Same(left, right):
            return product[left] == product[right]
        case x.Not(operand):
            return not holds(operand, variables, product)
        case x.And(operands):
            return all(holds(operand, variables, product) for operand in operands)
        case x.Or(operands):
            return any(holds(operand, variables, product) for operand in operands)
        case x.Implies(left, right):
            return not holds(left, variables, product) or holds(right, variables, product)
        case x.Iff(left, right):
            return holds(left, variables, product) == holds(right, variables, product)
    try:
        sides = amount(condition.left, variables, product), amount(condition.right, variables, product)
    except ZeroDivisionError:
        return False
    return (condition.relation in ("=", "!=") or None not in sides) and x.RELATIONS[condition.relation](
        *sides
    )


def amount(node: x.Amount, variables: Mapping[str, Variable], product: Mapping[str, str]) -> Fraction | None:
    """None stands for `n/a`, which a product or quotient passes on and a sum leaves out."""

    def total(terms: tuple[x.Amount, ...]) -> Fraction:
        return Fraction(sum(amount(term, variables, product) or 0 for term in terms))

    match node:
        case x.Number(value):
            return Fraction(value)
        case x.Quantity(variable, name):
            return variables[variable].number(product[variable], name)
        case x.Total(name, holders):
            return total(tuple(x.Quantity(variable, name) for variable in holders))
        case x.Count(operands):
            return Fraction(sum(holds(operand, variables, product) for operand in operands))
        case x.Sum(added, subtracted):
            return total(added) - total(subtracted)
        case x.If(condition, then, otherwise):
            return amount(then if holds(condition, variables, product) else otherwise, variables, product)
        case x.Computed(_, formula, condition):
            return amount(formula, variables, product) if holds(condition, variables, product) else None
        case x.Pick(numbers, place):
            return Fraction(numbers[int(amount(place, variables, product))])
        case x.Apply(function, operands):
            numbers = [amount(operand, variables, product) for operand in operands]
            return None if None in numbers else applied(function, *numbers)
    left, right = amount(node.left, variables, product), amount(node.right, variables, product)
    if left is None or right is None:
        return None
    return left * right if isinstance(node, x.Times) else left / right


def applied(function, number, *others):
    if function in ("min", "max", "abs"):
        return {"min": min, "max": max, "abs": abs}[function](number, *others)
    step = others[0] if others else 1
    steps = number / step
    nearest = math.floor(abs(steps) + Fraction(1, 2)) * (1 if steps >= 0 else -1)
    return Fraction({"ceil": math.ceil(steps), "floor": math.floor(steps), "round": nearest}[function] * step)
