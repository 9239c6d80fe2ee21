"""Writes workbooks in which numbers are numbers, and text is never a formula or a link."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from typing import Any

from xlsxwriter import Workbook

from engine.base import limits
from engine.base.messages import tr
from engine.tables.spreadsheets import Cell

HEAD_STYLE: dict[str, object] = {"bold": True, "font_color": "#ffffff", "bg_color": "#1d3557"}
_ROWS, _COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767  # what a sheet holds


def write_cell(sheet: Any, row: int, column: int, cell: Cell | date, look: Any) -> None:
    if cell is None or cell == "":
        sheet.write_blank(row, column, None, look)
    elif isinstance(cell, str):
        limits.within(
            len(cell), _CELL_CHARACTERS, tr("characters in a workbook's cell"), tr("Export a CSV file.")
        )
        if cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would take this for its own markup, and copy it into the file as it is.
            sheet.write_rich_string(row, column, cell[:1], cell[1:2], cell[2:], *filter(None, [look]))
        else:
            sheet.write_string(row, column, cell, look)
    elif isinstance(cell, date):
        sheet.write_datetime(row, column, cell, look)
    else:
        sheet.write_number(row, column, float(cell), look)


@contextmanager
def new_workbook(file: io.BytesIO) -> Iterator[Any]:
    book = Workbook(file, {"in_memory": True})
    yield book
    book.close()


def table_workbook(rows: Sequence[Sequence[Cell]]) -> bytes:
    """The first row is the header."""
    limits.within(len(rows), _ROWS, tr("rows in a workbook"), tr("Write a CSV file."))
    limits.within(len(rows[0]), _COLUMNS, tr("columns in a workbook"), tr("Write a CSV file."))
    with new_workbook(file := io.BytesIO()) as book:
        sheet, head = book.add_worksheet(tr("Configurations")), book.add_format(HEAD_STYLE)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                write_cell(sheet, row, column, cell, None if row else head)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)
        sheet.autofit(400)
    return file.getvalue()
