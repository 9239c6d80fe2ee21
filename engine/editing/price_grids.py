"""A computed value's grid as cell texts, and what typing and pasting make of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from engine.base import limits
from engine.base.messages import tr
from engine.editing.draft import Draft, Item
from engine.editing.edits import Set
from engine.formats.toml.grid_text import aligned
from engine.formats.toml.table_text import cell_text, split_row
from engine.text.numbers import decimal_mark, plain, read_number, split_affix, typed_mark

Block = Sequence[Sequence[str]]
_NOT_MADE = frozenset({"-", "–", "—"})


@dataclass(frozen=True)
class GridCells:
    """The heads are its first column and, if it has `columns`, its first row. Cells may be faulty."""

    item: Item
    inputs: tuple[object, object]  # of the rows and of the columns
    cells: tuple[tuple[str, ...], ...]

    @classmethod
    def of(cls, draft: Draft, item: Item) -> "GridCells":
        lines = filter(str.strip, str(draft.field(item, "grid") or "").split("\n"))
        inputs = draft.field(item, "rows"), draft.field(item, "columns")
        return cls(item, inputs, _rectangle([[cell.strip() for cell in split_row(line)] for line in lines]))

    @property
    def text(self) -> str:
        return aligned(self.cells)

    def applied(self, draft: Draft) -> Draft:
        return Set({self.item: {"grid": self.text}}).applied(draft)

    def pasted(self, row: int, column: int, block: Block) -> "GridCells":
        """Numbers are read as the spreadsheet shows them. Several rows at the corner replace the grid."""
        limits.within(sum(map(len, block)), limits.GRID_CELLS, tr("cells"))
        block = [cells for cells in block if any(cells) or len(block) == 1]
        texts = [text for cells in block for text in cells]
        mark = typed_mark(texts[0]) if len(texts) == 1 else decimal_mark(texts)
        rows = [] if (row, column) == (0, 0) and len(block) > 1 else [list(cells) for cells in self.cells]
        for y, cells in enumerate(block, min(row, len(rows))):
            rows += [[] for _ in range(y + 1 - len(rows))]
            rows[y] += [""] * (column + len(cells) - len(rows[y]))
            for x, text in enumerate(cells, column):
                rows[y][x] = "" if self.inputs[1] and (y, x) == (0, 0) else _written(text.strip(), mark)
        return replace(self, cells=_rectangle(rows))

    def without_rows(self, rows: Collection[int]) -> "GridCells":
        return replace(self, cells=_rectangle([cells for y, cells in enumerate(self.cells) if y not in rows]))

    def in_order(self, rows: Sequence[int]) -> "GridCells":
        return replace(self, cells=tuple(self.cells[y] for y in rows))

    def with_head_renamed(self, variable: str, old: str, new: str) -> "GridCells":
        def renamed(y: int, x: int, text: str) -> str:
            is_head = (x == 0 and self.inputs[0] == variable) or (y == 0 and self.inputs[1] == variable)
            return cell_text((new,)) if is_head and text in (old, cell_text((old,))) else text

        rows = enumerate(self.cells)
        return replace(
            self, cells=tuple(tuple(renamed(y, x, t) for x, t in enumerate(cells)) for y, cells in rows)
        )


def _written(text: str, mark: str) -> str:
    if figure := split_affix(text)[0]:
        return plain(read_number(figure, mark))
    return "" if not text or text in _NOT_MADE else cell_text((text,))


def _rectangle(rows: Block) -> tuple[tuple[str, ...], ...]:
    """Without empty rows, and without empty columns at the right."""
    rows = [cells for cells in rows if any(cells)]
    width = max((x + 1 for cells in rows for x, text in enumerate(cells) if text), default=0)
    return tuple((*cells[:width], *[""] * (max(width, 2) - len(cells[:width]))) for cells in rows)
