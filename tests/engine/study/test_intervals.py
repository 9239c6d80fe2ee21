import numpy as np

from engine.study.intervals import by_cluster, clusters, difference


def test_intervals_hold_the_truth_nineteen_times_in_twenty_though_a_users_errors_hang_together():
    rng = np.random.default_rng(0)
    user = np.repeat(np.arange(25), 30)
    cluster, held = clusters(user), 0
    for _ in range(500):
        first, second = (by_cluster(cluster, 2 + rng.normal(0, 0.3, 25)[user]) for _ in range(2))
        interval = difference(first, second, by_cluster(cluster, np.ones(len(user))))
        held += interval.low < 0 < interval.high
    assert 460 <= held <= 490
