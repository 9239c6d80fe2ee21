"""`kitwright evaluate`: compares recommenders on held-out orders."""

from pathlib import Path
from typing import Annotated

import typer

from engine.base.writing import write_output
from kitwright.commands.train import (
    CountOption,
    CustomerOption,
    CustomersOption,
    DateOption,
    DatesOption,
    HalfLifeOption,
    HistoryArgument,
    RecordedOption,
)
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
    names,
    note,
    print_json,
    shown_progress,
    table_options,
)

app = typer.Typer()

_METHODS = "popular, case_based, neighbours, basic_net, semantic_net, plain_net, net, kitwright"


@app.command()
def evaluate(
    knowledge_base: KnowledgeBaseArgument,
    history: HistoryArgument = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a report with plots: REPORT.html.")
    ] = None,
    methods: Annotated[str, typer.Option(help=f"Some of: {_METHODS}.", show_default="all")] = "",
    test: Annotated[
        Path | None,
        typer.Option(
            help="A table of test orders.", show_default="a fifth of the history, the latest if it has dates"
        ),
    ] = None,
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
    """Compare recommenders on held-out orders."""
    from engine.evaluating import report
    from engine.evaluating.running import evaluate_methods
    from engine.formats.files import load_knowledge_base
    from engine.orders.history import HistorySource
    from engine.training.retraining import check_result

    kb = load_knowledge_base(knowledge_base)
    options = table_options(sheet, encoding, header_row, decimal_mark, column)
    source = HistorySource(
        history, options, count_column, date_column, half_life, recorded, customer_column, dates, customers
    )
    if output:
        check_result(output, ".html", kb.path, history or kb.history_path, test)
    with shown_progress() as progress:
        evaluation = evaluate_methods(kb, source, names(methods), test, seed, progress)
    if as_json:
        print_json(report.report_json(evaluation))
    else:
        print(report.report_text(evaluation))
    if output:
        write_output(output, report.report_page(evaluation))
    note(f"Wrote {output}." if output else "For the curves, add: -o report.html")
