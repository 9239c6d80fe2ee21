"""The methods and variants that a study compares, and one way to predict with any of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.progress import Progress
from engine.study.arrays import Flags, Floats, means
from engine.study.folds import Holdout
from engine.study.methods.events import predict_places
from engine.study.methods.relaxing import predict_by_neighbours
from engine.study.methods.similarity import Likeness
from engine.study.ratings import Ratings
from engine.study.results import Choice
from engine.study.searching.space import EVENT_METHODS, Space, space_of
from engine.study.settings import ATTRIBUTE_ROLES, METHODS, Role, Settings

_CONTEXTS, _FEATURES = (Role.CONTEXT,), (Role.USER_FEATURE, Role.ITEM_FEATURE)
_PLAIN_TWINS = {"item_dcr": "item_cf", "latent": "latent_plain"}
_FAMILIES = {"prefilter": "dcr", "dcw": "dcr"}
GIVEN = ("prefilter", "dcr", "item_dcr")
"""The methods in which a given relaxation takes the place of the search."""


@dataclass(frozen=True, eq=False)
class Run:
    """A method, or a variant of it that may use only some kinds of attribute."""

    name: str
    method: str
    space: Space
    uses_context: bool

    @property
    def family(self) -> str:
        return family_of(self.method)

    @property
    def whole(self) -> bool:
        return self.name == self.method


def family_of(method: str) -> str:
    """The runs of a family share their similarities, or their factors."""
    return _FAMILIES.get(method, method)


def plan(ratings: Ratings, settings: Settings) -> list[Run]:
    """Each method comes with a twin that has no attributes, and one that has features but no contexts."""

    def run(name: str, method: str, roles: tuple[Role, ...]) -> Run:
        space = space_of(ratings, method, roles)
        return Run(name, method, space, bool((space.allowed & ratings.having(Role.CONTEXT)).any()))

    runs = [run("cf", "dcr", ())]
    possible = EVENT_METHODS if ratings.implicit else METHODS
    for method in (method for method in possible if method in settings.methods):
        if method in _PLAIN_TWINS:
            runs.append(run(_PLAIN_TWINS[method], method, ()))
        features, contexts = (
            run(f"{method}_features", method, _FEATURES),
            run(f"{method}_contexts", method, _CONTEXTS),
        )
        if features.space.bits and contexts.space.bits:
            runs += [features, contexts] if method in ("prefilter", "dcr") else [features]
        runs.append(run(method, method, ATTRIBUTE_ROLES))
    return runs


def predict(
    family: str, holdout: Holdout, choices: Sequence[Choice], settings: Settings, progress: Progress
) -> list[tuple[Floats, Flags]]:
    """For each choice: the held-out rows' predictions, and which rows are covered."""
    if holdout.known.implicit:
        return predict_places(family, holdout, choices, settings.neighbours, progress)
    if family == "latent":
        from engine.study.methods.latent import predict_by_effects  # needs SciPy, which is slow to import

        return predict_by_effects(holdout, choices, settings.seed, progress)
    oriented = holdout.transposed() if family == "item_dcr" else holdout
    return predict_by_neighbours(oriented, choices, Likeness.of(settings), progress)


def baselines(holdout: Holdout, progress: Progress) -> dict[str, tuple[Floats, Flags]]:
    """The plainest comes first. `popular` only ranks; asked for a rating, it gives the mean."""
    known, held = holdout.known, holdout.held
    if known.implicit:
        return {"popular": predict_places("popular", holdout, [Choice(())], None, progress)[0]}
    mean = float(known.value.mean())
    constant = np.full(len(held), mean), np.ones(len(held), bool)
    return {
        "global_mean": constant,
        "popular": constant,
        "user_mean": (
            means(known.user, known.value, known.users, mean)[held.user],
            np.isin(held.user, known.user),
        ),
        "item_mean": (
            means(known.item, known.value, known.items, mean)[held.item],
            np.isin(held.item, known.item),
        ),
    }
