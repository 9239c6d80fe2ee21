import csv
import io
from decimal import Decimal

import pytest

from engine.tables.spreadsheets import csv_text


def read_back(*cells):
    return next(csv.reader(io.StringIO(csv_text([cells]).removeprefix("\ufeff"))))


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1", "-1+1"])
def test_text_never_starts_a_formula(text):
    assert read_back(text) == [f"'{text}"]


def test_nor_does_it_where_semicolons_part_cells():
    assert read_back("a;=1+1") == ["a;'=1+1"]


def test_numbers_and_plain_text_are_unchanged():
    cells = (-1.5, Decimal("-1E+3"), "-5", None, "a-b", "Größe, mm²")
    assert read_back(*cells) == ["-1.5", "-1000", "-5", "", "a-b", "Größe, mm²"]
