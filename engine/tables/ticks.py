"""Columns in which a mark says yes, and a blank says no."""

from engine.tables.sheet import Column
from engine.text.numbers import readings
from engine.text.words import fold, is_blank, says_not_applicable, truth


def tick_marks(column: Column) -> set[str]:
    """The marks of a column that has one mark and blanks, in any language. Any other column has none."""
    marks = {text for text in column.values if not is_blank(text) and not says_not_applicable(text)}
    if all(map(truth, marks)):
        return marks
    is_one = len(set(map(fold, marks))) == 1 and any(map(is_blank, column.values))
    return marks if is_one and all(map(_can_be_a_mark, marks)) else set()


def _can_be_a_mark(text: str) -> bool:
    """A "no", a number, a question mark or a spreadsheet's error does not say yes."""
    return truth(text) is None and not readings(text) and text[0] not in "?#"
