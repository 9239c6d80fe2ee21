"""What a study found, as plain data that can be saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from engine.base.files import shipped
from engine.study.settings import ColumnRole, Role, Search, Settings, components
from engine.tables.options import TableOptions

if TYPE_CHECKING:
    from engine.study.arrays import Floats

SHUFFLED = "shuffled"
"""Names the rival that is a method itself, with its contexts shuffled."""
CLUES = 14
CORRECTION_SIZE = 3 * CLUES + CLUES * (CLUES + 1) // 2 + 2
"""How many clues the latent model's second stage has, and how many numbers describe it."""
EXAMPLE_FILE = shipped("resources", "synthetic-food-ratings.csv").resolve()


@dataclass(frozen=True)
class Interval:
    """A difference, with its confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Choice:
    """What one fold's search chose."""

    weights: tuple[tuple[float, ...], ...]  # components × attributes; ones and zeros except in DCW
    thresholds: tuple[float, float, float] = (1, 1, 1)
    penalties: tuple[float, ...] = ()  # of the latent model's terms
    factors: tuple[float, ...] = ()  # where factors help: the penalties of users, of items and of the factors
    mixture: tuple[float, ...] = ()  # for implicit feedback: the share of each part of the mix
    correction: tuple[float, ...] = ()  # where it helps: the coefficients of the latent model's second stage

    @property
    def array(self) -> "Floats":
        import numpy as np  # the window shows before NumPy is imported

        return np.array(self.weights)

    @property
    def used(self) -> list[int]:
        """The places of the attributes that stand in some component."""
        return [place for place, column in enumerate(zip(*self.weights, strict=True)) if any(column)]

    def weighted(self, weights: "Floats") -> "Choice":
        return replace(self, weights=tuple(map(tuple, weights.tolist())))

    def among(self, places: Sequence[int], kept: Sequence[bool]) -> "Choice":
        """For ratings whose attributes are those at `places`. Those that are not `kept` get no weight."""
        count = len(self.weights[0])
        plain = self.penalties[: len(self.penalties) - 3 * count]
        own = (self.penalties[len(plain) + c * count + p] for c in range(3) for p in places if self.penalties)
        weights = tuple(tuple(row[p] * k for p, k in zip(places, kept, strict=True)) for row in self.weights)
        return replace(self, weights=weights, penalties=(*plain, *own))


@dataclass(frozen=True)
class Curve:
    particles: int
    rmse: tuple[float, ...]  # the least so far on validation rows, from iteration 0; of events, 1 − NDCG
    evaluations: int


@dataclass(frozen=True)
class Convergence:
    method: str
    fold: int
    curves: tuple[Curve, ...]
    optimum: float | None  # known after an exhaustive search
    iterations: int
    implicit: bool = False


@dataclass(frozen=True)
class Effect:
    """What one attribute does for one method. A cost is how much worse the test score is without it."""

    attribute: str
    role: Role
    chosen: tuple[int | None, int | None, int | None]  # by how many folds; None where it may not stand
    costs: tuple[Interval, Interval, Interval]
    cost: Interval  # of dropping it from every component
    matters: bool
    shuffled: Interval | None = None  # the cost of shuffling it, widened for all attributes and methods


@dataclass(frozen=True)
class Level:
    """How far ratings with one value lie above those expected; of events, how much the NDCG gains there."""

    value: str
    rows: int
    effect: Interval


@dataclass(frozen=True)
class Levels:
    attribute: str
    levels: tuple[Level, ...]


@dataclass(frozen=True)
class Scores:
    """Implicit feedback has no errors, and ratings of which none is liked have no ranking."""

    rmse: float | None
    mae: float | None
    coverage: float
    ndcg: float | None
    recall: float | None


