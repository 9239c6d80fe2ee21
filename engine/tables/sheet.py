"""The one table reader: rows become named columns, and each row that is no data is named."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.base import limits
from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.tables.headers import FindHeader, find_header, is_ruled_line, says_total, units_in
from engine.tables.options import AS_FOUND, ENCODINGS, NO_HEADER, TableOptions
from engine.tables.rows import Row, Rows, TableSource, read_rows
from engine.text.numbers import decimal_mark, readings, split_affix
from engine.text.wording import listed, shortened
from engine.text.words import fold

_Blocks = list[NDArray[np.unsignedinteger]]  # each is columns × rows


@dataclass(frozen=True, eq=False)
class Column:
    """One column's cells: row `i` is `values[codes[i]]`.

    A cell is text without surrounding spaces, or `""`. A workbook's number is a `ShownNumber`.
    """

    name: str
    values: tuple[str, ...]  # distinct, in order of first appearance
    codes: NDArray[np.unsignedinteger]
    unit: str = ""  # from a row of units under the header
    is_named: bool = True
    stated_mark: str = ""

    def cells(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def decimal_mark(self) -> str:
        """What settles a `1.250` here: the user's word, or else the column's other cells."""
        return self.stated_mark or decimal_mark(self.values)


class Skipped(NamedTuple):
    """A row that is neither the header nor data."""

    line: int
    cells: Sequence[str]
    why: str

    @property
    def text(self) -> str:
        return ", ".join(filter(None, map(str.strip, self.cells)))


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table's data, without its empty rows and its empty unnamed columns."""

    columns: tuple[Column, ...]
    lines: NDArray[np.int32]  # where each row stands in the file
    path: Path | None = None
    name: str = ""  # which sheet of a workbook this is
    encoding: str = ""
    separator: str = ""
    header_row: int = NO_HEADER
    skipped: Sequence[Skipped] = field(default=())

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, most: int | None = None) -> list[tuple[str, ...]]:
        cells = ([column.values[code] for code in column.codes[:most].tolist()] for column in self.columns)
        return list(zip(*cells, strict=True))

    def column(self, name: str) -> Column:
        """The column of that name, in any letter case."""
        for key in (str, fold):
            for column in self.columns:
                if key(column.name) == key(name):
                    return column
        names = [column.name for column in self.columns]
        mend = did_you_mean(name, names) or tr("The columns are {names}.", names=listed(names, 12))
        raise InputError(tr('there is no column "{name}"', name=name), file=self.path, mend=mend)

    def blame(self, error: InputError, column: Column, text: str) -> InputError:
        """Places an error at the first cell of the column that holds this text."""
        line = int(self.lines[np.argmax(column.codes == column.values.index(text))])
        return error.at(file=self.path, line=line, place=tr('column "{name}"', name=column.name))

    def notes(self) -> list[str]:
        """What the user should know about how the table was read."""
        found = [tr('Read the sheet "{name}".', name=self.name)] if self.name else []
        if self.encoding and not self.encoding.startswith("utf"):
            found.append(
                tr("Read the text as {encoding}.", encoding=tr(ENCODINGS.get(self.encoding, self.encoding)))
            )
        return found + skipped_notes(self.skipped)


def skipped_notes(skipped: Sequence[Skipped]) -> list[str]:
    """A sentence for each reason, which names the rows."""
    rows: dict[str, list[str]] = {}
    for row in skipped:
        rows.setdefault(row.why, []).append(
            tr('line {line} ("{text}")', line=row.line, text=shortened(row.text, 40))
        )
    return [tr("Skipped {names}: {why}.", names=listed(named, 12), why=why) for why, named in rows.items()]


def read_sheet(
    source: TableSource, options: TableOptions = AS_FOUND, find: FindHeader = find_header
) -> Sheet:
    return sheet_of(read_rows(source, options), options, find)


def sheet_of(rows: Rows, options: TableOptions, find: FindHeader = find_header) -> Sheet:
    """Without a header, and where it has a gap, the columns are named `column 1`, `column 2`, …"""
    try:
        if not rows.sample:
            raise InputError(tr("the table is empty"))
        header_row = find(rows.sample) if options.header_row is None else options.header_row
        head = _Head(rows, header_row)
        width = len(head.names) or max(len(cells) for _, cells in head.data)
        limits.within(width, limits.COLUMNS, tr("columns"))
        texts, blocks, lines = _coded(chain(head.data, rows.rest), width)
        last = [texts[code] for code in blocks[-1][:, -1:].ravel().tolist()]
        if header_row and says_total(last) and _holds_a_sum(last, texts, blocks):
            head.skipped.append(Skipped(int(lines[-1]), last, "totals"))
            blocks[-1], lines = blocks[-1][:, :-1], lines[:-1]
        columns = tuple(_columns(head, texts, blocks, options.decimal_mark))
        for name, times in Counter(column.name for column in columns).items():
            if times > 1:
                raise InputError(
                    tr('two columns are named "{name}"', name=name), line=header_row, mend=tr("Rename one.")
                )
    except InputError as error:
        raise error.at(
            file=rows.path, place=tr('sheet "{sheet}"', sheet=rows.sheet) if rows.sheet else ""
        ) from None
    return Sheet(
        columns, lines, rows.path, rows.sheet, rows.encoding, rows.separator, header_row, head.skipped
    )


