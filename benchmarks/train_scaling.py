"""Time and peak memory of `kitwright train`, on a history and on one of ten times its size.

usage: python -m benchmarks.train_scaling KB HISTORY [--times 1 10]

The larger history is synthetic: each copy of an order takes two cells from other orders, so most differ.
"""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.measuring import figure, print_header, print_row, timed_command
from engine.tables.sheet import read_sheet
from engine.tables.spreadsheets import csv_text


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
    print_header(["Rows", "Training, s", "Peak memory, MB", "Model, MB"])
    with tempfile.TemporaryDirectory() as folder:
        for times in options.times:
            history, model = enlarged(options.history, times, Path(folder, "h.csv")), Path(folder, "m.onnx")
            seconds, peak, report = timed_command("train", options.kb, history, "-o", model, "--json")
            rows, size = json.loads(report)["fit"]["rows"], model.stat().st_size / 2**20
            print_row(map(figure, (rows, seconds, peak, size)))


if __name__ == "__main__":
    main()
