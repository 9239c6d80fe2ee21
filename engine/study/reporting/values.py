"""Which values of an attribute that matters go with higher or lower ratings."""

from collections.abc import Iterator

import numpy as np

from engine.study.arrays import Floats
from engine.study.binning import better_binned, binned
from engine.study.intervals import by_cluster, clusters, mean_interval
from engine.study.predictions import Predictions
from engine.study.ranking import ndcg
from engine.study.reporting.findings import Findings
from engine.study.results import Level, Levels
from engine.study.settings import Role

_MOST_VALUES = 16
_FEWEST_CLUSTERS = 3
_BLIND_TO = {Role.USER_FEATURE: "item_mean", Role.ITEM_FEATURE: "user_mean"}  # others would absorb a feature


def value_effects(findings: Findings, predictions: Predictions) -> Iterator[Levels]:
    """For each attribute that matters to some method: its commonest values, the highest effect first."""
    ratings = binned(findings.ratings, better_binned(findings.ratings))[predictions.rows]
    cluster, by_method = clusters(ratings.user), predictions.by_method
    unaided = [n for n in findings.outcomes if not (n in findings.runs and findings.runs[n].space.bits)]
    plain = min(unaided, key=findings.loss)
    for place, attribute in enumerate(ratings.attributes):
        methods = [o.name for o in findings.outcomes.values() if o.effects and o.effects[place].matters]
        if not methods:
            continue
        if ratings.implicit:
            effect: Floats = ndcg(by_method[min(methods, key=findings.loss)]) - ndcg(by_method[plain])
        else:
            effect = ratings.value - by_method[_BLIND_TO.get(attribute.role, plain)]
            effect -= effect.mean()
        levels = []
        for code in np.argsort(-np.bincount(ratings.codes[place]), kind="stable")[:_MOST_VALUES]:
            rows = ratings.codes[place] == code
            sizes = by_cluster(cluster[rows], np.ones(rows.sum()))
            if np.count_nonzero(sizes) >= _FEWEST_CLUSTERS:
                interval = mean_interval(by_cluster(cluster[rows], effect[rows]), sizes)
                levels.append(Level(attribute.values[code], int(rows.sum()), interval))
        if levels:
            yield Levels(attribute.name, tuple(sorted(levels, key=lambda level: -level.effect.value)))
