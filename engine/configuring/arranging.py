"""Adds, removes, duplicates and moves instances, each as one undo step, or says what stands against it."""

from collections.abc import Sequence
from dataclasses import replace

from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.configuring.configurator import Configurator
from engine.configuring.conflict import Conflict
from engine.configuring.instances import Rearrangement, component_named, for_all, reordered
from engine.knowledge.knowledge_base import Component, Instance
from engine.reasoning.explaining import Explanation
from engine.reasoning.repairing import Repair


class Objection(Conflict):
    """The refusal of a rearrangement. Its choices are named by the places that they would have had."""

    def __init__(self, configurator: Configurator, plan: Rearrangement) -> None:
        self.choices = {
            name: value
            for name, value in {**configurator.choices, **plan.changes}.items()
            if value is not None and name not in configurator.kb.texts
        }
        found = configurator.conflict_in(self.choices)
        assert found
        self._configurator, self._plan = configurator, plan
        *_, (variable, value) = (found.choices or plan.wish).items()
        others = {name: chosen for name, chosen in found.choices.items() if name != variable}
        super().__init__(
            configurator.kb, variable, value, lambda: Explanation(others, found.rules, {variable: value})
        )

    def repairs(self, most: int = 5) -> list[Repair]:
        """Each makes the rearrangement too."""
        found = self._configurator.repairs_for(self.choices, self._plan.wish, most)
        return [replace(repair, besides=self._plan.changes) for repair in found]


class Arranger:
    """Each method raises `Objection` if the rules refuse, and then changes nothing."""

    def __init__(self, configurator: Configurator) -> None:
        self._configurator, self._kb = configurator, configurator.kb

    def add(self, component: str) -> str:
        """Returns the new instance's id."""
        found = component_named(self._kb, component)
        return self._reorder(found, order := [*self._numbers(found), None]).instances[len(order) - 1].id

    def duplicate(self, instance: str) -> str:
        """The copy follows the original. Returns its id."""
        found, numbers = self._instance(instance)
        numbers.insert(found.number, found.number)
        return self._reorder(found.component, numbers).instances[found.number].id

    def remove(self, instance: str) -> None:
        found, numbers = self._instance(instance)
        numbers.remove(found.number)
        self._reorder(found.component, numbers)

    def move(self, instance: str, to: int) -> str:
        """`to` counts from 1. Returns the instance's new id."""
        found, numbers = self._instance(instance)
        to = min(max(to, 1), len(numbers))
        numbers.insert(to - 1, numbers.pop(found.number - 1))
        return self._reorder(found.component, numbers).instances[to - 1].id

    def apply_to_all(self, variable: str) -> None:
        """Gives the other instances of its component the value that this variable has."""
        configurator = self._configurator
        settled = {**configurator.settled(), **configurator.texts}
        if variable not in settled:
            raise InputError(tr('"{name}" has no value yet', name=variable))
        self._make(for_all(self._kb, variable, settled[variable], configurator.instances(), settled))

    def _numbers(self, component: Component) -> list[int]:
        return [each.number for each in self._configurator.instances() if each.component.id == component.id]

    def _instance(self, name: str) -> tuple[Instance, list[int]]:
        present = {each.id: each for each in self._configurator.instances()}
        if name not in present:
            raise InputError(tr('there is no instance "{name}"', name=name), mend=did_you_mean(name, present))
        return present[name], self._numbers(present[name].component)

    def _reorder(self, component: Component, order: Sequence[int | None]) -> Component:
        log = self._configurator.log
        self._make(reordered(component, order, log.values, log.accepted))
        return component

    def _make(self, plan: Rearrangement) -> None:
        try:
            self._configurator.apply(plan.changes, plan.accepted)
        except Conflict:
            raise Objection(self._configurator, plan) from None
