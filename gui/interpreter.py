"""Sets Python up for a window that works beside busy threads."""

import gc
import sys

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

_YOUNG_OBJECTS, _SURVIVORS = 30_000, 5_000


def share_the_interpreter(owner: QObject) -> None:
    """Painting calls into Python hundreds of times, and each call waits its turn behind a worker.

    Cycles are collected on the interface thread alone, since a widget freed on a worker crashes Qt. A
    large model is a million objects, which a collection would stall the window to visit: a heap that
    grew so fast is set aside unvisited, and one that grew slowly is set aside while a last visit is still
    quick. Reference counts free a product that is closed. For whatever they miss, all that was set aside is
    visited while the user is in another program.
    """
    sys.setswitchinterval(0.00002)
    gc.disable()
    gc.freeze()
    survivors, has_set_aside = 0, False

    def collect() -> None:
        nonlocal survivors, has_set_aside
        young = gc.get_count()[0]
        if young > _YOUNG_OBJECTS or survivors > _SURVIVORS:
            if young + survivors <= 3 * _SURVIVORS:
                gc.collect()
            gc.freeze()
            survivors, has_set_aside = 0, True
        elif has_set_aside and QGuiApplication.applicationState() != Qt.ApplicationState.ApplicationActive:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            survivors, has_set_aside = 0, False
        else:
            survivors += max(young - gc.collect(0), 0)

    timer = QTimer(owner, interval=1000)
    timer.timeout.connect(collect)
    timer.start()
