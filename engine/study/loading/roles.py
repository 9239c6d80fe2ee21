"""Guessing what each column of a rating file is, and correcting the guess."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.study.arrays import compact
from engine.study.loading.table import as_categories, as_names, is_missing, mostly
from engine.study.settings import ATTRIBUTE_ROLES, KEY_ROLES, ColumnRole, Role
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
_NAME_WORDS = ("id", "no", "nr", "number", "key", "code", "name")
_CODE_WORDS = {*_NAME_WORDS, "category", "type", "class", "genre", "zip", "zipcode", "postcode", "occupation"}
_MOST_CATEGORIES = 12  # a column of more numbers than this is continuous


def guess_roles(table: Sheet, named: Mapping[Role, Sequence[str]] | None = None) -> tuple[ColumnRole, ...]:
    """`named` columns keep their role. Once any attribute is named, the columns not named are left out."""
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
    only_named = any(role in ATTRIBUTE_ROLES for role in roles.values())
    by_place = _guess_keys(table, roles)
    owners: dict[Role, Column] = {
        role: as_names(column) for column, role in roles.items() if role in (Role.USER, Role.ITEM)
    }
    result = []
    for column in table.columns:
        if column in roles:
            binned = roles[column] in ATTRIBUTE_ROLES and is_continuous(column)
            result.append(
                ColumnRole(column.name, roles[column], binned, tr("by its place") * (column in by_place))
            )
        elif only_named:
            result.append(ColumnRole(column.name, Role.IGNORED, note=tr("not named")))
        else:
            result.append(_guess_attribute(column, owners))
    return tuple(result)


def with_role(table: Sheet, roles: Sequence[ColumnRole], name: str, role: Role) -> tuple[ColumnRole, ...]:
    """There is one user, item and rating column, so the one that had such a role gives it up."""
    changed = ColumnRole(name, role, role in ATTRIBUTE_ROLES and is_continuous(table.column(name)))
    freed = role if role in KEY_ROLES else None
    return tuple(
        changed if old.name == name else ColumnRole(old.name, Role.IGNORED) if old.role is freed else old
        for old in roles
    )


def is_numeric(column: Column) -> bool:
    """Whether the column has enough different numbers that it might be binned."""
    many = sum(not is_missing(value) for value in column.values[:100]) > _MOST_CATEGORIES
    return many and mostly(readings, column)


def is_continuous(column: Column) -> bool:
    return _CODE_WORDS.isdisjoint(_words(column.name)) and is_numeric(column)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _name_fit(column: Column, role: Role) -> float:
    """`UserID` fits the user better than `UserState` does, and `user` better than `customer`."""
    words = _words(column.name)
    for place, word in enumerate(_WORDS[role].split()):
        if "".join(words) in (word, f"id{word}", *(word + ending for ending in _NAME_WORDS)):
            return 3 + ("id" in "".join(words)) - place / 100
        if role is Role.RATING and word in words and len(word) > 1:
            return 2 - place / 100
    return 0


def _guess_keys(table: Sheet, roles: dict[Column, Role]) -> set[Column]:
    """By name, or else by the customary order of user, item and rating. Returns those found by order."""

    def free(role: Role) -> list[Column]:
        return [] if role in roles.values() else [column for column in table.columns if column not in roles]

    def suits(column: Column, role: Role) -> bool:
        return role is not Role.RATING or mostly(readings, column) or mostly(_is_truth, column)

    for role in (Role.RATING, Role.USER, Role.ITEM):
        # A column called "rating" is taken even when full of words, so that no other is silently used.
        named = [
            c for c in free(role) if _name_fit(c, role) and (suits(c, role) or "rating" in _words(c.name))
        ]
        if named:
            roles[max(named, key=lambda column: (suits(column, role), _name_fit(column, role)))] = role
    by_name = set(roles)
    for role in KEY_ROLES:
        for column in free(role):
            repeats = role is Role.RATING or len(column.values) < len(table)
            if repeats and suits(column, role) and not _is_time(column):
                roles[column] = role
                break
    return set(roles) - by_name


def _is_truth(text: str) -> bool:
    return truth(text) is not None


def _is_time(column: Column) -> bool:
    if {"date", "timestamp"} & set(_words(column.name)) and is_numeric(column):
        return True
    named = re.search("time|date|^ts$", column.name, re.IGNORECASE) or column.name.startswith("column ")
    return mostly(is_date, column) or bool(named and mostly(re.compile(r"\d{9,13}").fullmatch, column))


def _guess_attribute(column: Column, owners: Mapping[Role, Column]) -> ColumnRole:
    def left_out(why: str) -> ColumnRole:
        return ColumnRole(column.name, Role.IGNORED, note=why)

    if _is_time(column):
        return left_out("dates")
    binned, rows = is_continuous(column), len(column.codes)
    measured = binned and (len(column.values) < 0.9 * rows or not mostly(str.isdigit, column))
    if len(column.values) > max(_MOST_CATEGORIES, rows / 2) and not measured:
        return left_out(tr("a different value in nearly every row"))
    categories = as_categories(column)
    if len(categories.values) < 2:
        return left_out(tr("only one value"))
    for owner, role in ((Role.USER, Role.USER_FEATURE), (Role.ITEM, Role.ITEM_FEATURE)):
        if owner in owners and _follows(categories, owners[owner]):
            if not binned and len(categories.values) > max(_MOST_CATEGORIES, 0.9 * len(owners[owner].values)):
                return left_out(tr("a different value for nearly every {owner}", owner=owner))
            return ColumnRole(column.name, role, binned)
    return ColumnRole(column.name, Role.CONTEXT, binned)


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
