"""Replays walks in flamapy, whose backbone operation is its complete propagation.

flamapy is under the GPL and no dependency: this file is run by the Python of an environment of its own.
It reads {"model": path, "walks": [[[feature, selected], ...], ...], "seconds": limit} and prints its times.
"""

import json
import sys
from copy import deepcopy
from time import perf_counter

from flamapy.metamodels.fm_metamodel.transformations import UVLReader
from flamapy.metamodels.pysat_metamodel.operations import PySATBackbone
from flamapy.metamodels.pysat_metamodel.transformations import FmToPysat


def main() -> None:
    job = json.load(sys.stdin)
    started = perf_counter()
    untouched = FmToPysat(UVLReader(job["model"]).transform()).transform()
    untouched.original_model = None
    PySATBackbone().execute(untouched)
    opening = perf_counter() - started
    steps: list[float] = []
    for walk in job["walks"]:
        model = deepcopy(untouched)
        for feature, selected in walk:
            if sum(steps) < job["seconds"]:
                number = model.variables.get(feature) or model.variables[f'"{feature}"']
                started = perf_counter()
                model.add_clause([number if selected else -number])
                PySATBackbone().execute(model)
                steps.append(perf_counter() - started)
    print(json.dumps({"opening": opening, "steps": steps}))


if __name__ == "__main__":
    main()
