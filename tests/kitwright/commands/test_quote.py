import json

import pytest
from PIL import Image

import kitwright as kw
from tests.offers import blind, edit, own_blind, pdf_text, pump


@pytest.fixture
def offer(tmp_path):
    pump(tmp_path).save(tmp_path / "a.toml")
    return tmp_path / "a.toml"


def total(cli, offer, *options):
    return json.loads(cli("quote", offer, "-o", offer.with_suffix(".csv"), "--json", *options).out)["total"]


def test_a_quote_is_exported_as_it_was_though_product_and_company_are_gone(cli, tmp_path):
    Image.new("RGB", (30, 10), "red").save(tmp_path / "logo.png")
    assert "Logo: set" in cli("company", "--name", "Acme", "--logo", tmp_path / "logo.png").out
    pump(tmp_path).save(tmp_path / "a.toml")
    assert cli("quote", tmp_path / "a.toml", "-o", tmp_path / "first.pdf").status == 0
    for name in ("pump.toml", "logo.png"):
        (tmp_path / name).unlink()
    assert "Name: Other\nAddress: none\nLogo: none" in cli("company", "--name", "Other", "--logo", "").out
    cli("quote", tmp_path / "a.toml", "-o", tmp_path / "again.pdf")
    assert (tmp_path / "again.pdf").read_bytes() == (tmp_path / "first.pdf").read_bytes()
    assert "--kb" in cli("quote", tmp_path / "a.toml", "-o", tmp_path / "x.pdf", "--today").err


def test_an_offer_saved_before_the_company_was_set_comes_from_it(cli, offer):
    cli("company", "--name", "Acme")
    total(cli, offer)
    assert "Company,Acme" in offer.with_suffix(".csv").read_text("utf-8")


def test_todays_prices_are_only_used_when_asked_for(cli, offer):
    before = offer.read_bytes()
    edit(offer.with_name("pump.toml"), ("price = 200", "price = 300"))
    assert (total(cli, offer), total(cli, offer, "--today")) == ("1268.63", "1368.63")
    assert offer.read_bytes() == before


def test_earlier_revisions_are_listed_and_exported(cli, offer):
    configurator = kw.open_configuration(offer)
    configurator.choose("seal", "gland")
    configurator.save(offer)
    assert cli("quote", offer).out.count("Revision") == 2
    assert (total(cli, offer, "--revision", 1), total(cli, offer)) == ("1268.63", "1203.13")


def test_edits_by_hand_are_honoured(cli, offer):
    edit(offer, ('\nproduct = "p1"', '\nproduct = "p1"\nquantity = 2'))
    assert total(cli, offer) == "2537.25"
    offer.write_text(
        'format = 1\nkind = "configuration"\n[product]\nknowledge_base = "pump.toml"\n'
        "[choices]\ncable = 2.0\nheater = true\n"
    )
    assert total(cli, offer) == "1086.50"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("a.toml", "-o", "a.toml"), "End the name"),
        (("a.toml", "-o", "q.docx"), ".pdf, .xlsx or .csv"),
        (("a.toml", "-o", "nowhere/q.csv"), "cannot be written"),
        (("a.toml", "-o", "q.csv", "--revision", "2"), "no revision 2"),
        (("a.toml", "-o", "q.csv", "--language", "it"), "Take en"),
        (("pump.toml", "-o", "q.csv"), "It is a knowledge base"),
    ],
)
def test_bad_input_gives_one_message(cli, offer, monkeypatch, arguments, message):
    monkeypatch.chdir(offer.parent)
    outcome = cli("quote", *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_a_logo_that_is_no_picture_is_refused(cli, offer):
    assert "not a readable picture" in cli("company", "--logo", offer).err


def test_another_language_changes_the_words_and_no_figure(cli, tmp_path):
    product = own_blind(tmp_path)
    kw.Offer().with_position(blind(product=product)).save(offer := tmp_path / "a.toml")
    edit(product, ("price = 189", "price = 200"))
    assert total(cli, offer, "--language", "de") == "342.70"
    assert all(
        words in offer.with_suffix(".csv").read_text("utf-8")
        for words in ("Netzmotor", "2,52 m²", "Stoff Dim-out")
    )
    edit(product, ("42, 30", "42, 31"))
    cli("quote", offer, "-o", offer.with_suffix(".csv"), "--parts", "--language", "de")
    assert all(
        words in offer.with_suffix(".csv").read_text("utf-8") for words in ("Träger", "cut to 1,370 mm")
    )
    product.unlink()
    assert "labels stay" in cli("quote", offer, "-o", tmp_path, "--language", "fr").err
    assert "Mains motor" in pdf_text(tmp_path / "Devis.pdf")


def test_the_parts_list_is_a_document_of_its_own(cli, offer):
    cli("quote", offer, "-o", offer.with_suffix(".csv"), "--parts")
    assert "H-2,Housing: Steel,1,,1" in offer.with_suffix(".csv").read_text("utf-8")


def test_offers_are_listed_searched_and_marked(cli, tmp_path):
    (folder := tmp_path / "offers").mkdir()
    shown = cli(
        "company", "--folder", folder, "--tax", "7,7", "--rounding", "0.05 EUR", "--no-option-prices"
    ).out
    assert all(words in shown for words in ("Tax: 7.7 %", "Cash rounding: 0.05 EUR", "options: not printed"))
    for name in ("North", "South"):
        pump(tmp_path, customer=name).save(folder / f"{name}.toml")
    assert cli("offers", "--mark", "won").status == 2
    assert "Recorded 1 order." in cli("offers", "south", "--mark", "won").err
    rows = [line.split() for line in cli("offers").out.splitlines()]
    assert [(row[0][5:], row[1], row[3], row[5]) for row in rows] == [
        ("0002", "South", "1,366.30", "won"),
        ("0001", "North", "1,366.30", "draft"),
    ]
