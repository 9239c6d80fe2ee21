"""The pass that writes a component out, once for each instance that a product may have.

An instance has a copy of each of the component's items. Its variables are `n/a` unless it exists, and its
rules hold only if it does. Its copy of a shared variable follows the product's, and carries its own prices.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any, TypeVar

import numpy as np

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.knowledge.formulas import PLACEHOLDER, QUANTITY, ComputedValue, Labelled, TextVariable
from engine.knowledge.grids import Axis, ChoiceAxis, Grid
from engine.knowledge.knowledge_base import Component, Instance, KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.language.printing import sentence
from engine.knowledge.language.scope import presence
from engine.knowledge.languages import combined
from engine.knowledge.rules import Rule, Table
from engine.knowledge.structure import SHARING
from engine.knowledge.variables import NOT_APPLICABLE, Group, Kind, Range, Variable

_Labelled = TypeVar("_Labelled", bound=Labelled)
_ITEMS = ("variables", "rules", "tables", "groups", "computed", "charges", "parts", "texts", "components")


def counter(component: Component, condition: x.Condition | None = None) -> Variable:
    """The variable that says how many instances there are. It charges their base price."""
    span = Range(Decimal(component.least), Decimal(component.most))
    return Variable(
        component.id,
        Kind.RANGE,
        span.values() + (NOT_APPLICABLE,) * (condition is not None),
        label=component.plural or component.label,
        group=component.group,
        price_per_unit=component.kb.product.base_price,
        range=span,
        former=component.former,
        condition=condition,
    )


def with_instances(kb: KnowledgeBase, components: Sequence[Component]) -> KnowledgeBase:
    """`kb` has the components' counters and the variables that they share. Raises `InputError`."""
    _check_size(kb, components)
    copies = []
    for component in components:
        _check_fit(component, kb)
        copies += [_Copy(each, kb.variables[component.id], kb).items() for each in component.instances]
    return joined(kb, KnowledgeBase({}, components=_by_id(components)), *copies)


def joined(kb: KnowledgeBase, *others: KnowledgeBase) -> KnowledgeBase:
    """With the others' items after its own."""
    merged: dict[str, Any] = {kind: dict(getattr(kb, kind)) for kind in _ITEMS}
    for other in others:
        for kind, items in merged.items():
            if taken := next((name for name in getattr(other, kind) if name in items), None):
                raise InputError(tr('the id "{item}" is taken', item=taken), mend=tr("Rename one of them."))
            items.update(getattr(other, kind))
    return replace(kb, **merged)


def _check_size(kb: KnowledgeBase, components: Sequence[Component]) -> None:
    """Before anything is copied."""

    def total(size: Callable[[KnowledgeBase], int]) -> int:
        return size(kb) + sum(component.most * size(component.kb) for component in components)

    limits.within(total(lambda each: len(each.instances) + 1) - 1, limits.INSTANCES, tr("instances"))
    limits.within(total(lambda each: len(each.variables)), limits.VARIABLES, tr("variables"))
    limits.within(total(lambda each: len(each.layout)), limits.VALUES, tr("values"))
    limits.within(total(_terms), limits.ARITHMETIC_EXPANSION, tr("terms when written out"))


def _terms(kb: KnowledgeBase) -> int:
    formulas = [
        *(rule.expression for rule in kb.rules.values()),
        *(value.node for value in kb.computed.values()),
        *(charge.amount for charge in kb.charges.values()),
        *(part.quantity for part in kb.parts.values()),
    ]
    return sum(1 for formula in formulas for _ in x.walk(formula)) + sum(
        t.codes.size for t in kb.tables.values()
    )


