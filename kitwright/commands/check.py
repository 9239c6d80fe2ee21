"""`kitwright check`: the editor's diagnostics, for a terminal or for CI."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.base import limits
from engine.base.progress import Progress
from kitwright.terminal import (
    BoundOption,
    ColumnOption,
    DecimalMarkOption,
    EncodingOption,
    HeaderRowOption,
    JsonOption,
    KnowledgeBaseArgument,
    SheetOption,
    counted,
    note,
    print_json,
    shown_progress,
    table_options,
)

if TYPE_CHECKING:
    from engine.editing.diagnosing import Diagnosis
    from engine.knowledge.knowledge_base import KnowledgeBase

app = typer.Typer()


@app.command()
def check(
    source: KnowledgeBaseArgument,
    history: Annotated[
        Path | None, typer.Option(help="Past orders. Those that the rules reject are a finding.")
    ] = None,
    reasons: Annotated[
        int, typer.Option(min=0, help="How many findings of each kind get their reason.")
    ] = 25,
    bound: BoundOption = limits.USUAL_BOUND,
    sheet: SheetOption = "",
    encoding: EncodingOption = "",
    header_row: HeaderRowOption = None,
    decimal_mark: DecimalMarkOption = None,
    column: ColumnOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find contradictions, dead values, redundant rules and failing tests. Exit status 1 on findings."""
    from engine.editing.diagnosing import Fault, diagnose
    from engine.formats.files import load_knowledge_base
    from engine.orders.breaches import find_breaches
    from engine.orders.fit import describe_fit
    from engine.orders.history import HistorySource, read_history

    kb = load_knowledge_base(source, bound)
    for text in kb.notes:
        note(text)
    options = table_options(sheet, encoding, header_row, decimal_mark, column)
    orders = history and read_history(kb, HistorySource(history, options, with_recorded=False))
    with shown_progress() as progress:
        diagnosis, fit = diagnose(kb, progress), None
        if orders and diagnosis.reasoner:
            fit = describe_fit(kb, orders, find_breaches(diagnosis.reasoner, orders.orders, progress))
        lines = [] if as_json else list(_worded(kb, diagnosis, reasons, progress))
    about_orders = fit.sentences() if fit else []
    count = len(diagnosis.findings) + bool(fit and fit.breaking)
    without_a_key = Fault.FAILING_TEST, Fault.UNSOUND, Fault.REUSED_NAME, Fault.FORCED_TO_APPLY
    if as_json:
        print_json(
            {
                "satisfiable": diagnosis.reasoner is not None,
                "dead": diagnosis.dead,
                "false_optional": diagnosis.subjects(Fault.FALSE_OPTIONAL),
                "redundant": diagnosis.subjects(Fault.REDUNDANT),
            }
        )
        for line in [
            *(f.sentence for f in diagnosis.findings if f.fault in without_a_key),
            *about_orders,
        ]:
            note(line)
    else:
        passed = len(kb.cases) - len(diagnosis.subjects(Fault.FAILING_TEST)) if diagnosis.reasoner else 0
        tests = f" {passed:,} of {counted(len(kb.cases), 'test')} passed." if kb.cases else ""
        verdict = f"{kb.title}: {counted(count, 'finding') if count else 'no findings'}.{tests}"
        print(*lines, *about_orders, verdict, sep="\n")
    raise typer.Exit(1 if count else 0)


def _worded(kb: "KnowledgeBase", diagnosis: "Diagnosis", most: int, progress: Progress) -> Iterator[str]:
    from engine.editing.diagnosing import Blame, Fault, lead_in

    def line(name: str) -> str:
        return f" (line {number})" if (number := kb.constraints[name].line) else ""

    blame, seen = Blame(kb), Counter[Fault]()
    for done, finding in enumerate(diagnosis.findings):
        where = line(finding.subject) if finding.fault in (Fault.REDUNDANT, Fault.FORCED_TO_APPLY) else ""
        yield f"{finding.fault}{where}: {finding.sentence}"
        seen[finding.fault] += 1
        if seen[finding.fault] <= most:
            progress.report("Working out the reasons", done, len(diagnosis.findings))
            found = blame.reasons(finding, diagnosis, progress)
            if words := lead_in(finding, found):
                yield f"  {words}"
            for reason in found:
                yield f"    {reason.rule}{line(reason.rule)}: {reason.sentence}"
                yield from (f"      {row}" for row in reason.rows)
    if max(seen.values(), default=0) > most:
        yield f"Only the first {most:,} of each kind have their reason; --reasons gives more."
