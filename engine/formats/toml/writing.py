"""Writes Kitwright's own format, a section for each item."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from decimal import Decimal

from engine.formats.toml.grid_text import grid_text
from engine.formats.toml.reading import FORMAT
from engine.formats.toml.table_text import rows_text
from engine.knowledge.formulas import ComputedValue, Labelled, TextVariable
from engine.knowledge.grids import Grid
from engine.knowledge.knowledge_base import KnowledgeBase, Product
from engine.knowledge.language.expressions import TRUE, Amount
from engine.knowledge.language.printing import source
from engine.knowledge.languages import Multilingual
from engine.knowledge.rules import Case, Rule, Table
from engine.knowledge.variables import NO_DETAILS, NOT_APPLICABLE, YES, Details, Group, Kind, Variable

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_WIDTH = 100


def toml_text(kb: KnowledgeBase) -> str:
    sections = [
        f"format = {FORMAT}\n",
        product_section(kb.product),
        *map(group_section, kb.groups.values()),
        *(variable_section(variable, kb.variables) for variable in kb.variables.values()),
        *(_text_section(text, kb.variables) for text in kb.texts.values()),
        *(_computed_section(value, kb.variables) for value in kb.computed.values()),
        *(rule_section(rule, kb.variables) for rule in kb.rules.values()),
        *(table_section(table, kb.variables) for table in kb.tables.values()),
        *(_formula_section("charges", each, kb.variables, "amount", "once") for each in kb.charges.values()),
        *(
            _formula_section("parts", each, kb.variables, "number", "quantity", "unit")
            for each in kb.parts.values()
        ),
        *map(case_section, kb.cases.values()),
    ]
    return "\n".join(sections)


def product_section(product: Product) -> str:
    return section_text("product", "", vars(product) | {"history_options": product.history_options.stated})


def group_section(group: Group) -> str:
    keys: dict[str, object] = {
        key: getattr(group, key) for key in ("label", "help", "parent", "owner", "hidden", "image")
    }
    return section_text("groups", group.id, keys | {"least": group.least or None, "most": group.most})


def variable_section(variable: Variable, variables: Mapping[str, Variable]) -> str:
    keys: dict[str, object] = {
        key: getattr(variable, key)
        for key in ("label", "help", "group", "basic", "former", "unit", "default", "hidden")
    }
    if variable.condition is not None:
        keys["applies_if"] = source(variable.condition, variables)
    if variable.kind is Kind.YES_NO:
        keys |= {"type": "yes/no", "mandatory": variable.mandatory, "abstract": variable.abstract}
        keys |= _details(variable.about(YES))
    elif span := variable.range:
        keys["range"] = {"from": span.least, "to": span.most, "step": span.step}
    else:
        listed = [v for v in variable.values if v != NOT_APPLICABLE or variable.condition is None]
        keys["values"] = [_value(variable, value) for value in listed or variable.values]
    return section_text("variables", variable.id, keys | {"price_per_unit": variable.price_per_unit})


def _value(variable: Variable, value: str) -> object:
    written = Decimal(value) if variable.is_numeric else value
    details = variable.about(value)
    if details == NO_DETAILS:
        return written
    return _given({"id": written, "label": details.label, **_details(details), "former": details.former})


def _details(details: Details) -> dict[str, object]:
    return {
        "price": details.price,
        "part": details.part,
        "numbers": dict(details.numbers),
        "image": details.image,
    }


def _formula_section(kind: str, item: Labelled, variables: Mapping[str, Variable], *names: str) -> str:
    keys = {name: getattr(item, name) for name in ("label", *names)}
    keys |= {name: source(value, variables) for name, value in keys.items() if isinstance(value, Amount)}
    return section_text(
        kind, item.id, keys | {"applies_if": item.condition != TRUE and source(item.condition, variables)}
    )


def _text_section(text: TextVariable, variables: Mapping[str, Variable]) -> str:
    head = _formula_section("variables", text, variables, "help", "group", "required", "hidden", "former")
    return f'{head}type = "text"\n'


def _computed_section(value: ComputedValue, variables: Mapping[str, Variable]) -> str:
    head = _formula_section("computed", value, variables, "help", "unit", "group", "digits", "hidden")
    if not isinstance(grid := value.formula, Grid):
        return f"{head}expression = {value_text(source(grid, variables))}\n"
    for key, axis in (("rows", grid.rows), ("columns", grid.columns)):
        if axis:
            written = axis.input if isinstance(axis.input, str) else source(axis.input, variables)
            head += f"{key} = {value_text(written)}\n"
    return f"{head}grid = '''\n{grid_text(grid)}'''\n"


def rule_section(rule: Rule, variables: Mapping[str, Variable]) -> str:
    return section_text(
        "rules", rule.id, {"text": rule.text, "expression": source(rule.expression, variables)}
    )


def table_section(table: Table, variables: Mapping[str, Variable]) -> str:
    head = section_text("tables", table.id, {"text": table.text, "columns": table.variables})
    rows = rows_text(table, [variables[name] for name in table.variables])
    return f"{head}{'allowed' if table.allowed else 'forbidden'} = '''\n{rows}'''\n"


def case_section(case: Case) -> str:
    expect = "possible" if case.possible else "impossible"
    keys = {"text": case.text, "choices": dict(case.choices), "expect": expect, "forces": dict(case.forces)}
    return section_text("tests", case.id, keys | {"computed": dict(case.computed), "price": case.price})


def section_text(kind: str, name: str, keys: Mapping[str, object]) -> str:
    """Keys that are None, false or empty are left out."""
    header = f"[{kind}.{key_text(name)}]\n" if name else f"[{kind}]\n"
    return header + "".join(f"{key} = {laid_out(value)}\n" for key, value in _given(keys).items())


def _given(keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value or type(value) in (int, Decimal)}


def laid_out(value: object, newline: str = "\n") -> str:
    """A long list gets a line for each item, so that a new value is a diff of one line."""
    if isinstance(value, list | tuple) and is_long(value):
        return lined((f"    {value_text(item)},{newline}" for item in value), newline)
    return value.isoformat() if isinstance(value, date) else value_text(value)


def is_long(items: Sequence[object]) -> bool:
    return any(isinstance(item, dict) for item in items) or len(value_text(items)) > _WIDTH


def lined(lines: Iterable[str], newline: str) -> str:
    return f"[{newline}{''.join(lines)}]"


def key_text(key: str) -> str:
    return key if _BARE_KEY.fullmatch(key) else value_text(key)


def value_text(value: object) -> str:
    """On one line."""
    match value:
        case Multilingual():
            return value_text(dict(value.versions))
        case str() if ('"' in value or "\\" in value) and "'" not in value and value.isprintable():
            return f"'{value}'"
        case Decimal():
            return f"{value:f}"
        case list() | tuple():
            return f"[{', '.join(map(value_text, value))}]"
        case dict():
            return (
                f"{{ {', '.join(f'{key_text(key)} = {value_text(item)}' for key, item in value.items())} }}"
            )
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
