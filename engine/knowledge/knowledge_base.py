"""The knowledge base: all that is known of a product, whichever file it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from engine.base.errors import InputError, did_you_mean
from engine.base.files import is_shipped
from engine.base.messages import tr
from engine.knowledge.formulas import QUANTITY, ChargeFormula, ComputedValue, PartFormula, TextVariable
from engine.knowledge.group_tree import GroupTree
from engine.knowledge.language.expressions import variables_in, walk
from engine.knowledge.languages import combined, in_language
from engine.knowledge.layout import Layout
from engine.knowledge.rules import Case, Constraint, Rule, Table
from engine.knowledge.structure import grid_rules, structural_rules
from engine.knowledge.variables import NOT_APPLICABLE, Group, Variable
from engine.tables.options import AS_FOUND, TableOptions
from engine.text.wording import listed


@dataclass(frozen=True)
class Product:
    name: str = ""
    description: str = ""
    currency: str = ""
    base_price: Decimal | None = None
    history: str = ""  # paths relative to the knowledge base's file
    model: str = ""
    history_options: TableOptions = AS_FOUND
    image: str = ""


@dataclass(frozen=True)
class KnowledgeBase:
    """Each mapping is keyed by id and ordered as the modeller wrote it.

    The items of the components' instances follow the product's own, with ids such as `bays[2].kind`.
    """

    variables: Mapping[str, Variable] = field(repr=False)
    rules: Mapping[str, Rule] = field(default_factory=dict, repr=False)
    tables: Mapping[str, Table] = field(default_factory=dict, repr=False)
    groups: Mapping[str, Group] = field(default_factory=dict, repr=False)
    cases: Mapping[str, Case] = field(default_factory=dict, repr=False)
    product: Product = Product()
    path: Path | None = field(default=None, compare=False)
    computed: Mapping[str, ComputedValue] = field(default_factory=dict, repr=False)
    charges: Mapping[str, ChargeFormula] = field(default_factory=dict, repr=False)
    parts: Mapping[str, PartFormula] = field(default_factory=dict, repr=False)
    texts: Mapping[str, TextVariable] = field(default_factory=dict, repr=False)
    components: Mapping[str, "Component"] = field(default_factory=dict, repr=False)  # nested ones too
    folder: Path | None = field(default=None, compare=False)  # of its pictures and model, if not beside it
    bound: int | None = None  # the most instances, if an imported model allows any number of some
    notes: tuple[str, ...] = field(default=(), compare=False)  # what an importer had to assume

    @cached_property
    def instances(self) -> Mapping[str, "Instance"]:
        """All that may exist, nested ones too, by ids such as `bays[2]`."""
        return {each.id: each for component in self.components.values() for each in component.instances}

    def instance_of(self, name: str) -> "Instance | None":
        """The innermost one that a variable, rule or other item belongs to."""
        end = len(name) if self.components else 0
        while (end := name.rfind("].", 0, end)) > 0:
            if instance := self.instances.get(name[: end + 1]):
                return instance
        return None

    @cached_property
    def owners(self) -> Mapping[str, str | None]:
        """For each variable, the id of the instance that it belongs to."""
        return {name: found.id if (found := self.instance_of(name)) else None for name in self.variables}

    def counts_in(self, values: Mapping[str, str]) -> dict[str, int]:
        """For each component, how many instances some of a product's values show it to have."""
        counts = {
            name: 0 if NOT_APPLICABLE in self.variables[name].values else each.least
            for name, each in self.components.items()
        }
        for name, value in values.items() if counts else ():
            if value != NOT_APPLICABLE and name in counts:
                counts[name] = int(value)
            if value != NOT_APPLICABLE and (owner := self.instances.get(self.owners[name] or "")):
                counts[owner.component.id] = max(counts[owner.component.id], owner.number)
        return counts

    def full_title(self, instance: "Instance") -> str:
        """With those around it: `Rack 1: Frame 2`."""
        outer = self.instance_of(instance.id)
        return f"{self.full_title(outer)}: {instance.title}" if outer else instance.title

    @cached_property
    def shared(self) -> Mapping[str, str]:
        """For each instance's copy of a shared variable, the variable that is asked in its place."""
        found: dict[str, str] = {}
        for instance in self.instances.values():  # outer ones come first
            outer = self.instance_of(instance.component.id)
            for name in instance.component.shared:
                asked = outer.name(name) if outer else name
                found[instance.name(name)] = found.get(asked, asked)
        return found

    @cached_property
    def derived(self) -> dict[object, Any]:
        """Where higher layers keep what they have worked out from it, for as long as it lives."""
        return {}

    @cached_property
    def layout(self) -> Layout:
        return Layout({name: variable.values for name, variable in self.variables.items()})

    @cached_property
    def members(self) -> Mapping[str, list[Variable]]:
        """The variables of each group; those in none stand under `""`."""
        found: dict[str, list[Variable]] = {name: [] for name in ("", *self.groups)}
        for variable in self.variables.values():
            found[variable.group].append(variable)
        return found

    @cached_property
    def tree(self) -> GroupTree:
        return GroupTree(self.groups, self.members)

    @cached_property
    def constraints(self) -> Mapping[str, Constraint]:
        """All that a valid product obeys: what groups and conditions imply, the rules and the tables."""
        implied = [
            *structural_rules(self.variables, self.groups, self.members),
            *grid_rules(self.computed, self.variables),
        ]
        return {**{rule.id: rule for rule in implied}, **self.rules, **self.tables}

    @cached_property
    def is_priced(self) -> bool:
        return (
            self.product.base_price is not None
            or bool(self.charges)
            or any(v.is_priced for v in self.variables.values())
        )

    @cached_property
    def has_quantity_breaks(self) -> bool:
        formulas = (formula for each in self.charges.values() for formula in (each.amount, each.condition))
        return any(node is QUANTITY for formula in formulas for node in walk(formula))

    @cached_property
    def price_inputs(self) -> frozenset[str]:
        """The variables on which the price depends."""
        formulas = (formula for each in self.charges.values() for formula in (each.amount, each.condition))
        priced = (name for name, variable in self.variables.items() if variable.is_priced)
        return frozenset(priced).union(*map(variables_in, formulas))

    @cached_property
    def defaults(self) -> Mapping[str, str]:
        return {name: variable.default for name, variable in self.variables.items() if variable.default}

    @property
    def title(self) -> str:
        return in_language(self.product.name) or (self.path.stem if self.path else tr("Product"))

    @property
    def history_path(self) -> Path | None:
        return self._beside(self.product.history)

    @property
    def has_synthetic_orders(self) -> bool:
        """As every shipped history is."""
        return self.history_path is not None and is_shipped(self.history_path)

    @property
    def model_path(self) -> Path | None:
        return self._beside(self.product.model)

    @property
    def pictures(self) -> list[str]:
        """All that it names, by their paths inside its folder."""
        details = (about for variable in self.variables.values() for about in variable.details.values())
        named = (
            self.product.image,
            *(g.image for g in self.groups.values()),
            *(about.image for about in details),
        )
        return list(dict.fromkeys(filter(None, named)))

    def picture(self, image: str) -> Path | None:
        return self._beside(image)

    def is_hidden(self, item: Variable | ComputedValue | TextVariable) -> bool:
        """Whether it, or a group around it, is kept from customers."""
        group = self.groups.get(item.group)
        while group and not group.hidden:
            group = self.groups.get(
                group.parent or (self.variables[group.owner].group if group.owner else "")
            )
        return item.hidden or group is not None

    def _beside(self, relative: str) -> Path | None:
        return (self.folder or (self.path.parent if self.path else Path())) / relative if relative else None

    def variable(self, name: str) -> Variable:
        if name not in self.variables:
            raise InputError(
                tr('there is no variable "{name}"', name=name), mend=did_you_mean(str(name), self.variables)
            )
        return self.variables[name]

    def position(self, name: str, value: str) -> int:
        """As in the layout, but with a clear error for a name that a user typed."""
        if not self.layout.has(name, value):
            raise unknown_value(self.variable(name), value)
        return self.layout.position(name, value)

    def phrase(self, name: str, value: str) -> str:
        """A choice as people read it: `Rated voltage: 145 kV`."""
        if name in self.texts:
            return f"{self.texts[name].title}: {value}"
        variable = self.variables[name]
        return f"{variable.title}: {variable.spoken(value)}"


