import pytest

from engine.base.errors import InputError
from engine.formats.toml.table_text import CellReader, parse_cell
from engine.knowledge.variables import Kind, Variable

CODES = Variable("code", Kind.CHOICE, ("1", "7", "1,7", "1.70", "007", "a", "b c", '17"', "*"))
SIZES = Variable("size", Kind.NUMBERS, ("1000", "-2", "1", "1.7", "7", "n/a"))


@pytest.mark.parametrize(
    ("variable", "text", "cell"),
    [
        (CODES, " * ", None),
        (CODES, '"*"', ("*",)),
        (CODES, "1,7", ("1,7",)),
        (CODES, "1, 7", ("1", "7")),
        (CODES, "1.70,a,b c, 007", ("1.70", "a", "b c", "007")),
        (CODES, '17", a', ('17"', "a")),
        (SIZES, "1,7", ("1.7",)),
        (SIZES, "1.70, n/a", ("1.7", "n/a")),
        (SIZES, "-5 .. 1,7", ("-2", "1", "1.7")),
    ],
)
def test_cells_mean_what_they_say(variable, text, cell):
    assert parse_cell(variable, text) == cell


@pytest.mark.parametrize(
    ("variable", "text", "words"),
    [
        (CODES, "1.7", "is not a value"),
        (CODES, "7,1", "space after each comma"),
        (CODES, "a,", "is missing"),
        (CODES, '"a', "properly quoted"),
        (SIZES, "1,000", "could be 1 or 1000"),
        (SIZES, "2..6", "no value"),
        (SIZES, "2..", "is not a range"),
    ],
)
def test_unclear_cells_are_refused(variable, text, words):
    with pytest.raises(InputError, match=words):
        parse_cell(variable, text)


def test_runs_of_numbers_are_written_as_ranges():
    assert CellReader(SIZES).text(("n/a", "-2", "1", "1.7", "1000")) == "n/a, -2..1.7, 1000"
