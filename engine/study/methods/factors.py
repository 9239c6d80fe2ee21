"""Latent factors of users and items, by alternating least squares."""

import numpy as np
from scipy.sparse import csr_array

from engine.base.progress import Progress
from engine.study.arrays import Floats, means
from engine.study.folds import Holdout

_RANK = 8
_SWEEPS = 8


def factor_part(holdout: Holdout, residual: Floats, penalty: float, seed: int, progress: Progress) -> Floats:
    """What factors explain of the known rows' `residual`: for those rows, and then for the held-out ones.

    A user–item pair counts once, however often it was rated. `penalty` is in residual standard deviations.
    """
    known, held = holdout.known, holdout.held
    first = np.unique(known.pair, return_index=True)[1]
    where, shape = (known.user[first], known.item[first]), (known.users, known.items)
    values = csr_array((means(known.pair, residual, len(first), 0), where), shape)
    rated = csr_array((np.ones(len(first)), where), shape)
    spread = float(residual.std()) or 1.0
    of_items = np.random.default_rng(seed).normal(0, spread**0.5, (known.items, _RANK))
    for _ in range(_SWEEPS):
        progress.check()
        of_users = _solved(values, rated, of_items, penalty * spread)
        of_items = _solved(values.T, rated.T, of_users, penalty * spread)
    return np.concatenate([np.einsum("rf,rf->r", of_users[r.user], of_items[r.item]) for r in (known, held)])


def _solved(values: csr_array, rated: csr_array, other: Floats, penalty: float) -> Floats:
    squares = (other[:, :, None] * other[:, None, :]).reshape(len(other), -1)
    normal = (rated @ squares).reshape(-1, _RANK, _RANK) + penalty * np.eye(_RANK)
    return np.asarray(np.linalg.solve(normal, (values @ other)[:, :, None])[:, :, 0])
