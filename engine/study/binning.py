"""Whether a column of whole numbers holds codes or quantities: whichever predicts left-out rows better."""

from dataclasses import replace

import numpy as np

from engine.study.arrays import Floats, Ints, combined, sums
from engine.study.methods.lifts import best_prior
from engine.study.ratings import Ratings
from engine.study.settings import Role

_PRIORS = (1, 4, 16, 64, 256, 1e9)  # in rows; the last predicts nothing


def better_binned(training: Ratings) -> list[int]:
    """The places of the undecided attributes whose quartiles do better than their single values."""
    return [
        place
        for place, (each, codes) in enumerate(zip(training.attributes, training.codes, strict=True))
        if each.bins
        and _loss(training, np.array(each.bins)[codes], each.role) < _loss(training, codes, each.role)
    ]


def binned(ratings: Ratings, places: list[int]) -> Ratings:
    """With those attributes in quartiles."""
    if not places:
        return ratings
    codes, attributes = ratings.codes.copy(), list(ratings.attributes)
    for place in places:
        each = attributes[place]
        codes[place] = np.array(each.bins)[codes[place]]
        attributes[place] = replace(each, values=each.bin_names, bins=(), bin_names=())
    return replace(ratings, codes=codes, attributes=tuple(attributes))


def _loss(ratings: Ratings, codes: Ints, role: Role) -> float:
    """Each row is predicted from the others with its value: overall, per user and per item."""
    if ratings.implicit:
        return best_prior(codes, ratings.user if role is Role.ITEM_FEATURE else ratings.item)[1]
    left = ratings.value - ratings.value.mean()
    by_user, by_item = ([owner, codes] for owner in (ratings.user, ratings.item))
    for columns in ([ratings.user], [ratings.item], [codes], by_user, by_item):
        left = _unexplained(left, combined(columns, len(left)))
    return float((left**2).mean())


def _unexplained(values: Floats, group: Ints) -> Floats:
    others, count = sums(group, values)[group] - values, np.bincount(group)[group] - 1
    return min((values - others / (count + prior) for prior in _PRIORS), key=lambda left: (left**2).sum())
