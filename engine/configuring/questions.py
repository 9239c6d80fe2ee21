"""What a user is asked: questions, their answers, and the steps that hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from engine.knowledge.knowledge_base import Instance
from engine.knowledge.variables import Variable


class Answer(NamedTuple):
    variable: str
    value: str


@dataclass(frozen=True, eq=False)
class Question:
    """One variable, or a one-of group of yes/no variables. It may also be a heading."""

    title: str
    help: str = ""
    depth: int = 0
    variables: tuple[str, ...] = ()
    values: tuple[str, ...] = ()  # that each of the variables can be given
    is_group: bool = False
    computed: str = ""  # the computed value that it shows, in place of variables
    text: str = ""  # the free text that it asks for, in place of variables

    @property
    def is_heading(self) -> bool:
        return not (self.variables or self.computed or self.text)

    @classmethod
    def about(cls, variable: Variable, depth: int = 0) -> "Question":
        return cls(variable.title, variable.help, depth, (variable.id,), variable.values)

    def of(self, instance: Instance) -> "Question":
        """A component's question, as this instance of it asks it."""
        names = tuple(map(instance.name, self.variables))
        computed, text = (name and instance.name(name) for name in (self.computed, self.text))
        return replace(self, variables=names, computed=computed, text=text)

    @cached_property
    def answers(self) -> Sequence[Answer]:
        return [Answer(name, value) for name in self.variables for value in self.values]


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    help: str
    questions: list[Question]
    component: str = ""  # whose instances it counts and compares
    instance: str = ""  # whose questions it asks
    within: str = ""  # the instance without which it is not shown
    depth: int = 0

    @cached_property
    def variables(self) -> list[str]:
        return [name for question in self.questions for name in question.variables]