def _check_fit(component: Component, kb: KnowledgeBase) -> None:
    inner = component.kb
    currencies = inner.product.currency, kb.product.currency
    if inner.is_priced and currencies[0] and currencies[0].casefold() != currencies[1].casefold():
        cause = tr("its prices are in {currency}, and the product's are not", currency=currencies[0])
        raise InputError(cause, mend=tr("Give both the same currency."))
    for name in component.shared:
        ours, theirs = kb.variables.get(name), inner.variables.get(name)
        if theirs is None or name in inner.components or inner.instance_of(name):
            mend = did_you_mean(name, inner.variables.keys() - {name})
            raise InputError(tr('it has no variable "{name}" to share', name=name), mend=mend)
        if ours is None or name in kb.components:
            raise InputError(
                tr('the product has no variable "{name}" to share', name=name), mend=tr("Add it.")
            )
        if ours.unit != theirs.unit and ours.unit and theirs.unit:
            raise InputError(
                tr(
                    'it has "{name}" in {theirs}, and the product in {ours}',
                    name=name,
                    theirs=theirs.unit,
                    ours=ours.unit,
                )
            )
        if not set(ours.values).intersection(theirs.values) - {NOT_APPLICABLE}:
            raise InputError(tr('its "{name}" and the product\'s have no value in common', name=name))


