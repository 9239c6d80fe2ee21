"""Completes a table of partial configurations, and gives each impossible row its reason."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from pathlib import Path

from engine.base.errors import InputError, did_you_mean
from engine.base.messages import later, plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.base.writing import write_output
from engine.configuring.configurator import Configurator
from engine.configuring.conflict import Conflict
from engine.knowledge.columns import VariableColumns
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.matching import Matcher
from engine.knowledge.variables import NOT_APPLICABLE, ON_REQUEST
from engine.pricing.bill import UnitPrice, bill
from engine.reasoning.explaining import Explanation
from engine.tables.importing import ImportEffects, Roles, read_table
from engine.tables.options import AS_FOUND, TableOptions
from engine.tables.sheet import Column, Sheet
from engine.tables.spreadsheets import Cell, csv_text, unguarded

STATUS, PRICE, UNPRICED, REASON = OWN_COLUMNS = ("(status)", "(price)", "(on request)", "(reason)")


@dataclass(frozen=True)
class Completion:
    given: Mapping[str, str]  # by variable, as written
    values: Mapping[str, str] | None = None  # a whole valid product; None if there is none
    price: UnitPrice | None = None
    reason: str = ""

    @property
    def status(self) -> str:
        return "impossible" if self.values is None else "completed"

    @property
    def amount(self) -> Decimal | str | None:
        if self.price is None:
            return None
        return ON_REQUEST if self.price.on_request and not self.price.amount else self.price.amount


@dataclass(frozen=True)
class CompletedTable:
    kb: KnowledgeBase
    sheet: Sheet
    others: Mapping[str, list[str]]  # the columns that are no variable, such as an enquiry's number
    rows: list[Completion]
    notes: list[str]

    @property
    def impossible(self) -> int:
        return sum(row.values is None for row in self.rows)

    def rows_for_json(self) -> list[dict[str, object]]:
        return [
            {
                "line": line,
                "status": row.status,
                "given": row.given,
                "values": row.values,
                "price": None if row.amount is None else str(row.amount),
                "on_request": list(row.price.on_request) if row.price else [],
                "reason": row.reason or None,
                "other_columns": {name: cells[i] for name, cells in self.others.items()},
            }
            for i, (line, row) in enumerate(zip(self.sheet.lines.tolist(), self.rows, strict=True))
        ]

    def _cells(self) -> list[list[Cell]]:
        variables = {name: each for name, each in self.kb.variables.items() if name not in self.kb.shared}
        is_priced = self.kb.is_priced
        numeric = {name for name, variable in variables.items() if variable.is_numeric}
        table: list[list[Cell]] = [[*self.others, *variables, STATUS, *[PRICE, UNPRICED] * is_priced, REASON]]
        for i, row in enumerate(self.rows):
            values: dict[str, Cell] = dict(row.values or row.given)
            if row.values:
                values |= {n: Decimal(row.values[n]) for n in numeric if row.values[n] != NOT_APPLICABLE}
            prices: list[Cell] = [row.amount, ", ".join(row.price.on_request) if row.price else ""]
            others = (cells[i] for cells in self.others.values())
            table.append([*others, *map(values.get, variables), row.status, *prices * is_priced, row.reason])
        return table

    def csv_text(self) -> str:
        return csv_text(self._cells())

    def write(self, path: Path) -> None:
        from engine.tables.workbook_writing import table_workbook

        if (suffix := path.suffix.lower()) not in (".csv", ".xlsx"):
            raise InputError(
                tr("a table is written as CSV or XLSX"), file=path, mend=tr("End it in .csv or .xlsx.")
            )
        content = self.csv_text() if suffix == ".csv" else table_workbook(self._cells())
        write_output(path, content, (self.sheet.path, self.kb.path, self.kb.history_path))


@dataclass(frozen=True)
class Batch:
    sheet: Sheet
    columns: Mapping[str, Column]  # by variable


class BatchTable(VariableColumns[Batch]):
    """A table with a row for each partial configuration."""

    subject = later("the table of configurations")

    def read(self, sheet: Sheet, roles: Roles, options: TableOptions) -> Batch:
        return Batch(sheet, self.columns(sheet, roles))

    def effects(self, result: Batch) -> ImportEffects:
        others = [c.name for c in result.sheet.columns if c not in result.columns.values()]
        notes = (
            tr(
                'The column "{name}" is no variable, and is only copied. {did_you_mean}',
                name=name,
                did_you_mean=did_you_mean(name, self.kb.variables),
            )
            for name in others
            if name not in OWN_COLUMNS
        )
        return ImportEffects(
            plural(
                "{count:,} row will be completed.", "{count:,} rows will be completed.", len(result.sheet)
            ),
            [*result.sheet.notes(), *map(str.rstrip, notes)],
        )


def complete_table(
    configurator: Configurator, path: Path, options: TableOptions = AS_FOUND, progress: Progress = UNWATCHED
) -> CompletedTable:
    """An empty cell is open, or has the configurator's own choice. The configurator is left as it is."""
    kb, kind = configurator.kb, BatchTable(configurator.kb)
    batch = read_table(kind, path, options).taken()
    sheet, columns = batch.sheet, {name: column.cells() for name, column in batch.columns.items()}
    notations = {name: kind.notation(name, column) for name, column in batch.columns.items()}
    copied = (c for c in sheet.columns if c not in batch.columns.values() and c.name not in OWN_COLUMNS)
    others, notes = (
        {column.name: list(map(str, column.cells())) for column in copied},
        list(kind.effects(batch).notes),
    )

    @cache
    def completed(cells: tuple[str, ...]) -> Completion:
        given = {name: text for name, text in zip(columns, cells, strict=True) if text}
        return _completion(configurator, kind.matcher, given, notations)

    rows: list[Completion] = []
    for cells in zip(*columns.values(), strict=True):
        progress.report(tr("Completing the rows"), len(rows), len(sheet))
        rows.append(completed(cells))
    return CompletedTable(kb, sheet, others, rows, notes)


def _completion(
    configurator: Configurator,
    matcher: Matcher,
    given: Mapping[str, str],
    notations: Mapping[str, tuple[str, str]],
) -> Completion:
    kb, choices, faults = configurator.kb, dict(configurator.choices), []
    for name, text in given.items():
        try:
            choices[name] = (
                matcher.find_value(name, text, *notations[name])
                or matcher.choice(name, unguarded(text), *notations[name])[1]
            )
        except InputError as error:
            faults.append(str(error))
    if faults:
        return Completion(given, reason=" ".join(faults))
    if (conflict := configurator.conflict_in(choices)) is None:
        values = configurator.completer.complete(choices, cheapest=False, budget=None)
        return Completion(given, values, bill(kb, values).price if kb.is_priced else None)
    *earlier, last = conflict.choices
    explanation = Explanation(
        {name: choices[name] for name in earlier}, conflict.rules, {last: choices[last]}
    )
    return Completion(given, reason=str(Conflict(kb, last, choices[last], lambda: explanation)))
