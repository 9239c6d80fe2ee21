"""Sets Python up for a window that works beside busy threads."""

import gc
import sys
from itertools import count

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_YOUNG_OBJECTS = 30_000


def share_the_interpreter(owner: QObject) -> None:
    """Painting calls into Python hundreds of times, and each call waits its turn behind a worker.

    Cycles are collected on the interface thread alone, since a widget freed on a worker crashes Qt. A
    large model is a million objects, which a collection would stall the window to visit: a heap that
    grew so fast is set aside unvisited. Reference counts free a product that is closed. For whatever they
    miss, all that was set aside is visited while the user is in another program.
    """
    sys.setswitchinterval(0.00002)
    gc.disable()
    gc.freeze()
    ticks, has_set_aside = count(1), False

    def collect() -> None:
        nonlocal has_set_aside
        if gc.get_count()[0] > _YOUNG_OBJECTS:
            gc.freeze()
            has_set_aside = True
        elif has_set_aside and QGuiApplication.applicationState() != Qt.ApplicationState.ApplicationActive:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            has_set_aside = False
        gc.collect(2 if next(ticks) % 60 == 0 else 0)

    timer = QTimer(owner, interval=1000)
    timer.timeout.connect(collect)
    timer.start()
