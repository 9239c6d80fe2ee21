"""`kitwright why`: the reason for a ruled-out or forced value, and the repairs."""

from typing import Annotated

import typer

from kitwright import choosing
from kitwright.choosing import ModelOption, SetOption
from kitwright.terminal import JsonOption, KnowledgeBaseArgument, print_json

app = typer.Typer()


@app.command()
def why(
    kb: KnowledgeBaseArgument,
    choice: Annotated[str, typer.Argument(metavar="NAME=VALUE", help="The value to ask about.")],
    settings: SetOption = None,
    model: ModelOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say why a value is ruled out or forced, and how to have it anyway. Status 1 if it is ruled out."""
    from engine.configuring.reasons import reasons

    configurator = choosing.configured(kb, model, settings, as_json)
    product = configurator.kb
    name, value = choosing.parsed_choice(product, choice)
    against = configurator.why_not(name, value)
    explanation = against or configurator.why(name)
    unforced = "chosen" if name in configurator.choices else "possible"
    standing = "ruled out" if against else "forced" if explanation else unforced
    repairs = configurator.repairs(name, value) if against else []
    if as_json:
        found = (
            choosing.explanation_json(product, explanation) if explanation else {"choices": {}, "rules": []}
        )
        print_json({"state": standing, **found, "repairs": choosing.repairs_json(repairs)})
    else:
        print(f'"{product.phrase(name, value)}" is {standing}.')
        for pair in explanation.choices.items() if explanation else ():
            print(f'  You chose "{product.phrase(*pair)}".')
        for reason in reasons(product, explanation) if explanation else ():
            print(f"  [{reason.rule}] {reason.sentence}", *reason.rows, sep="\n      ")
        for line in choosing.repair_text(configurator, repairs):
            print(line)
    raise typer.Exit(int(against is not None))
