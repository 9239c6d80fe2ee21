"""UVL's feature cardinality: the feature and all below it become a component."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.compiling.compiler import flat_condition
from engine.compiling.evaluation import Evaluation
from engine.compiling.instances import counter, with_instances
from engine.compiling.lookups import UNKNOWN, Lookups
from engine.formats.feature_tree import Feature
from engine.formats.unbounded import most_instances
from engine.knowledge.knowledge_base import Component, KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Rule
from engine.knowledge.variables import NO, Variable


class Repeated(NamedTuple):
    feature: Feature
    least: int
    most: int | None


def with_cardinalities(
    kb: KnowledgeBase, repeated: list[Repeated], features: list[Feature], bound: int
) -> KnowledgeBase:
    """The feature stays, and says whether there are any copies. `NAME_copies` counts them.

    A constraint on features inside holds for each copy, and `sum` adds up over all of them.
    """
    notes = []
    limits.within(len(repeated), limits.COMPONENTS, tr("components in one file"))
    components: dict[str, Component] = {}
    for feature, least, most in sorted(repeated, key=lambda each: -each.feature.depth):
        try:
            most_, note = most_instances(feature.name, feature.line, least, most, bound)
            notes += note
            names = {each.name for each in features if each.lies_in(feature)}
            kb = _split(
                kb, Repeated(feature, least, most_), names | {f"{name}_copies" for name in names}, components
            )
        except InputError as error:
            raise error.at(line=feature.line) from None
    return replace(_assembled(kb, components), notes=tuple(notes), bound=bound if notes else None)


def _assembled(kb: KnowledgeBase, components: dict[str, Component]) -> KnowledgeBase:
    return with_instances(kb, [component for name, component in components.items() if name in kb.variables])


def _split(
    kb: KnowledgeBase, repeated: Repeated, inside: set[str], components: dict[str, Component]
) -> KnowledgeBase:
    """What is left outside. The new component is added to `components`."""
    top, name = kb.variables[repeated.feature.name], f"{repeated.feature.name}_copies"
    if name in kb.variables:
        raise InputError(tr('the id "{item}" is taken', item=name), mend=tr("Rename one of them."))
    own = {n: v for n, v in kb.variables.items() if n in inside}
    below = own.keys() - {top.id}
    rules = {n: rule for n, rule in kb.rules.items() if not below.isdisjoint(_named(rule.expression))}
    for rule in rules.values():
        _check_meaning(rule, kb, inside)
    needed = [n for rule in rules.values() for n in rule.variables]
    needed += (n for each in components.values() if each.id in own for n in each.shared)
    shared = tuple(dict.fromkeys(n for n in needed if n not in inside))
    variables = {n: replace(kb.variables[n], group="", mandatory=False, details={}) for n in shared}
    variables |= own | {top.id: replace(top, group="", mandatory=True)}
    groups = {n: group for n, group in kb.groups.items() if group.owner in inside}
    inner = _assembled(KnowledgeBase(variables, rules, groups=groups), components)
    label, plural = top.title, tr("Copies of {name}", name=top.title)
    component = Component(
        name, inner, max(repeated.least, 1), repeated.most or 1, label, plural, top.group, shared
    )
    components[name] = component
    outside: dict[str, Variable] = {}
    for variable in kb.variables.values():
        if variable is top:
            outside[top.id] = replace(
                top, details={}, abstract=True, mandatory=top.mandatory and repeated.least > 0
            )
            outside[name] = counter(component, x.Is(top.id))
        elif variable.id not in inside:
            outside[variable.id] = variable
    spread = partial(_spread, component=component)
    kept = {
        n: replace(rule, expression=x.rewritten(rule.expression, spread))
        for n, rule in kb.rules.items()
        if n not in rules
    }
    return replace(
        kb, variables=outside, rules=kept, groups={n: g for n, g in kb.groups.items() if n not in groups}
    )


def _named(condition: x.Condition) -> Iterator[str]:
    """The variables in it, but for those that only a `sum` reaches."""
    leaves = (node for node in x.walk(condition) if isinstance(node, x.Is | x.Same | x.Quantity))
    return (name for leaf in leaves for name in x.variables_in(leaf))


def _spread(node: x.Expression, component: Component) -> x.Expression:
    if not isinstance(node, x.Total):
        return node
    inside = component.kb.variables.keys() - set(component.shared)
    copies = (each.name(name) for each in component.instances for name in node.variables if name in inside)
    return x.Total(node.name, (*(name for name in node.variables if name not in inside), *copies))


def _check_meaning(rule: Rule, kb: KnowledgeBase, inside: set[str]) -> None:
    """`Outer => Inner` could mean some copy, or every one. What holds without any copy has one meaning."""
    is_plain = x.is_boolean(rule.expression) or not any(
        isinstance(n, x.Total | x.Quantity) and not inside.issuperset(x.variables_in(n))
        for n in x.walk(rule.expression)
    )
    if inside.issuperset(rule.variables) and not any(
        isinstance(node, x.Total) for node in x.walk(rule.expression)
    ):
        return
    if is_plain and set(_named(rule.expression)).issuperset(rule.variables):
        lookups = Lookups(kb.variables)
        none = Evaluation(
            lookups, lambda n: lookups.offsets(n).get(NO, UNKNOWN) if n in inside else UNKNOWN, True
        )
        if none.holds(flat_condition(rule.expression, kb.variables)):
            return
    cause = tr("this constraint could mean some copy of a repeated feature, or every one")
    raise InputError(
        cause, line=rule.line, mend=tr("Begin it with a feature of the copy, as in Inner => Outer.")
    )
