"""Trains a model into a file. Imports no TensorFlow."""

import os
from functools import partial
from pathlib import Path

from engine.base.errors import InputError
from engine.base.files import replacing
from engine.base.progress import UNWATCHED, Progress
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.recommending.history import HistorySource
from engine.recommending.model import load_recommender
from engine.training import pipeline
from engine.training.child import in_child
from engine.training.report import TrainingReport


def train_model(
    kb: KnowledgeBase, source: HistorySource, output: Path, seed: int = 0, progress: Progress = UNWATCHED
) -> TrainingReport:
    """Whatever goes wrong, and on cancel, a model already at `output` stays as it was."""
    check_output(output, ".onnx", kb.path, source.path or kb.history_path)
    data, report = in_child(partial(pipeline.train, kb, source, seed), progress)
    with replacing(output) as scratch:
        scratch.write_bytes(data)
        load_recommender(scratch)
        progress.check()
    return report


def check_output(output: Path, suffix: str, *inputs: Path | None) -> None:
    """Refuses at once what would otherwise fail after minutes of work, or destroy an input."""
    if output.suffix.lower() != suffix:
        raise InputError(f"the result is a {suffix} file", file=output, mend=f"End its name in {suffix}.")
    if output.exists() and any(path and path.exists() and output.samefile(path) for path in inputs):
        raise InputError("this is one of the inputs", file=output, mend="Choose another name.")
    folder = output.resolve().parent
    if not folder.is_dir():
        raise InputError("cannot be written: its folder does not exist", file=output)
    if output.is_dir() or not os.access(folder, os.W_OK):
        raise InputError("cannot be written: it is a folder, or its folder is read-only", file=output)
