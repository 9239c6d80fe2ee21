"""The rows of a file or of pasted cells, before anything is known about what they mean."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_bytes
from engine.base.messages import tr
from engine.tables.options import TableOptions
from engine.text.wording import listed

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", *WORKBOOKS)
SAMPLE_ROWS = 60
"""How many rows are looked at to find a table's separator and header."""

Row = tuple[int, Sequence[str]]
"""A line number and its cells."""


class Pasted(NamedTuple):
    """Cells from the clipboard."""

    text: str


TableSource = Path | Pasted


@dataclass(frozen=True)
class Rows:
    """The rows that are not empty: the first few, and the rest still to be read."""

    sample: Sequence[Row]
    rest: Iterator[Row]
    path: Path | None = None
    sheet: str = ""
    encoding: str = ""
    separator: str = ""
    merged_lines: frozenset[int] = frozenset()  # those with a cell that spans columns


def sheets_of(source: TableSource) -> tuple[str, ...]:
    """The sheets of a workbook that hold cells and are not hidden. Any other table has none."""
    if isinstance(source, Pasted) or source.suffix.lower() not in WORKBOOKS:
        return ()
    from engine.tables.workbook import visible_sheets

    try:
        return visible_sheets(read_bytes(source, limits.TABLE_FILE_BYTES))
    except InputError as error:
        raise error.at(file=source) from None


def read_rows(source: TableSource, options: TableOptions) -> Rows:
    if isinstance(source, Pasted):
        return Rows(*_sampled(enumerate(copied_block(source.text), 1)))
    data = read_bytes(source, limits.TABLE_FILE_BYTES)
    rows: Iterator[Row]
    try:
        if source.suffix.lower() in WORKBOOKS:
            from engine.tables.workbook import workbook_rows

            sheet, rows, merged_lines = workbook_rows(data, options.sheet)
            return Rows(*_sampled(rows), source, sheet, merged_lines=merged_lines)
        text, encoding = _decoded(data, options.encoding)
        stated = re.match(r'"?sep=(.)"?\r?\n', text)
        separator = stated[1] if stated else _separator(text[:100_000])
        rows = islice(_text_rows(text, separator), bool(stated), None)
        return Rows(*_sampled(rows), source, encoding=encoding, separator=separator)
    except InputError as error:
        raise error.at(
            file=source, place=tr('sheet "{sheet}"', sheet=options.sheet) if options.sheet else ""
        ) from None


def copied_block(text: str) -> Sequence[Sequence[str]]:
    """Cells from the clipboard. Empty ones keep their places, or those after them would shift."""
    try:
        lines = csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True)
        rows = [[cell.strip() for cell in row] for row in lines]
    except csv.Error:  # a spreadsheet quotes only the cells that have line breaks
        rows = [[cell.strip() for cell in line.split("\t")] for line in text.splitlines()]
    while rows and not any(rows[-1]):
        rows.pop()
    if not rows:
        raise InputError(tr("there is nothing to paste"), mend=tr("Copy cells in a spreadsheet first."))
    width = max(place + 1 for row in rows for place, cell in enumerate(row) if cell)
    return [(*row, *[""] * width)[:width] for row in rows]


def _sampled(rows: Iterator[Row]) -> tuple[list[Row], Iterator[Row]]:
    filled = (row for row in rows if any(map(str.strip, row[1])))
    return list(islice(filled, SAMPLE_ROWS)), filled


def _decoded(data: bytes, encoding: str) -> tuple[str, str]:
    """The text, and the encoding that it was read in."""
    from charset_normalizer import from_bytes

    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    matches = from_bytes(data, cp_isolation=encodings, threshold=100, preemptive_behaviour=False)
    # Valid UTF-8 is UTF-8, however much more like a language its bytes look in another encoding.
    match = min(matches, key=lambda match: "utf_8" not in match.could_be_from_charset, default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            tr(
                "this is not text in {encoding}",
                encoding=encoding or listed(("UTF-8", "UTF-16", "Windows-1252"), word="or"),
            ),
            mend=tr("Save it as CSV UTF-8, or name its encoding."),
        )
    return text, "utf_8" if "utf_8" in match.could_be_from_charset else match.encoding


def _text_rows(text: str, separator: str) -> Iterator[Row]:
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
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(tr("a cell's quotation mark is never closed"), line=line) from None


def _separator(sample: str) -> str:
    """The separator under which most lines have the same number of cells."""

    def fit(separator: str) -> tuple[float, bool, int]:
        lines = islice(filter(str.strip, sample.splitlines()), SAMPLE_ROWS)
        rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        width, lines_of_width = max(
            Counter(map(len, rows)).items(), key=lambda item: item[::-1], default=(1, 0)
        )
        first = next((row for row in rows if len(row) == width), [])
        # `1,7` under a one-word header is a decimal comma, not a header of two numbers.
        decimals = separator == "," and len(rows[0]) == 1 and all(c.strip().isdigit() for c in first)
        # Where a comma fits no better than another separator, it is a decimal mark.
        return (
            (lines_of_width / len(rows), separator != ",", width)
            if width > 1 and not decimals
            else (0, False, 0)
        )

    return max("\t;,|", key=fit) if sample.strip() else ","
