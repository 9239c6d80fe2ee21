"""The step-by-step protocol of Fargier, Gimenez and Mengin (2020).

Take a held-out order and a random sequence of its variables. At each step, predict the next variable from
the true values so far, with no rules applied.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.base.progress import UNWATCHED, Progress
from engine.orders.orders import MISSING, Floats, Orders, Positions
from engine.recommending.predictor import Predictor, likeliest

_MOST_STEPS = 128  # of one order; wider orders are sampled


@dataclass(frozen=True, eq=False)
class Trial:
    sequence: Positions
    steps: NDArray[np.intp]  # those that are scored

    @property
    def answers(self) -> Positions:
        return self.sequence[self.steps]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """An entry for each step of each trial."""

    known: NDArray[np.intp]
    right: NDArray[np.bool_]
    confidence: Floats

    @property
    def error(self) -> float:
        return float(1 - self.right.mean())


def trials(orders: Orders, rng: np.random.Generator, least: int = 0, most: int = 2000) -> list[Trial]:
    """One for each order. Few orders are each tried in several sequences; of many, a sample is tried."""
    if orders.total > most:
        rows = rng.choice(len(orders), most, p=orders.counts / orders.total)
    else:
        rows = np.tile(
            np.repeat(np.arange(len(orders)), orders.counts), max(1, least // max(orders.total, 1))
        )
    sequences = (rng.permutation(row[row != MISSING]).astype(np.intp) for row in orders.cells[rows])
    return [Trial(s, np.sort(rng.permutation(len(s))[:_MOST_STEPS])) for s in sequences if len(s)]


def score(predictor: Predictor, tried: list[Trial], progress: Progress = UNWATCHED) -> Outcomes:
    layout, right, confidence = predictor.layout, [], []
    for trial in tried:
        progress.check()
        probabilities = predictor.along(trial.sequence, trial.steps)
        guesses = likeliest(layout, probabilities)[layout.owners[trial.answers]]
        right.append(guesses == trial.answers)
        confidence.append(probabilities[guesses])
    known = np.concatenate([trial.steps for trial in tried])
    return Outcomes(known, np.concatenate(right), np.concatenate(confidence))
