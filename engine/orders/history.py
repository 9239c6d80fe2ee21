"""Reads an order history against a knowledge base. A cell that means nothing there is a missing cell."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.base.messages import figure, later, plural, tr
from engine.compiling.compiler import flat_condition
from engine.compiling.lookups import Lookups
from engine.knowledge.columns import VariableColumns
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.variables import NO, NOT_APPLICABLE
from engine.orders import recorded
from engine.orders.arrivals import arrived, equal_orders
from engine.orders.context import (
    OrderCustomers,
    OrderDates,
    customer_key,
    days_in,
    holds_dates,
    read_customers,
    read_dates,
)
from engine.orders.orders import MISSING, Floats, Orders, Positions, blank_cells
from engine.orders.screening import Screen
from engine.tables.importing import ImportEffects, Roles, find_sheet, read_table
from engine.tables.options import AS_FOUND, IGNORED, TableOptions
from engine.tables.rows import Pasted, TableSource
from engine.tables.sheet import Column, Sheet
from engine.tables.spreadsheets import unguarded
from engine.text.numbers import readings
from engine.text.wording import listed
from engine.text.words import fold, is_blank

GREATEST_COUNT = 10**9
_COUNT_NAMES = ("count", "orders", "order count", "number of orders")


@dataclass(frozen=True)
class HistorySource:
    """Where a history is and how to read it."""

    path: Path | None = None  # by default the one that the knowledge base names
    options: TableOptions = AS_FOUND
    count_column: str = ""  # by default one that is called "count" or "orders" and is no variable
    date_column: str = ""  # by default the one that holds dates and is no variable
    half_life: float | None = None  # the age in days that halves an order's weight; by default it is chosen
    with_recorded: bool = True
    customer_column: str = ""  # by default one that is called "customer" or the like, and is no variable
    with_dates: bool = True
    with_customers: bool = True
    table: Pasted | None = None  # orders that are in no file; they take the place of `path`

    def __post_init__(self) -> None:
        if self.half_life is not None and not self.half_life > 0:
            raise InputError(tr("a half-life must be more than 0 days"))
        if not self.with_dates and (self.date_column or self.half_life):
            raise InputError(tr("a date column or a half-life is given, but dates are turned off"))
        if not self.with_customers and self.customer_column:
            raise InputError(tr("a customer column is given, but customers are turned off"))

    def of(self, table: TableSource) -> "HistorySource":
        """Another table, to be read in the same way."""
        if isinstance(table, Pasted):
            return replace(self, path=None, table=table)
        return replace(self, path=table, table=None)


@dataclass(frozen=True, eq=False)
class History:
    """`orders` has a row for each row read, over the knowledge base's layout; recorded orders come last."""

    orders: Orders
    lines: NDArray[np.int32]
    path: Path | None = None
    sheet: str = ""
    notes: tuple[str, ...] = ()  # on how the file was read
    recorded: int = 0
    arrived: int = 0  # further recorded orders, which are among the file's
    tick_columns: tuple[str, ...] = ()
    date_columns: tuple[str, ...] = ()  # those that `date_column` could be
    count_column: str = ""
    date_column: str = ""
    unknown_columns: tuple[str, ...] = ()
    unknown_values: Counter[tuple[str, str]] = field(default_factory=Counter)  # rows by variable and text
    customer_column: str = ""
    customer_names: Mapping[int, str] = field(default_factory=dict)  # by key


