import csv
import zipfile
from dataclasses import replace

import pytest
from PIL import Image

import kitwright as kw
from engine.offers.company import Company, read_logo
from engine.offers.export import fonts
from engine.offers.export.exporting import export_quote
from tests.offers import PUMP, WHOLE, pdf_text, pump, quote_of, workbook_rows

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


def exported(quote, path):
    export_quote(quote, path)
    return path


def records(quote, folder, kind):
    with exported(quote, folder / "q.csv").open(encoding="utf-8-sig", newline="") as stream:
        return [row for row in csv.DictReader(stream) if row["Record"] == kind]


def test_the_parts_are_the_chosen_and_forced_values_without_no_and_not_applicable(tmp_path):
    quote = quote_of(pump(tmp_path, quantity=4))
    assert workbook_rows(exported(quote, tmp_path / "q.xlsx"), 1)[1:] == [
        [1, "H-2", "Housing: Steel", 4, ""],
        [2, "", "Seal: ring", 4, ""],
        [3, "", "Cable", 10, "m"],
        [4, "", "Anode", 4, ""],
    ]
    assert [row["Item"] for row in records(quote, tmp_path, "part")] == ["Housing", "Seal", "Cable", "Anode"]


def test_a_value_with_neither_part_number_nor_price_is_listed_but_not_counted(tmp_path):
    quote = quote_of(pump(tmp_path, WHOLE | {"heater": "yes", "power": "100"}, quantity=4))
    counts = {row["Item"]: row["Quantity"] for row in records(quote, tmp_path, "part")}
    assert (counts["Heater"], counts["Heater power"]) == ("4", "")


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
    assert [part.lines[0].variable for part in quote.parts] == ["Processor", "Fast", "Mouse"]
    assert (quote.product, quote.totals.total) == ("Computer", 600)


def test_a_draft_with_an_unknown_price_says_both_in_every_format(tmp_path):
    quote = quote_of(pump(tmp_path, {"housing": "titanium", "heater": "no"}))
    texts = [
        pdf_text(exported(quote, tmp_path / "q.pdf")),
        "\n".join(map(str, workbook_rows(exported(quote, tmp_path / "q.xlsx")))),
        exported(quote, tmp_path / "q.csv").read_text("utf-8"),
    ]
    for text in texts:
        assert all(
            words in text for words in ("Draft quote", "2 options are", "Seal", "Cable", "1 price on request")
        )
        assert "on request" in next(line for line in text.splitlines() if "Titanium" in line)
        assert "Valid until" not in text


@pytest.mark.parametrize(
    "text", ["=1+1", "{=A1}", "<r><t>x</t></r>", "https://example.org", "007", "<b>&amp; {nb} **a**"]
)
def test_text_stays_text(tmp_path, text):
    product = PUMP.replace('label = "Steel"', f'label = "{text}"')
    quote = quote_of(pump(tmp_path, text=product, customer=text, notes=text))
    cells = [cell for row in workbook_rows(exported(quote, tmp_path / "q.xlsx")) for cell in row]
    assert cells.count(text) == 3
    sheet = zipfile.ZipFile(tmp_path / "q.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"<f" not in sheet
    assert b"hyperlink" not in sheet
    assert pdf_text(exported(quote, tmp_path / "q.pdf")).count(text) == 4
    assert not any(row["Value"].startswith("=") for row in records(quote, tmp_path, "quote"))


def test_the_workbooks_prices_are_numbers_that_add_up(tmp_path):
    quote = quote_of(pump(tmp_path, WHOLE | {"seal": "gland"}, quantity=2, discount=10, tax=19))
    amounts = {row[0]: row[3] for row in workbook_rows(exported(quote, tmp_path / "q.xlsx"))}
    assert sum(amounts[name] for name in ("Base price", "Housing", "Seal", "Cable", "Anode")) == 1203.125
    names = ("Price of one", "Subtotal for 2", "Discount 10 %", "Net", "Tax 19 %", "Total")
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
