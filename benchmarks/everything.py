"""Times every feature through the window, the command line and Python, and prints the tables.

python -m benchmarks.everything [MODEL_OR_FOLDER...] [--orders KB HISTORY]... [--ratings FILE]...

The examples are always timed. Without models, large synthetic ones are drawn from `--seed`.
"""

import argparse
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import kitwright as kw
from benchmarks import commands, editing, long_jobs, quoting, reasoning, study, synthetic_models, window
from benchmarks.measuring import models_in
from benchmarks.stage import in_fresh_process
from engine.base.files import shipped

_PARTS = ("python", "window", "commands", "editor", "quotes", "studies", "long jobs", "study sizes")


def _with_history(model: str, history: str, folder: Path) -> str:
    kb, path = kw.load_knowledge_base(model), folder / f"{Path(model).stem}.toml"
    product = replace(kb.product, history=str(Path(history).resolve()))
    kw.save_knowledge_base(replace(kb, product=product), path)
    return str(path)


def _parts(options: argparse.Namespace, folder: Path) -> list[Callable[[], None]]:
    example, seed = str(shipped("knowledge_bases", "switchgear.toml")), options.seed
    large = models_in(options.models) or [str(synthetic_models.feature_model(folder, 10_000, seed))]
    others = [str(shipped("knowledge_bases", f"{name}.toml")) for name in ("blind", "substation")]
    made_up = [synthetic_models.conveyor(folder, seed), synthetic_models.cabinet_row(folder, 30, seed)]
    models = [example, *others, *map(str, made_up), *large]
    trained = [example, *(_with_history(kb, history, folder) for kb, history in options.orders)]
    ratings = ["food", *options.ratings]
    return [
        partial(reasoning.report, models, seed),
        *(partial(part.report, models) for part in (window, commands, editing, quoting)),
        partial(study.report_methods, ratings),
        partial(long_jobs.report, trained, ratings[:2]),
        study.report_sizes,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*")
    parser.add_argument("--orders", nargs=2, action="append", default=[], metavar=("KB", "HISTORY"))
    parser.add_argument("--ratings", action="append", default=[])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", action="append", choices=_PARTS)
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")
    with TemporaryDirectory() as folder:
        for name, part in zip(_PARTS, _parts(options, Path(folder)), strict=True):
            if name in (options.only or _PARTS):
                in_fresh_process(part)


if __name__ == "__main__":
    main()
