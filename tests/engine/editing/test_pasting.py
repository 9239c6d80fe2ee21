from decimal import Decimal

import pytest
import xlsxwriter

from engine.base.errors import InputError
from engine.base.sheet import read_sheet
from engine.editing import values
from engine.editing.draft import Draft, Item
from engine.editing.edits import Add
from engine.editing.grids import Grid
from engine.editing.price_lists import price_list
from tests.engine.editing.drafts import BY_HAND, CAR, compiled, diff

FITS = Item("tables", "fits")


def paste(text, onto=(), at=(0, 0), numeric=False):
    return values.folded(
        values.pasted(values.unfolded(list(onto)), values.copied_block(text), values.COLUMNS, at, numeric)
    )


def test_pasted_names_stay_exactly_as_written():
    assert paste("007\n1,7\n1.70\n7\nNA\n") == ["007", "1,7", "1.70", "7", "NA"]


def test_pasted_numbers_are_numbers():
    assert paste("1,7\n2,60\n", [Decimal("1.7")], numeric=True) == [Decimal("1.7"), Decimal("2.6")]


def test_a_price_list_updates_known_values_and_adds_the_others():
    pasted = paste("Limo\t1.200,50 €\nvan\ton request\n", ["city", {"id": "limo", "label": "Limo"}])
    assert pasted == [
        "city",
        {"id": "limo", "label": "Limo", "price": Decimal("1200.50")},
        {"id": "van", "price": "on request"},
    ]


def test_a_header_row_names_the_columns():
    pasted = paste("Price (EUR)\tValue\tweight\n5\ta\t1,5\n")
    assert pasted == [{"id": "a", "price": 5, "numbers": {"weight": Decimal("1.5")}}]


def test_empty_cells_keep_their_places():
    assert paste("10\n\n30\n\n", "abc", (0, 2)) == [{"id": "a", "price": 10}, "b", {"id": "c", "price": 30}]
    assert paste('"a" x\t\t\t7\t\n') == [{"id": '"a" x', "part": "7"}]


def test_copies_of_values_get_free_ids_and_no_former_names():
    assert values.with_copies([{"id": 1, "former": ["I"]}, {"id": 2}], [0])[1] == {"id": 3}
    assert values.folded(values.with_copies(values.unfolded(["a", "a_2"]), [0, 1]))[2:] == ["a_3", "a_2_2"]


def test_cells_without_ids_fill_down():
    assert paste("5\n6", ["a", "b", "c"], (1, 2)) == ["a", {"id": "b", "price": 5}, {"id": "c", "price": 6}]


@pytest.mark.parametrize(
    ("text", "cause"), [("1,234", "could be"), ("cheap", "not a number"), ("1\n2", "more rows")]
)
def test_doubtful_prices_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        paste(text, ["a"], (0, 2))


def test_a_changed_cell_is_a_one_line_diff():
    draft = Draft.of(BY_HAND)
    assert diff(draft, Grid.of(draft, FITS).with_cells(0, 0, [["10"]]).applied(draft)) == [
        "- 10, 20 | 007",
        "+ 10     | 007",
    ]


def test_pasted_cells_keep_their_meaning():
    draft = Draft.of(BY_HAND)
    grid = Grid.of(draft, FITS).pasted(2, 0, values.copied_block("30,0\t1,7\n10.00\t1.70\n20\t007\n"))
    rows = list(compiled(grid.applied(draft)).tables["fits"].rows())
    assert rows[2:] == [(("30",), ("1,7",)), (("10",), ("1.70",)), (("20",), ("007",))]


@pytest.mark.parametrize("text", ["7", "1.7", "", "a | b", '"open', "'''"])
def test_a_cell_that_means_nothing_is_kept_and_marked(text):
    draft = Draft.of(BY_HAND)
    grid = Grid.of(Grid.of(draft, FITS).with_cells(0, 1, [[text]]).applied(draft), FITS)
    assert len(grid.row(0)) == 2
    assert grid.fault(1, grid.row(0)[1])


def test_a_pasted_header_places_the_columns_and_adds_new_ones():
    draft = Draft.of(BY_HAND)
    grid = Grid.of(draft, FITS).pasted(0, 0, values.copied_block("Heated\tSize\nTRUE\t30\n"))
    assert (grid.columns, grid.row(0), grid.row(2)) == (
        ("size", "seal", "heated"),
        ["10, 20", "007", "*"],
        ["30", "*", "yes"],
    )


def test_a_workbook_is_imported_by_labels(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "table.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(
            [("Type", "Fuel", "Ski bag"), ("City", 1.7, False), ("Limo; Combi", "2,6", "*")]
        ):
            sheet.write_row(number, 0, row)
    draft = Add(table := Item("tables", "t")).applied(Draft.of(CAR))
    kb = compiled(Grid.of(draft, table).imported(read_sheet(path)).applied(draft))
    assert list(kb.tables["t"].rows()) == [
        (("city",), ("1.7",), ("no",)),
        (("limo", "combi"), ("2.6",), None),
    ]


def test_a_products_price_list_names_what_it_could_not_place():
    draft = Draft.of(CAR)
    prices = price_list(
        draft, values.copied_block("Option\tValue\tPrice\nFuel\t2,6\t2000\nSki bag\t\t250,50\nRoof\topen\t9")
    )
    kb = compiled(prices.applied(draft))
    assert (kb.variables["fuel"].price_of("2.6"), kb.variables["skibag"].price_of("yes")) == (
        2000,
        Decimal("250.50"),
    )
    assert prices.unknown == ["Roof open"]
    assert len(diff(draft, prices.applied(draft))) == 4


def test_a_price_list_may_have_any_order_and_a_row_of_units_and_names_its_faulty_row():
    rows = [("Price", "Value", "Variable"), ("EUR", "", ""), ("9", "limo", "type")]
    assert price_list(Draft.of(CAR), rows).prices == {("type", "limo"): 9}
    with pytest.raises(InputError, match='the row "city type": "#REF!" is not a number'):
        price_list(Draft.of(CAR), [*rows, ("#REF!", "city", "type")])
