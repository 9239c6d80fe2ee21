"""`kitwright quote` exports a saved offer, as a quote or as a parts list."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from engine.base.errors import InputError
from kitwright.terminal import ForceOption, JsonOption, note, print_json

if TYPE_CHECKING:
    from engine.offers.offer import Offer
    from engine.offers.quote import Quote

app = typer.Typer()


@app.command()
def quote(
    offer: Annotated[Path, typer.Argument(metavar="OFFER", help="A saved offer.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="A .pdf, .xlsx or .csv file, or a folder for a PDF. Without it, lists the revisions.",
        ),
    ] = None,
    language: Annotated[
        str, typer.Option(help="en, de, fr or es; or a locale such as de_CH.", show_default="the quote's")
    ] = "",
    parts: Annotated[bool, typer.Option("--parts", help="Write the parts list, for production.")] = False,
    revision: Annotated[
        int, typer.Option(min=0, help="Which revision, from 1.", show_default="the last")
    ] = 0,
    today: Annotated[bool, typer.Option("--today", help="Price it anew, from today's products.")] = False,
    kb: Annotated[str, typer.Option(help="Where the knowledge base is, if it has moved.")] = "",
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Export a saved offer's quote, as it was saved or sent. The offer is not changed."""
    from engine.offers.company import remembered_practice
    from engine.offers.export import exporting
    from engine.offers.opening import moved_to
    from engine.offers.saving.file_format import read_offer
    from engine.offers.translating import translated

    saved = read_offer(offer)
    if output is None:
        _list_revisions(saved, as_json)
        return
    inputs = (
        offer,
        Path(kb) if kb else None,
        *(place.find() for place in {each.place for each in saved.positions}),
    )
    if not output.is_dir():
        exporting.check_target(output, inputs)
    chosen = _chosen(saved, offer, revision, today, kb)
    language = language or (remembered_practice().language if parts else chosen.terms.language)
    chosen, untranslated = translated(chosen, saved, language, moved_to(saved, kb))
    for product in untranslated:
        note(f"The knowledge base of {product} cannot be opened, so its labels stay as they were quoted.")
    if output.is_dir():
        output /= f"{exporting.proposed_stem(chosen, parts=parts)}.pdf"
    (exporting.export_parts if parts else exporting.export_quote)(chosen, output, inputs)
    if as_json:
        print_json({"file": output, **_described(chosen)})
    elif parts:
        print(f"Wrote {output}, the parts list of the quote of {chosen.day}.")
    else:
        total = f": {chosen.total_text}" if chosen.is_priced else ""
        print(f"Wrote {output}, a {'draft' if chosen.is_draft else 'quote'} of {chosen.day}{total}.")


def _chosen(saved: "Offer", path: Path, revision: int, today: bool, kb: str) -> "Quote":
    from engine.offers.opening import ProductChanged, ProductNotFound, moved_to, reopen
    from engine.offers.quote import signed

    if revision and today:
        raise InputError("--revision and --today ask for different quotes", mend="Give one of them.")
    if revision and revision not in saved.revisions:
        raise InputError(
            f"there is no revision {revision}", file=path, mend=f"It holds {len(saved.revisions)}."
        )
    if revision:
        return signed(saved.revisions[revision])
    if saved.is_as_last_quoted and not today:
        return signed(saved.quotes[-1])
    opened = reopen(saved, path, moved_to(saved, kb))
    for error in opened.missing.values():
        if today or not all(each.promise and each.promise.basis for each in saved.positions):
            error.mend = (
                "Say where it is now, with --kb." if isinstance(error, ProductNotFound) else error.mend
            )
            raise error
    if opened.needs_remedy and today:
        raise ProductChanged(opened)
    for change in opened.told():
        note(change)
    if not today:
        note("No quote is saved of the offer as it is now. What was not quoted has today's prices.")
    current = opened.offer(holds_prices=not today)
    return current.issued(current.quote())


def _described(quote: "Quote") -> dict[str, object]:
    is_known = quote.is_priced and not quote.totals.is_unknown
    return {
        "number": quote.number,
        "revision": quote.revision,
        "date": quote.day,
        "language": quote.terms.language,
        "sent": quote.sent,
        "draft": quote.is_draft,
        "total": quote.totals.total if is_known else None,
        "currency": quote.currency,
        "on_request": quote.totals.on_request if quote.is_priced else (),
    }


def _list_revisions(saved: "Offer", as_json: bool) -> None:
    if as_json:
        print_json({"revisions": [_described(each) for each in saved.revisions.values()]})
        return
    for number, each in saved.revisions.items():
        print(f"Revision {number}: {each.summary}")
    note("To export a quote, add -o FILE.pdf, .xlsx or .csv.")
