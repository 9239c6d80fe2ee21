"""What every reader checks, whatever the format: sizes, numbers, ids and the nesting of groups."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from engine.base import limits
from engine.base.errors import InputError
from engine.knowledge.structure import PREFIXES
from engine.knowledge.variables import Group, Variable


def check_size(variables: Mapping[str, Variable]) -> None:
    limits.within(len(variables), limits.VARIABLES, "variables")
    limits.within(sum(len(variable.values) for variable in variables.values()), limits.VALUES, "values")


def check_constraint_id(name: str) -> None:
    if name.startswith(PREFIXES):
        prefix = name.partition(":")[0]
        raise InputError(f'ids that begin with "{prefix}:" are kept for the rules that Kitwright derives')


def checked_number(written: str | int | Decimal) -> Decimal:
    try:
        number = Decimal(written)
    except ArithmeticError:
        raise InputError(f'"{str(written)[:40]}" is not a number') from None
    if not number.is_finite():
        raise InputError(f'"{str(written)[:40]}" is not a finite number')
    # Two less, so that with a sign and a point it still fits into a rule.
    digits = max(number.adjusted() + 1, 1) + max(-int(number.as_tuple().exponent), 0)
    limits.within(digits, limits.NUMBER_DIGITS, "digits in a number")
    return number


def misplaced_groups(
    groups: Mapping[str, Group], variables: Mapping[str, Variable]
) -> Iterator[tuple[str, InputError]]:
    """The groups that lie inside themselves or too deep: one for each such fault."""
    depths = {"": 0}
    for name in groups:
        chain: dict[str, None] = {}
        while name not in depths and name not in chain:
            chain[name] = None
            group = groups[name]
            name = group.parent or (variables[group.owner].group if group.owner else "")
        if name in chain:
            mend = "Change its parent, or the group of its owner."
            yield name, InputError(f'the group "{name}" lies inside itself', mend=mend)
        for depth, inner in enumerate(reversed(chain), depths.get(name, 0) + 1):
            depths[inner] = depth % (limits.GROUP_NESTING + 1)
            if not depths[inner]:
                cause = f"groups nest more than {limits.GROUP_NESTING} deep, which is Kitwright's limit"
                yield inner, InputError(cause)
