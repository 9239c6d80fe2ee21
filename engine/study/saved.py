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
from engine.study.results import EXAMPLE_FILE, Study
from engine.study.settings import ALWAYS_RUN, ATTRIBUTE_ROLES, EXAMPLE, METHODS

FORMAT = 2


def save_study(study: Study, path: Path) -> None:
    """The rating files are named relative to the study, so that a folder of both can be moved."""

    def portable(file: str) -> str:
        if file and Path(file) != EXAMPLE_FILE:
            return relative_path(Path(file), path)
        return file and f"example:{EXAMPLE}"

    source = replace(
        study.source, file=portable(study.source.file), test_file=portable(study.source.test_file)
    )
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
    except InputError as error:
        raise error.at(file=path) from None
    except (msgspec.ValidationError, ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else None
        cause = tr("this is not a saved study, or it is damaged")
        raise InputError(cause, file=path, line=line, mend=tr("Run the study again.")) from None
    source = study.source
    return replace(
        study, source=replace(source, file=located(source.file), test_file=located(source.test_file))
    )


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


def _check(study: Study) -> None:
    attributes = sum(column.role in ATTRIBUTE_ROLES for column in study.roles)
    for name in (*ALWAYS_RUN, study.verdict.method):
        study.outcome(name)
    for outcome in study.outcomes:
        for choice in outcome.choices:
            shape = [len(weights) for weights in choice.weights], len(choice.penalties), len(choice.factors)
            latent = outcome.name == "latent"
            if shape not in [([attributes] * 3, latent * (3 + 3 * attributes), n) for n in (0, 3)]:
                raise ValueError(choice)
        if (outcome.choices or outcome.effects) and not (outcome.name in METHODS and study.folds > 0):
            raise ValueError(outcome.name)
