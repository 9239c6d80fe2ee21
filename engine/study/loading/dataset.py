"""From a table and its columns' roles to ratings, with a note of everything that was left out or changed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.study.arrays import Flags, Floats, Ints, compact
from engine.study.loading import questions
from engine.study.loading.attributes import Attributes
from engine.study.loading.table import as_names, without_values
from engine.study.ratings import MOST_ATTRIBUTES, Ratings
from engine.study.results import Source
from engine.study.settings import ATTRIBUTE_ROLES, KEY_ROLES, ColumnRole, Role
from engine.tables.sheet import Column, Sheet
from engine.text.numbers import read_number, readings
from engine.text.wording import listed
from engine.text.words import truth

_AS_FOUND = Source("")
MOST_RATINGS = 5_000_000
_LARGEST_RATING = 1e12


@dataclass(frozen=True, eq=False)
class Dataset:
    ratings: Ratings
    user_names: tuple[str, ...]
    item_names: tuple[str, ...]
    from_test_file: Flags | None
    skipped: int
    notes: tuple[str, ...]
    lines: Ints | None = None  # of each rating, in its file
    item_titles: tuple[str, ...] = ()


def load_ratings(
    table: Sheet, roles: Sequence[ColumnRole], test: Sheet | None = None, source: Source = _AS_FOUND
) -> Dataset:
    """The `source` says whether the rows are events, and which values mean missing."""
    try:
        return _dataset([table] if test is None else [table, test], roles, source)
    except InputError as error:
        raise error.at(file=table.path) from None


def _dataset(tables: list[Sheet], roles: Sequence[ColumnRole], source: Source) -> Dataset:
    user_name, item_name = (_key_column(roles, role) for role in (Role.USER, Role.ITEM))
    rating_name = next((column.name for column in roles if column.role is Role.RATING), "")
    if not (rating_name or source.implicit):
        raise questions.which_rating(tables[0], roles)
    limits.within(sum(map(len, tables)), MOST_RATINGS, tr("ratings"))
    notes = [note for table in tables for note in table.notes()]
    values = [_values(table, rating_name, source) for table in tables]
    usable = [
        _usable(table, value, (user_name, item_name, rating_name or item_name), notes)
        for table, value in zip(tables, values, strict=True)
    ]
    kept = np.concatenate(usable)
    value = np.concatenate(values)[kept]
    if (implicit := source.implicit or bool((value == 1).all())) and rating_name and not source.implicit:
        notes.append(
            tr("Every rating is 1, so the rows are studied as events, by how well items are ranked.")
        )
    (user, user_names), (item, item_names) = (
        _names(_joined(tables, name, kept), notes) for name in (user_name, item_name)
    )
    attributes, titles = Attributes([column.name for column in roles], notes), np.zeros(0, object)
    for each in roles:
        if each.role in (*ATTRIBUTE_ROLES, Role.TIME):
            attributes.add(each, without_values(_joined(tables, each.name, kept), source.missing))
        elif each.role is Role.TITLE:
            column, titles = _joined(tables, each.name, kept), np.zeros(len(item_names), object)
            titles[item] = np.array(column.values, object)[column.codes]
    limits.within(
        len(attributes.found), MOST_ATTRIBUTES, tr("contexts and features"), tr("Leave some columns out.")
    )
    if doubtful := [
        tr('"{name}" as the {role}', name=c.name, role=tr(c.role))
        for c in roles
        if c.note and c.role in KEY_ROLES
    ]:
        notes.append(tr("Took {names}, going by the order of the columns alone.", names=listed(doubtful)))
    for why in dict.fromkeys(column.note for column in roles if column.role is Role.IGNORED and column.note):
        names = [f'"{column.name}"' for column in roles if column.note == why]
        notes.append(tr("Left out {names}: {why}.", names=listed(names), why=why))
    codes = np.array(attributes.codes, np.int32).reshape(-1, len(user))
    sizes = len(user_names), len(item_names)
    ratings = Ratings(
        user, item, value, codes, tuple(attributes.found), *sizes, implicit=implicit, time=attributes.time
    )
    lines = np.concatenate([table.lines for table in tables])[kept].astype(np.int64)
    from_test_file = np.flatnonzero(kept) >= len(tables[0]) if len(tables) > 1 else None
    return Dataset(
        ratings,
        user_names,
        item_names,
        from_test_file,
        len(kept) - len(user),
        tuple(notes),
        lines,
        tuple(titles),
    )


def _key_column(roles: Sequence[ColumnRole], role: Role) -> str:
    for column in roles:
        if column.role is role:
            return column.name
    names = listed((column.name for column in roles), 12)
    raise InputError(
        tr("no column holds the {role}", role=tr(role)),
        mend=tr("Say which one does. The columns are {names}.", names=names),
    )


def _values(table: Sheet, name: str, source: Source) -> Floats:
    """Each row's rating, or NaN. A column of yes and no gives ones and zeros; a count of 0 is no event."""
    if not name:
        return np.ones(len(table))
    column = without_values(table.column(name), source.missing)
    try:
        found = {
            text: float(read_number(text, column.decimal_mark)) for text in column.values if readings(text)
        }
    except InputError as error:
        raise error.at(file=table.path, place=tr('column "{name}"', name=name)) from None
    truths = {text: float(answer) for text in column.values if (answer := truth(text)) is not None}
    if set(found.values()) <= {0, 1} and set(truths.values()) == {0, 1}:
        found |= truths
    values = np.array([found.get(text, np.nan) for text in column.values], float)
    values[abs(values) > _LARGEST_RATING] = np.nan
    if source.implicit:
        values[values <= 0] = np.nan
    elif questions.NONE not in source.missing:
        questions.check_stand_ins(table, name, values[column.codes])
    return np.asarray(values[column.codes])


