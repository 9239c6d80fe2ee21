"""What a training tells: its loss as it goes, and at the end what it used and how well it predicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.base.charts import Chart, Ink
from engine.base.messages import plural, tr
from engine.orders.fit import HistoryFit

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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
        return [*found, self.verdict()]

    def verdict(self) -> str:
        if self.error is None or self.popular_error is None:
            return tr("There are too few orders to hold any out, so the model's error is not known.")
        rough = " " + tr("With so few orders, both figures are rough.") if self.held_out < 30 else ""
        return plural(
            "On {count:,} held-out order, {error:.1f} % of the predictions were wrong; with "
            '"most popular", {popular_error:.1f} %.{rough}',
            "On {count:,} held-out orders, {error:.1f} % of the predictions were wrong; with "
            '"most popular", {popular_error:.1f} %.{rough}',
            self.held_out,
            error=100 * self.error,
            popular_error=100 * self.popular_error,
            rough=rough,
        )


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
