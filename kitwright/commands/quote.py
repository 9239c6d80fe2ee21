"""`kitwright quote` exports a saved configuration, and `kitwright company` says who sends it."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.base.errors import InputError
from kitwright.terminal import ForceOption, JsonOption, note, print_json

if TYPE_CHECKING:
    from engine.offers.file_format import Saved
    from engine.offers.quote import Quote

app = typer.Typer()


@app.command()
def quote(
    configuration: Annotated[Path, typer.Argument(metavar="CONFIGURATION", help="A saved configuration.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="The .pdf, .xlsx or .csv file to write. Without it, lists the revisions."
        ),
    ] = None,
    revision: Annotated[
        int, typer.Option(min=0, help="Which saved quote, from 1.", show_default="the last")
    ] = 0,
    today: Annotated[
        bool, typer.Option("--today", help="Price it anew, from today's knowledge base.")
    ] = False,
    kb: Annotated[str, typer.Option(help="Where the knowledge base is, if it has moved.")] = "",
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Export a saved configuration's quote, as it was saved or sent. The configuration is not changed."""
    from engine.offers.export.exporting import check_target, export_quote
    from engine.offers.file_format import read_document
    from engine.offers.opening import find_product

    saved = read_document(configuration)
    if output is None:
        _list_revisions(saved, as_json)
        return
    inputs = (configuration, Path(kb) if kb else find_product(saved))
    check_target(output, inputs)
    chosen = _chosen(saved, revision, today, kb)
    export_quote(chosen, output, inputs)
    if as_json:
        print_json({"file": output, **_described(chosen)})
    else:
        total = f": {chosen.total_text}" if chosen.is_priced else ""
        print(f"Wrote {output}, a {'draft' if chosen.is_draft else 'quote'} of {chosen.day}{total}.")


def _chosen(saved: "Saved", revision: int, today: bool, kb: str) -> "Quote":
    from engine.offers.opening import ProductChanged, ProductNotFound, reopen
    from engine.offers.quote import signed

    quotes = saved.offer.quotes
    if revision and today:
        raise InputError("--revision and --today ask for different quotes", mend="Give one of them.")
    if revision > len(quotes):
        raise InputError(f"there is no revision {revision}", file=saved.path, mend=f"It holds {len(quotes)}.")
    standing = quotes[revision - 1] if revision else saved.offer.standing_quote(saved.choices)
    if standing and not today:
        return signed(standing)
    if not today:
        note("No quote is saved for these choices, so this one has today's prices.")
    try:
        reopening = reopen(saved, kb or None)
    except ProductNotFound as error:
        error.mend = "Say where it is now, with --kb."
        raise
    if reopening.needs_remedy:
        raise ProductChanged(reopening)
    for change in reopening.changes:
        note(str(change))
    return saved.offer.issued(reopening.remedies[0].quote)


def _described(quote: "Quote") -> dict[str, object]:
    is_known = quote.is_priced and not quote.totals.is_unknown
    return {
        "date": quote.day,
        "sent": quote.sent,
        "draft": quote.is_draft,
        "total": quote.totals.total if is_known else None,
        "currency": quote.currency,
        "on_request": quote.totals.unit.on_request,
    }


def _list_revisions(saved: "Saved", as_json: bool) -> None:
    quotes = saved.offer.quotes
    if as_json:
        print_json({"revisions": [_described(each) for each in quotes]})
        return
    for number, each in enumerate(quotes, 1):
        print(f"Revision {number}: {each.summary}")
    note("To export a quote, add -o FILE.pdf, .xlsx or .csv.")


@app.command()
def company(
    name: Annotated[str | None, typer.Option(help="The company's name.")] = None,
    address: Annotated[list[str] | None, typer.Option(help="A line of its address; repeat for more.")] = None,
    logo: Annotated[str | None, typer.Option(help='A PNG or JPEG file; "" removes the logo.')] = None,
    terms: Annotated[str | None, typer.Option(help="Small print for the end of each quote.")] = None,
    paper: Annotated[str | None, typer.Option(help="A4 or Letter.")] = None,
) -> None:
    """Set or show the company that quotes come from. It is remembered, for the window too."""
    from engine.offers.company import read_logo, remember_company, remembered_company

    old = remembered_company()
    new = replace(
        old,
        name=old.name if name is None else name,
        address="\n".join(address) if address else old.address,
        logo=old.logo if logo is None else read_logo(Path(logo)) if logo else b"",
        small_print=old.small_print if terms is None else terms,
        paper=paper.capitalize() if paper else old.paper,
    )
    if new != old:
        remember_company(new)
    shown = {
        "Name": new.name,
        "Address": new.address,
        "Logo": "set" * bool(new.logo),
        "Terms": new.small_print,
    }
    for title, text in (shown | {"Paper": new.paper}).items():
        print(f"{title}: {', '.join(text.splitlines()) or 'none'}")
