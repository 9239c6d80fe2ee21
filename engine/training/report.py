"""What a training tells: its loss as it goes, and at the end what it used and how well it predicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine.base.charts import Chart, Ink
from engine.base.messages import figure, plural, tr
from engine.orders.fit import HistoryFit

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FEW_ORDERS = 1000


@dataclass(frozen=True)
class LossPoint:
    """The `detail` of the progress reports that come while the net is fitted."""

    step: int
    training: float
    held_out: float


@dataclass(frozen=True)
class TrainingReport:
    """Errors are shares of wrong step-by-step predictions, from 0 to 1; None if no order was held out."""

    fit: HistoryFit
    held_out: int
    error: float | None
    popular_error: float | None
    net_weight: float
    dropped_conflicts: bool  # whether the cells that break rules were left out
    kept_orders: int  # those that the model file holds
    held_out_latest: bool = False  # rather than random ones
    half_life: float | None = None  # in days
    error_interval: tuple[float, float] | None = None  # at a confidence of 95 %
    popular_interval: tuple[float, float] | None = None
    beats_popular: bool | None = None  # by more than chance explains
    choices_needed: float | None = None  # on average, until all predictions for an order are right
    popular_choices_needed: float | None = None
    size_tolerances: Mapping[str, str] = field(default_factory=dict)  # see `Sizes.tolerances`

    def sentences(self) -> list[str]:
        found = self.fit.sentences()
        if self.fit.breaking:
            found.append(
                tr(
                    "The rule-breaking rows were learnt from less the cells in conflict: "
                    "that predicted better."
                )
                if self.dropped_conflicts
                else tr(
                    "The rule-breaking rows were learnt from as they are; suggestions obey the rules anyway."
                )
            )
        if self.kept_orders < self.fit.orders:
            found.append(
                tr(
                    "The model keeps a random {kept_orders:,} of the orders as its evidence.",
                    kept_orders=self.kept_orders,
                )
            )
        if self.half_life:
            found.append(
                plural(
                    "An order's weight halves with every {count:,} day of its age.",
                    "An order's weight halves with every {count:,} days of its age.",
                    round(self.half_life),
                )
            )
        elif self.held_out_latest:
            found.append(tr("There is no half-life: none predicted the latest orders clearly better."))
        return [*found, *self.findings()]

    def verdict(self) -> str:
        return " ".join(self.findings())

    def findings(self) -> list[str]:
        """How well the model predicts, and what would help if it is no better than "most popular"."""
        if self.error is None or self.popular_error is None:
            return [tr("There are too few orders to hold any out, so the model's error is not known.")]
        ours, popular = (
            share_text(self.error, self.error_interval),
            share_text(self.popular_error, self.popular_interval),
        )
        found = [
            plural(
                "On the latest {count:,} order, {ours} of the predictions were wrong; "
                'with "most popular", {popular}.',
                "On the latest {count:,} orders, {ours} of the predictions were wrong; "
                'with "most popular", {popular}.',
                self.held_out,
                ours=ours,
                popular=popular,
            )
            if self.held_out_latest
            else plural(
                "On {count:,} held-out order, {ours} of the predictions were wrong; "
                'with "most popular", {popular}.',
                "On {count:,} held-out orders, {ours} of the predictions were wrong; "
                'with "most popular", {popular}.',
                self.held_out,
                ours=ours,
                popular=popular,
            )
        ]
        if self.choices_needed is not None:
            found.append(
                tr(
                    "On average it took {ours:.1f} choices until all predictions for an order were right; "
                    'with "most popular", {popular:.1f}.',
                    ours=self.choices_needed,
                    popular=self.popular_choices_needed,
                )
            )
        found += size_sentences(self.size_tolerances)
        return found + (what_would_help(self.fit) if self.beats_popular is False else [])


def share_text(share: float, interval: tuple[float, float] | None) -> str:
    """As a percentage, with its interval."""
    if interval is None:
        return f"{figure(100 * share, '.1f')} %"
    low, high = interval
    return tr("{share:.1f} % ({low:.1f} to {high:.1f})", share=100 * share, low=100 * low, high=100 * high)


def size_sentences(tolerances: Mapping[str, str]) -> list[str]:
    """Says how sizes were scored, if there are any."""
    limits = "; ".join(f"{title} ± {tolerance}" for title, tolerance in tolerances.items())
    return [tr("A predicted size counts as right if it is close: {limits}.", limits=limits)] if limits else []


def what_would_help(fit: HistoryFit) -> list[str]:
    """For a model that is no better than "most popular": says so, and what its history lacks."""
    found = [tr('The model is no better than "most popular", as far as these orders can tell.')]
    if fit.orders < _FEW_ORDERS:
        found.append(
            tr(
                "More orders would help: with fewer than {count:,}, only strong patterns show.",
                count=_FEW_ORDERS,
            )
        )
    if not fit.customer_column:
        found.append(tr("A customer column would help if customers order alike each time."))
    if not fit.date_column:
        found.append(tr("A date column would help if demand has changed over time."))
    if fit.orders >= _FEW_ORDERS:
        found.append(
            tr(
                "The choices say little about each other. "
                "A variable for what drives them, such as the intended use, would help."
            )
        )
    return found


def loss_chart(points: Sequence[LossPoint]) -> Chart:
    shown = tuple(points)

    def draw(figure: "Figure", ink: Ink) -> None:
        axes = figure.subplots()
        steps = [point.step for point in shown]
        axes.plot(steps, [point.training for point in shown], label=tr("orders learnt from"))
        axes.plot(steps, [point.held_out for point in shown], "--", label=tr("held-out orders"))
        axes.set(xlabel=tr("training step"), ylabel="loss")
        axes.grid(axis="y")
        axes.legend()

    return draw
