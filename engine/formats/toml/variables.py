"""Reads one [variables.ID] section, but for its condition."""

from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.integrity import checked_number
from engine.formats.toml.fields import FieldError, Fields, blaming, is_number
from engine.knowledge.knowledge_base import unknown_value
from engine.knowledge.language.expressions import TRUE
from engine.knowledge.variables import (
    NO,
    NO_DETAILS,
    NOT_APPLICABLE,
    YES,
    YES_NO,
    Details,
    Kind,
    Range,
    Variable,
)
from engine.text.numbers import plain

_FOR_YES_NO = ("price", "part", "numbers", "mandatory", "abstract", "image")
VARIABLE_KEYS = (
    *("label", "help", "group", "basic", "former", "applies_if", "unit", "default", "hidden"),
    *("values", "range", "type", "price_per_unit", *_FOR_YES_NO),
)
VALUE_KEYS = ("id", "label", "price", "part", "numbers", "former", "image")


def is_text(table: object) -> bool:
    return isinstance(table, dict) and table.get("type") == "text"


def read_variable(name: str, table: object, folder: Path | None = None) -> Variable:
    """A variable with `applies_if` gets the condition TRUE: its rule is parsed once all are known."""
    fields = Fields(table, VARIABLE_KEYS)
    span = None
    details: dict[str, Details] = {}
    values: tuple[str, ...]
    match fields.one_of("values", "range", "type"):
        case "type":
            if fields.text("type") != Kind.YES_NO:
                raise FieldError(
                    "type",
                    tr('"type" is "yes/no" or "text"'),
                    tr('Other variables have "values" or a "range".'),
                )
            kind, values, details = Kind.YES_NO, YES_NO, {YES: _details(fields, False, folder)}
        case "range":
            with blaming("range", tr('in "{key}",', key="range") + " "):
                span = _range(fields.pairs("range"))
                kind, values = Kind.RANGE, span.values()
        case _:
            kind, details = _values(fields.items("values"), folder)
            values = tuple(details)
    if "applies_if" in fields:
        values = (*(value for value in values if value != NOT_APPLICABLE), NOT_APPLICABLE)
    _check_keys_fit(fields, kind)
    variable = Variable(
        name,
        kind,
        values,
        {value: about for value, about in details.items() if about != NO_DETAILS},
        label=fields.wording("label"),
        help=fields.wording("help"),
        group=fields.text("group"),
        unit=fields.text("unit"),
        price_per_unit=fields.number("price_per_unit"),
        range=span,
        basic=fields.flag("basic"),
        mandatory=fields.flag("mandatory"),
        abstract=fields.flag("abstract"),
        former=fields.texts("former"),
        condition=TRUE if "applies_if" in fields else None,
        hidden=fields.flag("hidden"),
    )
    if "default" not in fields:
        return variable
    with blaming("default"):
        return replace(variable, default=written_value(variable, fields.table["default"]))


def written_value(variable: Variable, written: Any) -> str:
    """A value as a file names it: as text, as a number, or as true or false."""
    value = plain(checked_number(written)) if is_number(written) else written
    value = (YES if value else NO) if isinstance(value, bool) else value
    if value not in variable.values:
        raise unknown_value(variable, value)
    return str(value)


def _check_keys_fit(fields: Fields, kind: Kind) -> None:
    for key in _FOR_YES_NO if kind is not Kind.YES_NO else ():
        if key in fields:
            example = f'values = [{{ id = "a", {key} = … }}]'
            mend = tr("Give it to a value: {example}.", example=example) if key in VALUE_KEYS else ""
            if isinstance(fields.table[key], list):
                mend = tr("A list of numbers is written values = [1.7, 2.6].")
            raise FieldError(key, tr('only a yes/no variable has "{key}"', key=key), mend)
    if "price_per_unit" in fields and kind not in (Kind.NUMBERS, Kind.RANGE):
        raise FieldError("price_per_unit", tr('only a range or a list of numbers has a "price_per_unit"'))


def _range(table: object) -> Range:
    fields = Fields(table, ("from", "to", "step"))
    fields.require("from", "to")
    least, most, step = map(fields.number, ("from", "to", "step"))
    return Range(least or Decimal(0), most or Decimal(0), Decimal(1) if step is None else step)


def _values(items: list[object], folder: Path | None) -> tuple[Kind, dict[str, Details]]:
    with blaming("values"):
        limits.within(len(items), limits.VALUES_PER_VARIABLE, tr("values in one variable"))
        ids = [_value_id(item) for item in items]
    kinds = {kind for kind, _ in ids}
    if not kinds:
        raise FieldError("values", tr("it has no values"))
    if len(kinds) > 1:
        raise FieldError(
            "values", tr("its values mix names and numbers"), tr("Put all in quotation marks, or none.")
        )
    found: dict[str, Details] = {}
    for (_, value), item in zip(ids, items, strict=True):
        if value in found:
            raise FieldError("values", tr('the value "{value}" is listed twice', value=value))
        try:
            found[value] = (
                _details(Fields(item, VALUE_KEYS), True, folder) if isinstance(item, dict) else NO_DETAILS
            )
        except InputError as fault:
            error = FieldError(
                "values", tr('in the value "{value}", {cause}', value=value, cause=fault.cause), fault.mend
            )
            error.value = value
            raise error from None
    return kinds.pop(), found


def _value_id(item: object) -> tuple[Kind, str]:
    written = item.get("id") if isinstance(item, dict) else item
    if isinstance(written, str) and written:
        return Kind.CHOICE, written
    if isinstance(written, int | Decimal) and is_number(written):
        return Kind.NUMBERS, plain(checked_number(written))
    raise InputError(tr('each value is a name in quotation marks, a number, or a table with such an "id"'))


def _details(fields: Fields, own_names: bool, folder: Path | None) -> Details:
    """In a yes/no variable's section, the label and former names are the variable's and not the value's."""
    table = fields.pairs("numbers")
    if "price" in table or "" in table:
        raise FieldError(
            "numbers", tr('a named number cannot be called "price" or ""'), tr('Use the key "price".')
        )
    with blaming("numbers"):
        named = Fields(table, table)
        numbers = {name: number for name in table if (number := named.number(name)) is not None}
    label, former = (fields.wording("label"), fields.texts("former")) if own_names else ("", ())
    return Details(
        label,
        fields.price("price"),
        fields.text("part"),
        numbers,
        former,
        fields.path_inside("image", folder),
    )
