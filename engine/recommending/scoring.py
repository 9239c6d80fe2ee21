"""The step-by-step protocol of Fargier, Gimenez and Mengin (2020).

Take a held-out order and a random sequence of its variables. At each step, predict the next variable from
the true values so far, with no rules applied. Given `sizes`, a size that is similar to the true one is right.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from engine.base.progress import UNWATCHED, Progress
from engine.orders.orders import MISSING, NOBODY, Floats, Orders, Positions
from engine.recommending.predictor import Predictor, likeliest
from engine.recommending.sizes import Sizes

_MOST_STEPS = 128  # of one order; wider orders are sampled
_MOST_CORRECTED, _MOST_CORRECTED_CELLS = 200, 10_000


@dataclass(frozen=True, eq=False)
class Trial:
    sequence: Positions
    steps: NDArray[np.intp]  # those that are scored
    order: int = 0  # a number that all trials of one order share
    customer: int = NOBODY
    sizes: Sizes | None = None

    @property
    def answers(self) -> Positions:
        return self.sequence[self.steps]

    def are_right(self, guesses: Positions, answers: Positions) -> NDArray[np.bool_]:
        return self.sizes.are_similar(guesses, answers) if self.sizes else np.asarray(guesses == answers)

    def confidence(self, probabilities: Floats, guesses: Positions) -> Floats:
        """The stated chance that each guess is right."""
        if not (self.sizes and self.sizes.is_made_to_measure):
            return probabilities[guesses]
        running = np.append(0, probabilities.cumsum())
        return np.asarray(running[self.sizes.high[guesses]] - running[self.sizes.low[guesses]])


@dataclass(frozen=True, eq=False)
class Outcomes:
    """An entry for each step of each trial."""

    known: NDArray[np.intp]
    right: NDArray[np.bool_]
    confidence: Floats
    order: NDArray[np.intp]

    @classmethod
    def joined(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))

    @property
    def error(self) -> float:
        return float(1 - self.right.mean())

    @property
    def interval(self) -> tuple[float, float]:
        """Holds the error on further orders like these, with a confidence of 95 %."""
        # The rule of three: no wrong prediction among a few orders does not prove that there will be none.
        least = 3 / len(np.unique(self.order)) if self.error in (0, 1) else 0
        margin = max(margin_of(1.0 - self.right, self.order), least)
        return max(0.0, self.error - margin), min(1.0, self.error + margin)

    def beats(self, other: "Outcomes") -> bool:
        """Whether it is right more often than chance explains. Both must come from the same trials."""
        ours, theirs = (np.argsort(each.order, kind="stable") for each in (self, other))
        gains = 1.0 * self.right[ours] - other.right[theirs]
        return bool(gains.mean() > margin_of(gains, self.order[ours]))


def margin_of(figures: Floats, orders: NDArray[np.intp]) -> float:
    """Half the 95 % interval of a mean. The figures of one order go together, so orders are the sample."""
    from scipy.special import stdtrit

    sums = np.bincount(np.unique(orders, return_inverse=True)[1], figures - figures.mean())
    if len(sums) < 2:
        return np.inf
    return float(stdtrit(len(sums) - 1, 0.975) * np.sqrt(len(sums)) * sums.std(ddof=1) / len(figures))


def trials(
    orders: Orders, rng: np.random.Generator, least: int = 0, most: int = 2000, sizes: Sizes | None = None
) -> list[Trial]:
    """One for each order. Few orders are each tried in several sequences; of many, a sample is tried."""
    if orders.total > most:
        rows = rng.choice(len(orders), most, p=orders.counts / orders.total)
    else:
        rows = np.repeat(np.arange(len(orders)), orders.counts)
    numbers = np.tile(np.arange(len(rows)), max(1, least // max(len(rows), 1)))
    sequences = (rng.permutation(row[row != MISSING]).astype(np.intp) for row in orders.cells[rows[numbers]])
    each = zip(sequences, numbers.tolist(), orders.customer_keys[rows[numbers]].tolist(), strict=True)
    return [
        Trial(s, np.sort(rng.permutation(len(s))[:_MOST_STEPS]), n, who, sizes)
        for s, n, who in each
        if len(s)
    ]


def score(predictor: Predictor, tried: list[Trial], progress: Progress = UNWATCHED) -> Outcomes:
    layout, right, confidence = predictor.layout, [], []
    for trial in tried:
        progress.check()
        probabilities = predictor.for_customer(trial.customer).along(trial.sequence, trial.steps)
        guesses = likeliest(layout, probabilities)[layout.owners[trial.answers]]
        right.append(trial.are_right(guesses, trial.answers))
        confidence.append(trial.confidence(probabilities, guesses))
    known = np.concatenate([trial.steps for trial in tried])
    order = np.concatenate([np.full(len(trial.steps), trial.order) for trial in tried])
    return Outcomes(known, np.concatenate(right), np.concatenate(confidence), order)


def choices_needed(predictor: Predictor, tried: list[Trial], progress: Progress = UNWATCHED) -> float:
    """How many choices it takes, on average, until all predictions for an order are right.

    A salesperson reads down the form and corrects the first wrong value, and all others are predicted anew.
    """
    layout, distinct = predictor.layout, list({trial.order: trial for trial in tried}.values())
    most = int(np.clip(_MOST_CORRECTED_CELLS // len(layout.names), 5, _MOST_CORRECTED))
    needed = []
    for trial in distinct[:: -(-len(distinct) // most)]:
        personal, wanted = predictor.for_customer(trial.customer), np.sort(trial.sequence)
        chosen = np.zeros(len(wanted), bool)
        while True:
            progress.check()
            guesses = likeliest(layout, personal.distribution(wanted[chosen]))[layout.owners[wanted]]
            if not (wrong := ~trial.are_right(guesses, wanted) & ~chosen).any():
                break
            chosen[wrong.argmax()] = True
        needed.append(chosen.sum())
    return float(np.mean(needed))