class OrderTable(VariableColumns[History]):
    """A table with a row for each past order."""

    subject = later("the order history")

    def __init__(self, kb: KnowledgeBase, source: HistorySource, own: Sheet | None = None) -> None:
        """`own` are the recorded orders, which follow those of the table."""
        super().__init__(kb)
        self._source, self._own = source, own

    def guess(self, sheet: Sheet, given: Roles) -> Roles:
        source = self._source
        names = fold(source.count_column), fold(source.date_column), fold(source.customer_column)
        special = [column.name for column in sheet.columns if fold(column.name) in names]
        return super().guess(sheet, {**given, **dict.fromkeys(special, IGNORED)})

    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> History:
        source, own = self._source, self._own
        columns = self.columns(sheet, roles)
        counting = (c for c in sheet.columns if fold(c.name) in _COUNT_NAMES and not roles.get(c.name))
        count = sheet.column(source.count_column) if source.count_column else next(counting, None)
        ignored = {fold(name) for name, role in options.roles.items() if role == IGNORED}
        free = [c for c in sheet.columns if not roles.get(c.name) and fold(c.name) not in ignored]
        when = read_dates(sheet, source.date_column, free) if source.with_dates else OrderDates()
        who = (
            read_customers(sheet, source.customer_column, free) if source.with_customers else OrderCustomers()
        )
        table, unknown_values = blank_cells(len(sheet), self.kb.layout), Counter[tuple[str, str]]()
        is_recorded = any(column.name == recorded.KEY for column in sheet.columns)
        ticked = self._fill(table, columns, unknown_values, ticks=not is_recorded)
        counts = _counts(sheet, count) if count else np.ones(len(table), np.int64)
        counts[table.max(1, initial=MISSING) == MISSING] = 0
        orders, lines = Orders(self.kb.layout, table, counts, counts * 1.0, who.keys, when.days), sheet.lines
        if own:
            added = self._recorded(own, unknown_values)
            new = ~arrived(self.kb, sheet, orders, who.names, own, added)
            orders, lines = orders.plus(added.rows(new)), np.concatenate([lines, own.lines[new]])
        if not orders.total:
            raise InputError(tr("no row holds a value of {kb}", kb=self.kb.title), file=sheet.path)
        used = {*columns.values(), count, when.column, who.column}

        renamed = [
            tr(
                'Read the column "{name}" as "{title}".',
                name=column.name,
                title=self.kb.variables[name].title,
            )
            for name, column in columns.items()
            if self.matcher.find_heading(unguarded(column.name))[0] != name
        ]
        return History(
            _fully_dated(orders),
            lines,
            sheet.path,
            sheet.name,
            (*sheet.notes(), *renamed, *when.notes, *who.notes),
            len(orders) - len(sheet),
            len(own or ()) - (len(orders) - len(sheet)),
            ticked,
            tuple(c.name for c in sheet.columns if not roles.get(c.name) and holds_dates(c)),
            count.name if count else "",
            when.column.name if when.column else "",
            tuple(c.name for c in sheet.columns if c not in used and c.name not in recorded.OWN_COLUMNS),
            unknown_values,
            who.column.name if who.column else "",
            who.names,
        )

    def read_recorded(self, own: Sheet) -> History:
        """The history of a product that has no other orders."""
        unknown_values = Counter[tuple[str, str]]()
        orders = _fully_dated(self._recorded(own, unknown_values))
        if not orders.total:
            raise InputError(tr("no row holds a value of {kb}", kb=self.kb.title), file=own.path)
        return History(orders, own.lines, own.path, recorded=len(own), unknown_values=unknown_values)

    def effects(self, result: History) -> ImportEffects:
        orders, layout = result.orders, self.kb.layout
        rows = []
        for name, cells in zip(layout.names, orders.cells.T, strict=True):
            if (known := cells[cells != MISSING]).size:
                positions, times = np.unique(known, return_counts=True)
                variable, commonest = self.kb.variables[name], np.argsort(-times)[:3]
                titles = (variable.title_of(layout.values[position]) for position in positions[commonest])
                shares = map("{} ({:.0%})".format, titles, times[commonest] / known.size)
                unknown = (f"“{text}”" for each, text in result.unknown_values if each == name)
                rows.append((variable.title, figure(known.size, ","), ", ".join(shares), listed(unknown, 4)))
        return ImportEffects(
            plural(
                "{count:,} order will be learnt from.", "{count:,} orders will be learnt from.", orders.total
            ),
            result.notes,
            (tr("Option"), tr("Orders"), tr("Commonest values"), tr("Unknown values")),
            rows,
            [number for number, row in enumerate(rows) if row[-1]],
        )

    def _recorded(self, own: Sheet, unknown_values: Counter[tuple[str, str]]) -> Orders:
        """A variable that was renamed has a column under each of its names."""
        table, days = blank_cells(len(own), self.kb.layout), np.full(len(own), np.nan)
        for column in own.columns:
            if name := self.matcher.find_variable(unguarded(column.name)):
                self._fill(table, {name: column}, unknown_values, ticks=False)
            elif column.name == recorded.DAY and self._source.with_dates:
                with suppress(InputError):  # a spreadsheet may have rewritten them; the orders still count
                    days[:] = days_in(own, column)[column.codes]
        counts, keys = (table.max(1) != MISSING).astype(np.int64), np.array(recorded.customers_of(own))
        counts[[bool(day) for day in recorded.cells_of(own, recorded.WITHDRAWN)]] = 0
        named = self._source.with_customers and keys.any()
        return Orders(self.kb.layout, table, counts, counts * 1.0, keys if named else None, days)

    def _fill(
        self, table: Positions, columns: Mapping[str, Column], unknown: Counter[tuple[str, str]], ticks: bool
    ) -> tuple[str, ...]:
        """Puts the columns' values into the table's missing cells. Returns the names of the tick columns."""
        layout, blanks = self.kb.layout, {}
        for name, column in columns.items():
            values = self.values(name, column, ticks=ticks)
            for text, value, rows in zip(column.values, values, column.counts().tolist(), strict=True):
                if text and not value:
                    unknown[name, str(text)] += rows
            positions = np.array([layout.position(name, v) if v else MISSING for v in values], table.dtype)
            target = table[:, layout.index[name]]
            np.copyto(target, positions[column.codes], where=target == MISSING)
            is_unticked = np.array(
                [v == NO and is_blank(t) for t, v in zip(column.values, values, strict=True)]
            )
            if is_unticked.any():
                blanks[name] = is_unticked[column.codes]
        self._settle_blanks(table, blanks, has_other_columns=len(blanks) < len(columns))
        return tuple(columns[name].name for name in blanks)

    def _settle_blanks(
        self, table: Positions, blanks: Mapping[str, NDArray[np.bool_]], has_other_columns: bool
    ) -> None:
        """An unticked cell is no, except where its option does not apply, and in a row that is no order."""
        kb, layout = self.kb, self.kb.layout
        if blanks and has_other_columns:
            table[(table != MISSING).sum(1) == np.sum(list(blanks.values()), 0)] = MISSING
        for name, variable in kb.variables.items():
            if name not in blanks or variable.condition is None:
                continue
            rows = np.flatnonzero(blanks[name])
            screen = Screen(Lookups(kb.variables), layout, table[rows])
            applies = screen.truth(flat_condition(variable.condition, kb.variables))
            settled = [layout.position(name, value) for value in (NO, NOT_APPLICABLE)]
            table[rows, layout.index[name]] = np.select([applies > 0, applies < 0], settled, MISSING)


