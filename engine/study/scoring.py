"""Scoring finished choices on a test fold, each also without each of its attributes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from engine.base.progress import Progress
from engine.study.arrays import Flags, Floats, Ints
from engine.study.folds import Holdout
from engine.study.intervals import by_cluster
from engine.study.methods.catalogue import Run, baselines, predict
from engine.study.methods.relaxing import as_choice
from engine.study.results import Choice, Convergence
from engine.study.searching.search import without
from engine.study.settings import Settings

Drop = tuple[int | None, int]  # a component, or None for all, and an attribute


@dataclass
class Errors:
    """Sums over test rows; of squares, by cluster."""

    squared: Floats
    absolute: float
    covered: int
    dropping: dict[Drop, Floats] = field(default_factory=dict)


@dataclass
class ScoredFold:
    rows: Floats  # by cluster
    errors: dict[str, Errors]
    choices: dict[str, Choice]
    convergence: dict[str, Convergence] = field(default_factory=dict)


def score(
    holdout: Holdout, cluster: Ints, choices: Mapping[Run, Choice], settings: Settings, progress: Progress
) -> ScoredFold:
    def measured(predicted: Floats, covered: Flags) -> Errors:
        error = predicted - holdout.held.value
        return Errors(by_cluster(cluster, error**2), float(abs(error).sum()), int(covered.sum()))

    errors = {name: measured(*result) for name, result in baselines(holdout).items()}
    for family in dict.fromkeys(run.family for run in choices):
        cases = [
            (run.name, drop, choice)
            for run in choices
            if run.family == family
            for drop, choice in [(None, choices[run]), *(_drops(choices[run]) if run.whole else ())]
        ]
        results = predict(family, holdout, [choice for *_, choice in cases], settings, progress)
        for (name, drop, _), result in zip(cases, results, strict=True):
            if drop is None:
                errors[name] = measured(*result)
            else:
                errors[name].dropping[drop] = measured(*result).squared
    rows = by_cluster(cluster, np.ones(len(cluster)))
    return ScoredFold(rows, errors, {run.name: choice for run, choice in choices.items()})


def _drops(choice: Choice) -> Iterable[tuple[Drop, Choice]]:
    weights = np.array(choice.weights)
    places: list[Drop] = [(int(component), int(attribute)) for component, attribute in np.argwhere(weights)]
    for drop in dict.fromkeys([*places, *((None, attribute) for _, attribute in places)]):
        yield drop, replace(choice, weights=as_choice(without(weights, *drop)).weights)
