"""The multi-branch net in TensorFlow: what it computes, and its loss."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.knowledge.layout import Layout
from engine.training.libraries import tf

Tensor: TypeAlias = Any
Weights: TypeAlias = list[NDArray[np.float32]]  # a matrix and a bias for each layer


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


def loss(layout: Layout, scores: Tensor, wanted: Tensor, weights: Tensor, shares: Tensor = None) -> Tensor:
    """The weighted sum, over rows and branches, of −log of the probability on the wanted values.

    The cross-entropy with the `shares` is added. Either of the two may be None.
    """
    owners, branches = layout.owners.astype(np.int32), len(layout.names)
    scores = tf.transpose(scores)  # segment operations run along the first axis
    highest = tf.stop_gradient(tf.math.unsorted_segment_max(scores, owners, branches))
    scores -= tf.gather(highest, owners)
    mass = tf.exp(scores)
    on_all = tf.math.log(tf.math.unsorted_segment_sum(mass, owners, branches))
    found = tf.zeros_like(weights)
    if wanted is not None:
        marks = tf.transpose(tf.cast(wanted, tf.float32))
        on_wanted = tf.math.unsorted_segment_sum(mass * marks, owners, branches)
        found += tf.reduce_sum(on_all - tf.math.log(on_wanted + 1e-30), 0)
    if shares is not None:
        found += tf.reduce_sum(tf.transpose(shares) * (tf.gather(on_all, owners) - scores), 0)
    return tf.reduce_sum(found * weights)


def softened(weights: list[Tensor], temperature: float) -> list[Tensor]:
    """The same net with its logits divided by `temperature`."""
    return [*weights[:-2], *(array / temperature for array in weights[-2:])]