@dataclass(frozen=True)
class Outcome:
    """One method's scores on the test rows."""

    name: str
    rmse: float | None
    mae: float | None
    coverage: float
    against_mean: Interval  # for implicit feedback, against the most popular
    against_cf: Interval
    search: Search | None = None
    choices: tuple[Choice, ...] = ()
    effects: tuple[Effect, ...] = ()
    convergence: Convergence | None = None  # of the first fold
    ndcg: float | None = None
    recall: float | None = None
    by_fold: tuple[Scores, ...] = ()

    @property
    def implicit(self) -> bool:
        return self.rmse is None

    @property
    def score(self) -> float:
        """In the measure by which the study judges."""
        return (self.ndcg if self.implicit else self.rmse) or 0.0

    @property
    def components(self) -> tuple[str, str, str]:
        return components(self.name, self.implicit)

    @property
    def ranked(self) -> list[Effect]:
        """The attributes that cost most to drop come first, and the unused ones last."""
        return sorted(self.effects, key=lambda e: (not e.matters, not any(e.chosen), -e.cost.value))

    def shares(self, effect: Effect) -> tuple[float, ...]:
        """How strongly to colour an attribute's row of the grid: each component, and then anywhere."""
        return (*((times or 0) / max(1, len(self.choices)) for times in effect.chosen), float(effect.matters))


class Finding(StrEnum):
    HELPS = "helps"
    NO_HELP = "no help"
    INCONCLUSIVE = "inconclusive"


@dataclass(frozen=True)
class Verdict:
    context_helps: bool
    headline: str
    detail: str
    method: str  # the one that the sentence is about
    rival: str = ""  # the one that it is set against
    difference: Interval | None = None
    outcome: Finding = Finding.INCONCLUSIVE

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.detail}"


@dataclass(frozen=True)
class Source:
    """Where the ratings are, and how to read them. A study holds none of them."""

    file: str
    digest: str = ""
    sheet: str = ""
    encoding: str = ""
    test_file: str = ""
    header_row: int | None = None
    decimal_mark: str = ""
    implicit: bool = False  # the rows are events, and the rating column, if any, counts them
    missing: tuple[str, ...] = ()  # further values that mean so; "" says that none is in doubt
    user_file: str = ""
    item_file: str = ""

    @property
    def files(self) -> dict[str, str]:
        """Those that are named, by their field."""
        names = ("file", "test_file", "user_file", "item_file")
        return {name: getattr(self, name) for name in names if getattr(self, name)}

    def relocated(self, moved: Callable[[str], str]) -> "Source":
        changes: dict[str, Any] = {name: moved(file) for name, file in self.files.items()}
        return replace(self, **changes)

    @classmethod
    def of(cls, file: str, options: TableOptions, test_file: str = "") -> "Source":
        return cls(
            file, "", options.sheet, options.encoding, test_file, options.header_row, options.decimal_mark
        )

    @property
    def options(self) -> TableOptions:
        return TableOptions(self.sheet, self.encoding, self.header_row, self.decimal_mark)


@dataclass(frozen=True)
class Study:
    source: Source
    roles: tuple[ColumnRole, ...]
    settings: Settings
    ratings: int
    users: int
    items: int
    skipped: int
    scored: int
    folds: int  # those that were scored
    stopped: bool
    relaxations: int
    outcomes: tuple[Outcome, ...]
    verdict: Verdict
    notes: tuple[str, ...]  # on reading the file
    cautions: tuple[str, ...]  # on reading the results
    values: tuple[Levels, ...] = ()  # of the attributes that matter

    @property
    def implicit(self) -> bool:
        return self.outcomes[0].implicit

    def outcome(self, name: str) -> Outcome:
        return {outcome.name: outcome for outcome in self.outcomes}[name]

    @property
    def explained(self) -> list[Outcome]:
        """The methods that have a grid of attributes, that of the verdict first."""
        found = [outcome for outcome in self.outcomes if outcome.effects]
        return sorted(found, key=lambda outcome: outcome.name != self.verdict.method)
