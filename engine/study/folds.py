"""Which rows are held out: folds for testing, and validation rows within the training folds."""

from dataclasses import dataclass

import numpy as np

from engine.study.arrays import Flags, Ints
from engine.study.ratings import Ratings, side_by_side
from engine.study.settings import Split

_VALIDATION_PARTS = 5


@dataclass(frozen=True)
class Holdout:
    """Rows to learn from, and rows to predict."""

    known: Ratings
    held: Ratings

    def transposed(self) -> "Holdout":
        return Holdout(self.known.transposed(), self.held.transposed())


def deal(ratings: Ratings, count: int, split: Split, rng: np.random.Generator) -> Ints:
    """Each row's fold. Every user's rows, or pairs, are shuffled and dealt round the folds in turn."""
    unit = ratings.pair if split is Split.PAIRS else np.arange(len(ratings))
    owner = np.zeros(unit.max() + 1, np.int64)
    owner[unit] = rng.permutation(ratings.users)[ratings.user]
    fold = np.empty_like(owner)
    fold[np.argsort(owner + rng.random(len(owner)))] = np.arange(len(owner)) % count
    return fold[unit]


def sample_of_users(ratings: Ratings, most: int, rng: np.random.Generator) -> Flags:
    """Flags users, drawn at random until they have `most` rows between them."""
    order = rng.permutation(ratings.users)
    sizes = np.bincount(ratings.user, minlength=ratings.users)[order]
    drawn = np.zeros(ratings.users, bool)
    drawn[order[np.cumsum(sizes) - sizes < most]] = True
    return drawn


def latest(ratings: Ratings) -> Flags:
    """Flags about the latest fifth of the rows. Those of one moment stay together; undated ones are early."""
    assert ratings.time is not None
    time = np.nan_to_num(ratings.time, nan=-np.inf)
    moments = np.unique(time)
    cut = np.sort(time)[len(time) - max(1, len(time) // _VALIDATION_PARTS)]
    return np.asarray(time >= max(cut, moments[1]) if len(moments) > 1 else np.zeros(len(time), bool))


def validation_parts(training: Ratings, split: Split, wanted: int, rng: np.random.Generator) -> list[Holdout]:
    """Holds out a fifth of the training rows; in a small file, further fifths, up to `wanted` rows."""
    if split is Split.TIME and (late := latest(training)).any():
        return [Holdout(training[~late], training[late])]
    part = deal(training, _VALIDATION_PARTS, split, rng)
    parts = range(min(int(part.max()) + 1, max(1, wanted * _VALIDATION_PARTS // len(training))))
    return [Holdout(training[part != n], training[part == n]) for n in parts]


def validation(training: Ratings, split: Split, wanted: int, rng: np.random.Generator) -> Holdout:
    """The validation parts side by side."""
    parts = validation_parts(training, split, wanted, rng)
    return Holdout(side_by_side([part.known for part in parts]), side_by_side([part.held for part in parts]))
