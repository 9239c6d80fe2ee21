"""Runs a study: for each fold, searches on the training rows, and then scores the test rows once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Cancelled, Progress
from engine.study.arrays import Flags
from engine.study.binning import better_binned, binned
from engine.study.folds import Holdout, deal, latest, sample_of_users
from engine.study.intervals import by_cluster, clusters
from engine.study.loading.dataset import Dataset
from engine.study.methods.catalogue import Run, plan
from engine.study.methods.relaxing import DCW_ITERATIONS
from engine.study.predictions import Predictions
from engine.study.ratings import Ratings
from engine.study.reporting import cautions, verdicts
from engine.study.reporting.findings import Findings
from engine.study.reporting.values import value_effects
from engine.study.results import Choice, Convergence, Curve, Source, Study
from engine.study.scoring import ScoredFold, Scorer
from engine.study.searching.choosing import Chooser, given, search_of
from engine.study.searching.space import space_of
from engine.study.searching.swarm import ITERATIONS
from engine.study.settings import ColumnRole, Settings, Split

SCORED_ROWS = 100_000
_SCORED_CANDIDATES = 250_000_000
_RANKED_CELLS = 20_000_000  # test events times items
_FEWEST_RANKED = 5000
_LISTS = 400  # in which a liked rating is ranked, over all folds
_ROWS_AFTER_CANCEL = 2000
_FEWEST_TRAINING_UNITS = 2  # one to learn from and one to validate on
_THREADED_WORK = 50_000  # rows times runs; below this, starting threads eats the gain
_WEIGHTED_COST = 4  # in runs: a search for weights cannot reuse the sums of earlier steps
_MOST_THREADS = 5
_ROWS_IN_MEMORY = 2_000_000  # over all the folds that run at once


def run_study(
    data: Dataset,
    source: Source,
    roles: Sequence[ColumnRole],
    settings: Settings,
    progress: Progress = UNWATCHED,
) -> tuple[Study, Predictions]:
    """When cancelled, returns the finished folds, or else the first fold's best so far."""
    ratings = data.ratings
    runs = plan(ratings, settings)
    for run in runs:  # refuses bad settings before any work is done
        search_of(run, settings)
        given(run, ratings, settings)
    tests, scored = _test_rows(data, settings, source)
    work = _Folds(ratings, runs, settings, len(tests), progress)
    jobs = [partial(work.run, number, test, test & scored) for number, test in enumerate(tests)]
    if len(ratings) * sum(_WEIGHTED_COST if run.method == "dcw" else 1 for run in runs) < _THREADED_WORK:
        results = [job() for job in jobs]
    else:
        from joblib import Parallel, cpu_count, delayed

        threads = max(1, min(_MOST_THREADS, cpu_count(), _ROWS_IN_MEMORY // len(ratings)))
        results = Parallel(threads, backend="threading")(delayed(job)() for job in jobs)
    folds = [fold for fold in results if fold] or [work.cut_short(tests[0], tests[0] & scored)]
    stopped = not all(results)
    findings = Findings(ratings, runs, folds, settings)
    verdict = verdicts.verdict(findings)
    if stopped:
        done = (
            tr("{count} of {other_count} folds", count=len(folds), other_count=len(tests))
            if any(results)
            else tr("the best so far in the first fold")
        )
        verdict = replace(
            verdict,
            headline=tr(
                "Stopped early, with {done}. So far: {headline}", done=done, headline=verdict.headline
            ),
        )
    predictions = Predictions.of(data, folds)
    study = Study(
        source=source,
        roles=tuple(roles),
        settings=settings,
        ratings=len(ratings),
        users=ratings.users,
        items=ratings.items,
        skipped=data.skipped,
        scored=findings.scored,
        folds=len(folds),
        stopped=stopped,
        relaxations=2 ** space_of(ratings, "dcr").bits,
        outcomes=tuple(findings.outcomes.values()),
        verdict=verdict,
        notes=data.notes,
        cautions=(
            *cautions.on_methods(findings, folds, settings, stopped),
            *cautions.on_protocol(ratings, tests, scored, settings, data.from_test_file is None),
        ),
        values=tuple(value_effects(findings, predictions)),
    )
    return study, predictions


def _test_rows(data: Dataset, settings: Settings, source: Source) -> tuple[list[Flags], Flags]:
    """Each fold's rows, and the rows that are scored."""
    ratings, rng = data.ratings, np.random.default_rng(settings.seed)
    scored = np.ones(len(ratings), bool)
    if settings.split is Split.TIME and (ratings.time is None or not latest(ratings).any()):
        cause = tr("a split by time needs a timestamp that differs between rows")
        raise InputError(cause, file=source.file, mend=tr("Give a column of dates the role of timestamp."))
    if data.from_test_file is not None:
        tests = [data.from_test_file]
    else:
        if settings.split is Split.TIME:
            tests = [latest(ratings)]
        else:
            fold = deal(ratings, settings.folds, settings.split, rng)
            tests = [fold == number for number in range(settings.folds)]
        if not settings.all_rows:
            tested = np.any(tests, axis=0)
            scored = ~tested | sample_of_users(ratings[tested], _affordable_rows(ratings), rng)[ratings.user]
    unit = ratings.pair if settings.split is Split.PAIRS else np.arange(len(ratings))
    for test in tests:
        if not (test & scored).any() or np.count_nonzero(np.bincount(unit[~test])) < _FEWEST_TRAINING_UNITS:
            cause = tr("too few ratings to hold some out for testing ({count:,})", count=len(ratings))
            raise InputError(cause, file=source.file, mend=tr("Add ratings, or use fewer folds."))
    return tests, scored


def _affordable_rows(ratings: Ratings) -> int:
    """Scoring a row looks at everyone who rated its item, so a file of very popular items gets fewer."""
    if ratings.implicit:
        return int(np.clip(_RANKED_CELLS // ratings.items, _FEWEST_RANKED, SCORED_ROWS))
    if len(ratings) <= SCORED_ROWS:
        return SCORED_ROWS
    raters = np.bincount(ratings.item)[ratings.item].mean()
    return int(np.clip(_SCORED_CANDIDATES / raters, SCORED_ROWS // 10, SCORED_ROWS))


class _Folds:
    """The work of each fold. Folds may run on several threads."""

    def __init__(self, ratings: Ratings, runs: list[Run], settings: Settings, folds: int, progress: Progress):
        self._ratings, self._runs, self._settings, self._progress = ratings, runs, settings, progress
        self._folds = folds
        self._cluster = clusters(ratings.user)
        self._steps, self._done = count(), 0
        self._choices: list[dict[Run, Choice]] = [{} for _ in range(folds)]
        self._binned: list[list[int]] = [[] for _ in range(folds)]
        self._convergence: dict[str, Convergence] = {}

    def _report(self, detail: Convergence | None = None) -> None:
        what = plural("Searching and scoring", "Searching and scoring {count} folds", self._folds)
        self._progress.report(what, self._done, self._folds * (len(self._runs) + 1), detail)

    def _step(self) -> None:
        self._done = next(self._steps)
        self._report()

    def _watch(self, run: Run, fold: int, curves: tuple[Curve, ...], optimum: float | None) -> None:
        iterations = DCW_ITERATIONS if run.method == "dcw" else ITERATIONS
        state = Convergence(run.name, fold, curves, optimum, iterations, self._ratings.implicit)
        if fold == 0:
            self._convergence[run.name] = state
        with suppress(Cancelled):  # the search sees that for itself, and keeps its best
            self._report(state)

    def run(self, fold: int, test: Flags, scored: Flags) -> ScoredFold | None:
        try:
            self._progress.check()
            self._binned[fold] = better_binned(self._ratings[~test])
            self._search(fold, binned(self._ratings[~test], self._binned[fold]))
            self._step()
            return self._score(fold, test, scored, self._progress)
        except Cancelled:
            return None

    def _search(self, fold: int, training: Ratings) -> None:
        chooser = Chooser(training, self._settings, fold, self._progress)
        for run in self._runs:
            self._step()
            self._choices[fold][run] = chooser.choose(
                run, partial(self._watch, run, fold) if run.whole else None
            )

    def cut_short(self, test: Flags, scored: Flags) -> ScoredFold:
        """The first fold's choices so far, on few enough rows that the wait is short."""
        if not self._choices[0]:
            raise Cancelled
        users = sample_of_users(self._ratings[scored], _ROWS_AFTER_CANCEL, np.random.default_rng(0))
        return self._score(0, test, scored & users[self._ratings.user], UNWATCHED)

    def _score(self, fold: int, test: Flags, rows: Flags, progress: Progress) -> ScoredFold:
        ratings, choices = binned(self._ratings, self._binned[fold]), self._choices[fold]
        rng, cluster = np.random.default_rng([self._settings.seed, fold]), self._cluster[rows]
        scorer = Scorer(Holdout(ratings[~test], ratings[rows]), choices, self._settings, rng, progress)
        return ScoredFold(
            np.flatnonzero(rows),
            by_cluster(cluster, np.ones(len(cluster))),
            scorer.errors(cluster, _LISTS // self._folds),
            {run.name: choice for run, choice in choices.items()},
            self._convergence if fold == 0 else {},
            self._binned[fold],
        )
