"""Clocks, peak memory and the tables that benchmarks print."""

import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

import numpy as np

# A process inherits its parent's peak memory, so commands are started by one that has next to none.
_TIMER = """
import os, subprocess, sys, time
started = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - started, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=sys.stderr)
"""


class Clock:
    """Milliseconds, gathered by name."""

    def __init__(self) -> None:
        self.times: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        started = perf_counter()
        yield
        self.times[name].append(1000 * (perf_counter() - started))

    def p95(self, name: str) -> str:
        return figure(float(np.percentile(self.times[name], 95))) if self.times[name] else "–"

    def median(self, name: str) -> str:
        return figure(float(np.median(self.times[name]))) if self.times[name] else "–"


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}" if number >= 1 else f"{number:.2f}"


def peak_megabytes() -> float:
    import resource

    return _megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)


def _megabytes(peak: int) -> float:
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def timed_command(*arguments: str | Path) -> tuple[float, float, str]:
    """The seconds, the peak megabytes of its largest process, and the output of a `kitwright` command."""
    command = [sys.executable, "-S", "-c", _TIMER, sys.executable, "-m", "kitwright", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds, peak, status = run.stderr.split()
    if int(status) not in (0, 1):
        raise SystemExit(f"failed: kitwright {' '.join(map(str, arguments))}")
    return float(seconds), _megabytes(int(peak)), run.stdout


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_header(titles: Sequence[str]) -> None:
    print()
    print_row(titles)
    print_row(["---", *["---:"] * (len(titles) - 1)])


def models_in(paths: Iterable[str]) -> list[str]:
    """Files and examples as named, and the knowledge bases directly inside folders, smallest first."""
    from engine.formats.files import READABLE

    found: list[str] = []
    for path in paths:
        inside = [file for file in Path(path).glob("*") if file.suffix.lower() in READABLE]
        found += map(str, sorted(inside, key=lambda file: file.stat().st_size)) if inside else [path]
    return found
