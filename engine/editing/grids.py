"""A table's rows as a grid of cell texts, and what typing, pasting or importing makes of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from engine.base import cells, limits
from engine.base.errors import InputError, did_you_mean
from engine.base.sheet import Sheet
from engine.editing.draft import Draft, Item
from engine.editing.edits import Set
from engine.editing.uses import rows_of
from engine.editing.values import Rows
from engine.formats.table_text import WILDCARD, CellReader, cell_text, joined_rows, split_row
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.matching import Matcher
from engine.knowledge.variables import Variable


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells may be faulty. A row that is not touched keeps its text, so a changed cell is a one-line diff."""

    table: Item
    key: str  # allowed or forbidden
    columns: tuple[str, ...]
    lines: tuple[str, ...]
    variables: Mapping[str, Variable]

    @classmethod
    def of(cls, draft: Draft, table: Item) -> "Grid":
        key, rows = rows_of(draft, table)
        columns = draft.field(table, "columns")
        names = tuple(map(str, columns)) if isinstance(columns, list) else ()
        return cls(table, key, names, tuple(filter(str.strip, rows.split("\n"))), draft.variables)

    def applied(self, draft: Draft) -> Draft:
        """As an edit, it makes the table this grid."""
        limits.within(len(self.lines), limits.RULE_TABLE_ROWS, "rows in one table")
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
            return f'There is no variable "{name}".'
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

    def spelt(self, column: int, text: str) -> str:
        """A person's text as the file writes it. What means nothing is kept, to be shown as faulty."""
        name, text = self.columns[column], text.strip()
        if name in self._readers and text and text != WILDCARD:
            if (value := self._matcher.find_value(name, text)) is not None:
                return cell_text((value,))
            if self.fault(column, text):
                found = [
                    self._matcher.find_value(name, part.strip())
                    for part in text.replace(";", ", ").split(", ")
                ]
                if None not in found:
                    return cell_text(tuple(filter(None, found)))
        fits_a_cell = text.isprintable() and "'''" not in text and len(split_row(f"{text} | x")) == 2
        return text if text and fits_a_cell else cell_text((text,))

    def with_cells(self, row: int, column: int, block: Rows) -> "Grid":
        """Rows past the end are added, with a wildcard in each cell that is not given."""
        if column + max(map(len, block), default=0) > len(self.columns):
            mend = "Add the columns first, or copy the header row too."
            raise InputError("the cells have more columns than fit here", mend=mend)
        lines, spelt = list(self.lines), cache(self.spelt)
        pattern = split_row(lines[-1]) if lines else []
        for number, texts in enumerate(block, row):
            is_new = number >= len(lines)
            old = pattern if is_new else split_row(lines[number])
            new = [WILDCARD] * len(self.columns) if is_new else self.row(number)
            new[column : column + len(texts)] = [spelt(i, text) for i, text in enumerate(texts, column)]
            lines[number : number + 1] = [_aligned(new, old)]
        return replace(self, lines=tuple(lines))

    def pasted(self, row: int, column: int, block: Rows) -> "Grid":
        """Under a header row that names variables, the rows are added at the end, column by column."""
        names = self._named(block[0]) if len(block) > 1 else []
        is_header = bool(names) and None not in names
        if is_header and len(block[0]) <= len(self.columns) - column:
            is_header = any(self.fault(i, self.spelt(i, text)) for i, text in enumerate(block[0], column))
        if not is_header:
            return self.with_cells(row, column, block)
        return self._extended([name for name in names if name], block[1:])

    def imported(self, sheet: Sheet) -> "Grid":
        """The sheet's columns and rows take the place of the table's."""
        if not len(sheet):
            raise InputError("the table has a header but no rows", file=sheet.path)
        names = self._named(headers := [column.name for column in sheet.columns])
        for header, name in zip(headers, names, strict=True):
            if name is None:
                mend = did_you_mean(header, self.variables) or "Add the variable first, or remove the column."
                raise InputError(f'the column "{header}" is no variable', file=sheet.path, mend=mend)
        return replace(self, columns=(), lines=())._extended([name for name in names if name], sheet.rows())

    def _named(self, headers: Sequence[str]) -> list[str | None]:
        if all(header in self.variables for header in headers):
            return list(headers)
        if any(cells.readings(header) or not header for header in headers if header not in self.variables):
            return [header if header in self.variables else None for header in headers]
        return list(map(Matcher(KnowledgeBase(self.variables)).find_variable, headers))

    def _extended(self, names: Sequence[str], rows: Rows) -> "Grid":
        if len(set(names)) < len(names):
            raise InputError("two columns are the same variable", mend="Keep only one of them.")
        grid = self.with_columns([*self.columns, *(name for name in names if name not in self.columns)])
        spelt = cache(grid.spelt)
        sources = [names.index(name) if name in names else None for name in grid.columns]
        added = [[WILDCARD if s is None else spelt(i, row[s]) for i, s in enumerate(sources)] for row in rows]
        return replace(grid, lines=(*grid.lines, *joined_rows(added).split("\n")[:-1]))

    def with_columns(self, columns: Sequence[str]) -> "Grid":
        """A new column holds wildcards, so it changes nothing."""
        if tuple(columns) == self.columns:
            return self
        sources = [self.columns.index(name) if name in self.columns else None for name in columns]
        old = map(self.row, range(len(self.lines) if columns else 0))
        rows = [[WILDCARD if source is None else row[source] for source in sources] for row in old]
        return replace(self, columns=tuple(columns), lines=tuple(joined_rows(rows).split("\n")[:-1]))

    def without_rows(self, numbers: Collection[int]) -> "Grid":
        return replace(self, lines=tuple(line for n, line in enumerate(self.lines) if n not in numbers))

    def with_copies(self, numbers: Iterable[int]) -> "Grid":
        """The copies follow the last of the rows."""
        ordered = sorted(numbers)
        cut = ordered[-1] + 1
        return replace(self, lines=(*self.lines[:cut], *(self.lines[n] for n in ordered), *self.lines[cut:]))

    def with_row_moved(self, number: int, to: int) -> "Grid":
        lines = list(self.lines)
        lines.insert(to, lines.pop(number))
        return replace(self, lines=tuple(lines))


def _aligned(texts: Sequence[str], like: Sequence[str]) -> str:
    widths = [*map(len, like), *[0] * len(texts)]
    return "|".join(f"{' ' * bool(i)}{text} ".ljust(widths[i]) for i, text in enumerate(texts)).rstrip()
