import csv
import re
import zipfile
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from PIL import Image
from python_calamine import CalamineWorkbook

import kitwright as kw
from engine.base.messages import Speech, speaking
from engine.offers.company import Company
from engine.offers.export import fonts
from engine.offers.export.exporting import export_parts, export_quote
from engine.offers.parts import parts_list
from engine.offers.pictures import product_picture, read_logo
from tests.offers import PUMP, WHOLE, blind, pdf_text, pump, quote_of, workbook_rows

TREE = """features
    Computer {abstract, price 500}
        mandatory
            Processor
                alternative
                    Fast {price 90}
                    Slow {price 0}
            Extras {abstract}
                optional
                    Mouse {price 10}
                    Pen
"""


def exported(quote, path, export=export_quote):
    export(quote, path)
    return path


def records(quote, folder, kind):
    with exported(quote, folder / "q.csv").open(encoding="utf-8-sig", newline="") as stream:
        return [row for row in csv.DictReader(stream) if row["Record"] == kind]


def test_the_parts_are_the_chosen_and_forced_values_without_no_and_not_applicable(tmp_path):
    quote = quote_of(pump(tmp_path, quantity=4))
    assert workbook_rows(exported(quote, tmp_path / "q.xlsx", export_parts))[1:] == [
        [1, "H-2", "Housing: Steel", "1", 4, ""],
        [2, "", "Seal: ring", "1", 4, ""],
        [3, "", "Cable", "1", 10, "m"],
        [4, "", "Anode", "1", 4, ""],
    ]
    assert "EUR" not in pdf_text(exported(quote, tmp_path / "q.pdf", export_parts))


def test_a_value_with_neither_part_number_nor_price_is_listed_but_not_counted(tmp_path):
    quote = quote_of(pump(tmp_path, WHOLE | {"heater": "yes", "power": "100"}, quantity=4))
    rows = exported(quote, tmp_path / "q.csv", export_parts).read_text("utf-8").splitlines()
    assert {",Heater,4,,1", ",Heater power: 100 W,,,1"} <= set(rows)


def all_texts(quote, folder, export=export_quote):
    with CalamineWorkbook.from_path(exported(quote, folder / "q.xlsx", export)) as book:
        sheets = range(len(book.sheet_names))
    return [
        pdf_text(exported(quote, folder / "q.pdf", export)),
        "\n".join(str(row) for sheet in sheets for row in workbook_rows(folder / "q.xlsx", sheet)),
        exported(quote, folder / "q.csv", export).read_text("utf-8"),
    ]


SECRETS = """
[groups.works]
label = "Zzgroup"
hidden = true
[variables.margin]
label = "Zzmargin"
group = "works"
values = [{ id = "zzhigh", label = "Zzhigh", price = 77, part = "ZZ-7" }]
[variables.undecided]
label = "Zzopen"
hidden = true
values = ["zza", "zzb"]
[variables.code]
type = "text"
hidden = true
[variables.frame]
values = [{ id = "plain", part = "F-{cut}" }]
[computed.cut]
hidden = true
expression = "cable * 1716"
[charges.cutting]
label = "Cutting {cable} to {cut} for {margin} {code}"
amount = "12"
[parts.rod]
number = "R-{cut}"
label = "Rod of {cut}"
"""


def test_nothing_hidden_reaches_the_customer_but_production_has_it(tmp_path):
    quote = quote_of(pump(tmp_path, WHOLE | {"code": "zzcode"}, PUMP + SECRETS))
    for text in all_texts(quote, tmp_path):
        assert not re.search(r"(?i)zz|4,?290|\bRod|\b77\b", text)
        assert "Cutting 2.5 m to … for … …" in text
    prices = [Decimal(row["Price"]) for row in records(quote, tmp_path, "option") if row["Price"]]
    assert (prices[0], sum(prices)) == (1077, Decimal("1357.625"))
    for text in all_texts(quote, tmp_path, export_parts):
        assert all(words in text for words in ("ZZ-7", "F-4290", "Rod of 4,290"))


