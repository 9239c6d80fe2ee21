"""The step-by-step error, its oracle, and calibration."""

import numpy as np
from numpy.typing import NDArray

from engine.evaluating.results import CalibrationBin, StepScore
from engine.orders.orders import Floats, Orders, Positions
from engine.recommending.order_counts import OrderCounts
from engine.recommending.predictor import Predictor, normalised
from engine.recommending.scoring import Outcomes

_BINS = 10


class Oracle(Predictor):
    """The commonest value among matching orders. It has the test orders too, so it is no honest method."""

    def __init__(self, everything: Orders) -> None:
        super().__init__(everything.layout)
        self._tally = OrderCounts(everything, everything.counts)

    def distribution(self, known: Positions) -> Floats:
        return normalised(self.layout, self._tally.matching(known) + 1e-9)

    def along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        return normalised(self.layout, self._tally.along(sequence, steps) + 1e-9)


def summarised(outcomes: Outcomes, choices_needed: float | None = None) -> StepScore:
    """The calibration error is the mean gap between stated and real chance, over ten bins of equal width."""
    steps, kinds = np.unique(outcomes.known, return_inverse=True)
    errors = np.bincount(kinds, ~outcomes.right) / np.bincount(kinds)
    places = np.minimum(outcomes.confidence * _BINS, _BINS - 1).astype(int)
    bins = tuple(
        CalibrationBin(float(outcomes.confidence[m].mean()), float(outcomes.right[m].mean()), int(m.sum()))
        for m in (places == place for place in np.unique(places))
    )
    gap = sum(abs(b.confidence - b.accuracy) * b.predictions for b in bins) / len(places)
    by_known = dict(zip(steps.tolist(), errors.tolist(), strict=True))
    return StepScore(outcomes.error, by_known, gap, bins, outcomes.interval, choices_needed)
