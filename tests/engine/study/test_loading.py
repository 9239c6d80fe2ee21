import pytest
import xlsxwriter

from engine.base.errors import InputError
from engine.study.loading.dataset import load_ratings
from engine.study.loading.roles import guess_roles, with_role
from engine.study.loading.sources import read_source
from engine.study.results import Source
from engine.study.settings import Role


@pytest.fixture
def table_of(tmp_path):
    def write(*lines, name="ratings.csv"):
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
        return read_source(Source(str(tmp_path / name))).table

    return write


def loaded(table, test=None):
    return load_ratings(table, guess_roles(table), test)


def values(data, place=0):
    return [data.ratings.attributes[place].values[code] for code in data.ratings.codes[place]]


def test_each_kind_of_column_is_recognised(table_of):
    rows = (
        f"{n},{'NY' if n % 5 else 'CA'},{n % 5 + 1},2024-01-{n % 28 + 1:02},{n % 7},u{n % 20},{n % 7 > 2},"
        f"{n % 3},{n * 0.37:.2f},text {n},web,{1700000000 + n // 3}"
        for n in range(120)
    )
    table = table_of("row,UserState,Stars,day,MovieID,UserID,long,mood,heat,comment,shop,timestamp", *rows)
    roles = {column.name: column.role for column in guess_roles(table) if column.role is not Role.IGNORED}
    assert roles == {
        "UserState": Role.USER_FEATURE,
        "Stars": Role.RATING,
        "MovieID": Role.ITEM,
        "UserID": Role.USER,
        "long": Role.ITEM_FEATURE,
        "mood": Role.CONTEXT,
        "heat": Role.CONTEXT,
        "day": Role.TIME,
        "timestamp": Role.TIME,
    }
    notes = " ".join(loaded(table).notes)
    assert '"day" yields these contexts: weekend and weekday.' in notes
    assert '"row" and "comment": a different value in nearly every row' in notes
    assert "binned: 0 to 10.73, 11.1 to 21.83, 22.2 to 32.93 and 33.3 to 44.03" in notes


def test_unknown_names_and_missing_headers_follow_the_customary_order(table_of):
    rows = ("1,10,4", "1,11,2", "2,10,0")
    for table in (table_of("wer,was,note", *rows), table_of(*rows)):
        data = loaded(table)
        assert (data.user_names, data.item_names) == (("1", "2"), ("10", "11"))
        assert data.ratings.value.tolist() == [4, 2, 0]


def test_one_hot_columns_become_contexts(table_of):
    data = loaded(
        table_of(
            "User, Item, Rating, time:na, time:weekday, time:weekend, place:home, place:out",
            *("a,x,1,1,0,0,1,0", "a,y,2,0,1,0,0,1", "b,x,3,0,0,1,0,0", "b,y,3,0,0,0,1,0"),
        )
    )
    assert values(data) == ["unknown", "weekday", "weekend", "unknown"]
    assert values(data, 1) == ["home", "out", "unknown", "home"]


def test_spellings_of_one_value_are_one_value(table_of):
    cells = ("Home", "home. ", "", "NA", "NULL", "2", "2.0", "007", "7")
    data = loaded(table_of("user;item;rating;place", *(f"a;x;3,5;{cell}" for cell in cells)))
    assert values(data) == ["Home", "Home", *["unknown"] * 3, "2", "2", "007", "7"]
    assert len(data.ratings.attributes[0].values) == 5
    assert set(data.ratings.value) == {3.5}


def test_a_slip_leaves_a_feature_a_feature_but_a_rare_context_is_a_context(table_of):
    rows = (f"{n % 9},{n % 10},1,{'rok' if n == 399 else n % 2},{'rain' * (n == 7)}" for n in range(400))
    roles = guess_roles(table_of("user,item,rating,genre,weather", *rows))
    assert [column.role for column in roles[3:]] == [Role.ITEM_FEATURE, Role.CONTEXT]


def test_letter_case_parts_generated_keys_but_not_names(table_of):
    data = loaded(table_of("user,item,rating", "a7Kq,Pasta,1", "a7kQ,pasta,2"))
    assert (data.user_names, data.item_names) == (("a7Kq", "a7kQ"), ("Pasta",))


def test_rows_without_a_rating_are_counted_and_shown(table_of):
    data = loaded(table_of("user,item,rating", "a,x,1", "a,y,great", "b,x,", ",x,2", "b,y,0"))
    assert (len(data.ratings), data.skipped) == (2, 3)
    assert (
        'Skipped 2 rows of ratings.csv without a usable rating: line 3 ("great") and line 4' in data.notes[0]
    )


def test_a_test_file_shares_its_codes_whatever_its_order(table_of):
    table = table_of("user,item,rating,mood", "a,x,1,sad", "a,x,1,glad", "b,y,2,glad")
    data = loaded(table, table_of("Mood,rating,item,user", "glad,5,y,b", "new,4,z,c", name="test.csv"))
    assert data.ratings.user.tolist() == [0, 0, 1, 1, 2]
    assert data.ratings.codes.tolist() == [[0, 1, 1, 1, 2]]
    assert data.from_test_file.tolist() == [False, False, False, True, True]


def test_a_workbook_is_read_and_its_sheet_named(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx") as workbook:
        sheet = workbook.add_worksheet("Survey")
        for place, row in enumerate([("user", "item", "rating"), (1, "x", 4.5), (2, "x", 3)]):
            sheet.write_row(place, 0, row)
    data = loaded(read_source(Source(str(tmp_path / "r.xlsx"))).table)
    assert (data.ratings.value.tolist(), data.notes) == ([4.5, 3], ('Read the sheet "Survey".',))


def test_naming_an_attribute_leaves_the_others_out(table_of):
    table = table_of("user,item,rating,a,b", "1,1,1,x,x", "1,1,2,y,y")
    assert [column.role for column in guess_roles(table, {Role.CONTEXT: ["B"]})[3:]] == [
        Role.IGNORED,
        Role.CONTEXT,
    ]


def test_a_key_role_moves_and_its_absence_is_explained(table_of):
    table = table_of("user,item,rating,guest", "1,1,1,x", "1,1,2,y")
    roles = with_role(table, guess_roles(table), "guest", Role.USER)
    assert [column.role for column in roles] == [Role.IGNORED, Role.ITEM, Role.RATING, Role.USER]
    with pytest.raises(InputError, match="no column holds the rating"):
        load_ratings(table, with_role(table, roles, "rating", Role.CONTEXT))