def read_history(kb: KnowledgeBase, source: HistorySource) -> History:
    path = source.path or kb.history_path
    own = recorded.recorded_orders(kb) if source.with_recorded else None
    if path and own and own.path and path.resolve() == own.path.resolve():
        path = None
    kind, options = OrderTable(kb, source, own), source.options
    if source.table:
        return read_table(kind, source.table, options).taken()
    if path is None:
        if own is None:
            mend = tr("Give a table of orders.")
            if files := [each.file for each in kb.components.values() if each.file]:
                mend = tr(
                    "Its components are trained by themselves: {names}.", names=listed(dict.fromkeys(files))
                )
            raise InputError(tr("this product names no order history"), file=kb.path, mend=mend)
        return kind.read_recorded(own)
    is_own = kb.history_path is not None and path.resolve() == kb.history_path.resolve()
    if is_own:
        options = kb.product.history_options.overridden_by(options)
    # A knowledge base that names a workbook and no sheet means the first that holds its orders.
    return read_table(kind, path, options, find_sheet(kind, path, options, ask=not is_own)).taken()


def recorded_since(kb: KnowledgeBase, then: int) -> Orders | None:
    """The orders that were recorded since there were so many, over the knowledge base's layout."""
    own = recorded.recorded_orders(kb)
    if own is None or not (count := recorded.newer_than(then, len(own))):
        return None
    if all(recorded.cells_of(own, recorded.WITHDRAWN)):
        return None
    orders = OrderTable(kb, HistorySource()).read_recorded(own).orders
    return orders.rows((np.arange(len(own)) >= len(own) - count) & (orders.counts > 0))


def record_order(
    kb: KnowledgeBase, product: Mapping[str, str], key: str, customer: str = ""
) -> recorded.Recorded:
    """Keeps a finished product as an order. Recording it again under the same key changes nothing."""
    cells = blank_cells(1, kb.layout)
    for name, value in product.items():
        cells[0, kb.layout.index[kb.variable(name).id]] = kb.position(name, value)
    order = replace(Orders.of(kb.layout, cells), customers=np.array([customer_key(customer)]))
    equals = theirs = None
    with suppress(InputError):  # a history that cannot be read must not cost an order
        history = read_history(kb, HistorySource(with_recorded=False)).orders
        found = equal_orders(kb, history, order)
        equals, theirs = int(found.totals[0]), None if history.customers is None else int(found.theirs[0])
    return recorded.append_order(kb, product, key, equals, customer, theirs)


def _counts(sheet: Sheet, column: Column) -> NDArray[np.int64]:
    """An empty cell is one order. `1,200` and `1.200` are read as the whole number that they can be."""
    found = []
    for text in column.values:
        whole = [n for n in readings(text or "1").values() if n == int(n) and 0 <= n <= GREATEST_COUNT]
        if not whole:
            mend = tr("Write a whole number from 0 to {greatest_count:,}.", greatest_count=GREATEST_COUNT)
            raise sheet.blame(
                InputError(tr('"{text}" is not a number of orders', text=text), mend=mend), column, text
            )
        found.append(int(max(whole)))
    return np.array(found, np.int64).take(column.codes)


def _fully_dated(orders: Orders) -> Orders:
    """An order without a date gets the median one. Dates that tell no orders apart are dropped."""
    days: Floats = np.zeros(0) if orders.days is None else orders.days[orders.counts > 0]
    days = days[~np.isnan(days)]
    if orders.days is None or len(np.unique(days)) < 2:
        return replace(orders, days=None)
    return replace(orders, days=np.nan_to_num(orders.days, nan=float(np.median(days))))
