"""What only the analyst can say about a rating file, and how the answers change its reading."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.base.errors import Ambiguous, InputError
from engine.base.messages import tr
from engine.study.arrays import Floats
from engine.study.loading.roles import could_rate
from engine.study.results import Source
from engine.study.settings import KEY_ROLES, ColumnRole, Role
from engine.tables.sheet import Sheet
from engine.text.wording import listed

MISSING, RATING = "missing", Role.RATING.value
"""The settings that the questions are about."""
NONE = ""
"""The answer that no value means missing, or that no column holds a rating."""

_STAND_INS = (-1, -9, -99, -999, 99, 999, 9999)
_MOST_CANDIDATES = 4


def which_rating(table: Sheet, roles: Sequence[ColumnRole]) -> InputError:
    names = [c.name for c in roles if c.role not in KEY_ROLES and could_rate(table.column(c.name))]
    shown = listed((f'"{name}"' for name in names[:_MOST_CANDIDATES]), word="or")
    mend = (
        tr("Say whether {names} does, or whether each row is an event, such as a purchase.", names=shown)
        if names
        else tr("Say which one does, or that each row is an event, such as a purchase.")
    )
    return Ambiguous(tr("no column holds the rating"), RATING, (*names[:_MOST_CANDIDATES], NONE), mend=mend)


def check_stand_ins(table: Sheet, name: str, value: Floats) -> None:
    """Asks about a number such as −1 or 99 if it lies outside the scale of the other ratings."""
    scale = np.unique(value[~np.isnan(value) & ~np.isin(value, _STAND_INS)])
    for number in _STAND_INS if len(scale) > 1 else ():
        outside = scale[0] >= 0 and scale[-1] > 2 if number == -1 else (scale / number).max() <= 0.6
        if outside and (rows := np.flatnonzero(value == number)).size:
            cause = tr(
                "{number} could mean that a rating is missing, as the others run from {low:g} to {high:g}",
                number=number,
                low=scale[0],
                high=scale[-1],
            )
            question = Ambiguous(cause, MISSING, (str(number), NONE), mend=tr("Say whether it does."))
            raise question.at(
                file=table.path, line=int(table.lines[rows[0]]), place=tr('column "{name}"', name=name)
            )


def answered(source: Source, question: Ambiguous, answer: str) -> Source | None:
    """The source with the answer taken; None if the answer is a column's role, or about the table."""
    if question.setting == MISSING:
        return replace(source, missing=(*source.missing, answer))
    return replace(source, implicit=True) if (question.setting, answer) == (RATING, NONE) else None
