"""Turns trained weights into an ONNX file's content, and proves that the content computes the same."""

import numpy as np
import onnx
from numpy.typing import NDArray

from engine.base.errors import KitwrightError
from engine.base.messages import tr
from engine.knowledge.layout import Layout
from engine.recommending import runtime
from engine.recommending.blend import NetPredictor
from engine.recommending.computed import INPUTS_EACH, ComputedInputs
from engine.recommending.description import CHECKSUM_KEY, DESCRIPTION_KEY, Description, KeptOrders
from engine.recommending.model import Recommender
from engine.recommending.model_files import ModelFiles
from engine.recommending.predictor import softmax
from engine.training.layers import Weights, logits
from engine.training.libraries import tf, tf2onnx


def exported(weights: Weights) -> onnx.ModelProto:
    signature = [tf.TensorSpec((None, len(weights[0])), tf.float32, runtime.INPUT)]
    function = tf.function(lambda known: logits(weights, known), input_signature=signature, autograph=False)
    model: onnx.ModelProto = tf2onnx.convert.from_function(function, signature, opset=17)[0]
    _tidy(model.graph)
    return model


def reweighted(net: onnx.ModelProto, old: Weights, new: Weights) -> onnx.ModelProto:
    """What `exported(new)` would give, from the `net` that `old` gave, without converting again."""
    found = onnx.ModelProto()
    found.CopyFrom(net)
    successors = {before.tobytes(): after.tobytes() for before, after in zip(old, new, strict=True)}
    tensors = [tensor for tensor in found.graph.initializer if tensor.raw_data in successors]
    if len(tensors) != len(old) or len(successors) != len(old):  # equal arrays cannot be told apart
        return exported(new)
    for tensor in tensors:
        tensor.raw_data = successors[tensor.raw_data]
    return found


def as_predictor(layout: Layout, net: onnx.ModelProto, computed: ComputedInputs | None) -> NetPredictor:
    extra = INPUTS_EACH * len(computed.names) if computed else 0
    found = NetPredictor(layout, runtime.Net(net.SerializeToString(), len(layout), extra), extra)
    return found.computing(computed) if computed else found


def model_files(net: onnx.ModelProto, description: Description, kept: KeptOrders) -> ModelFiles:
    text = description.encoded()
    checksum = runtime.checksum(net.SerializeToString(), text.encode())
    described = onnx.ModelProto()
    described.CopyFrom(net)
    onnx.helper.set_model_props(described, {DESCRIPTION_KEY: text, CHECKSUM_KEY: checksum})
    return ModelFiles(described.SerializeToString(), kept.encoded(checksum))


def verify(files: ModelFiles, weights: Weights, samples: NDArray[np.bool_]) -> None:
    """Loads the content as the app will, and compares its net with TensorFlow's on these known values."""
    net = Recommender(files).net
    inputs = np.pad(samples.astype(np.float32), ((0, 0), (0, len(weights[0]) - len(net.layout))))
    expected = softmax(net.layout, logits(weights, inputs).numpy())
    found = [net.distribution(np.flatnonzero(sample)) for sample in samples]
    if not np.allclose(found, expected, atol=1e-3):
        raise KitwrightError(tr("the exported model differs from the trained one, so it was not saved"))


def _tidy(graph: onnx.GraphProto) -> None:
    """tf2onnx numbers its names by a counter for the whole process; a seed should give the same bytes."""
    names = {runtime.INPUT: runtime.INPUT, graph.output[0].name: "logits"}
    for node in graph.node:
        node.ClearField("name")
        for ends in (node.input, node.output):
            ends[:] = [names.setdefault(name, f"t{len(names)}") for name in ends]
    tensors = [(names[t.name], onnx.numpy_helper.to_array(t)) for t in graph.initializer if t.name in names]
    del graph.initializer[:], graph.value_info[:]
    graph.initializer.extend(onnx.numpy_helper.from_array(array, name) for name, array in sorted(tensors))
    graph.output[0].name, graph.doc_string = "logits", ""
    for end in (*graph.input, *graph.output):
        end.type.tensor_type.shape.dim[0].dim_param = "rows"
