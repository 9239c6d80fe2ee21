"""What every reader checks, whatever the format: sizes, numbers, ids and the nesting of groups."""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.knowledge.structure import PREFIXES
from engine.knowledge.variables import Group, Variable


def check_size(variables: Mapping[str, Variable]) -> None:
    limits.within(len(variables), limits.VARIABLES, tr("variables"))
    limits.within(sum(len(variable.values) for variable in variables.values()), limits.VALUES, tr("values"))


def check_constraint_id(name: str) -> None:
    if name.startswith(PREFIXES):
        prefix = name.partition(":")[0]
        raise InputError(
            tr('ids that begin with "{prefix}:" are kept for the rules that Kitwright derives', prefix=prefix)
        )


def checked_number(written: str | int | Decimal) -> Decimal:
    try:
        number = Decimal(written)
    except ArithmeticError:
        raise InputError(tr('"{written}" is not a number', written=str(written)[:40])) from None
    if not number.is_finite():
        raise InputError(tr('"{written}" is not a finite number', written=str(written)[:40]))
    # Two less, so that with a sign and a point it still fits into a rule.
    digits = max(number.adjusted() + 1, 1) + max(-int(number.as_tuple().exponent), 0)
    limits.within(digits, limits.NUMBER_DIGITS, tr("digits in a number"))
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
            mend = tr("Change its parent, or the group of its owner.")
            yield name, InputError(tr('the group "{name}" lies inside itself', name=name), mend=mend)
        for depth, inner in enumerate(reversed(chain), depths.get(name, 0) + 1):
            depths[inner] = depth % (limits.GROUP_NESTING + 1)
            if not depths[inner]:
                cause = tr(
                    "groups nest more than {group_nesting} deep, which is Kitwright's limit",
                    group_nesting=limits.GROUP_NESTING,
                )
                yield inner, InputError(cause)
