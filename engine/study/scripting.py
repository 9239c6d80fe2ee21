"""`kitwright.study`: a context study for scripts and notebooks, with its results as DataFrames."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.base.errors import Ambiguous, InputError, KitwrightError
from engine.base.messages import tr
from engine.study.loading import questions
from engine.study.loading.sources import prepared
from engine.study.predictions import Predictions
from engine.study.protocol import run_study
from engine.study.reporting import exporting
from engine.study.results import Source, Study
from engine.study.settings import METHODS, Role, Search, Settings, Similarity, Split
from engine.text.wording import listed

Frame = Any
"""A pandas DataFrame. pandas is imported when first used."""
Table = str | PathLike[str] | Frame


def _frame(columns: object, index: str | list[str], names: Sequence[str] | None = None) -> Frame:
    try:
        pandas = import_module("pandas")
    except ImportError:
        raise KitwrightError(tr("These results are DataFrames, so install pandas first.")) from None
    return pandas.DataFrame(columns, columns=names).set_index(index)


@dataclass(frozen=True, repr=False)
class StudyResult:
    _study: Study
    _predictions: Predictions
    _labels: Any  # of the rows of the DataFrame that was tested, if it was one
    _from_files: bool

    def __repr__(self) -> str:
        return self.verdict

    @property
    def verdict(self) -> str:
        return self._study.verdict.sentence

    @property
    def outcome(self) -> str:
        """`helps`, `no help` or `inconclusive`."""
        return self._study.verdict.outcome.value

    @property
    def notes(self) -> list[str]:
        """How the ratings were read, and what to bear in mind about the figures."""
        return [*self._study.notes, *self._study.cautions]

    @property
    def scores(self) -> Frame:
        """By method."""
        rows = [(o.name, *(getattr(o, name) for name in exporting.MEASURES)) for o in self._study.outcomes]
        return _frame(rows, "method", ("method", *exporting.MEASURES)).astype(float)

    @property
    def fold_scores(self) -> Frame:
        """By method and fold."""
        names, *rows = exporting.fold_rows(self._study)
        return _frame(rows, ["method", "fold"], list(map(str, names))).astype(float)

    @property
    def predictions(self) -> Frame:
        """By test row, with a column for each method. A DataFrame's rows keep their labels."""
        frame = _frame(self._predictions.columns(), "line")
        return frame if self._labels is None else frame.set_axis(self._labels[frame.index - 2])

    def export(self, path: str | PathLike[str]) -> None:
        """Writes a `.study.json`, `.html`, `.csv`, `.png`, `.svg` or `.pdf` file."""
        if Path(path).suffix.lower() == ".json" and not self._from_files:
            cause = tr("a saved study names its files, and a DataFrame is no file")
            raise InputError(cause, file=Path(path), mend=tr("Write it to a file, and study that."))
        exporting.export(self._study, Path(path))


def study(
    ratings: Table,
    methods: Sequence[str] = METHODS,
    *,
    user: str = "",
    item: str = "",
    rating: str = "",
    context: Sequence[str] = (),
    user_features: Sequence[str] = (),
    item_features: Sequence[str] = (),
    time: str = "",
    implicit: bool = False,
    missing: Sequence[object] | object = (),
    user_file: Table | None = None,
    item_file: Table | None = None,
    test: Table | None = None,
    split: str = "rows",
    folds: int = 5,
    search: str = "auto",
    neighbours: int | None = 20,
    similarity: str = "pearson",
    shrinkage: int = 0,
    relaxation: str | None = None,
    all_rows: bool = False,
    seed: int = 0,
) -> StudyResult:
    """Finds which contexts matter. Each table is a path or a DataFrame; the options are the command's."""
    settings = Settings(
        _texts(methods),
        _one_of(Search, search),
        neighbours,
        folds,
        _one_of(Split, split),
        seed,
        relaxation,
        all_rows,
        _one_of(Similarity, similarity),
        shrinkage,
    )
    given: Mapping[Role, object] = {
        Role.USER: user,
        Role.ITEM: item,
        Role.RATING: rating,
        Role.CONTEXT: context,
        Role.USER_FEATURE: user_features,
        Role.ITEM_FEATURE: item_features,
        Role.TIME: time,
    }
    named = {role: _texts(names) for role, names in given.items() if names != ""}
    tables = {"file": ratings, "test_file": test, "user_file": user_file, "item_file": item_file}
    frames: dict[str, Frame] = {name: table for name, table in tables.items() if hasattr(table, "to_csv")}
    source = Source(
        "", implicit=implicit, missing=_texts(missing), header_row=1 if "file" in frames else None
    )
    with TemporaryDirectory() as folder:  # so that a DataFrame is read exactly as a file is
        files: dict[str, Any] = {name: str(table) for name, table in tables.items() if table is not None}
        for name, frame in frames.items():
            files[name] = str(Path(folder, name) / "DataFrame")
            _write(frame, Path(files[name]))
        try:
            found, roles, data = prepared(replace(source, **files), named)
            result, predictions = run_study(data, found.source, roles, settings)
        except InputError as error:
            error.file = "DataFrame" if str(error.file).startswith(folder) else error.file
            raise _with_argument(error) from None
    tested = frames.get("file" if test is None else "test_file")
    return StudyResult(result, predictions, None if tested is None else tested.index, not frames)


def _write(frame: Frame, path: Path) -> None:
    """A line for each row. An index with a name, such as that of the users, is a column too."""
    path.parent.mkdir()
    frame = frame.replace(r"[\r\n]+", " ", regex=True)
    frame.to_csv(path, sep="\t", index=any(name not in (None, *frame.columns) for name in frame.index.names))


def _texts(given: object) -> tuple[str, ...]:
    several = not isinstance(given, str) and hasattr(given, "__iter__")
    values: Any = given if several else [given]
    return tuple(map(str, values))


def _one_of(kind: Any, name: str) -> Any:
    if name not in list(kind):
        raise InputError(tr('"{name}" is not one of {names}', name=name, names=listed(kind, word="or")))
    return kind(name)


def _with_argument(error: InputError) -> InputError:
    if isinstance(error, Ambiguous) and error.setting in (questions.MISSING, questions.RATING):
        arguments = (f"{error.setting}={answer!r}" for answer in error.candidates)
        shown = listed((each.replace("rating=''", "implicit=True") for each in arguments), word="or")
        error.mend = tr("Pass {arguments}.", arguments=shown)
    return error
