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
from engine.configuring.outline import Answer, Question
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
    is_open: NDArray[np.bool_]  # by variable

    suggestions: "Mapping[str, Suggestion]"
    unusual: Mapping[str, str]
    has_model: bool
    is_example: bool  # the model is a shipped one, whose orders are synthetic
    can_undo: bool
    can_redo: bool
    computed: Mapping[str, str]  # as they are shown

    @classmethod
    def of(cls, configurator: Configurator) -> "State":
        kb, choices, adviser = configurator.kb, configurator.choices, configurator.adviser
        allowed = configurator.reasoner.allowed(choices)
        model = configurator.model.path if configurator.model else None
        settled = kb.layout.settled(allowed)
        configuration = Configuration(kb, choices, configurator.accepted, settled, model, configurator.texts)
        calculator = configuration.calculator
        _ = configuration.bill if kb.charges else None  # cached here, and not on the interface thread
        return cls(
            configuration,
            allowed,
            kb.layout.counts(allowed) > 1,
            configurator.suggest(),
            adviser.unusual(choices) if adviser else {},
            adviser is not None,
            bool(model and is_shipped(model)),
            configurator.log.can_undo,
            configurator.log.can_redo,
            {name: calculator.shown(value) for name, value in kb.computed.items() if not kb.is_hidden(value)},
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
