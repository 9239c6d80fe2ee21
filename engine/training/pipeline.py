"""From a history to a model file's content, in this process. `retraining` runs it in a child."""

from dataclasses import dataclass

import numpy as np

from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.compiler import compiled
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.breaches import find_breaches
from engine.orders.fit import describe_fit
from engine.orders.history import HistorySource, read_history
from engine.orders.orders import Orders, distinct_rows
from engine.reasoning.reasoner import Reasoner
from engine.recommending.baselines import MostPopular
from engine.recommending.description import Description, KeptOrders, most_rows
from engine.recommending.model import Blend
from engine.recommending.model_files import ModelFiles
from engine.recommending.origin import Origin
from engine.recommending.scoring import Trial, score, trials
from engine.training import tuning
from engine.training.data import TrainingData, prepare
from engine.training.examples import Masker
from engine.training.recipe import default_recipe
from engine.training.report import TrainingReport


@dataclass(frozen=True, eq=False)
class Taught:
    files: ModelFiles
    description: Description
    tried: list[Trial]  # of the held-out orders
    error: float | None


def train(
    kb: KnowledgeBase, source: HistorySource, seed: int = 0, progress: Progress = UNWATCHED
) -> tuple[ModelFiles, TrainingReport]:
    progress.report(tr("Reading the history"))
    history = read_history(kb, source)
    reasoner = Reasoner(compiled(kb), progress)
    breaches = find_breaches(reasoner, history.orders, progress)
    fit, origin = describe_fit(kb, history, breaches), Origin.of(kb, history.recorded + history.arrived)
    orders = history.orders.narrowed()
    del history
    lesson = prepare(reasoner, orders, breaches, tuning.hold_out(orders.counts, seed), seed, progress)
    del orders, reasoner

    taught = teach(lesson, origin, seed, progress)
    popular_error = score(MostPopular(lesson.learnt), taught.tried, progress).error if taught.tried else None
    description = taught.description
    return taught.files, TrainingReport(
        fit=fit,
        held_out=lesson.held_out.total,
        error=taught.error,
        popular_error=popular_error,
        net_weight=description.net_weight,
        dropped_conflicts=lesson.dropped_conflicts,
        kept_orders=description.learnt_from,
    )


def teach(lesson: TrainingData, origin: Origin, seed: int, progress: Progress) -> Taught:
    progress.report(tr("Loading TensorFlow"))  # only now, so that bad input is refused at once
    from engine.training import export, network

    rng, layout = np.random.default_rng([seed, 3]), lesson.learnt.layout
    weights = network.fit_net(lesson, default_recipe(lesson.learnt, lesson.mu), rng, progress)

    progress.report(tr("Testing on held-out orders"))
    kept, tried = lesson.learnt.sampled(most_rows(layout), rng), trials(lesson.held_out, rng, least=400)
    raw = export.as_predictor(layout, export.exported(weights))
    net_weight, temperature = tuning.calibrated(raw, kept, tried, progress)
    weights = network.softened(weights, temperature)
    graph = export.exported(weights)
    net = export.as_predictor(layout, graph)
    error = score(Blend(net, kept, net_weight), tried, progress).error if tried else None

    progress.report(tr("Checking the exported model"))
    private = _joined(kept, lesson.held_out)
    description = Description(origin, layout, private.orders.popularity > 0, private.orders.total, net_weight)
    files = export.model_files(graph, description, private)
    export.verify(files, weights, Masker(kept).draw(64, rng).known)
    return Taught(files, description, tried, error)


def _joined(learnt: Orders, held_out: Orders) -> KeptOrders:
    """Both merged, and how many of each row's orders were held out."""
    both = learnt.plus(held_out)
    merged, kinds = both.merged(), distinct_rows(both.cells)[1]
    return KeptOrders(
        merged, np.bincount(kinds[len(learnt) :], held_out.counts, len(merged)).astype(np.int64)
    )
