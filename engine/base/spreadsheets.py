"""CSV that a spreadsheet opens safely: text never becomes a formula, and numbers stay numbers."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal

Cell = str | int | float | Decimal | None

# Where the list separator is a semicolon or a tab, one of those inside a cell starts another cell.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""")
_NOT_A_FORMULA = re.compile(r"[+-]|[+-]?\d+(?:[.,]\d+)?", re.ASCII)


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    """Starts with a byte-order mark, without which Excel misreads UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return f"\ufeff{text.getvalue()}"


def _inert(cell: Cell) -> Cell:
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    if isinstance(cell, str) and not _NOT_A_FORMULA.fullmatch(cell):
        return _FORMULA_START.sub("'", cell)
    return cell
