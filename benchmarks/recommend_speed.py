"""What suggestions add to the time of a step, over random configuration sessions.

usage: python -m benchmarks.recommend_speed KB MODEL [--sessions 20]

A step is a choice and its propagation. The same sessions are played without suggestions and with them.
"""

import argparse
from time import perf_counter

import numpy as np

import kitwright as kw


def play(configurator: kw.Configurator, sessions: int, suggest: bool) -> list[float]:
    """Each step's time in milliseconds."""
    rng, times = np.random.default_rng(0), []
    for _ in range(sessions):
        configurator.apply(dict.fromkeys(configurator.choices))
        allowed = configurator.allowed()
        while still_open := [name for name, values in allowed.items() if len(values) > 1]:
            name = still_open[rng.integers(len(still_open))]
            value = allowed[name][rng.integers(len(allowed[name]))]
            start = perf_counter()
            configurator.choose(name, value)
            allowed = configurator.allowed()
            if suggest:
                configurator.suggest()
            times.append(1000 * (perf_counter() - start))
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kb")
    parser.add_argument("model")
    parser.add_argument("--sessions", type=int, default=20)
    options = parser.parse_args()
    kb, model = kw.load_knowledge_base(options.kb), kw.load_recommender(options.model)
    plain, advised = (play(kw.Configurator(kb, model), options.sessions, on) for on in (False, True))
    for title, times in (("a step", plain), ("with suggestions", advised)):
        median, slow = np.percentile(times, [50, 95])
        print(f"{title}: mean {np.mean(times):.2f} ms, median {median:.2f} ms, 95th percentile {slow:.2f} ms")
    print(
        f"{len(plain)} steps; suggestions make a step {np.mean(advised) / np.mean(plain):.2f} times as long"
    )


if __name__ == "__main__":
    main()
