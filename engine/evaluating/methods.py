"""Builds each of the compared recommenders from the same orders."""

from collections.abc import Sequence

import numpy as np

from engine.base.messages import tr
from engine.base.progress import Progress
from engine.evaluating.results import METHODS, OURS
from engine.orders.orders import Orders
from engine.recommending.baselines import CaseBased, MostPopular, WeightedNeighbours
from engine.recommending.model import Recommender
from engine.recommending.origin import Origin
from engine.recommending.predictor import Predictor
from engine.training.data import TrainingData
from engine.training.pipeline import teach
from engine.training.recipe import default_recipe, paper_recipe

WITHOUT_TRAINING = ("popular", "case_based", "neighbours")
_NEED_RULES = ("semantic_net", "plain_net")  # without rules, they would only repeat another method
_MOST_NEIGHBOURS = 20_000


def without_training(orders: Orders, seed: int) -> dict[str, Predictor]:
    nearby = orders.merged().sampled(_MOST_NEIGHBOURS, np.random.default_rng(seed))
    return {
        "popular": MostPopular(orders),
        "case_based": CaseBased(nearby),
        "neighbours": WeightedNeighbours(nearby),
    }


def build_methods(
    wanted: Sequence[str], orders: Orders, lesson: TrainingData, origin: Origin, seed: int, progress: Progress
) -> dict[str, Predictor]:
    """`orders` are the lesson's, with those that it holds out. In the sequence of METHODS."""
    wanted = [name for name in wanted if lesson.mu or name not in _NEED_RULES] or ["basic_net"]
    found = without_training(orders, seed)
    if OURS in wanted or "net" in wanted:
        model = Recommender(teach(lesson, origin, seed, progress).files)
        model = model.computing(lesson.computed) if lesson.computed else model
        found |= {OURS: model, "net": model.net}
    recipes = {
        "basic_net": paper_recipe(lesson.learnt, 0),
        "semantic_net": paper_recipe(lesson.learnt, lesson.mu),
        "plain_net": default_recipe(lesson.learnt, lesson.mu, lesson.sizes).without_semantic_term(),
    }
    for name in (name for name in recipes if name in wanted):
        from engine.training import export, network

        rng = np.random.default_rng([seed, 4])
        nets = network.fit_net(
            lesson, recipes[name], rng, progress, tr("Training: {method}", method=tr(METHODS[name]))
        )
        found[name] = export.as_predictor(orders.layout, export.exported(nets.final), lesson.computed)
    return {name: found[name] for name in METHODS if name in wanted}
