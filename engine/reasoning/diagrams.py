"""Tables as clauses: allowed rows as a reduced decision diagram, forbidden rows one clause each."""

from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from math import prod

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.rules import Cell, Table
from engine.reasoning.clauses import TRUE, Clauses

CellLiteral = Callable[[str, Cell], int]
_Edge = tuple[int, int]  # a cell's code, and the node it leads to

_ROWS_WORTH_SUPPORTS = 30
_FEW_ROWS, _SPARSE = 100, 10  # a table with more rows, and fewer combinations for each, has a smaller diagram
_PARTNERS_LISTED = 8  # more get one literal, which other tables can share


def forbid_rows(table: Table, clauses: Clauses, literal: CellLiteral) -> None:
    columns = [
        np.array([-literal(variable, cell) for cell in cells], np.int64)[codes]
        for variable, cells, codes in zip(table.variables, table.cells, table.codes.T, strict=True)
    ]
    for row in np.transpose(columns).tolist():
        clauses.add(*row)


def allow_rows(table: Table, clauses: Clauses, literal: CellLiteral) -> None:
    if not len(table.codes):
        clauses.add()
        return
    order = sorted(range(len(table.variables)), key=lambda column: -len(table.cells[column]))
    is_sparse = len(table.codes) <= max(prod(map(len, table.cells)) // _SPARSE, _FEW_ROWS)

    if len(order) == 2 and is_sparse and _has_single_values(table, *order):  # its supports say it all
        for column, other in (order, order[::-1]):
            clauses.add(
                literal(table.variables[column], tuple(cell[0] for cell in table.cells[column] if cell))
            )
            _supports(table, other, column, clauses, literal)
        return
    below = [TRUE]
    for column, nodes in zip(reversed(order), _levels(table.codes[:, order]), strict=True):
        variable, cells = table.variables[column], table.cells[column]
        here = []
        for edges in nodes:
            here.append(TRUE if column == order[0] else clauses.fresh())
            branches = [(cells[code], below[child]) for code, child in edges]
            _node(here[-1], variable, branches, clauses, literal)
        below = here
    if len(table.codes) >= _ROWS_WORTH_SUPPORTS:
        for column in order[1:]:
            if _has_single_values(table, order[0], column):
                _supports(table, order[0], column, clauses, literal)


def _has_single_values(table: Table, *columns: int) -> bool:
    return all(cell and len(cell) == 1 for column in columns for cell in table.cells[column])


def _supports(table: Table, top: int, column: int, clauses: Clauses, literal: CellLiteral) -> None:
    """Says which values of the top column each value of another column needs.

    The diagram propagates only from its top down, so the solver would search for this at every step.
    """
    needed, width = [cell[0] for cell in table.cells[top] if cell], len(table.cells[top])
    pairs = np.unique(table.codes[:, column].astype(np.int64) * width + table.codes[:, top]).tolist()
    for code, own in groupby(pairs, lambda pair: pair // width):
        value = literal(table.variables[column], table.cells[column][code])
        partners = tuple(needed[pair % width] for pair in own)
        cells = [partners] if len(partners) > _PARTNERS_LISTED else [(partner,) for partner in partners]
        clauses.add(-value, *(literal(table.variables[top], cell) for cell in cells))


def _node(
    node: int, variable: str, branches: Sequence[tuple[Cell, int]], clauses: Clauses, literal: CellLiteral
) -> None:
    values = [value for cell, _ in branches for value in cell or ()]
    if len(branches) == 1:
        clauses.add(-node, literal(variable, branches[0][0]))
        clauses.add(-node, branches[0][1])
    elif len(set(values)) == len(values):
        # A wildcard's branch can be taken whatever the value is.
        unless = [-node, *(child for cell, child in branches if cell is None)]
        clauses.add(*unless, literal(variable, tuple(values)))
        by_child: dict[int, list[str]] = {}
        for cell, child in branches:
            if cell is not None:
                by_child.setdefault(child, []).extend(cell)
        for child, leading in by_child.items():
            if len(by_child) == 1:
                clauses.add(*unless, child)
            elif child != TRUE:
                clauses.add(*unless, -literal(variable, tuple(leading)), child)
    else:  # overlapping cells: the value alone does not tell which branch is taken
        taken = clauses.several(len(branches))
        clauses.add(-node, *taken)
        for branch, (cell, child) in zip(taken, branches, strict=True):
            clauses.add(-branch, literal(variable, cell))
            clauses.add(-branch, child)


def _levels(codes: NDArray[np.int32]) -> list[list[list[_Edge]]]:
    """The diagram from its last column up: for each level its nodes, and for each node its edges."""
    rows = codes[np.lexsort(codes.T[::-1])]
    # begins[r, c]: row r is the first with its cells before column c, so it opens a node of the trie there.
    begins = np.zeros((len(rows), rows.shape[1] + 1), bool)
    begins[1:, 1:] = np.logical_or.accumulate(rows[1:] != rows[:-1], axis=1)
    begins[0] = True
    children = np.zeros(begins[:, -1].sum(), np.int64)
    levels = []
    for column in reversed(range(rows.shape[1])):
        edge_rows = np.flatnonzero(begins[:, column + 1])
        edges = np.column_stack([rows[edge_rows, column], children])
        data, width = edges.tobytes(), 2 * edges.itemsize
        cuts = [*(np.flatnonzero(begins[edge_rows, column]) * width).tolist(), len(data)]
        distinct: dict[bytes, int] = {}
        children = np.array([distinct.setdefault(data[a:b], len(distinct)) for a, b in pairwise(cuts)])
        levels.append([np.frombuffer(key, edges.dtype).reshape(-1, 2).tolist() for key in distinct])
    return levels
