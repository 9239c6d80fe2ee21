import numpy as np
import pytest

from engine.base.errors import InputError
from engine.orders.fit import BrokenRule, UnknownValue, history_fit
from engine.orders.history import HistorySource, read_history, record_order
from engine.orders.orders import MISSING
from engine.tables.options import TableOptions
from tests.engine.recommending.bikes import COLUMNS, bike, written

ROAD = ["road", "no", "22", "red"]


@pytest.fixture
def source(tmp_path):
    return lambda rows, header=COLUMNS, **how: HistorySource(written(tmp_path / "h.csv", rows, header), **how)


def named(history):
    return [list(history.orders.layout.named(row[row != MISSING]).values()) for row in history.orders.cells]


def test_other_spellings_and_former_names_mean_the_same(source):
    kb = bike('"red", ', '{ id = "red", former = ["crimson"] }, ')
    history = read_history(kb, source([[" ROAD", "FALSE", "22.0", "Crimson"]], [c.title() for c in COLUMNS]))
    assert named(history) == [ROAD]


def test_an_unknown_or_empty_cell_is_missing_and_its_row_stays(source):
    rows = [["road", "", "22", "green", "Acme"], [*ROAD, "Acme"], ["tandem", "", "", "", "Acme"]]
    assert named(read_history(bike(), source(rows, [*COLUMNS, "note"]))) == [["road", "22"], ROAD, []]
    fit = history_fit(bike(), source(rows, [*COLUMNS, "note"]))
    assert (fit.rows, fit.used, fit.incomplete) == (3, 2, 1)
    assert (fit.unknown_columns, fit.without_history) == (("note",), ("bell",))
    assert set(fit.unknown_values) == {UnknownValue("colour", "green", 1), UnknownValue("frame", "tandem", 1)}


def test_rule_breaking_rows_are_named_with_their_rule_and_line(source):
    fit = history_fit(bike(), source([ROAD, ["cargo", "no", "8", "red"], ["cargo", "no", "22", "red"]]))
    assert fit.breaking == 2
    assert fit.broken_rules[0] == BrokenRule(("cargo_motor",), "A cargo bike needs a motor.", 2, (3, 4))
    assert "  cargo_motor: 2 rows, first on line 3. A cargo bike needs a motor." in fit.sentences()
    assert (fit.broken_rules[1].rules, fit.broken_rules[1].lines) == (("gearing",), (4,))


def test_a_history_that_fits_the_rules_is_said_to(source):
    assert "No row breaks a rule." in history_fit(bike(), source([ROAD])).sentences()


def test_a_blank_among_ticks_is_no_but_among_yes_and_no_is_unknown(source):
    ticked, gap = ["city", "✓", "8", "red"], ["city", "", "3", "red"]
    assert named(read_history(bike(), source([ticked, gap])))[1] == ["city", "no", "3", "red"]
    assert "tick columns motor" in " ".join(history_fit(bike(), source([ticked, gap])).sentences())
    assert named(read_history(bike(), source([ticked, gap, ROAD])))[1] == ["city", "3", "red"]


def test_a_blank_among_ticks_does_not_apply_where_its_option_does_not(source):
    kb = bike(
        "[variables.gears]", '[variables.rack]\ntype = "yes/no"\napplies_if = "motor"\n[variables.gears]'
    )
    rows = [["city", "x", "x"], ["city", "x", ""], ["city", "", ""], ["A footnote", "", ""]]
    history = read_history(kb, source(rows, ["frame", "motor", "rack"]))
    assert [order[1:] for order in named(history)] == [["yes", "yes"], ["yes", "no"], ["no", "n/a"], []]


def test_a_column_under_another_name_is_found_by_its_values_or_by_the_users_word(source):
    rows, header = [["road", "22"], ["city", "8"]], ["Rahmen", "Gänge"]
    assert named(read_history(bike(), source(rows, header))) == [["road"], ["city"]]
    options = TableOptions(roles={"gänge": "gears"})
    assert named(read_history(bike(), source(rows, header, options=options))) == rows


def test_a_count_column_is_found_by_itself(source):
    history = read_history(
        bike(), source([[*ROAD, n] for n in ("1,200", "", "0", "3.0")], [*COLUMNS, "Count"])
    )
    assert history.orders.counts.tolist() == [1200, 1, 0, 3]
    assert (history.count_column, history.unknown_columns) == ("Count", ())


@pytest.mark.parametrize("text", ["-1", "2.5", "many", "1e30"])
def test_a_bad_count_is_refused_with_its_line(source, text):
    with pytest.raises(InputError, match=r'line 3, column "sold": .* is not a number of orders'):
        read_history(bike(), source([[*ROAD, "1"], [*ROAD, text]], [*COLUMNS, "sold"], count_column="sold"))


def test_weights_halve_with_age_and_one_mistyped_year_does_no_harm(source):
    days = ["2204-01-01", *["2024-01-01"] * 60, "2023-01-01", "2022-01-01", ""]
    history = read_history(bike(), source([[*ROAD, day] for day in days], [*COLUMNS, "on"], date_column="on"))
    np.testing.assert_array_equal(history.orders.aged(365).weights, [1] * 61 + [0.5, 0.25, 1])


def test_a_date_column_that_holds_no_dates_is_refused(source):
    with pytest.raises(InputError, match=r'line 2, column "on": "soon" is not a date'):
        read_history(bike(), source([[*ROAD, "soon"]], [*COLUMNS, "on"], date_column="on"))


@pytest.mark.parametrize(
    ("rows", "header", "cause"),
    [([["1", "2"]], ["user", "item"], "no column is a variable"), ([], COLUMNS, "no row holds a value")],
)
def test_a_table_without_orders_is_refused(source, rows, header, cause):
    with pytest.raises(InputError, match=cause):
        read_history(bike(), source(rows, header))


def test_recorded_orders_follow_the_history(source):
    kb = bike()
    record_order(kb, {"frame": "city", "motor": "no", "gears": "3", "colour": "blue", "bell": "brass"}, "a")
    history = read_history(kb, source([ROAD]))
    assert (named(history), history.recorded) == ([ROAD, ["city", "no", "3", "blue", "brass"]], 1)
    assert named(read_history(kb, source([ROAD], with_recorded=False))) == [ROAD]
    assert len(read_history(kb, HistorySource()).orders) == 1
