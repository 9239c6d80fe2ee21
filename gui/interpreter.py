"""Sets Python up for a window that works beside busy threads."""

import gc
import sys
from itertools import count

from PySide6.QtCore import QObject, QTimer

_YOUNG_OBJECTS = 30_000


def share_the_interpreter(owner: QObject) -> None:
    """Painting calls into Python hundreds of times, and each call waits its turn behind a worker.

    Cycles are collected on the interface thread alone, since a widget freed on a worker crashes Qt. A
    large model is a million objects, which a collection would stall the window to visit: a heap that
    grew so fast is set aside unvisited, and reference counts still free it.
    """
    sys.setswitchinterval(0.00002)
    gc.disable()
    gc.freeze()
    ticks = count(1)

    def collect() -> None:
        if gc.get_count()[0] > _YOUNG_OBJECTS:
            gc.freeze()
        gc.collect(2 if next(ticks) % 60 == 0 else 0)

    timer = QTimer(owner, interval=1000)
    timer.timeout.connect(collect)
    timer.start()
