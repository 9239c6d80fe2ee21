from decimal import Decimal

import pytest
import xlsxwriter

from engine.base.errors import InputError
from engine.editing import values
from engine.editing.draft import Draft, Item
from engine.editing.edits import Add
from engine.editing.grids import TableRows
from engine.editing.rule_tables import RuleTable
from engine.tables.importing import read_table
from engine.tables.rows import copied_block
from tests.engine.editing.drafts import BY_HAND, CAR, compiled, diff

FITS = Item("tables", "fits")


def paste(text, onto=(), at=(0, 0), numeric=False):
    return values.folded(
        values.pasted(
            values.unfolded(list(onto)),
            copied_block(text),
            values.COLUMNS,
            at,
            values.Notation(numeric, "EUR"),
        )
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
    ("text", "cause"), [("$5", "another currency"), ("cheap", "not a price"), ("1\n2", "more rows")]
)
def test_doubtful_prices_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        paste(text, ["a"], (0, 2))


def test_a_changed_cell_is_a_one_line_diff():
    draft = Draft.of(BY_HAND)
    assert diff(draft, TableRows.of(draft, FITS).with_cells(0, 0, [["10"]]).applied(draft)) == [
        "- 10, 20 | 007",
        "+ 10     | 007",
    ]


def test_pasted_cells_keep_their_meaning():
    draft = Draft.of(BY_HAND)
    grid = TableRows.of(draft, FITS).pasted(2, 0, copied_block("30,0\t1,7\n10.00\t1.70\n20\t007\n"))
    rows = list(compiled(grid.applied(draft)).tables["fits"].rows())
    assert rows[2:] == [(("30",), ("1,7",)), (("10",), ("1.70",)), (("20",), ("007",))]


@pytest.mark.parametrize("text", ["7", "1.7", "", "a | b", '"open', "'''"])
def test_a_cell_that_means_nothing_is_kept_and_marked(text):
    draft = Draft.of(BY_HAND)
    grid = TableRows.of(TableRows.of(draft, FITS).with_cells(0, 1, [[text]]).applied(draft), FITS)
    assert len(grid.row(0)) == 2
    assert grid.fault(1, grid.row(0)[1])


def test_a_pasted_header_places_the_columns_and_adds_new_ones():
    draft = Draft.of(BY_HAND)
    grid = TableRows.of(draft, FITS).pasted(0, 0, copied_block("Heated\tSize\nTRUE\t30\n"))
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
    kb = compiled(read_table(RuleTable(TableRows.of(draft, table)), path).taken().grid.applied(draft))
    assert list(kb.tables["t"].rows()) == [
        (("city",), ("1.7",), ("no",)),
        (("limo", "combi"), ("2.6",), None),
    ]


def test_an_imported_table_converts_units_reads_ticks_and_names_other_columns(tmp_path):
    (path := tmp_path / "t.csv").write_text("Remark;Length [m];Ski bag\nok;4,5;x\nsee;9;\n")
    text = f'{CAR}\n[variables.Length]\nunit = "mm"\nvalues = [9, 4500]\n'
    draft = Add(table := Item("tables", "t")).applied(Draft.of(text))
    imported = read_table(RuleTable(TableRows.of(draft, table)), path).taken()
    assert [imported.grid.row(0), imported.grid.row(1)] == [["4500", "yes"], ["9 m", "no"]]
    assert '"Remark"' in imported.notes[0]


def test_a_pasted_price_that_could_be_two_is_read_as_the_users_spreadsheet_writes_it(locale):
    locale("de_DE")
    assert paste("1.250", ["a"], (0, 2)) == [{"id": "a", "price": 1250}]
    assert paste("1.250\n2.5", ["a", "b"], (0, 2))[0] == {"id": "a", "price": Decimal("1.25")}
