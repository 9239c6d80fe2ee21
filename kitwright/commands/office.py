"""`kitwright company` says who sends the quotes, and `kitwright offers` lists and marks the saved offers."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from engine.base.errors import InputError
from kitwright.terminal import JsonOption, note, print_json

app = typer.Typer()


@app.command()
def company(
    name: Annotated[str | None, typer.Option(help="The company's name.")] = None,
    address: Annotated[list[str] | None, typer.Option(help="A line of its address; repeat for more.")] = None,
    logo: Annotated[str | None, typer.Option(help='A PNG or JPEG file; "" removes the logo.')] = None,
    terms: Annotated[str | None, typer.Option(help="Small print for each quote.")] = None,
    terms_in: Annotated[
        list[str] | None, typer.Option(metavar="LANGUAGE=TEXT", help="The small print in another language.")
    ] = None,
    paper: Annotated[str | None, typer.Option(help="A4 or Letter.")] = None,
    option_prices: Annotated[
        bool | None, typer.Option(help="Whether quotes show the prices of single options.")
    ] = None,
    tax: Annotated[str | None, typer.Option(help="The tax of new offers, in per cent.")] = None,
    valid_days: Annotated[int | None, typer.Option(help="For how many days new offers are valid.")] = None,
    language: Annotated[
        str | None, typer.Option(help="The language of new offers: en, de, fr or es.")
    ] = None,
    rounding: Annotated[
        str | None, typer.Option(help='Round totals to this, such as "0.05 CHF"; 0 for none.')
    ] = None,
    folder: Annotated[str | None, typer.Option(help='Where offers are kept; "" for the usual place.')] = None,
) -> None:
    """Set or show the company that quotes come from. It is remembered, for the window too."""
    from engine.offers.company import remember, remembered
    from engine.offers.languages import checked_language
    from engine.offers.pictures import read_logo
    from engine.text.numbers import plain, read_typed

    def given(**keys: Any) -> dict[str, Any]:
        return {key: value for key, value in keys.items() if value is not None}

    sender, practice = old = remembered()
    versions = {
        checked_language(key)[:2]: text for key, _, text in (each.partition("=") for each in terms_in or ())
    }
    sender = replace(
        sender,
        small_print_in={key: text for key, text in {**sender.small_print_in, **versions}.items() if text},
        **given(
            name=name,
            address="\n".join(address) if address else None,
            logo=None if logo is None else read_logo(Path(logo)) if logo else b"",
            small_print=terms,
            paper=paper and paper.capitalize(),
            hides_option_prices=None if option_prices is None else not option_prices,
        ),
    )
    step, _, currency = (rounding or "").strip().partition(" ")
    practice = replace(
        practice,
        **given(
            tax=tax and read_typed(tax, "%"),
            valid_days=valid_days,
            language=language,
            cash_rounding=read_typed(step, "") if step else None,
            cash_currency=currency.strip() if step else None,
            folder=folder and str(Path(folder).resolve()),
        ),
    )
    if (sender, practice) != old:
        remember(sender, practice)
    shown = {
        "Name": sender.name,
        "Address": sender.address,
        "Logo": "set" * bool(sender.logo),
        "Terms": sender.small_print,
        **{f"Terms ({key})": text for key, text in sender.small_print_in.items()},
        "Paper": sender.paper,
        "Prices of options": "not printed" if sender.hides_option_prices else "printed",
        "Tax": f"{plain(practice.tax)} %",
        "Valid for": f"{practice.valid_days} days" * bool(practice.valid_days),
        "Language": practice.language,
        "Cash rounding": f"{practice.cash_rounding} {practice.cash_currency}".strip()
        * bool(practice.cash_rounding),
        "Offers folder": str(practice.offers_folder),
    }
    for title, text in shown.items():
        print(f"{title}: {', '.join(text.splitlines()) or 'none'}")


@app.command()
def offers(
    search: Annotated[
        list[str] | None, typer.Argument(metavar="[WORDS]", help="List only offers with these.")
    ] = None,
    folder: Annotated[Path | None, typer.Option(help="Where to look.", show_default="the company's")] = None,
    mark: Annotated[
        str, typer.Option(help="Mark the one offer that is found as draft, sent, won or lost.")
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """List the saved offers, the latest first. Marking one as won records its positions as orders."""
    from engine.offers.folder import list_offers, matching, offers_folder
    from engine.offers.offer import Status
    from engine.offers.winning import mark_file

    if folder and not folder.is_dir():
        raise InputError("this is not a folder", file=folder)
    words = " ".join(search or ())
    found = matching(list_offers(folder or offers_folder()), words)
    if mark:
        found = [entry for entry in found if words and entry.number == words] or found
        if len(found) != 1 or not words:
            raise InputError(f"{len(found):,} offers match, and --mark takes one", mend="Give its number.")
        if won := mark_file(found[0].path, status := Status.named(mark)):
            note(str(won))
        found = [replace(found[0], status=status)]
    if as_json:
        print_json({"offers": [{key: getattr(entry, key) for key in _JSON_KEYS} for entry in found]})
        return
    rows = [
        (x.number or x.path.stem, x.customer, str(x.day or ""), x.total_text, x.fault or x.status)
        for x in found
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for number, customer, day, total, state in rows:
        print(f"{number:{widths[0]}}  {customer:{widths[1]}}  {day:10}  {total:>{widths[3]}}  {state}")


_JSON_KEYS = ("number", "customer", "reference", "day", "total", "currency", "status", "path", "fault")
