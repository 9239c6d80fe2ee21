"""Tells from their content which columns of a price list say what is priced, and which holds the price."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.editing.prices import is_price
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.matching import Matcher
from engine.knowledge.variables import NOT_APPLICABLE, YES, Kind
from engine.tables.importing import Roles, is_numbering
from engine.tables.sheet import Column, Sheet
from engine.text.dates import is_date
from engine.text.money import currencies_in, is_currency, stands_for
from engine.text.numbers import split_affix
from engine.text.units import is_unit, split_unit
from engine.text.words import fold

PART, VARIABLE, VALUE, PRICE, CURRENCY = "part", "variable", "value", "price", "currency"

_CODE = re.compile(r"\S*\d\S*")
_MOST_COLUMNS = 60  # which are searched in pairs for a variable and its value


class Priced(NamedTuple):
    """What has a price: a value or, without one, each unit of a number."""

    variable: str
    value: str | None


class Catalogue:
    """Finds what a row of a price list is about."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb, self._matcher = kb, Matcher(kb)
        self.variable = cache(self._matcher.find_variable)
        self._parts: dict[str, dict[Priced, None]] = {}
        self._loose_parts: dict[str, dict[Priced, None]] = {}
        for variable in kb.variables.values():
            for value, details in variable.details.items():
                # The part of a number with a price per unit is that unit.
                priced = Priced(variable.id, value if variable.price_per_unit is None else None)
                if details.part:
                    self._parts.setdefault(details.part, {})[priced] = None
                    self._loose_parts.setdefault(fold(details.part), {})[priced] = None

    def by_part(self, text: str) -> list[Priced]:
        return list(self._parts.get(text) or self._loose_parts.get(fold(text), {}))

    def by_name(self, name: str, text: str) -> list[Priced]:
        if not (found := self.variable(name)):
            return []
        variable = self.kb.variables[found]
        if not text and (variable.price_per_unit is not None or variable.kind is Kind.RANGE):
            return [Priced(found, None)]
        value = self._matcher.find_value(found, text or YES)
        has_a_price = value == YES if variable.kind is Kind.YES_NO else variable.kind is not Kind.RANGE
        return [Priced(found, value)] if value and value != NOT_APPLICABLE and has_a_price else []

    def is_listing(self, cells: Sequence[str]) -> bool:
        """Whether a row is about the product, and so no header."""
        return any(self.by_part(text) for text in cells) or (
            any(map(self.variable, cells)) and any(map(is_price, cells))
        )


def guess_roles(catalogue: Catalogue, sheet: Sheet, given: Roles) -> dict[str, str]:
    roles = dict(given)

    def free() -> list[Column]:
        return [column for column in sheet.columns if column.name not in roles]

    def assign(role: str, columns: Sequence[Column]) -> None:
        if role not in given.values():
            roles.update(dict.fromkeys((column.name for column in columns), role))

    assign(CURRENCY, [c for c in free() if any(c.values) and all(map(is_currency, filter(None, c.values)))])
    assign(PART, _part_columns(catalogue, free()))
    names = {column: _rows_where(column, catalogue.variable) for column in free()}
    assign(VARIABLE, [max(names, key=lambda c: names[c].sum())] if any(map(np.any, names.values())) else [])
    if named := [column for column in sheet.columns if roles.get(column.name) == VARIABLE]:
        assign(VALUE, _value_column(catalogue, named[0], free()[:_MOST_COLUMNS]))
    known = np.zeros(len(sheet), bool)
    for column in sheet.columns:
        if (role := roles.get(column.name)) in (PART, VARIABLE):
            known |= _rows_where(column, catalogue.by_part if role == PART else catalogue.variable)
    assign(PRICE, _price_columns(free(), known, catalogue.kb.product.currency))
    return roles


def _rows_where(column: Column, test: Callable[[str], object]) -> NDArray[np.bool_]:
    return np.array([bool(text and test(text)) for text in column.values], bool).take(column.codes)


def _part_columns(catalogue: Catalogue, columns: list[Column]) -> list[Column]:
    """The one with the most known part numbers, and its rivals.

    A column of codes before it is one: the known numbers may only be those that these parts replace.
    """
    hits = {column: int(_rows_where(column, catalogue.by_part).sum()) for column in columns}
    if not any(hits.values()):
        return []
    best = max(hits, key=hits.__getitem__)
    amounts = [c for c in columns if c is not best and any(map(is_price, c.values)) and not is_numbering(c)]

    def is_rival(column: Column) -> bool:
        if amounts == [column] or is_numbering(column):
            return False
        if 2 * hits[column] >= hits[best]:
            return True
        codes = _rows_where(column, lambda text: _CODE.fullmatch(text) and not is_date(text))
        return columns.index(column) < columns.index(best) and 2 * codes.sum() > len(codes)

    return [column for column in columns if column is best or is_rival(column)]


def _value_column(catalogue: Catalogue, names: Column, columns: list[Column]) -> list[Column]:
    def hits(column: Column) -> int:
        pairs = Counter(zip(names.cells(), column.cells(), strict=True))
        return sum(rows for (name, text), rows in pairs.items() if text and catalogue.by_name(name, text))

    amounts = [column for column in columns if any(map(is_price, column.values))]
    found = {column: hits(column) for column in columns if amounts != [column] and not is_numbering(column)}
    return [max(found, key=found.__getitem__)] if any(found.values()) else []


def _price_columns(columns: list[Column], known: NDArray[np.bool_], currency: str) -> list[Column]:
    """Those with amounts, but for a count of the rows, a measure, and a currency beside the product's own."""

    def is_foreign(column: Column) -> bool:
        signs = [
            *currencies_in(f"{column.name} ({column.unit})"),
            *(split_affix(v)[1] for v in column.values[:50]),
        ]
        return any(is_currency(sign) and not stands_for(sign, currency) for sign in signs)

    found = [c for c in columns if (_rows_where(c, is_price) & known).any()]
    found = found or [
        c
        for c in columns
        if (_rows_where(c, lambda text: split_affix(text)[1] or text[0] == "#") & known).any()
    ]
    found = [c for c in found if not is_unit(c.unit or split_unit(c.name)[1])]
    if (
        len(found) > 1
        and found[0] is columns[0]
        and len(found[0].codes) > 1
        and is_numbering(found[0])
        and found[0].values[0] == "1"
    ):
        found = found[1:]
    return [column for column in found if not is_foreign(column)] or found
