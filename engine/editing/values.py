"""A variable's list of values as rows of cells, and what typing or pasting makes of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count
from typing import Any

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing.prices import check_currency, is_price, read_price
from engine.formats.integrity import checked_number
from engine.formats.toml.fields import is_number
from engine.knowledge.languages import language_among
from engine.knowledge.variables import NO, YES
from engine.text.money import currencies_in
from engine.text.numbers import decimal_mark, plain, read_typed, readings, shown, typed_mark
from engine.text.words import fold

Value = dict[str, Any]  # as in the file, always with its "id"
Rows = Sequence[Sequence[str]]

COLUMNS = ("id", "label", "price", "part")
"""Any other column is a named number, written `#weight`."""

_HEADERS = {
    **dict.fromkeys(("id", "value", "values", "code", "option", "wert"), "id"),
    **dict.fromkeys(("label", "name", "description", "bezeichnung"), "label"),
    **dict.fromkeys(("price", "list price", "surcharge", "preis"), "price"),
    **dict.fromkeys(("part", "part number", "part no", "part no.", "article", "sku"), "part"),
}


def value_id(written: object) -> str:
    """As the knowledge base spells it."""
    written = written.get("id", "") if isinstance(written, dict) else written
    if isinstance(written, bool):
        return YES if written else NO
    return plain(Decimal(written)) if isinstance(written, int | Decimal) else str(written)


def unfolded(written: object) -> list[Value]:
    items = written if isinstance(written, list) else []
    return [dict(item) if isinstance(item, dict) else {"id": item} for item in items]


def folded(values: Sequence[Value]) -> list[object]:
    """A value with nothing but its id is written as that."""
    return [value["id"] if list(value) == ["id"] else value for value in values]


def are_numbers(values: Sequence[Value]) -> bool:
    return bool(values) and all(is_number(value.get("id")) for value in values)


def columns_of(values: Sequence[Value]) -> list[str]:
    named = (value["numbers"] for value in values if isinstance(value.get("numbers"), dict))
    return [*COLUMNS, *dict.fromkeys(f"#{name}" for numbers in named for name in numbers)]


def worded(written: object) -> object:
    """Of a text in several languages, the one that is shown."""
    return written[language_among(written)] if isinstance(written, dict) and written else written


def reworded(written: object, text: object) -> object:
    """A new text takes the place of the one that is shown. Other languages stay."""
    return {**written, language_among(written): text or ""} if isinstance(written, dict) and written else text


def cell_of(value: Value, column: str) -> str:
    if column == "label":
        return shown(worded(value.get(column)))
    if column.startswith("#"):
        numbers = value.get("numbers")
        return shown(numbers.get(column[1:]) if isinstance(numbers, dict) else None)
    return shown(value.get(column))


@dataclass(frozen=True)
class Notation:
    """What reading a variable's cells depends on."""

    is_numeric: bool = False  # otherwise an id stays text, `007` and `1,7` too
    currency: str = ""
    unit: str = ""


def read_column(column: str, texts: Sequence[str], notation: Notation) -> list[Any]:
    """None for an empty cell. What `1,234` is, the column's other cells settle, or else the user's locale."""
    texts = [text.strip() for text in texts]
    if column in ("label", "part") or (column == "id" and not notation.is_numeric):
        return [text or None for text in texts]
    mark = decimal_mark(texts)

    def read(text: str) -> object:
        if column == "price":
            return read_price(text, notation.currency, mark or typed_mark(text))
        return checked_number(read_typed(text, notation.unit if column == "id" else "", mark))

    return [read(text) if text else None for text in texts]


def read_cell(column: str, text: str, notation: Notation) -> Any:
    return read_column(column, [text], notation)[0]


def with_cell(value: Mapping[str, Any], column: str, content: object) -> Value:
    if column.startswith("#"):
        numbers = value.get("numbers")
        content = with_cell(numbers if isinstance(numbers, dict) else {}, f"{column[1:]}", content) or None
        column = "numbers"
    elif column == "label":
        content = reworded(value.get(column), content)
    return {key: kept for key, kept in {**value, column: content}.items() if kept is not None}


