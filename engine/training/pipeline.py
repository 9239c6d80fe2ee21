"""From a history to a model file's content, in this process. `retraining` runs it in a child."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.compiler import compiled
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.breaches import find_breaches
from engine.orders.fit import HistoryFit, describe_fit
from engine.orders.history import HistorySource, read_history
from engine.orders.orders import Orders
from engine.reasoning.reasoner import Reasoner
from engine.recommending.baselines import MostPopular
from engine.recommending.blend import Blend
from engine.recommending.description import Description, KeptOrders, most_rows
from engine.recommending.model_files import ModelFiles
from engine.recommending.origin import Origin
from engine.recommending.scoring import Outcomes, Trial, choices_needed, score, trials
from engine.recommending.sizes import Sizes
from engine.training import tuning
from engine.training.data import TrainingData, prepare
from engine.training.examples import Masker
from engine.training.leaning import fitted_relaxation
from engine.training.recipe import default_recipe
from engine.training.report import TrainingReport
from engine.training.splitting import set_aside


@dataclass(frozen=True, eq=False)
class Taught:
    """A finished model, and what can be said of it from the held-out orders."""

    files: ModelFiles
    blind: ModelFiles  # the model before its net learnt from the held-out orders, if it ever did
    description: Description
    tried: list[Trial]  # of the held-out orders
    outcomes: Outcomes | None
    tested: Blend  # knows nothing of the held-out orders but the settings that they chose


@dataclass(frozen=True, eq=False)
class Preparation:
    """All that a training can work out without TensorFlow."""

    data: TrainingData
    fit: HistoryFit
    origin: Origin
    customers: Mapping[int, str]  # their names, by key
    size_tolerances: Mapping[str, str]
    seed: int


def train(
    kb: KnowledgeBase, source: HistorySource, seed: int = 0, progress: Progress = UNWATCHED
) -> tuple[ModelFiles, TrainingReport]:
    return train_prepared(prepared(kb, source, seed, progress), progress)


def train_prepared(preparation: Preparation, progress: Progress) -> tuple[ModelFiles, TrainingReport]:
    taught, report = taught_and_reported(preparation, progress)
    return taught.files, report


def prepared(kb: KnowledgeBase, source: HistorySource, seed: int, progress: Progress) -> Preparation:
    progress.report(tr("Reading the history"))
    history = read_history(kb, source)
    reasoner = Reasoner(compiled(kb), progress)
    breaches = find_breaches(reasoner, history.orders, progress)
    fit, origin = describe_fit(kb, history, breaches), Origin.of(kb, history.recorded + history.arrived)
    orders, customers = history.orders.narrowed(), history.customer_names
    del history
    data = prepare(reasoner, orders, breaches, set_aside(orders, seed), seed, progress, source.half_life)
    return Preparation(data, fit, origin, customers, data.sizes.tolerances(kb) if data.sizes else {}, seed)


def taught_and_reported(preparation: Preparation, progress: Progress) -> tuple[Taught, TrainingReport]:
    lesson = preparation.data
    taught = teach(lesson, preparation.origin, preparation.seed, progress, preparation.customers)
    report = TrainingReport(
        fit=preparation.fit,
        held_out=lesson.held_out.total,
        error=None,
        popular_error=None,
        net_weight=taught.description.net_weight,
        dropped_conflicts=lesson.dropped_conflicts,
        kept_orders=taught.description.learnt_from,
        held_out_latest=lesson.up_to_date is not None,
        half_life=lesson.half_life,
        size_tolerances=preparation.size_tolerances,
    )
    if taught.outcomes is None:
        return taught, report
    popular = MostPopular(lesson.learnt)
    by_popular = score(popular, taught.tried, progress)
    return taught, replace(
        report,
        error=taught.outcomes.error,
        error_interval=taught.outcomes.interval,
        popular_error=by_popular.error,
        popular_interval=by_popular.interval,
        beats_popular=taught.outcomes.beats(by_popular),
        choices_needed=choices_needed(taught.tested, taught.tried, progress),
        popular_choices_needed=choices_needed(popular, taught.tried, progress),
    )


def teach(
    lesson: TrainingData,
    origin: Origin,
    seed: int,
    progress: Progress,
    customers: Mapping[int, str] | None = None,
) -> Taught:
    """Fits the net, and then on the held-out orders all that is blended with it. `customers` are names."""
    progress.report(tr("Loading TensorFlow"))  # only now, so that bad input is refused at once
    from engine.training import export, layers, network

    rng, layout = np.random.default_rng([seed, 3]), lesson.learnt.layout
    sizes = lesson.sizes or Sizes(layout)
    nets = network.fit_net(lesson, default_recipe(lesson.learnt, lesson.mu, sizes), rng, progress)

    progress.report(tr("Testing on held-out orders"))
    kept, tried = (
        lesson.learnt.sampled(most_rows(layout), rng),
        trials(lesson.held_out, rng, least=400, sizes=sizes),
    )
    converted = export.exported(nets.blind)
    raw = export.as_predictor(layout, converted, lesson.computed)
    net_weight, temperature = tuning.calibrated(raw, kept, tried, progress, sizes)
    weights = layers.softened(nets.blind, temperature)
    graph = export.reweighted(converted, nets.blind, weights)
    tested, outcomes = (
        Blend(export.as_predictor(layout, graph, lesson.computed), kept, net_weight, sizes),
        None,
    )
    if lesson.calendars:
        tested.relaxation = replace(tested.relaxation, calendar=lesson.calendars[0])
    if tried:
        tested.relaxation, outcomes = fitted_relaxation(tested, tried, progress)

    progress.report(tr("Checking the exported model"))
    private = replace(_joined(kept, lesson.held_out), customers=customers or {}, relaxation=tested.relaxation)

    def described(orders: Orders) -> Description:
        seen, computed = orders.popularity > 0, lesson.computed.names if lesson.computed else ()
        return Description(origin, layout, seen, orders.total, net_weight, sizes, None, computed)

    files = blind = export.model_files(graph, described(private.orders), private)
    if lesson.calendars:
        private = replace(private, relaxation=replace(tested.relaxation, calendar=lesson.calendars[1]))
    if lesson.up_to_date is not None:
        weights = layers.softened(nets.final, temperature)
        orders = lesson.up_to_date.sampled(most_rows(layout), rng)
        private = replace(private, orders=orders, held_out=np.zeros(len(orders), np.int64))
        files = export.model_files(
            export.reweighted(converted, nets.blind, weights), described(orders), private
        )
    export.verify(files, weights, Masker(kept).draw(64, rng).known)
    return Taught(files, blind, described(private.orders), tried, outcomes, tested)


def _joined(learnt: Orders, held_out: Orders) -> KeptOrders:
    """Both merged, and how many of each row's orders were held out."""
    both = learnt.plus(held_out)
    merged, kinds = both.merged(by_customer=True), both.kinds()[1]
    return KeptOrders(
        merged, np.bincount(kinds[len(learnt) :], held_out.counts, len(merged)).astype(np.int64)
    )
