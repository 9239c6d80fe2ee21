"""The ratings that the tab has open. This imports NumPy, so it is first imported by a task."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from engine.base.errors import InputError
from engine.base.pages import TextTable
from engine.base.progress import Progress
from engine.study.loading.dataset import Dataset, load_ratings
from engine.study.loading.roles import guess_roles, is_numeric, with_role
from engine.study.loading.sources import RatedTable, Tables, keys_of, read_source
from engine.study.results import EXAMPLE_FILE, Source, Study
from engine.study.saved import open_study
from engine.study.settings import ColumnRole, Role, Settings
from engine.tables.importing import Reading

if TYPE_CHECKING:
    from engine.study.predictions import Predictions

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
            return Loaded(self.tables, self.roles, self._ratings())
        except InputError as error:
            return Loaded(self.tables, self.roles, problem=str(error))

    def _ratings(self) -> Dataset:
        return load_ratings(self.tables.table, self.roles, self.tables.test, self.tables.source)

    def studied(self, settings: Settings, progress: Progress) -> tuple[Study, "Loaded", "Predictions"]:
        from engine.study.protocol import run_study

        data = self.data or self._ratings()
        study, predictions = run_study(data, self.tables.source, self.roles, settings, progress)
        return study, replace(self, data=data), predictions

    def can_bin(self, name: str) -> bool:
        return is_numeric(self.tables.table.column(name))

    def with_role(self, name: str, role: Role) -> "Loaded":
        return Loaded(self.tables, with_role(self.tables.table, self.roles, name, role))

    def with_binning(self, name: str, binned: bool | None) -> "Loaded":
        return Loaded(
            self.tables, tuple(replace(c, binned=binned) if c.name == name else c for c in self.roles)
        )

    def preview(self) -> TextTable:
        columns = self.tables.table.columns
        return TextTable([column.name for column in columns], self.tables.table.rows(_PREVIEW_ROWS))


def load(source: Source, roles: Sequence[ColumnRole] = ()) -> Loaded:
    """Columns keep the `roles` that they had, and new ones are guessed."""
    keys = keys_of(roles)
    tables, settled = read_source(source, named=keys), {column.name: column for column in roles}
    if not all(column.name in settled for column in tables.table.columns):
        settled = {
            column.name: column for column in guess_roles(tables.table, keys, source.implicit)
        } | settled
    return Loaded(tables, tuple(settled[column.name] for column in tables.table.columns)).checked()


def imported(reading: Reading[RatedTable]) -> Loaded:
    """As the user confirmed it in the import preview."""
    table, roles, data, asked = reading.taken()
    source = Source.of(asked.file, replace(reading.options, sheet=table.name))
    source = replace(source, implicit=asked.implicit, missing=asked.missing)
    return Loaded(read_source(source, table), roles, data)


def reopen(path: Path) -> tuple[Study, Loaded | str]:
    """A saved study with its ratings, or with the reason that they cannot be had."""
    study = open_study(path)
    try:
        return study, load(study.source, study.roles)
    except InputError as error:
        return study, str(error)
