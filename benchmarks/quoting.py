"""Times saving, reopening, exports and batches: python -m benchmarks.quoting [KB or FOLDER]..."""

import os
import sys
from decimal import Decimal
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
from engine.offers.folder import list_offers, matching
from engine.offers.saving.file_format import read_offer
from engine.tables.spreadsheets import csv_text

_POSITIONS, _OFFERS = 200, 5000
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
        offer.unlink(missing_ok=True)
        configurator.offer = kw.Offer()  # so that nothing is known from the last round
        with clock("save"):
            configurator.save(offer)
        with clock("reopen"):
            kw.open_configuration(offer)
        quote = read_offer(offer).quotes[-1]
        for suffix in SUFFIXES:
            with clock(suffix):
                export_quote(quote, folder / f"quote{suffix}")
    seconds, megabytes, _ = timed_command("quote", offer, "-o", folder / "quote.pdf")
    times = [clock.median(name) for name in ("save", "reopen", *SUFFIXES)]
    command = f"{figure(1000 * seconds)} ({figure(megabytes)} MB)"
    return [
        Path(model).name,
        f"{len(quote.items[0].specification.lines):,}",
        *times,
        command,
        f"{clock.median('batch')} ({impossible})",
    ]


def measure_long_offer(model: str, folder: Path, seed: int = 1) -> list[str]:
    """Each position is another random finished product."""
    clock, rng, path = Clock(), np.random.default_rng(seed), folder / "long.toml"
    configurator, offer = kw.Configurator(kw.load_knowledge_base(model)), kw.Offer(tax=Decimal(19))
    for _ in range(_POSITIONS):
        configurator.start_with(configurator.kb.layout.named(configurator.reasoner.sample(rng)))
        offer = offer.with_position(configurator, quantity=int(rng.integers(1, 9)))
    path.unlink(missing_ok=True)
    with clock("save"):
        offer.save(path)
    with clock("reopen"):
        offer = kw.open_offer(path)
    for suffix in SUFFIXES:
        with clock(suffix):
            offer.export(folder / f"long{suffix}")
    with clock("parts"):
        offer.export(folder / "parts.pdf", parts=True)
    return [Path(model).name, *(clock.median(name) for name in ("save", "reopen", *SUFFIXES, "parts"))]


def measure_list(folder: Path) -> list[str]:
    """Of synthetic offers that differ in number and customer."""
    clock, offer = (
        Clock(),
        kw.Offer(customer="Customer").with_position(kw.Configurator(kw.load_knowledge_base("car"))),
    )
    folder.mkdir()
    offer.save(folder / "first.toml")
    text = (folder / "first.toml").read_text("utf-8")
    for count in range(1, _OFFERS):
        other = text.replace('number = ""', f'number = "2020-{count:04}"').replace(
            "Customer", f"Customer {count}"
        )
        (folder / f"{count}.toml").write_text(other, "utf-8")
    for _ in range(_REPEATS):
        with clock("list"):
            entries = list_offers(folder)
        with clock("search"):
            matching(entries, "customer 49")
    return [f"{len(entries):,}", clock.median("list"), clock.median("search")]


def report(models: list[str]) -> None:
    """Medians in milliseconds, for one random finished product. Reopening includes loading the product."""
    batch = f"batch of {_BATCH_ROWS} (impossible)"
    print_header(
        ["product", "lines", "save", "reopen", "PDF", "XLSX", "CSV", "`kitwright quote`, PDF", batch]
    )
    with TemporaryDirectory() as name, patch.dict(os.environ, KITWRIGHT_HOME=name):
        for model in models or ["car", "switchgear", str(feature_model(Path(name), 5000))]:
            print_row(measure(model, Path(name)))
        print_header(
            [f"{_POSITIONS} positions of", "save", "reopen", "PDF", "XLSX", "CSV", "parts list, PDF"]
        )
        for model in ("blind", "switchgear"):
            print_row(measure_long_offer(model, Path(name)))
        print_header(["offers in the folder", "list", "first search"])
        print_row(measure_list(Path(name) / "many"))


if __name__ == "__main__":
    report(models_in(sys.argv[1:]))
