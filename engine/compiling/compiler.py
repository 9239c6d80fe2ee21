"""Runs the passes over a knowledge base's constraints."""

from collections.abc import Mapping
from dataclasses import replace

from engine.compiling.lookups import Lookups
from engine.compiling.problem import Problem
from engine.compiling.source_map import SourceMap
from engine.compiling.totals import spell_out_totals
from engine.compiling.undefined import Guarded, guard_undefined, guarded_amount
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Constraint, Table
from engine.knowledge.variables import Variable


def compiled(kb: KnowledgeBase) -> Problem:
    """The flat problem whose solutions are the knowledge base's valid products."""
    return Problem(
        kb.layout,
        frozenset(name for name, variable in kb.variables.items() if variable.is_numeric),
        {name: flat_constraint(each, kb.variables) for name, each in kb.constraints.items()},
        Lookups(kb.variables),
        SourceMap(kb),
    )


def flat_constraint(constraint: Constraint, variables: Mapping[str, Variable]) -> Constraint:
    if isinstance(constraint, Table):
        return constraint
    flat = flat_condition(constraint.expression, variables)
    return constraint if flat is constraint.expression else replace(constraint, expression=flat)


def flat_condition(condition: x.Condition, variables: Mapping[str, Variable]) -> x.Condition:
    if x.is_boolean(condition):
        return condition
    return guard_undefined(spell_out_totals(condition), variables)


def flat_amount(amount: x.Amount, variables: Mapping[str, Variable]) -> Guarded:
    return guarded_amount(spell_out_totals(amount), variables)
