"""A study as a JSON summary, an HTML report, CSV and images."""

from collections.abc import Iterator
from dataclasses import asdict, astuple
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.base.charts import IMAGE_SUFFIXES, Ink, save_chart
from engine.base.errors import InputError
from engine.base.messages import tr
from engine.base.pages import Block, Heading, Highlight, Picture, TextTable, page
from engine.base.writing import check_output, write_output
from engine.study.reporting import charts, tables
from engine.study.results import Outcome, Source, Study
from engine.study.saved import save_study
from engine.study.settings import ALWAYS_RUN, METHODS, SAVED_SUFFIX, measure, title
from engine.tables.spreadsheets import Cell, csv_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from engine.study.predictions import Predictions

_STACKED_VALUES = 6
MEASURES = ("rmse", "mae", "coverage", "ndcg", "recall")


def summary(study: Study) -> dict[str, Any]:
    def described(outcome: Outcome) -> dict[str, Any]:
        entry = {key: value for key, value in asdict(outcome).items() if key not in ("name", "convergence")}
        entry["choices"] = [";".join(tables.chosen_sets(outcome, choice)) for choice in outcome.choices]
        if study.implicit:
            entry["against_popular"] = entry.pop("against_mean")
        return {key: value for key, value in entry.items() if value not in (None, (), [])}

    main = (*ALWAYS_RUN, *METHODS)
    counts = ("ratings", "users", "items", "skipped", "scored", "folds", "stopped", "relaxations")
    return {
        "verdict": study.verdict.sentence,
        "outcome": study.verdict.outcome,
        "measure": "ndcg" if study.implicit else "rmse",
        "context_helps": study.verdict.context_helps,
        "evidence": {key: asdict(study.verdict)[key] for key in ("method", "rival", "difference")},
        "methods": {o.name: described(o) for o in study.outcomes if o.name in main},
        "variants": {o.name: described(o) for o in study.outcomes if o.name not in main},
        **{key: getattr(study, key) for key in counts},
        "values": {each.attribute: list(map(asdict, each.levels)) for each in study.values},
        "notes": [*study.notes, *study.cautions],
        "roles": {column.name: column.role for column in study.roles},
        "settings": asdict(study.settings),
    }


def check_target(path: Path, source: Source) -> None:
    """Call this before a long study, too."""
    if not path.name.lower().endswith((SAVED_SUFFIX, ".html", ".htm", ".csv", *IMAGE_SUFFIXES)):
        mend = tr(
            "End the name in {saved_suffix}, .html, .csv, .png, .svg or .pdf.", saved_suffix=SAVED_SUFFIX
        )
        raise InputError(tr("a study cannot be written in this form"), file=path, mend=mend)
    check_output(path, map(Path, source.files.values()))


def check_table_target(path: Path, source: Source) -> None:
    """As `check_target`, for predictions and for scores by fold."""
    if path.suffix.lower() != ".csv":
        raise InputError(tr("this table is written as CSV"), file=path, mend=tr("End the name in .csv."))
    check_target(path, source)


def export_predictions(study: Study, predictions: "Predictions", path: Path) -> None:
    check_table_target(path, study.source)
    columns = predictions.columns()
    write_output(path, csv_text([tuple(columns), *zip(*columns.values(), strict=True)]))


def export_fold_scores(study: Study, path: Path) -> None:
    check_table_target(path, study.source)
    if not study.outcomes[0].by_fold:
        raise InputError(
            tr("this study was saved without its scores by fold"), mend=tr("Run the study again.")
        )
    write_output(path, csv_text(fold_rows(study)))


def fold_rows(study: Study) -> Iterator[tuple[Cell, ...]]:
    yield "method", "fold", *MEASURES
    for outcome in study.outcomes:
        for fold, scores in enumerate(outcome.by_fold, 1):
            yield outcome.name, fold, *(getattr(scores, name) for name in MEASURES)


def export(study: Study, path: Path) -> None:
    """In the form that the name's ending says."""
    check_target(path, study.source)
    match path.suffix.lower():
        case ".json":
            save_study(study, path)
        case ".csv":
            write_output(path, csv_text(_rows(study)))
        case ".html" | ".htm":
            write_output(
                path, page(tr("Context study of {name}", name=Path(study.source.file).name), _blocks(study))
            )
        case _:
            pictures = [_scores_picture(study), *(p for o in study.explained[:1] for p in _pictures(o))]
            pictures += _value_pictures(study)[:_STACKED_VALUES]
            save_chart(partial(_stacked, pictures), path, (8, sum(picture.size[1] for picture in pictures)))


