"""What calamine does not tell about a sheet: its number formats, its formulas, and how far it reaches."""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache, reduce
from string import digits
from xml.etree.ElementTree import Element
from xml.parsers import expat

from defusedxml import ElementTree

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import later, tr
from engine.text.numbers import readings, split_affix

STRAY_CELLS = later("Delete stray cells far from the table, or save it as CSV.")

Place = tuple[int, int]
"""A row and a column, from 0."""

# The formats that an xlsx file names only by number, as far as they change what is read.
_BUILT_IN = {
    **dict.fromkeys(("1", "3", "5", "6", "37", "38", "41", "42"), "0"),
    **dict.fromkeys(("2", "4", "7", "8", "39", "40", "43", "44"), "0.00"),
    "9": "0%",
    "10": "0.00%",
    "16": "d-mmm",
    "17": "mmm-yy",
}
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class SheetDetails:
    formats: defaultdict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))  # by row
    merged: list[tuple[Place, Place]] | None = None  # first and last cells; None where calamine knows them


def details_of(data: bytes, sheet: str) -> SheetDetails:
    """Raises `InputError` for a formula that was never calculated, and for cells too far apart."""
    if not data.startswith(b"PK"):
        return _of_xls(data, sheet)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" in archive.namelist():
            return _XlsxScan(archive, sheet).details
        return _of_ods(ElementTree.fromstring(archive.read("content.xml")), sheet)


@cache
def _column_number(letters: str) -> int:
    return reduce(lambda number, letter: 26 * number + ord(letter) - ord("A") + 1, letters, 0) - 1


