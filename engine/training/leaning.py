"""Lets held-out orders say how much time and the customer matter: the half-life, and the clues' weights."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from engine.base.progress import Progress
from engine.knowledge.layout import Layout
from engine.orders.orders import Floats, Orders
from engine.recommending.baselines import WeightedNeighbours
from engine.recommending.blend import Blend
from engine.recommending.relaxation import Relaxation, leant
from engine.recommending.scoring import Outcomes, Trial, margin_of, score, trials

_SHORTEST_HALF_LIFE = 7
_STAND_IN_TRIALS, _STAND_IN_STEPS, _STAND_IN_ROWS = 400, 12, 10_000
_MOST_POSITIONS = 1_000_000  # trials times values, for fitting the clues' weights
# How firmly the shared weights are pulled to the usual ones, and a variable's own to the shared ones.
_FIRMNESS, _FIRMNESS_OF_ONE = 5, 20


def half_life_for(
    orders: Orders, held: NDArray[np.int64], given: float | None, seed: int, progress: Progress
) -> float | None:
    """The `given` one, or the one that predicts the `held` orders best, if that is clearly better than none.

    Weighted neighbours stand in for a training with each.
    """
    if orders.days is None:
        return None
    if given or not held.any():
        return given
    learnt, latest, rng = (
        orders.thinned(orders.counts - held),
        orders.thinned(held),
        np.random.default_rng([seed, 6]),
    )
    options = [round(learnt.span / 2**n) for n in range(1, 7) if learnt.span / 2**n >= _SHORTEST_HALF_LIFE]
    tried = [
        replace(trial, steps=np.sort(rng.permutation(trial.steps)[:_STAND_IN_STEPS]))
        for trial in trials(latest, rng, least=_STAND_IN_TRIALS // 2, most=_STAND_IN_TRIALS)
    ]
    learnt = learnt.sampled(_STAND_IN_ROWS, rng)

    def losses(half_life: float | None) -> Floats:
        """Each trial's Brier score, which unlike the likelihood bears a stated probability of 0."""
        predictor, found = WeightedNeighbours(learnt.aged(half_life), decay=0.1), []
        for trial in tried:
            progress.check()
            shares = predictor.along(trial.sequence, trial.steps)
            squares = np.add.reduceat(shares**2, learnt.layout.starts[:-1])
            found.append(np.mean(squares[learnt.layout.owners[trial.answers]] - 2 * shares[trial.answers]))
        return np.array(found)

    without = losses(None)
    gains = {half_life: without - losses(half_life) for half_life in options}
    numbers = np.array([trial.order for trial in tried])
    clear = [half_life for half_life, gain in gains.items() if gain.mean() > margin_of(gain, numbers)]
    return max(clear, key=lambda half_life: float(gains[half_life].mean()), default=None)


def fitted_relaxation(blend: Blend, tried: list[Trial], progress: Progress) -> tuple[Relaxation, Outcomes]:
    """Also how well it predicts. Each half of the orders is scored with weights fitted to the other."""
    usual, layout = blend.relaxation, blend.layout
    if blend.orders.recent is None and blend.orders.customers is None:
        return usual, score(blend, tried, progress)
    sample = tried[: max(50, _MOST_POSITIONS // len(layout))]
    as_anyone, as_customer = [], []
    for trial in sample:
        progress.check()
        personal = blend.for_customer(trial.customer)
        clues = personal.clues_along(trial.sequence, trial.steps).astype(np.float32)
        if blend.orders.recent is not None:
            as_anyone.append((trial, clues[: len(usual.anyone)]))
        if personal.own:
            as_customer.append((trial, clues))

    def fitted(*halves: int) -> Relaxation:
        parts = ([c for c in cases if c[0].order % 2 in halves] for cases in (as_anyone, as_customer))
        tables = zip(parts, (usual.anyone, usual.customer), strict=True)
        anyone, customer = (_likeliest_weights(layout, cases, prior, progress) for cases, prior in tables)
        return replace(usual, anyone=anyone, customer=customer)

    outcomes = []
    for half in (0, 1):
        if scored := [trial for trial in tried if trial.order % 2 == half]:
            other = Blend(blend.net, blend.orders, blend.net_weight, blend.sizes, fitted(1 - half))
            outcomes.append(score(other, scored, progress))
    return fitted(0, 1), Outcomes.joined(outcomes)


def _likeliest_weights(
    layout: Layout, cases: list[tuple[Trial, NDArray[np.float32]]], usual: Floats, progress: Progress
) -> Floats:
    """Each variable's weights are the usual ones, plus a shift that all share, plus one of its own."""
    from scipy.optimize import minimize

    if not cases:
        return usual
    clues, true = np.array([each for _, each in cases]), np.zeros((len(cases), len(layout)), bool)
    for row, (trial, _) in zip(true, cases, strict=True):
        row[trial.answers] = True
    asked = np.logical_or.reduceat(true, layout.starts[:-1], axis=1)[:, layout.owners]
    worth = len({trial.order for trial, _ in cases}) / len(cases)  # an order tried again tells little more
    firmness = np.array([_FIRMNESS, *[_FIRMNESS_OF_ONE] * len(layout.names)])

    def weights_of(shifts: Floats) -> Floats:
        table = shifts.reshape(len(usual), -1)
        return np.asarray(usual + table[:, :1] + table[:, 1:])

    def cost(shifts: Floats) -> tuple[float, Floats]:
        progress.check()
        shares, table = leant(layout, clues, weights_of(shifts)), shifts.reshape(len(usual), -1)
        misses = (shares * asked - true).astype(np.float32)
        slopes = np.add.reduceat(np.einsum("tcv,tv->cv", clues, misses), layout.starts[:-1], axis=1)
        slopes = worth * np.column_stack([slopes.sum(1), slopes]) + firmness * table
        return -worth * np.log(shares[true] + 1e-30).sum() + (firmness * table**2).sum() / 2, slopes.ravel()

    start = np.zeros(len(usual) * len(firmness))
    best = minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 40})
    return weights_of(best.x).round(3)
