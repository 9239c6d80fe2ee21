"""Holds a net's weights while it learns, and moves them by one batch at a time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.layout import Layout
from engine.recommending.computed import INPUTS_EACH, ComputedInputs
from engine.training.examples import Examples
from engine.training.layers import Tensor, Weights, logits, loss, softened
from engine.training.libraries import tf
from engine.training.ramps import Ramps
from engine.training.recipe import Recipe

_WARM_UP = 0.025
_BETAS = 0.9, 0.99
_WITHOUT_COMPUTED = 0.3  # the share of examples, so that the net also works without its knowledge base


class Learner:
    """AdamW with a warm-up and a linear decay, and a running average of the weights."""

    _AVERAGE_EVERY = 8

    def __init__(
        self,
        layout: Layout,
        initial: Weights,
        loudness: NDArray[np.float32],
        ramps: Ramps,
        recipe: Recipe,
        computed: ComputedInputs | None,
    ) -> None:
        self._computed, self._extra = computed, INPUTS_EACH * len(computed.names) if computed else 0
        initial = [np.pad(initial[0], ((0, self._extra), (0, 0))), *initial[1:]]
        self._loudness = np.pad(loudness, (0, self._extra), constant_values=1)[:, None]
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
        wanted = None if examples.shares is not None and examples.wanted.all() else examples.wanted
        batch = self._inputs(examples, rng), wanted, examples.weights, examples.shares, kept
        found = self._update(batch, schedule)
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
        state = [state[0] * self._loudness, *state[1:]]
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
        self, net: list[Tensor], known: Tensor, wanted: Tensor, weights: Tensor, shares: Tensor, kept: Tensor
    ) -> Tensor:
        scores = logits(net, tf.cast(known, tf.float32), kept)
        return loss(self._layout, scores, wanted, weights, shares)

    def _measured(self, known: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
        return self._loss(self._usable(), known, wanted, weights, None, None)

    def _updated(self, batch: Sequence[Tensor], schedule: Tensor) -> Tensor:
        with tf.GradientTape() as tape:
            net, shards = self._folded(self._weights), self._recipe.shards
            parts = ([None] * shards if table is None else tf.split(table, shards) for table in batch)
            total = tf.add_n([self._loss(net, *part) for part in zip(*parts, strict=True)])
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
