"""Particle swarms: the classical and the improved binary one, and a real-valued one."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from engine.study.arrays import Floats, Ints

ITERATIONS = 100
SIZES = (1, 2, 3, 4, 5)
_PULL = 2.0  # c1 and c2
_FASTEST = 2.0
_FASTEST_REAL = 0.3

Cost = Callable[[Floats], float]


class Swarms:
    """Independent swarms of the given sizes, moved in step. No position is scored twice."""

    def __init__(self, cost: Cost, sizes: Sequence[int], start: Floats) -> None:
        self._cost = cost
        self._scored: dict[bytes, float] = {}
        self._swarm = np.repeat(np.arange(len(sizes)), sizes)
        self._members = [np.flatnonzero(self._swarm == swarm) for swarm in range(len(sizes))]
        self._own_cost = np.full(len(start), np.inf)
        self.own_best = start.copy()
        self.visited: list[set[bytes]] = [set() for _ in sizes]
        self.move_to(start)

    def move_to(self, positions: Floats) -> None:
        self.positions = positions
        for particle, position in enumerate(positions):
            key = position.tobytes()
            if key not in self._scored:
                self._scored[key] = self._cost(position)
            self.visited[self._swarm[particle]].add(key)
            if self._scored[key] < self._own_cost[particle]:
                self._own_cost[particle], self.own_best[particle] = self._scored[key], position
        self._leaders: Ints = np.array([each[self._own_cost[each].argmin()] for each in self._members])

    @property
    def swarm_best(self) -> Floats:
        """For each particle, the best position that its swarm has seen."""
        return np.asarray(self.own_best[self._leaders[self._swarm]])

    @property
    def costs(self) -> Floats:
        """The least cost so far, by swarm."""
        return self._own_cost[self._leaders]

    @property
    def best(self) -> Floats:
        return np.asarray(self.own_best[self._own_cost.argmin()])


def _steps(
    iterations: int, shape: tuple[int, ...], rng: np.random.Generator
) -> Iterator[tuple[float, Floats]]:
    """Each iteration's inertia, and its pulls towards the particle's and the swarm's best."""
    for done in range(1, iterations + 1):
        yield 0.4 + 0.5 * (iterations - done) / iterations, _PULL * rng.random((2, *shape))


def binary_swarms(
    cost: Cost, bits: int, rng: np.random.Generator, *, improved: bool, sizes: Sequence[int] = SIZES
) -> Iterator[Swarms]:
    """Yields the swarms at the start and after each iteration."""
    shape = (sum(sizes), bits)
    swarms = Swarms(cost, sizes, rng.integers(2, size=shape).astype(float))
    yield swarms
    to_one, to_zero = np.zeros((2, *shape))
    for inertia, (own, shared) in _steps(ITERATIONS, shape, rng):
        now, chance = swarms.positions, rng.random(shape)
        if improved:
            pull = own * (2 * swarms.own_best - 1) + shared * (2 * swarms.swarm_best - 1)
            to_one = (inertia * to_one + pull).clip(-_FASTEST, _FASTEST)
            to_zero = (inertia * to_zero - pull).clip(-_FASTEST, _FASTEST)
            flips = chance < _logistic(np.where(now == 0, to_one, to_zero))
            swarms.move_to(np.where(flips, 1 - now, now))
        else:
            pull = own * (swarms.own_best - now) + shared * (swarms.swarm_best - now)
            to_one = (inertia * to_one + pull).clip(-_FASTEST, _FASTEST)
            swarms.move_to((chance < _logistic(to_one)).astype(float))
        yield swarms


def real_swarm(cost: Cost, start: Floats, iterations: int, rng: np.random.Generator) -> Iterator[Swarms]:
    """One swarm in the unit cube, with a particle for each row of `start`."""
    swarms = Swarms(cost, [len(start)], start)
    yield swarms
    velocity = rng.uniform(-_FASTEST_REAL, _FASTEST_REAL, start.shape)
    for inertia, (own, shared) in _steps(iterations, start.shape, rng):
        now = swarms.positions
        pull = own * (swarms.own_best - now) + shared * (swarms.swarm_best - now)
        velocity = (inertia * velocity + pull).clip(-_FASTEST_REAL, _FASTEST_REAL)
        swarms.move_to((now + velocity).clip(0, 1))
        yield swarms


def _logistic(velocity: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-velocity)))
