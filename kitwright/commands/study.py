"""`kitwright study`: which contexts matter in a file of ratings."""

import shlex
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.base.errors import Ambiguous, InputError, KitwrightError
from engine.base.progress import Cancelled, Progress
from engine.study.settings import METHODS, SAVED_SUFFIX, Role, Search, Settings, Similarity, Split, title
from engine.text.wording import listed
from kitwright.terminal import (
    DecimalMarkOption,
    EncodingOption,
    ForceOption,
    HeaderRowOption,
    JsonOption,
    SeedOption,
    SheetOption,
    names,
    print_json,
    shown_progress,
    table_options,
)

if TYPE_CHECKING:
    from engine.base.pages import TextTable
    from engine.study.results import Study

app = typer.Typer()
_Column = Annotated[str, typer.Option(metavar="COLUMN", help="The column's name.", show_default="guessed")]
_Columns = Annotated[
    str, typer.Option(metavar="COLUMNS", help="Comma-separated. If any are named, the rest are left out.")
]


@app.command()
def study(
    ratings: Annotated[
        str,
        typer.Argument(metavar="RATINGS", help="A rating file, a saved study, or food, a synthetic example."),
    ],
    user: _Column = "",
    item: _Column = "",
    rating: _Column = "",
    context: _Columns = "",
    user_features: _Columns = "",
    item_features: _Columns = "",
    time: Annotated[str, typer.Option(metavar="COLUMN", help="The timestamp.", show_default="guessed")] = "",
    user_file: Annotated[Path | None, typer.Option(help="A table of the users' features.")] = None,
    item_file: Annotated[Path | None, typer.Option(help="A table of the items' features and titles.")] = None,
    implicit: Annotated[
        bool, typer.Option("--implicit", help="The rows are events; --rating may name their counts.")
    ] = False,
    missing: Annotated[
        list[str] | None, typer.Option(metavar="VALUE", help='A value that means missing; "" if none does.')
    ] = None,
    binned: Annotated[str, typer.Option(metavar="COLUMNS", help="Columns to study in quartiles.")] = "",
    unbinned: Annotated[str, typer.Option(metavar="COLUMNS", help="Columns whose numbers are codes.")] = "",
    methods: Annotated[str, typer.Option(help=f"Any of {', '.join(METHODS)}.", show_default="all")] = "",
    search: Annotated[Search, typer.Option(help="auto is exhaustive where that is quick.")] = Search.AUTO,
    neighbours: Annotated[str, typer.Option(metavar="N|all", help="Neighbours per prediction.")] = "20",
    similarity: Annotated[Similarity, typer.Option(help="Between neighbours.")] = Similarity.PEARSON,
    shrinkage: Annotated[int, typer.Option(help="Discounts what rests on about this few ratings.")] = 0,
    folds: Annotated[int, typer.Option(help="Folds of the cross-validation.")] = 5,
    split: Annotated[
        Split, typer.Option(help="Hold out single rows, whole user-item pairs, or the latest rows.")
    ] = Split.ROWS,
    all_rows: Annotated[
        bool, typer.Option("--all-rows", help="Past 100,000 ratings, score all, not a sample.")
    ] = False,
    test: Annotated[Path | None, typer.Option(help="Test on this file instead of cross-validating.")] = None,
    relaxation: Annotated[
        str | None, typer.Option(help='C1;C2;C3, as "a,b;c;", instead of a search.')
    ] = None,
    output: Annotated[
        list[Path] | None,
        typer.Option("--output", "-o", help="Write .study.json, .html, .csv, .png, .svg or .pdf."),
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(help="Write each test row's predictions as CSV.")
    ] = None,
    fold_scores: Annotated[Path | None, typer.Option(help="Write each fold's scores as CSV.")] = None,
    rerun: Annotated[bool, typer.Option("--rerun", help="Run a saved study again, as it was set.")] = False,
    try_user: Annotated[str, typer.Option("--try", metavar="USER", help="List this user's top items.")] = "",
    situation: Annotated[
        list[str] | None, typer.Option("--in", metavar="CONTEXT=VALUE", help="The context for --try.")
    ] = None,
    sheet: SheetOption = "",
    encoding: EncodingOption = "",
    header_row: HeaderRowOption = None,
    decimal_mark: DecimalMarkOption = None,
    seed: SeedOption = 0,
    force: ForceOption = False,
    json: JsonOption = False,
) -> None:
    """Find which contexts matter in a file of ratings, where, and whether the gain is real."""
    from engine.study import protocol, recommending, saved
    from engine.study.loading import sources
    from engine.study.reporting import exporting
    from engine.study.results import Source

    chosen = tuple(names(methods.lower())) or (METHODS if relaxation is None else ("prefilter", "dcr"))
    settings = Settings(
        chosen,
        search,
        _neighbours(neighbours),
        folds,
        split,
        seed,
        relaxation,
        all_rows,
        similarity,
        shrinkage,
    )
    named = {
        **{
            role: [name]
            for role, name in ((Role.USER, user), (Role.ITEM, item), (Role.RATING, rating), (Role.TIME, time))
            if name
        },
        Role.CONTEXT: names(context),
        Role.USER_FEATURE: names(user_features),
        Role.ITEM_FEATURE: names(item_features),
    }
    wanted_context = _context(situation or [], try_user)
    source = replace(
        Source.of(ratings, table_options(sheet, encoding, header_row, decimal_mark), str(test or "")),
        implicit=implicit,
        missing=tuple(missing or ()),
        user_file=str(user_file or ""),
        item_file=str(item_file or ""),
    )
    binning, result = dict.fromkeys(names(binned), True) | dict.fromkeys(names(unbinned), False), None
    if ratings.lower().endswith(SAVED_SUFFIX):
        if settings != Settings() or source != Source(ratings) or any(named.values()) or binning:
            raise InputError(
                "a saved study keeps its settings", file=ratings, mend="Name its rating file instead."
            )
        if predictions and not rerun:
            raise InputError("a saved study holds no predictions", file=ratings, mend="Add --rerun.")
        result = saved.open_study(Path(ratings))
        source, settings = result.source, result.settings
    for path in output or []:
        exporting.check_target(path, source)
    for path in filter(None, (predictions, fold_scores)):
        exporting.check_table_target(path, source)
    written = [path.resolve() for path in (*(output or ()), predictions, fold_scores) if path]
    if len(set(written)) < len(written):
        raise InputError("two outputs have the same name", mend="Give each a name of its own.")
    if result is None or rerun or try_user:
        try:
            tables, columns, data = sources.prepared(source, named, result.roles if result else (), binning)
        except Ambiguous as question:
            raise _with_options(question) from None
        if try_user:  # a misspelt name should not cost a whole study
            recommending.menu_for(data, try_user, wanted_context)
    if result is None or rerun:
        with shown_progress() as progress, _stoppable(progress):
            result, predicted = protocol.run_study(data, tables.source, columns, settings, progress)
        if predictions:
            exporting.export_predictions(result, predicted, predictions)
    if fold_scores:
        exporting.export_fold_scores(result, fold_scores)
    for path in output or []:
        exporting.export(result, path)
    top = (
        recommending.top_items(data, result, result.verdict.method, try_user, wanted_context)
        if try_user
        else []
    )
    if json:
        print_json(exporting.summary(result) | ({"top_items": list(map(asdict, top))} if top else {}))
        return
    _print(result)
    if top:
        print(
            f"\nTop items for {try_user}",
            *(f"{each.rating:6.2f}  {each.label}  {each.remark}".rstrip() for each in top),
            sep="\n",
        )


