"""Reads an order history against a knowledge base. A cell that means nothing there is a missing cell."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.base import cells
from engine.base.errors import InputError
from engine.base.sheet import Column, Sheet, read_sheet
from engine.base.wording import listed
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.matching import Matcher
from engine.recommending import recorded
from engine.recommending.orders import MISSING, Floats, Orders, Positions, blank_cells

GREATEST_COUNT = 10**9
_COUNT_NAMES = ("count", "orders", "order count", "number of orders")
_MOST_HALVINGS = 10


@dataclass(frozen=True)
class HistorySource:
    """Where a history is and how to read it."""

    path: Path | None = None  # by default the one that the knowledge base names
    sheet: str = ""
    encoding: str = ""
    count_column: str = ""  # by default one that is called "count" or "orders" and is no variable
    date_column: str = ""  # given one, an order's weight halves with every `half_life` days of age
    half_life: float = 365
    with_recorded: bool = True


@dataclass(frozen=True, eq=False)
class History:
    """`orders` has a row for each row read, over the knowledge base's layout; recorded orders come last."""

    orders: Orders
    lines: NDArray[np.int32]
    path: Path | None = None
    sheet: str = ""
    recorded: int = 0
    count_column: str = ""
    date_column: str = ""
    unknown_columns: tuple[str, ...] = ()
    unknown_values: Counter[tuple[str, str]] = field(default_factory=Counter)  # rows by variable and text


def read_history(kb: KnowledgeBase, source: HistorySource) -> History:
    path = source.path or kb.history_path
    own = recorded.recorded_orders(kb) if source.with_recorded else None
    if path and own and own.path and path.resolve() == own.path.resolve():
        path = None
    main = read_sheet(path, sheet=source.sheet, encoding=source.encoding) if path else None
    sheets = [sheet for sheet in (main, own) if sheet is not None]
    if not sheets:
        raise InputError("this product names no order history", file=kb.path, mend="Give a table of orders.")

    reader = _Reader(kb)
    count = _count_column(main, source.count_column, reader) if main else None
    dated = main.column(source.date_column) if main and source.date_column else None
    table = blank_cells(sum(map(len, sheets)), kb.layout)
    counts = np.ones(len(table), np.int64)
    unknown_columns = []
    if main is not None:
        unknown_columns = reader.fill(table[: len(main)], main, count, dated)
        if len(unknown_columns) + bool(count) + bool(dated) == len(main.columns):
            raise InputError(
                f"no column is a variable of {kb.title}",
                file=path,
                mend=f"The columns are {listed(unknown_columns)}; the variables {listed(kb.variables)}.",
            )
        if count:
            counts[: len(main)] = _counts(main, count)
    if own:
        reader.fill(table[-len(own) :], own)
    counts[table.max(1, initial=MISSING) == MISSING] = 0
    if not counts.any():
        raise InputError(f"no row holds a value of {kb.title}", file=sheets[0].path)

    weights = counts.astype(float)
    if main and dated:
        days = [_days(main, dated), *([_days(own, own.column(recorded.DATE_COLUMN))] if own else [])]
        weights *= _recency(np.concatenate(days), source.half_life)
    return History(
        Orders(kb.layout, table, counts, weights),
        np.concatenate([sheet.lines for sheet in sheets]),
        sheets[0].path,
        sheets[0].name,
        len(own or ()),
        count.name if count else "",
        dated.name if dated else "",
        tuple(name for name in unknown_columns if name not in (recorded.KEY_COLUMN, recorded.DATE_COLUMN)),
        reader.unknown_values,
    )


class _Reader:
    def __init__(self, kb: KnowledgeBase) -> None:
        self.layout, self.matcher = kb.layout, Matcher(kb)
        self.unknown_values: Counter[tuple[str, str]] = Counter()

    def variable(self, column: Column) -> str | None:
        return self.matcher.find_variable(recorded.unguarded(column.name))

    def fill(self, table: Positions, sheet: Sheet, *skipped: Column | None) -> list[str]:
        """Returns the columns that are no variable. Of two for one variable, that with its id counts."""
        unknown = []
        for column in sorted(sheet.columns, key=lambda column: column.name not in self.layout.index):
            if column in skipped:
                continue
            if (variable := self.variable(column)) is None:
                unknown.append(column.name)
                continue
            target = table[:, self.layout.index[variable]]
            positions = np.fromiter(self.positions(variable, column), table.dtype, len(column.values))
            np.copyto(target, positions[column.codes], where=target == MISSING)
        return unknown

    def positions(self, variable: str, column: Column) -> Iterator[int]:
        find = self.matcher.find_value
        for text, rows in zip(column.values, column.counts().tolist(), strict=True):
            value = text and (find(variable, text) or find(variable, recorded.unguarded(text)))
            if text and not value:
                self.unknown_values[variable, text] += rows
            yield self.layout.position(variable, value) if value else MISSING


def _count_column(sheet: Sheet, name: str, reader: _Reader) -> Column | None:
    if name:
        return sheet.column(name)
    named = (column for column in sheet.columns if cells.fold(column.name) in _COUNT_NAMES)
    return next((column for column in named if reader.variable(column) is None), None)


def _counts(sheet: Sheet, column: Column) -> NDArray[np.int64]:
    """An empty cell is one order. `1,200` and `1.200` are read as the whole number that they can be."""
    found = []
    for code, text in enumerate(column.values):
        whole = [n for n in cells.readings(text or "1").values() if n == int(n) and 0 <= n <= GREATEST_COUNT]
        if not whole:
            mend = f"Write a whole number from 0 to {GREATEST_COUNT:,}."
            raise _fault(sheet, column, code, f'"{text}" is not a number of orders', mend)
        found.append(int(max(whole)))
    return np.array(found, np.int64).take(column.codes)


def _days(sheet: Sheet, column: Column) -> Floats:
    """NaN for an empty cell."""
    try:
        dates = cells.dates(column.values)
    except InputError as error:
        raise error.at(file=sheet.path, place=f'column "{column.name}"') from None
    for code, text in enumerate(column.values):
        if text not in dates and (text or not dates):
            raise _fault(sheet, column, code, f'"{text}" is not a date', "Write dates as 2024-12-31.")
    return np.array([dates[text].toordinal() if text else np.nan for text in column.values]).take(
        column.codes
    )


def _recency(days: Floats, half_life: float) -> Floats:
    """Whole halvings only, so that the weights in a model file do not give an order's date away.

    Age counts from a high quantile, since one date mistyped into the future would make all others old.
    """
    days = np.nan_to_num(days, nan=float(np.nanmedian(days)))
    age = np.quantile(days, 0.98, method="lower") - days
    weights: Floats = 0.5 ** np.clip(np.round(age / half_life), 0, _MOST_HALVINGS)
    return weights


def _fault(sheet: Sheet, column: Column, code: int, cause: str, mend: str) -> InputError:
    line = int(sheet.lines[np.argmax(column.codes == code)])
    return InputError(cause, file=sheet.path, line=line, place=f'column "{column.name}"', mend=mend)
