"""A rating file as columns, with one-hot columns folded and different spellings of a value merged."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.study.arrays import combined
from engine.study.loading.layouts import split_lines, tightened, unpacked, untyped
from engine.tables.headers import find_header
from engine.tables.options import NO_HEADER
from engine.tables.rows import Row
from engine.tables.sheet import Column, Sheet
from engine.text.numbers import read_number, readings
from engine.text.words import fold, truth

UNKNOWN = "unknown"
_MISSING = {"", "na", "null", "n/a", "#n/a"}
_WHOLE = re.compile(r"(?<=\d)[.,]0{1,2}$")
_GENERATED = re.compile(r"(?=.*[a-z])(?=.+[A-Z])[\w+/=-]{1,64}")
_BINS = 4
MOST_COLUMNS = 300


def header_row(sample: Sequence[Row]) -> int:
    """There is no header if each column of numbers would be named by a number, or the users by a user."""
    line = find_header(sample := split_lines(sample))
    first, *rows = (cells for number, cells in sample if number >= line)
    columns = ([row[p].strip() for row in rows if p < len(row)] for p in range(len(first)))
    known = ([text for text in column if not is_missing(text)] for column in columns)
    numeric = [
        p
        for p, texts in enumerate(known)
        if texts and sum(map(bool, map(readings, texts))) >= 0.8 * len(texts)
    ]
    if numeric:
        return NO_HEADER if all(readings(first[place]) for place in numeric) else line
    keys = range(min(2, len(first)))  # where a file without a header has its user and its item
    recurs = any(first[p] and row[p : p + 1] == first[p : p + 1] for row in rows for p in keys)
    return NO_HEADER if recurs and first not in rows else line


def rating_columns(table: Sheet) -> Sheet:
    table = tightened(untyped(unpacked(table)))
    columns = _without_one_hot(table.columns)
    if len(columns) > MOST_COLUMNS:
        cause = tr(
            "more than {most_columns} columns, which is the limit for ratings", most_columns=MOST_COLUMNS
        )
        raise InputError(
            cause,
            file=table.path,
            mend=tr("Give each rating a row of its own: user, item, rating, contexts."),
        )
    return replace(table, columns=columns)


def is_missing(text: str) -> bool:
    return text.casefold() in _MISSING


def without_values(column: Column, missing: Sequence[str]) -> Column:
    """With the cells emptied that hold one of the values that mean missing."""
    keys = {spelling(text).replace("−", "-") for text in missing if text}
    if not keys:
        return column
    return replace(
        column, values=tuple("" if spelling(v).replace("−", "-") in keys else v for v in column.values)
    )


def known_values(column: Column) -> list[str]:
    return [value for value in column.values if not is_missing(value)]


def mostly(test: Callable[[str], object], column: Column, share: float = 0.8) -> bool:
    """Whether that share of a column's filled cells pass, judged by cells spread over the whole file."""
    spread = column.codes[:: 1 + len(column.codes) // 500].tolist()
    texts = [text for code in spread if not is_missing(text := column.values[code])] or known_values(column)
    return bool(texts) and sum(bool(test(text)) for text in texts[:500]) >= share * len(texts[:500])


def _without_one_hot(columns: tuple[Column, ...]) -> tuple[Column, ...]:
    """Each set of yes/no columns named `dimension:condition` becomes one column, as in CARSKit."""
    taken = {fold(column.name) for column in columns}
    groups: defaultdict[str | Column, list[Column]] = defaultdict(list)
    for column in columns:
        dimension, colon, _ = column.name.partition(":")
        one_hot = colon and fold(dimension) not in taken
        if one_hot and all(truth(value) is not None for value in known_values(column)):
            groups[fold(dimension)].append(column)
        else:
            groups[column].append(column)
    return tuple(_folded(group) if group[1:] else group[0] for group in groups.values())


def _folded(group: list[Column]) -> Column:
    flags = [np.array([bool(truth(v)) for v in c.values], np.int8)[c.codes] for c in group]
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
            labels.append(str(label(value)))
    return Column(column.name, tuple(labels), np.array(renumbered, np.uint32)[column.codes])


def spelling(text: str) -> str:
    """`Home` is `home` and `2.0` is `2`, but `007` is not `7`."""
    return _WHOLE.sub("", fold(text))


def as_names(column: Column) -> Column:
    """A column of users or of items. Letter case counts only in generated keys such as `a7Kq`."""
    return _merged(column, str if mostly(_GENERATED.fullmatch, column, 0.4) else spelling)


def _category(text: str) -> str:
    return spelling(text.removesuffix("."))


def as_categories(column: Column) -> Column:
    truths = {truth(value) for value in known_values(column)}
    key: Callable[[str], object] = truth if truths == {True, False} else _category
    return _merged(
        column,
        lambda text: None if is_missing(text) else key(text),
        lambda t: UNKNOWN if is_missing(t) else t,
    )


def as_bins(column: Column) -> Column:
    """A column of numbers in quartiles. What is not a number is unknown."""
    found = {text: read_number(text, column.decimal_mark or ".") for text in column.values if readings(text)}
    number = np.array([found.get(value, "nan") for value in column.values], float)[column.codes]
    known = number[~np.isnan(number)]
    if not len(known):
        return as_categories(column)
    tops = np.unique(np.quantile(known, np.arange(1, _BINS + 1) / _BINS, method="inverted_cdf"))
    bottoms = [known.min(), *(known[known > top].min() for top in tops[:-1])]
    labels = [f"{a:.12g}" if a == b else f"{a:.12g} to {b:.12g}" for a, b in zip(bottoms, tops, strict=True)]
    labels += [UNKNOWN] * (len(known) < len(number))
    return Column(column.name, tuple(labels), np.searchsorted(tops, number).astype(np.uint32))
