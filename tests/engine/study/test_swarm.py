import numpy as np
import pytest

from engine.study.searching.swarm import ITERATIONS, binary_swarms, real_swarm

TARGET = np.array([1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0, 0])


@pytest.mark.parametrize("improved", [True, False])
def test_a_swarm_finds_a_planted_optimum_and_scores_nothing_twice(improved):
    scored = []

    def cost(position):
        scored.append(tuple(position))
        return abs(position - TARGET).sum()

    history = [s.costs for s in binary_swarms(cost, 12, np.random.default_rng(0), improved=improved)]
    assert len(history) == ITERATIONS + 1
    assert history[-1][-1] == 0
    assert (np.diff(history, axis=0) <= 0).all()
    assert len(scored) == len(set(scored))


def test_the_improved_swarm_follows_its_formulas():
    def cost(position):
        return abs(position - TARGET).sum()

    steps = binary_swarms(cost, 12, np.random.default_rng(1), improved=True, sizes=[1])
    rng = np.random.default_rng(1)
    x = rng.integers(2, size=12)
    best, velocity = x.copy(), np.zeros((2, 12))
    for t, swarms in enumerate(steps, 1):
        assert swarms.positions[0].tolist() == x.tolist()
        r1, r2, chance = rng.random((3, 12))
        for bit in range(12):
            d = (2 * r1[bit] + 2 * r2[bit]) * (1 if best[bit] else -1)
            velocity[:, bit] = ((0.4 + 0.5 * (100 - t) / 100) * velocity[:, bit] + (-d, d)).clip(-2, 2)
            x[bit] ^= chance[bit] < 1 / (1 + np.exp(-velocity[1 - x[bit], bit]))
        best = x.copy() if cost(x) < cost(best) else best


def test_the_real_swarm_closes_in_on_a_minimum():
    rng = np.random.default_rng(0)
    *_, swarm = real_swarm(
        lambda position: ((position - (0.2, 0.7, 1)) ** 2).sum(), rng.random((8, 3)), 40, rng
    )
    assert swarm.best == pytest.approx((0.2, 0.7, 1), abs=0.05)
