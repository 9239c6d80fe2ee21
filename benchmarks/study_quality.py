"""The context study's quality figures, none of which depends on the machine.

python -m benchmarks.study_quality errors FILE...     each method's RMSE, averaged over three seeds
python -m benchmarks.study_quality shuffled FILE...   verdicts once the contexts are shuffled
python -m benchmarks.study_quality noise FILE...      how often an added noise matters, and a planted effect
python -m benchmarks.study_quality swarms FILE...     how often a search reaches the exhaustive optimum
"""

import argparse
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.base.progress import UNWATCHED
from engine.study.arrays import Floats
from engine.study.folds import validation
from engine.study.loading.dataset import Dataset
from engine.study.loading.sources import prepared
from engine.study.methods.relaxing import objective_of
from engine.study.methods.similarity import Likeness
from engine.study.protocol import run_study
from engine.study.ratings import Attribute
from engine.study.results import Source, Study
from engine.study.searching.search import look_up
from engine.study.searching.space import space_of
from engine.study.searching.swarm import ITERATIONS, binary_swarms
from engine.study.settings import ALWAYS_RUN, METHODS, Role, Settings, Split, title

_SHUFFLES, _SWARM_RUNS = 20, 200
_PLANTED = 0.5  # between the coin's sides, in standard deviations of the ratings


def _study(data: Dataset, methods: tuple[str, ...], seed: int) -> Study:
    return run_study(data, Source(""), (), Settings(methods, seed=seed))[0]


def errors(data: Dataset, methods: tuple[str, ...]) -> None:
    studies = [_study(data, methods, seed) for seed in range(3)]
    for name in (*ALWAYS_RUN, *methods):
        print(f"{title(name)}: {np.mean([study.outcome(name).score for study in studies]):.4f}")
    print(*(study.verdict.sentence for study in studies), sep="\n")


def shuffled(data: Dataset, methods: tuple[str, ...]) -> None:
    ratings, silent = data.ratings, 0
    contexts = ratings.having(Role.CONTEXT)
    for seed in range(_SHUFFLES):
        codes = ratings.codes.copy()
        codes[contexts] = np.random.default_rng([seed, 1]).permutation(codes[contexts], axis=1)
        study = _study(replace(data, ratings=replace(ratings, codes=codes)), methods, seed)
        silent += not study.verdict.context_helps
    print(f"Context does not help in {silent} of {_SHUFFLES} seeds")


def noise(data: Dataset, methods: tuple[str, ...]) -> None:
    """In place of the attributes: a dice roll, and a coin whose effect is planted in the ratings."""
    ratings, found = data.ratings, Counter[str]()
    attributes = Attribute("dice", Role.CONTEXT, tuple("123456")), Attribute("coin", Role.CONTEXT, ("-", "+"))
    for seed in range(_SHUFFLES):
        rng = np.random.default_rng([seed, 2])
        codes = np.array([rng.integers(len(each.values), size=len(ratings)) for each in attributes], np.int32)
        value = ratings.value + _PLANTED * ratings.value.std() * (codes[1] - 0.5)
        changed = replace(ratings, value=value, codes=codes, attributes=attributes)
        study = _study(replace(data, ratings=changed), methods, seed)
        found.update({e.attribute for outcome in study.outcomes for e in outcome.effects if e.matters})
    print(f"Of {_SHUFFLES} seeds, the dice ever matters in {found['dice']}, the coin in {found['coin']}")


def swarms(data: Dataset, methods: tuple[str, ...]) -> None:
    """All searches read one table of DCR's errors. Random search draws as often as a swarm moves."""
    rng = np.random.default_rng(0)
    space = space_of(data.ratings, "dcr")
    table = objective_of(
        validation(data.ratings, Split.ROWS, 6000, rng), Likeness(20), rng, UNWATCHED
    ).every_error(space)

    def by_swarm(particles: int, improved: bool) -> list[float]:
        scored: list[float] = []

        def cost(position: Floats) -> float:
            scored.append(look_up(table, position))
            return scored[-1]

        for _ in binary_swarms(cost, space.bits, rng, improved=improved, sizes=[particles]):
            pass
        return scored

    def at_random(particles: int) -> Floats:
        return table[list(dict.fromkeys(rng.integers(len(table), size=particles * (ITERATIONS + 1))))]

    def summary(runs: Iterable[list[float] | Floats]) -> str:
        hits = [np.flatnonzero(np.array(scored) <= table.min() + 1e-12) for scored in runs]
        needed = [hit[0] + 1 for hit in hits if len(hit)]
        return f"{100 * len(needed) / len(hits):.0f} %" + (f" ({np.median(needed):.0f})" if needed else "")

    print(f"{len(table):,} relaxations; of {_SWARM_RUNS} runs, those that reach the optimum (evaluations):")
    print("| particles | improved BPSO | classical BPSO | random |\n|--:|--:|--:|--:|")
    for size in range(1, 6):
        cells = [summary(by_swarm(size, improved) for _ in range(_SWARM_RUNS)) for improved in (True, False)]
        print(f"| {size} | {' | '.join(cells)} | {summary(at_random(size) for _ in range(_SWARM_RUNS))} |")


def main() -> None:
    measures = {measure.__name__: measure for measure in (errors, shuffled, noise, swarms)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=measures)
    parser.add_argument("files", nargs="*", default=["food"])
    parser.add_argument("--methods", default=",".join(METHODS))
    options = parser.parse_args()
    for file in options.files:
        print(f"\n{Path(file).name}", flush=True)
        measures[options.what](prepared(Source(file), {})[2], tuple(options.methods.split(",")))


if __name__ == "__main__":
    main()
