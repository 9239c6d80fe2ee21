"""What a reader should know before trusting a study's figures."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.base.messages import plural, tr
from engine.study.arrays import Flags
from engine.study.methods.catalogue import GIVEN
from engine.study.ranking import users_return
from engine.study.ratings import Ratings
from engine.study.reporting.findings import Findings
from engine.study.scoring import ScoredFold
from engine.study.settings import METHODS, Settings, Split, in_quotes, title
from engine.text.wording import listed

_LEAST_COVERAGE = 0.5


def on_protocol(
    ratings: Ratings, tests: list[Flags], scored: Flags, settings: Settings, dealt: bool
) -> Iterator[str]:
    repeats = sum(np.isin(ratings.pair[test], ratings.pair[~test]).sum() for test in tests)
    if (share := repeats / sum(test.sum() for test in tests)) >= 0.1:
        found = tr(
            "In {share:.0f} % of test rows, the user also had that item in training.", share=100 * share
        )
        advised = dealt and settings.split is Split.ROWS
        advice = tr("For items new to the user, hold out user–item pairs.")
        yield f"{found} {advice}" if advised else found
    if ratings.implicit and not users_return(ratings[~tests[0]]):
        yield tr("Users seldom return to an item, so their lists leave out the items that they have had.")
    if not scored.all():
        yield plural(
            "Training uses all the data, and {count:,} row of a user drawn at random is scored.",
            "Training uses all the data, and {count:,} rows of users drawn at random are scored.",
            int(sum((test & scored).sum() for test in tests)),
        )
    if settings.relaxation is not None and {"dcw", "latent"} & set(settings.methods):
        yield tr(
            "The given relaxation applies to {names}; the other methods searched.", names=", ".join(GIVEN)
        )


def on_methods(
    findings: Findings, folds: Sequence[ScoredFold], settings: Settings, stopped: bool
) -> Iterator[str]:
    outcomes = findings.outcomes
    unrun = [in_quotes(title(name)) for name in METHODS if name in settings.methods and name not in outcomes]
    if unrun and not stopped:
        yield tr("These methods need ratings, and were not run: {names}.", names=listed(unrun))
    thin = [
        f"{in_quotes(title(name))} ({100 * outcome.coverage:.0f} %)"
        for name, outcome in outcomes.items()
        if name in METHODS and name != "latent" and outcome.coverage < _LEAST_COVERAGE
    ]
    if thin:
        yield tr(
            "Coverage is too low for these methods to mean much, as most rows have no neighbour: {names}.",
            names=listed(thin),
        )
    for place, attribute in enumerate(findings.ratings.attributes):
        if attribute.bins:
            yield tr(
                '"{name}" did better in quartiles than as single values in {times} of {folds} folds.',
                name=attribute.name,
                times=sum(place in fold.binned for fold in folds),
                folds=len(folds),
            )
