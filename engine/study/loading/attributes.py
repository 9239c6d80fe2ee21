"""From the columns of contexts and features to attributes, each with its codes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.study.arrays import Floats
from engine.study.loading import derived
from engine.study.loading.table import as_bins, as_categories, known_values
from engine.study.ratings import Attribute
from engine.study.settings import ColumnRole, Role
from engine.tables.sheet import Column
from engine.text.numbers import readings
from engine.text.wording import listed
from engine.text.words import fold


@dataclass
class Attributes:
    """Gathers them column by column, with a note of whatever was changed."""

    columns: Sequence[str]  # the names that a derived attribute must not take
    notes: list[str]
    found: list[Attribute] = field(default_factory=list)
    codes: list[NDArray[np.unsignedinteger]] = field(default_factory=list)
    time: Floats | None = None  # of the first timestamp

    def add(self, role: ColumnRole, written: Column) -> None:
        if role.role is Role.TIME:
            for column in self._calendar(written):
                self._keep(column, Role.CONTEXT)
        elif role.separator:
            note = tr(
                '"{name}" has several values in a cell. '
                "Each value is studied as yes or no, up to the {most} commonest.",
                name=role.name,
                most=derived.MOST_TAGS,
            )
            self.notes.append(note)
            for column in derived.tag_columns(written, role.separator):
                self._keep(column, role.role)
        elif role.binned:
            self._keep(self._binned(written), role.role)
        else:
            self._keep(single := as_categories(written), role.role)
            if role.binned is None:
                coarse, bins = as_bins(written), np.zeros(len(single.values), int)
                bins[single.codes] = coarse.codes
                self.found[-1] = replace(self.found[-1], bins=tuple(bins.tolist()), bin_names=coarse.values)

    def _keep(self, column: Column, role: Role) -> None:
        self.found.append(Attribute(column.name, role, column.values))
        self.codes.append(column.codes)

    def _calendar(self, written: Column) -> Iterator[Column]:
        try:
            time = derived.seconds(written)
            if np.isnan(time).all():
                raise InputError(tr("no cell holds a date"), mend=tr("Write dates as 2024-12-31 18:30."))
        except InputError as error:
            raise error.at(place=tr('column "{name}"', name=written.name)) from None
        self.time = time if self.time is None else self.time
        taken = {*map(fold, self.columns), *(fold(each.name) for each in self.found)}
        names = []
        for column in derived.calendar(time):
            names.append(f"{column.name} ({written.name})" if fold(column.name) in taken else column.name)
            yield replace(column, name=names[-1])
        if names:
            self.notes.append(
                tr('"{name}" yields these contexts: {names}.', name=written.name, names=listed(names))
            )
        if names and any(map(derived.is_unix_time, written.values[:20])):
            self.notes.append(
                tr('"{name}" is Unix time, so its days and hours are those of UTC.', name=written.name)
            )

    def _binned(self, written: Column) -> Column:
        column, name = as_bins(written), written.name
        self.notes.append(
            tr('"{name}" is continuous, and was binned: {names}.', name=name, names=listed(column.values))
        )
        if words := [f'"{text[:20]}"' for text in known_values(written) if not readings(text)]:
            self.notes.append(
                tr(
                    'In "{name}", what is not a number counts as unknown: {names}.',
                    name=name,
                    names=listed(words, 4),
                )
            )
        return column