def _usable(table: Sheet, value: Floats, keys: tuple[str, str, str], notes: list[str]) -> Flags:
    user, item, rating = map(table.column, keys)
    named = np.logical_and(*(np.array([bool(v) for v in c.values], bool)[c.codes] for c in (user, item)))
    rated = ~np.isnan(value)
    if not (named & rated).any():
        cause = tr('no row has a user, an item and a number in "{name}"', name=rating.name)
        raise InputError(cause, file=table.path, mend=tr("Check which column holds the rating."))
    for lacking, what in ((~rated, tr("a usable rating")), (rated & ~named, tr("a user or an item"))):
        if len(rows := np.flatnonzero(lacking)):
            shown = [
                tr('line {line} ("{value}")', line=table.lines[r], value=rating.values[rating.codes[r]][:20])
                for r in rows[:4]
            ]
            shown += [tr("{count:,} more", count=len(rows) - 4)] * (len(rows) > 4)
            source = " " + tr("of {file}", file=table.path.name) if table.path else ""
            notes.append(
                plural(
                    "Skipped {count:,} row{source} without {what}: {names}.",
                    "Skipped {count:,} rows{source} without {what}: {names}.",
                    len(rows),
                    source=source,
                    what=what,
                    names=listed(shown),
                )
            )
    return np.asarray(named & rated)


def _joined(tables: list[Sheet], name: str, kept: Flags) -> Column:
    """A column of all the tables, with only the rows that are kept and the values that those have."""
    values: list[str] = []
    codes = []
    for table in tables:
        column = table.column(name)
        codes.append(column.codes.astype(np.int64) + len(values))
        values += column.values
    used, renumbered = compact(np.concatenate(codes)[kept])
    texts = tuple(values[code] for code in used.tolist())
    return Column(name, texts, renumbered.astype(np.uint32), stated_mark=column.stated_mark)


def _names(column: Column, notes: list[str]) -> tuple[Ints, tuple[str, ...]]:
    merged = as_names(column)
    if respelt := sorted(set(column.values) - set(merged.values)):
        examples = listed((f'"{name}"' for name in respelt), 4)
        notes.append(
            tr(
                'In "{name}", read {examples} as other spellings of earlier names.',
                name=column.name,
                examples=examples,
            )
        )
    return merged.codes.astype(np.int64), merged.values
