"""Scoring finished choices on a test fold: as they are, and with each attribute dropped or shuffled."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from engine.base.progress import Progress
from engine.study import ranking
from engine.study.arrays import Flags, Floats, Ints
from engine.study.folds import Holdout
from engine.study.intervals import by_cluster
from engine.study.methods.catalogue import Run, baselines, predict
from engine.study.results import Choice, Convergence
from engine.study.searching.search import without
from engine.study.settings import Role, Settings
from engine.study.shuffling import Trial, passes

_LIST_LENGTH = 100


class Dropped(NamedTuple):
    component: int | None  # None for all
    attribute: int


Change = Dropped | frozenset[int]
"""An attribute that is dropped, or the places of those that are shuffled."""


@dataclass
class Errors:
    """One method on one fold. A row's loss is its squared error, or what its NDCG falls short of 1."""

    predicted: Floats  # for implicit feedback, the item's place in the list
    covered: int
    loss: Floats  # by cluster
    changed: dict[Change, Floats] = field(default_factory=dict)
    places: Floats = field(default_factory=lambda: np.zeros(0))  # of the rows that were ranked


@dataclass
class ScoredFold:
    rows: Ints  # places among all the ratings
    sizes: Floats  # of the clusters
    errors: dict[str, Errors]
    choices: dict[str, Choice]
    convergence: dict[str, Convergence] = field(default_factory=dict)
    binned: list[int] = field(default_factory=list)


def losses(predicted: Floats, truth: Floats, implicit: bool) -> Floats:
    return 1 - ranking.ndcg(predicted) if implicit else (predicted - truth) ** 2


@dataclass(frozen=True)
class Scorer:
    holdout: Holdout
    choices: Mapping[Run, Choice]
    settings: Settings
    rng: np.random.Generator
    progress: Progress

    def errors(self, cluster: Ints, lists: int) -> dict[str, Errors]:
        """Of ratings, as many liked rows are ranked as there are to be `lists`; of events, all."""
        held, cases = self.holdout.held, list(self._cases())

        def measured(predicted: Floats, covered: Flags) -> Errors:
            loss = by_cluster(cluster, losses(predicted, held.value, held.implicit))
            return Errors(predicted, int(covered.sum()), loss)

        errors = {name: measured(*found) for name, found in baselines(self.holdout, self.progress).items()}
        results = self._predicted(self.holdout, [(run, trial) for run, _, trial in cases])
        for (run, change, _), result in zip(cases, results, strict=True):
            if change is None:
                errors[run.name] = measured(*result)
            else:
                errors[run.name].changed[change] = measured(*result).loss
        ranked = (
            {name: each.predicted for name, each in errors.items()} if held.implicit else self._ranked(lists)
        )
        for name, places in ranked.items():
            errors[name].places = places
        return errors

    def _cases(self) -> Iterator[tuple[Run, Change | None, Trial]]:
        contexts = self.holdout.known.having(Role.CONTEXT)
        for run, choice in self.choices.items():
            yield run, None, Trial(choice)
            if not run.whole:
                continue
            used = choice.used
            drops = [
                *(Dropped(c, a) for c, a in np.argwhere(choice.array).tolist()),
                *(Dropped(None, a) for a in used),
            ]
            for drop in drops:
                yield run, drop, Trial(choice.weighted(without(choice.array, *drop)))
            for place in used:
                yield run, frozenset([place]), Trial(choice, frozenset([place]))
            all_contexts = frozenset(np.flatnonzero(contexts).tolist())
            yield run, all_contexts, Trial(choice, all_contexts.intersection(used))

    def _predicted(self, holdout: Holdout, cases: Sequence[tuple[Run, Trial]]) -> list[tuple[Floats, Flags]]:
        found: dict[tuple[str, Trial], tuple[Floats, Flags]] = {}
        seed = int(self.rng.integers(2**31))
        for family in dict.fromkeys(run.family for run, _ in cases):
            trials = dict.fromkeys(trial for run, trial in cases if run.family == family)
            for rows, choices in passes(holdout, list(trials), seed):
                results = predict(family, rows, list(choices.values()), self.settings, self.progress)
                found |= {(family, trial): result for trial, result in zip(choices, results, strict=True)}
        return [found[run.family, trial] for run, trial in cases]

    def _ranked(self, count: int) -> dict[str, Floats]:
        """Where each method puts an item that the user rated above the mean, among other items."""
        known, held = self.holdout.known, self.holdout.held
        liked = held[self.rng.permutation(np.flatnonzero(held.value > known.value.mean()))[:count]]
        if not len(liked):
            return {}
        lists, offered = ranking.lists_for(known, liked, _LIST_LENGTH, self.rng)
        holdout = Holdout(known.unbounded(), lists)
        scores = {name: found[0] for name, found in baselines(holdout, self.progress).items()}
        scores["popular"] = np.bincount(known.item, minlength=known.items)[lists.item].astype(float)
        results = self._predicted(holdout, [(run, Trial(choice)) for run, choice in self.choices.items()])
        scores |= {run.name: found[0] for run, found in zip(self.choices, results, strict=True)}
        first = np.zeros(len(liked), np.int64)
        return {name: ranking.places(s.reshape(offered.shape), first, offered) for name, s in scores.items()}
