"""Runs a net from an ONNX file, after making sure that the file can do nothing else."""

import os
from collections.abc import Iterator
from hashlib import sha256

import numpy as np
from numpy.typing import NDArray

from engine.base.messages import tr

INPUT = "known"

# No operator here loops, opens a file or makes a tensor from a stated shape.
_OPERATORS = {b"Add", b"Div", b"Gemm", b"Identity", b"MatMul", b"Mul", b"Reciprocal", b"Relu", b"Sqrt"}
_OPERATORS |= {b"ReduceMean", b"GlobalAveragePool", b"Transpose"}
# Field numbers in onnx.proto. A field that is not listed, such as a tensor's external data, is refused.
_GRAPH, _METADATA, _NODE, _TENSOR, _OPERATOR, _ATTRIBUTE, _DOMAIN = 7, 14, 1, 5, 4, 5, 7
_MODEL_FIELDS = {1, 2, 3, 4, 5, 6, _GRAPH, 8, _METADATA}
_GRAPH_FIELDS = {_NODE, 2, _TENSOR, 10, 11, 12}
_TENSOR_FIELDS = {1, 2, 8, 9}  # shape, type, name and raw bytes
_ATTRIBUTE_FIELDS = {1, 2, 3, 8, 20}  # name, float, integer, integers and type


class Net:
    """Maps rows of one-hot known values and `extra` inputs to rows of logits.

    Raises ValueError for a file it will not run.
    """

    def __init__(self, data: bytes, width: int, extra: int = 0) -> None:
        _vet(memoryview(data))
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import; otherwise it reports home by default
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                data, options, ["CPUExecutionProvider"], enable_fallback=False
            )
            trial = self(np.zeros((2, width + extra), np.float32))
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise ValueError(tr("its net does not run")) from error
        if trial.shape != (2, width) or not np.isfinite(trial).all():
            raise ValueError(tr("its net does not fit its variables"))

    def __call__(self, known: NDArray[np.float32]) -> NDArray[np.float32]:
        logits: NDArray[np.float32] = self._session.run(None, {INPUT: known})[0]
        return logits


def metadata(data: bytes) -> dict[str, bytes]:
    """Raises ValueError if the data is not a protocol buffer."""
    entries = (dict(_fields(entry)) for number, entry in _fields(memoryview(data)) if number == _METADATA)
    return {bytes(entry.get(1, b"")).decode(): bytes(entry.get(2, b"")) for entry in entries}


def checksum(data: bytes, description: bytes) -> str:
    """Of the net and its description: a flipped bit in a weight would otherwise go unnoticed."""
    digest = sha256(description)
    for number, field in _fields(memoryview(data)):
        if number == _GRAPH:
            digest.update(field)
    return digest.hexdigest()


def _vet(model: memoryview) -> None:
    for graph in (field for number, field in _only(model, _MODEL_FIELDS) if number == _GRAPH):
        for number, part in _only(graph, _GRAPH_FIELDS):
            if number == _TENSOR:
                _only(part, _TENSOR_FIELDS)
            elif number == _NODE:
                for key, field in _fields(part):
                    if key == _ATTRIBUTE:
                        _only(field, _ATTRIBUTE_FIELDS)
                    elif (key == _OPERATOR and bytes(field) not in _OPERATORS) or (key == _DOMAIN and field):
                        raise ValueError("its net uses an operator that Kitwright's nets do not")


def _only(message: memoryview, expected: set[int]) -> list[tuple[int, memoryview]]:
    fields = list(_fields(message))
    if any(number not in expected for number, _ in fields):
        raise ValueError("its net refers to other files, or has parts that Kitwright's nets do not")
    return fields


def _fields(message: memoryview) -> Iterator[tuple[int, memoryview]]:
    """The fields of a protocol buffer; the `onnx` package is installed only for training."""
    at = 0
    while at < len(message):
        tag, at = _varint(message, at)
        if tag & 7 == 2:
            size, at = _varint(message, at)
        elif tag & 7 == 0:
            size = _varint(message, at)[1] - at
        else:
            size = {1: 8, 5: 4}.get(tag & 7, len(message))
        if at + size > len(message):
            raise ValueError(tr("it is cut off"))
        yield tag >> 3, message[at : at + size]
        at += size


def _varint(message: memoryview, at: int) -> tuple[int, int]:
    number = 0
    for i, byte in enumerate(message[at : at + 10]):
        number |= (byte & 127) << 7 * i
        if byte < 128:
            return number, at + i + 1
    raise ValueError(tr("it is cut off"))
