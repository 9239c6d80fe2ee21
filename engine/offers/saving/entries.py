"""What the sections of an offer's file have in common."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from datetime import date

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.toml.fields import Fields, is_number
from engine.formats.toml.writing import key_text, laid_out, lined
from engine.offers.terms import ItemTerms, Terms

_FEW = 50
TERMS, ITEM_TERMS = ([each.name for each in fields(kind)] for kind in (Terms, ItemTerms))


def given(keys: Mapping[str, object]) -> dict[str, object]:
    """Without those that are empty or false."""
    return {key: value for key, value in keys.items() if value or is_number(value)}


def changed(terms: Terms | ItemTerms) -> dict[str, object]:
    """The terms that differ from what a file means by leaving them out."""
    return {
        each.name: value for each in fields(terms) if (value := getattr(terms, each.name)) != each.default
    }


def entries(keys: Mapping[str, object]) -> str:
    return "".join(f"{key_text(key)} = {_written(value)}\n" for key, value in keys.items())


def _written(value: object) -> str:
    """As `laid_out`, with a short cut for the plain ids of which a large product has many thousands."""
    if type(value) is str and value.isidentifier():
        return f'"{value}"'
    if isinstance(value, list) and len(value) > _FEW:
        return lined((f"    {_written(item)},\n" for item in value), "\n")
    return laid_out(value)


def day_in(keys: Fields, key: str) -> date | None:
    return keys.typed(key, date.min, tr("a date such as 2026-12-31")) if key in keys else None


def texts_in(table: Mapping[str, object]) -> dict[str, str]:
    keys = Fields(table, table)
    return {name: keys.text(name) for name in table}


@contextmanager
def within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.at(place=place) from None
