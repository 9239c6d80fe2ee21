"""The latent model's second stage, which learns on validation rows where its sum of effects errs.

A sum cannot know that a scale has ends, that a steady user heeds no context, or that a pair rated often
deserves more trust. A quadratic in the sum's parts and in the habits of the user, item and pair can.
"""

from collections.abc import Sequence

import numpy as np

from engine.study.arrays import Floats, Ints, combined, sums
from engine.study.folds import Holdout
from engine.study.intervals import clearly_worse
from engine.study.results import CLUES

_PENALTIES = (30, 100, 300, 1000, 3000, 10_000, 30_000)
_GROUPS = 5  # of users, for cross-validating the penalty
_REACH = 3  # in standard deviations; a quadratic must not be asked about what it has never seen
# Where all users rate equally many items, counts barely vary, yet all grow once the validation rows are back.
_LEAST_SPREAD = 0.1
_ROWS_AT_ONCE = 20_000


class Clues:
    """What is known about each held-out row besides its prediction, in standard deviations of the ratings."""

    def __init__(self, holdout: Holdout) -> None:
        known, held = holdout.known, holdout.held
        self._mean, self._spread = float(known.value.mean()), float(known.value.std()) or 1.0
        value = (known.value - self._mean) / self._spread
        user, item = np.concatenate((known.user, held.user)), np.concatenate((known.item, held.item))
        self._habits = []
        for group in (user, item, combined((user, item), len(user))):
            theirs, ours = group[: len(known)], group[len(known) :]
            count = np.bincount(theirs, minlength=group.max() + 1)
            mean = sums(theirs, value, len(count)) / np.maximum(count, 1)
            squares = sums(theirs, (value - mean[theirs]) ** 2, len(count))
            usual = squares.sum() / max(1, len(known) - np.count_nonzero(count))
            spread = np.sqrt((squares + usual) / np.maximum(count, 1))
            self._habits.append((count[ours], mean[ours], spread[ours]))

    def of(self, predicted: Floats, parts: Floats) -> Floats:
        """Rows × clues. `parts` are the effects of the user, the item, their pair, and the attributes."""
        level = (predicted - self._mean) / self._spread
        columns = [level, *(parts / self._spread)]
        for count, mean, spread in self._habits:
            columns += [1 / np.sqrt(1 + count), (mean - level) * count / (1 + count), spread]
        return np.column_stack(columns)


def _terms(clues: Floats, centre: Floats, spread: Floats) -> Floats:
    scaled = ((clues - centre) / spread).clip(-_REACH, _REACH)
    first, second = np.triu_indices(CLUES)
    return np.column_stack((scaled, scaled[:, first] * scaled[:, second], scaled[:, 0] ** 3))


def fitted(clues: Floats, errors: Floats, user: Ints) -> tuple[float, ...]:
    """Each clue's mean and spread, and then the coefficients that predict `errors`.

    There are none unless they clearly predict those of users who were left out of the fit.
    """
    step = 1 + len(errors) // _ROWS_AT_ONCE
    clues, errors, user = clues[::step], errors[::step], user[::step]
    centre, spread = clues.mean(axis=0), np.maximum(clues.std(axis=0), _LEAST_SPREAD)
    terms = _terms(clues, centre, spread)
    terms -= (middle := terms.mean(axis=0))
    groups = [user % _GROUPS == number for number in range(_GROUPS)]
    squares = np.array([terms[rows].T @ terms[rows] for rows in groups])
    products = np.array([terms[rows].T @ errors[rows] for rows in groups])

    def solved(penalty: float, used: Sequence[bool]) -> Floats:
        normal = squares[np.array(used)].sum(axis=0) + penalty * np.eye(len(middle))
        return np.asarray(np.linalg.solve(normal, products[np.array(used)].sum(axis=0)), float)

    def losses(penalty: float) -> Floats:
        left = errors.copy()
        for rows in groups:
            left[rows] -= terms[rows] @ solved(penalty, [other is not rows for other in groups])
        return left**2

    penalty = min(_PENALTIES, key=lambda each: losses(each).sum())
    if not clearly_worse(errors**2, losses(penalty), user):
        return ()
    weights = solved(penalty, [True] * _GROUPS)
    return tuple(np.concatenate((centre, spread, [-middle @ weights], weights)).tolist())


def correction(clues: Floats, coefficients: Sequence[float]) -> Floats:
    """What to add to each row's prediction."""
    centre, spread, constant, weights = np.split(np.array(coefficients), [CLUES, 2 * CLUES, 2 * CLUES + 1])
    pieces = np.array_split(clues, 1 + len(clues) // _ROWS_AT_ONCE)
    found = [np.einsum("rt,t->r", _terms(piece, centre, spread), weights) for piece in pieces]
    return np.asarray(constant + np.concatenate(found))
