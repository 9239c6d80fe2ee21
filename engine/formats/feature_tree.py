"""Gathers a feature model's tree, attributes and constraints into a knowledge base."""

from dataclasses import dataclass, field
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.integrity import checked_number
from engine.knowledge.knowledge_base import KnowledgeBase, Product
from engine.knowledge.language.expressions import Condition
from engine.knowledge.rules import Rule
from engine.knowledge.variables import (
    NO_DETAILS,
    ON_REQUEST,
    YES,
    Details,
    Group,
    Kind,
    Price,
    Range,
    Variable,
)

CONSTRAINT_NESTING = limits.RULE_NESTING // 2
"""Written in the rule language, each level may take two: its operator and its brackets."""

_LONGEST_GROUP_ID = 32


class FeatureAttribute(NamedTuple):
    name: str
    value: Decimal | str | bool | None  # None if it is only declared
    unit: str = ""
    recursive: bool = False  # declares it for all features below, too


@dataclass(slots=True)
class Feature:
    name: str
    line: int
    parent: "Feature | None"
    group: str
    depth: int
    mandatory: bool = False
    abstract: bool = False
    hidden: bool = False
    is_leaf: bool = True
    declares_price: bool = False
    hands_down_price: bool = False
    price: Price | None = None
    numbers: dict[str, Decimal] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    description: str = ""
    span: Range | None = None  # for a feature that is a whole number

    def lies_in(self, top: "Feature") -> bool:
        feature: Feature | None = self
        while feature is not None and feature is not top:
            feature = feature.parent
        return feature is top

    def variable(self) -> Variable:
        price = ON_REQUEST if self.price is None and self.declares_price and self.is_leaf else self.price
        texts = dict(self.texts)
        label, part = texts.pop("label", ""), texts.pop("part", "")
        lines = [self.description, texts.pop("description", ""), *(f"{k}: {v}" for k, v in texts.items())]
        details = Details("", price, part, self.numbers)
        if self.span:
            help_text = "\n".join(filter(None, lines))
            return Variable(
                self.name,
                Kind.RANGE,
                self.span.values(),
                {},
                label,
                help_text,
                self.group,
                range=self.span,
                hidden=self.hidden,
            )
        return Variable(
            self.name,
            details={} if details == NO_DETAILS else {YES: details},
            label=label,
            help="\n".join(filter(None, lines)),
            group=self.group,
            mandatory=self.mandatory,
            abstract=self.abstract,
            hidden=self.hidden,
        )


def number_name(attribute: str) -> str:
    return "price" if attribute.casefold() == "price" else attribute


class FeatureTree:
    def __init__(self) -> None:
        self.features: dict[str, Feature] = {}
        self.groups: dict[str, Group] = {}
        self.rules: dict[str, Rule] = {}
        self.units: dict[str, str] = {}
        self.notes: list[str] = []
        self._numbers = count(1)

    def group(self, owner: Feature, least: int = 0, most: int | None = None) -> str:
        """A new group's id: its owner's name, if that is short and free."""
        name = owner.name if len(owner.name) <= _LONGEST_GROUP_ID else ""
        while not name or name in self.groups:
            name = f"g{next(self._numbers)}"
        limits.within(len(self.groups) + 1, limits.VARIABLES, tr("groups"))
        self.groups[name] = Group(name, owner=owner.name, least=least, most=most)
        return name

    def add(self, name: str, line: int, group: str = "", mandatory: bool = False) -> Feature:
        """Without a group, it is the root."""
        if not name.strip():
            raise InputError(tr("this feature has no name"), line=line)
        if name in self.features:
            cause = tr(
                'the feature "{name}" is already defined in line {line}',
                name=name,
                line=self.features[name].line,
            )
            raise InputError(cause, line=line, mend=tr("Rename one of them."))
        limits.within(len(self.features) + 1, limits.VARIABLES, tr("features"))
        parent = self.features[self.groups[group].owner] if group else None
        feature = Feature(
            name, line, parent, group, parent.depth + 1 if parent else 0, mandatory or not group
        )
        limits.within(feature.depth, limits.GROUP_NESTING, tr("levels of features"))
        if parent:
            parent.is_leaf = False
            feature.declares_price = feature.hands_down_price = parent.hands_down_price
        self.features[name] = feature
        return feature

    def describe(self, feature: Feature, attribute: FeatureAttribute) -> None:
        """Numbers become prices and named numbers. All else goes into the feature's help."""
        name, value = number_name(attribute.name), attribute.value
        if not name:
            raise InputError(tr('an attribute of "{name}" has no name', name=feature.name))
        if (
            name in feature.numbers
            or name in feature.texts
            or (name == "price" and feature.price is not None)
        ):
            raise InputError(
                tr(
                    '"{name}" has the attribute "{other_name}" twice',
                    name=feature.name,
                    other_name=attribute.name,
                )
            )
        if attribute.unit and self.units.setdefault(name, attribute.unit) != attribute.unit:
            cause = tr(
                '"{name}" is in {unit} here, and in {other_unit} above',
                name=attribute.name,
                unit=attribute.unit,
                other_unit=self.units[name],
            )
            raise InputError(cause, mend=tr("Use one unit throughout."))
        if name == "price":
            feature.declares_price = True
            feature.hands_down_price |= attribute.recursive
            feature.price = _price(value)
        elif name == "hidden" and isinstance(value, bool):
            feature.hidden = value
        elif isinstance(value, Decimal):
            feature.numbers[name] = value
        elif value is not None:
            feature.texts[name] = value if isinstance(value, str) else "yes" if value else "no"

    def require(self, condition: Condition, line: int | None, text: str = "") -> None:
        name = f"c{len(self.rules) + 1}"
        limits.within(len(self.rules) + 1, limits.RULE_TABLE_ROWS, tr("constraints"))
        self.rules[name] = Rule(name, condition, text, line)

    def variables(self) -> dict[str, Variable]:
        return {name: feature.variable() for name, feature in self.features.items()}

    def knowledge_base(self, variables: dict[str, Variable], name: str = "") -> KnowledgeBase:
        if not self.features:
            raise InputError(tr("this feature model has no features"), mend=tr("Is the file cut off?"))
        root = next(iter(self.features.values()))
        units = [
            tr("{number} is in {unit}.", number=number, unit=unit)
            for number, unit in self.units.items()
            if number != "price"
        ]
        currency = self.units.get("price") or root.texts.get("currency", "")
        description = "\n".join([*self.notes, *units])
        product = Product(name, description, currency, root.numbers.get("base_price"))
        return KnowledgeBase(variables, self.rules, groups=self.groups, product=product)


def _price(value: Decimal | str | bool | None) -> Price | None:
    if isinstance(value, str) and value.strip().casefold() == ON_REQUEST:
        return ON_REQUEST
    if value is None or isinstance(value, bool) or value == "":
        return None
    return checked_number(value)


def check_nesting(depth: int) -> None:
    limits.within(depth, CONSTRAINT_NESTING, tr("levels in a constraint"))
