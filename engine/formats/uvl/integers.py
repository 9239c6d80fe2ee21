"""UVL's Integer features, which become ranges where constraints bound them on both sides."""

from collections.abc import Iterator
from decimal import Decimal
from math import ceil, floor

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.feature_tree import Feature, FeatureTree
from engine.knowledge.language import expressions as x
from engine.knowledge.variables import Range

UNTIL_BOUNDED = Range(Decimal(0), Decimal(0))
"""What an Integer feature ranges over while the constraints are still being read."""

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def bound_integers(tree: FeatureTree) -> None:
    """Gives each Integer feature its range, or raises `InputError`."""
    integers = [feature for feature in tree.features.values() if feature.span]
    limits = [each for rule in tree.rules.values() for each in _limits(rule.expression)] if integers else []
    for feature in integers:
        own = [(relation, number) for name, relation, number in limits if name == feature.name]
        lower = [floor(n) + 1 if r == ">" else ceil(n) for r, n in own if r in (">", ">=", "=")]
        upper = [ceil(n) - 1 if r == "<" else floor(n) for r, n in own if r in ("<", "<=", "=")]
        try:
            if not (lower and upper):
                mend = tr("Bound it on both sides, as in {name} >= 1 & {name} <= 10.", name=feature.name)
                raise InputError(tr("is an unbounded integer, which is not supported"), mend=mend)
            if not _is_always_there(feature) or not feature.is_leaf or feature.numbers or feature.price:
                mend = tr("Make it mandatory up to the root, without features or numbers of its own.")
                raise InputError(tr("is also something to select, which is not supported"), mend=mend)
            # Bounds that contradict each other are left to the constraints, which then say why.
            feature.span = Range(Decimal(max(lower)), Decimal(max(min(upper), *lower)))
        except InputError as error:
            error.cause = tr('the Integer feature "{name}" {cause}', name=feature.name, cause=error.cause)
            raise error.at(line=feature.line) from None


def _is_always_there(feature: Feature) -> bool:
    return feature.mandatory and (feature.parent is None or _is_always_there(feature.parent))


def _limits(condition: x.Condition) -> Iterator[tuple[str, str, Decimal]]:
    """The comparisons of a feature with a number that the condition demands in any case."""
    for part in condition.operands if isinstance(condition, x.And) else (condition,):
        match part:
            case x.Compare(relation, x.Quantity(name, ""), x.Number(number)):
                yield name, relation, number
            case x.Compare(relation, x.Number(number), x.Quantity(name, "")):
                yield name, _MIRRORED[relation], number
