"""A matrix of ticks, with one variable's values down and another's across, as rows of a table."""

from collections.abc import Mapping, Sequence

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.formats.toml.table_text import cell_text
from engine.knowledge.variables import Variable
from engine.text.wording import listed
from engine.text.words import fold, truth


def ticked_rows(
    block: Sequence[Sequence[str]], variables: Mapping[str, Variable], columns: Sequence[str]
) -> tuple[list[str], list[list[str]]] | None:
    """The two variables, and a row for each value that has ticks. None if the cells are no such matrix."""
    if len(block) < 3 or len(block[0]) < 3 or len(columns) > 2:
        return None
    across, body = block[0][1:], block[1:]
    marks = {text.strip() for cells in body for text in cells[1:]} - {""}
    if not marks or any(truth(mark) is None and fold(mark) != "x" for mark in marks):
        return None
    names = columns if len(columns) == 2 else list(variables)
    down, right = (_owner(heads, names, variables) for heads in ([cells[0] for cells in body], across))
    if down is None or right is None or down[0] == right[0]:
        return None
    rows = []
    for value, cells in zip(down[1], body, strict=True):
        ticks = zip(right[1], map(str.strip, cells[1:]), strict=False)
        if ticked := tuple(other for other, mark in ticks if mark and truth(mark) is not False):
            rows.append([cell_text((value,)), cell_text(ticked)])
    return [down[0], right[0]], rows


def _owner(
    heads: Sequence[str], names: Sequence[str], variables: Mapping[str, Variable]
) -> tuple[str, list[str]] | None:
    """The variable that has all these values, by id or label, and their ids."""
    found = {}
    for variable in (variables[name] for name in names if name in variables):
        values = {fold(text): v for v in variable.values[:1000] for text in (variable.title_of(v), v)}
        if all(fold(head) in values for head in heads):
            found[variable.id] = [values[fold(head)] for head in heads]
    if len(found) > 1:
        cause = tr("the heads could be values of {names}", names=listed(found, word="or"))
        raise InputError(cause, mend=tr("Add the two columns first."))
    return next(iter(found.items()), None)