def _rows(study: Study) -> Iterator[tuple[Cell, ...]]:
    """One figure a row, which suits a pivot table."""
    yield "method", "attribute", "component", "measure", "value", "low", "high"
    for outcome in study.outcomes:
        name = outcome.name
        for each in MEASURES:
            if (value := getattr(outcome, each)) is not None:
                yield name, "", "", each, value, None, None
        judged = "ndcg" if study.implicit else "rmse"
        yield name, "", "", f"{judged} minus {study.outcomes[0].name}", *astuple(outcome.against_mean)
        yield name, "", "", f"{judged} minus cf", *astuple(outcome.against_cf)
        for effect in outcome.effects:
            for component, times, cost in zip(outcome.components, effect.chosen, effect.costs, strict=True):
                if times is not None:
                    yield name, effect.attribute, component, "folds that chose it", times, None, None
                    yield name, effect.attribute, component, "cost of dropping it", *astuple(cost)
            yield name, effect.attribute, tr("Anywhere"), "cost of dropping it", *astuple(effect.cost)
            if effect.shuffled:
                yield (
                    name,
                    effect.attribute,
                    tr("Anywhere"),
                    "cost of shuffling it",
                    *astuple(effect.shuffled),
                )
    for found in study.values:
        for level in found.levels:
            yield "", found.attribute, level.value, "effect of the value", *astuple(level.effect)


def _value_pictures(study: Study) -> list[Picture]:
    return [
        Picture(
            partial(charts.levels, each, study.implicit),
            tr('The values of "{name}".', name=each.attribute),
            (8, 0.9 + 0.24 * len(each.levels)),
        )
        for each in study.values
    ]


def _scores_picture(study: Study) -> Picture:
    caption = tr(
        "{measure} and coverage on the test rows. Baselines and variants are grey.",
        measure=measure(study.implicit),
    )
    return Picture(partial(charts.errors_and_coverage, study), caption, (8, 0.9 + 0.24 * len(study.outcomes)))


def _pictures(outcome: Outcome) -> Iterator[Picture]:
    rows = min(len(outcome.effects), charts.MOST_GRID_ROWS)
    yield Picture(partial(charts.grid, outcome), tr(tables.GRID_CAPTION), (8, 0.7 + 0.45 * rows))
    if outcome.convergence:
        yield Picture(
            partial(charts.convergence, outcome.convergence), tr("Convergence by swarm size."), (8, 3)
        )


def _stacked(pictures: list[Picture], figure: "Figure", ink: Ink) -> None:
    parts: Any = figure.subfigures(len(pictures), squeeze=False, height_ratios=[p.size[1] for p in pictures])
    for picture, part in zip(pictures, parts[:, 0], strict=True):
        picture.chart(part, ink)


def _blocks(study: Study) -> Iterator[Block]:
    yield Highlight(study.verdict.sentence)
    yield from filter(None, (tables.evidence(study), tables.overview(study), *study.notes, *study.cautions))
    yield Heading(tr("Scores"))
    yield _scores_picture(study)
    yield tables.scores(study)
    yield (
        tr(
            "Attributes were chosen on validation rows within the training rows; the test rows "
            "were scored afterwards. Differences are in {measure}, with 95 % intervals that treat "
            "users as the independent units.",
            measure=measure(study.implicit),
        )
    )
    if study.values:
        yield Heading(tr("The values that make the difference"))
        yield tables.levels_caption(study.implicit)
        yield from _value_pictures(study)
    for outcome in study.explained:
        yield Heading(f"{title(outcome.name)} ({tables.how_chosen(outcome)})")
        yield from _pictures(outcome)
        if len(outcome.effects) > charts.MOST_GRID_ROWS:
            yield tables.grid(outcome)
        yield tables.choices(outcome)
    yield Heading(tr("Columns"))
    yield TextTable(
        (tr("Column"), tr("Role")),
        [(c.name, tr("{role}, binned", role=tr(c.role)) if c.binned else tr(c.role)) for c in study.roles],
    )
