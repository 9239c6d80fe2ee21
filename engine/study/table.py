"""A rating file as columns, with one-hot columns folded and different spellings of a value merged."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.base import cells
from engine.base.errors import InputError
from engine.base.sheet import Column, Sheet, read_sheet
from engine.study.arrays import combined

UNKNOWN = "unknown"
_MISSING = {"", "na", "null", "n/a", "#n/a"}
_WHOLE = re.compile(r"(?<=\d)[.,]0{1,2}$")
_GENERATED = re.compile(r"(?=.*[a-z])(?=.+[A-Z])[\w+/=-]{1,64}")
_BINS = 4
MOST_COLUMNS = 300


def read_table(path: Path, sheet: str = "", encoding: str = "") -> Sheet:
    table = read_sheet(path, sheet=sheet, encoding=encoding)
    if _header_is_data(table):
        table = read_sheet(path, sheet=sheet, encoding=encoding, header=False)
    columns = _without_one_hot(table.columns)
    if len(columns) > MOST_COLUMNS:
        cause = f"more than {MOST_COLUMNS} columns, which is the limit for ratings"
        raise InputError(
            cause, file=path, mend="Give each rating a row of its own: user, item, rating, contexts."
        )
    return replace(table, columns=columns)


def _header_is_data(table: Sheet) -> bool:
    """Whether every column of numbers is also named by a number."""
    numeric = [column for column in table.columns if mostly(cells.readings, column)]
    return bool(numeric) and all(cells.readings(column.name) for column in numeric)


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def known_values(column: Column) -> list[str]:
    return [value for value in column.values if not is_missing(value)]


def mostly(test: Callable[[str], object], column: Column, share: float = 0.8) -> bool:
    """Whether that share of a column's filled cells pass, judged by cells spread over the whole file."""
    spread = column.codes[:: 1 + len(column.codes) // 500].tolist()
    texts = [text for code in spread if not is_missing(text := column.values[code])] or known_values(column)
    return bool(texts) and sum(bool(test(text)) for text in texts[:500]) >= share * len(texts[:500])


def _without_one_hot(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """Each set of yes/no columns named `dimension:condition` becomes one column, as in CARSKit."""
    taken = {cells.fold(column.name) for column in columns}
    groups: defaultdict[str | Column, list[Column]] = defaultdict(list)
    for column in columns:
        dimension, colon, _ = column.name.partition(":")
        one_hot = colon and cells.fold(dimension) not in taken
        if one_hot and all(cells.truth(value) is not None for value in known_values(column)):
            groups[cells.fold(dimension)].append(column)
        else:
            groups[column].append(column)
    return tuple(_folded(group) if group[1:] else group[0] for group in groups.values())


def _folded(group: list[Column]) -> Column:
    flags = [np.array([bool(cells.truth(v)) for v in c.values], np.int8)[c.codes] for c in group]
    conditions = [column.name.partition(":")[2].strip() for column in group]
    pattern = combined(flags, len(flags[0]))
    values = tuple(
        " + ".join(condition for condition, flag in zip(conditions, flags, strict=True) if flag[row])
        for row in np.unique(pattern, return_index=True)[1]
    )
    return Column(group[0].name.partition(":")[0].strip(), values, pattern.astype(np.uint32))


def _merged(column: Column, key: Callable[[str], object], label: Callable[[str], str] = str) -> Column:
    """Values with equal keys become one, under the first spelling."""
    places: dict[object, int] = {}
    labels: list[str] = []
    renumbered = []
    for value in column.values:
        renumbered.append(places.setdefault(key(value), len(places)))
        if len(places) > len(labels):
            labels.append(label(value))
    return Column(column.name, tuple(labels), np.array(renumbered, np.uint32)[column.codes])


def spelling(text: str) -> str:
    """`Home` is `home` and `2.0` is `2`, but `007` is not `7`."""
    return _WHOLE.sub("", cells.fold(text))


def as_names(column: Column) -> Column:
    """A column of users or of items. Letter case counts only in generated keys such as `a7Kq`."""
    return _merged(column, str if mostly(_GENERATED.fullmatch, column, 0.4) else spelling)


def _category(text: str) -> str:
    return spelling(text.removesuffix("."))


def as_categories(column: Column) -> Column:
    truths = {cells.truth(value) for value in known_values(column)}
    key: Callable[[str], object] = cells.truth if truths == {True, False} else _category
    return _merged(
        column,
        lambda text: None if is_missing(text) else key(text),
        lambda t: UNKNOWN if is_missing(t) else t,
    )


def as_bins(column: Column) -> Column:
    """A column of numbers in quartiles. What is not a number is unknown."""
    found = cells.numbers(column.values, ".")
    number = np.array([found.get(value, "nan") for value in column.values], float)[column.codes]
    known = number[~np.isnan(number)]
    if not len(known):
        return as_categories(column)
    tops = np.unique(np.quantile(known, np.arange(1, _BINS + 1) / _BINS, method="inverted_cdf"))
    bottoms = [known.min(), *(known[known > top].min() for top in tops[:-1])]
    labels = [f"{a:.12g}" if a == b else f"{a:.12g} to {b:.12g}" for a, b in zip(bottoms, tops, strict=True)]
    labels += [UNKNOWN] * (len(known) < len(number))
    return Column(column.name, tuple(labels), np.searchsorted(tops, number).astype(np.uint32))
