"""Times the Configure tab: start-up, opening, click to paint, and the longest stall of the window.

python -m benchmarks.window MODEL_OR_FOLDER...      (with QT_QPA_PLATFORM=offscreen where there is no screen)
"""

import os
import random
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.measuring import Clock, figure, models_in, peak_megabytes, print_header, print_row


def measure(model: str, seed: int = 1) -> list[str]:
    clock, rng = Clock(), random.Random(seed)
    with clock("shown"):
        from PySide6.QtCore import QEventLoop, Qt, QTimer
        from PySide6.QtWidgets import QApplication

        from gui import theme
        from gui.interpreter import share_the_interpreter
        from gui.window import Window

        app = QApplication([])
        share_the_interpreter(app)
        theme.apply(app)
        window = Window()
        window.show()
        app.processEvents()
    session, workspace = window.configure.session, window.configure.workspace
    phase, last = "opening stall", perf_counter()

    def beat() -> None:
        nonlocal last
        clock.times[phase].append(1000 * (perf_counter() - last))
        last = perf_counter()

    def wait(until: Callable[[], bool]) -> None:
        while not until():
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def rest() -> None:
        end = perf_counter() + 0.04
        wait(lambda: perf_counter() > end and not session.runner.busy)

    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(beat)
    heart.start()
    with clock("open"):
        window.open(Path(model))
        wait(lambda: not session.runner.busy)
    rest()
    phase = "stall"
    for click in range(50):
        if (before := session.state) is None or session.outline is None:
            raise SystemExit(window.configure.banner.text())
        if not before.open or click == 25:
            window.configure.reset.click()
        elif place := session.outline.places.get(name := rng.choice(before.open)):
            workspace.visit(name)
            rest()
            answer = rng.choice([position for position in place[1].answers if before.allowed[position]])
            with clock("click"):
                workspace.questions.pick(place[1], answer)
                wait(lambda: session.state is not before or not session.runner.busy)
                workspace.board.viewport().repaint()
            allowed = (session.state or before).allowed
            lost = [position for position in place[1].answers if not allowed[position]]
            workspace.inspector.attend(place[1], rng.choice(lost or [answer]))
        rest()
    stalls = [figure(max(clock.times[name])) for name in ("opening stall", "stall")]
    window.configure.shut_down()
    times = [clock.median("shown"), clock.median("open"), clock.median("click"), clock.p95("click")]
    return [*times, *stalls, figure(peak_megabytes())]


def report(models: list[str]) -> None:
    titles = ["window, ms", "shown", "model open", "click to paint, median", "p95"]
    print_header([*titles, "longest stall, opening", "in use", "peak MB"])
    for model in models:
        with TemporaryDirectory() as home, ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            os.environ["KITWRIGHT_HOME"] = home
            print_row([Path(model).name, *fresh.submit(measure, model).result()])
    del os.environ["KITWRIGHT_HOME"]


if __name__ == "__main__":
    report(models_in(sys.argv[1:] or ["switchgear"]))
