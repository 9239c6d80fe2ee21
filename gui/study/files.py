"""The tab's file dialogs, and its reading and writing, which import the engine only when called."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from engine.base.files import is_shipped
from engine.base.messages import later, tr
from engine.study.results import Source, Study
from engine.study.settings import SAVED_SUFFIX, ColumnRole
from gui.dialogs import asked
from gui.tab import TABLES, ask_to_open, ask_to_save

if TYPE_CHECKING:
    from engine.study.predictions import Predictions
    from gui.study.loaded import Loaded

_EXPORTS = later(
    "Report (*.html);;Figures for a spreadsheet (*.csv);;Charts (*.png);;Charts (*.svg);;Charts (*.pdf)"
)
_TABLES = f"{TABLES} *.dat *.data *.inter *.user *.item"


def load(source: Source, roles: Sequence[ColumnRole] = ()) -> "Loaded":
    from gui.study import loaded

    return loaded.load(source, roles)


def reopen(path: Path) -> "tuple[Study, Loaded | str]":
    from gui.study import loaded

    return loaded.reopen(path)


def export(study: Study, path: Path) -> None:
    from engine.study.reporting import exporting

    exporting.export(study, path)


def export_table(study: Study, predictions: "Predictions | None", path: Path) -> None:
    """The predictions if they are given, or else the scores by fold."""
    from engine.study.reporting import exporting

    if predictions:
        exporting.export_predictions(study, predictions, path)
    else:
        exporting.export_fold_scores(study, path)


def ask_for_ratings(parent: QWidget) -> Path | None:
    kinds = tr(
        "Ratings and studies ({tables} *{saved_suffix});;All files (*)",
        tables=_TABLES,
        saved_suffix=SAVED_SUFFIX,
    )
    return ask_to_open(parent, tr("Open ratings or a study"), kinds)


def ask_for_table(parent: QWidget, title: str) -> Path | None:
    return ask_to_open(parent, title, tr("Tables ({tables});;All files (*)", tables=_TABLES))


def _beside_ratings(study: Study, ending: str) -> Path:
    file = Path(study.source.file)
    return (Path.home() if is_shipped(file) else file.parent) / f"{file.stem}{ending}"


def ask_where_to_export(parent: QWidget, study: Study) -> Path | None:
    return ask_to_save(parent, tr("Export the study"), tr(_EXPORTS), _beside_ratings(study, "-study.html"))


def ask_where_to_export_table(parent: QWidget, study: Study, ending: str) -> Path | None:
    return ask_to_save(parent, tr("Export the table"), "CSV (*.csv)", _beside_ratings(study, ending))


def ask_where_to_save(parent: QWidget, study: Study) -> Path | None:
    proposal = _beside_ratings(study, SAVED_SUFFIX)
    while path := ask_to_save(
        parent, tr("Save the study"), tr("Studies (*{saved_suffix})", saved_suffix=SAVED_SUFFIX), proposal
    ):
        if path.name.lower().endswith(SAVED_SUFFIX):
            return path
        proposal = path.with_name(path.name.removesuffix(".json").removesuffix(".study") + SAVED_SUFFIX)
        if not proposal.exists():  # or else the dialog must ask about replacing it
            return proposal
    return None


def saved_or_discarded(parent: QWidget, study: Study) -> bool:
    save, discard = tr("Save…"), tr("Discard")
    detail = tr("Without them, the study has to be run again.")
    answer = asked(parent, tr("Save the study’s results?"), detail, save, discard)
    if answer == save and (path := ask_where_to_save(parent, study)):
        export(study, path)  # at once, as the window may be about to close; the file is small
        return True
    return answer == discard
