"""Tells a table's header, its row of units and its totals from its data."""

import re
from collections.abc import Callable, Sequence

from engine.tables.options import NO_HEADER
from engine.tables.rows import Row
from engine.text.dates import is_date
from engine.text.money import is_currency
from engine.text.numbers import readings, split_affix
from engine.text.units import is_unit
from engine.text.words import fold, is_blank

FindHeader = Callable[[Sequence[Row]], int]
"""Given a table's first rows, the line of its header, or NO_HEADER."""

_TOTAL = re.compile(r"(?:grand )?totals?|sum|summe|gesamt(?:summe)?")
_YEAR = re.compile(r"(?:19|20)\d\d")


def _filled(row: Row) -> set[int]:
    return {place for place, cell in enumerate(row[1]) if cell.strip()}


def _cells_at(rows: Sequence[Row], place: int) -> list[str]:
    return [cells[place].strip() for _, cells in rows if place < len(cells) and cells[place].strip()]


def find_header(sample: Sequence[Row]) -> int:
    """Passes over titles and notes: the header is the first row that is about as full as the table's."""
    widths = sorted(len(_filled(row)) for row in sample)
    position = next(i for i, row in enumerate(sample) if 2 * len(_filled(row)) > widths[-1])
    while position + 2 < len(sample) and _is_title(sample[position], sample[position + 1 :]):
        position += 1
    return sample[position][0]


def _is_title(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row of several cells is a title after all: it names too few columns, and the next all."""
    following, data = below[0], below[1:]
    in_use = {place for place in _filled(following) if 2 * len(_cells_at(data, place)) > len(data)}
    unnamed = in_use - _filled(row) - {0}
    names = {place: following[1][place].strip() for place in _filled(following)}
    if not unnamed or any(readings(name) or name in _cells_at(data, p) for p, name in names.items()):
        return False

    def stands_out(place: int) -> bool:
        """A word above numbers or dates, or above values that all recur."""
        cells = _cells_at(data, place)
        is_typed = all(readings(cell) or is_date(cell) for cell in cells) and not is_date(names[place])
        return is_typed or (len(cells) > 5 and 3 * len(set(cells)) <= len(cells))

    return len(unnamed) > 1 or following[0] > row[0] + 1 or any(map(stands_out, in_use))


def header_above(is_data: Callable[[Sequence[str]], bool]) -> FindHeader:
    """For a table whose rows can be told by their content, and which therefore needs no header."""

    def find(sample: Sequence[Row]) -> int:
        first = next((i for i, (_, cells) in enumerate(sample) if is_data(cells)), None)
        if first is None:
            return find_header(sample)
        width = len(_filled(sample[first]))
        wordy = [
            row
            for row in sample[:first]
            if len(_filled(row)) > max(1, width / 2)
            and not any(readings(cell) and not _YEAR.fullmatch(cell) for cell in row[1])
        ]
        # Of several, the fullest; then one that follows an empty line, as a header follows a letterhead.
        lines = {line for line, _ in sample}
        ranked = ((len(_filled(row)), row[0] > 1 and row[0] - 1 not in lines, -row[0]) for row in wordy)
        return -max(ranked)[2] if wordy else NO_HEADER

    return find


def is_ruled_line(cells: Sequence[str]) -> bool:
    """As a database or Markdown draws it under a header."""
    return all(re.fullmatch(r"\s*(?::?[-=+]{3,}:?)?\s*", cell) for cell in cells)


def units_in(sample: Sequence[Row]) -> dict[int, str]:
    """If the first row has nothing but units, each above a column of numbers, those by their column."""
    if len(sample) < 2:
        return {}
    given = {place: cell.strip() for place, cell in enumerate(sample[0][1]) if not is_blank(cell)}
    units = {}
    for place, cell in given.items():
        below = _cells_at(sample[1:], place)
        figures = sum(bool(split_affix(text)[0]) for text in below)
        is_bracketed = cell[0] in "[(" and cell[-1] in "])"
        if (is_bracketed or is_unit(cell) or is_currency(cell)) and 2 * figures > len(below):
            units[place] = cell.strip("[]() ")
        elif not is_bracketed:
            return {}
    return units


def says_total(cells: Sequence[str]) -> bool:
    """Whether the row's only word is "Total". That alone could still be a name."""
    words = [cell for cell in cells if cell and not split_affix(cell)[0]]
    return len(words) == 1 and bool(_TOTAL.fullmatch(fold(words[0]).rstrip(":")))
