"""The way back from a flat problem to what the modeller wrote, for explanations and errors."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.base.errors import InputError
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
        return error.at(file=self.kb.path, line=constraint.line, place=f'rule "{constraint.id}"')

    def no_valid_product(self, rules: Sequence[Constraint]) -> InputError:
        """The error for rules that contradict each other."""
        named = listed(map(self._cited, rules), 12)
        if len(rules) > 1:
            cause = f"there is no valid product, because {named} cannot hold together"
            return InputError(cause, file=self.kb.path, mend="Change or remove one of them.")
        cause = f"there is no valid product, because {named} can never hold"
        return InputError(cause, file=self.kb.path, mend="Change or remove it.")

    def _cited(self, rule: Constraint) -> str:
        text = sentence(rule, self.kb.variables)
        return f'"{rule.id}" (line {rule.line}: {text})' if rule.line else f'"{rule.id}" ({text})'
