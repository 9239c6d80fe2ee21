"""Finding and reading the rating files of a study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import InputError
from engine.base.files import read_bytes
from engine.base.messages import later, tr
from engine.study.loading.dataset import Dataset, load_ratings
from engine.study.loading.features import joined, read_features
from engine.study.loading.roles import Named, guess_roles, key_roles, with_role
from engine.study.loading.table import header_row, rating_columns
from engine.study.reporting.tables import size
from engine.study.results import EXAMPLE_FILE, Source
from engine.study.settings import EXAMPLE, KEY_ROLES, ColumnRole, Role
from engine.tables.importing import ImportEffects, Roles, TableKind, find_sheet
from engine.tables.options import TableOptions
from engine.tables.rows import Row
from engine.tables.sheet import Sheet
from engine.text.wording import capitalised, listed


@dataclass(frozen=True)
class Tables:
    source: Source  # with absolute paths and its digest
    table: Sheet
    test: Sheet | None


class RatedTable(NamedTuple):
    table: Sheet
    roles: tuple[ColumnRole, ...]
    data: Dataset
    source: Source  # with the answers to the preview's questions


class RatingTable(TableKind[RatedTable]):
    subject = later("the table of ratings")

    def __init__(self, source: Source) -> None:
        self.source = source
        self._guessed = lru_cache(1)(guess_roles)

    def role_titles(self) -> Mapping[str, str]:
        return {role: capitalised(tr(role)) for role in Role if role is not Role.IGNORED}

    def is_unique(self, role: str) -> bool:
        return role in (*KEY_ROLES, Role.TITLE)

    def header_row(self, sample: Sequence[Row]) -> int:
        return header_row(sample)

    def prepared(self, sheet: Sheet) -> Sheet:
        return rating_columns(sheet)

    def fits(self, sheet: Sheet) -> bool:
        return len(sheet) > 1 and len(sheet.columns) >= len(KEY_ROLES) - self.source.implicit

    def guess(self, sheet: Sheet, given: Roles) -> Roles:
        return {c.name: c.role for c in self._with(sheet, given) if c.role is not Role.IGNORED}

    def _with(self, sheet: Sheet, given: Roles) -> tuple[ColumnRole, ...]:
        roles = self._guessed(sheet, None, self.source.implicit)
        for name, role in given.items():
            roles = with_role(sheet, roles, name, Role(role) if role else Role.IGNORED)
        return roles

    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> RatedTable:
        columns = self._with(sheet, options.roles)
        return RatedTable(sheet, columns, load_ratings(sheet, columns, None, self.source), self.source)

    def effects(self, result: RatedTable) -> ImportEffects:
        ratings = result.data.ratings
        return ImportEffects(
            f"{size(len(ratings), ratings.users, ratings.items, ratings.implicit)}.",
            result.data.notes,
            (tr("Context or feature"), tr("Values")),
            [(each.name, listed(each.values, 12)) for each in ratings.attributes],
        )


def read_source(source: Source, table: Sheet | None = None, named: Named | None = None) -> Tables:
    """If the source has a digest, the files must still be the ones that it was taken from.

    `table` is the first file, if that is read already. Files of features join its `named` user and item.
    """
    example = source.file == EXAMPLE and not Path(EXAMPLE).is_file()
    source = replace(source, file=str(EXAMPLE_FILE)) if example else source
    paths = list(map(Path, source.files.values()))
    digest = sha256()
    for path in paths:
        if source.digest and not path.is_file():
            raise InputError(
                tr("the study's ratings are no longer here"), file=path, mend=tr("Put the file back.")
            )
        digest.update(read_bytes(path, limits.TABLE_FILE_BYTES))
    if source.digest not in ("", digest.hexdigest()):
        raise InputError(
            tr("the ratings have changed since the study"), file=paths[0], mend=tr("Run a new study.")
        )
    tables = [
        table or _read(paths[0], source),
        *[_read(paths[1], source) for _ in paths[1:2] if source.test_file],
    ]
    for role, file in ((Role.USER, source.user_file), (Role.ITEM, source.item_file)):
        if file:
            features, keys = (
                read_features(Path(file)),
                {r: c for c, r in key_roles(tables[0], named)[0].items()},
            )
            if role not in keys:
                raise InputError(tr("no column holds the {role}", role=tr(role)), file=paths[0])
            tables = [joined(each, each.column(keys[role].name), features, role) for each in tables]
    found = replace(source.relocated(lambda file: str(Path(file).resolve())), digest=digest.hexdigest())
    return Tables(found, tables[0], tables[1] if source.test_file else None)


def keys_of(roles: Sequence[ColumnRole]) -> Named:
    """The user and the item among roles that are settled."""
    return {column.role: [column.name] for column in roles if column.role in (Role.USER, Role.ITEM)}


def prepared(
    source: Source, named: Named, roles: Sequence[ColumnRole] = (), binning: Mapping[str, bool] | None = None
) -> tuple[Tables, tuple[ColumnRole, ...], Dataset]:
    """All that a study needs, with the `roles` of a saved study, or else with those `named` and guessed."""
    keys = keys_of(roles) or {role: names for role, names in named.items() if role in (Role.USER, Role.ITEM)}
    tables = read_source(source, named=keys)
    stated = {tables.table.column(name).name: binned for name, binned in (binning or {}).items()}
    roles = roles or guess_roles(tables.table, named, source.implicit)
    roles = tuple(replace(column, binned=stated.get(column.name, column.binned)) for column in roles)
    return tables, roles, load_ratings(tables.table, roles, tables.test, source)


def _read(path: Path, source: Source) -> Sheet:
    """A saved study that names no sheet was run on the first."""
    found = find_sheet(RatingTable(source), path, source.options, ask=not source.digest)
    if found.problem:
        raise found.problem
    assert found.sheet is not None
    return found.sheet
