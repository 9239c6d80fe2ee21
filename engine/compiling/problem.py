"""The flat problem: all that the reasoner knows of a product."""

from collections.abc import Mapping
from dataclasses import dataclass

from engine.compiling.lookups import Lookups
from engine.compiling.source_map import SourceMap
from engine.knowledge.language import expressions as x
from engine.knowledge.layout import Layout
from engine.knowledge.rules import Constraint


@dataclass(frozen=True, eq=False)
class Problem:
    """Variables with finitely many values, and constraints whose arithmetic always has a result."""

    layout: Layout
    numeric: frozenset[str]  # the variables whose values are numbers
    constraints: Mapping[str, Constraint]
    lookups: Lookups
    source: SourceMap


def not_flat(node: x.Total | x.Computed) -> AssertionError:
    """Ends a `match` over a flat tree. It takes only the nodes that the passes remove, so that the type
    check fails for any other node that the `match` leaves out.
    """
    return AssertionError(f"{node} has not been compiled")
