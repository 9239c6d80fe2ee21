"""The multi-branch net in TensorFlow, and the loop that fits it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import later, tr
from engine.base.progress import Progress
from engine.knowledge.layout import Layout
from engine.orders.orders import Orders
from engine.recommending.computed import INPUTS_EACH, ComputedInputs
from engine.recommending.predictor import normalised
from engine.recommending.sizes import Sizes
from engine.training.bank import Bank
from engine.training.data import TrainingData
from engine.training.examples import Examples, Masker
from engine.training.libraries import tf
from engine.training.ramps import Ramps
from engine.training.recipe import Recipe
from engine.training.report import LossPoint

Tensor: TypeAlias = Any
Weights: TypeAlias = list[NDArray[np.float32]]  # a matrix and a bias for each layer

_CHECKS, _PATIENCE = 30, 6
_WARM_UP = 0.025
_BETAS = 0.9, 0.99
_WITHOUT_COMPUTED = 0.3  # the share of examples, so that the net also works without its knowledge base
_CATCH_UP = 1 / 5  # of the steps and of the rate


class Fitted(NamedTuple):
    """The two are the same unless the held-out orders are the latest, which a model must not miss."""

    blind: Weights  # has not learnt from the held-out orders
    final: Weights


def logits(weights: Sequence[Tensor], known: Tensor, kept: Tensor = None) -> Tensor:
    """All branches side by side. `kept` scales each residual block's inner units, for dropout."""

    def dense(layer: int, inputs: Tensor) -> Tensor:
        return tf.matmul(inputs, weights[2 * layer]) + weights[2 * layer + 1]

    def normed(state: Tensor) -> Tensor:
        return state * tf.math.rsqrt(tf.reduce_mean(state * state, axis=1, keepdims=True) + 1e-5)

    last = len(weights) // 2 - 1
    state = dense(0, known)
    for layer in range(1, last, 2):
        inner = tf.nn.relu(dense(layer, normed(state)))
        state += dense(layer + 1, inner if kept is None else inner * kept)
    return dense(last, normed(state) if last > 1 else tf.nn.relu(state))


