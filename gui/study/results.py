"""The results at a glance: the verdict, the errors, the grid of attributes, and the swarms."""

from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from engine.base.messages import tr
from engine.base.pages import TextTable
from engine.study.reporting import charts, tables
from engine.study.results import Convergence, Outcome, Study
from engine.study.settings import measure, title
from gui import theme
from gui.controls import STRETCH, Button, column, label, panel, row, tip
from gui.plot import Plot
from gui.study.tableview import TableView

_SHARE = Qt.ItemDataRole.UserRole
_ANYWHERE = 4


class _Tile(QStyledItemDelegate):
    """A cell of the grid: the more folds chose the attribute, the deeper its colour."""

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        colours, share = theme.current.colours, index.data(_SHARE)
        if share is None:
            super().paint(painter, option, index)
            return
        fill = QColor(
            (colours.good if index.column() == _ANYWHERE else colours.accent) if share else colours.border
        )
        fill.setAlphaF(0.16 + 0.2 * share)
        tile = QRectF(option.rect).adjusted(2, 2, -2, -2)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        selected = option.state & QStyle.StateFlag.State_Selected
        painter.setPen(QColor(colours.accent) if selected else QColor(Qt.GlobalColor.transparent))
        painter.setBrush(fill)
        painter.drawRoundedRect(tile, 5, 5)
        painter.setPen(QColor(colours.text if share else colours.muted))
        font = painter.font()
        font.setPixelSize(11)
        painter.setFont(font)
        text = index.data()
        if painter.fontMetrics().size(0, text).width() > tile.width() - 4:
            text = text.replace(" ± ", "\n± ")
        painter.drawText(tile, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()


class ResultsView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.verdict, self._evidence = label(wrap=True), label(role="muted", wrap=True)
        self.verdict.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.headline = label(role="title")
        self.errors = Plot(tr("Score and coverage of each method"))
        self.curves = Plot(tr("Convergence of the swarms"), tr("No swarm to show."))
        self.method = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.method.setAccessibleName(tr("Method to explain"))
        self.method.currentIndexChanged.connect(self._explain)
        self.grid = TableView(tr("Attributes against components"))
        self.grid.setItemDelegate(_Tile(self))
        self.grid.verticalHeader().setDefaultSectionSize(52)
        self.grid.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self._outcomes: list[Outcome] = []
        self._live: Convergence | None = None
        # Drawing competes with the search for the interpreter, so live curves are drawn at a walking pace.
        self._pace = QTimer(self, singleShot=True, interval=350)
        self._pace.timeout.connect(lambda: self._show_curves(self._live))
        heading = row(label(tr("Where each attribute helps"), "heading"), STRETCH, self.method)
        explained = column(heading, self.grid, label(tr(tables.GRID_CAPTION), "muted", wrap=True), margin=12)
        self._finished = panel(column(self.errors, margin=8)), panel(explained)
        self._curves_card = panel(column(self.curves, margin=8))
        cards = row(*self._finished, self._curves_card)
        for place, share in enumerate((31, 46, 23)):
            cards.setStretch(place, share)
        layout = column(
            panel(column(self.headline, self.verdict, self._evidence, spacing=3, margin=12)), cards
        )
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def begin(self) -> None:
        self._show(tr("Running the study…"), "", tr("Cancel keeps the best so far."), [])
        self.errors.show_chart(None)
        self._curves_card.show()
        for card in self._finished:
            card.hide()

    def follow(self, state: Convergence) -> None:
        """Folds run side by side; this stays with one search until it ends."""
        live = self._live
        ended = live is None or len(live.curves[0].rmse) > live.iterations
        if ended or (live and (live.method, live.fold) == (state.method, state.fold)):
            self._live = state
            if not self._pace.isActive():
                self._pace.start()

    def show_study(self, study: Study) -> None:
        verdict = study.verdict
        evidence = f"{tables.evidence(study)} {' '.join(study.cautions)}".strip()
        self._show(verdict.headline, verdict.detail, evidence, study.explained)
        self.errors.show_chart(partial(charts.errors_and_coverage, study))
        for card in self._finished:
            card.show()

    def _show(self, headline: str, detail: str, evidence: str, outcomes: list[Outcome]) -> None:
        self._pace.stop()
        self._live, self._outcomes = None, outcomes
        for widget, text in ((self.headline, headline), (self.verdict, detail), (self._evidence, evidence)):
            widget.setText(text)
            widget.setVisible(bool(text))
        self.method.clear()
        self.method.addItems([title(outcome.name) for outcome in outcomes])
        self.method.setVisible(bool(outcomes))
        self._explain(self.method.currentIndex())

    def _explain(self, index: int) -> None:
        if not 0 <= index < len(self._outcomes):
            self.grid.show_table(TextTable((), ()))
            self._show_curves(None)
            return
        outcome = self._outcomes[index]
        table = tables.grid(outcome)
        header = [name.replace(" ", "\n", 1) if name.startswith("C") else name for name in table.header]
        self.grid.show_table(TextTable(header, table.rows), stretched=range(1, 5))
        self.grid.setColumnWidth(0, min(130, self.grid.columnWidth(0)))
        self._curves_card.setVisible(outcome.convergence is not None)
        for y, effect in enumerate(outcome.ranked):
            self.grid.cell(y, 0).setToolTip(tip(f"{effect.attribute} ({tr(effect.role)})"))
            for x, share in enumerate(outcome.shares(effect), 1):
                self.grid.cell(y, x).setData(_SHARE, share)
        self._show_curves(outcome.convergence)

    def _show_curves(self, state: Convergence | None) -> None:
        self.curves.show_chart(partial(charts.convergence, state) if state else None)


class DetailsView(QWidget):
    """The figures behind the charts, and what each fold chose."""

    export_wanted = Signal(bool)  # of the predictions, or else of the scores by fold

    def __init__(self) -> None:
        super().__init__()
        self.scores, self._choices = TableView(tr("Scores")), TableView(tr("What each fold chose"))
        self._overview = label(role="muted", wrap=True)
        self.predictions = Button(tr("Export predictions…"), lambda: self.export_wanted.emit(True))
        self.by_fold = Button(tr("Export scores by fold…"), lambda: self.export_wanted.emit(False))
        heading = row(
            label(tr("Scores on the test rows"), "heading"), STRETCH, self.predictions, self.by_fold
        )
        scores = column(heading, self.scores, self._overview, margin=12)
        choices = column(label(tr("What each fold chose"), "heading"), self._choices, margin=12)
        layout = column(panel(scores), panel(choices))
        layout.setStretch(0, 6)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def show_study(self, study: Study) -> None:
        self.scores.show_table(tables.scores(study))
        self._overview.setText(
            tr(
                "{overview} Differences are in {measure}, with 95 % intervals.",
                overview=tables.overview(study),
                measure=measure(study.implicit),
            )
        )
        rows = [
            (
                title(outcome.name),
                fold,
                "  |  ".join(text or "–" for text in sets[:3]),
            )
            for outcome in study.explained
            for fold, *sets in tables.choices(outcome).rows
        ]
        self._choices.show_table(
            TextTable((tr("Method"), tr("Fold"), tr("Attributes in each component")), rows)
        )