class _XlsxScan:
    """One pass over a sheet's XML, which may be far too large to hold as a tree."""

    def __init__(self, archive: zipfile.ZipFile, sheet: str) -> None:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        # A program that cannot calculate writes 0 for each formula, and asks the spreadsheet to do it.
        settings = book.find("{*}calcPr")
        self._zero_is_no_result = settings is not None and settings.get("fullCalcOnLoad") in ("1", "true")
        self._formats, self.details = self._styles(archive), SheetDetails()
        self._row = self._column = -1
        self._width = self._height = 0
        self._cell: dict[str, str] = {}
        self._result: str | None = None
        self._parser = expat.ParserCreate()
        self._parser.StartElementHandler = self._begin
        self._parser.EntityDeclHandler = self._refuse_entities
        with archive.open(self._member(archive, book, sheet)) as stream:
            self._parser.ParseFile(stream)

    @staticmethod
    def _member(archive: zipfile.ZipFile, book: Element, name: str) -> str:
        sheets = (sheet for sheet in book.iterfind(".//{*}sheet") if sheet.get("name") == name)
        ids = {value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")}
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next((link.get("Target", "") for link in links if link.get("Id") in ids), "")
        return f"xl/{target.removeprefix('/xl/')}"

    @staticmethod
    def _styles(archive: zipfile.ZipFile) -> dict[str, str]:
        """The number format of each style that has one."""
        if "xl/styles.xml" not in archive.namelist():
            return {}
        styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
        own = {each.get("numFmtId"): each.get("formatCode") for each in styles.iterfind("{*}numFmts/*")}
        ids = (style.get("numFmtId") for style in styles.iterfind("{*}cellXfs/*"))
        codes = map((_BUILT_IN | own).get, ids)
        return {str(number): code for number, code in enumerate(codes) if code and code.lower() != "general"}

    def _refuse_entities(self, *_: object) -> None:
        raise ValueError(tr("it declares XML entities"))

    def _begin(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag[tag.find(":") + 1 :]
        if tag == "c":
            self._cell = attributes
            place = attributes.get("r")
            self._column = _column_number(place.rstrip(digits)) if place else self._column + 1
        elif tag in ("v", "is"):
            self._note_value()
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
        elif tag == "f" and self._cell:
            self._result = None
            self._parser.EndElementHandler = self._end_within_formula

    def _note_value(self) -> None:
        if code := self._formats.get(self._cell.get("s", "0")):
            self.details.formats[self._row][self._column] = code
        if self._column >= self._width or self._row >= self._height:
            self._width, self._height = max(self._width, self._column + 1), max(self._height, self._row + 1)
            # calamine reserves the rectangle around all cells, and ends the process if it cannot.
            limits.within(self._width * self._height, limits.WORKBOOK_CELLS, tr("cells"), tr(STRAY_CELLS))
        if self._parser.EndElementHandler:
            self._result = ""
            self._parser.CharacterDataHandler = self._note_result

    def _note_result(self, text: str) -> None:
        self._result = f"{self._result}{text}".strip()

    def _end_within_formula(self, tag: str) -> None:
        if tag[tag.find(":") + 1 :] != "c":
            return
        is_empty = self._result is None or (not self._result and self._cell.get("t") != "str")
        if is_empty or (self._result == "0" and self._zero_is_no_result and self._cell.get("t") != "b"):
            raise InputError(
                tr(
                    "the formula in cell {cell} was never calculated",
                    cell=self._cell.get("r", self._column + 1),
                ),
                line=self._row + 1,
                mend=tr("Open the workbook in a spreadsheet, recalculate it, and save it."),
            )
        self._parser.EndElementHandler = self._parser.CharacterDataHandler = None
        self._cell = {}


def _of_xls(data: bytes, name: str) -> SheetDetails:
    import xlrd

    details = SheetDetails()
    with xlrd.open_workbook(file_contents=data, formatting_info=True, logfile=io.StringIO()) as book:
        sheet = book.sheet_by_name(name)
        for row in range(sheet.nrows):
            for column, cell in enumerate(sheet.row(row)):
                if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                    key = book.xf_list[cell.xf_index].format_key
                    details.formats[row][column] = (
                        _BUILT_IN.get(str(key)) or book.format_map[key].format_str or ""
                    )
    return details


def _of_ods(content: Element, name: str) -> SheetDetails:
    """An OpenDocument cell holds its text as shown, from which its format is worked out again."""
    details, row = SheetDetails(), 0
    merged = details.merged = []
    tables = (table for table in content.iter(f"{_ODS_TABLE}table") if table.get(f"{_ODS_TABLE}name") == name)
    for line in next(tables).iter(f"{_ODS_TABLE}table-row"):
        column, rows = 0, _count(line, "rows-repeated")
        for cell in line:
            columns = _count(cell, "columns-repeated")
            last = row + _count(cell, "rows-spanned") - 1, column + _count(cell, "columns-spanned") - 1
            if last != (row, column):
                merged.append(((row, column), last))
            if (text := cell.find("{*}p")) is not None:
                limits.within(
                    (row + rows) * (column + columns), limits.WORKBOOK_CELLS, tr("cells"), tr(STRAY_CELLS)
                )
                value = next((value for key, value in cell.items() if key.endswith("}value")), "")
                for repeated in range(row, row + rows) if value else ():
                    code = _format_behind("".join(text.itertext()), value)
                    details.formats[repeated] |= dict.fromkeys(range(column, column + columns), code)
            column += columns
        row += rows
    return details


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_ODS_TABLE}number-{what}", 1))


def _format_behind(text: str, value: str) -> str:
    figure, affix = split_affix(text)
    exact = Decimal(value) * (100 if affix == "%" else 1)
    if not (found := readings(figure)):
        return ""
    mark = min(found, key=lambda mark: abs(found[mark] - exact))
    whole, _, decimals = (re.sub(r"\D", "", part) for part in figure.partition(mark))
    places = f"{'0' * len(whole)}.{'0' * len(decimals)}".rstrip(".")
    before, _, after = text.replace("\u00a0", " ").lstrip("-").partition(figure.lstrip("-"))
    return "" if "e" in figure.lower() else f'"{before}"{places}"{after}"'
