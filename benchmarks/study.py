"""Time and peak memory of the whole `kitwright study` command.

python -m benchmarks.study methods FILE...   each method alone, and all together
python -m benchmarks.study sizes [ROWS...]   synthetic files, by default of 10,000 to 1,000,000 ratings
python -m benchmarks.study events [ROWS...]  synthetic events with ten contexts, by default 100,000
python -m benchmarks.study stalls            instead, the window's longest stalls in a study of the example
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measuring import figure, print_header, print_row, timed_command
from benchmarks.stage import Stage, in_fresh_process
from engine.study.settings import EXAMPLE, METHODS, Search, Settings

_COLUMNS = ("study", "seconds", "peak MB", "best score")


def write_ratings(path: Path, rows: int, seed: int = 0) -> None:
    """Twenty ratings a user on average, a few very active users and popular items, and one real context."""
    rng = np.random.default_rng(seed)
    users, items = rows // 20, max(200, rows // 200)
    activity, popularity = rng.lognormal(0, 0.8, users), 1 / np.arange(10, items + 10)
    user = np.concatenate((np.arange(users), rng.choice(users, rows - users, p=activity / activity.sum())))
    item = rng.choice(items, rows, p=popularity / popularity.sum())
    company, day, weather = (rng.integers(values, size=rows) for values in (4, 2, 3))
    taste = (rng.normal(0, 0.55, (users, 3))[user] * rng.normal(0, 0.55, (items, 3))[item]).sum(axis=1)
    bias = rng.normal(0, 0.4, users)[user] + rng.normal(0, 0.4, items)[item]
    mood = rng.normal(0, 0.3, (items, 4))[item, company] + 0.25 * company
    rating = np.rint(3 + bias + taste + mood + rng.normal(0, 0.6, rows)).clip(1, 5)
    table = np.column_stack((user, item, rating, company, day, weather, user % 2, item % 8))
    np.savetxt(
        path, table, "%d", ",", header="user,item,rating,company,day,weather,gender,genre", comments=""
    )


def write_events(path: Path, rows: int, seed: int = 0) -> None:
    """Choices among 2,000 items, steered by the user's taste and by the first two of ten contexts."""
    rng, shelves, depth = np.random.default_rng(seed), 40, 50
    user, contexts = rng.integers(rows // 25, size=rows), rng.integers(4, size=(10, rows))
    appeal = rng.normal(0, 1.5, (rows // 25, shelves))[user] + rng.gumbel(size=(rows, shelves))
    appeal += sum(rng.normal(0, 1, (4, shelves))[context] for context in contexts[:2])
    popularity = 1 / np.arange(1, depth + 1)
    item = appeal.argmax(axis=1) * depth + rng.choice(depth, rows, p=popularity / popularity.sum())
    header = ",".join(("user", "item", *(f"context {n}" for n in range(1, 11))))
    np.savetxt(path, np.column_stack((user, item, *contexts)), "%d", ",", header=header, comments="")


def _measure(label: str, *arguments: str | Path) -> None:
    seconds, megabytes, output = timed_command("study", *arguments, "--json")
    document = json.loads(output)
    scores = {name: method[document["measure"]] for name, method in document["methods"].items()}
    best = sorted(scores, key=scores.__getitem__, reverse=document["measure"] == "ndcg")[0]
    print_row([label, figure(seconds), figure(megabytes), f"{best} {scores[best]:.3f}"])


def report_methods(files: Sequence[str] = ()) -> None:
    print_header(_COLUMNS)
    for file in files or [EXAMPLE]:
        for method in METHODS:
            _measure(f"{Path(file).name}, {method}", file, "--methods", method)
        _measure(f"{Path(file).name}, all", file)


def report_sizes(sizes: Sequence[int] = ()) -> None:
    print_header(_COLUMNS)
    with TemporaryDirectory() as folder:
        for rows in sizes or (10_000, 100_000, 1_000_000):
            write_ratings(path := Path(folder) / "ratings.csv", rows)
            _measure(f"{rows:,} ratings, dcr", path, "--methods", "dcr")
            _measure(f"{rows:,} ratings, all", path)


def report_events(sizes: Sequence[int] = ()) -> None:
    print_header(_COLUMNS)
    with TemporaryDirectory() as folder:
        for rows in sizes or (100_000,):
            write_events(path := Path(folder) / "events.csv", rows)
            _measure(f"{rows:,} events, all", path, "--implicit")


def _stalls() -> list[str]:
    stage = Stage()
    from gui.slices import Slices
    from gui.tasks import TaskRunner
    from gui.window import STUDY

    stage.turn_to(STUDY)
    tab = stage.window.study

    def rest() -> None:
        stage.rest(lambda: any(runner.busy for runner in tab.findChildren(TaskRunner)), 0.2)

    stage.phase = "in use"
    stage.rest(lambda: bool(tab.findChildren(Slices)))
    tab.open_example()
    rest()
    tab.form.show_settings(Settings(("dcr", "latent"), Search.BPSO, folds=2))
    tab.run()
    for page in range(tab.pages.count()):
        rest()
        tab.pages.setCurrentIndex(page)
    rest()
    stage.close()
    return [time(phase) for phase in ("tab", "in use") for time in (stage.longest_stall, stage.longest_work)]


def report_stalls() -> None:
    print_header(["longest stall, ms", "first showing the tab", "processor time", "in use", "processor time"])
    print_row(["study", *in_fresh_process(_stalls)])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=("methods", "sizes", "events", "stalls"))
    parser.add_argument("inputs", nargs="*")
    options = parser.parse_args()
    if options.what == "methods":
        report_methods(options.inputs)
    elif options.what == "stalls":
        report_stalls()
    elif options.what == "events":
        report_events([int(rows) for rows in options.inputs])
    else:
        report_sizes([int(rows) for rows in options.inputs])


if __name__ == "__main__":
    main()
