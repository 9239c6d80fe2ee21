"""`kitwright train`: the offline retraining script."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from kitwright.terminal import (
    ColumnOption,
    DecimalMarkOption,
    EncodingOption,
    ForceOption,
    HeaderRowOption,
    JsonOption,
    KnowledgeBaseArgument,
    SeedOption,
    SheetOption,
    print_json,
    shown_progress,
    table_options,
)

app = typer.Typer()

HistoryArgument = Annotated[
    Path | None,
    typer.Argument(metavar="[HISTORY]", help="A table of past orders; by default the one that KB names."),
]
CountOption = Annotated[
    str,
    typer.Option(
        help="The column that says how many orders a row stands for.", show_default='"count", if any'
    ),
]
DateOption = Annotated[str, typer.Option(help="The column of order dates.", show_default="found")]
HalfLifeOption = Annotated[
    int | None,
    typer.Option(min=1, help="The age, in days, that halves an order's weight.", show_default="chosen"),
]
DatesOption = Annotated[bool, typer.Option(help="Use the orders' dates.")]
CustomerOption = Annotated[str, typer.Option(help="The column of customers.", show_default="found")]
CustomersOption = Annotated[bool, typer.Option(help="Use the orders' customers.")]
RecordedOption = Annotated[bool, typer.Option(help="Also read the orders recorded in Kitwright.")]


@app.command()
def train(
    knowledge_base: KnowledgeBaseArgument,
    history: HistoryArgument = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write: MODEL.onnx.")],
    count_column: CountOption = "",
    date_column: DateOption = "",
    half_life: HalfLifeOption = None,
    dates: DatesOption = True,
    customer_column: CustomerOption = "",
    customers: CustomersOption = True,
    recorded: RecordedOption = True,
    sheet: SheetOption = "",
    encoding: EncodingOption = "",
    header_row: HeaderRowOption = None,
    decimal_mark: DecimalMarkOption = None,
    column: ColumnOption = None,
    seed: SeedOption = 0,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Train a recommender on past orders."""
    from engine.formats.files import load_knowledge_base
    from engine.orders.history import HistorySource
    from engine.recommending.model_files import private_path
    from engine.training.retraining import train_model

    options = table_options(sheet, encoding, header_row, decimal_mark, column)
    source = HistorySource(
        history, options, count_column, date_column, half_life, recorded, customer_column, dates, customers
    )
    with shown_progress() as progress:
        report = train_model(load_knowledge_base(knowledge_base), source, output, seed, progress)
    private = private_path(output)
    if as_json:
        print_json({"model": output, "private_orders": private, **asdict(report)})
    else:
        whose = " and their customers" if report.fit.customers else ""
        print(*report.sentences(), f"Wrote {output}, which holds no orders and may be passed on.", sep="\n")
        print(f"Wrote {private}. Keep it in-house, beside the model: it holds the past orders{whose}.")
