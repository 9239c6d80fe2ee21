"""What a training shows: its loss as it goes, then the new model's error beside the others', and plots."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabBar, QWidget

from engine.base.charts import Chart
from engine.base.messages import figure, later, tr
from engine.base.progress import Report
from engine.training.report import LossPoint, loss_chart
from gui.controls import STRETCH, column, label, panel, row
from gui.plot import Plot

if TYPE_CHECKING:
    from engine.evaluating.candidate import Candidate

_LOSS = later("Loss")
_FIGURES = (later("New model"), later("Current model"), later("Most popular"))


class CandidateView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._points: list[LossPoint] = []
        self._charts: dict[str, Chart] = {}
        self.figures = {tr(name): label(role="figure") for name in _FIGURES}
        self.verdict = label(role="muted", wrap=True)
        boxes = (column(label(name, "muted"), shown, spacing=0) for name, shown in self.figures.items())
        heading = label(tr("Wrong predictions on orders held out of the training"), "heading")
        self._errors = panel(column(heading, row(*boxes, STRETCH, spacing=36), self.verdict, spacing=4), "")
        self.titles = QTabBar(drawBase=False, expanding=False)
        self.titles.setAccessibleName(tr("Plots"))
        self.titles.currentChanged.connect(self._draw)
        self.plot = Plot(tr("Training plot"), tr("The loss is drawn here while the model learns."))
        self.setLayout(column(self._errors, self.titles, self.plot))
        self.clear()

    def clear(self) -> None:
        self._points = []
        self._errors.hide()
        self._offer({})

    def follow(self, report: Report) -> None:
        if isinstance(report.detail, LossPoint):
            self._points.append(report.detail)
            self.plot.show_chart(loss_chart(self._points))

    def show_candidate(self, candidate: "Candidate") -> None:
        from engine.evaluating.charts import charts

        report, comparison = candidate.report, candidate.comparison
        errors = (
            (comparison.new_error, comparison.old_error, report.popular_error)
            if comparison
            else (report.error, None, report.popular_error)
        )
        for shown, error in zip(self.figures.values(), errors, strict=True):
            shown.setText("–" if error is None else figure(100 * error, ".1f") + " %")
        self.verdict.setText(
            " ".join([comparison.sentence(), *report.findings()[1:]]) if comparison else report.verdict()
        )
        self._errors.show()
        plots = charts(candidate.evaluation) if candidate.evaluation else {}
        self._offer({tr(_LOSS): loss_chart(self._points), **plots})

    def _offer(self, charts: dict[str, Chart]) -> None:
        self._charts = charts
        while self.titles.count():
            self.titles.removeTab(0)
        for title in charts:
            self.titles.addTab(title)
        self.titles.setVisible(len(charts) > 1)
        self._draw()

    def _draw(self) -> None:
        self.plot.show_chart(self._charts.get(self.titles.tabText(self.titles.currentIndex())))
