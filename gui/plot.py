"""Shows a chart, drawn off the interface thread and again whenever the size or the theme changes."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.base.charts import PAPER, Chart, Ink, rendered
from gui import theme
from gui.tasks import TaskRunner

_PIXELS_PER_INCH = 96


def _ink() -> Ink:
    colours = theme.current.colours
    on_dark = (colours.accent, colours.warning, colours.good, "#c79bf2", colours.danger, colours.muted)
    series = on_dark if colours is theme.DARK else PAPER.series
    return Ink(colours.surface, colours.text, colours.muted, colours.border, series)


class Plot(QWidget):
    """Belongs on a card. Its chart runs on another thread, so it must read only data that never changes."""

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMinimumSize(200, 140)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.chart: Chart | None = None
        self.image: QImage | None = None
        self._placeholder = self._message = placeholder
        self._outdated = False
        self._runner = TaskRunner(self)
        self._runner.failed.connect(self._say)
        self._runner.busy_changed.connect(self._schedule)
        self._pause = QTimer(self, singleShot=True, interval=40)
        self._pause.timeout.connect(self._draw)
        theme.current.changed.connect(self._invalidate)

    @property
    def settled(self) -> bool:
        """Whether what is shown is the latest chart, at the present size."""
        return not (self._outdated or self._runner.busy)

    def show_chart(self, chart: Chart | None) -> None:
        """May be called at any rate: charts that arrive during a drawing are skipped, all but the last."""
        self.chart = chart
        if chart is None:
            self._runner.drop("draw")
            self._say(self._placeholder)
        self._invalidate()

    def _invalidate(self) -> None:
        self._outdated = self.chart is not None
        self._schedule()

    def _schedule(self) -> None:
        if self._outdated and not self._pause.isActive():
            self._pause.start()

    def _draw(self) -> None:
        chart = self.chart
        if chart is None or self._runner.busy or not self.isVisible():
            return
        self._outdated = False
        size = (self.width() / _PIXELS_PER_INCH, self.height() / _PIXELS_PER_INCH)
        ink, dpi = _ink(), _PIXELS_PER_INCH * self.devicePixelRatioF()
        self._runner.run(
            lambda _: QImage.fromData(rendered(chart, ink=ink, size=size, dpi=dpi)), self._show, key="draw"
        )

    def _show(self, image: QImage) -> None:
        self.image = image
        self.update()

    def _say(self, message: str) -> None:
        self.image, self._message = None, message
        self.update()

    def showEvent(self, event: QShowEvent) -> None:
        self._schedule()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._invalidate()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image is not None:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not self.settled)
                painter.drawImage(self.rect(), self.image)
            elif self.settled:
                painter.setPen(QColor(theme.current.colours.muted))
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._message
                )
