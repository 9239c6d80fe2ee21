"""Cuts a knowledge base into steps of questions."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from engine.base.messages import tr
from engine.configuring.questions import Question, Step
from engine.knowledge.knowledge_base import Component, KnowledgeBase
from engine.knowledge.structure import how_many
from engine.knowledge.variables import YES, Group, Kind, Variable


class Planner:
    """The product's own steps come first. Each component then has one, and one for each instance."""

    def __init__(self, kb: KnowledgeBase, unasked: Collection[str] = ()) -> None:
        self._components = [each for each in kb.components.values() if not kb.instance_of(each.id)]
        if kb.components or unasked:
            apart = {each.id for each in self._components if each.least == each.most or _has_list(each)}
            own = {n: v for n, v in kb.variables.items() if not (kb.owners[n] or n in apart or n in unasked)}
            groups = {name: group for name, group in kb.groups.items() if not kb.instance_of(f"{name}.")}
            groups |= {
                name: replace(each, owner="") for name, each in groups.items() if each.owner in unasked
            }
            self.kb = replace(kb, variables=own, groups=groups)
        else:
            self.kb = kb
        self._whole, self._tree = kb, self.kb.tree

    def steps(self) -> list[Step]:
        kb, steps = self._whole, [step for step in self._own_steps() if step.variables]
        extras = [(Question(each.title, each.help, text=each.id), each.group) for each in kb.texts.values()]
        shown = (each for each in kb.computed.values() if not kb.is_hidden(each))
        extras += ((Question(each.title, each.help, computed=each.id), each.group) for each in shown)
        for question, group in extras:
            if not kb.instance_of(question.text or question.computed):
                steps = steps or [Step(tr("General"), "", [])]
                self._step_for(group, steps).questions.append(question)
        return steps + [step for component in self._components for step in self._of_component(component)]

    def _step_for(self, group: str, steps: list[Step]) -> Step:
        """The one that asks the group's variables, or else the last."""
        members = {variable.id for variable in self.kb.members.get(group, ())}
        return ([step for step in steps if not members.isdisjoint(step.variables)] or steps)[-1]

    def _of_component(self, component: Component) -> Iterator[Step]:
        if is_listed := _has_list(component):
            count = self._whole.variables[component.id]
            question = replace(Question.about(count), title=tr("How many"))
            yield Step(count.title, count.help, [question], component=component.id)
        inner = Planner(component.kb, component.shared).steps()
        own = [step for step in inner if not (step.component or step.within)]
        questions = [q for step in own for q in (*[Question(step.title)] * (len(own) > 1), *step.questions)]
        for each in component.instances if inner else ():
            yield Step(each.title, "", [q.of(each) for q in questions], "", each.id, each.id, is_listed)
            for step in inner[len(own) :]:
                yield Step(
                    step.title,
                    step.help,
                    [question.of(each) for question in step.questions],
                    step.component and each.name(step.component),
                    step.instance and each.name(step.instance),
                    each.name(step.within) if step.within else each.id,
                    step.depth + is_listed + 1,
                )

    def _own_steps(self) -> Iterator[Step]:
        loose, tops = self.kb.members[""], self._tree.inside("")
        if self._tree.root and loose[0].mandatory:
            yield from self._steps_of_tree(loose[0])
            return
        questions = [question for variable in loose for question in self._variable(variable, 0)]
        yield Step(tr("General") if tops or self._components else tr("All options"), "", questions)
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


def _has_list(component: Component) -> bool:
    """Whether there can be several instances with something to ask of each."""
    return component.most > 1 and any(name not in component.shared for name in component.kb.variables)
