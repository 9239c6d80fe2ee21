"""Guessing what each column of a rating file is, and correcting the guess."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.study.arrays import compact
from engine.study.loading.derived import SERIAL_DATE, is_unix_time, separator_in
from engine.study.loading.table import as_categories, as_names, is_missing, known_values, mostly
from engine.study.settings import ATTRIBUTE_ROLES, KEY_ROLES, ColumnRole, Role
from engine.tables.options import NO_HEADER
from engine.tables.sheet import Column, Sheet
from engine.text.dates import is_date
from engine.text.numbers import readings
from engine.text.words import truth

_WORDS = {
    Role.USER: "user uid u customer client reviewer rater member person subject respondent participant guest"
    " student benutzer nutzer kunde utilisateur usuario",
    Role.ITEM: "item iid i product movie film book isbn asin sku song track hotel restaurant business"
    " place poi food dish recipe game app article title artikel produkt produit",
    Role.RATING: "rating ratings rate r stars star score overall grade vote bewertung note",
}
_COUNT_WORDS = {
    "count",
    "counts",
    "plays",
    "playcount",
    "clicks",
    "views",
    "quantity",
    "qty",
    "weight",
    "anzahl",
}
_DATE_WORDS = {"date", "datum", "timestamp", "zeitstempel"}
_TITLE_WORDS = {"title", "name", "titel", "bezeichnung"}
_WHOLE = re.compile(r"[-+−]?\d+(?:[.,]0{1,2})?")
_MOST_GRADES = 21
_NAME_WORDS = ("id", "no", "nr", "number", "key", "code", "name")
_CODE_WORDS = {*_NAME_WORDS, "category", "type", "class", "genre", "zip", "zipcode", "postcode", "occupation"}
_MOST_CATEGORIES = 12  # a column of more numbers than this is continuous


Named = Mapping[Role, Sequence[str]]


def key_roles(table: Sheet, named: Named | None) -> tuple[dict[Column, Role], set[Column]]:
    """The roles that are named, with the user, item and rating; and those found by their place alone."""
    roles: dict[Column, Role] = {}
    for role, names in (named or {}).items():
        for column in map(table.column, names):
            if roles.setdefault(column, role) is not role:
                cause = tr(
                    '"{name}" is named both as {role} and as {other_role}',
                    name=column.name,
                    role=tr(roles[column]),
                    other_role=tr(role),
                )
                raise InputError(cause, file=table.path)
    return roles, _guess_keys(table, roles)


def guess_roles(table: Sheet, named: Named | None = None, implicit: bool = False) -> tuple[ColumnRole, ...]:
    """`named` columns keep their role. Once any attribute is named, the columns not named are left out."""
    roles, by_place = key_roles(table, named)
    only_named = any(role in ATTRIBUTE_ROLES for role in roles.values())
    if implicit and Role.RATING not in roles.values():
        counts = (c for c in table.columns if c not in roles and _COUNT_WORDS.intersection(_words(c.name)))
        roles |= dict.fromkeys([column for column in counts if could_rate(column)][:1], Role.RATING)
    owners: dict[Role, Column] = {
        role: as_names(column) for column, role in roles.items() if role in (Role.USER, Role.ITEM)
    }
    result: list[ColumnRole] = []
    for column in table.columns:
        if column in roles:
            result.append(
                replace(_in_role(column, roles[column]), note=tr("by its place") * (column in by_place))
            )
        elif all(each.role is not Role.TITLE for each in result) and _is_title(column, owners):
            result.append(ColumnRole(column.name, Role.TITLE))
        elif only_named:
            result.append(ColumnRole(column.name, Role.IGNORED, note=tr("not named")))
        else:
            result.append(_guess_attribute(column, owners))
    return tuple(result)


def with_role(table: Sheet, roles: Sequence[ColumnRole], name: str, role: Role) -> tuple[ColumnRole, ...]:
    """There is one user, item and rating column, so the one that had such a role gives it up."""
    changed = _in_role(table.column(name), role)
    freed = role if role in (*KEY_ROLES, Role.TITLE) else None
    return tuple(
        changed if old.name == name else ColumnRole(old.name, Role.IGNORED) if old.role is freed else old
        for old in roles
    )


def is_numeric(column: Column) -> bool:
    """Whether the column has enough different numbers that it might be binned."""
    many = sum(not is_missing(value) for value in column.values[:100]) > _MOST_CATEGORIES
    return many and mostly(readings, column)


def could_rate(column: Column) -> bool:
    """Whether a column holds numbers, or yes and no, and is neither a time nor a numbering of the rows."""
    numbering = len(column.values) == len(column.codes) > _MOST_CATEGORIES and mostly(str.isdigit, column)
    return (mostly(readings, column) or mostly(_is_truth, column)) and not (numbering or _is_time(column))


def _in_role(column: Column, role: Role) -> ColumnRole:
    """Fractions are binned. Whole numbers may be codes, so unless the name says so the study finds out."""
    if role is Role.CONTEXT and _is_time(column):
        return ColumnRole(column.name, Role.TIME)
    if role not in ATTRIBUTE_ROLES:
        return ColumnRole(column.name, role)
    if _CODE_WORDS.isdisjoint(_words(column.name)) and is_numeric(column):
        return ColumnRole(column.name, role, None if mostly(_WHOLE.fullmatch, column, 1) else True)
    return ColumnRole(column.name, role, separator=separator_in(column))


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def name_fit(column: Column, role: Role) -> float:
    """`UserID` fits the user better than `UserState` does, and `user` better than `customer`."""
    words = _words(column.name)
    for place, word in enumerate(_WORDS[role].split()):
        if "".join(words) in (word, f"id{word}", *(word + ending for ending in _NAME_WORDS)):
            return 3 + ("id" in "".join(words)) - place / 100
        if role is Role.RATING and word in words and len(word) > 1:
            return 2 - place / 100
    return 0


def _guess_keys(table: Sheet, roles: dict[Column, Role]) -> set[Column]:
    """By name, or else by their order; a rating so only without a header. Returns those found by order."""

    def free(role: Role) -> list[Column]:
        return [] if role in roles.values() else [column for column in table.columns if column not in roles]

    def suits(column: Column, role: Role) -> bool:
        return role is not Role.RATING or mostly(readings, column) or mostly(_is_truth, column)

    for role in (Role.RATING, Role.USER, Role.ITEM):
        # A column called "rating" is taken even when full of words, so that no other is silently used.
        named = [
            c for c in free(role) if name_fit(c, role) and (suits(c, role) or "rating" in _words(c.name))
        ]
        if named:
            roles[max(named, key=lambda column: (suits(column, role), name_fit(column, role)))] = role
    by_name = set(roles)
    for role in (Role.USER, Role.ITEM):
        repeating = (c for c in free(role) if len(c.values) < len(table) and not _is_time(c))
        roles |= dict.fromkeys(list(repeating)[:1], role)
    for column in free(Role.RATING)[:1] if table.header_row == NO_HEADER else ():
        if could_rate(column) and len(column.values) <= _MOST_GRADES:
            roles[column] = Role.RATING
    return set(roles) - by_name


def _is_truth(text: str) -> bool:
    return truth(text) is not None


def _is_time(column: Column) -> bool:
    if _DATE_WORDS.intersection(_words(column.name)) and mostly(SERIAL_DATE.fullmatch, column):
        return True
    named = re.search("time|date|datum|zeit|^ts$|_at$", column.name, re.IGNORECASE) or column.name.startswith(
        "column "
    )
    return mostly(is_date, column) or bool(named and mostly(_is_time_number, column))


def _is_time_number(text: str) -> bool:
    return is_unix_time(text) or bool(re.fullmatch(r"(?:19|20)\d\d(?:0\d|1[012])[0-3]\d", text))


def _is_title(column: Column, owners: Mapping[Role, Column]) -> bool:
    """Whether the column is text that names each item."""
    item = owners.get(Role.ITEM)
    if item is None or not _follows(column, item) or mostly(readings, column) or _is_time(column):
        return False
    filled = np.array([bool(value) for value in column.values])[column.codes]
    own = len(known_values(column)) > 0.9 * len(np.unique(item.codes[filled]))
    hinted = _TITLE_WORDS.intersection(_words(column.name)) or len(column.values) > _MOST_CATEGORIES
    return own and bool(hinted) and not mostly(re.compile(r".*\|").match, column, 0.2)


def _guess_attribute(column: Column, owners: Mapping[Role, Column]) -> ColumnRole:
    def left_out(why: str) -> ColumnRole:
        return ColumnRole(column.name, Role.IGNORED, note=why)

    if _is_time(column):
        lasting = any(_follows(column, owner) for owner in owners.values())  # such as a birthday
        return left_out(tr("dates")) if lasting else ColumnRole(column.name, Role.TIME)
    guess, rows = _in_role(column, Role.CONTEXT), len(column.codes)
    if _DATE_WORDS.intersection(_words(column.name)) and is_numeric(column):
        return left_out(tr("dates"))
    grouped = guess.binned is not False or bool(guess.separator)
    measured = grouped and (len(column.values) < 0.9 * rows or not mostly(str.isdigit, column))
    if len(column.values) > max(_MOST_CATEGORIES, rows / 2) and not measured:
        return left_out(tr("a different value in nearly every row"))
    categories = as_categories(column)
    if len(categories.values) < 2:
        return left_out(tr("only one value"))
    for owner, role in ((Role.USER, Role.USER_FEATURE), (Role.ITEM, Role.ITEM_FEATURE)):
        if owner in owners and _follows(categories, owners[owner]):
            if not grouped and len(categories.values) > max(
                _MOST_CATEGORIES, 0.9 * len(owners[owner].values)
            ):
                return left_out(tr("a different value for nearly every {owner}", owner=owner))
            return replace(guess, role=role)
    return guess


def _follows(column: Column, owner: Column) -> bool:
    """Whether each user, or item, has a single value, but for a few slips of the pen."""
    named = np.array([bool(name) for name in owner.values], bool)[owner.codes]
    owners, codes = owner.codes[named].astype(np.int64), column.codes[named]
    if len(owners) <= len(owner.values):
        return False
    combinations, combination = compact(owners * len(column.values) + codes)
    commonest = np.zeros(len(owner.values), np.int64)
    np.maximum.at(commonest, combinations // len(column.values), np.bincount(combination))
    # Slips are set against the rows that could show any, or a context that is seldom filled in would pass.
    telling = min(len(codes) - np.bincount(codes).max(), len(codes) - len(owner.values))
    return bool(len(codes) - commonest.sum() <= 0.01 * telling)
