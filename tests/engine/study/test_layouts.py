import pytest

from engine.base.errors import Ambiguous, InputError
from engine.study.loading.sources import prepared
from engine.study.results import Source
from engine.study.settings import Role

ROWS = [(1 + n % 4, 11 + n % 5, 1 + n % 3) for n in range(20)]


@pytest.fixture
def write(tmp_path):
    def written(name, *lines, encoding="utf-8"):
        (tmp_path / name).write_text("\n".join(lines), encoding)
        return str(tmp_path / name)

    return written


@pytest.fixture
def load(write):
    return lambda *lines, named=None, **how: prepared(Source(write("r.txt", *lines), **how), named or {})[2]


def attributes(data):
    pairs = zip(data.ratings.attributes, data.ratings.codes, strict=True)
    return {each.name: [each.values[code] for code in codes] for each, codes in pairs}


@pytest.mark.parametrize(
    ("header", "separator"),
    [
        ("", "::"),
        ("", " "),
        ("", "\t"),
        ("", ","),
        ("user   item rating", "  "),
        ("user_id:token\titem_id:token\trating:float", "\t"),
    ],
)
def test_the_layouts_of_toolkits_open(load, header, separator):
    data = load(header, *(separator.join(map(str, row)) for row in ROWS))
    assert data.ratings.value.tolist() == [rating for *_, rating in ROWS]
    assert (data.user_names[0], data.item_names[0], data.lines[0]) == ("1", "11", 2)


def test_events_without_a_header_keep_their_first_row(load):
    assert len(load(*(f"u{user},i{item}" for user, item, _ in ROWS), "u1,i12", implicit=True).ratings) == 21


def test_the_loose_layout_gives_one_rating_for_all_its_conditions(load):
    rows = ("a,x,3,Day,Sun", "a,x,3,Place,Home", "b,x,2,Place,Out", "a,x,3,Day,Mon", "a,x,3,place,Out")
    data = load("user,item,rating,Dimension,Condition", *rows)
    assert data.ratings.value.tolist() == [3, 2, 3]
    assert attributes(data) == {"Day": ["Sun", "unknown", "Mon"], "Place": ["Home", "Out", "Out"]}


def test_neither_an_index_nor_an_unknown_column_is_taken_as_the_rating(load):
    lines = (",user,item,hour", *(f"{n},{user},{item},{hour}" for n, (user, item, hour) in enumerate(ROWS)))
    with pytest.raises(Ambiguous) as question:
        load(*lines)
    assert question.value.candidates == ("hour", "")
    data = load(*lines, implicit=True)
    assert (data.ratings.implicit, list(attributes(data))) == (True, ["hour"])


def test_counts_and_ratings_of_all_ones_are_events(load):
    counted = load("user,item,plays", "a,x,7", "a,y,0", "b,x,1", implicit=True)
    assert (counted.ratings.value.tolist(), counted.skipped) == ([7, 1], 1)
    assert load("user,item,rating", "a,x,1", "a,y,1", "b,x,1").ratings.implicit


def test_a_number_outside_the_scale_is_asked_about(load):
    lines = ("user,item,rating,mood", "a,x,1,1", "a,y,-1,2", "b,x,5,-1", "b,y,3,2", "b,x,3,2")
    with pytest.raises(Ambiguous, match=r"line 3.*-1 could mean"):
        load(*lines)
    data = load(*lines, missing=("-1",))
    assert (data.skipped, attributes(data)) == (1, {"mood": ["1", "unknown", "2", "2"]})
    assert load(*lines, missing=("",)).ratings.value.min() == -1
    assert load("user,item,rating", "a,x,1", "a,y,-1", "b,x,0").skipped == 0


@pytest.mark.parametrize(
    ("saturday_evening", "monday_morning"),
    [
        ("2024-01-13 19:30", "2024-07-15T08:00:00+02:00"),
        ("13.01.2024 19:30", "15.07.2024 08:00"),
        ("1/13/2024 7:30 PM", "7/15/2024 8:00 AM"),
        ("45304.8125", "45488,3333"),
        ("1705174200", "1721030400000"),
    ],
)
def test_a_timestamp_yields_its_contexts(load, saturday_evening, monday_morning):
    lines = ("user;item;rating;timestamp", f"a;x;1;{saturday_evening}", f"a;x;2;{monday_morning}", "b;y;2;")
    assert attributes(load(*lines, named={Role.CONTEXT: ["timestamp"]})) == {
        "weekend": ["weekend", "working day", "unknown"],
        "weekday": ["Saturday", "Monday", "unknown"],
        "part of day": ["evening", "morning", "unknown"],
        "season": ["Dec–Feb", "Jun–Aug", "unknown"],
    }


def test_a_date_that_could_be_two_days_is_refused(load):
    with pytest.raises(InputError, match=r'column "day".*day or the month first'):
        load("user,item,rating,day", "a,x,1,01/02/2024", "a,x,2,03/04/2024")


def test_files_of_features_give_features_titles_and_genres(load, write):
    films = (f"{n}::Café, The (19{n})::{'Drama|Comedy' if n % 2 else 'Drama'}" for n in range(11, 26))
    data = load(
        *(f"{1 + n % 4}::{11 + n % 15}::{1 + n % 5}" for n in range(60)),
        item_file=write("films.dat", *films, encoding="latin-1"),
        user_file=write("users.csv", "gender,user", "f,1", "m,2", "f,3"),
    )
    assert data.item_titles[0] == "Café, The (1911)"
    assert {name: values[:4] for name, values in attributes(data).items()} == {
        "gender": ["f", "m", "f", "unknown"],
        "item column 3: Comedy": ["yes", "no", "yes", "no"],
    }
    assert [each.role for each in data.ratings.attributes] == [Role.USER_FEATURE, Role.ITEM_FEATURE]


@pytest.mark.parametrize(
    ("rows", "words"), [(("a,f", "a,m"), "line 3.*second row"), (("q,f",), "no value of")]
)
def test_a_file_of_features_that_does_not_fit_is_refused(load, write, rows, words):
    with pytest.raises(InputError, match=rf"users\.csv.*{words}"):
        load("user,item,rating", "a,x,1", "a,y,2", user_file=write("users.csv", "user,gender", *rows))


def test_a_place_with_a_comma_is_one_value_but_a_list_is_several(load):
    towns, lists = ("Ames, IA", "Bend, OR", "Reno, NV"), ("kids, friends", "friends", "friends, kids", "kids")
    rows = (f"a;x;{n % 5};{towns[n % 3]};{lists[n % 4]}" for n in range(24))
    assert list(attributes(load("user;item;rating;town;with", *rows))) == [
        "town",
        "with: kids",
        "with: friends",
    ]
