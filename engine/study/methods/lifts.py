"""How much likelier an outcome, such as an item, is within a group of events than among all events."""

import numpy as np

from engine.study.arrays import Floats, Ints, compact

_PRIORS = 4.0 ** np.arange(11)  # in events


def best_prior(group: Ints, outcome: Ints) -> tuple[float, float]:
    """The pull towards the overall shares that best predicts each event from the others, and its log-loss."""
    cell = compact(group.astype(np.int64) * (int(outcome.max()) + 1) + outcome)[1]
    alike, in_group, overall = (np.bincount(key)[key] - 1 for key in (cell, group, outcome))
    share = (overall + 0.5) / len(outcome)
    losses = [-np.log((alike + prior * share) / (in_group + prior)).mean() for prior in _PRIORS]
    return float(_PRIORS[np.argmin(losses)]), float(min(losses))


def lift(group: Ints, outcome: Ints, shape: tuple[int, int]) -> Floats:
    """Groups × outcomes. It stays near 1 unless the events show otherwise."""
    counts = np.bincount(group.astype(np.int64) * shape[1] + outcome, minlength=shape[0] * shape[1])
    counts, prior = counts.reshape(shape), best_prior(group, outcome)[0]
    share = (counts.sum(axis=0) + 0.5) / (len(outcome) + 0.5 * shape[1])
    return np.asarray((counts / share + prior) / (counts.sum(axis=1, keepdims=True) + prior))
