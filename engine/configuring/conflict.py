"""The refusal of a choice that no valid product has."""

from collections.abc import Callable
from functools import cached_property

from engine.base.errors import KitwrightError
from engine.base.messages import tr
from engine.configuring.reasons import reasons
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.reasoning.explaining import Explanation
from engine.text.wording import listed


class Conflict(KitwrightError):
    """Its explanation is worked out when first read, as `str()` does."""

    def __init__(
        self, kb: KnowledgeBase, variable: str, value: str, explain: Callable[[], Explanation]
    ) -> None:
        super().__init__(variable, value)
        self._kb, self.variable, self.value, self._explain = kb, variable, value, explain

    @cached_property
    def explanation(self) -> Explanation:
        return self._explain()

    def __str__(self) -> str:
        kb = self._kb
        choices = listed((f'"{kb.phrase(*pair)}"' for pair in self.explanation.choices.items()), 12)
        verdict = (
            tr("does not go with {choices}", choices=choices) if choices else tr("is in no valid product")
        )
        sentences = (reason.sentence for reason in reasons(kb, self.explanation))
        return " ".join([f'"{kb.phrase(self.variable, self.value)}" {verdict}.', *sentences])
