"""A small priced product, and ways to read what is exported of it."""

import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache

import pytest
from python_calamine import CalamineWorkbook

import kitwright as kw
from engine.base.files import shipped

PUMP = """format = 1
[product]
name = "Pump"
currency = "EUR"
base_price = 1000
[groups.body]
label = "Body"
[groups.extras]
label = "Extras"
[variables.housing]
label = "Housing"
group = "body"
values = [
    { id = "iron", label = "Cast iron", part = "007" },
    { id = "steel", label = "Steel", price = 200, part = "H-2" },
    { id = "bronze", label = "Bronze", price = 260 },
    { id = "titanium", label = "Titanium", price = "on request" },
]
[variables.seal]
label = "Seal"
group = "body"
values = [{ id = "gland", price = -20 }, { id = "ring", price = 45.50 }]
[variables.cable]
label = "Cable"
group = "extras"
unit = "m"
range = { from = 1, to = 10, step = 0.5 }
price_per_unit = 3.25
[variables.heater]
label = "Heater"
group = "extras"
type = "yes/no"
price = 80
[variables.power]
label = "Heater power"
group = "extras"
unit = "W"
applies_if = "heater"
values = [100, 200]
[variables.anode]
label = "Anode"
group = "extras"
type = "yes/no"
price = 15
[rules.protection]
text = "Steel, and only steel, has an anode."
expression = "anode <-> housing = steel"
"""
WHOLE = {"housing": "steel", "seal": "ring", "cable": "2.5", "heater": "no"}


def pump(folder, choices=WHOLE, text=PUMP, **terms):
    (folder / "pump.toml").write_text(text, "utf-8")
    configurator = kw.Configurator(kw.load_knowledge_base(folder / "pump.toml"))
    configurator.apply(choices)
    configurator.offer = replace(configurator.offer, **terms)
    return configurator


@cache
def _example_blind():
    return kw.Configurator(kw.load_knowledge_base("blind"))


def blind(width=1400, product="blind", **choices):
    """The example is prepared once, so each call begins anew with the same configurator."""
    configurator = (
        _example_blind() if product == "blind" else kw.Configurator(kw.load_knowledge_base(product))
    )
    configurator.offer = kw.Offer()
    usual = {"drop": "1800", "fabric": "dimout", "printed": "no", "housing": "open", "control": "mains"}
    assert not configurator.start_with({"width": str(width), **usual, **choices})
    return configurator


def own_blind(folder):
    """The example as a file that can be edited, without its history and model."""
    text = re.sub(
        r"(?m)^(history|model) = .*\n", "", shipped("knowledge_bases", "blind.toml").read_text("utf-8")
    )
    shutil.copytree(shipped("knowledge_bases", "blind-pictures"), folder / "blind-pictures")
    (folder / "blind.toml").write_text(text, "utf-8")
    return folder / "blind.toml"


def quote_of(configurator):
    return configurator.offer.quote()


def edit(path, *pairs):
    text = path.read_text("utf-8")
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text, "utf-8")


def pdf_text(path):
    if not shutil.which("pdftotext"):
        pytest.skip("reading a PDF takes Poppler's pdftotext")
    return subprocess.run(
        ["pdftotext", "-layout", path, "-"], capture_output=True, check=True
    ).stdout.decode()


def workbook_rows(path, sheet=0):
    with CalamineWorkbook.from_path(path) as book:
        return book.get_sheet_by_index(sheet, load_merged_cells=False).to_python()