def loss(layout: Layout, scores: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    """The weighted sum, over rows and branches, of −log of the probability on the wanted values."""
    owners, branches = layout.owners.astype(np.int32), len(layout.names)
    scores = tf.transpose(scores)  # segment operations run along the first axis
    highest = tf.stop_gradient(tf.math.unsorted_segment_max(scores, owners, branches))
    mass = tf.exp(scores - tf.gather(highest, owners))
    on_wanted = tf.math.unsorted_segment_sum(mass * tf.transpose(wanted), owners, branches) + 1e-30
    on_all = tf.math.unsorted_segment_sum(mass, owners, branches)
    return tf.reduce_sum((tf.math.log(on_all) - tf.math.log(on_wanted)) * weights)


def fit_net(
    lesson: TrainingData,
    recipe: Recipe,
    rng: np.random.Generator,
    progress: Progress,
    stage: str = later("Training the net"),
) -> Fitted:
    """The last running average of the weights, unless an earlier one validated clearly better."""
    orders, bank = lesson.learnt, lesson.bank if recipe.mu else None
    layout, masker = orders.layout, Masker(orders, lesson.sizes)
    ramps = Ramps.of(orders, lesson.sizes or Sizes(layout))
    learner = _Learner(layout, _initial(orders, bank, ramps, recipe, rng), ramps, recipe, lesson.computed)
    probes = max(64, min(4096, 8_000_000 // len(layout)))
    validation = Masker(lesson.held_out or orders).draw(probes, rng).averaged()
    if bank:
        validation = validation.plus(bank.unseen.averaged(recipe.mu * min(1, len(bank.unseen) / 200)))
    # Chance alone moves the loss on a few held-out orders a long way.
    tolerance = 1 + 0.7 / math.sqrt(lesson.held_out.total or 1) if recipe.anneal else math.inf

    def learn(source: Masker, step: int, schedule: Recipe) -> float:
        progress.check()
        batch = source.draw(recipe.batch, rng).averaged()
        if bank:
            batch = batch.plus(bank.draw(recipe.bank_batch, recipe.steps, rng).averaged(recipe.mu))
        return learner.step(batch, step, schedule, rng)

    best, best_loss, worse, running = learner.averaged(), math.inf, 0, []
    for step in range(1, recipe.steps + 1):
        running.append(learn(masker, step, recipe))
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
    masker = Masker(lesson.up_to_date, lesson.sizes)
    brief = replace(recipe, steps=max(16, int(step * _CATCH_UP)), rate=recipe.rate * _CATCH_UP)
    for step in range(1, brief.steps + 1):
        progress.report(tr("Learning from the latest orders"), step, brief.steps)
        learn(masker, step, brief)
    return Fitted(blind, learner.finished())


def softened(weights: list[Tensor], temperature: float) -> list[Tensor]:
    """The same net with its logits divided by `temperature`."""
    return [*weights[:-2], *(array / temperature for array in weights[-2:])]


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
    weights[-1] += np.log(normalised(layout, orders.popularity + 0.5 * orders.weights.min()))
    if count := ramps.heights.shape[1]:
        inward = rng.normal(0, 1 / math.sqrt(len(layout.names)), (count, width))
        weights += [inward, np.zeros((width, count)), np.zeros(count)]
    return [array.astype(np.float32) for array in weights]


class _Learner:
    """AdamW with a warm-up and a linear decay, and a running average of the weights."""

    _AVERAGE_EVERY = 8

    def __init__(
        self, layout: Layout, initial: Weights, ramps: Ramps, recipe: Recipe, computed: ComputedInputs | None
    ) -> None:
        self._computed, self._extra = computed, INPUTS_EACH * len(computed.names) if computed else 0
        initial = [np.pad(initial[0], ((0, self._extra), (0, 0))), *initial[1:]]
        self._layout, self._ramps, self._recipe, self._initial = layout, ramps, recipe, initial
        self._weights, self._average = ([tf.Variable(array) for array in initial] for _ in range(2))
        self._means, self._squares = ([tf.Variable(0 * array) for array in initial] for _ in range(2))
        self._update, self._measure, self._blend_in = (
            tf.function(method, autograph=False)
            for method in (self._updated, self._measured, self._blended_in)
        )

    def step(self, examples: Examples, number: int, recipe: Recipe, rng: np.random.Generator) -> float:
        done = number / recipe.steps
        rate = recipe.rate * (min(1, done / _WARM_UP) * (1 - done) if recipe.anneal else 1)
        kept = None
        if recipe.dropout:
            units = rng.random((len(examples), recipe.width), np.float32) >= recipe.dropout
            kept = units / np.float32(1 - recipe.dropout)
        schedule = np.array([rate, *(beta**number for beta in _BETAS)], np.float32)
        found = self._update(self._inputs(examples, rng), examples.wanted, examples.weights, kept, schedule)
        if number % self._AVERAGE_EVERY == 0:
            share = min(1, self._AVERAGE_EVERY * 15 / number)  # remembers the last fifteenth of the steps
            self._blend_in(np.array(share, np.float32))
        return float(found)

    def measure(self, examples: Examples) -> float:
        return float(self._measure(self._inputs(examples), examples.wanted, examples.weights))

    def averaged(self) -> Weights:
        return [variable.numpy() for variable in self._average]

    def restart(self, state: Weights) -> None:
        """Goes on from what `averaged` gave, as if no step had been taken."""
        for variables in (self._weights, self._average):
            for variable, array in zip(variables, state, strict=True):
                variable.assign(array)
        for variable in (*self._means, *self._squares):
            variable.assign(tf.zeros_like(variable))

    def finished(self) -> Weights:
        return [array.numpy() for array in self._usable()]

    def _inputs(self, examples: Examples, rng: np.random.Generator | None = None) -> Tensor:
        if self._computed is None:
            return examples.known
        computed = self._computed(examples.known)
        if rng:
            computed[rng.random(len(examples)) < _WITHOUT_COMPUTED] = 0
        return np.hstack([examples.known, computed])

    def _usable(self) -> list[Tensor]:
        return softened(self._folded(self._average), self._recipe.temperature)

    def _folded(self, state: list[Tensor]) -> list[Tensor]:
        """A plain net's weights: those of the ramps are added to those of the sizes."""
        heights, own = self._ramps.heights, self._ramps.own
        if not heights.size:
            return state
        first, *middle, last, bias, inward, outward, lift = state
        of_values = first[: len(own)] * own[:, None] + tf.matmul(heights, inward)
        return [
            tf.concat([of_values, first[len(own) :]], 0),
            *middle,
            last * own + tf.matmul(outward, heights, transpose_b=True),
            bias * own + self._initial[-4] * (1 - own) + tf.linalg.matvec(heights, lift),
        ]

    def _loss(
        self, net: list[Tensor], known: Tensor, wanted: Tensor, weights: Tensor, kept: Tensor
    ) -> Tensor:
        scores = logits(net, tf.cast(known, tf.float32), kept)
        return loss(self._layout, scores, tf.cast(wanted, tf.float32), weights)

    def _measured(self, known: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
        return self._loss(self._usable(), known, wanted, weights, None)

    def _updated(
        self, known: Tensor, wanted: Tensor, weights: Tensor, kept: Tensor, schedule: Tensor
    ) -> Tensor:
        with tf.GradientTape() as tape:
            total = self._loss(self._folded(self._weights), known, wanted, weights, kept)
        gradients, (rate, *powers) = tape.gradient(total, self._weights), tf.unstack(schedule)
        for weight, mean, square, gradient in zip(
            self._weights, self._means, self._squares, gradients, strict=True
        ):
            if weight.shape.rank == 2:
                weight.assign(weight * (1 - rate * self._recipe.decay))
            # One fused kernel; Keras's optimiser takes a dozen passes over each matrix.
            tf.raw_ops.ResourceApplyAdam(
                var=weight.handle,
                m=mean.handle,
                v=square.handle,
                beta1_power=powers[0],
                beta2_power=powers[1],
                lr=rate,
                beta1=_BETAS[0],
                beta2=_BETAS[1],
                epsilon=1e-8,
                grad=gradient,
            )
        return total

    def _blended_in(self, share: Tensor) -> None:
        for average, weight in zip(self._average, self._weights, strict=True):
            average.assign_add(share * (weight - average))
