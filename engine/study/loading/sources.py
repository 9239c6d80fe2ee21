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
from engine.study.loading.roles import guess_roles, with_role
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


class RatingTable(TableKind[RatedTable]):
    subject = later("the table of ratings")

    def __init__(self) -> None:
        self._guessed = lru_cache(1)(guess_roles)

    def role_titles(self) -> Mapping[str, str]:
        return {role: capitalised(tr(role)) for role in Role if role is not Role.IGNORED}

    def is_unique(self, role: str) -> bool:
        return role in KEY_ROLES

    def header_row(self, sample: Sequence[Row]) -> int:
        return header_row(sample)

    def prepared(self, sheet: Sheet) -> Sheet:
        return rating_columns(sheet)

    def fits(self, sheet: Sheet) -> bool:
        return len(sheet) > 1 and len(sheet.columns) >= len(KEY_ROLES)

    def guess(self, sheet: Sheet, given: Roles) -> Roles:
        return {c.name: c.role for c in self._with(sheet, given) if c.role is not Role.IGNORED}

    def _with(self, sheet: Sheet, given: Roles) -> tuple[ColumnRole, ...]:
        roles = self._guessed(sheet)
        for name, role in given.items():
            roles = with_role(sheet, roles, name, Role(role) if role else Role.IGNORED)
        return roles

    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> RatedTable:
        columns = self._with(sheet, options.roles)
        return RatedTable(sheet, columns, load_ratings(sheet, columns))

    def effects(self, result: RatedTable) -> ImportEffects:
        ratings = result.data.ratings
        return ImportEffects(
            f"{size(len(ratings), ratings.users, ratings.items)}.",
            result.data.notes,
            (tr("Context or feature"), tr("Values")),
            [(each.name, listed(each.values, 12)) for each in ratings.attributes],
        )


def read_source(source: Source, table: Sheet | None = None) -> Tables:
    """If the source has a digest, the files must still be the ones that it was taken from.

    `table` is the first file, if that is read already.
    """
    example = source.file == EXAMPLE and not Path(EXAMPLE).is_file()
    paths = [
        EXAMPLE_FILE if example else Path(source.file),
        *([Path(source.test_file)] * bool(source.test_file)),
    ]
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
    tables = [table or _read(paths[0], source), *(_read(path, source) for path in paths[1:])]
    file, *test_file = (str(path.resolve()) for path in paths)
    found = replace(source, file=file, test_file="".join(test_file), digest=digest.hexdigest())
    return Tables(found, tables[0], tables[1] if test_file else None)


def _read(path: Path, source: Source) -> Sheet:
    """A saved study that names no sheet was run on the first."""
    found = find_sheet(RatingTable(), path, source.options, ask=not source.digest)
    if found.problem:
        raise found.problem
    assert found.sheet is not None
    return found.sheet
