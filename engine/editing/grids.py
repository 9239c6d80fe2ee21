"""A table's rows as a grid of cell texts, and what typing, pasting or importing makes of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cached_property
from typing import NamedTuple

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.editing.draft import Draft, Item
from engine.editing.edits import Set
from engine.editing.uses import rows_of
from engine.editing.values import Rows
from engine.formats.toml.table_text import WILDCARD, CellReader, cell_text, joined_rows, split_row
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.matching import Matcher, unit_of
from engine.knowledge.variables import Variable
from engine.text.numbers import decimal_mark, readings
from engine.text.units import converted


class VariableCells(NamedTuple):
    """One variable's column from a spreadsheet, with the unit and the decimal mark of its numbers."""

    variable: str
    texts: Sequence[str]
    unit: str = ""
    mark: str = ""


@dataclass(frozen=True, eq=False)
class TableRows:
    """Cells may be faulty. A row that is not touched keeps its text, so a changed cell is a one-line diff."""

    table: Item
    key: str  # allowed or forbidden
    columns: tuple[str, ...]
    lines: tuple[str, ...]
    variables: Mapping[str, Variable]

    @classmethod
    def of(cls, draft: Draft, table: Item) -> "TableRows":
        key, rows = rows_of(draft, table)
        columns = draft.field(table, "columns")
        names = tuple(map(str, columns)) if isinstance(columns, list) else ()
        return cls(table, key, names, tuple(filter(str.strip, rows.split("\n"))), draft.variables)

    def applied(self, draft: Draft) -> Draft:
        """As an edit, it makes the table this grid."""
        limits.within(len(self.lines), limits.RULE_TABLE_ROWS, tr("rows in one table"))
        old = rows_of(draft, self.table)[0]
        rows = "\n".join([*self.lines, ""])
        keys = {old: None} | {"columns": list(self.columns), self.key: rows}
        return Set({self.table: keys}).applied(draft)

    def row(self, number: int) -> list[str]:
        texts = [text.strip() for text in split_row(self.lines[number])]
        return texts + [""] * (len(self.columns) - len(texts))

    def row_on(self, draft: Draft, line: int) -> int | None:
        """The row that stands on this line of the file, or an earlier one of the same text."""
        own = draft.blocks[draft.places[self.table][0]].text.split("\n")
        place = line - draft.line_of(self.table)
        text = own[place].removesuffix("\r") if 0 <= place < len(own) else ""
        return self.lines.index(text) if text in self.lines else None

    def fault(self, column: int, text: str) -> str:
        name = self.columns[column]
        if name not in self._readers:
            return tr('There is no variable "{name}".', name=name)
        try:
            self._readers[name].cell(text)
        except InputError as error:
            return str(error)
        return ""

    @cached_property
    def _readers(self) -> dict[str, CellReader]:
        return {name: CellReader(self.variables[name]) for name in self.columns if name in self.variables}

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(KnowledgeBase({name: reader.variable for name, reader in self._readers.items()}))

    def spelt(self, column: int, text: str, unit: str = "", mark: str = "") -> str:
        """A person's text as the file writes it. What means nothing is kept, to be shown as faulty."""
        name = self.columns[column]
        if name in self._readers and text and text != WILDCARD:
            if (value := self._matcher.find_value(name, text, unit, mark)) is not None:
                return cell_text((value,))
            is_foreign = unit and converted(Decimal(1), unit, unit_of(self.variables[name])) != 1
            if is_foreign or self.fault(column, text):
                parts = text.replace(";", ", ").split(", ")
                found = [self._matcher.find_value(name, part.strip(), unit, mark) for part in parts]
                if None not in found:
                    return cell_text(tuple(filter(None, found)))
            if is_foreign and self.variables[name].is_numeric:
                text = f"{text} {unit}"  # faulty, rather than read in the variable's own unit
        text = str(text)
        fits_a_cell = text.isprintable() and "'''" not in text and len(split_row(f"{text} | x")) == 2
        return text if text and fits_a_cell else cell_text((text,))

    def with_cells(self, row: int, column: int, block: Rows) -> "TableRows":
        """Rows past the end are added, with a wildcard in each cell that is not given."""
        if column + max(map(len, block), default=0) > len(self.columns):
            mend = tr("Add the columns first, or copy the header row too.")
            raise InputError(tr("the cells have more columns than fit here"), mend=mend)
        lines, spelt = list(self.lines), cache(self.spelt)
        pattern = split_row(lines[-1]) if lines else []
        for number, texts in enumerate(block, row):
            is_new = number >= len(lines)
            old = pattern if is_new else split_row(lines[number])
            new = [WILDCARD] * len(self.columns) if is_new else self.row(number)
            new[column : column + len(texts)] = [spelt(i, text) for i, text in enumerate(texts, column)]
            lines[number : number + 1] = [_aligned(new, old)]
        return replace(self, lines=tuple(lines))

    def pasted(self, row: int, column: int, block: Rows) -> "TableRows":
        """Under a header row that names variables, the rows are added at the end, column by column."""
        headings = self._headings(block[0]) if len(block) > 1 else []
        names = [name for name, _ in headings]
        is_header = bool(names) and None not in names
        if is_header and len(block[0]) <= len(self.columns) - column:
            is_header = any(self.fault(i, self.spelt(i, text)) for i, text in enumerate(block[0], column))
        if not is_header:
            return self.with_cells(row, column, block)
        columns = zip(headings, zip(*block[1:], strict=True), strict=True)
        return self.extended(
            [VariableCells(name or "", texts, unit, decimal_mark(texts)) for (name, unit), texts in columns]
        )

    def _headings(self, texts: Sequence[str]) -> list[tuple[str | None, str]]:
        """The variable that each text names, and its unit. Indexes all variables only if that can help."""
        others = [text for text in texts if text not in self.variables]
        if not others or any(readings(text) or not text for text in others):
            return [(text if text in self.variables else None, "") for text in texts]
        return list(map(Matcher(KnowledgeBase(self.variables)).find_heading, texts))

    def extended(self, columns: Sequence[VariableCells]) -> "TableRows":
        """With these rows added, and these columns where it lacks them."""
        names = [column.variable for column in columns]
        if len(set(names)) < len(names):
            raise InputError(tr("two columns are the same variable"), mend=tr("Keep only one of them."))
        grid = self.with_columns([*self.columns, *(name for name in names if name not in self.columns)])
        spelt, given = cache(grid.spelt), dict(zip(names, columns, strict=True))
        added = [
            [spelt(place, text, cells.unit, cells.mark) for text in cells.texts]
            if (cells := given.get(name))
            else [WILDCARD] * len(columns[0].texts)
            for place, name in enumerate(grid.columns)
        ]
        return replace(grid, lines=(*grid.lines, *joined_rows(zip(*added, strict=True)).split("\n")[:-1]))

    def with_columns(self, columns: Sequence[str]) -> "TableRows":
        """A new column holds wildcards, so it changes nothing."""
        if tuple(columns) == self.columns:
            return self
        sources = [self.columns.index(name) if name in self.columns else None for name in columns]
        old = map(self.row, range(len(self.lines) if columns else 0))
        rows = [[WILDCARD if source is None else row[source] for source in sources] for row in old]
        return replace(self, columns=tuple(columns), lines=tuple(joined_rows(rows).split("\n")[:-1]))

    def without_rows(self, numbers: Collection[int]) -> "TableRows":
        return replace(self, lines=tuple(line for n, line in enumerate(self.lines) if n not in numbers))

    def with_copies(self, numbers: Iterable[int]) -> "TableRows":
        """The copies follow the last of the rows."""
        ordered = sorted(numbers)
        cut = ordered[-1] + 1
        return replace(self, lines=(*self.lines[:cut], *(self.lines[n] for n in ordered), *self.lines[cut:]))

    def with_row_moved(self, number: int, to: int) -> "TableRows":
        lines = list(self.lines)
        lines.insert(to, lines.pop(number))
        return replace(self, lines=tuple(lines))


def _aligned(texts: Sequence[str], like: Sequence[str]) -> str:
    widths = [*map(len, like), *[0] * len(texts)]
    return "|".join(f"{' ' * bool(i)}{text} ".ljust(widths[i]) for i, text in enumerate(texts)).rstrip()