def test_the_company_can_keep_the_prices_of_options_to_itself(tmp_path):
    quote = replace(quote_of(pump(tmp_path)), company=Company(hides_option_prices=True))
    for text in all_texts(quote, tmp_path):
        assert not re.search(r"45\.5|3\.25|\b200\b|Base price", text)
        assert re.search(r"1,?268\.63", text)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ("Quote", "4 March 2027", "2,931.00 EUR", "Width", "2.52 m²", "Tax 7.7 %", "Net 30")),
        ("de", ("Angebot", "4. März 2027", "2.931,00 EUR", "Breite", "2,52 m²", "MwSt. 7,7 %", "Netto 30")),
        ("de_CH", ("Angebot", "931.00 EUR", "2.52 m²", "Netto 30")),
        ("fr", ("Devis", "4 mars 2027", "2 931,00 EUR", "Width", "2,52 m²", "TVA 7,7 %", "Net 30")),
        ("es", ("Presupuesto", "4 de marzo de 2027", "2.931,00 EUR", "Página 1 de")),
    ],
)
def test_a_quote_speaks_its_own_language_whatever_the_window_speaks(tmp_path, language, words):
    with speaking(Speech("de", "de_DE") if language == "en" else Speech()):
        offer = kw.Offer(language=language, tax=7.7).with_position(blind(), quantity=9)
        company = Company(small_print="Net 30", small_print_in={"de": "Netto 30"})
        quote = replace(offer.with_line("Freight", 2931).quote(), day=date(2027, 3, 4), company=company)
        pdf, sheets, table = all_texts(quote, tmp_path)
    assert [word for word in words if word not in pdf.replace("\u202f", " ")] == []
    assert words[0] in sheets
    assert table.startswith("\ufeffRecord") == (language == "en")


def test_the_overviews_amounts_add_up_to_the_subtotal_and_positions_have_their_pictures(tmp_path):
    offer = kw.Offer(discount_amount=50).with_position(
        blind(printed="yes", lettering="A"), quantity=3, discount=5
    )
    offer = offer.with_position(blind(900), alternative=True, discount=5).with_line("Credit", -20.5)
    amounts = [Decimal(row["Amount"]) for row in records(offer.quote(), tmp_path, "position")]
    assert amounts == [3 * Decimal("342.70"), 45, Decimal("-53.66"), Decimal("-20.50")]
    assert sum(amounts) - 50 == offer.total()
    assert len(records(offer.quote(), tmp_path, "alternative")) == 2
    assert b"/Subtype /Image" in exported(offer.quote(), tmp_path / "q.pdf").read_bytes()


def test_a_drawing_that_refers_to_another_file_is_left_out(tmp_path):
    Image.new("RGB", (9, 9), "red").save(tmp_path / "private.png")
    frame = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">{}</svg>'
    (tmp_path / "a.svg").write_text(
        frame.format(f'<image width="9" height="9" href="{tmp_path}/private.png"/>')
    )
    (tmp_path / "b.svg").write_text(frame.format('<rect width="9" height="9"/>'))
    assert [bool(product_picture(tmp_path / name)) for name in ("a.svg", "b.svg", "c.svg")] == [
        False,
        True,
        False,
    ]


def test_an_abstract_feature_is_charged_for_but_is_no_part(tmp_path):
    (tmp_path / "pc.uvl").write_text(TREE)
    configurator = kw.Configurator(kw.load_knowledge_base(tmp_path / "pc.uvl"))
    assert [row["Item"] for row in records(quote_of(configurator), tmp_path, "open")] == [
        "Processor",
        "Extras",
    ]
    configurator.apply({"Fast": "yes", "Mouse": "yes", "Pen": "no"})
    quote = quote_of(configurator)
    assert [(row["Item"], row["Value"], row["Price"]) for row in records(quote, tmp_path, "option")] == [
        ("Computer", "Included", "500"),
        ("Processor", "Fast", "90"),
        ("Extras", "Mouse", "10"),
    ]
    assert [part.lines[0].variable for part in parts_list(quote)] == ["Processor", "Fast", "Mouse"]
    assert (quote.items[0].title, quote.totals.total) == ("Computer", 600)


def test_a_draft_with_an_unknown_price_says_both_in_every_format(tmp_path):
    quote = quote_of(pump(tmp_path, {"housing": "titanium", "heater": "no"}))
    for text in all_texts(quote, tmp_path):
        assert all(
            words in text for words in ("Draft quote", "2 options are", "Seal", "Cable", "1 price on request")
        )
        assert "on request" in [line for line in text.splitlines() if "Titanium" in line][-1]
        assert "Valid until" not in text


