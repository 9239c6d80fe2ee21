import csv
import random

import pytest

from engine.formats.starter.building import StarterTable
from engine.orders.history import HistorySource, read_history
from engine.tables.importing import read_table
from engine.tables.options import TableOptions

ROWS = 2000


def sheet_of(tmp_path, name, cell, rows=ROWS):
    rng = random.Random(0)
    with (tmp_path / "orders.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([(name, "other"), *((cell(rng, i), "a") for i in range(rows))])
    return tmp_path / "orders.csv"


def starter(path, **roles):
    return read_table(StarterTable(), path, TableOptions(roles=roles)).taken()


def among(*values):
    return lambda rng, _: rng.choice(values)


@pytest.mark.parametrize(
    ("name", "cell", "reason"),
    [
        ("Customer", among("Northgrid", "Southgrid"), "customers"),
        ("customerName", among("Northgrid", "Southgrid"), "customers"),
        ("Kunden-Nr.", among("17", "18"), "customers"),
        ("Sales rep", among("AB", "CD"), "customers"),
        ("c", among("Northgrid GmbH", "Southgrid Ltd."), "customers"),
        ("c", among("a@example.com", "none", ""), "contact"),
        ("c", among("+1 555 010 0100", "+1 555 010 0101"), "contact"),
        ("Order no.", among("1", "2", "3"), "order numbers"),
        ("c", lambda _, i: f"A-{i}", "order numbers"),
        ("c", among("2024-01-05", "2024-02-01"), "dates"),
        ("Total (EUR)", among("100", "250"), "amounts"),
        ("c", among("€ 100", "€ 250"), "amounts"),
        ("c", lambda rng, _: f"{rng.uniform(0, 1e5):.2f}", "amounts"),
        ("Remarks", among("urgent", ""), "free text"),
        ("c", lambda _, i: f"call back about item {i}" if i % 50 == 0 else "", "free text"),
        ("c", among(""), "empty"),
        ("Qty", among("1", "2", "3"), "quantity"),
        ("c", lambda _, i: str(1000 + i), "order numbers"),
        ("Planer", among("Aaa Example", "Bbb Sample"), "people"),
        ("c", among("EXAMPLE, A.B. CEE", "Sample, Dee"), "people"),
        ("c", among("a.example", "b.sample"), "people"),
        ("Checked by", among("AB", "CD"), "people"),
    ],
)
def test_private_columns_are_left_out(tmp_path, name, cell, reason):
    found = starter(path := sheet_of(tmp_path, name, cell))
    assert reason in found.left_out[name]
    assert list(found.kb.variables) == ["other"]
    assert reason == "empty" or len(starter(path, **{name: "option"}).kb.variables) == 2


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("version", lambda rng, i: "01/01/14" if i % 300 == 0 else str(rng.randrange(400))),
        ("constant", among("1")),
        ("Customer segment", among("utility", "industry")),
        ("Phone", among("yes", "no")),
        ("Auxiliary contacts", among("4", "8")),
        ("Total length", among("4.50", "8.25")),
        ("Part", among("0012345678", "0012345679")),
        ("Update rate", among("1", "5")),
        ("Shelf quantity", among("1", "5")),
        ("Flow.city", lambda rng, _: str(rng.randint(15, 25))),
        ("Paint", among("Pearl White", "Night Blue")),
    ],
)
def test_options_are_kept(tmp_path, name, cell):
    assert not starter(sheet_of(tmp_path, name, cell)).left_out


def test_values_are_kept_as_written_in_a_natural_order(tmp_path):
    written = ("-1", "1.70", "007", "7", "10", "n/a", "NA", "None")
    kb = starter(sheet_of(tmp_path, "007", among(*written, ""))).kb
    assert kb.variables["007"].values == written


@pytest.mark.parametrize("mark", ["x", "✓", "Ja", "tak", "1"])
def test_a_mark_and_blanks_are_yes_and_no_in_the_starter_and_in_its_history(tmp_path, mark):
    kb = starter(sheet_of(tmp_path, "Horn", lambda _, i: mark * (i % 4 == 0))).kb
    assert kb.variables["Horn"].values == ("yes", "no")
    assert read_history(kb, HistorySource()).orders.popularity[:2].tolist() == [500, 1500]


@pytest.mark.parametrize(
    ("name", "cell", "expected"),
    [
        ("Depth [cm]", lambda rng, _: str(rng.randrange(200, 9000, 5)), ("Depth", "range", "cm")),
        (
            "Depth",
            lambda rng, _: rng.choice([f"{rng.randint(100, 400)} cm"] * 3 + ["2 m"]),
            ("Depth", "range", "cm"),
        ),
        ("Depth", lambda rng, _: str(rng.randint(150, 230)), ("Depth", "range", "")),
        ("Load (kg)", among("2,5", "10"), ("Load", "numbers", "kg")),
        ("RAL", among(*map(str, range(1001, 9999, 431)), "9010"), ("RAL", "numbers", "")),
        ("v7", lambda rng, _: str(rng.randint(-1, 300)), ("v7", "choice", "")),
        ("Firmware", among("1.1", "1.10"), ("Firmware", "choice", "")),
    ],
)
def test_measurements_become_numbers_and_codes_stay_a_list(tmp_path, name, cell, expected):
    kb = starter(sheet_of(tmp_path, name, cell)).kb
    variable = next(iter(kb.variables.values()))
    assert (variable.id, variable.kind, variable.unit) == expected
    assert not read_history(kb, HistorySource()).unknown_values


def test_a_column_that_moves_in_step_with_a_personal_one_is_left_out(tmp_path):
    rng = random.Random(0)
    buyers = [rng.randrange(20) for _ in range(300)]
    rows = [
        f"u{n}@example.com,K{n * 7},{'abc'[n % 3]},{rng.choice('SML')},{'big' if i == 5 else 'std'}"
        for i, n in enumerate(buyers)
    ]
    (path := tmp_path / "shop.csv").write_text("\n".join(["a,b,c,size,rare", *rows]))
    found = starter(path)
    assert (list(found.kb.variables), found.left_out["b"]) == (["size", "rare"], 'goes with "a"')
