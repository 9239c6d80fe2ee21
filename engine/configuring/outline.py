"""A knowledge base as steps of questions, in the order in which a user meets them."""

from collections.abc import Collection, Mapping
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import tr
from engine.configuring.planning import Planner
from engine.configuring.questions import Answer, Question
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NOT_APPLICABLE, Kind
from engine.text.words import fold


class Outline:
    """The steps of a product, and where each variable is asked."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self.steps = Planner(kb).steps()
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

    def progress(
        self, is_open: NDArray[np.bool_], missing_texts: Collection[str] = ()
    ) -> list[tuple[int, int]]:
        """For each step, how many of its questions are settled and how many it has."""
        settled = ~np.logical_or.reduceat(is_open[self._indices], self._starts.astype(np.intp))
        totals = np.bincount(self._step_of, minlength=len(self.steps))
        for number, step in enumerate(self.steps) if missing_texts else ():
            totals[number] += sum(question.text in missing_texts for question in step.questions)
        return list(
            zip(
                np.bincount(self._step_of[settled], minlength=len(totals)).tolist(),
                totals.tolist(),
                strict=True,
            )
        )

    def search(self, text: str, instances: Collection[str] = ()) -> list[Question]:
        """The questions whose names, values or help hold every word of the text.

        Those of instances are found only in the given ones, and stand under their headings.
        """
        found = self._words
        for word in fold(text).split():
            found = [entry for entry in found if word in entry[1]]
        listed: list[Question] = []
        for owner, entries in groupby(found, lambda entry: self.kb.owners[entry[0].variables[0]]):
            if owner is None or owner in instances:
                heading = self.kb.full_title(self.kb.instances[owner]) if owner else self.kb.title
                listed += [Question(heading)] * bool(owner or listed) + [question for question, _ in entries]
        return listed

    def answer_title(self, question: Question, answer: Answer) -> str:
        name, value = answer
        instance = self.kb.instance_of(name)
        variable = (
            instance.component.kb.variables[instance.inner(name)] if instance else self.kb.variables[name]
        )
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
