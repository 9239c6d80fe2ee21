"""All that a model file holds besides its net, and how that is written into the file's metadata."""

import json
import zlib
from base64 import b64decode, b64encode
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.base.errors import InputError
from engine.knowledge.layout import Layout
from engine.recommending.orders import MISSING, Orders, blank_cells
from engine.recommending.origin import Origin

FORMAT = 1
DESCRIPTION_KEY, CHECKSUM_KEY = "kitwright", "kitwright.sha256"

_MOST_ROWS, _MOST_BITS = 250_000, 2**29


def most_rows(layout: Layout) -> int:
    """How many distinct orders a model keeps, so that it stays quick and small."""
    return min(_MOST_ROWS, _MOST_BITS // len(layout))


@dataclass(frozen=True, eq=False)
class Description:
    origin: Origin
    orders: Orders  # merged, and over the net's layout
    held_out: NDArray[np.int64]  # how many of each row's orders the net has not learnt from
    net_weight: float  # the net counts as much as so many matching orders

    def encoded(self) -> str:
        orders = self.orders
        document = {
            "format": FORMAT,
            "origin": asdict(self.origin),
            "learnt": orders.layout.domains,
            "net_weight": self.net_weight,
            "rows": len(orders),
            "cells": _packed(orders.cells.T, _little_endian(orders.layout)),
            "counts": _packed(orders.counts, "<i8"),
            "weights": _packed(orders.weights, "<f8"),
            "held_out": _packed(self.held_out, "<i8"),
        }
        return json.dumps(document, separators=(",", ":"))

    @classmethod
    def decoded(cls, text: bytes) -> "Description":
        """Raises ValueError if it is malformed."""
        try:
            document = json.loads(text)
            if document["format"] > FORMAT:
                cause = f"this model has format {document['format']}, and this Kitwright reads up to {FORMAT}"
                raise InputError(cause, mend="Update Kitwright, or train the model again.")
            return _read(document)
        except (KeyError, TypeError, AttributeError, RecursionError, ArithmeticError, zlib.error) as error:
            raise ValueError("its description is incomplete") from error


def _read(document: dict[str, Any]) -> Description:
    told = document["origin"]
    origin = Origin(
        str(told["product"]),
        _lists(told["domains"]),
        _lists(told["former"]),
        {name: _lists(values) for name, values in told["former_values"].items()},
        {name: str(mark) for name, mark in told["rules"].items()},
        int(told["recorded"]),
    )
    layout, rows = Layout(_lists(document["learnt"])), int(document["rows"])
    if not (layout.sizes.all() and 0 < rows <= 2 * most_rows(layout)):
        raise ValueError("its sizes are impossible")
    cells = _unpacked(document["cells"], _little_endian(layout), rows * len(layout.names)).reshape(-1, rows).T
    counts, held_out = (_unpacked(document[key], "<i8", rows) for key in ("counts", "held_out"))
    weights, net_weight = _unpacked(document["weights"], "<f8", rows), float(document["net_weight"])
    in_place = (cells == MISSING) | ((cells >= layout.starts[:-1]) & (cells < layout.starts[1:]))
    in_range = (weights > 0) & (weights < 2**52) & (counts > 0) & (held_out >= 0) & (held_out <= counts)
    if not (in_place.all() and in_range.all() and 0 < net_weight < np.inf):
        raise ValueError("its orders are impossible")
    return Description(origin, Orders(layout, cells, counts, weights), held_out, net_weight)


def _lists(mapping: dict[str, Any]) -> dict[str, tuple[str, ...]]:
    return {name: tuple(map(str, items)) for name, items in mapping.items()}


def _little_endian(layout: Layout) -> str:
    return f"<i{blank_cells(0, layout).itemsize}"


def _packed(array: NDArray[Any], kind: str) -> str:
    return b64encode(zlib.compress(array.astype(kind).tobytes())).decode()


def _unpacked(text: str, kind: str, size: int) -> NDArray[Any]:
    data = zlib.decompressobj().decompress(b64decode(text), size * np.dtype(kind).itemsize)
    return np.frombuffer(data, kind, size)
