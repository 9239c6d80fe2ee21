"""The ratings that the tab has open. This imports NumPy, so it is first imported by a task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.base.errors import InputError
from engine.base.pages import TextTable
from engine.base.progress import Progress
from engine.study.loading.dataset import Dataset, load_ratings
from engine.study.loading.roles import guess_roles, is_numeric, with_role
from engine.study.loading.sources import RatedTable, Tables, read_source
from engine.study.results import EXAMPLE_FILE, Source, Study
from engine.study.saved import open_study
from engine.study.settings import ColumnRole, Role, Settings
from engine.tables.importing import Reading

_PREVIEW_ROWS = 100


@dataclass(frozen=True)
class Loaded:
    tables: Tables
    roles: tuple[ColumnRole, ...]
    data: Dataset | None = None  # None while the roles give no ratings
    problem: str = ""

    @property
    def is_example(self) -> bool:
        return Path(self.tables.source.file) == EXAMPLE_FILE

    def checked(self) -> "Loaded":
        try:
            return Loaded(
                self.tables, self.roles, load_ratings(self.tables.table, self.roles, self.tables.test)
            )
        except InputError as error:
            return Loaded(self.tables, self.roles, problem=str(error))

    def studied(self, settings: Settings, progress: Progress) -> tuple[Study, "Loaded"]:
        from engine.study.protocol import run_study

        data = self.data or load_ratings(self.tables.table, self.roles, self.tables.test)
        return run_study(data, self.tables.source, self.roles, settings, progress), replace(self, data=data)

    def can_bin(self, name: str) -> bool:
        return is_numeric(self.tables.table.column(name))

    def with_role(self, name: str, role: Role) -> "Loaded":
        return Loaded(self.tables, with_role(self.tables.table, self.roles, name, role))

    def with_binning(self, name: str, binned: bool) -> "Loaded":
        return Loaded(
            self.tables, tuple(replace(c, binned=binned) if c.name == name else c for c in self.roles)
        )

    def preview(self) -> TextTable:
        columns = self.tables.table.columns
        return TextTable([column.name for column in columns], self.tables.table.rows(_PREVIEW_ROWS))


def load(source: Source, roles: Sequence[ColumnRole] = ()) -> Loaded:
    tables = read_source(source)
    if [column.name for column in roles] != [column.name for column in tables.table.columns]:
        roles = guess_roles(tables.table)
    return Loaded(tables, tuple(roles)).checked()


def imported(path: Path, reading: Reading[RatedTable]) -> Loaded:
    """As the user confirmed it in the import preview."""
    table, roles, data = reading.taken()
    source = Source.of(str(path), replace(reading.options, sheet=table.name))
    return Loaded(read_source(source, table), roles, data)


def reopen(path: Path) -> tuple[Study, Loaded | str]:
    """A saved study with its ratings, or with the reason that they cannot be had."""
    study = open_study(path)
    try:
        return study, load(study.source, study.roles)
    except InputError as error:
        return study, str(error)
