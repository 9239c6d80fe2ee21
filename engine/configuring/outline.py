"""A knowledge base as steps of questions, in the order in which a user meets them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import tr
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.structure import how_many
from engine.knowledge.variables import NOT_APPLICABLE, YES, Group, Kind, Variable
from engine.text.words import fold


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

    @cached_property
    def answers(self) -> Sequence[Answer]:
        return [Answer(name, value) for name in self.variables for value in self.values]


@dataclass(frozen=True, eq=False)
class Step:
    title: str
    help: str
    questions: list[Question]

    @cached_property
    def variables(self) -> list[str]:
        return [name for question in self.questions for name in question.variables]


class Outline:
    """The steps of a product, and where each variable is asked."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb, self._tree = kb, kb.tree
        self.steps = [step for step in self._steps() if step.variables]
        for text in kb.texts.values():
            self._add(Question(text.title, text.help, text=text.id), text.group)
        for value in kb.computed.values():
            if not kb.is_hidden(value):
                self._add(Question(value.title, value.help, computed=value.id), value.group)
        self.places: Mapping[str, tuple[int, Question]] = {
            name: (number, question)
            for number, step in enumerate(self.steps)
            for question in step.questions
            for name in question.variables
        }
        asked = [(n, q) for n, step in enumerate(self.steps) for q in step.questions if q.variables]
        self._step_of = np.array([number for number, _ in asked], np.intp)
        self._indices = np.array([kb.layout.index[name] for _, q in asked for name in q.variables], np.intp)
        self._starts = np.cumsum([0, *(len(question.variables) for _, question in asked)])[:-1]
        self._words = [(question, self._searchable(question)) for _, question in asked]

    def _add(self, question: Question, group: str) -> None:
        """To the end of the step that asks the group's variables, or else of the last."""
        members = {variable.id for variable in self.kb.members.get(group, ())}
        steps = [step for step in self.steps if not members.isdisjoint(step.variables)] or self.steps
        if steps:
            steps[-1].questions.append(question)

    def progress(
        self, is_open: NDArray[np.bool_], missing_texts: Collection[str] = ()
    ) -> list[tuple[int, int]]:
        """For each step, how many of its questions are settled and how many it has."""
        settled = ~np.logical_or.reduceat(is_open[self._indices], self._starts)
        totals = np.bincount(self._step_of)
        for number, step in enumerate(self.steps) if missing_texts else ():
            totals[number] += sum(question.text in missing_texts for question in step.questions)
        return list(
            zip(
                np.bincount(self._step_of[settled], minlength=len(totals)).tolist(),
                totals.tolist(),
                strict=True,
            )
        )

    def search(self, text: str) -> list[Question]:
        """The questions whose names, values or help hold every word of the text."""
        found = self._words
        for word in fold(text).split():
            found = [entry for entry in found if word in entry[1]]
        return [question for question, _ in found]

    def answer_title(self, question: Question, answer: Answer) -> str:
        name, value = answer
        variable = self.kb.variables[name]
        if value == NOT_APPLICABLE and variable.condition:
            return tr("does not apply")
        return variable.title if question.is_group else variable.spoken(value)

    def _searchable(self, question: Question) -> str:
        words = [question.title, question.help]
        for variable in map(self.kb.variables.__getitem__, question.variables):
            words += [
                variable.id,
                variable.label,
                *(f"{d.label} {d.part}" for d in variable.details.values()),
            ]
            if variable.kind in (Kind.CHOICE, Kind.NUMBERS):
                words += map(variable.title_of, variable.values)
        return fold(" ".join(words))

    def _steps(self) -> Iterator[Step]:
        loose, tops = self.kb.members[""], self._tree.inside("")
        if self._tree.root and loose[0].mandatory:
            yield from self._steps_of_tree(loose[0])
            return
        questions = [question for variable in loose for question in self._variable(variable, 0)]
        yield Step(tr("General") if tops else tr("All variables"), "", questions)
        for group in tops:
            yield Step(
                group.label or group.id, group.help or self._bounds(group), list(self._inside(group, 0))
            )

    def _steps_of_tree(self, root: Variable) -> Iterator[Step]:
        """Each branch below the root is a step; the root's leaves and its one-of groups make the first."""
        first: list[Question] = (
            [] if root.mandatory and self._tree.owned_by(root.id) else [Question.about(root, 0)]
        )
        branches: list[Variable] = []
        for group in self._tree.owned_by(root.id):
            if self._is_one_of(group) or self._tree.inside(group.id):
                first += self._group(group, 0, root.title)
                continue
            for member in self.kb.members[group.id]:
                if self._tree.owned_by(member.id):
                    branches.append(member)
                else:
                    first.append(Question.about(member, 0))
        yield Step(root.title, root.help, first)
        if len(branches) == 1:
            yield from self._steps_of_tree(branches[0])
        else:
            for branch in branches:
                yield Step(branch.title, branch.help, list(self._variable(branch, 0)))

    def _variable(self, variable: Variable, depth: int, is_answer: bool = False) -> Iterator[Question]:
        """A mandatory feature with parts follows its owner, so only its parts are asked."""
        groups = self._tree.owned_by(variable.id)
        asked = not is_answer and not (variable.mandatory and groups and variable.condition is None)
        if asked:
            yield Question.about(variable, depth)
        for group in groups:
            if asked and not self._is_one_of(group) and not self._bounds(group) and not group.label:
                yield from self._inside(group, depth + 1)
            else:
                yield from self._group(group, depth + asked, variable.title)

    def _group(self, group: Group, depth: int, owner: str = "") -> Iterator[Question]:
        title = group.label or owner or group.id
        if self._is_one_of(group):
            yield from self._inside(group, depth, title)
        else:
            yield Question(title, " ".join(filter(None, (group.help, self._bounds(group)))), depth)
            yield from self._inside(group, depth + bool(owner))

    def _inside(self, group: Group, depth: int, title: str = "") -> Iterator[Question]:
        members, is_one_of = self.kb.members[group.id], self._is_one_of(group)
        if is_one_of:
            names = tuple(member.id for member in members)

            yield Question(title or group.label or group.id, group.help, depth, names, (YES,), is_group=True)
        for member in members:
            yield from self._variable(member, depth + is_one_of, is_one_of)
        for inner in self._tree.inside(group.id):
            yield from self._group(inner, depth)

    def _is_one_of(self, group: Group) -> bool:
        members = self.kb.members[group.id]
        return (
            group.least == group.most == 1 and bool(members) and all(m.kind is Kind.YES_NO for m in members)
        )

    @staticmethod
    def _bounds(group: Group) -> str:
        return (
            tr("Select {how_many}.", how_many=how_many(group))
            if group.least or group.most is not None
            else ""
        )
