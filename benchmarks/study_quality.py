"""The context study's quality figures, none of which depends on the machine.

python -m benchmarks.study_quality errors FILE...     each method's RMSE, averaged over three seeds
python -m benchmarks.study_quality shuffled FILE...   verdicts once the contexts are shuffled
python -m benchmarks.study_quality swarms FILE...     how often a search reaches the exhaustive optimum
"""

import argparse
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.base.progress import UNWATCHED
from engine.study.arrays import Floats
from engine.study.folds import validation
from engine.study.loading.dataset import Dataset, load_ratings
from engine.study.loading.roles import guess_roles
from engine.study.loading.sources import read_source
from engine.study.methods.relaxing import objective_of
from engine.study.protocol import run_study
from engine.study.results import Source, Study
from engine.study.searching.search import look_up
from engine.study.searching.space import space_of
from engine.study.searching.swarm import ITERATIONS, binary_swarms
from engine.study.settings import ALWAYS_RUN, METHODS, Role, Settings, Split, title

_SHUFFLES, _SWARM_RUNS = 20, 200


def _study(data: Dataset, methods: tuple[str, ...], seed: int) -> Study:
    return run_study(data, Source(""), (), Settings(methods, seed=seed))


def errors(data: Dataset, methods: tuple[str, ...]) -> None:
    studies = [_study(data, methods, seed) for seed in range(3)]
    for name in (*ALWAYS_RUN, *methods):
        print(f"{title(name)}: {np.mean([study.outcome(name).rmse for study in studies]):.4f}")
    print(*(study.verdict.sentence for study in studies), sep="\n")


def shuffled(data: Dataset, methods: tuple[str, ...]) -> None:
    ratings, silent = data.ratings, 0
    contexts = ratings.having(Role.CONTEXT)
    for seed in range(_SHUFFLES):
        codes = ratings.codes.copy()
        codes[contexts] = np.random.default_rng([seed, 1]).permutation(codes[contexts], axis=1)
        study = _study(replace(data, ratings=replace(ratings, codes=codes)), methods, seed)
        silent += not study.verdict.context_helps
    print(f"No context helps: {silent} of {_SHUFFLES} seeds")


def swarms(data: Dataset, methods: tuple[str, ...]) -> None:
    """All searches read one table of DCR's errors. Random search draws as often as a swarm moves."""
    rng = np.random.default_rng(0)
    space = space_of(data.ratings, "dcr")
    table = objective_of(validation(data.ratings, Split.ROWS, 6000, rng), 20, rng, UNWATCHED).every_rmse(
        space
    )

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
    measures = {measure.__name__: measure for measure in (errors, shuffled, swarms)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=measures)
    parser.add_argument("files", nargs="*", default=["food"])
    parser.add_argument("--methods", default=",".join(METHODS))
    options = parser.parse_args()
    for file in options.files:
        print(f"\n{Path(file).name}", flush=True)
        table = read_source(Source(file)).table
        measures[options.what](load_ratings(table, guess_roles(table)), tuple(options.methods.split(",")))


if __name__ == "__main__":
    main()