@dataclass(frozen=True)
class Component:
    """A knowledge base of which a product has several instances. The variable `id` counts them."""

    id: str
    kb: KnowledgeBase = field(repr=False)
    least: int
    most: int
    label: str = ""  # of one instance
    plural: str = ""
    group: str = ""
    shared: tuple[str, ...] = ()
    file: str = ""  # relative to the file that names it; an imported one has none
    former: tuple[str, ...] = ()

    @property
    def instances(self) -> list["Instance"]:
        return [Instance(self, number) for number in range(1, self.most + 1)]


@dataclass(frozen=True)
class Instance:
    component: Component = field(compare=False, repr=False)
    number: int  # from 1
    id: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", f"{self.component.id}[{self.number}]")

    @property
    def label(self) -> str:
        """Such as `Bay 3`. Where there can be only one, it has no number."""
        number = f" {self.number}" * (self.component.most > 1)
        return combined(lambda label: label + number, self.component.label or self.component.id)

    @property
    def title(self) -> str:
        return in_language(self.label)

    def name(self, inner: str) -> str:
        """The id that an item of the component has in this instance."""
        return f"{self.id}.{inner}"

    def inner(self, name: str) -> str:
        return name.removeprefix(f"{self.id}.")

    def exists_in(self, values: Mapping[str, str]) -> bool:
        count = values.get(self.component.id, NOT_APPLICABLE)
        return count != NOT_APPLICABLE and int(count) >= self.number

    def values_in(self, values: Mapping[str, str]) -> dict[str, str]:
        """Those of a product's values and texts that are this instance's, under the component's names."""
        kb = self.component.kb
        return {n: values[self.name(n)] for n in (*kb.variables, *kb.texts) if self.name(n) in values}


def unknown_value(variable: Variable, value: object) -> InputError:
    if not isinstance(value, str):
        return InputError(
            tr('{value!r} is not a value of "{variable}"', value=value, variable=variable.id),
            mend=tr("Values are given as text."),
        )
    if span := variable.range:
        mend = tr(
            "It runs from {least:f} to {most:f} in steps of {step:f}.",
            least=span.least,
            most=span.most,
            step=span.step,
        )
    else:
        near = "" if variable.is_numeric else did_you_mean(value, variable.values)
        mend = near or tr("Its values are {names}.", names=listed(variable.values, 10))
    return InputError(
        tr('"{value}" is not a value of "{variable}"', value=value, variable=variable.id), mend=mend
    )
