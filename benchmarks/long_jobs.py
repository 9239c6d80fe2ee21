"""Times training, evaluation and studies in the window and on the command line.

python -m benchmarks.long_jobs [KB]... [--ratings FILE]...      each KB must name its history
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measuring import figure, peak_megabytes, print_header, print_row, timed_command
from benchmarks.stage import Stage, in_fresh_process
from gui.window import STUDY


def _train_in_window(model: str) -> list[str]:
    from engine.formats.files import load_knowledge_base

    stage = Stage()
    from gui.editor.recommender.panel import RecommenderPanel

    panel = RecommenderPanel()
    stage.window.tabs.setCurrentIndex(stage.window.tabs.addTab(panel, ""))
    panel.show_product(load_knowledge_base(model), None)
    stage.wait(panel.train.isEnabled)
    stage.phase = "training"
    with stage.clock("train"):
        panel.train.click()
        stage.wait(lambda: not panel.is_training)
    stage.close()
    return [figure(stage.clock.times["train"][0] / 1000), stage.longest_stall("training")]


def _study_in_window(file: str) -> list[str]:
    from engine.study.settings import METHODS

    stage = Stage()
    tab = stage.window.study
    stage.window.tabs.setCurrentIndex(STUDY)
    stage.phase = "studying"
    with stage.clock("load"):
        tab.open_example() if file == "food" else tab.open(Path(file))
        stage.wait(lambda: not tab.runner.busy)
    tab.may_close = lambda: True  # type: ignore[method-assign]
    for method in METHODS:
        tab.form.show_settings(replace(tab.form.settings(), methods=(method,)))
        with stage.clock(method):
            tab.run()
            stage.wait(lambda: not tab.runner.busy)
    stage.close()
    seconds = (figure(stage.clock.times[name][0] / 1000) for name in ("load", *METHODS))
    return [*seconds, stage.longest_stall("studying"), figure(peak_megabytes())]


def report(models: list[str], ratings: list[str]) -> None:
    from engine.study.settings import METHODS

    titles = ["s", "`train`", "peak MB", "`evaluate`", "peak MB", "train in the window", "longest stall, ms"]
    print_header(titles)
    with TemporaryDirectory() as folder:
        for model in models:
            train = timed_command("train", model, "-o", Path(folder, "model.onnx"))[:2]
            evaluate = timed_command("evaluate", model, "-o", Path(folder, "report.html"))[:2]
            in_window = in_fresh_process(_train_in_window, model)
            print_row([Path(model).name, *map(figure, (*train, *evaluate)), *in_window])
    print_header(["study in the window, s", "load", *METHODS, "longest stall, ms", "peak MB"])
    for file in ratings:
        print_row([Path(file).name, *in_fresh_process(_study_in_window, file)])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*")
    parser.add_argument("--ratings", action="append", default=[])
    options = parser.parse_args()
    report(options.models, options.ratings)
