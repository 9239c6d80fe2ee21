"""Spreads work that only the interface thread can do, such as making widgets, over its idle time."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer

_PAUSE = 12  # milliseconds, in which keys are taken and the window is painted
_DONE = object()


class Slices(QTimer):
    """Runs a generator to its end, with a pause wherever it yields."""

    def __init__(self, owner: QObject, steps: Iterator[object]) -> None:
        super().__init__(owner)
        self._steps = steps
        self.timeout.connect(self._step)
        self.start(_PAUSE)

    def _step(self) -> None:
        self.stop()  # so that the pause counts from the end of the step
        if next(self._steps, _DONE) is _DONE:
            self.deleteLater()
        else:
            self.start()
