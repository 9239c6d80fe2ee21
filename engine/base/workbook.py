"""The cells of a workbook's sheet, as the text that a CSV file of it would hold."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal
from functools import reduce
from typing import Any

from defusedxml import ElementTree
from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError

from engine.base import cells, limits
from engine.base.errors import InputError
from engine.base.wording import listed

_STRAY = "Delete stray cells far from the table, or save it as CSV."
_DIMENSION = re.compile(rb'<dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>]*(?<!/)>')


def workbook_rows(data: bytes, sheet: str) -> tuple[str, tuple[str, ...], Iterator[tuple[int, list[str]]]]:
    """The name of `sheet`, or of the first one; those of all sheets; and its numbered rows."""
    try:
        _check_unpacked_size(data)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            names = workbook.sheet_names
            name = next((n for n in names if not sheet or cells.fold(n) == cells.fold(sheet)), None)
            if name is None:
                raise InputError("there is no such sheet", mend=f"The sheets are {listed(names, 12)}.")
            _check_extent(data, name)
            found = workbook.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = found.end or (0, 0)
            limits.within((last_row + 1) * (last_column + 1), limits.WORKBOOK_CELLS, "cells", _STRAY)
            # Left to itself, calamine turns #REF! into an empty cell, and so a broken price into none.
            rows: list[Any] = found.to_python(skip_empty_area=False, preserve_errors=True)
    except InputError:
        raise
    except PasswordError:
        raise InputError("this workbook has a password", mend="Save a copy without one.") from None
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        SyntaxError,
        ValueError,
        RuntimeError,
        EOFError,
    ) as error:
        raise InputError(f"this is not a readable workbook ({error})") from None
    return (
        name,
        tuple(names),
        ((line, [_cell_text(cell) for cell in row]) for line, row in enumerate(rows, 1)),
    )


def _check_unpacked_size(data: bytes) -> None:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.within(size >> 20, 2 * limits.TABLE_FILE_BYTES >> 20, "MB when unpacked", "Save it as CSV.")


def _check_extent(data: bytes, name: str) -> None:
    """calamine reserves the rectangle around all cells, and ends the process if there is no memory for it."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if (member := _member(archive, name)) not in archive.namelist():
            return
        with archive.open(member) as stream:
            block = stream.read(2**20)
            stated = _DIMENSION.search(block)
            if stated and _column_number(stated[1]) * int(stated[2]) <= limits.WORKBOOK_CELLS:
                return
            width = height = 0  # measured, since the stated size includes cells that are only formatted
            while block:
                filled = _FILLED_CELL.findall(block)
                width = max([width, *map(_column_number, {column for column, _ in filled})])
                height = max([height, *(int(row) for _, row in filled)])
                limits.within(width * height, limits.WORKBOOK_CELLS, "cells", _STRAY)
                more = stream.read(2**20)
                block = more and block[-200:] + more


def _member(archive: zipfile.ZipFile, name: str) -> str:
    """The file that holds this sheet, if the archive is an xlsx workbook."""
    parts = ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    if not set(parts) <= set(archive.namelist()):
        return ""
    book, links = (ElementTree.fromstring(archive.read(part)) for part in parts)
    sheets = (sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
    ids = {value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")}
    target = next((link.get("Target", "") for link in links if link.get("Id") in ids), "")
    return f"xl/{target.removeprefix('/xl/')}"


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return cells.plain(Decimal(f"{cell:.15g}"))  # the digits that a spreadsheet shows
    if isinstance(cell, datetime) and cell.time() == time():
        return str(cell.date())
    return cell.value if isinstance(cell, CellError) else str(cell)
