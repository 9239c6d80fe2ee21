import csv
import random

import pytest

from engine.base.sheet import read_sheet
from engine.formats.starter import starter_knowledge_base, verdicts

ROWS = 2000


def sheet_of(tmp_path, name, cell, rows=ROWS):
    rng = random.Random(0)
    with (tmp_path / "orders.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([(name, "other"), *((cell(rng, i), "a") for i in range(rows))])
    return read_sheet(tmp_path / "orders.csv")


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
    ],
)
def test_private_columns_are_left_out(tmp_path, name, cell, reason):
    sheet = sheet_of(tmp_path, name, cell)
    assert reason in verdicts(sheet)[0].left_out
    assert list(starter_knowledge_base(sheet).variables) == ["other"]
    assert list(starter_knowledge_base(sheet, [name, "other"][reason == "empty" :]).variables)[-1] == "other"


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
    ],
)
def test_options_are_kept(tmp_path, name, cell):
    assert verdicts(sheet_of(tmp_path, name, cell))[0].left_out == ""


def test_values_are_kept_as_written_in_a_natural_order(tmp_path):
    written = ("-1", "1.70", "007", "7", "10", "n/a", "NA", "None")
    kb = starter_knowledge_base(sheet_of(tmp_path, "007", among(*written, "")))
    assert kb.variables["007"].values == written
