"""The saved study: its settings, its seed and its results as JSON. It holds none of the ratings."""

import json
import math
import os
from dataclasses import asdict, replace
from pathlib import Path

import msgspec

from engine.base.errors import InputError, check_format
from engine.base.files import read_text, relative_path
from engine.base.messages import tr
from engine.base.writing import write_output
from engine.study.results import CORRECTION_SIZE, EXAMPLE_FILE, Finding, Study
from engine.study.settings import EXAMPLE, METHODS

FORMAT = 3
_THREE_OUTCOMES = 3  # the first format that has them


def save_study(study: Study, path: Path) -> None:
    """The rating files are named relative to the study, so that a folder of both can be moved."""

    def portable(file: str) -> str:
        return f"example:{EXAMPLE}" if Path(file) == EXAMPLE_FILE else relative_path(Path(file), path)

    source = study.source.relocated(portable)
    document = {"format": FORMAT, **asdict(replace(study, source=source))}
    write_output(path, json.dumps(document, separators=(",", ":"), allow_nan=False) + "\n")


def open_study(path: Path) -> Study:
    def located(file: str) -> str:
        if file == f"example:{EXAMPLE}":
            return str(EXAMPLE_FILE)
        if file.replace("\\", "/").startswith("//") or "\0" in file:  # never reach for another computer
            file = file.replace("\\", "/").replace("\0", "").rpartition("/")[2]
        return file and os.path.normpath(path.resolve().parent / file)

    try:
        document = json.loads(read_text(path), parse_float=_finite, parse_constant=_finite)
        check_format(document["format"], FORMAT, tr("study"))
        study = msgspec.convert(document, Study)
        _check(study)
        study = study if document["format"] >= _THREE_OUTCOMES else _upgraded(study)
    except InputError as error:
        raise error.at(file=path) from None
    except (msgspec.ValidationError, ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else None
        cause = tr("this is not a saved study, or it is damaged")
        raise InputError(cause, file=path, line=line, mend=tr("Run the study again.")) from None
    return replace(study, source=study.source.relocated(located))


def _upgraded(study: Study) -> Study:
    """An early study knew two outcomes, and took every number in its rating column as a rating."""
    verdict = study.verdict
    if verdict.difference:
        verdict = replace(verdict, outcome=Finding.HELPS if verdict.context_helps else Finding.NO_HELP)
    return replace(study, verdict=verdict, source=replace(study.source, missing=("",)))


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _check(study: Study) -> None:
    for name in ("cf", study.verdict.method):
        study.outcome(name)
    for outcome in study.outcomes:
        attributes, latent = len(outcome.effects), outcome.name == "latent"
        penalties = (latent and not study.implicit) * (3 + 3 * attributes)
        for choice in outcome.choices:
            shape = [len(weights) for weights in choice.weights], len(choice.penalties), len(choice.factors)
            if shape not in [([attributes] * 3, penalties, n) for n in (0, 3)]:
                raise ValueError(choice)
            if len(choice.correction) not in (0, CORRECTION_SIZE):
                raise ValueError(choice)
            if len(choice.mixture) != study.implicit * (3 + latent):
                raise ValueError(choice)
        if (outcome.choices or outcome.effects) and not (outcome.name in METHODS and study.folds > 0):
            raise ValueError(outcome.name)
