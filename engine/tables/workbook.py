"""The cells of a workbook's sheet, as the sheet shows them."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any
from xml.parsers.expat import ExpatError

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum
from xlrd import XLRDError

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.tables.cell_formats import as_displayed
from engine.tables.workbook_details import STRAY_CELLS, Place, details_of
from engine.text.wording import listed
from engine.text.words import fold

_DAMAGE = (
    *(CalamineError, XLRDError, ExpatError, zipfile.BadZipFile, zlib.error),
    *(SyntaxError, ValueError, RuntimeError, EOFError, LookupError, ArithmeticError),
)


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                size = sum(member.file_size for member in archive.infolist())
            limits.within(
                size >> 20, 2 * limits.TABLE_FILE_BYTES >> 20, tr("MB when unpacked"), tr("Save it as CSV.")
            )
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            yield workbook
    except InputError:
        raise
    except PasswordError:
        raise InputError(tr("this workbook has a password"), mend=tr("Save a copy without one.")) from None
    except _DAMAGE as error:
        raise InputError(tr("this is not a readable workbook ({error})", error=error)) from None


def _visible(workbook: CalamineWorkbook) -> tuple[str, ...]:
    wanted = SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible
    return tuple(sheet.name for sheet in workbook.sheets_metadata if (sheet.typ, sheet.visible) == wanted)


def visible_sheets(data: bytes) -> tuple[str, ...]:
    """Without hidden sheets and charts."""
    with _opened(data) as workbook:
        return _visible(workbook)


def workbook_rows(data: bytes, sheet: str) -> tuple[str, Iterator[tuple[int, list[str]]], frozenset[int]]:
    """The name of `sheet` or the first visible one, its numbered rows, and the lines with merged columns."""
    with _opened(data) as workbook:
        names = [n for n in workbook.sheet_names if fold(n) == fold(sheet)] if sheet else _visible(workbook)
        if not names:
            mend = tr("The sheets are {names}.", names=listed(workbook.sheet_names, 12))
            raise InputError(
                tr("there is no such sheet") if sheet else tr("no sheet with cells is visible"), mend=mend
            )
        try:
            details = details_of(data, names[0])
        except InputError as error:
            raise error.at(place=tr('sheet "{name}"', name=names[0])) from None
        found = workbook.get_sheet_by_name(names[0], load_merged_cells=details.merged is None)
        last_row, last_column = found.end or (0, 0)
        limits.within((last_row + 1) * (last_column + 1), limits.WORKBOOK_CELLS, tr("cells"), tr(STRAY_CELLS))
        # Left to itself, calamine turns #REF! into an empty cell, and so a broken price into none.
        rows: list[Any] = found.to_python(skip_empty_area=False, preserve_errors=True)
        merged = found.merged_cell_ranges if details.merged is None else details.merged
    text_of = lru_cache(100_000, typed=True)(as_displayed)
    for number, row in enumerate(rows):
        formats = details.formats.pop(number, {})
        rows[number] = [
            cell if type(cell) is str else text_of(getattr(cell, "value", cell), formats.get(place, ""))
            for place, cell in enumerate(row)
        ]
    return names[0], enumerate(rows, 1), _fill_merged(rows, merged)


def _fill_merged(rows: list[list[str]], ranges: list[tuple[Place, Place]]) -> frozenset[int]:
    """Gives all cells of a range the first one's text. A title, alone in its row, stays one cell."""
    spanning, work = set(), 0
    for (top, left), (bottom, right) in ranges:
        if top >= len(rows) or left >= len(rows[top]) or sum(map(bool, rows[top])) < 2 <= right - left + 1:
            continue
        if right > left and rows[top][left]:
            spanning.add(top + 1)
        for row in rows[top : bottom + 1]:
            width = len(row[left : right + 1])
            limits.within(work := work + width, limits.WORKBOOK_CELLS, tr("merged cells"))
            row[left : right + 1] = [rows[top][left]] * width
    return frozenset(spanning)
