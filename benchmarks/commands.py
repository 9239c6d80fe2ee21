"""Times whole commands, from the start of Python to its end, and each format from Python.

python -m benchmarks.commands MODEL_OR_FOLDER...
"""

import random
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import kitwright as kw
from benchmarks.measuring import Clock, figure, models_in, print_header, print_row, timed_command
from benchmarks.reasoning import walk

_FORMATS = (".toml", ".uvl", ".dimacs")


def _commands(model: str, folder: Path) -> list[str]:
    configurator = kw.Configurator(kw.load_knowledge_base(model))
    at_start = configurator.allowed()
    made = dict(walk(configurator, random.Random(1), Clock()))
    now, chosen = configurator.allowed(), [f"--set={name}={value}" for name, value in made.items()]
    lost = [(name, v) for name, values in at_start.items() for v in values if v not in now[name]]
    wish = "=".join(next((pair for pair in lost if pair[0] not in made), lost[0]))
    runs = [
        timed_command("suggest", model, *chosen),
        timed_command("why", model, wish, *chosen),
        timed_command("finish", model, *chosen[:3], *["--cheapest"] * configurator.kb.is_priced),
        timed_command("check", model),
        timed_command("convert", model, folder / "converted.toml"),
    ]
    return [*(figure(seconds) for seconds, _, _ in runs), figure(max(peak for _, peak, _ in runs))]


def _formats(model: str, folder: Path) -> list[str]:
    clock = Clock()
    with clock("own"):
        kb = kw.load_knowledge_base(model)
    for suffix in _FORMATS:
        with suppress(kw.InputError):
            with clock(f"write {suffix}"):
                kw.save_knowledge_base(kb, path := folder / f"model{suffix}")
            with clock(f"read {suffix}"):
                kw.load_knowledge_base(path)
    return [clock.median("own"), *(clock.median(f"{way} {s}") for s in _FORMATS for way in ("write", "read"))]


def report(models: list[str]) -> None:
    with TemporaryDirectory() as folder:
        print_header(["command, s", "suggest", "why", "finish", "check", "convert", "peak MB"])
        for model in models:
            print_row([Path(model).name, *_commands(model, Path(folder))])
        print(f"\n`kitwright --help`: {figure(timed_command('--help')[0])} s")
        ways = (f"{way} {suffix[1:].upper()}" for suffix in _FORMATS for way in ("write", "read"))
        print_header(["formats, ms", "read as given", *ways])
        for model in models:
            print_row([Path(model).name, *_formats(model, Path(folder))])


if __name__ == "__main__":
    report(models_in(sys.argv[1:] or ["switchgear"]))
