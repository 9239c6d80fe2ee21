"""Time and peak memory of `kitwright train`, on a history and on one of ten times its size.

usage: python -m benchmarks.train_scaling KB HISTORY [--times 1 10]

The larger history is synthetic: each copy of an order takes two cells from other orders, so most differ.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np

from engine.base.sheet import read_sheet
from engine.base.spreadsheets import csv_text


def enlarged(history: Path, times: int, path: Path) -> Path:
    sheet, rng = read_sheet(history), np.random.default_rng(0)
    rows = np.array(sheet.rows(), object)
    copies = np.tile(rows, (times - 1, 1))
    for columns in rng.integers(rows.shape[1], size=(2, len(copies))):
        copies[np.arange(len(copies)), columns] = rows[rng.integers(len(rows), size=len(copies)), columns]
    path.write_bytes(csv_text([[column.name for column in sheet.columns], *rows, *copies]).encode())
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("history", type=Path)
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for times in options.times:
            history, model = enlarged(options.history, times, Path(folder, "h.csv")), Path(folder, "m.onnx")
            command = [sys.executable, "-m", "kitwright", "train", options.kb, str(history), "-o", str(model)]
            start = perf_counter()
            with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE) as process:
                report = json.loads(process.stdout.read() if process.stdout else "")
                usage = os.wait4(process.pid, 0)[2]  # includes the training child
            peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            print(
                f"{report['fit']['rows']:,} rows: {perf_counter() - start:.0f} s "
                f"({usage.ru_utime + usage.ru_stime:.0f} s of CPU), peak {peak:.0f} MB, "
                f"model {model.stat().st_size / 2**20:.1f} MB"
            )


if __name__ == "__main__":
    main()