def pasted(
    values: Sequence[Value], rows: Rows, columns: Sequence[str], at: tuple[int, int], notation: Notation
) -> list[Value]:
    """Rows that bring their ids update those values and add the others. Other rows fill cells from `at`."""
    row, column = at
    targets = _header(rows[0]) if len(rows) > 1 else None
    if targets:
        for sign in currencies_in(rows[0][targets.index("price")]) if "price" in targets else ():
            check_currency(sign, notation.currency)
        rows = rows[1:]
    else:
        targets = list(columns[column : column + len(rows[0])])
        if targets == ["id", "label"] and all(not text or is_price(text) for _, text in rows):
            targets = ["id", "price"]
        if len(targets) < len(rows[0]):
            mend = tr("Copy the header row too, so that each column has a name.")
            raise InputError(tr("the pasted cells have more columns than fit here"), mend=mend)
    read = {
        name: read_column(name, texts, notation) for name, *texts in zip(targets, *rows, strict=True) if name
    }
    result = list(values)
    if "id" not in read:
        if row + len(rows) > len(result):
            raise InputError(
                tr("the pasted cells have more rows than there are values"), mend=tr("Copy the values too.")
            )
        places: Sequence[int | None] = range(row, row + len(rows))
    else:
        places = _places(result, read.pop("id"))
    for name, contents in read.items():
        for place, content in zip(places, contents, strict=True):
            if place is not None:
                result[place] = with_cell(result[place], name, content)
    return result


def _places(values: list[Value], ids: list[Any]) -> list[int | None]:
    """Appends the values that are new. A known one may be named by its label."""
    known = {str(value["label"]): place for place, value in enumerate(values) if "label" in value}
    known |= {value_id(value): place for place, value in enumerate(values)}
    for written in ids:
        if written is not None and known.setdefault(value_id(written), len(values)) == len(values):
            values.append({"id": written})
    return [None if written is None else known[value_id(written)] for written in ids]


def _header_role(text: str) -> str:
    """What a column with this header holds, if it is a usual one; a currency in brackets is no matter."""
    for sign in currencies_in(text):
        text = text.replace(sign, "")
    return _HEADERS.get(fold(text.partition("(")[0].partition("[")[0]), "")


def _header(row: Sequence[str]) -> list[str] | None:
    roles = [_header_role(text) for text in row]
    if not any(roles) or any(readings(text) for text in row):
        return None
    if "id" not in roles and len(row) > 1 and roles[0] in ("", "label"):
        roles[0] = "id"
    names = [role or (text and f"#{text}") for role, text in zip(roles, row, strict=True)]
    if len(set(filter(None, names))) < len(list(filter(None, names))):
        raise InputError(tr("two of the pasted columns mean the same"), mend=tr("Copy only one of them."))
    return names


def as_kind(values: Sequence[Value], numeric: bool) -> list[Value]:
    """The same values as numbers or as names. One whose spelling changes keeps the old as a former name."""
    old = [value_id(value) for value in values]
    if numeric and are_numbers(values):
        return list(values)
    result = []
    for value, was, now in zip(values, old, read_column("id", old, Notation(numeric)), strict=True):
        result.append(renamed(value, now) if value_id(now) != was else {**value, "id": now})
    return result


def renamed(value: Value, written: object) -> Value:
    former = with_former(value.get("former"), value_id(value), value_id(written))
    return {**value, "id": written, "former": former}


def with_former(former: object, old: str, new: str) -> list[object]:
    return [*(name for name in (former if isinstance(former, list) else ()) if name not in (old, new)), old]


def with_copies(values: Sequence[Value], rows: Sequence[int]) -> list[Value]:
    """The copies follow the last of the rows, each with the next id that is free."""
    taken, copies = set(map(value_id, values)), []
    for original in (values[row] for row in rows):
        old = original.get("id", "")
        ids = (old + n if is_number(old) else f"{old}_{n + 1}" for n in count(1))
        new = next(written for written in ids if value_id(written) not in taken)
        taken.add(value_id(new))
        copies.append(with_cell({**original, "id": new}, "former", None))
    return [*values[: max(rows) + 1], *copies, *values[max(rows) + 1 :]]
