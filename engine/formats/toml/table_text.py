"""A table's cells and rows as text: `a, b | * | 100..200`."""

import json
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.knowledge.knowledge_base import unknown_value
from engine.knowledge.rules import Cell, Table
from engine.knowledge.variables import NOT_APPLICABLE, Variable
from engine.text.numbers import plain, read_number, readings
from engine.text.wording import listed

WILDCARD = "*"

_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
# A quotation mark opens a quoted value only at the value's start, so that `17"` needs none.
_ITEM = re.compile(rf"\s*+(?:{_QUOTED})?(?:[^,|]++|(?<=[0-9]),(?=[0-9]))*+")
_NEEDS_QUOTES = re.compile(r"""\A(?:\s|\*\Z|\Z)|\s\Z|["|]|'''|(?<![0-9]),|,(?![0-9])""")
_MOST_ALIGNED_ROWS = 500
_WIDEST_ALIGNED_CELL = 48


class CellReader:
    """Reads the cells of one variable's column."""

    def __init__(self, variable: Variable) -> None:
        self.variable = variable
        self.known = frozenset(variable.values)

    @cached_property
    def ascending(self) -> list[str]:
        return sorted(self.known - {NOT_APPLICABLE}, key=Decimal)

    def cell(self, text: str) -> Cell:
        if text.strip() == WILDCARD:
            return None
        return tuple(
            dict.fromkeys(value for item in _items(text, ",") for value in self._values(item.strip()))
        )

    def _values(self, item: str) -> list[str]:
        if not item:
            raise InputError(
                tr('a value of "{variable}" is missing', variable=self.variable.id),
                mend=tr("Write * for any value."),
            )
        if item.startswith('"'):
            try:
                item = json.loads(item, strict=False)
            except ValueError:
                mend = tr('End it with a quotation mark, and write \\" and \\\\ inside it.')
                raise InputError(
                    tr("{item} is not a properly quoted value", item=item[:60]), mend=mend
                ) from None
        if item in self.known:
            return [item]
        if self.variable.is_numeric:
            if ".." in item:
                return self._between(item)
            meant = self.known.intersection(map(plain, readings(item).values()))
            if len(meant) > 1:
                raise InputError(
                    tr('"{item}" could be {names}', item=item, names=listed(sorted(meant), word="or")),
                    mend=tr("Write the one you mean."),
                )
            if meant:
                return list(meant)
        error = unknown_value(self.variable, item)
        if self.known.issuperset(item.split(",")):
            error.mend = tr("In a list, put a space after each comma.")
        raise error

    def _between(self, item: str) -> list[str]:
        ends = [set(readings(end.strip()).values()) for end in item.split("..")]
        if len(ends) != 2 or not all(ends):
            raise InputError(tr('"{item}" is not a range', item=item), mend=tr("Write it as 100..200."))
        least, most = (self._bound(end.strip()) for end in item.split(".."))
        order = self.ascending
        values = order[bisect_left(order, least, key=Decimal) : bisect_right(order, most, key=Decimal)]
        if not values:
            raise InputError(
                tr('no value of "{variable}" lies in {item}', variable=self.variable.id, item=item)
            )
        return values

    def _bound(self, text: str) -> Decimal:
        """A point is always a decimal point here, as it is in rules."""
        return read_number(text, "" if "," in text else ".")

    def text(self, cell: Cell) -> str:
        """Like `cell_text`, with runs of numbers as ranges."""
        if not self.variable.is_numeric or cell is None or len(cell) < 3:
            return cell_text(cell)
        items = []
        for _, pairs in groupby(enumerate(cell), lambda pair: self._ranks[pair[1]] - pair[0]):
            run = [value for _, value in pairs]
            items += [f"{run[0]}..{run[-1]}"] if len(run) > 2 else run
        return ", ".join(items)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {NOT_APPLICABLE: -2} | {value: rank for rank, value in enumerate(self.ascending)}


def parse_cell(variable: Variable, text: str) -> Cell:
    return CellReader(variable).cell(text)


def cell_text(cell: Cell) -> str:
    return WILDCARD if cell is None else ", ".join(map(_value_text, cell))


def _value_text(value: str) -> str:
    if value.isprintable() and not _NEEDS_QUOTES.search(value):
        return value
    # The rows stand in a TOML literal string, which can hold neither ''' nor control characters.
    return json.dumps(value, ensure_ascii=not value.isprintable()).replace("''", r"'\u0027")


def _items(text: str, separator: str) -> list[str]:
    """Splits at `|` or `,`, but not inside a quoted value or at a comma between digits."""
    items, start, position = [], 0, 0
    while match := _ITEM.match(text, position):
        position = match.end() + 1
        if match.end() == len(text):
            break
        if text[match.end()] == separator:
            items.append(text[start : match.end()])
            start = position
    return [*items, text[start:]]


def split_row(line: str) -> list[str]:
    """The text of each cell, with the spaces around it."""
    return _items(line, "|") if '"' in line else line.split("|")


def parse_rows(
    columns: Sequence[CellReader], text: str
) -> tuple[tuple[tuple[Cell, ...], ...], NDArray[np.int32]]:
    """A `Table`'s cells and codes. An error's line is counted within `text`."""
    limits.within(text.count("\n") - 1, limits.RULE_TABLE_ROWS, tr("rows in one table"))
    lines = text.split("\n")
    numbers = [number for number, line in enumerate(lines) if line.strip()]
    width = len(columns)
    texts: list[str] = []
    for number in numbers:
        row = split_row(lines[number])
        if len(row) != width:
            cause = plural(
                "this row has {count:,} cell, but the table has {counted}",
                "this row has {count:,} cells, but the table has {counted}",
                len(row),
                counted=plural("{count:,} column", "{count:,} columns", width),
            )
            raise InputError(cause, line=number + 1, mend=tr("Part cells by |."))
        texts += row
    codes = np.empty((len(numbers), width), np.int32)
    found, listed = [], 0
    for i, reader in enumerate(columns):
        column = texts[i::width]
        distinct: dict[Cell, int] = {}
        code = dict.fromkeys(column, 0)
        for written in code:
            try:
                cell = reader.cell(written)
                listed += len(cell or ())
                limits.within(listed, limits.ARITHMETIC_EXPANSION, tr("values listed in one table"))
            except InputError as error:
                raise error.at(line=numbers[column.index(written)] + 1) from None
            code[written] = distinct.setdefault(cell, len(distinct))
        codes[:, i] = np.fromiter(map(code.__getitem__, column), np.int32, len(column))
        found.append(tuple(distinct))
    return tuple(found), codes


def rows_text(table: Table, columns: Sequence[Variable]) -> str:
    texts = []
    for variable, column, codes in zip(columns, table.cells, table.codes.T, strict=True):
        reader = CellReader(variable)
        used, places = np.unique(codes, return_inverse=True)
        texts.append(np.array([reader.text(column[code]) for code in used.tolist()], object)[places].tolist())
    return joined_rows(zip(*texts, strict=True))


def joined_rows(rows: Iterable[Sequence[str]]) -> str:
    """A line for each row of cell texts. Only small tables are aligned, since padding makes files large."""
    table = list(rows)
    if len(table) <= _MOST_ALIGNED_ROWS:
        columns = zip(*table, strict=True)
        widths = [max((n for n in map(len, c) if n <= _WIDEST_ALIGNED_CELL), default=0) for c in columns]
        table = [[*map(str.ljust, row[:-1], widths), row[-1]] for row in table]
    return "".join(f"{' | '.join(row)}\n" for row in table)
