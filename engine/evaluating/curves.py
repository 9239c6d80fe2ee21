"""The paper's two measures, prediction quality and consistency, against the number of known variables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from engine.base.progress import UNWATCHED, Progress
from engine.evaluating.results import DECODED, CurvePoint
from engine.knowledge.layout import Layout
from engine.orders.orders import MISSING, Orders, Positions, same_names
from engine.reasoning.reasoner import Reasoner
from engine.recommending.advice import Adviser
from engine.recommending.predictor import Predictor, likeliest
from engine.recommending.scoring import trials
from engine.recommending.sizes import Sizes

_PAPERS_START = 10


def known_counts(layout: Layout) -> list[int]:
    last = len(layout.names) - 1
    shares = (0.04, 0.08, 0.25, 0.35, 0.5, 0.7, 0.9)
    counts = range(1, last + 1) if last <= _PAPERS_START else (max(1, round(last * s)) for s in shares)
    return sorted({*counts, min(_PAPERS_START, last)})


def requirements(
    reasoner: Reasoner, test: Orders, cases: int, rng: np.random.Generator
) -> dict[str, list[Positions]]:
    """Whole products by kind, each in the sequence in which its values become known."""
    kb, layout = reasoner.problem.source.kb, test.layout
    usual = [trial.sequence for trial in trials(test, rng, least=cases, most=cases)]
    found = {"usual": usual}
    is_basic = np.array([kb.variables[name].basic for name in layout.names])[layout.owners]
    if is_basic.any():
        found["basic_first"] = [
            sequence[np.argsort(~is_basic[sequence], kind="stable")] for sequence in usual
        ]
    in_net = same_names(kb.layout, layout)
    products = (in_net[reasoner.sample(rng)] for _ in range(cases))
    found["unusual"] = [rng.permutation(product[product != MISSING]) for product in products]
    return found


def measure_curves(
    reasoner: Reasoner,
    predictors: Mapping[str, Predictor],
    sequences: Sequence[Positions],
    counts: Sequence[int],
    adviser: Adviser | None = None,
    progress: Progress = UNWATCHED,
    stage: str = "",
    sizes: Sizes | None = None,
) -> dict[str, tuple[CurvePoint, ...]]:
    """Known values that already break the rules are no case: nothing could be consistent with them."""
    layout, kb_layout = next(iter(predictors.values())).layout, reasoner.layout
    in_kb, in_net, sizes = (
        same_names(layout, kb_layout),
        same_names(kb_layout, layout),
        sizes or Sizes(layout),
    )
    sums: defaultdict[str, dict[int, list[tuple[int, int, int, bool]]]] = defaultdict(dict)
    for done, sequence in enumerate(sequences):
        progress.report(stage, done, len(sequences))
        for count in (count for count in counts if count < len(sequence)):
            known, hidden = sequence[:count], sequence[count:]
            choices = layout.named(known)
            if not (allowed := reasoner.allowed(choices)).any():
                break
            guesses = {
                method: in_kb[likeliest(layout, predictor.distribution(known))[layout.owners[hidden]]]
                for method, predictor in predictors.items()
            }
            if adviser:
                product = reasoner.prefer(choices, adviser.ranking(choices))
                guesses[DECODED] = product[kb_layout.owners[in_kb[hidden]]]
            for method, guess in guesses.items():
                valid = bool(allowed[guess].all()) and reasoner.satisfiable(choices | kb_layout.named(guess))
                case = (
                    len(guess),
                    sizes.are_similar(in_net[guess], hidden).sum(),
                    allowed[guess].sum(),
                    valid,
                )
                sums[method].setdefault(count, []).append(case)
    return {
        method: tuple(_point(count, cases) for count, cases in sorted(by_count.items()))
        for method, by_count in sums.items()
    }


def _point(known: int, cases: list[tuple[int, int, int, bool]]) -> CurvePoint:
    predicted, right, consistent, valid = np.sum(cases, axis=0).tolist()
    return CurvePoint(known, len(cases), right / predicted, consistent / predicted, valid / len(cases))