def _with_options(question: Ambiguous) -> InputError:
    """A question about the rating, with the options that answer it."""
    if question.setting not in ("rating", "missing"):
        return question
    options = [f"--{question.setting} {shlex.quote(answer)}" for answer in question.candidates[:-1]]
    last = (
        "--implicit if each row is an event"
        if question.setting == "rating"
        else '--missing "" if it is a rating'
    )
    mend = f"Pass {listed([*(options or ['--rating COLUMN']), last], word='or')}."
    return InputError(question.cause, file=question.file, line=question.line, place=question.place, mend=mend)


def _neighbours(text: str) -> int | None:
    if text.lower() != "all" and not (text.isdecimal() and len(text) < 10):
        raise InputError(f'--neighbours takes a whole number or "all", not "{text}"')
    return int(text) if text.isdecimal() else None


def _context(pairs: list[str], user: str) -> dict[str, str]:
    if pairs and not (user and all("=" in pair for pair in pairs)):
        raise InputError("--in takes CONTEXT=VALUE, and goes with --try USER")
    return dict(pair.split("=", 1) for pair in pairs)


@contextmanager
def _stoppable(progress: Progress) -> Iterator[None]:
    """The first Ctrl+C keeps the best so far, and a second one quits."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        progress.cancel()
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, stop)
    try:
        yield
    except Cancelled:
        raise KitwrightError("stopped before there was any result.") from None
    finally:
        signal.signal(signal.SIGINT, usual)


def _print(result: "Study") -> None:
    from engine.study.reporting import tables

    print(tables.overview(result))
    for role in Role:
        if columns := [column.name for column in result.roles if column.role is role]:
            print(f"  {role}: {', '.join(columns)}")
    for note in (*result.notes, *result.cautions):
        print(note)
    print(f"\n{_aligned(tables.scores(result))}")
    for outcome in result.explained:
        if outcome.name in (result.verdict.method, "dcr"):
            print(f"\n{title(outcome.name)} ({tables.how_chosen(outcome)}): folds, cost of dropping")
            print(_aligned(tables.flattened(tables.grid(outcome))))
    for found in result.values:
        print(f"\n{_aligned(tables.levels(found))}")
    print(f"\n{result.verdict.sentence} {tables.evidence(result)}".rstrip())


def _aligned(table: "TextTable") -> str:
    rows = [table.header, *table.rows]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows)
