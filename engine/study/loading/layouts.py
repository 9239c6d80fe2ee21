"""The layouts in which recommender toolkits keep ratings, each turned into one row for each rating."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.study.arrays import combined
from engine.tables.options import NO_HEADER, TableOptions
from engine.tables.rows import SAMPLE_ROWS, Row, Rows
from engine.tables.sheet import Column, Sheet, sheet_of
from engine.text.words import fold

_RECBOLE_TYPE = re.compile(r":(?:token|float)(?:_seq)?$")
_FEWEST_CELLS = 2


def split_lines(rows: Sequence[Row]) -> Sequence[Row]:
    """Lines of a single cell, parted at `::` as in MovieLens, or at spaces. Other rows stay as they are."""
    if any(len(cells) != 1 for _, cells in rows[:SAMPLE_ROWS]):
        return rows
    separator = "::" if any("::" in cells[0] for _, cells in rows[:SAMPLE_ROWS]) else None
    widths = Counter(len(cells[0].split(separator)) for _, cells in rows[:SAMPLE_ROWS])
    if not widths or widths.most_common(1)[0][0] < _FEWEST_CELLS:
        return rows
    return [(line, cells[0].split(separator)) for line, cells in rows]


def unpacked(table: Sheet) -> Sheet:
    """A table that was read as a single column, with its lines split."""
    if len(table.columns) != 1 or not len(table):
        return table
    [column] = table.columns
    header = [(table.header_row, [column.name])] * (table.header_row != NO_HEADER)
    rows = split_lines([*header, *zip(table.lines.tolist(), ([c] for c in column.cells()), strict=True)])
    options = TableOptions(header_row=table.header_row, decimal_mark=column.stated_mark)
    split = sheet_of(Rows(rows[:SAMPLE_ROWS], iter(rows[SAMPLE_ROWS:]), table.path), options)
    return replace(table, columns=split.columns, lines=split.lines)


def untyped(table: Sheet) -> Sheet:
    """RecBole's `genre:token_seq` is `genre`, with `|` between its words unless they form a title."""

    def plain(column: Column) -> Column:
        if column.name.endswith(":token_seq") and not re.search("title|name", column.name, re.IGNORECASE):
            column = replace(column, values=tuple("|".join(value.split()) for value in column.values))
        return replace(column, name=_RECBOLE_TYPE.sub("", column.name))

    typed = all(_RECBOLE_TYPE.search(column.name) for column in table.columns)
    return replace(table, columns=tuple(map(plain, table.columns))) if typed else table


def tightened(table: Sheet) -> Sheet:
    """CARSKit's loose layout repeats a rating for each `Dimension` and its `Condition`.

    A dimension that comes again for the same user, item and rating belongs to a further rating.
    """
    named = {fold(column.name): column for column in table.columns}
    dimension, condition = named.get("dimension"), named.get("condition")
    others = [column for column in table.columns if column not in (dimension, condition)]
    if dimension is None or condition is None or not len(table):
        return table
    spelt = [fold(name).removesuffix(".") for name in dimension.values]
    titles = dict(reversed(list(zip(spelt, dimension.values, strict=True))))
    kinds = list(dict.fromkeys(spelt))
    kind = np.array(list(map(kinds.index, spelt)))[dimension.codes]
    key = combined((recoded("", list(map(fold, c.values)), c.codes).codes for c in others), len(table))
    slot = combined((key, kind), len(table))
    order = np.argsort(slot, kind="stable")
    turn = np.empty(len(table), np.int64)
    turn[order] = np.arange(len(table)) - np.searchsorted(slot[order], slot[order])
    _, first, rating = np.unique(combined((key, turn), len(table)), return_index=True, return_inverse=True)
    rows, rating = np.sort(first), np.argsort(np.argsort(first))[rating]
    columns = [replace(column, codes=column.codes[rows]) for column in others]
    for place, name in enumerate(kinds):
        codes = np.full(len(rows), len(condition.values), np.uint32)
        codes[rating[kind == place]] = condition.codes[kind == place]
        if name:
            columns.append(recoded(titles[name], (*condition.values, ""), codes))
    return replace(table, columns=tuple(columns), lines=table.lines[rows])


def recoded(name: str, values: Sequence[str], codes: NDArray[np.integer]) -> Column:
    """A column that holds each of the values in use once."""
    used, place = np.unique(codes, return_inverse=True)
    numbers: dict[str, int] = {}
    renumbered = np.array(
        [numbers.setdefault(values[code], len(numbers)) for code in used.tolist()], np.uint32
    )
    return Column(name, tuple(numbers), renumbered[place])
