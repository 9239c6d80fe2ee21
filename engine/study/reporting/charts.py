"""The study's charts. Each is a `Chart` once its data is bound."""

from typing import TYPE_CHECKING

from engine.base import messages
from engine.base.charts import Ink
from engine.base.messages import plural, tr
from engine.study.reporting import tables
from engine.study.results import Convergence, Levels, Outcome, Study
from engine.study.settings import METHODS, measure, title
from engine.text.wording import shortened

if TYPE_CHECKING:
    from matplotlib.figure import FigureBase

MOST_GRID_ROWS = 12


def errors_and_coverage(study: Study, figure: "FigureBase", ink: Ink) -> None:
    """The paper's bars and line, turned on their side so that the names can be read."""
    outcomes = study.outcomes
    places, errors = range(len(outcomes)), [outcome.score for outcome in outcomes]
    best = max(errors) if study.implicit else min(errors)
    bars, line = figure.subplots(1, 2, sharey=True, width_ratios=(5, 2))
    drawn = bars.barh(
        places, errors, 0.7, color=[ink.series[0] if o.name in METHODS else ink.border for o in outcomes]
    )
    texts = [messages.figure(error, ".3f") for error in errors]
    for label, error in zip(bars.bar_label(drawn, texts, padding=3, fontsize=8), errors, strict=True):
        label.set_fontweight("bold" if error == best else "normal")
    bars.set_yticks(places, [title(outcome.name) for outcome in outcomes])
    bars.set(
        xlim=(0, 1.4 * max(errors) or 1), ylim=(len(outcomes) - 0.4, -0.6), title=measure(study.implicit)
    )
    line.plot([100 * outcome.coverage for outcome in outcomes], places, "o-", color=ink.series[1], ms=4, lw=1)
    line.set_xticks((0, 100), ("0", "100 %"))
    line.set_xlim(-10, 110)
    line.set_title(tr("Coverage"), loc="right")
    line.grid(axis="x")
    for axes in (bars, line):
        axes.tick_params(axis="y", length=0, labelsize=8)


def convergence(state: Convergence, figure: "FigureBase", ink: Ink) -> None:
    def shown(loss: float) -> float:
        return 1 - loss if state.implicit else loss

    axes = figure.subplots()
    for curve in state.curves:
        name = plural(
            "{count:,} particle, {evaluations:,} scored",
            "{count:,} particles, {evaluations:,} scored",
            curve.particles,
            evaluations=curve.evaluations,
        )
        axes.plot([shown(loss) for loss in curve.rmse], drawstyle="steps-post", label=name, lw=1.5)
    if state.optimum is not None:
        axes.axhline(
            shown(state.optimum), color=ink.muted, ls="--", lw=1, label=tr("exhaustive optimum"), zorder=1
        )
    axes.set(xlabel=tr("Iteration"), ylabel=tr("Best validation {measure}", measure=measure(state.implicit)))
    axes.set(
        title=tr("{title}, fold {fold}", title=title(state.method), fold=state.fold + 1),
        xlim=(0, state.iterations),
    )
    axes.grid(axis="y")
    axes.legend(
        loc="lower right" if state.implicit else "upper right",
        fontsize=8,
        frameon=True,
        framealpha=0.85,
        edgecolor="none",
    )


def grid(outcome: Outcome, figure: "FigureBase", ink: Ink) -> None:
    """The attributes that cost most to drop; the more folds chose one, the deeper its colour."""
    axes, table = figure.subplots(), tables.grid(outcome)
    rows = table.rows[:MOST_GRID_ROWS]
    for y, (row, effect) in enumerate(zip(rows, outcome.ranked, strict=False)):
        for x, (text, share) in enumerate(zip(row[1:], outcome.shares(effect), strict=True)):
            colour = ink.series[2 if x == 3 else 0]
            axes.barh(
                y, 0.96, 0.92, x - 0.48, color=colour if share else ink.border, alpha=0.15 + 0.25 * share
            )
            axes.text(
                x, y, text, ha="center", va="center", fontsize=8, color=ink.text if share else ink.muted
            )
    axes.set_xticks(range(4), table.header[1:])
    axes.set_yticks(range(len(rows)), [shortened(row[0]) for row in rows])
    axes.set(xlim=(-0.5, 3.5), ylim=(len(rows) - 0.5, -0.5))
    axes.set_title(tr("{title}: folds that chose it, and the cost of dropping it", title=title(outcome.name)))
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    axes.spines[:].set_visible(False)


def levels(found: Levels, implicit: bool, figure: "FigureBase", ink: Ink) -> None:
    """A dot for each value, on the line of its interval. It has a colour if that lies clear of zero."""
    axes = figure.subplots()
    for y, effect in enumerate(level.effect for level in found.levels):
        colour = ink.series[2] if effect.low > 0 else ink.series[4] if effect.high < 0 else ink.muted
        axes.plot((effect.low, effect.high), (y, y), color=colour, lw=2)
        axes.plot(effect.value, y, "o", color=colour, ms=6)
    axes.axvline(0, color=ink.muted, lw=1)
    axes.set_yticks(range(len(found.levels)), [shortened(level.value) for level in found.levels])
    axes.set(title=shortened(found.attribute, 60), ylim=(len(found.levels) - 0.5, -0.5))
    axes.set_xlabel(tr("Gain in NDCG@10") if implicit else tr("Rating above the expected"))
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
