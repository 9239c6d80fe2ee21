"""Times the Configure tab, from the gesture to the answer on show, and the longest stall of the window.

python -m benchmarks.window MODEL_OR_FOLDER...      (with QT_QPA_PLATFORM=offscreen where there is no screen)

A click comes after a pause in which the window looks ahead, but it is on a random answer that the pointer has
not rested on. Like a user, the benchmark clicks on if the inspector's prices or repairs take too long,
and "why and repairs" then counts half a second.
"""

import os
import random
import sys
from pathlib import Path
from time import perf_counter, thread_time
from unittest.mock import patch

from benchmarks.measuring import figure, models_in, peak_megabytes, print_header, print_row
from benchmarks.stage import Stage, in_fresh_process
from engine.configuring.questions import Answer

_PATIENCE = 0.5  # seconds


def _read(stage: Stage, seconds: float, *keys: str) -> None:
    """Waits for the answers with these keys, or else for all, but not beyond a user's patience."""
    runner, end = stage.window.configure.session.runner, perf_counter() + _PATIENCE
    stage.rest(
        lambda: perf_counter() < end and (any(map(runner.is_running, keys)) if keys else runner.busy), seconds
    )


def _click_about(stage: Stage, rng: random.Random) -> None:
    tab, clock = stage.window.configure, stage.clock
    session, workspace = tab.session, tab.workspace
    for click in range(50):
        if (before := session.state) is None or session.outline is None:
            raise SystemExit(tab.banner.text())
        if not before.open or click == 25:
            tab.reset.click()
            stage.rest(lambda: session.runner.busy)
        elif place := session.outline.places.get(name := rng.choice(before.open)):
            workspace.visit(name)
            _read(stage, 0.15)
            answer = rng.choice(before.possible(place[1]))
            worked = thread_time()
            with clock("click"):
                workspace.questions.pick(place[1], answer)
                stage.wait(lambda: session.state is not before or not session.runner.busy)
                stage.paint()
            clock.times["click work"].append(1000 * (thread_time() - worked))
            _read(stage, 0.04, "why")
            after = session.state or before
            lost = [
                Answer(variable, value)
                for variable in sorted(set(before.open) - set(place[1].variables))
                for value in sorted(
                    set(before.allowed_values(variable)) - set(after.allowed_values(variable))
                )
            ]
            if lost and (other := session.outline.places.get((p := rng.choice(lost)).variable)):
                with clock("why"):
                    workspace.inspector.attend(other[1], p)
                    _read(stage, 0.017, "why", "repairs")


def _finish_and_file(stage: Stage, folder: Path) -> None:
    from gui.configure.finishing import FinishDialog

    tab = stage.window.configure
    tab.undo.click()
    stage.rest(lambda: tab.session.runner.busy)
    with stage.clock("finish"):
        tab.finish.click()
        stage.wait(lambda: not tab.session.runner.busy)
    for dialog in tab.findChildren(FinishDialog):
        dialog.apply.click()
    stage.rest(lambda: tab.session.runner.busy)
    for name, act in (("offer.toml", tab.offer_bar.filing.save), ("quote.pdf", tab.office.sending.export)):
        with patch("gui.quoting.sending.ask_to_save", return_value=folder / name), stage.clock(name):
            act()
            stage.wait(lambda: not tab.session.runner.busy)


def measure(model: str, seed: int = 1) -> list[str]:
    stage = Stage()
    clock, runner = stage.clock, stage.window.configure.session.runner
    with clock("open"):
        stage.window.open(Path(model))
        stage.wait(lambda: stage.window.configure.session.state or not runner.busy)
    stage.rest(lambda: runner.busy)
    stage.phase = "configuring"
    _click_about(stage, random.Random(seed))
    stage.phase = "filing"
    _finish_and_file(stage, Path(os.environ["KITWRIGHT_HOME"]))
    stage.close()
    return [
        *map(clock.median, ("shown", "open", "click")),
        *map(clock.p95, ("click", "click work", "why")),
        *map(clock.median, ("finish", "offer.toml", "quote.pdf")),
        *map(stage.longest_stall, ("opening", "configuring", "filing")),
        figure(peak_megabytes()),
    ]


def report(models: list[str]) -> None:
    titles = ["window, ms", "shown", "open", "click to paint", "p95", "of which the window's own work, p95"]
    titles += ["why and repairs p95", "finish", "save"]
    print_header([*titles, "PDF", "longest stall: opening", "configuring", "finishing", "peak MB"])
    for model in models:
        print_row([Path(model).name, *in_fresh_process(measure, model)])


if __name__ == "__main__":
    report(models_in(sys.argv[1:] or ["switchgear"]))
