"""From scored folds to figures with confidence intervals."""

from collections.abc import Sequence

import numpy as np

from engine.study import ranking
from engine.study.arrays import Floats
from engine.study.intervals import LEAST_GAIN, difference, mean_interval
from engine.study.methods.catalogue import Run
from engine.study.ratings import Ratings
from engine.study.results import Effect, Interval, Outcome, Scores
from engine.study.scoring import Change, Dropped, ScoredFold
from engine.study.searching.choosing import search_of
from engine.study.settings import METHODS, Settings


class Findings:
    """A method's score is its RMSE, or for implicit feedback its NDCG. Of its loss, less is better."""

    def __init__(
        self, ratings: Ratings, runs: Sequence[Run], folds: Sequence[ScoredFold], settings: Settings
    ):
        self.ratings, self._folds, self._settings = ratings, folds, settings
        self.runs = {run.name: run for run in runs if run.name in folds[0].errors}
        self._sizes: Floats = np.sum([fold.sizes for fold in folds], axis=0)
        self.scored = round(self._sizes.sum())
        self.baselines = [name for name in folds[0].errors if name not in self.runs]
        self.outcomes = {name: self._outcome(name) for name in (*self.baselines, *self.runs)}

    def losses(self, name: str, change: Change | None = None) -> Floats:
        """By cluster. A change to an attribute that a fold did not choose changes nothing there."""
        errors = [fold.errors[name] for fold in self._folds]
        return np.asarray(sum(e.changed.get(change, e.loss) if change else e.loss for e in errors))

    def loss(self, name: str) -> float:
        return float(self.losses(name).sum())

    def score(self, losses: Floats) -> float:
        mean = float(losses.sum() / self.scored)
        return 1 - mean if self.ratings.implicit else mean**0.5

    def rise(self, losses: Floats, over: Floats, comparisons: int = 1) -> Interval:
        """How much worse the score is with the first losses."""
        if self.ratings.implicit:
            return mean_interval(losses - over, self._sizes, comparisons)
        return difference(losses, over, self._sizes, comparisons)

    def change(self, losses: Floats, since: Floats) -> Interval:
        """The first score minus the second."""
        return self.rise(since, losses) if self.ratings.implicit else self.rise(losses, since)

    def is_clear(self, rise: Interval, losses: Floats) -> bool:
        return rise.low > 0 and rise.value > LEAST_GAIN * self.score(losses)

    def _scores(self, name: str, folds: Sequence[ScoredFold]) -> Scores:
        errors = [fold.errors[name] for fold in folds]
        truth = np.concatenate([self.ratings.value[fold.rows] for fold in folds])
        error = np.concatenate([each.predicted for each in errors]) - truth
        places, rated = np.concatenate([each.places for each in errors]), not self.ratings.implicit
        return Scores(
            float(np.sqrt((error**2).mean())) if rated else None,
            float(abs(error).mean()) if rated else None,
            sum(each.covered for each in errors) / len(truth),
            float(ranking.ndcg(places).mean()) if len(places) else None,
            float(ranking.recall(places).mean()) if len(places) else None,
        )

    def _outcome(self, name: str) -> Outcome:
        run, scores, losses = self.runs.get(name), self._scores(name, self._folds), self.losses(name)
        return Outcome(
            name,
            scores.rmse,
            scores.mae,
            scores.coverage,
            self.change(losses, self.losses(self.baselines[0])),
            self.change(losses, self.losses("cf")),
            search_of(run, self._settings) if run else None,
            tuple(fold.choices[name] for fold in self._folds) if run and run.whole else (),
            self._effects(run) if run and run.whole else (),
            self._folds[0].convergence.get(name),
            scores.ndcg,
            scores.recall,
            tuple(self._scores(name, [fold]) for fold in self._folds),
        )

    def _effects(self, run: Run) -> tuple[Effect, ...]:
        losses, attributes = self.losses(run.name), self.ratings.attributes

        def cost(change: Change, comparisons: int = 1) -> Interval:
            return self.rise(self.losses(run.name, change), losses, comparisons)

        chosen = np.array([fold.choices[run.name].weights for fold in self._folds]) > 0
        times = chosen.sum(axis=0)
        sound = all(self.loss(run.name) < self.loss(baseline) for baseline in self.baselines)
        effects = []
        for place, attribute in enumerate(attributes):
            a, b, c = (int(times[c, place]) if run.space.allowed[c, place] else None for c in range(3))
            dropped = cost(Dropped(None, place))
            shuffled = cost(frozenset([place]), len(attributes) * len(METHODS))
            usual = 2 * chosen[:, :, place].any(axis=1).sum() > len(chosen)
            matters = (
                sound and bool(usual) and self.is_clear(dropped, losses) and self.is_clear(shuffled, losses)
            )
            costs = cost(Dropped(0, place)), cost(Dropped(1, place)), cost(Dropped(2, place))
            effects.append(
                Effect(attribute.name, attribute.role, (a, b, c), costs, dropped, matters, shuffled)
            )
        return tuple(effects)
