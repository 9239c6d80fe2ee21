import pytest

import kitwright as kw
from engine.configuring.batch import complete_table
from tests.offers import pump, workbook_rows

TABLE = "Enquiry;Housing;anode;cable\n007;Steel;;2,5\n=2;iron;yes;\n3;wood;;\n4;titanium;;\n5;;;\n"


@pytest.fixture
def result(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)
    return complete_table(pump(tmp_path, {"seal": "ring"}), tmp_path / "in.csv")


def test_each_row_is_completed_or_has_its_reason(result):
    first, clash, typo, unknown, empty = result.rows_for_json()
    assert {"housing": "steel", "anode": "yes", "cable": "2.5", "seal": "ring"}.items() <= first[
        "values"
    ].items()
    assert (first["price"], first["other_columns"]) == ("1268.625", {"Enquiry": "007"})
    assert (clash["line"], clash["values"]) == (3, None)
    assert "Steel, and only steel, has an anode." in clash["reason"]
    assert '"wood" is not a value' in typo["reason"]
    assert unknown["on_request"] == ["housing"]
    assert len(empty["values"]) == 6
    assert result.impossible == 2
    assert '"Enquiry" is no variable' in result.notes[0]


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_the_output_reads_back_as_the_same_rows(result, tmp_path, name):
    result.write(tmp_path / name)
    again = complete_table(pump(tmp_path, {}), tmp_path / name)
    assert [row.values for row in again.rows] == [row.values for row in result.rows]


def test_the_workbook_keeps_text_and_numbers_apart(result, tmp_path):
    result.write(tmp_path / "out.xlsx")
    rows = workbook_rows(tmp_path / "out.xlsx")
    assert (rows[1][0], rows[2][0], rows[1][3], rows[1][rows[0].index("(price)")]) == (
        "007",
        "=2",
        2.5,
        1268.625,
    )


def test_the_input_is_never_overwritten(result, tmp_path):
    with pytest.raises(kw.InputError, match="overwrite"):
        result.write(tmp_path / "in.csv")