class _Copy:
    """The component's items as one instance has them."""

    def __init__(self, instance: Instance, count: Variable, product: KnowledgeBase) -> None:
        self._instance, self._kb, self._count, self._product = instance, instance.component.kb, count, product
        self._name, self._exists, self._label = instance.name, presence(instance, count), instance.label

    def items(self) -> KnowledgeBase:
        kb, instance = self._kb, self._instance
        variables = _by_id(map(self._variable, kb.variables.values()))
        constraints = [c for name, c in kb.constraints.items() if not name.startswith(("applies:", "grid:"))]
        whole = Group(instance.id, self._label, parent=instance.component.group, hidden=self._count.hidden)
        return KnowledgeBase(
            variables,
            _by_id([*self._sharing(), *(self._rule(each) for each in constraints if isinstance(each, Rule))]),
            _by_id(map(self._table, kb.tables.values())),
            _by_id([whole, *map(self._group, kb.groups.values())]),
            computed=_by_id(map(self._computed, kb.computed.values())),
            charges=_by_id(
                replace(self._item(each), amount=self._formula(each.amount)) for each in kb.charges.values()
            ),
            parts=_by_id(
                replace(
                    self._item(each),
                    label=self._filled(each.label or each.id),  # equal parts of all instances are added up
                    number=self._filled(each.number),
                    quantity=self._formula(each.quantity),
                )
                for each in kb.parts.values()
            ),
            texts=_by_id(map(self._text, kb.texts.values())),
            components=_by_id(
                replace(each, id=self._name(each.id), group=self._inside(each.group))
                for each in kb.components.values()
            ),
        )

    def _titled(self, label: str) -> str:
        return combined("{}: {}".format, self._label, label)

    def _inside(self, group: str) -> str:
        return self._name(group) if group else self._instance.id

    def _picture(self, image: str) -> str:
        folder = self._instance.component.file.rpartition("/")[0]
        return f"{folder}/{image}" if folder and image else image

    def _filled(self, text: str) -> str:
        return combined(partial(PLACEHOLDER.sub, lambda found: f"{{{self._name(found[1])}}}"), text)

    def _former(self, name: str, former: tuple[str, ...]) -> tuple[str, ...]:
        component, number = self._instance.component, self._instance.number
        names = (f"{a}[{number}].{b}" for a in (component.id, *component.former) for b in (name, *former))
        return tuple(names)[1:]

    def _formula(self, formula: x.Node) -> x.Node:
        return x.rewritten(formula, self._renamed)

    def _renamed(self, node: x.Expression) -> x.Expression:
        match node:
            case x.Is(name, values):
                return x.Is(self._name(name), values)
            case x.Quantity(name, number):
                return x.Quantity(self._name(name), number)
            case x.Same(left, right):
                return x.Same(self._name(left), self._name(right))
            case x.Total(number, names):  # by its name alone, it would mean the whole product's
                return x.Sum(tuple(x.Quantity(self._name(name), number) for name in names))
            case x.Computed(name) if node is not QUANTITY and node != x.NOTHING:
                return replace(node, name=self._name(name))
        return node

    def _variable(self, variable: Variable) -> Variable:
        name, values = self._name(variable.id), variable.values
        condition = None if variable.condition is None else self._formula(variable.condition)
        if self._exists is not x.TRUE:
            if condition is None and NOT_APPLICABLE in values:  # it may be left out at will
                condition = x.Not(x.Is(name, (NOT_APPLICABLE,)))
            condition = x.all_of([self._exists, condition or x.TRUE])
            values = (*(value for value in values if value != NOT_APPLICABLE), NOT_APPLICABLE)
        details = {
            value: replace(about, part=self._filled(about.part), image=self._picture(about.image))
            if about.image or "{" in about.part
            else about
            for value, about in variable.details.items()
        }
        is_shared = variable.id in self._instance.component.shared
        return replace(
            variable,
            id=name,
            values=values,
            details=details,
            label=self._titled(variable.label or variable.id),
            group=self._inside(variable.group),
            basic=False,
            mandatory=False,
            former=self._former(variable.id, variable.former),
            condition=condition,
            default="" if is_shared else variable.default,
            hidden=self._kb.is_hidden(variable)
            or (is_shared and self._product.is_hidden(self._product.variables[variable.id])),
        )

    def _group(self, group: Group) -> Group:
        """What it demands of its members is among the copied rules."""
        parent = group.parent or (self._kb.variables[group.owner].group if group.owner else "")
        label, image = group.label or group.id, self._picture(group.image)
        return Group(
            self._name(group.id), label, group.help, self._inside(parent), hidden=group.hidden, image=image
        )

    def _sharing(self) -> Iterator[Rule]:
        for name in self._instance.component.shared:
            variable = self._product.variables[name]
            text = tr(
                "{instance} takes {variable} from the product.", instance=self._label, variable=variable.title
            )
            yield Rule(
                self._name(SHARING + name), x.implication(self._exists, x.Same(self._name(name), name)), text
            )

    def _rule(self, rule: Rule) -> Rule:
        expression = x.implication(self._exists, self._formula(rule.expression))
        return Rule(
            self._name(rule.id), expression, self._titled(rule.text or sentence(rule, self._kb.variables))
        )

    def _table(self, table: Table) -> Table:
        text, columns = (
            self._titled(table.text or sentence(table, self._kb.variables)),
            tuple(map(self._name, table.variables)),
        )
        copy = replace(table, id=self._name(table.id), variables=columns, text=text, line=None)
        if not isinstance(self._exists, x.Is):
            return copy
        # Where the instance is absent, all its columns are `n/a`. The table must allow just that.
        absent = dict.fromkeys(table.variables, NOT_APPLICABLE)
        if table.fitting(absent).any() == table.allowed:
            return copy
        is_telling = any(NOT_APPLICABLE not in self._kb.variables[name].values for name in table.variables)
        if not (table.allowed and is_telling):
            codes = np.pad(copy.codes, ((0, 0), (0, 1)))
            copy = replace(
                copy,
                variables=(*columns, self._count.id),
                cells=(*copy.cells, (self._exists.values,)),
                codes=codes,
            )
        too_few = tuple(value for value in self._count.values if value not in self._exists.values)
        row = [*[(NOT_APPLICABLE,)] * len(columns), *[too_few] * (not is_telling)]
        return copy.with_row(row) if table.allowed else copy

    def _item(self, item: _Labelled) -> _Labelled:
        return replace(
            item,
            id=self._name(item.id),
            label=self._titled(self._filled(item.label or item.id)),
            condition=x.all_of([self._exists, self._formula(item.condition)]),
            line=None,
        )

    def _text(self, text: TextVariable) -> TextVariable:
        return replace(
            self._item(text), group=self._inside(text.group), former=self._former(text.id, text.former)
        )

    def _computed(self, value: ComputedValue) -> ComputedValue:
        formula: x.Amount | Grid
        if isinstance(grid := value.formula, Grid):
            formula = replace(
                grid, rows=self._axis(grid.rows), columns=grid.columns and self._axis(grid.columns)
            )
        else:
            formula = self._formula(grid)
        return replace(self._item(value), formula=formula, group=self._inside(value.group))

    def _axis(self, axis: Axis) -> Axis:
        if isinstance(axis, ChoiceAxis):
            return replace(axis, input=self._name(axis.input), has_input=self._formula(axis.has_input))
        return replace(axis, input=self._formula(axis.input))


def _by_id(items: Iterable[Any]) -> Mapping[str, Any]:
    return {item.id: item for item in items}
