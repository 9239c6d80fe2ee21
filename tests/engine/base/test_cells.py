from datetime import date
from decimal import Decimal

import pytest

from engine.base import cells
from engine.base.errors import InputError


def test_spellings_fold_together():
    assert cells.fold(" Rated_Voltage  Größe") == cells.fold("rated voltage GRO\u0308SSE")
    assert cells.fold("007") != cells.fold("7")


def test_yes_and_no():
    texts = ("Yes", "TRUE", "1", "nein", "0.0", "2", "")
    assert list(map(cells.truth, texts)) == [True, True, True, False, False, None, None]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,7", "1.7"),
        ("−2.50", "-2.5"),
        ("1.234,5", "1234.5"),
        ("1,234,567", "1234567"),
        ("1\u00a0234,50 €", "1234.5"),
        ("1'234.5", "1234.5"),
        ("0,125", "0.125"),
        ("1E+3", "1000"),
        ("-€5", "-5"),
        ("($1,234.50)", "-1234.5"),
        ("(4.9)", "-4.9"),
        ("4,90- €", "-4.9"),
        ("-0.0", "0"),
    ],
)
def test_numbers_as_people_write_them(text, number):
    assert cells.plain(cells.numbers([text])[text]) == number


def test_other_text_is_no_number():
    assert cells.numbers(["", "NaN", "inf", "1_000", "1,2,3", "1e999", "12 kV", "9" * 40, "4²", "10³"]) == {}


def test_a_column_settles_its_own_thousands_separator():
    assert cells.numbers(["1,234", "2,5"])["1,234"] == Decimal("1.234")
    assert cells.numbers(["1,234", "2.5"])["1,234"] == 1234
    assert cells.numbers(["1.234"], usual_mark=".")["1.234"] == Decimal("1.234")
    with pytest.raises(InputError, match="could be 1234 or"):
        cells.numbers(["1,234", "7"])


@pytest.mark.parametrize(
    "texts",
    [
        ["2024-02-01"],
        ["2024-02-01T08:30:00+01:00"],
        ["01.02.2024"],
        ["01/02/2024", "13/02/2024"],
        ["02/01/24", "02/13/24"],
        ["1 Feb 2024"],
        ["February 1, 2024"],
    ],
)
def test_a_column_settles_its_own_order_of_day_and_month(texts):
    assert cells.dates([*texts, "1.7", "soon"])[texts[0]] == date(2024, 2, 1)


@pytest.mark.parametrize(
    ("texts", "words"),
    [
        (["01/02/2024"], "day or the month"),
        (["13/02/24", "02/13/24"], "day or"),
        (["2024-02-31"], "not a date"),
    ],
)
def test_unclear_dates_are_refused(texts, words):
    with pytest.raises(InputError, match=words):
        cells.dates(texts)
