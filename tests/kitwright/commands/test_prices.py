import json
from decimal import Decimal

import pytest
import xlsxwriter

import kitwright as kw

LAMP = """format = 1
[product]
currency = "EUR"

# The shade.
[variables.shade]
label = "Shade"
values = [{ id = "silk", part = "S-1", price = 10 }, { id = "paper", part = "0042", price = 20 }]

[variables.dimmer]
label = "Dimmer"
type = "yes/no"
part = "7.50"

[variables.cord]
unit = "m"
values = [{ id = 2, part = "C-9" }, { id = 3, part = "C-9" }]
price_per_unit = 1
"""


@pytest.fixture
def update(cli, tmp_path):
    """Gives the outcome and the prices afterwards, for a list's text or a function that fills a workbook."""

    def run(content, *options):
        (kb := tmp_path / "lamp.toml").write_text(LAMP)
        if callable(content):
            with xlsxwriter.Workbook(path := tmp_path / "list.xlsx") as book:
                content(book)
        else:
            (path := tmp_path / "list.csv").write_text(content, "utf-8")
        outcome = cli("prices", kb, path, *options)
        assert outcome.status == 0 or kb.read_text() == LAMP
        shade = kw.load_knowledge_base(kb).variables["shade"]
        return outcome, (shade.price_of("silk"), shade.price_of("paper"))

    return run


@pytest.mark.parametrize(
    "text",
    [
        "Item,Each\nS-1,1250.50\n0042,21\n",
        "S-1;1.250,50 €\n0042;21,-\n",
        "Cennik 2027\n\nLp.;Nazwa;Cena netto;Indeks\n1;Jedwab;1 250,5;s-1\n2;Papier;21;0042\n",
        "Price,Value,Variable\nEUR,,\n1250.5,Silk,Shade\n21,paper,shade\n",
        "Part,Weight (kg),USD,EUR\nS-1,2,1400,1250.5\n0042,1,25,21\n",
        "Part,Net,Currency\nS-1,1250.5,EUR\n0042,21,EUR\n",
    ],
)
def test_columns_are_told_by_their_content_in_any_language(update, text):
    outcome, prices = update(text)
    assert prices == (Decimal("1250.5"), 21)
    assert "Shade: silk: 10.00 EUR → 1,250.50 EUR" in outcome.out


@pytest.mark.parametrize(
    ("text", "option", "answer", "price"),
    [
        ("Part,2026,2027\nS-1,11,12\n", "--price-column", "2027", 12),
        ("Part,Successor of,Price\nN-5,S-1,99\nS-1,,12\n", "--part-column", "Part", 12),
        ("Part;Price\nS-1;1.250\n", "--decimal-mark", ",", 1250),
        ("Part,Price\nS-1,na zapytanie\n0042,20\n", "--on-request", "na zapytanie", "on request"),
    ],
)
def test_two_readings_are_asked_about_with_the_option_that_settles_them(update, text, option, answer, price):
    outcome, _ = update(text)
    assert outcome.status == 2
    assert option in outcome.err
    assert answer in outcome.err.partition("Pass")[2]
    assert update(text, option, answer)[1] == (price, 20)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Part,Price\nS-1,£12\n", "another currency"),
        ("Part,Price in CHF\nS-1,12\n", "another currency"),
        ("All prices in USD\nPart,Price\nS-1,12\n", "another currency"),
        ("Part,Price\nS-1,12\nPrices are in dollars,\n", "another currency"),
        ("Part,Price,Currency\nS-1,12,EUR\n0042,12,PLN\n", "line 3"),
        ("Part,Price\nS-1,12,50\n", "too many cells"),
        ("Part,Price\nS-1,#REF!\n0042,2\n", 'line 2, column "Price": "#REF!" is not a price'),
        ("Part,Price\nS-1,12\nS-1,13\n", "another price on line 2"),
        ("Part,Price\nX,12\n", "no row names"),
    ],
)
def test_a_doubtful_list_is_refused_and_changes_nothing(update, text, cause):
    outcome, _ = update(text)
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err


def test_a_workbook_gives_prices_and_codes_as_they_are_shown(update):
    def fill(book):
        book.add_worksheet("Cover").write("A1", "Our prices")
        sheet = book.add_worksheet("List")
        sheet.write_row("A1", ["Part", "Price"])
        sheet.write_row("A2", ["S-1", 10.125])
        sheet.write("A3", 42, book.add_format({"num_format": "0000"}))
        sheet.write("B3", 100 / 3, book.add_format({"num_format": "#,##0.00 €"}))

    outcome, prices = update(fill)
    assert prices == (Decimal("10.125"), Decimal("33.33"))
    assert 'Read the sheet "List".' in outcome.err


def test_two_sheets_of_prices_are_asked_about(update):
    def fill(book):
        for year in (2026, 2027):
            book.add_worksheet(str(year)).write_row("A1", ["S-1", year - 2000])

    assert "--sheet 2026 or --sheet 2027" in update(fill)[0].err
    assert update(fill, "--sheet", "2027")[1] == (27, 20)


def test_skipped_rows_are_named_and_the_file_keeps_its_comments(update, tmp_path):
    outcome, _ = update("Part,Price\nC-9,1.5\nZ-1,5\n0042,\n7.50,Auf Anfrage\nS-1,10\n", "--json")
    found = json.loads(outcome.out)
    assert [tuple(change.values()) for change in found["changes"]] == [
        ("cord", None, "1", "1.5"),
        ("dimmer", "yes", None, "on request"),
    ]
    assert ([row["line"] for row in found["skipped"]], found["unchanged"]) == ([3, 4], 1)
    assert "# The shade." in (tmp_path / "lamp.toml").read_text()


def test_a_dry_run_and_an_example_are_not_written(update, cli, tmp_path):
    assert update("S-1,11\n", "--dry-run")[1] == (10, 20)
    (tmp_path / "car.csv").write_text("type,limo,1\n")
    assert cli("prices", "car", tmp_path / "car.csv").status == 2
    assert cli("prices", "car", tmp_path / "car.csv", "-o", tmp_path / "mine.toml").status == 0
    assert kw.load_knowledge_base(tmp_path / "mine.toml").variables["type"].price_of("limo") == 1
