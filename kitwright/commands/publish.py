"""`kitwright publish` packs a product into one file for salespeople and dealers."""

from pathlib import Path
from typing import Annotated

import typer

from kitwright.terminal import ForceOption, JsonOption, print_json

app = typer.Typer()


@app.command()
def publish(
    kb: Annotated[str, typer.Argument(metavar="KB", help="A knowledge base, or an example's name.")],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="The .kitwright file to write. Without it, only lists what it would hold."
        ),
    ] = None,
    force: ForceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Write one file with a product, its components, pictures and nets, and without orders or comments."""
    from engine.offers.publishing import prepared

    publication = prepared(kb)
    if output:
        publication.write(output)
    if as_json:
        print_json({"file": output, **publication.contents, "left_out": publication.omissions})
        return
    print(f"Wrote {output}, which holds:" if output else "The file would hold:")
    for title, text in publication.account():
        print(f"  {title}: {text}")
