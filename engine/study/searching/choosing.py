"""One fold's searches. They are handed the training rows alone, so no test row can sway them."""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from engine.base.progress import Progress
from engine.study.folds import Holdout, validation, validation_parts
from engine.study.methods.catalogue import GIVEN, Run
from engine.study.methods.events import Board, EventObjective, boards_for_search
from engine.study.methods.relaxing import NeighbourObjective, as_choice, objective_of, weighted
from engine.study.methods.similarity import Likeness
from engine.study.ratings import Ratings
from engine.study.results import Choice
from engine.study.searching.search import Searcher, Watcher, search_for
from engine.study.searching.space import parse_relaxation
from engine.study.searching.swarm import SIZES
from engine.study.settings import Search, Settings

if TYPE_CHECKING:
    from engine.study.methods.latent import LatentSearch

_VALIDATION_ROWS = 6000


def search_of(run: Run, settings: Settings) -> Search | None:
    """How a run's attributes are chosen; None where there is nothing to choose."""
    if not run.space.bits or (settings.relaxation is not None and run.method in GIVEN):
        return None
    return search_for(run.space, settings.search)


def given(run: Run, ratings: Ratings, settings: Settings) -> Choice:
    weights = np.zeros(run.space.allowed.shape)
    if settings.relaxation is not None and run.method in GIVEN:
        weights = parse_relaxation(settings.relaxation, ratings, run.family) * run.space.allowed
    return as_choice(weights)


class Chooser:
    def __init__(self, training: Ratings, settings: Settings, fold: int, progress: Progress) -> None:
        self._training, self._settings, self._fold, self._progress = training, settings, fold, progress
        self._objectives: dict[str, NeighbourObjective] = {}
        self._rankings: dict[str, EventObjective] = {}
        self._sets: dict[str, Choice] = {}

    def _rng(self, purpose: str) -> np.random.Generator:
        """A stream for each purpose keeps a method's result the same whichever others run beside it."""
        return np.random.default_rng([self._settings.seed, self._fold, crc32(purpose.encode())])

    @cached_property
    def _validation(self) -> Holdout:
        return validation(self._training, self._settings.split, _VALIDATION_ROWS, self._rng("validation"))

    @cached_property
    def _latent(self) -> "LatentSearch":
        from engine.study.methods.latent import LatentSearch  # needs SciPy, which is slow to import

        return LatentSearch(self._validation, self._settings.seed, self._rng("sample"), self._progress)

    @cached_property
    def _boards(self) -> list[Board]:
        parts = validation_parts(
            self._training, self._settings.split, _VALIDATION_ROWS, self._rng("validation")
        )
        return boards_for_search(parts, self._settings.neighbours, self._rng("sample"))

    def _for_events(self, run: Run, searcher: Searcher) -> Choice:
        self._progress.check()
        if run.family not in self._rankings:
            self._rankings[run.family] = EventObjective(run.family, self._boards, self._progress)
        objective = self._rankings[run.family]
        choice = replace(given(run, self._training, self._settings), mixture=objective.mixture)
        return (
            choice.weighted(searcher.best(objective, run.space)) if search_of(run, self._settings) else choice
        )

    def _objective(self, family: str) -> NeighbourObjective:
        if family not in self._objectives:
            rows = self._validation.transposed() if family == "item_dcr" else self._validation
            objective = objective_of(rows, Likeness.of(self._settings), self._rng("sample"), self._progress)
            self._objectives = {family: objective}
        return self._objectives[family]

    def choose(self, run: Run, watch: Watcher | None) -> Choice:
        def searcher(purpose: str, watch: Watcher | None) -> Searcher:
            sizes = SIZES if run.whole else SIZES[-1:]  # the smaller swarms are there for their curves
            return Searcher(
                self._settings.search,
                self._rng(purpose),
                self._progress,
                watch,
                sizes,
                run.method != "latent",
            )

        if self._training.implicit:
            return self._for_events(run, searcher(run.name, watch))
        if run.method == "latent":
            self._objectives.clear()
            return self._latent.choose(run.space, searcher(run.name, watch))
        if search_of(run, self._settings) is None:
            return given(run, self._training, self._settings)
        objective = self._objective(run.family)
        name = run.name.replace("dcw", "dcr")  # DCW starts from DCR's choice
        if name not in self._sets:
            search = searcher(name, watch if name == run.name else None)
            self._sets[name] = as_choice(search.best(objective, run.space))
        if run.method == "dcw":
            return weighted(objective, run.space, self._sets[name], searcher(run.name, watch))
        return self._sets[name]
