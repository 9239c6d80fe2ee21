"""Today's ids for those that an earlier version of the knowledge base used."""

from engine.knowledge.knowledge_base import KnowledgeBase


class Renames:
    """Follows ids and former names only. None means that the variable or value is gone."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._formers = {old: variable.id for variable in kb.variables.values() for old in variable.former}

    def variable(self, old: str) -> str | None:
        return old if old in self._kb.variables else self._formers.get(old)

    def value(self, variable: str, old: str) -> str | None:
        if self._kb.layout.has(variable, old):
            return old
        details = self._kb.variables[variable].details
        return next((value for value, about in details.items() if old in about.former), None)

    def choice(self, old_variable: str, old_value: str) -> tuple[str, str] | None:
        variable = self.variable(old_variable)
        value = self.value(variable, old_value) if variable else None
        return (variable, value) if variable and value is not None else None
