"""Scores a new model and the one it would replace on the same orders, of which neither has learnt."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.orders import MISSING, Positions, distinct_rows
from engine.recommending.blend import Blend
from engine.recommending.model import Recommender
from engine.recommending.origin import Correspondence
from engine.recommending.predictor import likeliest
from engine.recommending.scoring import Trial, trials
from engine.recommending.sizes import Sizes


@dataclass(frozen=True)
class Comparison:
    """Errors are shares of wrong step-by-step predictions, from 0 to 1."""

    orders: int
    new_error: float
    old_error: float
    margin: float  # twice the standard error of their difference

    @property
    def is_worse(self) -> bool:
        return self.new_error - self.old_error > self.margin

    def sentence(self) -> str:
        clear = abs(self.new_error - self.old_error) > self.margin
        return plural(
            "On {count:,} order that neither model has learnt from, the new one is wrong "
            "{new:.1f} % of the time and the current one {old:.1f} %.",
            "On {count:,} orders that neither model has learnt from, the new one is wrong "
            "{new:.1f} % of the time and the current one {old:.1f} %.",
            self.orders,
            new=100 * self.new_error,
            old=100 * self.old_error,
        ) + ("" if clear else " " + tr("The difference is within chance."))


def compare_models(
    kb: KnowledgeBase, new: Recommender, old: Recommender, progress: Progress = UNWATCHED
) -> Comparison | None:
    """Over the variables that both know. None if the old model may have learnt from all held-out orders."""
    new, old = new.for_product(kb), old.for_product(kb)
    today = [Correspondence(model.origin, kb).positions(model.layout) for model in (new, old)]
    ours, theirs = (m.orders.translated(kb.layout, p) for m, p in zip((new, old), today, strict=True))
    shared = (ours.cells != MISSING).any(0) & (theirs.cells != MISSING).any(0)
    if not shared.any():
        return None
    # Orders are told apart by what both models can see of them.
    common = np.isin(np.arange(len(kb.layout) + 1), np.intersect1d(today[0], today[1]))
    cells = np.vstack([ours.cells, theirs.cells])[:, shared]
    first, kinds = distinct_rows(np.where(common[cells], cells, MISSING))
    mine, others = kinds[: len(ours)], kinds[len(ours) :]
    unlearnt = np.bincount(mine, ours.counts, len(first))
    unlearnt -= np.bincount(others, theirs.counts - old.held_out, len(first))
    # A kind has a row for each of its customers, and those share what is left of it.
    held = np.bincount(mine, new.held_out, len(first))
    share = np.clip(unlearnt, 0, held) / np.maximum(held, 1)
    fair = ours.thinned(np.floor(share[mine] * new.held_out + 1e-9).astype(np.int64))
    fair = replace(fair, cells=np.where(shared, fair.cells, MISSING))
    tried = trials(fair, np.random.default_rng(0), least=400)
    sizes = Sizes.of(kb, ours)
    if not tried:
        return None
    progress.report(tr("Comparing with the current model"))
    errors = [_errors(m, p, sizes, tried, progress) for m, p in zip((new, old), today, strict=True)]
    margin = 2 * np.std(np.subtract(errors[0], errors[1])) / np.sqrt(min(fair.total, len(tried)))
    return Comparison(fair.total, float(np.mean(errors[0])), float(np.mean(errors[1])), float(margin))


def without_held_out(model: Recommender) -> Blend:
    return model.with_orders(model.orders.thinned(model.orders.counts - model.held_out))


def _errors(
    model: Recommender, today: Positions, sizes: Sizes, tried: list[Trial], progress: Progress
) -> list[float]:
    """Each trial's share of wrong predictions. A value that the model does not know is one of them."""
    blind = without_held_out(model)
    then = np.full(len(sizes.layout) + 1, MISSING)
    then[today] = np.arange(len(today))
    found = []
    for trial in tried:
        progress.check()
        sequence = then[trial.sequence]
        known = sequence != MISSING
        steps = (np.cumsum(known) - 1)[trial.steps[known[trial.steps]]]
        sequence, right = sequence[known], 0
        if len(steps):
            shares = blind.for_customer(trial.customer).along(sequence, steps)
            guesses = likeliest(model.layout, shares)[model.layout.owners[sequence[steps]]]
            right = sizes.are_similar(today[guesses], today[sequence[steps]]).sum()
        found.append(1 - right / len(trial.steps))
    return found
