from datetime import date

import pytest

from engine.base.errors import InputError
from engine.orders.context import customer_key
from engine.orders.fit import history_fit
from engine.orders.history import HistorySource, read_history, record_order, recorded_since
from engine.orders.orders import NOBODY
from engine.tables.options import IGNORED, TableOptions
from tests.engine.recommending.bikes import COLUMNS, bike, written

ROAD = ["road", "no", "22", "red"]
CITY = {"frame": "city", "motor": "no", "gears": "3", "colour": "blue", "bell": "brass"}
DAYS = ["2024-01-01", "2024-01-11"]


@pytest.fixture
def read(tmp_path):
    def history(columns, reader=read_history, **how):
        rows = [[*ROAD, *cells] for cells in zip(*columns.values(), strict=True)]
        return reader(bike(), HistorySource(written(tmp_path / "h.csv", rows, [*COLUMNS, *columns]), **how))

    return history


def test_dates_and_customers_are_found_whatever_their_spelling(read):
    history = read({"Sold": ["13.01.2024", "", "1.1.2024"], "Kunden-Nr.": ["Shop  A", "-", "shop a"]})
    assert (history.date_column, history.customer_column, history.unknown_columns) == (
        "Sold",
        "Kunden-Nr.",
        (),
    )
    assert (history.orders.days - history.orders.days.min()).tolist() == [12, 6, 0]
    assert history.orders.customers.tolist() == [customer_key("SHOP A"), NOBODY, customer_key("SHOP A")]
    assert list(history.customer_names.values()) == ["Shop A"]


def test_of_several_dates_that_of_the_order_is_taken_or_the_user_is_asked(read):
    assert read({"delivery date": DAYS, "Order date": DAYS}).date_column == "Order date"
    unsure = read({"delivered": DAYS, "paid": DAYS})
    assert unsure.orders.days is None
    assert '"delivered" or "paid"' in unsure.notes[-1]


def test_dates_that_can_be_read_in_two_ways_are_not_guessed(read):
    columns = {"date": ["01/02/2024", "03/04/2024"]}
    assert read(columns).orders.days is None
    assert "day or the month first" in read(columns).notes[-1]
    with pytest.raises(InputError, match="day or the month first"):
        read(columns, date_column="date")


@pytest.mark.parametrize("first", ["45292", "45292.75", "45292,5", "45,292", "20240101", "2024-01-01"])
def test_a_date_may_be_a_spreadsheets_serial_number(read, first):
    days = read({"Date": [first, "45302"]}).orders.days
    assert [str(date.fromordinal(int(day))) for day in days] == DAYS


def test_numbers_are_dates_only_under_a_dates_heading_or_if_the_user_says_so(read):
    columns = {"Sold": ["45292", "45302"]}
    assert read(columns).orders.days is None
    assert read(columns, date_column="Sold").orders.days.max() == date(2024, 1, 11).toordinal()


def test_a_date_column_of_other_numbers_is_not_passed_over_in_silence(read):
    assert '"Date" is not used as dates' in read({"Date": ["2023", "2024"]}).notes[-1]


def test_a_stand_in_for_a_missing_name_is_no_customer(read):
    assert list(read({"customer": ["NULL", "n/a", "Shop A"]}).customer_names.values()) == ["Shop A"]


def test_of_several_customer_columns_the_name_is_taken_or_the_user_is_asked(read):
    assert (
        read({"customer id": "12", "customer name": "AB", "customer type": "XY"}).customer_column
        == "customer name"
    )
    assert '"client" or "buyer"' in read({"client": "AB", "buyer": "CD"}).notes[-1]
    assert read({"client": "AB", "buyer": "CD"}, customer_column="Buyer").customer_column == "buyer"


@pytest.mark.parametrize(
    "how",
    [
        {"with_dates": False, "with_customers": False},
        {"options": TableOptions(roles={"date": IGNORED, "customer": IGNORED})},
    ],
)
def test_both_can_be_turned_off(read, how):
    orders = read({"date": DAYS, "customer": "AB"}, **how).orders
    assert (orders.days, orders.customers) == (None, None)


def test_a_report_counts_the_customers_and_names_none(read):
    fit = read({"customer": ["Shop A", "Shop B"]}, history_fit)
    assert 'The column "customer" names 2 customers.' in fit.sentences()
    assert "Shop" not in repr(fit)


def test_an_order_is_recorded_with_its_customers_key_also_in_a_file_that_has_none_yet(tmp_path):
    kb, file = bike(path=tmp_path / "bike.toml"), tmp_path / "bike.recorded.csv"
    written(file, [["k1", "2024-01-01", *ROAD]], ["(order key)", "(recorded on)", *COLUMNS])
    record_order(kb, CITY, "offer", "Shop A")
    assert "customer" not in file.read_text("utf-8")
    assert recorded_since(kb, 0).customers.tolist() == [NOBODY, customer_key("shop a")]
    assert [kb.layout.named(row) for row in recorded_since(kb, 1).cells] == [CITY]
    assert recorded_since(kb, 2) is None
