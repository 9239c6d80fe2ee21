import csv
import io
import random
from datetime import date

import pandas as pd
import pytest
import xlsxwriter

from engine.base import limits
from engine.base.errors import InputError
from engine.tables.options import NO_HEADER, TableOptions
from engine.tables.sheet import read_sheet
from engine.text.numbers import read_number

HEADER = ["code", "Größe", "note", "price"]
ROWS = [("007", "4 mm²", "NA", "10"), ("None", "1,7", 'a "b"; c', "20"), ("n/a", "", "two\nlines", "30")]


def text_of(rows, separator=",", end="\n"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator=end).writerows(rows)
    return stream.getvalue()


CLEAN = text_of([HEADER, *ROWS])


@pytest.fixture
def read(tmp_path):
    def run(content, name="table.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_sheet(tmp_path / name, TableOptions(**options))

    return run


def workbook(fill):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream, {"default_date_format": "dd.mm.yyyy"}) as book:
        fill(book, book.add_worksheet("Orders"))
    return stream.getvalue()


SAVED = {
    "clean": CLEAN,
    "semicolons": text_of([HEADER, *ROWS], ";"),
    "tabs": text_of([HEADER, *ROWS], "\t"),
    "stated separator": "sep=;\n" + text_of([HEADER, *ROWS], ";"),
    "windows": text_of([HEADER, *ROWS], ";", "\r\n").encode("cp1252"),
    "utf-16": text_of([HEADER, *ROWS], "\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "decomposed accents": CLEAN.replace("ö", "o\u0308"),
    "no last line end": CLEAN.rstrip(),
    "title": "Orders of 2024\n\n" + CLEAN,
    "title of two cells": "Orders,exported in May,,\n" + CLEAN,
    "empty rows": text_of([[], HEADER, ["", "", "", ""], *ROWS, []]),
    "empty columns": text_of([["", *row, ""] for row in [HEADER, *ROWS]]),
    "spaces": text_of([[f" {cell} " for cell in row] for row in [HEADER, *ROWS]]),
    "units": text_of([HEADER, ["", "-", "", "EUR"], *ROWS]),
    "totals": text_of([HEADER, *ROWS, ["Total:", "", "", "60.00"]]),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(read, way):
    sheet = read(SAVED[way])
    assert [column.name for column in sheet.columns] == HEADER
    assert sheet.rows() == ROWS


@pytest.mark.parametrize(
    "text", ["customer,size\nA,1\nB,2\nTotal,4", "size,shirts\nm,\ns,1\nl,2", "gear\nauto\n5\n6\n5"]
)
def test_orders_that_resemble_totals_or_units_are_kept(read, text):
    assert len(read(text)) == text.count("\n")


def test_rows_know_their_line_and_columns_are_found_in_any_case(read):
    sheet = read("Title\n\n" + CLEAN + "x,y,z,1\n")
    assert sheet.lines.tolist() == [4, 5, 6, 8]
    assert sheet.column("GRÖSSE").cells() == ["4 mm²", "1,7", "", "y"]
    with pytest.raises(InputError, match='Did you mean "price"'):
        sheet.column("prize")


def test_a_decimal_comma_does_not_split_a_single_column(read):
    assert read("fuel\n1,7\n2,6\n4,2\n").rows() == [("1,7",), ("2,6",), ("4,2",)]


def test_a_long_table_with_many_values_equals_a_plain_reading(read):
    rng = random.Random(0)
    rows = [(str(i), rng.choice("abc"), str(rng.randrange(300))) for i in range(70_000)]
    assert read(text_of([("id", "x", "y"), *rows])).rows() == rows


def test_awkward_cells_read_as_pandas_reads_them(read):
    rng = random.Random(2)
    pieces = ["a", "007", "NA", "1,7", ";", '"', "x\ty", "two\nlines", "é", "|", "'"]
    for separator in ",;\t" * 20:
        rows = [[f"r{i}", *("".join(rng.choices(pieces, k=2)) for _ in range(3))] for i in range(12)]
        text = text_of([HEADER, *rows], separator)
        expected = pd.read_csv(io.StringIO(text), sep=separator, dtype=str, keep_default_na=False)
        assert read(text).rows() == list(expected.itertuples(index=False, name=None))


def test_a_workbooks_cells_read_as_they_are_shown(read):
    def fill(_, sheet):
        sheet.write_row(2, 1, list("abcdef"))
        sheet.write_row(3, 1, ["007", 2.0, 0.1 + 0.2, True, date(2024, 3, 1)])
        sheet.write_formula(3, 6, "=1/0", value="#DIV/0!")

    sheet = read(workbook(fill), "a.xlsx")
    assert sheet.rows() == [("007", "2", "0.3", "TRUE", "2024-03-01", "#DIV/0!")]
    assert (sheet.name, sheet.lines.tolist()) == ("Orders", [4])


def test_a_stray_cell_far_out_is_refused_before_memory_is_reserved_for_it(read):
    def fill(book, sheet):
        sheet.write_column(0, 0, ["a", "b"])
        sheet.write_blank(90_000, 1000, None, book.add_format({"bold": True}))
        book.add_worksheet("Stray").write_column(0, 0, ["a", "b"])
        book.get_worksheet_by_name("Stray").write(1_000_000, 16_000, "x")

    assert read(workbook(fill), "a.xlsx").rows() == [("b",)]
    with pytest.raises(InputError, match="stray cells"):
        read(workbook(fill), "a.xlsx", sheet="stray")


@pytest.mark.parametrize(
    ("content", "name", "words"),
    [
        ("", "a.csv", "the table is empty"),
        ("a,a\n1,2", "a.csv", 'line 1: two columns are named "a"'),
        ("a,b\n" + "1,2\n" * 70 + "1,2,3", "a.csv", "line 72: this row has too many cells"),
        ('a,b\n1,2\n3,"4\n5,6', "a.csv", "line 3: a cell's quotation mark is never closed"),
        (b"\x89PNG\0\0\0\x01\x90", "a.csv", "this is not text"),
        (CLEAN, "a.xlsx", "not a readable workbook"),
    ],
    ids=range(6),
)
def test_faults_are_named_with_their_place(read, content, name, words):
    with pytest.raises(InputError, match=words):
        read(content, name)


@pytest.mark.parametrize("limit", ["TABLE_FILE_BYTES", "TABLE_FILE_CELLS", "COLUMNS"])
def test_the_limits_hold(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match="Kitwright's limit"):
        read(CLEAN)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_damaged_files_are_read_or_get_a_message(read, name):
    whole = CLEAN.encode() if name == "a.csv" else workbook(lambda _, sheet: sheet.write_column(0, 0, HEADER))
    refused = 0
    for seed in range(300):
        rng, data = random.Random(seed), bytearray(whole)
        for _ in range(rng.randint(1, 4)):
            data[rng.randrange(len(data))] = rng.choice(b'\0\r\n",;\t\x81\xff0')
        try:
            read(bytes(data), name).rows()
        except InputError:
            refused += 1
    assert 0 < refused < 300


def test_valid_utf_8_is_never_taken_for_another_encoding(read):
    rng = random.Random(1)
    for _ in range(200):
        cell = f"{''.join(rng.choices('−–€µΩ²é½→✓ÃÂ株ж', k=rng.randint(1, 3)))}4.0"
        assert read(f"a,b\n{cell},1\n").rows() == [(cell, "1")]


def test_every_row_that_is_skipped_is_named(read):
    sheet = read("Orders of May\n\nname,size\n,mm\na,10\nb,20\nTotal,30\n")
    assert (sheet.rows(), sheet.column("size").unit) == ([("a", "10"), ("b", "20")], "mm")
    assert [(row.line, row.text) for row in sheet.skipped] == [
        (1, "Orders of May"),
        (4, "mm"),
        (7, "Total, 30"),
    ]
    assert 'Skipped line 1 ("Orders of May"): above the header.' in sheet.notes()


@pytest.mark.parametrize("text", ["kind,tone,\nA,dark,urgent\nB,pale,\nC,pale,\n", "a,b\n-,-\n1,6\n2,5\n"])
def test_the_first_order_is_neither_a_header_nor_units(read, text):
    assert (read(text).header_row, len(read(text))) == (1, 3)


def test_the_header_row_can_be_set_or_absent(read):
    text = "a,b\nc,d\ne,f\n"
    assert [column.name for column in read(text, header_row=2).columns] == ["c", "d"]
    assert read(text, header_row=NO_HEADER).column("column 1").cells() == ["a", "c", "e"]
    with pytest.raises(InputError, match="line 9 cannot be the header"):
        read(text, header_row=9)


def test_an_encoding_that_was_guessed_is_said_and_can_be_chosen(read):
    data = "town,n\nŻywiec,1\n".encode("cp1250")
    assert "Windows-1252" in read(data).notes()[0]
    assert read(data, encoding="cp1250").rows() == [("Żywiec", "1")]


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (42, "0000", "0042"),
        (12.5, "0.000", "12.500"),
        (1234.565, "#,##0.00", "1234.57"),
        (0.075, "0.0%", "7.5%"),
        (-3, "#,##0.00 [$€-407];[Red]-#,##0.00 [$€-407]", "-3.00 €"),
        (9, '_("$"* #,##0_);_("$"* \\(#,##0\\)', "$9"),
        (1200, 'General" mm"', "1200 mm"),
        (1234, "000-000", "001-234"),
        (4006381333931, "0.00E+00", "4006381333931"),
        (1.25, "[h]:mm", "30:00"),
        (45000, "mmm yy", "Mar 23"),
    ],
)
def test_a_number_format_gives_the_text_that_is_shown(read, value, number_format, text):
    def fill(book, sheet):
        sheet.write(0, 0, "a")
        sheet.write(1, 0, value, book.add_format({"num_format": number_format}))

    assert read(workbook(fill), "a.xlsx").rows() == [(text,)]


