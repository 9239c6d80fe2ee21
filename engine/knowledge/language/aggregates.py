"""Sums, extremes and differences over instances, written out in the plain nodes of the language."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import combinations
from typing import Literal

from engine.base import limits
from engine.base.messages import tr
from engine.knowledge.language import expressions as x
from engine.knowledge.variables import NOT_APPLICABLE, Variable

_BEYOND = Decimal(10) ** (limits.NUMBER_DIGITS - 1)  # stands for infinity

Counted = tuple[x.Condition, x.Amount]
"""An amount, and when it takes part."""


def has_number(amount: x.Amount) -> x.Condition:
    return x.Compare("<=", amount, amount)  # false only for what is no number


def total(terms: Sequence[Counted]) -> x.Amount:
    return x.Sum(tuple(x.only_if(counts, amount, x.ZERO) for counts, amount in terms))


def extreme(function: Literal["min", "max"], terms: Sequence[Counted]) -> x.Amount:
    """Of no term at all, it lies beyond every number."""
    neutral = x.Number(_BEYOND if function == "min" else -_BEYOND)
    return x.Apply(function, (neutral, *(x.only_if(counts, amount, neutral) for counts, amount in terms)))


def distinct_amounts(terms: Sequence[Counted]) -> x.Condition:
    limits.within(len(terms) ** 2 * 10, limits.ARITHMETIC_EXPANSION, tr("combinations in one calculation"))
    return x.all_of(
        x.Implies(x.all_of([counts, other_counts, has_number(amount)]), x.Compare("!=", amount, other))
        for (counts, amount), (other_counts, other) in combinations(terms, 2)
    )


def distinct_values(
    terms: Sequence[tuple[x.Condition, str]], variables: Mapping[str, Variable]
) -> x.Condition:
    """No value is taken twice, but for `n/a`.

    That as many values are in use as variables apply follows from it, but a solver would be slow to see it.
    """
    size = sum(len(variables[name].values) for _counts, name in terms)
    limits.within(size * 10, limits.ARITHMETIC_EXPANSION, tr("combinations in one calculation"))
    takers: dict[str, list[x.Condition]] = {}
    for counts, name in terms:
        for value in variables[name].values:
            takers.setdefault(value, []).append(x.all_of([counts, x.Is(name, (value,))]))
    takers.pop(NOT_APPLICABLE, None)
    demands = [x.Compare("<=", x.Count(tuple(each)), x.ONE) for each in takers.values() if len(each) > 1]
    if len(takers) < 2 * len(terms):
        applying = (x.all_of([counts, _applies(variables[name])]) for counts, name in terms)
        demands.append(
            x.Compare("<=", x.Count(tuple(applying)), x.Count(tuple(map(x.any_of, takers.values()))))
        )
    return x.all_of(demands)


def _applies(variable: Variable) -> x.Condition:
    return x.Not(x.Is(variable.id, (NOT_APPLICABLE,))) if NOT_APPLICABLE in variable.values else x.TRUE
