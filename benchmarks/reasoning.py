"""Times every question to the reasoner from Python, along random walks of up to 25 choices.

python -m benchmarks.reasoning MODEL_OR_FOLDER... [--flamapy PYTHON] [--endurance STEPS]
"""

import argparse
import json
import random
import subprocess
from pathlib import Path

import numpy as np

import kitwright as kw
from benchmarks.measuring import Clock, figure, models_in, peak_megabytes, print_header, print_row
from benchmarks.stage import in_fresh_process

Walk = list[tuple[str, str]]

_QUESTIONS = ("step", "retract", "undo", "why", "repairs", "cheapest", "likely")


def walk(configurator: kw.Configurator, rng: random.Random, clock: Clock) -> Walk:
    configurator.reset()
    allowed = configurator.allowed()
    made: Walk = []
    while len(made) < 25 and (undecided := [name for name, values in allowed.items() if len(values) > 1]):
        name = rng.choice(undecided)
        made.append((name, rng.choice(allowed[name])))
        with clock("step"):
            configurator.choose(*made[-1])
            allowed = configurator.allowed()
    return made


def _question(configurator: kw.Configurator, rng: random.Random, clock: Clock, at_start: Walk) -> None:
    with clock("retract"):
        configurator.retract(rng.choice(list(configurator.choices)[:3]))
        configurator.allowed()
    with clock("undo"):
        configurator.undo()
        allowed = configurator.allowed()
    lost = [(name, v) for name, v in at_start if v not in allowed[name] and name not in configurator.choices]
    for wish in rng.sample(lost, min(5, len(lost))):
        with clock("why" if clock.times["first why"] else "first why"):
            configurator.why_not(*wish)
        with clock("repairs"):
            configurator.repairs(*wish)
    with clock("likely"):
        configurator.complete("likely")
    if configurator.kb.is_priced:
        with clock("cheapest"):
            configurator.complete("cheapest")


def measure(model: str, seed: int, walks: int) -> tuple[Clock, list[Walk], int, float]:
    clock, rng = Clock(), random.Random(seed)
    with clock("open"):
        configurator = kw.Configurator(kw.load_knowledge_base(model))
        at_start = [(name, value) for name, values in configurator.allowed().items() for value in values]
    made = []
    for _ in range(walks):
        made.append(walk(configurator, rng, clock))
        if made[-1]:
            _question(configurator, rng, clock, at_start)
    return clock, made, len(configurator.kb.variables), peak_megabytes()


def endure(model: str, steps: int, seed: int) -> list[str]:
    """The p95 step and the peak memory after the first fifth of the steps, and in the last."""
    configurator, rng, cells = kw.Configurator(kw.load_knowledge_base(model)), random.Random(seed), []
    for fifth in range(5):
        clock = Clock()
        while len(clock.times["step"]) < steps / 5 and walk(configurator, rng, clock):
            pass
        cells += [clock.p95("step"), figure(peak_megabytes())] * (fifth in (0, 4))
    return cells


def _beside_flamapy(python: str, model: str, clock: Clock, walks: list[Walk]) -> list[str]:
    job = {"model": model, "walks": [[(name, v == "yes") for name, v in w] for w in walks], "seconds": 30}
    script = Path(__file__).with_name("flamapy_walk.py")
    try:
        run = subprocess.run(
            [python, script], input=json.dumps(job), capture_output=True, text=True, timeout=150, check=True
        )
    except subprocess.SubprocessError as failure:
        return ["over 150 s" if isinstance(failure, subprocess.TimeoutExpired) else "failed", "–", "–", "–"]
    theirs = json.loads(run.stdout.splitlines()[-1])
    slow = 1000 * float(np.percentile(theirs["steps"], 95))
    ours = float(np.percentile(clock.times["step"][: len(theirs["steps"])], 95))
    return [
        figure(1000 * theirs["opening"]),
        str(len(theirs["steps"])),
        figure(slow),
        f"{figure(slow / ours)}×",
    ]


def report(models: list[str], seed: int = 1, walks: int = 8, flamapy: str = "") -> None:
    titles = ["Python, ms", "variables", "open", "step median", *(f"{name} p95" for name in _QUESTIONS)]
    print_header([*titles, "first why", "peak MB"])
    results = {}
    for model in models:
        clock, _, variables, peak = results[model] = in_fresh_process(measure, model, seed, walks)
        times = [clock.median("open"), clock.median("step"), *map(clock.p95, _QUESTIONS)]
        print_row([Path(model).name, f"{variables:,}", *times, clock.median("first why"), figure(peak)])
    if flamapy:
        print_header(["flamapy, ms", "open", "steps replayed", "step p95", "Kitwright is faster by"])
        for model in (model for model in models if model.endswith(".uvl")):
            print_row([Path(model).name, *_beside_flamapy(flamapy, model, *results[model][:2])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--walks", type=int, default=8)
    parser.add_argument("--flamapy", default="", help="the Python of an environment that has flamapy")
    parser.add_argument(
        "--endurance", type=int, default=0, help="instead, look for growth over so many steps"
    )
    options = parser.parse_args()
    if not options.endurance:
        report(models_in(options.models), options.seed, options.walks, options.flamapy)
        return
    print_header(["model", "first fifth: p95 ms", "peak MB", "last fifth: p95 ms", "peak MB"])
    for model in models_in(options.models):
        print_row([Path(model).name, *in_fresh_process(endure, model, options.endurance, options.seed)])


if __name__ == "__main__":
    main()
