"""The trained recommender: a net, blended with the past orders that match what is known."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError, did_you_mean
from engine.base.files import shipped
from engine.base.messages import tr
from engine.knowledge.layout import Layout
from engine.knowledge.renames import by_former_name
from engine.orders.orders import Floats, Orders, Positions
from engine.recommending import runtime
from engine.recommending.description import CHECKSUM_KEY, DESCRIPTION_KEY, Description, KeptOrders
from engine.recommending.model_files import ModelFiles, private_path
from engine.recommending.order_counts import OrderCounts
from engine.recommending.predictor import Predictor, normalised, softmax, step_of_each_value

Logits = Callable[[NDArray[np.float32]], NDArray[np.float32]]


class NetPredictor(Predictor):
    """A net alone."""

    def __init__(self, layout: Layout, logits: Logits) -> None:
        super().__init__(layout)
        self._logits = logits

    def distribution(self, known: Positions) -> Floats:
        shown = np.zeros((1, len(self.layout)), np.float32)
        shown[0, known] = 1
        return softmax(self.layout, self._logits(shown)[0])

    def along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        return self._each(sequence, steps, np.arange(len(sequence)) < steps[:, None])

    def leaving_out(self, known: Positions) -> Floats:
        """The branch of each known variable, given all the other known values."""
        return self._each(known, np.arange(len(known)), ~np.eye(len(known), dtype=bool))

    def _each(self, sequence: Positions, steps: NDArray[np.intp], given: NDArray[np.bool_]) -> Floats:
        shown = np.zeros((len(steps), len(self.layout)), np.float32)
        shown[:, sequence] = given
        rows = step_of_each_value(self.layout, sequence, steps)
        return softmax(self.layout, self._logits(shown)[rows, np.arange(len(self.layout))])


class Blend(Predictor):
    """p is proportional to the weight of the matching orders, plus `net_weight` times the net's p."""

    def __init__(self, net: NetPredictor, orders: Orders, net_weight: float) -> None:
        super().__init__(net.layout)
        self.net, self.orders, self.net_weight = net, orders, net_weight
        self.tally = OrderCounts(orders, orders.weights)

    def distribution(self, known: Positions) -> Floats:
        return self._blended(self.tally.matching(known), self.net.distribution(known))

    def along(self, sequence: Positions, steps: NDArray[np.intp]) -> Floats:
        return self._blended(self.tally.along(sequence, steps), self.net.along(sequence, steps))

    def _blended(self, matching: Floats, net: Floats) -> Floats:
        return normalised(self.layout, matching + self.net_weight * net)


class Recommender(Blend):
    """Predicts what a customer will choose, from a model's files. It never changes, so threads may share it.

    Without its private orders it has none to match, and the net decides alone.
    """

    def __init__(self, files: ModelFiles, path: Path | None = None) -> None:
        description, checksum = _described(files.net, path)
        layout, kept = description.layout, description.kept
        self.notes: list[str] = []  # what its user should know
        try:
            net = NetPredictor(layout, runtime.Net(files.net, len(layout)))
        except ValueError as error:
            raise _damaged(error, path) from None
        try:
            kept = kept or (KeptOrders.decoded(files.private, layout, checksum) if files.private else None)
        except ValueError as error:
            name = private_path(path).name if path else tr("The file of orders")
            self.notes.append(
                tr(
                    "{name} is not used: {error}. Suggestions come from the net alone.",
                    name=name,
                    error=error,
                )
            )
        kept = kept or KeptOrders.none(layout)
        super().__init__(net, kept.orders, description.net_weight)
        self.origin, self.held_out, self.path = description.origin, kept.held_out, path
        self.seen, self.learnt_from = description.seen, description.learnt_from

    @cached_property
    def counter(self) -> OrderCounts:
        """Counts orders, whatever their age."""
        orders = self.orders
        return (
            self.tally
            if np.array_equal(orders.counts, orders.weights)
            else OrderCounts(orders, orders.counts)
        )

    def _find(self, variable: str, value: str) -> int | None:
        origin = self.origin
        if variable not in origin.domains:
            if (found := by_former_name(origin.former).get(variable)) is None:
                mend = did_you_mean(str(variable), origin.domains)
                raise InputError(tr('the model knows no variable "{variable}"', variable=variable), mend=mend)
            variable = found
        if not self.layout.has(variable, value) and value not in origin.domains[variable]:
            if (found := by_former_name(origin.former_values.get(variable, {})).get(value)) is None:
                near = did_you_mean(value, origin.domains[variable]) if isinstance(value, str) else ""
                mend = near if isinstance(value, str) else tr("Values are given as text.")
                raise InputError(
                    tr('the model knows no value "{value}" of "{variable}"', value=value, variable=variable),
                    mend=mend,
                )
            value = found
        return self.layout.position(variable, value) if self.layout.has(variable, value) else None


def load_recommender(path: str | Path) -> Recommender:
    """Reads a model file, or a shipped example's model by that example's name."""
    file = Path(path)
    if file.stem == str(path) and not file.is_file() and shipped("trained_models", f"{path}.onnx").is_file():
        file = shipped("trained_models", f"{path}.onnx")
    return Recommender(ModelFiles.read(file), file)


def _described(data: bytes, path: Path | None) -> tuple[Description, str]:
    """With the model's checksum."""
    try:
        entries = runtime.metadata(data)
    except ValueError:
        cause = tr("this is not an ONNX model, or it is cut off")
        raise InputError(cause, file=path, mend=tr('Make one with "kitwright train".')) from None
    if DESCRIPTION_KEY not in entries:
        raise InputError(
            tr("this is not a Kitwright model"), file=path, mend=tr('Make one with "kitwright train".')
        )
    try:
        description = Description.decoded(entries[DESCRIPTION_KEY])
        if entries.get(CHECKSUM_KEY) != runtime.checksum(data, entries[DESCRIPTION_KEY]).encode():
            raise ValueError(tr("its checksum is wrong"))
    except InputError as error:
        raise error.at(file=path) from None
    except ValueError as error:
        raise _damaged(error, path) from None
    return description, entries[CHECKSUM_KEY].decode()


def _damaged(error: ValueError, path: Path | None) -> InputError:
    return InputError(
        tr("the model is damaged: {error}", error=error),
        file=path,
        mend=tr("Copy it anew, or train it again."),
    )
