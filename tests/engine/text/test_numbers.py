import random
from datetime import date
from decimal import Decimal

import pytest

from engine.base.errors import Ambiguous, InputError
from engine.text.dates import dates
from engine.text.money import currencies_in, currency_digits, stands_for
from engine.text.numbers import (
    Bounds,
    OutOfRange,
    decimal_mark,
    plain,
    read_number,
    read_typed,
    readings,
    shown,
    split_affix,
    written,
)
from engine.text.units import converted
from engine.text.words import fold, truth


def test_spellings_fold_together():
    assert fold(" Rated_Voltage  Größe") == fold("rated voltage GRO\u0308SSE")
    assert fold("007") != fold("7")


def test_yes_and_no():
    texts = ("Yes", "TRUE", "1", "nein", "0.0", "2", "")
    assert list(map(truth, texts)) == [True, True, True, False, False, None, None]


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("1,7", "1.7"),
        ("−2.50", "-2.5"),
        ("1.234,5", "1234.5"),
        ("1,234,567", "1234567"),
        ("1\u00a0234,50", "1234.5"),
        ("1.200,-", "1200"),
        ("1,25,000", "125000"),
        ("1'234.5", "1234.5"),
        ("0,125", "0.125"),
        ("1E+3", "1000"),
        ("(4.9)", "-4.9"),
        ("4,90-", "-4.9"),
        ("-0.0", "0"),
    ],
)
def test_numbers_as_people_write_them(text, number):
    assert plain(read_number(text)) == number


@pytest.mark.parametrize(
    "text", ["", "NaN", "inf", "1_000", "1,2,3", "1e999", "12 kV", "$5", "9" * 40, "4²", "10³"]
)
def test_other_text_is_no_number(text):
    assert readings(text) == {}


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("-€5", ("-5", "€")),
        ("($1,234.50)", ("-1,234.50", "$")),
        ("4,90- €", ("4,90-", "€")),
        ("Fr. 1'200.-", ("1'200.-", "Fr.")),
        ("2t", ("2", "t")),
        ("4 mm²", ("4", "mm²")),
        ("RAL 9010 matt", ("", "")),
        ("V8", ("", "")),
    ],
)
def test_a_unit_or_currency_is_parted_from_its_figure(text, parts):
    assert split_affix(text) == parts


def test_a_column_settles_its_own_thousands_separator():
    assert read_number("1,234", decimal_mark(["1,234", "2,5"])) == Decimal("1.234")
    assert read_number("1,234", decimal_mark(["1,234", "2.5 €"])) == 1234
    with pytest.raises(Ambiguous, match="could be 1234 or"):
        read_number("1,234", decimal_mark(["1,234", "7"]))


@pytest.mark.parametrize(
    ("name", "point", "comma"),
    [("en_US", "1.25", "1250"), ("de_DE", "1250", "1,25"), ("fr_FR", "1,25", "1,25")],
)
def test_the_locale_settles_only_what_is_truly_ambiguous(locale, name, point, comma):
    locale(name)
    assert (shown(read_typed("1.250")), shown(read_typed("1,250"))) == (point, comma)
    assert read_typed("2,5") == read_typed("2.5 %", "%") == Decimal("2.5")


@pytest.mark.parametrize("name", ["en_US", "de_DE", "de_CH", "fr_FR", "en_IN", "sv_SE", "ar_EG"])
def test_what_is_written_reads_back_the_same(locale, name):
    locale(name)
    rng = random.Random(0)
    for _ in range(300):
        number = Decimal(rng.randint(-(10**7), 10**7) // 10 ** rng.randrange(6)).scaleb(-rng.randrange(5))
        assert read_typed(shown(number)) == read_typed(written(number, grouped=True)) == number


def test_a_number_outside_its_bounds_is_refused_with_the_nearest_allowed():
    rng, bounds = random.Random(0), Bounds(Decimal("0.5"), Decimal(10), Decimal("0.75"))
    allowed = [Decimal("0.5") + n * Decimal("0.75") for n in range(13)]
    for number in (Decimal(rng.randint(-8, 48)) / 4 for _ in range(200)):
        if number in allowed:
            assert bounds.checked(number) == number
            continue
        with pytest.raises(OutOfRange) as refusal:
            bounds.checked(number)
        assert [*refusal.value.nearest] == [n for n in allowed if n < number][-1:] + [
            n for n in allowed if n > number
        ][:1]


@pytest.mark.parametrize(
    ("unit", "target", "size"),
    [
        ("t", "kg", 2000),
        ("KG", "g", 2000),
        ("in", "mm", "50.8"),
        ("kV", "V", 2000),
        ("mW", "W", "0.002"),
        ("bar", "Bar", 2),
    ],
)
def test_units_of_one_kind_convert_exactly(unit, target, size):
    assert converted(Decimal(2), unit, target) == Decimal(size)


@pytest.mark.parametrize(("unit", "target"), [("kg", "mm"), ("mw", "MW"), ("psi", "bar"), ("t", "")])
def test_other_units_do_not(unit, target):
    assert converted(Decimal(2), unit, target) is None


def test_currencies_are_known_by_code_sign_and_home():
    assert list(map(currency_digits, ("¥", "jpy", "RWF", "XPF", "KWD", "€", "points", ""))) == [
        0,
        0,
        0,
        0,
        3,
        2,
        2,
        2,
    ]
    assert all(stands_for(*pair) for pair in (("$", "CAD"), ("kr", "SEK"), ("Euro", "€"), ("Fr.", "CHF")))
    assert not any(stands_for(*pair) for pair in (("$", "EUR"), ("USD", "CAD"), ("zł", "EUR")))
    assert [currencies_in(t) for t in ("Preis (zł)", "ALL TOP MODELS", "Net in USD")] == [["zł"], [], ["USD"]]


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
    assert dates([*texts, "1.7", "soon"])[texts[0]] == date(2024, 2, 1)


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
        dates(texts)
