"""The pass that drops a rounding which can change nothing, as that of a charge in whole cents."""

from fractions import Fraction
from functools import partial, reduce
from math import gcd, lcm

from engine.compiling.lookups import Lookups
from engine.compiling.problem import not_flat
from engine.knowledge.language import expressions as x


def without_idle_rounding(amount: x.Amount, lookups: Lookups) -> x.Amount:
    """`amount` is flat."""
    return x.rewritten(amount, partial(_unrounded, lookups=lookups))


def _unrounded(node: x.Expression, lookups: Lookups) -> x.Expression:
    if isinstance(node, x.Apply) and node.function in ("round", "ceil", "floor"):
        grain = _grain(node.operands[0], lookups)
        if grain is not None and grain.denominator == 1:
            return node.operands[0]
    return node


def _grain(node: x.Amount, lookups: Lookups) -> Fraction | None:
    """A number of which the amount is always a multiple, if one is known."""
    found = [_grain(part, lookups) for part in x.parts_of(node) if isinstance(part, x.Amount)]
    parts = [grain for grain in found if grain is not None]
    if len(parts) < len(found):
        return None
    match node:
        case x.Number(value):
            return abs(Fraction(value))
        case x.Quantity():
            above, below = lookups.numbers(node)
            return Fraction(gcd(*above.tolist()), below)
        case x.Count() | x.Apply("round" | "ceil" | "floor"):
            return Fraction(1)
        case x.Sum() | x.If() | x.Apply():
            return reduce(_common, parts, Fraction(0))
        case x.Pick(numbers):
            return reduce(_common, map(Fraction, numbers))
        case x.Times():
            return parts[0] * parts[1]
        case x.Over():
            return parts[0] / parts[1] if isinstance(node.right, x.Number) and parts[1] else None
    raise not_flat(node)


def _common(a: Fraction, b: Fraction) -> Fraction:
    return Fraction(gcd(a.numerator, b.numerator), lcm(a.denominator, b.denominator))
