"""The one table reader: CSV, TSV and workbooks, as people really save them."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.base import cells, limits
from engine.base.errors import InputError, did_you_mean
from engine.base.files import read_bytes
from engine.base.wording import listed

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)

_Row = tuple[int, Sequence[str]]  # a line number and its cells
_SAMPLE = 60
_UNIT = re.compile(
    r"[\[(].{1,20}[\])]|[-–%€$£¥]|°[CF]?|[kMmc]?(?:V|A|W|VA|Wh|Hz|g|m|m[²³23]|N|Nm|Pa|l|s|bar)"
    r"|t|h|min|in|ft|lbs?|rpm|pcs|km/h|m/s|years|days|EUR|USD|GBP|CHF"
)
_TOTAL = re.compile(r"(?:grand )?totals?|sum|summe|gesamt(?:summe)?")


@dataclass(frozen=True, eq=False)
class Column:
    """Cells are text without surrounding spaces; an empty cell is `""`. Row `i` is `values[codes[i]]`."""

    name: str
    values: tuple[str, ...]  # distinct, in order of first appearance
    codes: NDArray[np.unsignedinteger]

    def cells(self) -> list[str]:
        return [self.values[code] for code in self.codes.tolist()]

    def counts(self) -> NDArray[np.intp]:
        return np.bincount(self.codes, minlength=len(self.values))


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table without its title, its rows of units and totals, its empty rows and empty unnamed columns."""

    columns: tuple[Column, ...]
    lines: NDArray[np.int32]  # where each row stands in the file
    path: Path | None = None
    name: str = ""  # which sheet of a workbook this is
    siblings: tuple[str, ...] = ()  # all of that workbook's sheets

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells() for column in self.columns), strict=True))

    def column(self, name: str) -> Column:
        """The column of that name, in any letter case."""
        for key in (str, cells.fold):
            for column in self.columns:
                if key(column.name) == key(name):
                    return column
        names = [column.name for column in self.columns]
        mend = did_you_mean(name, names) or f"The columns are {listed(names, 12)}."
        raise InputError(f'there is no column "{name}"', file=self.path, mend=mend)


def read_sheet(path: Path, *, sheet: str = "", encoding: str = "", header: bool = True) -> Sheet:
    """Without `header`, every row is data and the columns are named `column 1`, `column 2`, …"""
    data = read_bytes(path, limits.TABLE_FILE_BYTES)
    rows: Iterator[_Row]
    try:
        if path.suffix.lower() in WORKBOOKS:
            from engine.base.workbook import workbook_rows

            sheet, siblings, rows = workbook_rows(data, sheet)
        else:
            sheet, siblings, rows = "", (), _text_rows(_decoded(data, encoding))
        return Sheet(*_columns(rows, header), path, sheet, siblings)
    except InputError as error:
        raise error.at(file=path, place=f'sheet "{sheet}"' if sheet else "") from None


def _decoded(data: bytes, encoding: str) -> str:
    from charset_normalizer import from_bytes

    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    # Valid UTF-8 is UTF-8, however much more like a language its bytes look in another encoding.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"this is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}",
            mend="Save it as CSV UTF-8, or name its encoding.",
        )
    return text


def _text_rows(text: str) -> Iterator[_Row]:
    stated = re.match(r'"?sep=(.)"?\r?\n', text)
    separator = stated[1] if stated else _separator(text[:200_000])
    # Unlike StringIO, this does not keep four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(f"{text}\n\0".encode()), "utf-8", newline="")
    del text
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if row and row[-1].endswith("\0"):  # the end mark, which an open quotation swallows
                if row != ["\0"]:
                    raise csv.Error
                return
            if not (stated and line == 1):
                yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError("a cell's quotation mark is never closed", line=line) from None


def _separator(sample: str) -> str:
    """The separator under which most lines have the same number of cells."""

    def fit(separator: str) -> tuple[float, int]:
        lines = islice(filter(str.strip, sample[:100_000].splitlines()), _SAMPLE)
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        width, lines_of_width = max(
            Counter(map(len, rows)).items(), key=lambda item: item[::-1], default=(1, 0)
        )
        first = next((row for row in rows if len(row) == width), [])
        # `1,7` under a one-word header is a decimal comma, not a header of two numbers.
        decimals = separator == "," and first is not rows[0] and all(c.strip().isdigit() for c in first)
        return (lines_of_width / len(rows), width) if width > 1 and not decimals else (0, 0)

    return max("\t;,|", key=fit) if sample.strip() else ","


def _header_position(sample: Sequence[_Row]) -> int:
    """Skips titles and notes: the header is the first row that is about as full as the table's rows."""
    filled = [{i for i, cell in enumerate(row) if cell.strip()} for _, row in sample]
    fullest = max(map(len, filled))
    position = next(i for i, row in enumerate(filled) if 2 * len(row) > fullest)
    if position + 2 < len(sample) and len(filled[position] | {0}) < len(filled[position + 1]) == fullest:
        # A title of several cells, unless the fuller row below it reads like data.
        below = sample[position + 1][1]
        later = {cell for _, row in sample[position + 2 :] for cell in enumerate(row) if cell[1].strip()}
        if later.isdisjoint(enumerate(below)) and not any(map(cells.readings, below)):
            return position + 1
    return position


