"""Imports a table of allowed or forbidden combinations."""

from dataclasses import dataclass, replace
from functools import cache

from engine.base.errors import InputError
from engine.base.messages import later, plural, tr
from engine.editing.grids import TableRows, VariableCells
from engine.formats.toml.table_text import WILDCARD
from engine.knowledge.columns import VariableColumns
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.tables.importing import ImportEffects, Roles
from engine.tables.options import TableOptions
from engine.tables.sheet import Column, Sheet
from engine.tables.ticks import tick_marks
from engine.text.wording import listed

_SHOWN = 200


@dataclass(frozen=True)
class ImportedRows:
    grid: TableRows
    notes: list[str]


class RuleTable(VariableColumns[ImportedRows]):
    """Its columns and rows take the place of those of a grid."""

    subject = later("the table of combinations")

    def __init__(self, grid: TableRows) -> None:
        super().__init__(KnowledgeBase(grid.variables))
        self._grid = grid

    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> ImportedRows:
        if not len(sheet):
            raise InputError(tr("the table has a header but no rows"))
        columns = self.columns(sheet, roles)
        cells = [self._cells(name, column) for name, column in columns.items()]
        left = [f'"{column.name}"' for column in sheet.columns if column not in columns.values()]
        notes = [
            *sheet.notes(),
            *[tr("Left out the columns that are no variable: {names}.", names=listed(left))] * bool(left),
        ]
        return ImportedRows(replace(self._grid, columns=(), lines=()).extended(cells), notes)

    def _cells(self, name: str, column: Column) -> VariableCells:
        texts = column.cells()
        if self.kb.variables[name].is_yes_or_no and tick_marks(column) - {WILDCARD}:
            answers = dict(zip(column.values, self.values(name, column), strict=True))
            texts = [answers[text] or text for text in texts]
        return VariableCells(name, texts, *self.notation(name, column))

    def effects(self, result: ImportedRows) -> ImportEffects:
        grid, fault = result.grid, cache(result.grid.fault)
        rows = list(map(grid.row, range(len(grid.lines))))
        faulty = [n for n, row in enumerate(rows) if any(fault(*cell) for cell in enumerate(row))]
        summary = plural(
            "{count:,} row will take the place of the table's {number:,}.",
            "{count:,} rows will take the place of the table's {number:,}.",
            len(rows),
            number=len(self._grid.lines),
        )
        notes = list(result.notes)
        if faulty:
            first = next(filter(None, (fault(*cell) for cell in enumerate(rows[faulty[0]]))))
            notes.append(
                plural(
                    "{count:,} row has a cell to be mended, such as: {first}",
                    "{count:,} rows have a cell to be mended, such as: {first}",
                    len(faulty),
                    first=first,
                )
            )
        return ImportEffects(summary, notes, grid.columns, rows[:_SHOWN], set(faulty))
