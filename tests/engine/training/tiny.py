"""The one training in this process that the tests share."""

import tempfile
from functools import cache
from pathlib import Path

from engine.base.progress import Progress
from engine.orders.history import HistorySource
from engine.training.pipeline import train
from tests.engine.recommending.bikes import COLUMNS, bike, orders, written

SECRET = "Confidential Customer"


def history(folder):
    """Twenty orders, with a column that is no option."""
    return written(folder / f"{SECRET}.csv", [[*row, SECRET] for row in orders(20)], [*COLUMNS, "remark"])


@cache
def trained():
    """The model file's content, the training report, and all progress reports."""
    reports = []
    with tempfile.TemporaryDirectory() as folder:
        source = HistorySource(history(Path(folder)), with_recorded=False)
        return *train(bike(path=Path(folder, f"{SECRET}.toml")), source, 0, Progress(reports.append)), reports
