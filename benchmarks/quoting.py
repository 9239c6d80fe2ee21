"""Times saving, reopening, exports and batches: python -m benchmarks.quoting [KB or FOLDER]..."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import kitwright as kw
from benchmarks.measuring import Clock, figure, models_in, print_header, print_row, timed_command
from benchmarks.synthetic_models import feature_model
from engine.configuring.batch import complete_table
from engine.configuring.opening import open_product
from engine.offers.export.exporting import SUFFIXES, export_quote
from engine.offers.file_format import read_document
from engine.tables.spreadsheets import csv_text

_REPEATS, _BATCH_ROWS, _BATCH_COLUMNS = 3, 100, 6


def _write_batch(configurator: kw.Configurator, rng: np.random.Generator, path: Path) -> None:
    """Random values for a few open variables, so that rows which cannot be built occur as they come."""
    allowed = {name: values for name, values in configurator.allowed().items() if len(values) > 1}
    names = [str(name) for name in rng.permutation(list(allowed))[:_BATCH_COLUMNS]]
    rows = [[str(rng.choice(allowed[name])) for name in names] for _ in range(_BATCH_ROWS)]
    path.write_bytes(csv_text([names, *rows]).encode())


def measure(model: str, folder: Path, seed: int = 1) -> list[str]:
    clock, rng, offer = Clock(), np.random.default_rng(seed), folder / "offer.toml"
    configurator = open_product(model, kind=kw.Configurator)[0]
    assert isinstance(configurator, kw.Configurator)
    _write_batch(configurator, rng, folder / "batch.csv")
    with clock("batch"):
        impossible = complete_table(configurator, folder / "batch.csv").impossible
    configurator.adopt(configurator.kb.layout.named(configurator.reasoner.sample(rng)))
    for _ in range(_REPEATS):
        with clock("save"):
            configurator.save(offer)
        with clock("reopen"):
            kw.open_configuration(offer)
        quote = read_document(offer).offer.quotes[-1]
        for suffix in SUFFIXES:
            with clock(suffix):
                export_quote(quote, folder / f"quote{suffix}")
    seconds, megabytes, _ = timed_command("quote", offer, "-o", folder / "quote.pdf")
    times = [clock.median(name) for name in ("save", "reopen", *SUFFIXES)]
    command = f"{figure(1000 * seconds)} ({figure(megabytes)} MB)"
    return [
        Path(model).name,
        f"{len(quote.lines):,}",
        *times,
        command,
        f"{clock.median('batch')} ({impossible})",
    ]


def report(models: list[str]) -> None:
    """Medians in milliseconds, for one random finished product. Reopening includes loading the product."""
    batch = f"batch of {_BATCH_ROWS} (impossible)"
    print_header(
        ["product", "lines", "save", "reopen", "PDF", "XLSX", "CSV", "`kitwright quote`, PDF", batch]
    )
    with TemporaryDirectory() as name, patch.dict(os.environ, KITWRIGHT_HOME=name):
        for model in models or ["car", "switchgear", str(feature_model(Path(name), 5000))]:
            print_row(measure(model, Path(name)))


if __name__ == "__main__":
    report(models_in(sys.argv[1:]))
