"""The orders recorded in Kitwright, which training reads after the history.

They stand in a CSV file beside the knowledge base or, if that cannot be written, in the user's folder.
That file says nothing of customers. Who placed an order stands in a private file next to it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from engine.base.errors import InputError
from engine.base.files import is_shipped, user_folder
from engine.base.writing import NotWritable, locked, write_atomically
from engine.formats.files import READABLE
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.renames import Names, Renames
from engine.orders.context import customer_key
from engine.orders.orders import NOBODY
from engine.tables.options import TableOptions
from engine.tables.rows import Rows
from engine.tables.sheet import Sheet, read_sheet, sheet_of
from engine.tables.spreadsheets import csv_text, unguarded

KEY, DAY, PRODUCT, FILE, EQUALS, CUSTOMER, THEIR_EQUALS, WITHDRAWN = OWN_COLUMNS = (
    "(order key)",
    "(recorded on)",
    "(product)",
    "(knowledge base)",
    "(equal orders then)",  # how many such orders the history held, so that a further one can be told
    "(customer key)",
    "(their equal orders then)",  # as EQUALS, of that customer alone
    "(withdrawn on)",  # such a row counts for nothing, and stays so that those after it keep their places
)
_PRIVATE_COLUMNS = CUSTOMER, THEIR_EQUALS
_ENDING, _PRIVATE_ENDING = ".recorded.csv", ".private-customers.csv"


class Recorded(NamedTuple):
    """What became of an order that was to be recorded."""

    is_new: bool
    only_here: Path | None = None  # its file, if colleagues who share the product will not see it


def recorded_files(kb: KnowledgeBase) -> list[Sheet]:
    """All that hold orders of this product, also from before it was renamed or moved."""
    own = [path for path in _places(kb) if path.is_file()]
    sheets = list(map(read_sheet, own))
    for path in _others(kb):
        with suppress(InputError):  # a damaged file of another product is not this one's trouble
            if path not in own and _was_left_behind(sheet := read_sheet(path), kb):
                sheets.append(sheet)
    return sheets


def recorded_orders(kb: KnowledgeBase) -> Sheet | None:
    """As one table, which has each order once, and its customer if the private file can be read."""
    if not (sheets := recorded_files(kb)):
        return None
    orders: dict[object, Mapping[str, str]] = {}
    for sheet in sheets:
        customers = {}
        with suppress(InputError):
            customers = _customers_beside(sheet.path) if sheet.path else {}
        for order in _orders_in(sheet):
            orders[order.get(KEY) or len(orders)] = {**order, **customers.get(order.get(KEY, ""), {})}
    rows = _table(list(orders.values()))
    numbered = list(enumerate(rows, 1))
    return sheet_of(Rows(numbered, iter(()), sheets[0].path), TableOptions(header_row=1)) if orders else None


def append_order(
    kb: KnowledgeBase,
    product: Mapping[str, str],
    key: str,
    equal_orders: int | None,
    customer: str = "",
    their_equal_orders: int | None = None,
) -> Recorded:
    """Adds a finished product, unless an order was recorded under this key before."""
    order = {KEY: _digest(key), DAY: date.today().isoformat(), PRODUCT: kb.product.name}
    order |= {EQUALS: "" if equal_orders is None else str(equal_orders), **product}
    if (who := customer_key(customer)) != NOBODY:
        order[CUSTOMER] = f"c{who:x}"
        order[THEIR_EQUALS] = "" if their_equal_orders is None else str(their_equal_orders)
    *beside, private = _places(kb)
    for path in beside:
        with suppress(NotWritable):
            return Recorded(_append(kb, path, order))
    order[FILE] = str(kb.path.resolve()) if beside and kb.path else ""
    return Recorded(_append(kb, private, order), private if beside else None)


def withdraw_orders(kb: KnowledgeBase, keys: Iterable[str]) -> None:
    """Takes back those that were recorded under these keys, which are then free again."""
    digests, mark = set(map(_digest, keys)), {KEY: "", WITHDRAWN: date.today().isoformat()}
    for sheet in recorded_files(kb):
        if sheet.path and not digests.isdisjoint(cells_of(sheet, KEY)):
            with locked(sheet.path):
                orders = _orders_in(read_sheet(sheet.path))
                _write(
                    sheet.path, [{**each, **mark} if each.get(KEY) in digests else each for each in orders]
                )


def cells_of(sheet: Sheet, name: str) -> list[str]:
    """One of the OWN_COLUMNS. It is empty where an earlier version wrote the file without it."""
    return next((column.cells() for column in sheet.columns if column.name == name), [""] * len(sheet))


def customers_of(sheet: Sheet) -> list[int]:
    """The `customer_key` of each recorded order."""
    cells = cells_of(sheet, CUSTOMER)
    return [int(text[1:], 16) if re.fullmatch("c[0-9a-f]{1,15}", text) else NOBODY for text in cells]


def orders_since(kb: KnowledgeBase, then: int) -> int:
    """How many orders were recorded since there were so many."""
    return newer_than(then, len(recorded_orders(kb) or ()))


def newer_than(then: int, now: int) -> int:
    """How many of the `now` recorded orders came after there were `then`."""
    return now - then if now >= then else now  # fewer than then: the file was begun anew


def _append(kb: KnowledgeBase, path: Path, order: Mapping[str, str]) -> bool:
    with locked(path):
        sheets = recorded_files(kb)
        if any(order[KEY] == earlier.get(KEY) for sheet in sheets for earlier in _orders_in(sheet)):
            return False
        earlier = [each for sheet in sheets if sheet.path == path for each in _orders_in(sheet)]
        _write(path, [*earlier, order])
    return True


def _write(path: Path, orders: list[Mapping[str, str]]) -> None:
    """Keeps the customers apart, and so also moves those that an earlier version left among the orders."""
    if named := [order for order in orders if order.get(CUSTOMER)]:
        try:
            customers = _customers_beside(path) | {order.get(KEY, ""): order for order in named}
        except InputError as error:  # writing it anew would lose what it holds
            raise NotWritable(_private_path(path), error.cause) from None
        header = [KEY, *_PRIVATE_COLUMNS]
        rows = ([each.get(name, "") for name in header] for each in customers.values())
        write_atomically(_private_path(path), csv_text([header, *rows]))
    public = [{n: cell for n, cell in order.items() if n not in _PRIVATE_COLUMNS} for order in orders]
    write_atomically(path, csv_text(_table(public)))


def _private_path(path: Path) -> Path:
    return path.with_name(path.name.removesuffix(_ENDING) + _PRIVATE_ENDING)


def _customers_beside(path: Path) -> dict[str, Mapping[str, str]]:
    """The private columns of the orders in this file, by their key."""
    if not (private := _private_path(path)).exists():
        return {}
    return {row[KEY]: row for row in _orders_in(read_sheet(private)) if row.get(KEY)}


def _places(kb: KnowledgeBase) -> list[Path]:
    """Where new orders go: the first that can be written."""
    name = f"{kb.path.stem if kb.path else 'product'}{_ENDING}"
    if kb.path and is_shipped(kb.path):
        return [user_folder("orders") / name]
    private = user_folder("orders") / f"{_digest(str(kb.path.resolve()) if kb.path else kb.title)}-{name}"
    return [kb.path.with_name(name), private] if kb.path else [private]


def _others(kb: KnowledgeBase) -> Iterator[Path]:
    if kb.path and not is_shipped(kb.path):
        for path in sorted(kb.path.parent.glob(f"*{_ENDING}")):
            stem = path.name.removesuffix(_ENDING)
            if not any(path.with_name(stem + suffix).exists() for suffix in READABLE):
                yield path
        yield from sorted(user_folder("orders").glob(f"k*-*{_ENDING}"))


def _was_left_behind(sheet: Sheet, kb: KnowledgeBase) -> bool:
    """Whether these orders' knowledge base is no longer where it was, and this one is what became of it."""
    orders = _orders_in(sheet)
    if not (orders and kb.path and sheet.path):
        return False
    last, origin = orders[-1], orders[-1].get(FILE, "")
    is_beside = sheet.path.parent == kb.path.parent
    has_its_name = sheet.path.name.endswith(f"-{kb.path.stem}{_ENDING}")
    if not is_beside and (Path(origin).exists() if origin else not has_its_name):
        return False
    choices = {name: value for name, value in last.items() if name not in OWN_COLUMNS and value}
    renames = Renames(Names.used_in(choices), Names.of(kb))
    known = sum(renames.choice(*choice) is not None for choice in choices.items())
    if last.get(PRODUCT, "") not in ("", kb.product.name):
        return known == len(choices) == len(kb.variables)
    return 2 * known > max(len(choices), len(kb.variables))


def _orders_in(sheet: Sheet) -> list[Mapping[str, str]]:
    names = [unguarded(column.name) for column in sheet.columns]
    return [dict(zip(names, map(unguarded, row), strict=True)) for row in sheet.rows()]


def _table(orders: Sequence[Mapping[str, str]]) -> list[list[str]]:
    header = list(dict.fromkeys([KEY, DAY, *(name for order in orders for name in order)]))
    return [header, *([order.get(name, "") for name in header] for order in orders)]


def _digest(key: str) -> str:
    """A key may name a customer. The letter keeps a spreadsheet from taking the digest for a number."""
    return f"k{sha256(key.encode()).hexdigest()[:16]}"
