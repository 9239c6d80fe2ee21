"""A newly trained model that is not yet in use, with what a modeller needs to decide on it."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from engine.base.errors import InputError
from engine.base.progress import UNWATCHED, Progress
from engine.compiling.compiler import compiled
from engine.evaluating.methods import without_training
from engine.evaluating.results import OURS, Assessment
from engine.evaluating.running import measured
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.history import HistorySource
from engine.reasoning.reasoner import Reasoner
from engine.recommending.comparing import Comparison, compare_models, without_held_out
from engine.recommending.model import Recommender, load_recommender
from engine.recommending.model_files import ModelFiles
from engine.training import pipeline
from engine.training.child import in_child
from engine.training.report import TrainingReport

_CASES = 80  # for each curve; the modeller is waiting


@dataclass(frozen=True, eq=False)
class Candidate:
    files: ModelFiles
    report: TrainingReport
    comparison: Comparison | None  # with the product's current model
    evaluation: Assessment | None  # on the held-out orders


def train_candidate(kb: KnowledgeBase, source: HistorySource, progress: Progress = UNWATCHED) -> Candidate:
    """Writes nothing. All the work is done in a child process."""
    return in_child(partial(_trained, kb, source), progress)


def _trained(kb: KnowledgeBase, source: HistorySource, progress: Progress) -> Candidate:
    taught, report = pipeline.taught_and_reported(pipeline.prepared(kb, source, 0, progress), progress)
    model, comparison, evaluation = Recommender(taught.blind).for_product(kb), None, None
    if kb.model_path:
        with suppress(InputError):  # a missing or damaged model is a reason to train, not a hindrance
            comparison = compare_models(kb, model, load_recommender(kb.model_path), progress)
    if report.error is not None:
        blind, test = without_held_out(model), model.orders.thinned(model.held_out)
        predictors = without_training(blind.orders, 0) | {"net": model.net, OURS: blind}
        evaluation = measured(
            Reasoner(compiled(kb), progress), report.fit, predictors, blind.orders, test, 0, progress, _CASES
        )
    return Candidate(taught.files, report, comparison, evaluation)
