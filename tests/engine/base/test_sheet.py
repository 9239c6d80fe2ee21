import csv
import io
import random
from datetime import date

import pandas as pd
import pytest
import xlsxwriter

from engine.base import limits
from engine.base.errors import InputError
from engine.base.sheet import read_sheet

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
        return read_sheet(tmp_path / name, **options)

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
        ("a,b\n" + "1,2\n" * 70 + "1,2,3", "a.csv", "line 72: this row has 3 cells"),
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
