"""The ranking measures: how near the top of a list of items the one that the user chose stands."""

import numpy as np
from numpy.typing import NDArray

from engine.study.arrays import Flags, Floats, Ints
from engine.study.ratings import Ratings
from engine.study.settings import Role

TOP = 10
_REPEATED_SHARE = 0.1


def places(scores: NDArray[np.floating], chosen: Ints, offered: Flags) -> Floats:
    """For each row of scores, the chosen column's place among those offered, from 1.

    Ties fall by lot. A column that is not offered comes after all the columns, and outside the top.
    """
    rows = np.arange(len(chosen))
    own = scores[rows, chosen][:, None]
    above, tied = (np.count_nonzero(flags & offered, axis=1) for flags in (scores > own, scores == own))
    place = 1 + above + np.floor(tied * np.random.default_rng(0).random(len(chosen)))
    return np.where(offered[rows, chosen], place, 1 + max(TOP, scores.shape[1]))


def ndcg(place: Floats) -> Floats:
    """Each row has one relevant item, so the ideal list gains exactly 1."""
    return np.where(place <= TOP, 1 / np.log2(1 + place), 0)


def recall(place: Floats) -> Floats:
    return (place <= TOP).astype(float)


def users_return(known: Ratings) -> bool:
    """Whether users come back to items. If they do not, a list leaves out the items that its user has had."""
    return bool((np.bincount(known.pair)[known.pair] > 1).mean() >= _REPEATED_SHARE)


def lists_for(known: Ratings, liked: Ratings, length: int, rng: np.random.Generator) -> tuple[Ratings, Flags]:
    """For each liked row: the row itself, and then other known items as its user would meet them there.

    Also flags, as liked rows × places in the list, the items that are on offer.
    """
    items, first = np.unique(known.item, return_index=True)
    drawn = np.array([first[rng.permutation(len(items))[: length - 1]] for _ in range(len(liked))])
    width = 1 + drawn.shape[1]
    lists = liked[np.repeat(np.arange(len(liked)), width)]
    others = np.flatnonzero(np.arange(len(lists)) % width)
    lists.item[others] = known.item[drawn.ravel()]
    for place in np.flatnonzero(known.having(Role.ITEM_FEATURE)):
        lists.codes[place, others] = known.codes[place, drawn.ravel()]
    offered = lists.item != np.repeat(liked.item, width)
    offered[::width] = True
    if not users_return(known):
        offered &= ~np.isin(lists.user * known.items + lists.item, known.user * known.items + known.item)
    return lists, offered.reshape(-1, width)