@pytest.mark.parametrize(
    "text", ["=1+1", "{=A1}", "<r><t>x</t></r>", "https://example.org", "007", "<b>&amp; {nb} **a**"]
)
def test_text_stays_text(tmp_path, text):
    product = PUMP.replace('label = "Steel"', f'label = "{text}"')
    quote = quote_of(pump(tmp_path, text=product, customer=text, notes=text))
    book = exported(quote, tmp_path / "q.xlsx")
    cells = [cell for sheet in (0, 1) for row in workbook_rows(book, sheet) for cell in row]
    assert cells.count(text) == 3
    sheet = zipfile.ZipFile(tmp_path / "q.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet
    assert b"hyperlink" not in sheet
    assert pdf_text(exported(quote, tmp_path / "q.pdf")).count(text) == 4
    assert not any(row["Value"].startswith("=") for row in records(quote, tmp_path, "quote"))


def test_the_workbooks_prices_are_numbers_that_add_up(tmp_path):
    quote = quote_of(pump(tmp_path, WHOLE | {"seal": "gland"}, quantity=2, discount=10, tax=19))
    book = exported(quote, tmp_path / "q.xlsx")
    amounts = {row[0]: row[-1] for sheet in (0, 1) for row in workbook_rows(book, sheet)}
    assert sum(amounts[name] for name in ("Base price", "Housing", "Seal", "Cable", "Anode")) == 1203.125
    names = ("Unit price", "Subtotal", "Discount 10 %", "Net", "Tax 19 %", "Total")
    assert [amounts[name] for name in names] == [1203.125, 2406.25, -240.63, 2165.62, 411.47, 2577.09]


def test_european_and_right_to_left_names_print_without_any_installed_font(tmp_path, monkeypatch):
    monkeypatch.setattr(fonts, "_installed", lambda: iter(()))
    names = ("Łódź Çağrı Việt", "Ωμέγα", "Привет", "חשמל", "شركة")
    text = pdf_text(exported(quote_of(pump(tmp_path, address="\n".join(names))), tmp_path / "q.pdf"))
    assert all(name in text for name in names)
    with pytest.raises(kw.InputError, match='no installed font can print "東"'):
        export_quote(quote_of(pump(tmp_path, customer="東")), tmp_path / "gaps.pdf")
    assert not (tmp_path / "gaps.pdf").exists()


def test_a_wrapped_right_to_left_paragraph_ends_flush_right(tmp_path):
    text = pdf_text(exported(quote_of(pump(tmp_path, notes="חשמל " * 24)), tmp_path / "q.pdf"))
    first, last = (line for line in text.splitlines() if "חשמל" in line)
    assert last.index("ח") > first.index("ח") + 20


def test_an_installed_font_prints_what_the_main_one_lacks(tmp_path, home, monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    (home / "fonts").mkdir()
    (home / "fonts" / "broken.ttf").write_bytes(b"no font")
    (home / "fonts" / "more.ttf").write_bytes(
        fonts.main_font(False).with_name("STIXGeneral.ttf").read_bytes()
    )
    assert "Ⓐ" in pdf_text(exported(quote_of(pump(tmp_path, customer="Ⓐ")), tmp_path / "q.pdf"))


def test_long_text_runs_across_numbered_pages_and_none_is_lost(tmp_path):
    words = [f"w{number}x" for number in range(2400)]
    product = PUMP.replace('label = "Steel"', f'label = "{" ".join(words[:1200])}"')
    quote = quote_of(pump(tmp_path, text=product, notes="\n".join(words[1200:1300]), customer="W" * 300))
    pages = pdf_text(exported(quote, tmp_path / "q.pdf")).split("\f")[:-1]
    assert len(pages) > 3
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    assert set(words[:1300]) <= set("".join(pages).split())


@pytest.mark.parametrize("suffix", [".pdf", ".xlsx"])
def test_a_quote_with_a_logo_always_gives_the_same_file(tmp_path, suffix):
    Image.new("CMYK", (3000, 500)).save(tmp_path / "logo.jpg")
    quote = replace(quote_of(pump(tmp_path)), company=Company("Acme", logo=read_logo(tmp_path / "logo.jpg")))
    first, second = (exported(quote, tmp_path / f"{name}{suffix}").read_bytes() for name in "ab")
    assert first == second
    assert (b"/Subtype /Image" if suffix == ".pdf" else b"xl/media/image1.png") in first
