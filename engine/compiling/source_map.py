"""The way back from a flat problem to what the modeller wrote, for explanations and errors."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language.printing import sentence
from engine.knowledge.rules import Constraint
from engine.text.wording import listed


@dataclass(frozen=True, eq=False)
class SourceMap:
    kb: KnowledgeBase

    def written(self, constraint_id: str) -> Constraint:
        return self.kb.constraints[constraint_id]

    def located(self, error: InputError, constraint: Constraint) -> InputError:
        return error.at(
            file=self.kb.path, line=constraint.line, place=tr('rule "{constraint}"', constraint=constraint.id)
        )

    def no_valid_product(self, rules: Sequence[Constraint]) -> InputError:
        """The error for rules that contradict each other."""
        named = listed(map(self._cited, rules), 12)
        if len(rules) > 1:
            cause = tr("there is no valid product, because {named} cannot hold together", named=named)
            return InputError(cause, file=self.kb.path, mend=tr("Change or remove one of them."))
        cause = tr("there is no valid product, because {named} can never hold", named=named)
        return InputError(cause, file=self.kb.path, mend=tr("Change or remove it."))

    def _cited(self, rule: Constraint) -> str:
        text = sentence(rule, self.kb.variables)
        return (
            tr('"{rule}" (line {line}: {text})', rule=rule.id, line=rule.line, text=text)
            if rule.line
            else f'"{rule.id}" ({text})'
        )
