"""A grid as text: a line for each row, with its head first and its cells parted by |."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from engine.base import limits
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.integrity import checked_number
from engine.formats.toml.table_text import CellReader, cell_text, split_row
from engine.knowledge.grids import Axis, ChoiceAxis, Grid, NumberAxis
from engine.knowledge.language import expressions as x
from engine.knowledge.variables import NOT_APPLICABLE, Variable

Input = Variable | x.Amount
"""What an axis is read by: a variable whose values are its heads, or a number."""


def parse_grid(text: str, rows: Input, columns: Input | None) -> Grid:
    """With `columns`, the first line holds their heads, after a corner that may hold anything."""
    lines = [(number, split_row(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    limits.within(sum(len(cells) for _, cells in lines), limits.GRID_CELLS, tr("cells"))
    if len(lines) < 1 + (columns is not None) or len(lines[0][1]) < 2:
        raise InputError(tr("the grid has no cells"), mend=tr("Part cells by |."))
    width = 2 if columns is None else len(lines[0][1])
    for number, cells in lines:
        if len(cells) != width:
            cause = tr(
                "this row of the grid has {found} cells, where {wanted} are needed",
                found=len(cells),
                wanted=width,
            )
            raise InputError(cause, line=number, mend=tr("Write a | before each empty cell too."))
    across = None
    if columns is not None:
        (number, heads), *lines = lines
        across = _axis(columns, [(number, head) for head in heads[1:]])
    body = [
        [_number(cell, number) if cell.strip() else None for cell in cells[1:]] for number, cells in lines
    ]
    return Grid(_axis(rows, [(number, cells[0]) for number, cells in lines]), across, tuple(map(tuple, body)))


def _number(text: str, line: int) -> Decimal:
    try:
        return checked_number(text.strip())
    except InputError as error:
        raise InputError(error.cause, line=line, mend=tr("Write decimals with a point.")) from None


def _axis(source: Input, heads: list[tuple[int, str]]) -> Axis:
    if isinstance(source, Variable):
        return _choice_axis(source, heads)
    bounds = [_number(head, line) for line, head in heads]
    for (line, _), before, bound in zip(heads[1:], bounds, bounds[1:], strict=False):
        if bound <= before:
            raise InputError(
                tr("the heads of a grid must rise, but {head} follows {before}", head=bound, before=before),
                line=line,
            )
    return NumberAxis(source, tuple(bounds))


def _choice_axis(variable: Variable, heads: list[tuple[int, str]]) -> ChoiceAxis:
    reader, values = CellReader(variable), list[str]()
    for line, head in heads:
        try:
            cell = reader.cell(head)
            if cell is None or len(cell) > 1 or cell[0] in values:
                raise InputError(
                    tr('each head must be another single value of "{variable}"', variable=variable.id)
                )
        except InputError as error:
            raise error.at(line=line) from None
        values += cell
    may_lack = variable.condition is not None and NOT_APPLICABLE not in values
    return ChoiceAxis(
        variable.id, tuple(values), x.Not(x.Is(variable.id, (NOT_APPLICABLE,))) if may_lack else x.TRUE
    )


def grid_text(grid: Grid) -> str:
    def heads(axis: Axis) -> list[str]:
        return [f"{head:f}" if isinstance(head, Decimal) else cell_text((head,)) for head in axis.heads]

    body = [
        [head, *("" if cell is None else f"{cell:f}" for cell in row)]
        for head, row in zip(heads(grid.rows), grid.cells, strict=True)
    ]
    return aligned([["", *heads(grid.columns)], *body] if grid.columns else body)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]

    def line(cells: Iterable[str]) -> str:
        return " | ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip()

    return "".join(f"{line(row)}\n" for row in rows)
