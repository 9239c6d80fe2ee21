"""Features of users or of items that come in a file of their own, joined to the ratings."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_bytes
from engine.base.messages import tr
from engine.study.loading.layouts import recoded, split_lines
from engine.study.loading.roles import name_fit
from engine.study.loading.table import header_row, rating_columns, spelling
from engine.study.settings import Role
from engine.tables.options import AS_FOUND
from engine.tables.rows import SAMPLE_ROWS, Rows, read_rows
from engine.tables.sheet import Column, Sheet, sheet_of
from engine.text.words import fold


def read_features(path: Path) -> Sheet:
    """MovieLens's `.dat` files are parted at `::` alone, as their titles hold every other separator."""
    from charset_normalizer import from_bytes

    data = read_bytes(path, limits.TABLE_FILE_BYTES)
    if data.partition(b"::")[0].isdigit():
        text = str(from_bytes(data, cp_isolation=["utf_8", "latin_1"], threshold=100).best())
        lines = split_lines([(n, [line]) for n, line in enumerate(text.split("\n"), 1) if line.strip()])
        rows = Rows(lines[:SAMPLE_ROWS], iter(lines[SAMPLE_ROWS:]), path)
    else:
        rows = read_rows(path, AS_FOUND)
    return rating_columns(sheet_of(rows, AS_FOUND, header_row))


def joined(table: Sheet, owner: Column, features: Sheet, role: Role) -> Sheet:
    """The ratings with a further column for each feature. Whom the file does not name has empty cells."""
    key = max(
        features.columns, key=lambda c: (c.is_named and fold(c.name) == fold(owner.name), name_fit(c, role))
    )
    cells, exact = features.rows(), dict[str, int]()
    for row, name in enumerate(key.cells()):
        if name and cells[exact.setdefault(name, row)] != cells[row]:
            raise InputError(
                tr('"{name}" has a second row, with other features', name=name),
                file=features.path,
                line=int(features.lines[row]),
                mend=tr("Keep one row for each, and put | between a cell's several values."),
            )
    respelt = {spelling(name): row for name, row in exact.items()}
    rows = np.array([exact.get(name, respelt.get(spelling(name), len(features))) for name in owner.values])
    if (rows == len(features)).all():
        raise InputError(
            tr(
                'no value of "{key}" is found in the ratings\' column "{name}"', key=key.name, name=owner.name
            ),
            file=features.path,
            mend=tr("Give the column of keys the same name in both files."),
        )
    taken, columns = {fold(column.name) for column in table.columns}, []
    for column in (column for column in features.columns if column is not key):
        own = column.is_named and fold(column.name) not in taken
        codes = np.append(column.codes, len(column.values))[rows][owner.codes]
        columns.append(
            recoded(column.name if own else f"{role.value} {column.name}", (*column.values, ""), codes)
        )
    return replace(table, columns=(*table.columns, *columns))
