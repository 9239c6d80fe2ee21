"""From scored folds to figures with confidence intervals, and to the verdict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.base.messages import plural, tr
from engine.study.arrays import Floats
from engine.study.intervals import LEAST_GAIN, difference
from engine.study.methods.catalogue import Run
from engine.study.ratings import Ratings
from engine.study.results import Effect, Interval, Outcome, Verdict
from engine.study.scoring import Drop, ScoredFold
from engine.study.searching.choosing import search_of
from engine.study.settings import Role, Settings, title
from engine.text.wording import listed


class Findings:
    def __init__(
        self, ratings: Ratings, runs: Sequence[Run], folds: Sequence[ScoredFold], settings: Settings
    ):
        self._ratings, self._folds, self._settings = ratings, folds, settings
        self._runs = {run.name: run for run in runs if run.name in folds[0].errors}
        self._rows: Floats = np.sum([fold.rows for fold in folds], axis=0)
        self.scored = round(self._rows.sum())
        names = [*(name for name in folds[0].errors if name not in self._runs), *self._runs]
        self.outcomes = {name: self._outcome(name) for name in names}

    def _squared(self, name: str, drop: Drop | None = None) -> Floats:
        errors = [fold.errors[name] for fold in self._folds]
        return np.asarray(sum(e.dropping.get(drop, e.squared) if drop else e.squared for e in errors))

    def _rmse(self, name: str) -> float:
        return float(np.sqrt(self._squared(name).sum() / self.scored))

    def _difference(self, name: str, other: str, comparisons: int = 1) -> Interval:
        return difference(self._squared(name), self._squared(other), self._rows, comparisons)

    def _outcome(self, name: str) -> Outcome:
        run = self._runs.get(name)
        return Outcome(
            name,
            self._rmse(name),
            sum(fold.errors[name].absolute for fold in self._folds) / self.scored,
            sum(fold.errors[name].covered for fold in self._folds) / self.scored,
            self._difference(name, "global_mean"),
            self._difference(name, "cf"),
            search_of(run, self._settings) if run else None,
            tuple(fold.choices[name] for fold in self._folds) if run and run.whole else (),
            self._effects(run) if run and run.whole else (),
            self._folds[0].convergence.get(name),
        )

    def _effects(self, run: Run) -> tuple[Effect, ...]:
        def cost(component: int | None, place: int, comparisons: int = 1) -> Interval:
            dropped = self._squared(run.name, (component, place))
            return difference(dropped, self._squared(run.name), self._rows, comparisons)

        chosen = np.array([fold.choices[run.name].weights for fold in self._folds]) > 0
        times = chosen.sum(axis=0)
        effects = []
        for place, attribute in enumerate(self._ratings.attributes):
            a, b, c = (int(times[c, place]) if run.space.allowed[c, place] else None for c in range(3))
            strict = cost(None, place, len(self._ratings.attributes))
            usual = 2 * chosen[:, :, place].any(axis=1).sum() > len(chosen)
            matters = bool(usual) and strict.low > 0 and strict.value > LEAST_GAIN * self._rmse(run.name)
            costs = cost(0, place), cost(1, place), cost(2, place)
            effects.append(
                Effect(attribute.name, attribute.role, (a, b, c), costs, cost(None, place), matters)
            )
        return tuple(effects)

    def _contest(self, entrants: list[str], rivals: list[str]) -> Verdict:
        """Whether the best entrant clearly beats every rival, allowing for its having been picked as best."""
        best, rival = min(entrants, key=self._rmse), min(rivals, key=self._rmse)
        gaps = {other: self._difference(best, other, len(entrants)) for other in rivals}
        won = all(gap.high < 0 and -gap.value > LEAST_GAIN * self._rmse(best) for gap in gaps.values())
        return Verdict(won, "", "", best, rival, gaps[rival])

    def _mattering(self, name: str, *, contexts: bool) -> list[str]:
        effects = sorted(self.outcomes[name].effects, key=lambda effect: -effect.cost.value)
        return [f"“{e.attribute}”" for e in effects if e.matters and (e.role is Role.CONTEXT) == contexts]

    def verdict(self) -> Verdict:
        runs = self._runs.values()
        entrants = [run.name for run in runs if run.whole and run.uses_context]
        rivals = [
            name for name in self.outcomes if not (name in self._runs and self._runs[name].uses_context)
        ]
        if not entrants:
            method = min((run.name for run in runs if run.whole), key=self._rmse, default="cf")
            named = self._ratings.having(Role.CONTEXT).any()
            why = tr("No method that uses one was run.") if named else tr("No column has that role.")
            return Verdict(
                False, tr("No context was tested."), why + self._on_features(method, rivals), method
            )
        found = self._contest(entrants, rivals)
        best, rival = (
            tr("{rmse:.3f} for “{title}”", rmse=self._rmse(name), title=title(name))
            for name in (found.method, found.rival)
        )
        if found.context_helps:
            names = self._mattering(found.method, contexts=True)
            headline = tr("Context helps here, though no single one stands out.")
            if names:
                headline = plural(
                    "Context helps here: {names} matters.",
                    "Context helps here: {names} matter.",
                    len(names),
                    names=listed(names),
                )
            gain = 1 - self._rmse(found.method) / self._rmse(found.rival)
            detail = tr(
                "Context cuts the RMSE by {gain:.1f} %, from {rival} to {best}.",
                gain=100 * gain,
                rival=rival,
                best=best,
            )
        else:
            headline = tr("No context helps here.")
            detail = tr(
                "The best RMSE with context, {best}, is not clearly below the best without, {rival}.",
                best=best,
                rival=rival,
            )
        return replace(found, headline=headline, detail=detail + self._on_features(found.method, rivals))

    def _on_features(self, method: str, without_context: list[str]) -> str:
        entrants = [name for name in without_context if name in self._runs and self._runs[name].space.bits]
        plain = [name for name in without_context if name not in entrants]
        if not entrants or not self._contest(entrants, plain).context_helps:
            return ""
        names = self._mattering(method, contexts=False)
        return " " + (
            tr("Linked features help: {names}.", names=listed(names))
            if names
            else tr("Linked features help.")
        )
