"""The steps that every import takes: find the sheet, its header and its columns' roles, then read it."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Generic, TypeVar

from engine.base.errors import Ambiguous, InputError
from engine.base.messages import tr
from engine.tables.headers import find_header
from engine.tables.options import AS_FOUND, IGNORED, TableOptions
from engine.tables.rows import Pasted, Row, TableSource, read_rows, sheets_of
from engine.tables.sheet import Column, Sheet, sheet_of
from engine.text.numbers import readings
from engine.text.wording import listed

T = TypeVar("T")

Roles = Mapping[str, str]
"""Each column's role, by the column's name."""


@dataclass(frozen=True)
class ImportEffects:
    """What an import will change: a sentence, further remarks, and a table of the details."""

    summary: str
    notes: Sequence[str] = ()
    titles: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    doubtful: Collection[int] = ()  # those of the rows that call for a second look


class TableKind(ABC, Generic[T]):
    """One kind of table that can be imported, such as a price list. It yields a `T`."""

    subject: ClassVar[str]  # "a price list"

    @abstractmethod
    def role_titles(self) -> Mapping[str, str]:
        """The roles that a column can have, besides being ignored."""

    def is_unique(self, role: str) -> bool:
        """Whether only one column can have this role."""
        return role != IGNORED

    def header_row(self, sample: Sequence[Row]) -> int:
        return find_header(sample)

    def prepared(self, sheet: Sheet) -> Sheet:
        """The sheet with the columns that get roles."""
        return sheet

    def fits(self, sheet: Sheet) -> bool:
        """Whether this sheet of a workbook could be the table that is meant."""
        return bool(len(sheet)) and any(self.guess(sheet, {}).values())

    @abstractmethod
    def guess(self, sheet: Sheet, given: Roles) -> Roles:
        """The `given` roles and those of other columns. Where two could have one role, both get it."""

    @abstractmethod
    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> T:
        """Raises `InputError`, which is `Ambiguous` if an answer would help."""

    @abstractmethod
    def effects(self, result: T) -> ImportEffects: ...

    def only_column(self, sheet: Sheet, roles: Roles, role: str) -> Column | None:
        """The column that has a role, if any. Raises `Ambiguous` if several have."""
        names = [column.name for column in sheet.columns if roles.get(column.name) == role]
        if len(names) > 1:
            options = listed((f'"{name}"' for name in names), 12, "or")
            question = tr(
                'the column for "{role_title}" could be {options}',
                role_title=self.role_titles()[role],
                options=options,
            )
            raise Ambiguous(question, role, names).at(file=sheet.path)
        return sheet.column(names[0]) if names else None


@dataclass(frozen=True)
class Reading(Generic[T]):
    """How far the reading of a table came: to its `result`, or to a `problem`."""

    options: TableOptions
    sheets: tuple[str, ...] = ()
    sample: Sequence[Row] = ()
    sheet: Sheet | None = None
    roles: Roles = field(default_factory=dict)
    result: T | None = None
    problem: InputError | None = None

    def taken(self) -> T:
        if self.problem:
            raise self.problem
        assert self.result is not None
        return self.result


def read_table(
    kind: TableKind[T],
    source: TableSource,
    options: TableOptions = AS_FOUND,
    earlier: Reading[T] | None = None,
) -> Reading[T]:
    """The file is not read again if the options differ from the `earlier` ones only in the roles."""
    if earlier and earlier.sheet and replace(earlier.options, roles=options.roles) == options:
        found: Reading[T] = Reading(options, earlier.sheets, earlier.sample, earlier.sheet)

    else:
        found = find_sheet(kind, source, options)
    if found.problem or found.sheet is None:
        return found
    try:
        given = {found.sheet.column(name).name: role for name, role in options.roles.items()}
        found = replace(found, roles=kind.guess(sheet := found.sheet, given))
        return replace(found, result=kind.read(sheet, found.roles, options))
    except InputError as error:
        return replace(found, problem=error.at(file=None if isinstance(source, Pasted) else source))


def find_sheet(
    kind: TableKind[T], source: TableSource, options: TableOptions, *, ask: bool = True
) -> Reading[T]:
    """Of a workbook, the sheet that is named or the one that fits. Of several, the first unless to `ask`."""
    try:
        names = sheets_of(source)
    except InputError as error:
        return Reading(options, problem=error)
    if options.sheet or len(names) < 2:
        return replace(_attempt(kind, source, options), sheets=names)
    candidates: dict[str, Reading[T]] = {}
    first: Reading[T] | None = None
    for name in names:
        found = replace(_attempt(kind, source, replace(options, sheet=name)), options=options, sheets=names)
        first = first if first and first.sample else found
        # A sheet with a fault may well be the one that is meant.
        if kind.fits(found.sheet) if found.sheet else found.problem and found.problem.line:
            candidates[name] = found
            if not ask:
                break
    assert first
    if len(candidates) < 2:
        return next(iter(candidates.values()), first)
    sheets = listed((f'"{name}"' for name in candidates), 12)
    question = Ambiguous(
        tr("the sheets {sheets} could each be {subject}", sheets=sheets, subject=tr(kind.subject)),
        "sheet",
        candidates,
    )
    assert not isinstance(source, Pasted)
    return replace(next(iter(candidates.values())), sheet=None, problem=question.at(file=source))


def _attempt(kind: TableKind[T], source: TableSource, options: TableOptions) -> Reading[T]:
    sample: Sequence[Row] = ()
    try:
        sample = (rows := read_rows(source, options)).sample
        return Reading(options, (), sample, kind.prepared(sheet_of(rows, options, kind.header_row)))
    except InputError as error:
        return Reading(options, (), sample, problem=error)


def is_numbering(column: Column) -> bool:
    """Whether a column only counts its rows: 1, 2, 3 or 10, 20, 30."""
    numbers = [readings(text).get(".") for text in column.cells()[:200] if text]
    step = numbers[0] if numbers else None
    return step in (1, 10) and all(number == n * step for n, number in enumerate(numbers, 1) if step)
