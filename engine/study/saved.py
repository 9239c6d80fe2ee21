"""The saved study: its settings, its seed and its results as JSON. It holds none of the ratings."""

import json
import math
import os
from dataclasses import asdict, is_dataclass, replace
from enum import Enum
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from engine.base.errors import InputError, check_format
from engine.base.files import read_text, relative_path
from engine.base.writing import write_output
from engine.study.results import EXAMPLE_FILE, Study
from engine.study.settings import ALWAYS_RUN, ATTRIBUTE_ROLES, EXAMPLE, METHODS

FORMAT = 2
_fields = cache(get_type_hints)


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
        document = json.loads(read_text(path))
        check_format(document["format"], FORMAT, "study")
        study: Study = _decoded({key: document[key] for key in _fields(Study)}, Study)
        _check(study)
    except InputError as error:
        raise error.at(file=path) from None
    except (ValueError, TypeError, KeyError, RecursionError, OverflowError) as error:
        line = error.lineno if isinstance(error, json.JSONDecodeError) else None
        cause = "this is not a saved study, or it is damaged"
        raise InputError(cause, file=path, line=line, mend="Run the study again.") from None
    source = study.source
    return replace(
        study, source=replace(source, file=located(source.file), test_file=located(source.test_file))
    )


def _decoded(value: Any, kind: Any) -> Any:
    """Builds `kind` from JSON, or raises if the value has another shape."""
    inner = get_args(kind)
    if get_origin(kind) is UnionType:
        return None if value is None else _decoded(value, inner[0])
    if get_origin(kind) is tuple and isinstance(value, list):
        kinds = inner[:1] * len(value) if inner[-1] is Ellipsis else inner
        return tuple(_decoded(*each) for each in zip(value, kinds, strict=True))
    if isinstance(kind, type) and is_dataclass(kind) and isinstance(value, dict):
        return kind(**{name: _decoded(each, _fields(kind)[name]) for name, each in value.items()})
    if isinstance(kind, type) and issubclass(kind, Enum):
        return kind(value)
    fits = type(value) is kind or (kind is float and type(value) is int)
    if fits and (isinstance(value, str) or math.isfinite(value)):
        return value
    raise ValueError(value)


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
