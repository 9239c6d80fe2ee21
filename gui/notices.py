"""Banners and progress bars that float over a page, so that their coming and going moves nothing."""

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from gui.controls import column

_WIDEST, _MARGIN = 720, 20


class Notices(QWidget):
    """Stacks its parts at the foot of the page."""

    def __init__(self, page: QWidget, *parts: QWidget) -> None:
        super().__init__(page)
        self._page, self._lines = page, column(*parts, spacing=6)
        self.setLayout(self._lines)
        for part in parts:
            part.setProperty("floating", True)
        page.installEventFilter(self)
        self.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        moved = QEvent.Type.LayoutRequest if watched is self else QEvent.Type.Resize
        if event.type() == moved:
            width = min(_WIDEST, self._page.width() - 2 * _MARGIN)
            height = (
                0
                if self._lines.isEmpty()
                else max(self.heightForWidth(width), self.minimumSizeHint().height())
            )
            self.setGeometry(
                (self._page.width() - width) // 2, self._page.height() - height - _MARGIN, width, height
            )
            self.raise_()
        return False
