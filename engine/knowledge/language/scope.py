"""The names that formulas may use, and the paths that lead to those of instances."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from engine.base.errors import did_you_mean
from engine.base.messages import tr
from engine.knowledge.knowledge_base import Component, Instance
from engine.knowledge.language import expressions as x
from engine.knowledge.language.syntax import Dotted, Index, Word
from engine.knowledge.language.tokens import Token
from engine.knowledge.variables import NOT_APPLICABLE, Variable

_NEIGHBOURS = {"next": 1, "previous": -1}
_NOWHERE = "\0"  # begins the name of a variable beyond the first or the last instance


class Scope:
    """The variables and computed values that formulas may name. Make one for a whole knowledge base."""

    def __init__(
        self,
        variables: Mapping[str, Variable],
        computed: Mapping[str, x.Computed] | None = None,
        components: Mapping[str, Component] | None = None,
    ) -> None:
        self.variables = variables
        self.computed = {} if computed is None else computed
        self.components = components or {}

    @cached_property
    def totals(self) -> Mapping[str, x.Total]:
        """`sum(name)` for each named number."""
        holders: dict[str, dict[str, None]] = {}
        for variable in self.variables.values():
            names = [name for details in variable.details.values() for name in details.numbers]
            for name in [*names, "price"] if variable.is_priced else names:
                holders.setdefault(name, {})[variable.id] = None
        return {name: x.Total(name, tuple(variables)) for name, variables in holders.items()}


def presence(instance: Instance, count: Variable) -> x.Condition:
    """That the instance exists. `count` is its component's variable."""
    least, most = instance.component.least, instance.component.most
    enough = count.values[max(instance.number - least, 0) : most - least + 1]
    return x.TRUE if len(enough) == len(count.values) else x.Is(count.id, enough)


class Reached(NamedTuple):
    """Where a path leads: a variable as a word, perhaps with one of its named numbers, or else an amount."""

    target: Word | x.Amount
    number: Word | None = None


class Paths:
    """Follows paths while one formula is read. A variable that a path reaches may always be `n/a`."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self.bound: dict[str, Instance] = {}  # by the loops around the place that is being read
        self.reached: dict[str, Variable] = {}

    def instances(self, component: Word | Dotted) -> Iterator[tuple[Instance, x.Condition]]:
        """Each with the condition that it exists."""
        word = component if isinstance(component, Word) else self.follow(component).target
        name = word.token.name if isinstance(word, Word) else ""
        if name.startswith(_NOWHERE) and name[1:] in self._scope.components:
            return
        head = component if isinstance(component, Word) else component.head
        for instance in self._component(name, head).instances:
            yield instance, presence(instance, self._scope.variables[name])

    def _component(self, name: str, word: Word) -> Component:
        if name not in self._scope.components:
            mend = did_you_mean(name, self._scope.components)
            raise word.error(tr('there is no component "{name}"', name=name or word.token.name), mend)
        return self._scope.components[name]

    def follow(self, path: Dotted) -> Reached:
        name, is_beyond = path.head.token.name, False
        instance: Instance | None = self.bound.get(name)
        for place, step in enumerate(path.steps, 1):
            if isinstance(step, Index):
                instance = self._indexed(self._component("" if instance else name, path.head), step.number)
            elif instance is None:
                if place < len(path.steps):
                    raise step.error(
                        tr('"{name}" is no instance of a component', name=name.rpartition(".")[2])
                    )
                return Reached(self._word(name, path, is_beyond), step)
            elif self._has(instance.name(step.token.name)):
                name = instance.name(step.token.name)
                instance = None
            elif step.token.name in _NEIGHBOURS:
                number = instance.number + _NEIGHBOURS[step.token.name]
                is_beyond |= not 1 <= number <= instance.component.most
                instance = instance if is_beyond else Instance(instance.component, number)
            elif step.token.name == "index" and place == len(path.steps):
                exists = presence(instance, self._scope.variables[instance.component.id])
                is_known = not is_beyond and instance == self.bound.get(path.head.token.name)
                number_ = x.Number(x.ONE.value * instance.number)
                return Reached(
                    x.only_if(x.TRUE if is_known else x.FALSE if is_beyond else exists, number_, x.NOTHING)
                )
            else:
                inner = instance.component.kb
                mend = did_you_mean(
                    step.token.name, [*inner.variables, *inner.computed, "index", *_NEIGHBOURS]
                )
                cause = tr(
                    '"{component}" has no variable "{name}"',
                    component=instance.component.id,
                    name=step.token.name,
                )
                raise step.error(cause, mend)
        if instance:
            raise path.head.error(
                tr("an instance stands where one of its variables should"), tr("Name one after a dot.")
            )
        if name not in self._scope.variables:
            return Reached(x.NOTHING if is_beyond else self._scope.computed[name])
        return Reached(self._word(name, path, is_beyond))

    def _has(self, name: str) -> bool:
        return name in self._scope.variables or name in self._scope.computed

    @staticmethod
    def _indexed(component: Component, number: Word) -> Instance:
        text = number.token.text
        if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= component.most):
            cause = tr(
                'the instances of "{component}" have the numbers 1 to {most}',
                component=component.id,
                most=component.most,
            )
            raise number.error(cause)
        return Instance(component, int(text))

    def _word(self, name: str, path: Dotted, is_beyond: bool) -> Word:
        if name == path.head.token.name:
            return path.head
        if (variable := self._scope.variables.get(name)) is not None:
            name = _NOWHERE * is_beyond + name
            values = variable.values + (NOT_APPLICABLE,) * (variable.values[-1] != NOT_APPLICABLE)
            self.reached[name] = replace(variable, id=name, values=values)
        return Word(Token("variable", f"`{name.replace('`', '``')}`", path.start, ""), path.end)

    def settled(self, node: x.Expression) -> x.Expression:
        """Decides the tests for `n/a` on variables that always apply, and all that lies beyond the ends."""
        match node:
            case x.Is(name, values) if name.startswith(_NOWHERE):
                return x.TRUE if NOT_APPLICABLE in values else x.FALSE
            case x.Is(name, values) if NOT_APPLICABLE in values:
                kept = tuple(value for value in values if value in self._scope.variables[name].values)
                return x.Is(name, kept) if kept else x.FALSE
            case x.Same(left, right) if left.startswith(_NOWHERE) or right.startswith(_NOWHERE):
                return self.settled(x.Is(right if left.startswith(_NOWHERE) else left, (NOT_APPLICABLE,)))
            case x.Quantity(name) if name.startswith(_NOWHERE):
                return x.NOTHING
        return node
