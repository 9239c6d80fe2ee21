"""The neighbourhood methods as a study runs them: pre-filtering, DCR, item-based DCR and DCW."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.base.progress import Progress
from engine.study.arrays import Flags, Floats, Ints
from engine.study.folds import Holdout
from engine.study.matching import Constraint
from engine.study.neighbourhood import Index, Neighbourhood, Relaxation, for_search, predictions
from engine.study.results import Choice
from engine.study.search import Searcher
from engine.study.space import Space
from engine.study.swarm import real_swarm

_SETS = (1.0, 1.0, 1.0)
_PARTICLES = 8
DCW_ITERATIONS = 25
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

    def squared_errors(self, weights: Floats) -> Floats:
        return (
            self.neighbourhood.predict(_relaxation(weights.tolist(), self.thresholds))[0] - self.truth
        ) ** 2

    def rmse(self, weights: Floats) -> float:
        return float(self.squared_errors(weights).mean() ** 0.5)

    def every_rmse(self, space: Space) -> Floats:
        options = [[Constraint(weights) for weights in space.options(component)] for component in range(3)]
        return self.neighbourhood.every_error(options, self.progress).ravel()


def objective_of(
    validation: Holdout, neighbours: int | None, rng: np.random.Generator, progress: Progress
) -> NeighbourObjective:
    neighbourhood = for_search(Index(validation, neighbours), rng, progress)
    held = validation.held[neighbourhood.rows]
    return NeighbourObjective(neighbourhood, held.person, held.value, progress)


def as_choice(weights: Floats, thresholds: Sequence[float] = _SETS) -> Choice:
    return Choice(tuple(map(tuple, weights.tolist())), (thresholds[0], thresholds[1], thresholds[2]))


def weighted(objective: NeighbourObjective, space: Space, sets: Choice, searcher: Searcher) -> Choice:
    """DCW. Half the particles start near DCR's `sets`, and one on them: weights of 1 at thresholds of 1."""

    def decoded(position: Floats) -> tuple[NeighbourObjective, Floats]:
        weights, thresholds = np.split(position.round(2), [space.bits])
        return replace(objective, thresholds=thresholds.tolist()), space.weights(
            weights * (weights >= _LEAST_WEIGHT)
        )

    start = searcher.rng.random((_PARTICLES, space.bits + 3))
    chosen = np.array(sets.weights)[space.allowed]
    start[: _PARTICLES // 2, :-3] = chosen * (0.5 + start[: _PARTICLES // 2, :-3] / 2)
    start[0] = [*chosen, *_SETS]
    steps = real_swarm(
        lambda position: NeighbourObjective.rmse(*decoded(position)), start, DCW_ITERATIONS, searcher.rng
    )
    best, weights = decoded(searcher.follow(steps, (_PARTICLES,)))
    return as_choice(searcher.simplified(best, weights), best.thresholds)


def predict_by_neighbours(
    holdout: Holdout, choices: Sequence[Choice], neighbours: int | None, progress: Progress
) -> list[tuple[Floats, Flags]]:
    relaxations = [_relaxation(choice.weights, choice.thresholds) for choice in choices]
    return predictions(Index(holdout, neighbours), relaxations, progress)
