"""What a model's files hold besides the net: names in the .onnx file's metadata, and orders beside it."""

import json
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from engine.base.errors import check_format
from engine.base.messages import tr
from engine.knowledge.layout import Layout
from engine.orders.context import customer_key
from engine.orders.orders import MISSING, Floats, Orders, blank_cells
from engine.recommending.origin import Origin
from engine.recommending.relaxation import Relaxation
from engine.recommending.sizes import Sizes

FORMAT = 3
DESCRIPTION_KEY, CHECKSUM_KEY = "kitwright", "kitwright.sha256"

_MOST_ROWS, _MOST_BITS = 250_000, 2**29
_LATER_CLUES = [3, 4, 5]  # rows of the clues' weights


def most_rows(layout: Layout) -> int:
    """How many distinct orders a model keeps, so that it stays quick and small."""
    return min(_MOST_ROWS, _MOST_BITS // len(layout))


@dataclass(frozen=True, eq=False)
class KeptOrders:
    """The past orders that a model blends with its net, and all that it knows of their customers."""

    orders: Orders  # merged, and over the net's layout
    held_out: NDArray[np.int64]  # how many of each row's orders the net has not learnt from
    customers: Mapping[int, str] = field(default_factory=dict)  # their names, by key
    relaxation: Relaxation | None = None

    @classmethod
    def none(cls, layout: Layout) -> "KeptOrders":
        return cls(Orders.of(layout, blank_cells(0, layout)), np.zeros(0, np.int64))

    def encoded(self, model_checksum: str) -> bytes:
        orders = self.orders
        document: dict[str, object] = {
            "about": "PRIVATE: the past orders of one Kitwright model. Do not pass this file on.",
            "format": FORMAT,
            "model": model_checksum,
            "rows": len(orders),
            "cells": _packed(orders.cells.T, _little_endian(orders.layout)),
            "counts": _packed(orders.counts, "<i8"),
            "weights": _packed(orders.weights, "<f8"),
            "held_out": _packed(self.held_out, "<i8"),
        }
        if orders.recent is not None:
            document["recent"] = _packed(orders.recent, "<f8")
        if orders.customers is not None:
            document["customer_keys"] = _packed(orders.customers, "<i8")
            document["customers"] = sorted(self.customers.values())
        if self.relaxation:
            document["relaxation"] = [
                _packed(table, "<f8") for table in (self.relaxation.anyone, self.relaxation.customer)
            ]
            document["calendar"] = _packed(self.relaxation.calendar, "<f8")
        return json.dumps(document, indent=0).encode()

    @classmethod
    def decoded(cls, text: bytes, layout: Layout, model_checksum: str) -> "KeptOrders":
        """Raises ValueError if it is malformed, or belongs to another model."""
        with _as_malformed():
            document = json.loads(text)
            if document["model"] != model_checksum:
                raise ValueError(tr("it belongs to another model"))
            return _orders_in(document, layout)


@dataclass(frozen=True, eq=False)
class Description:
    """All that the .onnx file says besides its net."""

    origin: Origin
    layout: Layout  # of the net's inputs and outputs
    seen: NDArray[np.bool_]  # the values that the net has met, and can take as known
    learnt_from: int  # orders
    net_weight: float  # the net counts as much as so many matching orders
    sizes: Sizes
    kept: KeptOrders | None = None  # only format 1 has them here
    computed: tuple[str, ...] = ()  # the computed values that the net takes as further inputs

    def encoded(self) -> str:
        document: dict[str, object] = {
            "format": FORMAT,
            "origin": asdict(self.origin),
            "learnt": self.layout.domains,
            "unseen": np.flatnonzero(~self.seen).tolist(),
            "learnt_from": self.learnt_from,
            "net_weight": self.net_weight,
        }
        if self.sizes.reach:
            document["similar_within"] = self.sizes.reach
        if self.computed:
            document["computed"] = self.computed
        return json.dumps(document, separators=(",", ":"))

    @classmethod
    def decoded(cls, text: bytes) -> "Description":
        """Raises ValueError if it is malformed."""
        with _as_malformed():
            document = json.loads(text)
            check_format(document["format"], FORMAT, tr("model"))
            return _read(document)


@contextmanager
def _as_malformed() -> Iterator[None]:
    try:
        yield
    except (
        msgspec.ValidationError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        ArithmeticError,
        zlib.error,
    ) as error:
        raise ValueError(tr("its description is incomplete")) from error


def _read(document: dict[str, Any]) -> Description:
    origin = msgspec.convert(document["origin"], Origin)
    layout = Layout(msgspec.convert(document["learnt"], dict[str, tuple[str, ...]]))
    net_weight = float(document["net_weight"])
    if not (len(layout) and layout.sizes.all() and 0 < net_weight < np.inf):
        raise ValueError(tr("its sizes are impossible"))
    sizes = Sizes(layout, msgspec.convert(document.get("similar_within", {}), dict[str, float]))
    if document["format"] == 1:
        kept = _orders_in(document, layout)
        return Description(
            origin, layout, kept.orders.popularity > 0, kept.orders.total, net_weight, sizes, kept
        )
    seen = np.ones(len(layout), bool)
    seen[list(map(int, document["unseen"]))] = False
    computed = msgspec.convert(document.get("computed", ()), tuple[str, ...])
    return Description(origin, layout, seen, int(document["learnt_from"]), net_weight, sizes, None, computed)


def _orders_in(document: dict[str, Any], layout: Layout) -> KeptOrders:
    if not 0 < (rows := int(document["rows"])) <= 2 * most_rows(layout):
        raise ValueError(tr("its sizes are impossible"))
    cells = _unpacked(document["cells"], _little_endian(layout), rows * len(layout.names)).reshape(-1, rows).T
    counts, held_out = (_unpacked(document[key], "<i8", rows) for key in ("counts", "held_out"))
    weights = _unpacked(document["weights"], "<f8", rows)
    in_place = (cells == MISSING) | ((cells >= layout.starts[:-1]) & (cells < layout.starts[1:]))
    in_range = (weights > 0) & (weights < 2**52) & (counts > 0) & (held_out >= 0) & (held_out <= counts)
    if not (in_place.all() and in_range.all()):
        raise ValueError(tr("its orders are impossible"))
    return _with_context(KeptOrders(Orders(layout, cells, counts, weights), held_out), document)


def _with_context(kept: KeptOrders, document: dict[str, Any]) -> KeptOrders:
    """Adds what files before format 3 lack: the orders' customers and recency, and how much those matter."""
    orders, usual = kept.orders, Relaxation.usual(kept.orders.layout)

    def bounded(text: str, like: Floats, low: float, high: float) -> Floats:
        found = _unpacked(text, "<f8", like.size).reshape(like.shape)
        if not ((low <= found) & (found <= high)).all():
            raise ValueError(tr("its orders are impossible"))
        return found

    if "recent" in document:
        orders = replace(orders, recent=bounded(document["recent"], orders.weights, 0, 2**52))
    if "customer_keys" in document:
        orders = replace(orders, customers=_unpacked(document["customer_keys"], "<i8", len(orders)))

    def weights(text: str, like: Floats) -> Floats:
        """A file without a calendar lacks some clues, which then weigh nothing."""
        found, rows = np.zeros_like(like), np.arange(len(like))
        rows = rows if "calendar" in document else np.delete(rows, _LATER_CLUES)
        found[rows] = bounded(text, like[rows], -1000, 1000)
        return found

    relaxation = None
    if "relaxation" in document:
        anyone, customer = document["relaxation"]
        relaxation = Relaxation(
            weights(anyone, usual.anyone), weights(customer, usual.customer), usual.calendar
        )
        if "calendar" in document:
            relaxation = replace(
                relaxation, calendar=bounded(document["calendar"], usual.calendar, -100, 100)
            )
    names = {customer_key(name): name for name in msgspec.convert(document.get("customers", []), list[str])}
    return KeptOrders(orders, kept.held_out, names, relaxation)


def _little_endian(layout: Layout) -> str:
    return f"<i{blank_cells(0, layout).itemsize}"


def _packed(array: NDArray[Any], kind: str) -> str:
    return b64encode(zlib.compress(array.astype(kind).tobytes())).decode()


def _unpacked(text: str, kind: str, size: int) -> NDArray[Any]:
    stream = zlib.decompressobj()
    data = stream.decompress(b64decode(text), size * np.dtype(kind).itemsize + 1)
    if not stream.eof:  # where zlib checks its own sum
        raise ValueError(tr("its orders are cut off"))
    return np.frombuffer(data, kind, size)
