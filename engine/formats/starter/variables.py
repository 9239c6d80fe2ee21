"""The variable that a column of orders makes: yes/no, a list of names or of numbers, or a range."""

import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from itertools import pairwise
from math import gcd

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.knowledge.variables import Kind, Range, Variable
from engine.tables.sheet import Column
from engine.tables.ticks import tick_marks
from engine.text.numbers import decimals_of, plain, read_number, split_affix
from engine.text.units import converted, is_unit, split_unit
from engine.text.words import fold, is_blank, truth

_FAILED = re.compile(r"#[A-Z/0]+[!?]?|NaN")  # what a calculation leaves in place of its number
_MOST_LISTED = 12  # more measurements than these make a range


def variable_of(column: Column) -> Variable:
    """Raises `InputError` for a column that is empty or has too many values, and `Ambiguous` for `1.250`."""
    values = [str(value) for value in dict.fromkeys(map(str, column.values)) if value]
    limits.within(len(values), limits.VALUES_PER_VARIABLE, tr("values in one variable"))
    if not values:
        raise InputError(tr("it is empty"))
    if is_yes_or_no(column):
        return Variable(column.name)
    name, unit, numbers = measures_in(column)
    if not numbers:
        return Variable(column.name, Kind.CHOICE, tuple(sorted(values, key=_natural)))
    if span := _range(numbers, has_unit=bool(unit), filled=filled_cells(column)):
        return Variable(name, Kind.RANGE, span.values(), unit=unit, range=span)
    return Variable(name, Kind.NUMBERS, tuple(map(plain, numbers)), unit=unit)


def filled_cells(column: Column) -> int:
    return sum(rows for text, rows in zip(column.values, column.counts().tolist(), strict=True) if text)


def is_yes_or_no(column: Column) -> bool:
    """A column of ticks, or one that has words for both. Ones and zeros alone may well be codes."""
    texts = [text for text in column.values if not is_blank(text)]
    if tick_marks(column) and len(texts) < len(column.values):
        return True
    return set(map(truth, texts)) == {True, False} and not all(split_affix(text)[0] for text in texts)


def measures_in(column: Column) -> tuple[str, str, list[Decimal]]:
    """The column's name without its unit, that unit, and its numbers in order. Codes are no numbers."""
    name, unit = split_unit(column.name)
    name, unit = (name, unit) if is_unit(unit) else (column.name, "")
    cells = [split_affix(text) for text in column.values if not (is_blank(text) or _FAILED.fullmatch(text))]
    affixes = Counter(affix for _, affix in cells if affix)
    unit = column.unit or unit or max(affixes, key=affixes.__getitem__, default="")
    is_padded = any(re.match(r"0\d", text) for text in column.values)
    if is_padded or not all(figure for figure, _ in cells) or not all(map(is_unit, affixes)):
        return column.name, "", []
    sizes = [converted(read_number(f, column.decimal_mark), affix or unit, unit) for f, affix in cells]
    numbers = sorted({size for size in sizes if size is not None and decimals_of(size) < 10})
    # Codes count up from about zero. So do versions, of which 1.1 and 1.10 are two.
    are_codes = numbers and -1 <= numbers[0] <= 1 and all(number == int(number) for number in numbers)
    are_versions = len(
        {figure.replace(",", ".") for figure, _ in cells if re.search("[.,].*[1-9]", figure)}
    ) > sum(number != int(number) for number in numbers)
    if None in sizes or (not unit and (are_codes or are_versions)):
        return column.name, "", []
    return name, unit, numbers


def _range(numbers: list[Decimal], has_unit: bool, filled: int) -> Range | None:
    """Without a unit, numbers that recur and lie far apart, as colour codes do, are not measurements."""
    if len(numbers) <= _MOST_LISTED:
        return None
    scale = 10 ** max(map(decimals_of, numbers))
    step = Decimal(gcd(*(int((high - low) * scale) for low, high in pairwise(numbers)))) / scale
    steps = (numbers[-1] - numbers[0]) / step + 1
    is_measured = has_unit or 2 * len(numbers) >= steps or 3 * len(numbers) >= filled
    return (
        Range(numbers[0], numbers[-1], step) if is_measured and steps <= limits.VALUES_PER_VARIABLE else None
    )


def look_alikes(values: Iterable[str]) -> list[str]:
    """The first values found that differ only in case or spacing, or as `2` and `2.0` do."""
    spellings: dict[str, list[str]] = {}
    for value in values:
        key = re.sub(r"^(-?\d+)[.,](\d*?)0*$", r"\1.\2", fold(value)[:200]).rstrip(".")
        spellings.setdefault(key, []).append(value)
    return next((alike for alike in spellings.values() if len(alike) > 1), [])


def _natural(value: str) -> tuple[list[str | float], str]:
    """Sorts `9 kV` before `10 kV`, whatever the order of the rows."""
    pieces = re.split(r"((?:^-)?[0-9]+(?:[.,][0-9]+)?)", value.casefold())
    return [float(piece.replace(",", ".")) if i % 2 else piece for i, piece in enumerate(pieces)], value
