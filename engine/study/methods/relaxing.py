"""The neighbourhood methods as a study runs them: pre-filtering, DCR, item-based DCR and DCW."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.base.progress import Progress
from engine.study.arrays import Flags, Floats, Ints
from engine.study.folds import Holdout
from engine.study.intervals import LEAST_GAIN
from engine.study.methods.matching import Constraint
from engine.study.methods.neighbourhood import Index, Neighbourhood, Relaxation, for_search, predictions
from engine.study.methods.similarity import Likeness
from engine.study.results import Choice
from engine.study.searching.search import Searcher
from engine.study.searching.space import Space
from engine.study.searching.swarm import real_swarm

_SETS = (1.0, 1.0, 1.0)
_PARTICLES = 8
DCW_ITERATIONS = 20
_SOFTENINGS = ((0.4, 0.0), (0.4, 0.5))  # a weight and a threshold
_LEAST_WEIGHT = 0.1


def _relaxation(weights: Sequence[Sequence[float]], thresholds: Sequence[float]) -> Relaxation:
    first, second, third = (Constraint(tuple(w), t) for w, t in zip(weights, thresholds, strict=True))
    return first, second, third


@dataclass
class NeighbourObjective:
    neighbourhood: Neighbourhood
    user: Ints
    truth: Floats
    progress: Progress
    thresholds: Sequence[float] = _SETS

    def losses(self, weights: Floats) -> Floats:
        return (
            self.neighbourhood.predict(_relaxation(weights.tolist(), self.thresholds))[0] - self.truth
        ) ** 2

    def error(self, weights: Floats) -> float:
        return float(self.losses(weights).mean() ** 0.5)

    def every_error(self, space: Space) -> Floats:
        options = [[Constraint(weights) for weights in space.options(component)] for component in range(3)]
        return self.neighbourhood.every_error(options, self.progress).ravel()


def objective_of(
    validation: Holdout, likeness: Likeness, rng: np.random.Generator, progress: Progress
) -> NeighbourObjective:
    neighbourhood = for_search(Index(validation, likeness), rng, progress)
    held = validation.held[neighbourhood.rows]
    return NeighbourObjective(neighbourhood, held.person, held.value, progress)


def as_choice(weights: Floats, thresholds: Sequence[float] = _SETS) -> Choice:
    return Choice(tuple(map(tuple, weights.tolist())), (thresholds[0], thresholds[1], thresholds[2]))


def weighted(objective: NeighbourObjective, space: Space, sets: Choice, searcher: Searcher) -> Choice:
    """DCW. A position is the weights and then three thresholds; DCR's `sets` are ones and zeros in it."""

    def decoded(position: Floats) -> tuple[NeighbourObjective, Floats]:
        weights, thresholds = np.split(position.round(2), [space.bits])
        return replace(objective, thresholds=thresholds.tolist()), space.weights(
            weights * (weights >= _LEAST_WEIGHT)
        )

    def cost(position: Floats) -> float:
        at_thresholds, weights = decoded(position)
        return at_thresholds.error(weights)

    # A lower threshold and a further attribute pay only together, which a swarm seldom tries.
    leader = np.array([*np.array(sets.weights)[space.allowed], *_SETS])
    least = cost(leader)
    for bit, (component, _) in enumerate(np.argwhere(space.allowed)):
        for weight, threshold in _SOFTENINGS:
            softer = leader.copy()
            softer[bit], softer[space.bits + component] = weight, threshold
            if not searcher.progress.cancelled and (score := cost(softer)) < (1 - LEAST_GAIN) * least:
                leader, least = softer, score
    start = searcher.rng.random((_PARTICLES, len(leader)))
    start[: _PARTICLES // 2] = leader * (0.5 + start[: _PARTICLES // 2] / 2)
    start[0] = leader
    steps = real_swarm(cost, start, DCW_ITERATIONS, searcher.rng)
    best, weights = decoded(searcher.follow(steps, (_PARTICLES,)))
    weights = searcher.simplified(best, weights, space.bits)
    holds = searcher.holds_up(best.losses(weights), objective.losses(sets.array), objective.user, len(leader))
    return as_choice(weights, best.thresholds) if holds else sets


def predict_by_neighbours(
    holdout: Holdout, choices: Sequence[Choice], likeness: Likeness, progress: Progress
) -> list[tuple[Floats, Flags]]:
    relaxations = [_relaxation(choice.weights, choice.thresholds) for choice in choices]
    return predictions(Index(holdout, likeness), relaxations, progress)
