"""Which values of the attributes that matter raise or lower ratings."""

from functools import partial

from PySide6.QtWidgets import QComboBox, QWidget

from engine.base.messages import tr
from engine.study.reporting import charts, tables
from engine.study.results import Study
from gui.controls import STRETCH, column, label, panel, row
from gui.plot import Plot
from gui.study.tableview import TableView


class ValuesView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._study: Study | None = None
        self.attribute = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.attribute.setAccessibleName(tr("Attribute"))
        self.attribute.currentIndexChanged.connect(self._show_attribute)
        self.chart, self.table = (
            Plot(tr("The effect of each value")),
            TableView(tr("The effect of each value")),
        )
        self._caption = label(role="muted", wrap=True)
        heading = row(label(tr("The values that make the difference"), "heading"), STRETCH, self.attribute)
        layout = row(
            panel(column(heading, self.chart, self._caption, margin=12)), panel(column(self.table, margin=12))
        )
        layout.setStretch(0, 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_study(self, study: Study) -> None:
        self.attribute.clear()
        self._study = study
        self._caption.setText(tables.levels_caption(study.implicit))
        self.attribute.addItems([each.attribute for each in study.values])

    def _show_attribute(self, index: int) -> None:
        if self._study and index >= 0:
            found = self._study.values[index]
            self.chart.show_chart(partial(charts.levels, found, self._study.implicit))
            self.table.show_table(tables.levels(found))
