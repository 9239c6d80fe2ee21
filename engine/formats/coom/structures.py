"""COOM's structures as components, and the places in the product that its paths lead to."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.compiling.instances import counter, with_instances
from engine.formats.coom.syntax import BOOL, NUMBER, PRODUCT, Feature, Model
from engine.formats.integrity import check_size
from engine.formats.unbounded import most_instances
from engine.knowledge.knowledge_base import Component, KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.language.scope import presence
from engine.knowledge.variables import NOT_APPLICABLE, Details, Kind, Variable
from engine.text.wording import capitalised

_VALUE = "value"  # the one variable of a repeated option or number


class Place(NamedTuple):
    """An instance of a structure, or a variable."""

    type: str
    name: str  # the variable's id, or what the ids inside the instance begin with
    exists: x.Condition = x.TRUE


ROOT = Place(PRODUCT, "")


class Structures:
    def __init__(self, model: Model, bound: int) -> None:
        """A feature without an upper bound gets at most `bound` instances, or its minimum."""
        self.model, self._bound = model, bound
        self.notes: list[str] = []
        self.is_unbounded = False
        self._built: dict[str, KnowledgeBase] = {}
        self._leave_out_untyped()
        self.kb = self._structure(PRODUCT, ())

    def _leave_out_untyped(self) -> None:
        """They have no values to choose from. A rule that names one is refused."""
        types = {NUMBER, BOOL, *self.model.enumerations, *self.model.structures}
        for features in self.model.structures.values():
            for feature in [each for each in features.values() if each.type not in types]:
                del features[feature.name]
                note = tr(
                    'Line {line} gives "{name}" the undefined type "{type}", so it is left out.',
                    line=feature.line,
                    name=feature.name,
                    type=feature.type,
                )
                self.notes.append(note)

    def _structure(self, name: str, around: tuple[str, ...]) -> KnowledgeBase:
        if name in around:
            circle = " → ".join((*around[around.index(name) :], name))
            raise InputError(tr("the components go round in a circle: {circle}", circle=circle))
        limits.within(len(around), limits.IMPORT_DEPTH, tr("levels of components"))
        if name not in self._built:
            variables, components, values = {}, [], 0
            for feature in self.model.structures[name].values():
                try:
                    if self._is_component(feature):
                        components.append(self._component(feature, (*around, name)))
                        variables[feature.name] = counter(components[-1])
                    else:
                        variables[feature.name] = self._variable(feature, feature.name, feature.least == 0)
                    limits.within(
                        values := values + len(variables[feature.name].values), limits.VALUES, tr("values")
                    )
                except InputError as error:
                    raise error.at(line=feature.line) from None
            check_size(variables)
            self._built[name] = with_instances(KnowledgeBase(variables), components)
        return self._built[name]

    def _is_component(self, feature: Feature) -> bool:
        """An optional enumeration is not: it is one question, with `n/a` among its answers."""
        is_plain = feature.most == 1 and (feature.least == 1 or feature.type in self.model.enumerations)
        return feature.type in self.model.structures or not is_plain

    def _component(self, feature: Feature, around: tuple[str, ...]) -> Component:
        most, notes = most_instances(feature.name, feature.line, feature.least, feature.most, self._bound)
        self.notes += notes
        self.is_unbounded |= feature.most is None
        if feature.type in self.model.structures:
            kb = self._structure(feature.type, around)
        else:
            kb = KnowledgeBase({_VALUE: self._variable(feature, _VALUE, False)})
        plural = _label(feature.name)
        is_plural = feature.name.casefold() == f"{feature.type.casefold()}s"
        return Component(
            feature.name, kb, feature.least, most, _label(feature.type) if is_plural else plural, plural
        )

    def _variable(self, feature: Feature, name: str, is_optional: bool) -> Variable:
        label = _label(name)
        if feature.span:
            return Variable(
                name, Kind.RANGE, feature.span.values(), label=label, unit=feature.unit, range=feature.span
            )
        if feature.type == BOOL:
            return Variable(name, label=label)
        enumeration, details = self.model.enumerations[feature.type], {}
        for option, attributes in enumeration.options.items():
            if numbers := {n: Decimal(text) for n, text in attributes.items() if enumeration.attributes[n]}:
                details[option] = Details(price=numbers.pop("price", None), numbers=numbers)
        if NOT_APPLICABLE in enumeration.options:
            raise InputError(
                tr('"{not_applicable}" is kept for what does not apply', not_applicable=NOT_APPLICABLE)
            )
        return Variable(
            name, Kind.CHOICE, (*enumeration.options, *[NOT_APPLICABLE] * is_optional), details, label
        )

    def inside(self, place: Place, name: str) -> list[Place]:
        """All that a feature of this instance may be."""
        feature, variable = self.model.structures[place.type][name], self.kb.variables[place.name + name]
        if component := self.kb.components.get(variable.id):
            inner = "" if feature.type in self.model.structures else _VALUE
            return [
                Place(feature.type, each.name(inner), presence(each, variable))
                for each in component.instances
            ]
        is_there = x.Not(x.Is(variable.id, (NOT_APPLICABLE,))) if feature.least == 0 else place.exists
        return [Place(feature.type, variable.id, is_there)]

    def places(self, place: Place = ROOT) -> Iterator[Place]:
        yield place
        for name in self.model.structures.get(place.type, ()):
            for inner in self.inside(place, name):
                yield from self.places(inner)


def _label(name: str) -> str:
    """`frontWheel` is read as "Front wheel"."""
    return capitalised(
        re.sub(r"(?<=[a-z])([A-Z])(?=[a-z])", lambda m: f" {m[1].lower()}", name).replace("_", " ")
    )
