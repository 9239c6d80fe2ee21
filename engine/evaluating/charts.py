"""An evaluation's figures, for the report and for the window."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from engine.base.charts import Chart, Ink
from engine.base.messages import later, tr
from engine.evaluating.results import DECODED, OURS, REQUIREMENTS, TITLES, Assessment

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# A colour for each family; dashes for its member that knows less of the rules.
_LOOKS = {
    "popular": (5, ":", ""),
    "case_based": (1, "--", "^"),
    "neighbours": (1, "-", "^"),
    "basic_net": (3, "--", "s"),
    "semantic_net": (3, "-", "s"),
    "plain_net": (2, "--", "D"),
    "net": (2, "-", "D"),
    OURS: (0, "--", "o"),
    DECODED: (0, "-", "o"),
}
_FEWEST_IN_BIN = 20


def charts(evaluation: Assessment) -> dict[str, Chart]:
    """By title."""
    found = {}
    if evaluation.curves:
        found[later("Prediction quality")] = _curves(
            evaluation, "quality", tr("predicted values that are right, %")
        )
    if evaluation.curves and evaluation.has_rules:
        found[later("Consistency")] = _curves(
            evaluation, "consistency", tr("predicted values that are allowed, %")
        )
    return found | {tr("Step-by-step error"): _steps(evaluation), tr("Calibration"): _calibration(evaluation)}


def _line(
    axes: "Axes", ink: Ink, method: str, xs: Sequence[float], ys: Sequence[float], **style: Any
) -> None:
    colour, dashes, marker = _LOOKS[method]
    style = {"marker": marker, "markersize": 3, "linewidth": 2 if colour == 0 else 1.2, **style}
    axes.plot(
        xs, 100 * np.array(ys), linestyle=dashes, color=ink.series[colour], label=tr(TITLES[method]), **style
    )


def _finish(figure: "Figure", axes: "Axes") -> None:
    for panel in figure.axes:
        panel.grid(axis="y")
        panel.locator_params(axis="x", integer=True)
    columns = 3 if figure.get_figwidth() > 7 else 2
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=columns, handlelength=3
    )


def _curves(evaluation: Assessment, measure: str, meaning: str) -> Chart:
    def draw(figure: "Figure", ink: Ink) -> None:
        panels = figure.subplots(1, len(evaluation.curves), squeeze=False)[0]
        for axes, (kind, by_method) in zip(panels, evaluation.curves.items(), strict=True):
            for method, points in by_method.items():
                # "Most popular" is far below the rest, and would squeeze them into one line.
                if method != "popular" or len(by_method) <= 3:
                    _line(axes, ink, method, [p.known for p in points], [getattr(p, measure) for p in points])
            axes.set(title=tr(REQUIREMENTS[kind]), xlabel=tr("known variables"))
        panels[0].set_ylabel(meaning)
        _finish(figure, panels[0])

    return draw


def _steps(evaluation: Assessment) -> Chart:
    def smoothed(by_known: Any) -> tuple[list[float], list[float]]:
        parts = np.array_split(np.array(list(by_known.items())), min(len(by_known), 15))
        return [part[:, 0].mean() for part in parts], [part[:, 1].mean() for part in parts]

    def draw(figure: "Figure", ink: Ink) -> None:
        axes = figure.subplots()
        for method, result in evaluation.steps.items():
            _line(axes, ink, method, *smoothed(result.by_known))
        known, errors = smoothed(evaluation.oracle.by_known)
        axes.plot(known, 100 * np.array(errors), color=ink.text, linewidth=1, label=tr("Oracle"))
        axes.set(
            xlabel=tr("known variables"),
            ylabel=tr("wrong predictions of the next variable, %"),
            ylim=(0, None),
        )
        _finish(figure, axes)

    return draw


def _calibration(evaluation: Assessment) -> Chart:
    def draw(figure: "Figure", ink: Ink) -> None:
        axes = figure.subplots()
        axes.plot([0, 100], [0, 100], color=ink.border, label=tr("Perfect"))
        for method, result in evaluation.steps.items():
            bins = [b for b in result.calibration if b.predictions >= _FEWEST_IN_BIN]
            _line(axes, ink, method, [100 * b.confidence for b in bins], [b.accuracy for b in bins])
        axes.set(xlabel=tr("stated probability, %"), ylabel=tr("predictions that are right, %"))
        _finish(figure, axes)

    return draw
