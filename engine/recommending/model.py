"""The trained recommender: a net, blended with the past orders that match what is known."""

from pathlib import Path

import numpy as np

from engine.base.errors import InputError, did_you_mean
from engine.base.files import shipped
from engine.base.messages import tr
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.renames import by_former_name
from engine.knowledge.variables import NOT_APPLICABLE
from engine.recommending import runtime
from engine.recommending.blend import Blend, NetPredictor
from engine.recommending.computed import INPUTS_EACH, ComputedInputs
from engine.recommending.description import CHECKSUM_KEY, DESCRIPTION_KEY, Description, KeptOrders
from engine.recommending.model_files import ModelFiles, private_path
from engine.recommending.origin import Correspondence


class Recommender(Blend):
    """Predicts what a customer will choose, from a model's files. It never changes, so threads may share it.

    Without its private orders it has none to match, and the net decides alone.
    """

    def __init__(self, files: ModelFiles, path: Path | None = None) -> None:
        description, checksum = _described(files.net, path)
        layout, kept = description.layout, description.kept
        self.notes: list[str] = []  # what its user should know
        try:
            extra = INPUTS_EACH * len(description.computed)
            net = NetPredictor(layout, runtime.Net(files.net, len(layout), extra), extra)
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
        super().__init__(net, kept.orders, description.net_weight, description.sizes, kept.relaxation)
        self.computed = description.computed
        self.customers = kept.customers  # their names, by key
        self.origin, self.held_out, self.path = description.origin, kept.held_out, path
        self.seen, self.learnt_from = description.seen, description.learnt_from

    def for_product(self, kb: KnowledgeBase) -> "Recommender":
        """The same model, whose net is told the product's computed values."""
        if not self.computed:
            return self
        today = Correspondence(self.origin, kb).positions(self.layout)
        return self.computing(ComputedInputs(kb, self.computed, today))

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
        if self.layout.has(variable, value):
            return self.layout.position(variable, value)
        if variable in self.sizes.reach and value != NOT_APPLICABLE:
            return int(self.sizes.nearest(variable, np.array(float(value))))
        return None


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
