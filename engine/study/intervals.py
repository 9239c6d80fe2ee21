"""Confidence intervals for paired differences. A user's errors hang together, so users are the units."""

import numpy as np
from scipy.special import stdtrit

from engine.study.arrays import Floats, Ints, dot, sums
from engine.study.results import Interval

LEAST_GAIN = 0.001  # as a share of the RMSE; with a million ratings, far less is significant
_FEWEST_USERS = 10
_MOST_CLUSTERS = 5000


def clusters(user: Ints) -> Ints:
    """Each row's user; a group of users where there are very many, the row where there are very few."""
    few = np.count_nonzero(np.bincount(user)) < _FEWEST_USERS
    return (np.arange(len(user)) if few else user) % _MOST_CLUSTERS


def by_cluster(cluster: Ints, values: Floats) -> Floats:
    return sums(cluster, values, _MOST_CLUSTERS)


def mean_and_error(totals: Floats, rows: Floats) -> tuple[float, float]:
    """The mean per row of clusters' totals, and its cluster-robust standard error."""
    count, mean = int(np.count_nonzero(rows)), float(totals.sum() / rows.sum())
    left = totals - mean * rows
    return mean, float(np.sqrt(dot(left, left) * count / max(1, count - 1)) / rows.sum())


def clearly_worse(losses: Floats, than: Floats, user: Ints, errors: float = 1) -> bool:
    """Whether rows' losses exceed the others by that many standard `errors`, and by the least gain."""
    cluster = clusters(user)
    mean, error = mean_and_error(by_cluster(cluster, losses - than), by_cluster(cluster, np.ones(len(user))))
    return mean > max(errors * error, 2 * LEAST_GAIN * float(than.mean()))


def mean_interval(totals: Floats, rows: Floats, comparisons: int = 1, widest: float = 1) -> Interval:
    """The mean per row of clusters' totals: 95 %, widened for several `comparisons`."""
    mean, error = mean_and_error(totals, rows)
    freedom = int(np.count_nonzero(rows)) - 1
    reach = error * float(stdtrit(freedom, 1 - 0.025 / comparisons)) if freedom else widest
    return Interval(mean, mean - reach, mean + reach)


def difference(squared: Floats, minus: Floats, rows: Floats, comparisons: int = 1) -> Interval:
    """One RMSE minus another, from clusters' squared errors."""
    both = float(np.sqrt(squared.sum() / rows.sum()) + np.sqrt(minus.sum() / rows.sum())) or 1.0
    found = mean_interval(squared - minus, rows, comparisons, both**2)
    return Interval(found.value / both, found.low / both, found.high / both)
