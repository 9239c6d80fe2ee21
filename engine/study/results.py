"""What a study found, as plain data that can be saved."""

from dataclasses import dataclass

from engine.base.files import shipped
from engine.study.settings import ColumnRole, Role, Search, Settings
from engine.tables.options import TableOptions

EXAMPLE_FILE = shipped("resources", "synthetic-food-ratings.csv").resolve()


@dataclass(frozen=True)
class Interval:
    """A difference in RMSE, with its confidence interval."""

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


@dataclass(frozen=True)
class Curve:
    particles: int
    rmse: tuple[float, ...]  # the least so far on validation rows, from iteration 0
    evaluations: int


@dataclass(frozen=True)
class Convergence:
    method: str
    fold: int
    curves: tuple[Curve, ...]
    optimum: float | None  # known after an exhaustive search
    iterations: int


@dataclass(frozen=True)
class Effect:
    """What one attribute does for one method. A cost is the rise in test RMSE when it is dropped."""

    attribute: str
    role: Role
    chosen: tuple[int | None, int | None, int | None]  # by how many folds; None where it may not stand
    costs: tuple[Interval, Interval, Interval]
    cost: Interval  # of dropping it from every component
    matters: bool


@dataclass(frozen=True)
class Outcome:
    """One method's scores on the test rows."""

    name: str
    rmse: float
    mae: float
    coverage: float
    against_mean: Interval
    against_cf: Interval
    search: Search | None = None
    choices: tuple[Choice, ...] = ()
    effects: tuple[Effect, ...] = ()
    convergence: Convergence | None = None  # of the first fold

    @property
    def ranked(self) -> list[Effect]:
        """The attributes that cost most to drop come first, and the unused ones last."""
        return sorted(self.effects, key=lambda e: (not e.matters, not any(e.chosen), -e.cost.value))

    def shares(self, effect: Effect) -> tuple[float, ...]:
        """How strongly to colour an attribute's row of the grid: each component, and then anywhere."""
        return (*((times or 0) / max(1, len(self.choices)) for times in effect.chosen), float(effect.matters))


@dataclass(frozen=True)
class Verdict:
    context_helps: bool
    headline: str
    detail: str
    method: str  # the one that the sentence is about
    rival: str = ""  # the best method that uses no context
    difference: Interval | None = None

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.detail}"


@dataclass(frozen=True)
class Source:
    """Where the ratings are. A study holds none of them."""

    file: str
    digest: str = ""
    sheet: str = ""
    encoding: str = ""
    test_file: str = ""
    header_row: int | None = None
    decimal_mark: str = ""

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

    def outcome(self, name: str) -> Outcome:
        return {outcome.name: outcome for outcome in self.outcomes}[name]

    @property
    def explained(self) -> list[Outcome]:
        """The methods that have a grid of attributes, that of the verdict first."""
        found = [outcome for outcome in self.outcomes if outcome.effects]
        return sorted(found, key=lambda outcome: outcome.name != self.verdict.method)
