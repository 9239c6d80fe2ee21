"""What an evaluation finds, as plain data. Shares run from 0 to 1."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.base.messages import later
from engine.orders.fit import HistoryFit

OURS, DECODED = "kitwright", "decoded"
METHODS = {
    "popular": later("Most popular"),
    "case_based": later("Case-based, k = 1"),
    "neighbours": later("Weighted neighbours"),
    "basic_net": later("Paper's basic net"),
    "semantic_net": later("Paper's net, semantic term"),
    "plain_net": later("Kitwright's net, no semantic term"),
    "net": later("Kitwright's net"),
    OURS: later("Kitwright, before the rules"),
}
TITLES = {**METHODS, DECODED: later("Kitwright's suggestions")}
REQUIREMENTS = {
    "usual": later("Usual requirements"),
    "basic_first": later("Basic variables first"),
    "unusual": later("Unusual requirements"),
}


@dataclass(frozen=True)
class CurvePoint:
    known: int
    cases: int
    quality: float  # the share of predicted values that are right
    consistency: float  # the share of them that the rules allow, each alone, with the known values
    valid: float  # the share of cases in which they are all allowed together


@dataclass(frozen=True)
class CalibrationBin:
    confidence: float
    accuracy: float
    predictions: int


@dataclass(frozen=True)
class StepScore:
    error: float
    by_known: Mapping[int, float]
    calibration_error: float
    calibration: tuple[CalibrationBin, ...]
    interval: tuple[float, float]  # of the error, at a confidence of 95 %
    choices_needed: float | None = None  # on average, until all predictions for an order are right


@dataclass(frozen=True)
class Assessment:
    product: str
    seed: int
    fit: HistoryFit
    training_orders: int
    test_orders: int
    has_rules: bool
    oracle: StepScore
    steps: Mapping[str, StepScore]  # by method
    curves: Mapping[str, Mapping[str, tuple[CurvePoint, ...]]]  # by kind of requirements, then by method
    tested_on_latest: bool = False
    half_life: float | None = None  # in days
    beats_popular: bool | None = None  # whether Kitwright does, by more than chance; None if it did not run
    size_tolerances: Mapping[str, str] = field(default_factory=dict)  # see `Sizes.tolerances`

    def excess(self, method: str) -> float:
        return self.steps[method].error - self.oracle.error
