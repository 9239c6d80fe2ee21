"""Predicting with attributes shuffled, which keeps what any filter does and takes away what they mean.

A shuffled attribute is one more column beside the real one, so that a single pass serves many trials.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.study.folds import Holdout
from engine.study.ratings import MOST_ATTRIBUTES
from engine.study.results import Choice
from engine.study.settings import Role

_Column = tuple[int, bool]  # an attribute's place, and whether it is shuffled


class Trial(NamedTuple):
    choice: Choice
    shuffled: frozenset[int] = frozenset()

    @property
    def columns(self) -> set[_Column]:
        return {(place, place in self.shuffled) for place in self.choice.used}


def passes(
    holdout: Holdout, trials: Sequence[Trial], seed: int
) -> Iterator[tuple[Holdout, dict[Trial, Choice]]]:
    """Ratings with just the columns that some of the trials need, and those trials' choices among them."""
    groups: list[tuple[set[_Column], list[Trial]]] = [(set(), [])]
    for trial in trials:
        if len(groups[-1][0] | trial.columns) > MOST_ATTRIBUTES:
            groups.append((set(), []))
        groups[-1][0].update(trial.columns)
        groups[-1][1].append(trial)
    for needed, group in groups:
        columns = sorted(needed)
        places = [place for place, _ in columns]
        choices = {t: t.choice.among(places, [column in t.columns for column in columns]) for t in group}
        yield _with_columns(holdout, columns, seed), choices


def _with_columns(holdout: Holdout, columns: Sequence[_Column], seed: int) -> Holdout:
    known, held = holdout.known, holdout.held
    codes = np.zeros((len(columns), len(known) + len(held)), np.int32)
    for row, (place, is_shuffled) in enumerate(columns):
        codes[row] = np.concatenate((known.codes[place], held.codes[place]))
        if is_shuffled:
            codes[row] = shuffled(holdout, codes[row], known.attributes[place].role, seed)
    attributes = tuple(known.attributes[place] for place, _ in columns)
    return Holdout(
        replace(known, codes=codes[:, : len(known)], attributes=attributes),
        replace(held, codes=codes[:, len(known) :], attributes=attributes),
    )


def shuffled(holdout: Holdout, codes: NDArray[np.int32], role: Role, seed: int) -> NDArray[np.int32]:
    """A context changes places between rows, and a feature between users, or items. One seed, one order."""
    rng, both = np.random.default_rng(seed), (holdout.known, holdout.held)
    if role is Role.CONTEXT:
        return codes[rng.permutation(len(codes))]
    owner = np.concatenate([rows.user if role is Role.USER_FEATURE else rows.item for rows in both])
    _, first, place = np.unique(owner, return_index=True, return_inverse=True)
    return codes.take(rng.permutation(first)).take(place)
