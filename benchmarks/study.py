"""Time and peak memory of the whole `kitwright study` command.

python -m benchmarks.study methods FILE...   each method alone, and all together
python -m benchmarks.study sizes [ROWS...]   synthetic files, by default of 10,000 to 1,000,000 ratings
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from engine.study.settings import METHODS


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


def measure(label: str, *arguments: str) -> None:
    started = time.perf_counter()
    command = [sys.executable, "-m", "kitwright", "study", *arguments, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        output = child.stdout.read() if child.stdout else b""
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"Failed: {' '.join(command)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    name, best = min(json.loads(output)["methods"].items(), key=lambda method: method[1]["rmse"])
    cpu = usage.ru_utime + usage.ru_stime
    print(
        f"| {label} | {seconds:.2f} | {cpu:.2f} | {megabytes:,.0f} | {name} {best['rmse']:.3f} |", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=("methods", "sizes"))
    parser.add_argument("inputs", nargs="*")
    options = parser.parse_args()
    print("| study | seconds | CPU seconds | peak MB | least RMSE |\n|---|--:|--:|--:|---|")
    if options.what == "methods":
        for file in options.inputs or ["food"]:
            for method in METHODS:
                measure(f"{Path(file).name}, {method}", file, "--methods", method)
            measure(f"{Path(file).name}, all", file)
        return
    with TemporaryDirectory() as folder:
        for rows in map(int, options.inputs or (10_000, 100_000, 1_000_000)):
            write_ratings(path := Path(folder) / "ratings.csv", rows)
            measure(f"{rows:,} ratings, dcr", str(path), "--methods", "dcr")
            measure(f"{rows:,} ratings, all", str(path))


if __name__ == "__main__":
    main()
