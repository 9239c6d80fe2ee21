"""A configuration at one moment, which a view may read while the configurator works on."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from engine.base.files import is_shipped
from engine.base.messages import later
from engine.configuring.configuration import Configuration
from engine.configuring.configurator import Configurator
from engine.configuring.instances import certain_instances, is_asked
from engine.configuring.questions import Answer, Question
from engine.configuring.wording import InstanceLine, instance_lines
from engine.knowledge.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from engine.recommending.advice import Suggestion


class Standing(Enum):
    """How an answer stands in a configuration."""

    CHOSEN = later("chosen")
    FORCED = later("forced by the rules")
    SUGGESTED = later("suggested")
    POSSIBLE = later("possible")
    RULED_OUT = later("ruled out")


@dataclass(frozen=True, eq=False)
class State:
    configuration: Configuration
    _allowed: NDArray[np.bool_]  # by position
    is_open: NDArray[np.bool_]  # by variable; only those that are asked

    suggestions: "Mapping[str, Suggestion]"
    unusual: Mapping[str, str]
    has_model: bool
    is_example: bool  # the model is a shipped one, whose orders are synthetic
    can_undo: bool
    can_redo: bool
    computed: Mapping[str, str]  # as they are shown
    new_values: frozenset[tuple[str, str]]  # added since the model was trained
    instances: Mapping[str, InstanceLine]  # those that the product is sure to have

    @classmethod
    def of(cls, configurator: Configurator) -> "State":
        kb, choices, adviser = configurator.kb, configurator.choices, configurator.adviser
        allowed = configurator.reasoner.allowed(choices)
        configuration, certain = configurator.configuration(), certain_instances(kb, allowed)
        models = [each.path for each in (configurator.model, *configurator.component_models.values()) if each]
        calculator, present = configuration.calculator, {None, *certain}
        _ = configuration.bill if kb.charges else None  # cached here, and not on the interface thread
        shown = (v for v in kb.computed.values() if not kb.is_hidden(v) and kb.instance_of(v.id) in present)
        return cls(
            configuration,
            allowed,
            (kb.layout.counts(allowed) > 1) & is_asked(kb, certain),
            configurator.suggest(),
            adviser.unusual(choices) if adviser else {},
            adviser is not None,
            any(path and is_shipped(path) for path in models),
            configurator.log.can_undo,
            configurator.log.can_redo,
            {value.id: calculator.shown(value) for value in shown},
            adviser.new_values if adviser else frozenset(),
            instance_lines(configuration, certain),
        )

    @property
    def kb(self) -> KnowledgeBase:
        return self.configuration.kb

    @property
    def choices(self) -> Mapping[str, str]:
        return self.configuration.choices

    @property
    def accepted(self) -> frozenset[str]:
        return self.configuration.accepted

    @property
    def settled(self) -> Mapping[str, str]:
        return self.configuration.settled

    @cached_property
    def open(self) -> list[str]:
        return list(compress(self.kb.layout.names, self.is_open.tolist()))

    @property
    def is_complete(self) -> bool:
        return not (self.is_open.any() or self.configuration.missing_texts)

    def allowed_values(self, variable: str) -> list[str]:
        flags = self._allowed[self.kb.layout.span(variable)]
        return list(compress(self.kb.variables[variable].values, flags.tolist()))

    def allows(self, answer: Answer) -> bool:
        return bool(self._allowed[self.kb.layout.position(*answer)])

    def possible(self, question: Question) -> list[Answer]:
        return list(filter(self.allows, question.answers))

    def standing(self, answer: Answer) -> Standing:
        name, value = answer
        if not self.allows(answer):
            return Standing.RULED_OUT
        if name in self.settled:
            return Standing.CHOSEN if name in self.choices else Standing.FORCED
        suggestion = self.suggestions.get(name)
        return Standing.SUGGESTED if suggestion and suggestion.value == value else Standing.POSSIBLE