def test_a_number_stays_a_number_whatever_its_cell_shows(read):
    def fill(book, sheet):
        sheet.write_column(0, 0, ["a", 7.125, "2,5"])
        sheet.write_column(3, 0, [2.6, 3.4], book.add_format({"num_format": "0"}))

    column = read(workbook(fill), "a.xlsx").column("a")
    assert [str(read_number(text, column.decimal_mark)) for text in column.cells()] == [
        "7.125",
        "2.5",
        "2.6",
        "3.4",
    ]


def test_hidden_sheets_and_charts_are_passed_over(read):
    def fill(book, sheet):
        sheet.write_column(0, 0, ["old", 1])
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=Orders!A2:A2"})
        book.add_chartsheet().set_chart(chart)
        (shown := book.add_worksheet("Now")).write_column(0, 0, ["new", 2])
        shown.activate()
        sheet.hide()

    assert read(workbook(fill), "a.xlsx").name == "Now"
    assert read(workbook(fill), "a.xlsx", sheet="orders").rows() == [("1",)]


def test_merged_cells_are_filled_but_a_title_stays_a_title(read):
    def fill(_, sheet):
        sheet.merge_range("A1:C1", "List")
        sheet.merge_range("A2:A3", "Kind")
        sheet.merge_range("B2:C2", "Size")
        sheet.write_row("B3", ["wide", "high"])
        sheet.merge_range("A4:A5", "door")
        sheet.write_row("B4", [1, 2])
        sheet.merge_range("B5:C5", 3)

    sheet = read(workbook(fill), "a.xlsx")
    assert [column.name for column in sheet.columns] == ["Kind", "Size wide", "Size high"]
    assert sheet.rows() == [("door", "1", "2"), ("door", "3", "3")]


@pytest.mark.parametrize("result", [0, ""])
def test_a_formula_that_was_never_calculated_is_refused_with_its_cell(read, result):
    def fill(_, sheet):
        sheet.write_column(0, 1, ["a", 1])
        sheet.write_formula("B3", "=2*3", value=6)
        sheet.write_formula("B4", "=2*4", value=result)

    with pytest.raises(InputError, match="cell B4 was never calculated"):
        read(workbook(fill), "a.xlsx")
