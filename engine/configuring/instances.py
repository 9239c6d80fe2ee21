"""Which instances a configuration has, and what changing their number or order does to its choices."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.knowledge.knowledge_base import Component, Instance, KnowledgeBase
from engine.knowledge.languages import in_language
from engine.knowledge.variables import NOT_APPLICABLE
from engine.reasoning.reasoner import Mask


def certain_instances(kb: KnowledgeBase, allowed: Mask) -> list[Instance]:
    """Those that every product with these allowed values has."""
    found: list[Instance] = []
    for component in kb.components.values():
        flags = allowed[kb.layout.span(component.id)]
        if not (kb.variables[component.id].values[-1] == NOT_APPLICABLE and flags[-1]):
            found += component.instances[: component.least + int(flags.argmax())]
    return found


def is_asked(kb: KnowledgeBase, certain: Iterable[Instance]) -> Mask:
    """For each variable, whether a user sees it: not if it is shared, or its instance may be absent."""
    asked = np.ones(len(kb.variables), bool)
    if kb.components:
        ids = {None, *(instance.id for instance in certain)}
        asked[:] = [owner in ids and name not in kb.shared for name, owner in kb.owners.items()]
    return asked


def as_asked(kb: KnowledgeBase, product: Mapping[str, str]) -> dict[str, str]:
    """A whole product without its absent instances, and with each shared value once."""
    present = (each for each in kb.instances.values() if each.exists_in(product))
    return {name: product[name] for name in compress(kb.variables, is_asked(kb, present))}


@dataclass(frozen=True)
class Rearrangement:
    """Changes of many choices that are one step. No repair gives up the `wish` among them."""

    changes: Mapping[str, str | None]
    wish: Mapping[str, str]
    accepted: frozenset[str] = field(default_factory=frozenset)


def component_named(kb: KnowledgeBase, name: str) -> Component:
    if name not in kb.components:
        raise InputError(
            tr('there is no component "{name}"', name=name), mend=did_you_mean(name, kb.components)
        )
    return kb.components[name]


def reordered(
    component: Component, order: Sequence[int | None], entries: Mapping[str, str], accepted: frozenset[str]
) -> Rearrangement:
    """`order` has, for each new place, the number of the instance whose choices go there, or None."""
    if not component.least <= len(order) <= component.most:
        cause = tr(
            "{name}: there can be {least} to {most}",
            name=in_language(component.plural) or component.id,
            least=component.least,
            most=component.most,
        )
        raise InputError(cause)
    own: dict[int | None, list[str]] = {}
    for name in entries:
        if name.startswith(f"{component.id}["):
            own.setdefault(int(name[len(component.id) + 1 :].partition("]")[0]), []).append(name)
    changes: dict[str, str | None] = {name: None for names in own.values() for name in names}
    marked = set()
    for place, number in zip(component.instances, order, strict=False):
        for name in own.get(number, ()):
            new = place.name(Instance(component, number or 0).inner(name))
            changes[new] = entries[name]
            marked |= {new} if name in accepted else set()
    wish = {component.id: str(len(order))}
    return Rearrangement(changes | wish, wish, frozenset(marked))


def for_all(
    kb: KnowledgeBase, name: str, value: str, certain: Iterable[Instance], settled: Mapping[str, str]
) -> Rearrangement:
    """Gives an instance's value to its siblings, but for those to which the variable does not apply."""
    instance = kb.instance_of(name)
    if instance is None:
        raise InputError(tr('"{name}" belongs to no instance of a component', name=name))
    names = (
        each.name(instance.inner(name)) for each in certain if each.component.id == instance.component.id
    )
    changes = {other: value for other in names if settled.get(other) != NOT_APPLICABLE}
    return Rearrangement(changes, {} if name in kb.texts else changes)
