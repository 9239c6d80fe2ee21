"""Splits a history, trains each method on one part and measures it on the other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.base.errors import InputError, did_you_mean
from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.compiler import compiled
from engine.evaluating.curves import known_counts, measure_curves, requirements
from engine.evaluating.methods import WITHOUT_TRAINING, build_methods
from engine.evaluating.results import METHODS, OURS, REQUIREMENTS, Assessment
from engine.evaluating.stepwise import Oracle, summarised
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.breaches import find_breaches
from engine.orders.fit import HistoryFit, describe_fit
from engine.orders.history import HistorySource, read_history
from engine.orders.orders import Orders, same_names
from engine.reasoning.reasoner import Reasoner
from engine.recommending.advice import Adviser
from engine.recommending.baselines import MostPopular
from engine.recommending.description import most_rows
from engine.recommending.model import Recommender
from engine.recommending.origin import Origin
from engine.recommending.predictor import Predictor
from engine.recommending.scoring import choices_needed, score, trials
from engine.recommending.sizes import Sizes
from engine.tables.rows import TableSource
from engine.text.wording import listed
from engine.training.bank import affordable_propagations
from engine.training.child import in_child
from engine.training.data import TrainingData, prepare
from engine.training.leaning import half_life_for
from engine.training.splitting import set_aside

_FEWEST_ORDERS, _TEST_SHARE, _MOST_TESTED = 10, 0.2, 2000


def evaluate_methods(
    kb: KnowledgeBase,
    source: HistorySource,
    methods: Sequence[str] = (),
    test: TableSource | None = None,
    seed: int = 0,
    progress: Progress = UNWATCHED,
) -> Assessment:
    """By default all methods, tested on a fifth of the history: the latest, if it has dates.

    Nets are trained in a child process.
    """
    for name in methods:
        if name not in METHODS:
            mend = did_you_mean(name, METHODS) or tr("The methods are {names}.", names=listed(METHODS, 10))
            raise InputError(tr('there is no method "{name}"', name=name), mend=mend)
    work = partial(evaluate_here, kb, source, tuple(methods or METHODS), test, seed)
    return work(progress) if methods and set(methods) <= set(WITHOUT_TRAINING) else in_child(work, progress)


def evaluate_here(
    kb: KnowledgeBase,
    source: HistorySource,
    methods: Sequence[str],
    test_table: TableSource | None,
    seed: int,
    progress: Progress,
) -> Assessment:
    progress.report(tr("Reading the history"))
    history, reasoner = read_history(kb, source), Reasoner(compiled(kb), progress)
    breaches = find_breaches(reasoner, history.orders, progress)
    fit, orders = describe_fit(kb, history, breaches), history.orders
    if orders.total < _FEWEST_ORDERS:
        cause = plural(
            "the history holds {count:,} order, and a comparison needs {fewest_orders}",
            "the history holds {count:,} orders, and a comparison needs {fewest_orders}",
            orders.total,
            fewest_orders=_FEWEST_ORDERS,
        )
        raise InputError(cause, file=history.path)
    if test_table:
        undated = replace(source, date_column="", half_life=None, with_dates=False)
        test = read_history(kb, replace(undated.of(test_table), with_recorded=False)).orders
        test = test.thinned(test.counts)
    else:
        tested = set_aside(orders, [seed, 5], _TEST_SHARE, _MOST_TESTED)
        test, orders = orders.thinned(tested), orders.recounted(orders.counts - tested)
    layout = orders.plus(test).narrowed().layout
    orders, test = (part.translated(layout, same_names(kb.layout, layout)) for part in (orders, test))

    held = set_aside(orders, seed)
    if set(methods) <= set(WITHOUT_TRAINING):
        lesson = TrainingData(
            orders, orders, half_life=half_life_for(orders, held, source.half_life, seed, progress)
        )
    else:
        lesson = prepare(reasoner, orders, breaches, held, seed, progress, source.half_life)
    training = orders.thinned(orders.counts).aged(lesson.half_life)
    predictors = build_methods(methods, training, lesson, Origin.of(kb), seed, progress)
    found = measured(reasoner, fit, predictors, training, test, seed, progress)
    return replace(found, tested_on_latest=test.days is not None, half_life=lesson.half_life)


def measured(
    reasoner: Reasoner,
    fit: HistoryFit,
    predictors: Mapping[str, Predictor],
    training: Orders,
    test: Orders,
    seed: int,
    progress: Progress,
    most_cases: int = 300,
) -> Assessment:
    kb, layout, rng = reasoner.problem.source.kb, test.layout, np.random.default_rng(seed)
    sizes = Sizes.of(kb, training)
    tried, steps, beats_popular = trials(test, rng, least=1000, most=_MOST_TESTED, sizes=sizes), {}, None
    for done, (name, predictor) in enumerate(predictors.items()):
        progress.report(tr("Predicting step by step"), done, len(predictors))
        outcomes = score(predictor, tried, progress)
        steps[name] = summarised(outcomes, choices_needed(predictor, tried, progress))
        if name == OURS:
            beats_popular = outcomes.beats(score(MostPopular(training), tried, progress))
    oracle = Oracle(training.merged().sampled(most_rows(layout), rng).plus(test))

    model = predictors.get(OURS)
    adviser = Adviser(reasoner, model) if isinstance(model, Recommender) else None
    counts, cases = known_counts(layout), int(np.clip(affordable_propagations(reasoner) // 8, 30, most_cases))
    curves = {
        kind: measure_curves(
            reasoner, predictors, products, counts, adviser, progress, tr(REQUIREMENTS[kind]), sizes
        )
        for kind, products in requirements(reasoner, test, cases, rng).items()
    }
    return Assessment(
        product=kb.title,
        seed=seed,
        fit=fit,
        training_orders=training.total,
        test_orders=test.total,
        has_rules=bool(kb.constraints),
        oracle=summarised(score(oracle, tried, progress)),
        steps=steps,
        curves={kind: by_method for kind, by_method in curves.items() if by_method},
        beats_popular=beats_popular,
        size_tolerances=sizes.tolerances(kb),
    )
