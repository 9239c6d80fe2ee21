"""A product with its choices at one moment. It never changes, so any thread may price and save it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.pricing.bill import Bill, bill
from engine.pricing.formulas import Calculator


@dataclass(frozen=True, eq=False)
class Configuration:
    kb: KnowledgeBase
    choices: Mapping[str, str]  # in the order made
    accepted: frozenset[str]  # the chosen variables whose values were suggestions
    settled: Mapping[str, str]  # the chosen and the forced values
    model: Path | None = None
    texts: Mapping[str, str] = field(default_factory=dict)  # as typed, also where they no longer apply

    @property
    def entries(self) -> Mapping[str, str]:
        """All that the user gave: the choices and the texts."""
        return {**self.choices, **self.texts} if self.texts else self.choices

    @property
    def calculator(self) -> Calculator:
        return Calculator(self.kb, self.settled, self._applying_texts)

    @property
    def _applying_texts(self) -> dict[str, str]:
        return {name: self.texts[name] for name in self.asked_texts if name in self.texts}

    @cached_property
    def asked_texts(self) -> list[str]:
        """Those that are not known not to apply."""
        calculator = Calculator(self.kb, self.settled)
        return [name for name, text in self.kb.texts.items() if calculator.holds(text.condition) is not False]

    @cached_property
    def missing_texts(self) -> list[str]:
        """The required ones that are known to apply, and are empty."""
        empty = (text for name, text in self.kb.texts.items() if text.required and name not in self.texts)
        return [text.id for text in empty if Calculator(self.kb, self.settled).holds(text.condition)]

    @cached_property
    def bill(self) -> Bill:
        return self._bill(1)

    def bill_for(self, quantity: int) -> Bill:
        return self._bill(quantity) if quantity > 1 and self.kb.has_quantity_breaks else self.bill

    def _bill(self, quantity: int) -> Bill:
        return bill(self.kb, self.settled, self._applying_texts, quantity)

    @property
    def files(self) -> tuple[Path | None, ...]:
        """Those that it comes from, which no export may replace."""
        return self.kb.path, self.kb.history_path, self.kb.model_path, self.model
