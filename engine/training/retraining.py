"""Trains a model into a file. Imports no TensorFlow."""

from functools import partial
from pathlib import Path

from engine.base.errors import InputError
from engine.base.messages import tr
from engine.base.progress import UNWATCHED, Progress
from engine.base.writing import check_output
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.orders.history import HistorySource
from engine.recommending.model_files import private_path
from engine.training import pipeline
from engine.training.child import prepared_for_child
from engine.training.report import TrainingReport


def train_model(
    kb: KnowledgeBase, source: HistorySource, output: Path, seed: int = 0, progress: Progress = UNWATCHED
) -> TrainingReport:
    """Whatever goes wrong, and on cancel, a model already at `output` stays as it was."""
    check_result(output, ".onnx", kb.path, source.path or kb.history_path)
    check_output(private_path(output))
    files, report = prepared_for_child(
        lambda: partial(pipeline.train_prepared, pipeline.prepared(kb, source, seed, progress)), progress
    )
    progress.check()
    files.write(output)
    return report


def check_result(output: Path, suffix: str, *inputs: Path | None) -> None:
    """Refuses at once what would otherwise fail after minutes of work, or destroy an input."""
    if output.suffix.lower() != suffix:
        raise InputError(
            tr("the result is a {suffix} file", suffix=suffix),
            file=output,
            mend=tr("End its name in {suffix}.", suffix=suffix),
        )
    check_output(output, inputs)