def _holds_units(sample: Sequence[_Row]) -> bool:
    """Whether the first row has nothing but units, each above a column of numbers."""
    if len(sample) < 3:
        return False
    units = {i: cell.strip() for i, cell in enumerate(sample[0][1]) if cell.strip()}
    if not all(map(_UNIT.fullmatch, units.values())):
        return False
    below = {i: [row[i] for _, row in sample[1:] if i < len(row) and row[i].strip()] for i in units}
    numeric = {i for i, column in below.items() if column and all(map(cells.readings, column))}
    return bool(numeric) and all(units[i][0] in "-–[(" for i in units.keys() - numeric)


def _ends_in_totals(texts: list[str], blocks: list[NDArray[np.unsignedinteger]]) -> bool:
    """Whether the last row says "Total" and holds a column's sum. The word alone could be a name."""
    last = [texts[code] for code in blocks[-1][:, -1:].ravel().tolist()]
    words = [text for text in last if text and not cells.readings(text)]
    if len(words) != 1 or not _TOTAL.fullmatch(cells.fold(words[0]).rstrip(":")):
        return False
    for i, text in enumerate(last):
        for mark, total in cells.readings(text).items():
            counts = Counter(np.concatenate([block[i] for block in blocks])[:-1].tolist())
            terms = (n * cells.readings(texts[code]).get(mark, 0) for code, n in counts.items())
            if counts.total() > 1 and abs(sum(terms) - total) <= abs(total) / 10_000:
                return True
    return False


def _cleaned(text: str) -> str:
    """Macs may save an accent apart from its letter, which looks the same and must be the same."""
    return unicodedata.normalize("NFC", text.strip())


def _columns(source: Iterable[_Row], header: bool) -> tuple[tuple[Column, ...], NDArray[np.int32]]:
    rows = (row for row in source if any(map(str.strip, row[1])))
    sample = list(islice(rows, _SAMPLE))
    if not sample:
        raise InputError("the table is empty")
    names: list[str] = []
    header_line = None
    if header:
        position = _header_position(sample)
        header_line, names = sample[position][0], list(map(_cleaned, sample[position][1]))
        sample = sample[position + 1 :]
        sample = sample[1:] if _holds_units(sample) else sample
    width = len(names) or max(len(row) for _, row in sample)
    limits.within(width, limits.COLUMNS, "columns")
    texts, codes, lines = _coded(chain(sample, rows), width)
    if header and _ends_in_totals(texts, codes):
        codes[-1], lines = codes[-1][:, :-1], lines[:-1]
    columns = []
    for i in range(width):
        column = _column((names[i] if header else "") or f"column {i + 1}", texts, codes, i)
        if (header and names[i]) or any(column.values):
            columns.append(column)
    for name, times in Counter(column.name for column in columns).items():
        if times > 1:
            raise InputError(f'two columns are named "{name}"', line=header_line, mend="Rename one.")
    return tuple(columns), lines


def _coded(
    rows: Iterator[_Row], width: int
) -> tuple[list[str], list[NDArray[np.unsignedinteger]], NDArray[np.int32]]:
    """Numbers each distinct text, a block of rows at a time, so that a cell takes a byte or two."""
    code: defaultdict[str, int] = defaultdict(count().__next__)
    blocks: list[NDArray[np.unsignedinteger]] = [np.zeros((width, 0), np.uint8)]
    lines: list[int] = []
    while block := list(islice(rows, 1 + 50_000 // width)):
        lines += [line for line, _ in block]
        limits.within(len(lines) * width, limits.TABLE_FILE_CELLS, "cells")
        flat = chain.from_iterable(
            row if len(row) == width else _fitted(line, row, width) for line, row in block
        )
        numbered = np.fromiter(map(code.__getitem__, flat), np.uint32, len(block) * width)
        blocks.append(numbered.reshape(-1, width).T.astype(np.min_scalar_type(len(code)), order="C"))
    return [_cleaned(text) for text in code], blocks, np.array(lines, np.int32)


def _fitted(line: int, row: Sequence[str], width: int) -> list[str]:
    if any(map(str.strip, row[width:])):
        raise InputError(
            f"this row has {len(row)} cells, but the table has {width} columns",
            line=line,
            mend="Put quotation marks around a cell that holds the separator.",
        )
    return [*row[:width], *[""] * (width - len(row))]


def _column(name: str, texts: list[str], blocks: list[NDArray[np.unsignedinteger]], index: int) -> Column:
    codes = np.concatenate([block[index] for block in blocks])
    used, first = np.unique(codes, return_index=True)
    used = used[np.argsort(first)]
    position: dict[str, int] = {}
    renumbered = np.zeros(len(texts), np.min_scalar_type(len(used)))
    renumbered[used] = [position.setdefault(texts[code], len(position)) for code in used.tolist()]
    return Column(name, tuple(position), renumbered[codes])
