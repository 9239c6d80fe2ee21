"""The public `train` and `evaluate`, which take a file of orders or a DataFrame."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypedDict, Unpack

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.evaluating.report import summary
from engine.evaluating.results import Assessment
from engine.evaluating.running import evaluate_methods
from engine.formats.files import load_knowledge_base
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.history import HistorySource
from engine.tables.options import TableOptions
from engine.tables.rows import Pasted, TableSource
from engine.training.report import TrainingReport
from engine.training.retraining import train_model

if TYPE_CHECKING:
    from pandas import DataFrame  # type: ignore[import-untyped, unused-ignore]

Table: TypeAlias = "str | os.PathLike[str] | DataFrame"


class Reading(TypedDict, total=False):
    """How a history is read. Each is a field of `HistorySource`."""

    count_column: str
    date_column: str
    customer_column: str
    half_life: float | None
    with_dates: bool
    with_customers: bool
    with_recorded: bool


@dataclass(frozen=True)
class Evaluation:
    """How well each method predicts the test orders."""

    details: Assessment

    @property
    def verdict(self) -> str:
        return summary(self.details)

    @property
    def scores(self) -> "DataFrame":
        """A row for each method. Errors are shares from 0 to 1."""
        import pandas as pd

        rows = {
            method: {
                "error": score.error,
                "error_low": score.interval[0],
                "error_high": score.interval[1],
                "excess": self.details.excess(method),
                "calibration_error": score.calibration_error,
                "choices_needed": score.choices_needed,
            }
            for method, score in self.details.steps.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index").rename_axis("method")


def train(
    kb: KnowledgeBase | str | Path,
    orders: "Table | None",
    output: str | Path,
    *,
    seed: int = 0,
    **reading: Unpack[Reading],
) -> TrainingReport:
    """Writes a model and, beside it, its private orders. Without `orders`, the product's history is used."""
    return train_model(_product(kb), _source(orders, reading), Path(output), seed)


def evaluate(
    kb: KnowledgeBase | str | Path,
    orders: "Table | None" = None,
    *,
    methods: Sequence[str] = (),
    test: "Table | None" = None,
    seed: int = 0,
    **reading: Unpack[Reading],
) -> Evaluation:
    """Compares methods, by default all, on `test` or else on a fifth of the orders."""
    names, tested = [methods] if isinstance(methods, str) else methods, None if test is None else _table(test)
    return Evaluation(evaluate_methods(_product(kb), _source(orders, reading), names, tested, seed))


def _product(kb: KnowledgeBase | str | Path) -> KnowledgeBase:
    return kb if isinstance(kb, KnowledgeBase) else load_knowledge_base(kb)


def _source(orders: "Table | None", reading: Reading) -> HistorySource:
    source = HistorySource(**reading)
    if orders is None:
        return source
    source = source.of(_table(orders))
    return replace(source, options=TableOptions(header_row=1, decimal_mark=".")) if source.table else source


def _table(orders: Table) -> TableSource:
    """A DataFrame becomes text, so that the one table reader gives its cells their meaning."""
    if isinstance(orders, str | os.PathLike):
        return Path(orders)
    import pandas as pd

    if not isinstance(orders, pd.DataFrame):
        raise InputError(
            tr("orders are given as a path or a DataFrame, not as {kind}", kind=type(orders).__name__)
        )
    if orders.empty:
        raise InputError(tr("the DataFrame holds no orders"))
    has_index = any(orders.index.names) or isinstance(orders.index, pd.DatetimeIndex)
    # Whole numbers become floats in a column with a gap, and customer 12.0 must still be customer 12.
    return Pasted(orders.to_csv(sep="\t", index=has_index, float_format="%.15g", lineterminator="\n"))
