"""Where a product's recommender stands: its model, and the history that a new one would learn from."""

from dataclasses import dataclass

from engine.base.errors import InputError
from engine.base.messages import plural, tr
from engine.base.progress import UNWATCHED, Progress
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.fit import HistoryFit, history_fit
from engine.orders.history import HistorySource
from engine.orders.recorded import orders_since, recorded_files
from engine.recommending.model import load_recommender
from engine.recommending.model_files import private_path
from engine.recommending.origin import Correspondence


@dataclass(frozen=True)
class HistoryStatus:
    fit: HistoryFit | None  # None without a history, or with a `fault`
    fault: str = ""


def model_standing(kb: KnowledgeBase) -> list[str]:
    if not kb.model_path:
        return [tr("None yet. The product can be configured, but nothing is suggested.")]
    try:
        model = load_recommender(kb.model_path)
        since = orders_since(kb, model.origin.recorded)
    except InputError as error:
        return [str(error)]
    found = [
        plural(
            "{name} has learnt from {count:,} order.",
            "{name} has learnt from {count:,} orders.",
            model.learnt_from,
            name=kb.model_path.name,
        ),
        *model.notes,
    ]
    if private_path(kb.model_path).exists():
        found.append(
            tr("Keep {name} in-house: it holds the orders themselves.", name=private_path(kb.model_path).name)
        )
    if since:
        found.append(
            plural(
                "{count:,} order has been recorded since.",
                "{count:,} orders have been recorded since.",
                since,
            )
        )
    if changes := Correspondence(model.origin, kb).changes():
        found += [tr("It is out of date, though its suggestions stay valid."), *(f"  {c}" for c in changes)]
    return found


def history_standing(
    kb: KnowledgeBase, source: HistorySource, progress: Progress = UNWATCHED
) -> HistoryStatus:
    path = source.path or kb.history_path
    if not path and not recorded_files(kb):
        return HistoryStatus(None)
    try:
        return HistoryStatus(history_fit(kb, source, progress))
    except InputError as error:
        return HistoryStatus(None, str(error))
