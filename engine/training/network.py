"""The loop that fits a net to its training data, and the weights that it starts from."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import later, tr
from engine.base.progress import Progress
from engine.orders.orders import Floats, Orders
from engine.recommending.predictor import normalised
from engine.recommending.sizes import Sizes
from engine.training.bank import Bank
from engine.training.data import TrainingData
from engine.training.examples import Examples, Masker
from engine.training.layers import Weights
from engine.training.learner import Learner
from engine.training.ramps import Ramps
from engine.training.recipe import Recipe
from engine.training.report import LossPoint

_CHECKS, _PATIENCE = 30, 6
_LEAST_SURPRISE = 0.01
_CATCH_UP = 1 / 5  # of the steps and of the rate


class Fitted(NamedTuple):
    """The two are the same unless the held-out orders are the latest, which a model must not miss."""

    blind: Weights  # has not learnt from the held-out orders
    final: Weights


def fit_net(
    lesson: TrainingData,
    recipe: Recipe,
    rng: np.random.Generator,
    progress: Progress,
    stage: str = later("Training the net"),
) -> Fitted:
    """The last running average of the weights, unless an earlier one validated clearly better."""
    orders, bank = lesson.learnt, lesson.bank if recipe.mu else None
    layout = orders.layout
    ramps = Ramps.of(orders, lesson.sizes or Sizes(layout))
    initial, loudness = _initial(orders, bank, ramps, recipe, rng), _loudness(orders, recipe)
    learner = Learner(layout, initial, loudness, ramps, recipe, lesson.computed)
    probes = max(64, min(1536, 8_000_000 // len(layout)))
    validation = Masker(lesson.held_out or orders).draw(probes, rng).averaged()
    if bank:
        validation = validation.plus(bank.unseen.averaged(recipe.mu * min(1, len(bank.unseen) / 200)))
    # Chance alone moves the loss on a few held-out orders a long way.
    tolerance = 1 + 0.7 / math.sqrt(lesson.held_out.total or 1) if recipe.anneal else math.inf

    def steps(source: Orders, schedule: Recipe) -> Iterator[tuple[int, float]]:
        """Learns from one batch after another, and yields each one's number and loss."""
        masker, (own_rng,) = Masker(source, lesson.sizes, recipe.with_shares), rng.spawn(1)

        def draw() -> Examples:
            batch = masker.draw(recipe.batch, own_rng).averaged()
            if bank is None:
                return batch
            return batch.plus(bank.draw(recipe.bank_batch, recipe.steps, own_rng).averaged(recipe.mu))

        with ThreadPoolExecutor(1) as pool:  # draws the next batch while TensorFlow works on this one
            coming = pool.submit(draw)
            for number in range(1, schedule.steps + 1):
                progress.check()
                batch, coming = coming.result(), pool.submit(draw)
                yield number, learner.step(batch, number, schedule, rng)

    best, best_loss, worse, running = learner.averaged(), math.inf, 0, []
    for step, batch_loss in steps(orders, recipe):
        running.append(batch_loss)
        if step * _CHECKS // recipe.steps > (step - 1) * _CHECKS // recipe.steps:
            current = learner.measure(validation)
            progress.report(tr(stage), step, recipe.steps, LossPoint(step, float(np.mean(running)), current))
            running.clear()
            if current < best_loss:
                best, best_loss = learner.averaged(), current
            worse = worse + 1 if current > tolerance * best_loss else 0
            if worse >= _PATIENCE:
                break
    learner.restart(best if worse else learner.averaged())
    blind = learner.finished()
    if lesson.up_to_date is None:
        return Fitted(blind, blind)
    brief = replace(recipe, steps=max(16, int(step * _CATCH_UP)), rate=recipe.rate * _CATCH_UP)
    for step, _ in steps(lesson.up_to_date, brief):
        progress.report(tr("Learning from the latest orders"), step, brief.steps)
    return Fitted(blind, learner.finished())


def _shares(orders: Orders) -> Floats:
    return normalised(orders.layout, orders.popularity + 0.5 * orders.weights.min())


def _loudness(orders: Orders, recipe: Recipe) -> NDArray[np.float32]:
    """A factor for each value's input, of about 1 on average.

    That nearly every order has a value says little, and whether it happens to be known is mere noise. A net
    that hears rare values louder learns in half the steps.
    """
    shares = _shares(orders)
    factors = (_LEAST_SURPRISE - np.log(shares)) ** recipe.emphasis
    return np.asarray(factors / np.sqrt(np.average(factors**2, weights=shares)), np.float32)


def _initial(
    orders: Orders, bank: Bank | None, ramps: Ramps, recipe: Recipe, rng: np.random.Generator
) -> Weights:
    """Starts out as "most popular". With ranges, the weights of their ramps follow those of the layers."""
    layout, width = orders.layout, recipe.width

    def layer(inputs: int, outputs: int, gain: float) -> list[NDArray[np.float64]]:
        return [rng.normal(0, gain / math.sqrt(inputs), (inputs, outputs)), np.zeros(outputs)]

    weights = layer(len(layout), width, math.sqrt(len(layout) / len(layout.names)))
    met = (orders.popularity > 0) | (bank.propagated.known.any(0) if bank else False)
    weights[0][~met] = 0  # a value that is never met must say nothing
    for _ in range(recipe.blocks):
        weights += layer(width, width, 1.4) + layer(width, width, 0.3)
    weights += layer(width, len(layout), 0.1)
    weights[-1] += np.log(_shares(orders))
    if count := ramps.heights.shape[1]:
        inward = rng.normal(0, 1 / math.sqrt(len(layout.names)), (count, width))
        weights += [inward, np.zeros((width, count)), np.zeros(count)]
    return [array.astype(np.float32) for array in weights]
