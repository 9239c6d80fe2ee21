"""A product with its choices at one moment. It never changes, so any thread may price and save it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engine.knowledge.knowledge_base import KnowledgeBase
from engine.pricing.bill import Bill, bill


@dataclass(frozen=True, eq=False)
class Configuration:
    kb: KnowledgeBase
    choices: Mapping[str, str]  # in the order made
    accepted: frozenset[str]  # the chosen variables whose values were suggestions
    settled: Mapping[str, str]  # the chosen and the forced values
    model: Path | None = None

    @cached_property
    def bill(self) -> Bill:
        return bill(self.kb, self.settled)

    @property
    def files(self) -> tuple[Path | None, ...]:
        """Those that it comes from, which no export may replace."""
        return self.kb.path, self.kb.history_path, self.kb.model_path, self.model
