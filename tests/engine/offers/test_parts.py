from dataclasses import replace
from decimal import Decimal

import pytest

import kitwright as kw
from engine.offers.export.content import quantity_text
from engine.offers.file_format import read_document

RACK = """format = 1
[product]
currency = "{currency}"
base_price = 999
[variables.trays]
values = [0, {{ id = 3, part = "T" }}]
price_per_unit = 10
[variables.rail]
unit = "m"
range = {{ from = 0, to = 9, step = 0.25 }}
price_per_unit = 4
[variables.front]
values = [{{ id = "mesh", part = "P" }}]
[variables.back]
values = [{{ id = "mesh", part = "P" }}]
[variables.plug]
values = [{{ id = "se", label = "Sweden" }}, {{ id = "no", label = "Norway" }}]
"""


@pytest.fixture
def saved(tmp_path):
    def save(currency="EUR", trays="3"):
        (tmp_path / "rack.toml").write_text(RACK.format(currency=currency))
        configurator = kw.Configurator(kw.load_knowledge_base(tmp_path / "rack.toml"))
        configurator.apply({"trays": trays, "rail": "1.25", "plug": "no"})
        configurator.offer = replace(configurator.offer, quantity=2, discount=3)
        configurator.save(tmp_path / "offer.toml")
        return tmp_path / "offer.toml"

    return save


def quote_in(path):
    return read_document(path).offer.quotes[-1]


def test_a_priced_number_is_that_many_parts_and_equal_parts_are_added_up(saved):
    parts = [(part.number, part.title, quantity_text(part)) for part in quote_in(saved()).parts]
    assert parts == [
        ("T", "trays", "6"),
        ("", "rail", "2.5 m"),
        ("P", "front: mesh; back: mesh", "4"),
        ("", "plug: Norway", ""),
    ]
    assert quote_in(saved(trays="0")).parts[0].title == "rail"


@pytest.mark.parametrize(("currency", "total"), [("¥", "2006"), ("XPF", "2006"), ("EUR", "2005.96")])
def test_sums_are_rounded_to_the_currencys_digits(saved, currency, total):
    assert quote_in(saved(currency)).totals.total == Decimal(total)


def test_a_quote_of_format_1_keeps_the_digits_that_it_was_sent_with(saved):
    path = saved("EUR")
    path.write_text(
        path.read_text().replace("format = 2", "format = 1").replace("digits = 2\n", "").replace("EUR", "RWF")
    )
    assert quote_in(path).totals.total == Decimal("2005.96")
