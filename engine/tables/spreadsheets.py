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
    csv.writer(text).writerows(map(_written, row) for row in rows)
    return f"\ufeff{text.getvalue()}"


def inert(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, whether it is opened or pasted."""
    return text if _NOT_A_FORMULA.fullmatch(text) else _FORMULA_START.sub("'", text)


def unguarded(text: str) -> str:
    """Undoes `inert`."""
    return text[1:] if text[:1] == "'" and text[1:2] in tuple("=+-@") else text


def _written(cell: Cell) -> Cell:
    if isinstance(cell, Decimal):
        return f"{cell:f}"
    return inert(cell) if isinstance(cell, str) else cell
