"""Reads the sections that hold formulas: computed values, charges, parts, and the conditions of texts."""

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeVar

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.formats.toml.fields import FieldError, Fields, blaming, is_number
from engine.formats.toml.grid_text import Input, parse_grid
from engine.knowledge.formulas import (
    PLACEHOLDER,
    QUANTITY,
    ChargeFormula,
    ComputedValue,
    PartFormula,
    TextVariable,
)
from engine.knowledge.grids import Grid
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.language.resolving import Reference, parse_amount, parse_condition
from engine.knowledge.language.scope import Scope
from engine.knowledge.language.tokens import RuleError
from engine.knowledge.languages import Multilingual
from engine.knowledge.variables import Variable

_T = TypeVar("_T")
_COMPUTED_KEYS = (
    "expression",
    "rows",
    "columns",
    "grid",
    "label",
    "help",
    "unit",
    "group",
    "digits",
    "hidden",
    "applies_if",
)
_TEXT_KEYS = ("type", "label", "help", "group", "required", "hidden", "former", "applies_if")


class Formulas(Mapping[str, x.Computed]):
    """Reads each computed value when a formula first names it, so that they may stand in any order."""

    def __init__(
        self,
        variables: Mapping[str, Variable],
        sections: Mapping[str, Any],
        texts: Collection[str],
        instances: KnowledgeBase,
    ) -> None:
        """`instances` has the items of the components."""
        self._sections, self._texts = sections, {*texts, *instances.texts}
        self.scope = Scope(variables, self, instances.components)
        self._read: dict[str, ComputedValue] = {}
        self._nodes = {name: value.node for name, value in instances.computed.items()}
        self._reading: list[str] = []

    def __getitem__(self, name: str) -> x.Computed:
        if name in self._reading:
            circle = " → ".join([*self._reading[self._reading.index(name) :], name])
            raise _Circle(tr("the computed values go round in a circle: {circle}", circle=circle))
        if name not in self._nodes:
            try:
                self.computed(name)
            except _Circle:
                raise
            except InputError as error:
                cause = tr(
                    'it needs "{name}", which has a fault of its own: {cause}', name=name, cause=error.cause
                )
                raise InputError(cause) from None
        return self._nodes[name]

    def __contains__(self, name: object) -> bool:
        return (name in self._sections or name in self._nodes) and name not in self.scope.variables

    def __iter__(self) -> Iterator[str]:
        return iter(self._sections)

    def __len__(self) -> int:
        return len(self._sections)

    def computed(self, name: str) -> ComputedValue:
        if name in self.scope.variables or name in self._texts:
            raise InputError(tr("a variable has the same name"), mend=tr("Rename one of them."))
        if name not in self._read:
            limits.within(
                len(self._reading), limits.COMPUTED_DEPTH, tr("computed values that build on one another")
            )
            self._reading.append(name)
            try:
                value = self._computed(name, Fields(self._sections[name], _COMPUTED_KEYS))
            finally:
                self._reading.pop()
            _check_size(value.node, limits.FORMULA_SIZE * (10 if self.scope.components else 1))
            self._read[name], self._nodes[name] = value, value.node
        return self._read[name]

    def _computed(self, name: str, fields: Fields) -> ComputedValue:
        formula: x.Amount | Grid
        if fields.one_of("expression", "grid") == "expression":
            for key in {"rows", "columns"} & fields.table.keys():
                raise FieldError(key, tr('only a grid has "{key}"', key=key))
            formula = self._amount(fields, "expression", self.scope)
        else:
            fields.require("rows")
            rows, columns = (
                self._input(fields, key) if key in fields else None for key in ("rows", "columns")
            )
            with blaming("grid"):
                formula = parse_grid(fields.text("grid"), rows or x.ZERO, columns)
        limits.within(fields.count("digits") or 0, limits.NUMBER_DIGITS, tr("digits"))
        return ComputedValue(
            name,
            fields.wording("label"),
            self._condition(fields, self.scope),
            formula=formula,
            help=fields.wording("help"),
            unit=fields.text("unit"),
            group=fields.text("group"),
            digits=fields.count("digits"),
            hidden=fields.flag("hidden"),
        )

    def _input(self, fields: Fields, key: str) -> Input:
        variable = self.scope.variables.get(fields.text(key))
        if variable is None:
            return self._amount(fields, key, self.scope)
        return x.Quantity(variable.id) if variable.is_numeric else variable

    def charge(self, name: str, table: object) -> ChargeFormula:
        fields = Fields(table, ("amount", "label", "applies_if", "once"))
        fields.require("amount")
        named = {name: self[name] for name in self._nodes}
        scope = Scope(self.scope.variables, {QUANTITY.name: QUANTITY} | named, self.scope.components)
        found: list[Reference] = []
        amount, condition = (
            self._amount(fields, "amount", scope, found),
            self._condition(fields, scope, found),
        )
        is_taken = QUANTITY.name in self.scope.variables or QUANTITY.name in self._sections
        if is_taken and any(reference.variable == QUANTITY.name for reference in found):
            cause = tr('"quantity" could mean that of the offer, or what this product calls so')
            raise FieldError("amount", cause, tr("Rename the latter."))
        return ChargeFormula(
            name, self._filled(fields, "label"), condition, amount=amount, once=fields.flag("once")
        )

    def part(self, name: str, table: object) -> PartFormula:
        fields = Fields(table, ("number", "label", "quantity", "unit", "applies_if"))
        quantity = self._amount(fields, "quantity", self.scope) if "quantity" in fields else x.ONE
        if isinstance(quantity, x.Number) and quantity.value < 0:
            raise FieldError("quantity", tr('"{key}" cannot be negative', key="quantity"))
        label, condition = self._filled(fields, "label"), self._condition(fields, self.scope)
        return PartFormula(
            name,
            label,
            condition,
            number=self._filled(fields, "number"),
            quantity=quantity,
            unit=fields.text("unit"),
        )

    def text(self, name: str, table: object) -> TextVariable:
        fields = Fields(table, _TEXT_KEYS)
        return TextVariable(
            name,
            fields.wording("label"),
            self._condition(fields, self.scope),
            help=fields.wording("help"),
            group=fields.text("group"),
            required=fields.flag("required"),
            hidden=fields.flag("hidden"),
            former=fields.texts("former"),
        )

    def _filled(self, fields: Fields, key: str) -> str:
        """A text in which `{name}` stands for a value."""
        text = fields.wording(key)
        for name in PLACEHOLDER.findall(
            " ".join(text.versions.values()) if isinstance(text, Multilingual) else text
        ):
            if name not in self.scope.variables and name not in self and name not in self._texts:
                mend = did_you_mean(name, [*self.scope.variables, *self, *self._texts])
                raise FieldError(key, tr('there is no variable "{name}"', name=name), mend)
        return text

    def _amount(
        self, fields: Fields, key: str, scope: Scope, found: list[Reference] | None = None
    ) -> x.Amount:
        if is_number(fields.table[key]):
            return x.Number(fields.number(key) or x.ZERO.value)
        return parsed(key, fields.text(key), lambda text: parse_amount(text, scope, found))

    def _condition(self, fields: Fields, scope: Scope, found: list[Reference] | None = None) -> x.Condition:
        if "applies_if" not in fields:
            return x.TRUE
        return parsed(
            "applies_if", fields.text("applies_if"), lambda text: parse_condition(text, scope, found)
        )


class _Circle(InputError):
    pass


def parsed(key: str, text: str, parse: Callable[[str], _T]) -> _T:
    try:
        return parse(text)
    except RuleError as error:
        raise FieldError(key, error.cause, error.mend, text.count("\n", 0, error.start) + 1) from None


def _check_size(node: x.Expression, most: int) -> None:
    """A formula that names another twice doubles in size, and so on down a chain."""
    level, size = [node], 0
    for _ in range(2 * limits.RULE_NESTING):
        level = [part for each in level for part in x.parts_of(each)]
        limits.within(size := size + len(level), most, tr("terms when written out"))
    limits.within(2 * limits.RULE_NESTING + len(level), 2 * limits.RULE_NESTING, tr("levels in a constraint"))