class _Head:
    """Parts a table's first rows into titles, names, units and the first data."""

    def __init__(self, rows: Rows, header_row: int) -> None:
        self.skipped = [Skipped(*row, tr("above the header")) for row in rows.sample if row[0] < header_row]
        self.data = [row for row in rows.sample if row[0] > header_row]
        self.names: list[str] = []
        self.units: dict[int, str] = {}
        self.spanned: list[int] = []  # the columns into which the name before them is merged
        if header_row == NO_HEADER:
            return
        if (cells := dict(rows.sample).get(header_row)) is None:
            mend = tr("Name one of the table's first rows that are not empty.")
            raise InputError(tr("line {header_row} cannot be the header", header_row=header_row), mend=mend)
        self.names = [str(_cleaned(cell)) for cell in cells]

        if header_row in rows.merged_lines:
            self._part_merged_names()
        if self.data and is_ruled_line(self.data[0][1]):
            self.skipped.append(Skipped(*self.data.pop(0), tr("a ruled line")))
        if units := units_in(self.data):
            self.units = units
            self.skipped.append(Skipped(*self.data.pop(0), tr("the columns' units")))

    def _part_merged_names(self) -> None:
        """`Price`, merged above `old` and `new`, gives `Price old` and `Price new`."""
        names, below = self.names, [str(_cleaned(cell)) for cell in self.data[0][1]] if self.data else []
        spanned = [p for p in range(1, len(names)) if names[p] and names[p] == names[p - 1]]
        single = [p for p in range(len(below)) if p not in spanned and p + 1 not in spanned and names[p]]
        is_second_line = any(below[p] not in ("", below[p - 1]) for p in spanned if below) and all(
            below[p] in ("", names[p]) for p in single
        )
        if is_second_line:
            self.names = [
                " ".join(dict.fromkeys(filter(None, pair))) for pair in zip(names, below, strict=True)
            ]
            self.skipped.append(Skipped(*self.data.pop(0), tr("the header's second line")))
        else:
            self.names, self.spanned = ["" if p in spanned else name for p, name in enumerate(names)], spanned


def _cleaned(text: str) -> str:
    """Macs may save an accent apart from its letter, which looks the same and must be the same."""
    return unicodedata.normalize("NFC", text.strip()) if type(text) is str else text


def _coded(rows: Iterator[Row], width: int) -> tuple[list[str], _Blocks, NDArray[np.int32]]:
    """Numbers each distinct text, a block of rows at a time, so that a cell takes a byte or two."""
    code: defaultdict[str, int] = defaultdict(count().__next__)
    blocks: _Blocks = [np.zeros((width, 0), np.uint8)]
    lines: list[int] = []
    while block := list(islice(rows, 1 + 50_000 // width)):
        lines += [line for line, _ in block]
        limits.within(len(lines) * width, limits.TABLE_FILE_CELLS, tr("cells"))
        flat = chain.from_iterable(
            row if len(row) == width else _fitted(line, row, width) for line, row in block
        )
        numbered = np.fromiter(map(code.__getitem__, flat), np.uint32, len(block) * width)
        blocks.append(numbered.reshape(-1, width).T.astype(np.min_scalar_type(len(code)), order="C"))
    return [_cleaned(text) for text in code], blocks, np.array(lines, np.int32)


def _fitted(line: int, row: Sequence[str], width: int) -> list[str]:
    if any(map(str.strip, row[width:])):
        raise InputError(
            tr(
                "this row has too many cells: {count}, where the table has {width} columns",
                count=len(row),
                width=width,
            ),
            line=line,
            mend=tr("Put quotation marks around a cell that holds the separator."),
        )
    return [*row[:width], *[""] * (width - len(row))]


def _holds_a_sum(last: list[str], texts: list[str], blocks: _Blocks) -> bool:
    """Whether a cell of the last row is the sum of those above it."""
    for place, text in enumerate(last):
        for mark, total in readings(split_affix(text)[0]).items():
            counts = Counter(np.concatenate([block[place] for block in blocks])[:-1].tolist())
            terms = (n * readings(split_affix(texts[code])[0]).get(mark, 0) for code, n in counts.items())
            if counts.total() > 1 and abs(sum(terms) - total) <= abs(total) / 10_000:
                return True
    return False


def _columns(head: _Head, texts: list[str], blocks: _Blocks, mark: str) -> Iterator[Column]:
    for place in range(len(blocks[0])):
        codes = np.concatenate([block[place] for block in blocks])
        if place in head.spanned and all(np.array_equal(block[place], block[place - 1]) for block in blocks):
            continue
        used, first = np.unique(codes, return_index=True)
        used = used[np.argsort(first)]
        position: dict[str, int] = {}
        renumbered = np.zeros(len(texts), np.min_scalar_type(len(used)))
        renumbered[used] = [position.setdefault(texts[code], len(position)) for code in used.tolist()]
        name, unit = head.names[place] if head.names else "", head.units.get(place, "")
        if name or any(position):
            yield Column(
                name or f"column {place + 1}",
                tuple(position),
                renumbered[codes],
                unit,
                bool(name),
                mark,
            )
