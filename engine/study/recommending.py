"""Trying a study's finding: a user's best items in a chosen context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.base.errors import InputError, did_you_mean
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.study.binning import better_binned, binned
from engine.study.folds import Holdout
from engine.study.loading.dataset import Dataset
from engine.study.loading.table import spelling
from engine.study.methods.catalogue import family_of, predict
from engine.study.methods.events import Board, Events
from engine.study.ranking import users_return
from engine.study.ratings import Ratings
from engine.study.results import Choice, Study
from engine.study.settings import Role
from engine.text.wording import listed


@dataclass(frozen=True)
class Recommendation:
    item: str
    rating: float  # for implicit feedback, the chance that the user chooses it
    covered: bool
    rated_before: bool
    title: str = ""

    @property
    def label(self) -> str:
        return f"{self.title} ({self.item})" if self.title else self.item

    @property
    def remark(self) -> str:
        return ", ".join([tr("had before")] * self.rated_before + [tr("no neighbours")] * (not self.covered))


def typical(choices: Sequence[Choice]) -> Choice:
    """The choice of the fold that agrees most with the others."""
    used = np.array([choice.weights for choice in choices]) > 0
    return choices[int((used[:, None] != used[None]).sum(axis=(1, 2, 3)).argmin())]


def usual_context(ratings: Ratings) -> dict[str, str]:
    """The commonest value of each context."""
    contexts = (
        (a, codes)
        for a, codes in zip(ratings.attributes, ratings.codes, strict=True)
        if a.role is Role.CONTEXT
    )
    return {attribute.name: attribute.values[np.bincount(codes).argmax()] for attribute, codes in contexts}


def menu_for(data: Dataset, user: str, context: Mapping[str, str]) -> Ratings:
    """A row for each item, as this user would meet it. A context not given takes its commonest value."""
    ratings = data.ratings
    own = int((ratings.user == _place(user, data.user_names, "user")).argmax())
    situation = usual_context(ratings)
    names = list(situation)
    situation |= {names[_place(name, names, "context")]: value for name, value in context.items()}
    menu = ratings[np.unique(ratings.item, return_index=True)[1]]
    menu.user[:] = ratings.user[own]
    for place, attribute in enumerate(ratings.attributes):
        if attribute.role is Role.USER_FEATURE:
            menu.codes[place] = ratings.codes[place, own]
        elif attribute.role is Role.CONTEXT:
            menu.codes[place] = _place(situation[attribute.name], attribute.values, attribute.name)
    return menu


def top_items(
    data: Dataset,
    study: Study,
    method: str,
    user: str,
    context: Mapping[str, str],
    count: int = 10,
    progress: Progress = UNWATCHED,
) -> list[Recommendation]:
    """Learns from all the ratings. Items for which the method has no evidence come last."""
    ratings = data.ratings
    if not (choices := study.outcome(method).choices):
        raise InputError(tr("this study ran no method that could recommend"), mend=tr("Run it with DCR."))
    choice, family, in_bins = typical(choices), family_of(method), better_binned(ratings)
    if len(choice.weights[0]) != len(ratings.attributes):
        raise InputError(tr("this is not a saved study, or it is damaged"), mend=tr("Run the study again."))
    ratings, menu = binned(ratings, in_bins), binned(menu_for(data, user, context), in_bins)
    rated = np.isin(menu.item, ratings.item[ratings.user == menu.user[0]])
    if ratings.implicit:
        board = Board(Events(ratings, study.settings.neighbours), menu[:1])
        offered = ~rated | users_return(ratings)
        predicted = board.scores(family, choice.array, choice.mixture)[0, menu.item].astype(float) * offered
        shown, covered = predicted / (predicted.sum() or 1), np.ones(len(menu), bool)
        count = min(count, int(offered.sum()))
    else:
        holdout = Holdout(ratings.unbounded(), menu)
        [(predicted, covered)] = predict(family, holdout, [choice], study.settings, progress)
        shown = predicted.clip(*ratings.scale)
    return [
        Recommendation(
            data.item_names[menu.item[row]],
            float(shown[row]),
            bool(covered[row]),
            bool(rated[row]),
            data.item_titles[menu.item[row]] if data.item_titles else "",
        )
        for row in np.lexsort((-predicted, ~covered))[:count]
    ]


def _place(name: str, known: Sequence[str], what: str) -> int:
    if name in known:
        return known.index(name)
    for place, each in enumerate(known):
        if spelling(each) == spelling(name):
            return place
    mend = did_you_mean(name, known[:2000]) or tr("There are {names}.", names=listed(known) or tr("none"))
    raise InputError(tr('there is no {what} "{name}"', what=what, name=name), mend=mend)
