"""A grid: numbers by one or two inputs, such as prices by height and width."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import groupby

from engine.knowledge.language import expressions as x
from engine.knowledge.language.aggregates import has_number


@dataclass(frozen=True)
class NumberAxis:
    """Its heads are rising upper bounds: the first that is at least the input counts."""

    input: x.Amount
    heads: tuple[Decimal, ...]

    @property
    def has_input(self) -> x.Condition:
        return has_number(self.input)

    def among(self, first: int, last: int) -> x.Condition:
        """That the input falls under one of these heads."""
        up_to = x.Compare("<=", self.input, x.Number(self.heads[last]))
        return x.And((self.beyond(first - 1), up_to)) if first else up_to

    def beyond(self, place: int) -> x.Condition:
        return x.Compare(">", self.input, x.Number(self.heads[place]))


@dataclass(frozen=True)
class ChoiceAxis:
    """Its heads are values of a variable."""

    input: str
    heads: tuple[str, ...]
    has_input: x.Condition = x.TRUE

    def among(self, first: int, last: int) -> x.Condition:
        return x.Is(self.input, self.heads[first : last + 1])

    def beyond(self, place: int) -> x.Condition:
        return self.among(place + 1, len(self.heads))


Axis = NumberAxis | ChoiceAxis


@dataclass(frozen=True)
class Grid:
    """An empty cell, or an input under no head, means that the product is not made."""

    rows: Axis
    columns: Axis | None
    cells: tuple[tuple[Decimal | None, ...], ...]

    @property
    def has_inputs(self) -> x.Condition:
        return x.all_of(axis.has_input for axis in (self.rows, self.columns) if axis)

    @cached_property
    def amount(self) -> x.Amount:
        place = _place(self.rows)
        if self.columns:
            place = x.Sum((x.Times(place, x.Number(Decimal(len(self.columns.heads)))), _place(self.columns)))
        return x.Pick(tuple(cell or Decimal(0) for row in self.cells for cell in row), place)

    @property
    def is_made(self) -> x.Condition:
        """That the inputs lead to a filled cell. Neighbouring rows with the same gaps are told together."""
        ways = []
        for first, last, filled in _runs([tuple(cell is not None for cell in row) for row in self.cells]):
            columns = (
                self.columns.among(left, right) if self.columns else x.TRUE
                for left, right, (is_filled,) in _runs([(each,) for each in filled])
                if is_filled
            )
            ways.append(x.all_of([self.rows.among(first, last), x.any_of(columns)]))
        return x.any_of(way for way in ways if way is not x.FALSE)


def _place(axis: Axis) -> x.Amount:
    return x.Count(tuple(map(axis.beyond, range(len(axis.heads) - 1))))


def _runs(patterns: list[tuple[bool, ...]]) -> Iterator[tuple[int, int, tuple[bool, ...]]]:
    first = 0
    for pattern, run in groupby(patterns):
        last = first + len(list(run)) - 1
        yield first, last, pattern
        first = last + 1
