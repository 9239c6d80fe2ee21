"""`kitwright finish`: a whole valid product, or what each value of a variable does to the cheapest one."""

from typing import TYPE_CHECKING, Annotated

import typer

from engine.base.errors import InputError
from kitwright.choosing import ModelOption, SetOption, configured, print_columns
from kitwright.terminal import JsonOption, KnowledgeBaseArgument, print_json

if TYPE_CHECKING:
    from engine.configuring.configurator import Configurator

app = typer.Typer()


@app.command()
def finish(
    kb: KnowledgeBaseArgument,
    settings: SetOption = None,
    model: ModelOption = None,
    cheapest: Annotated[
        bool, typer.Option("--cheapest", help="The cheapest product, not the likeliest.")
    ] = False,
    budget: Annotated[str, typer.Option(metavar="AMOUNT", help="The most that the product may cost.")] = "",
    compare: Annotated[
        str,
        typer.Option(metavar="NAME", help="Instead, the cheapest total with each value of this variable."),
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Complete the choices to the most likely or the cheapest valid product. Status 1 if over budget."""
    from engine.configuring.completing import OverBudget
    from engine.configuring.instances import as_asked
    from engine.configuring.wording import total
    from engine.pricing.bill import bill
    from engine.text.numbers import read_number

    try:
        limit = read_number(budget) if budget else None
    except InputError as error:
        raise error.at(place="--budget") from None
    configurator = configured(kb, model, settings, as_json)
    if compare:
        _compare(configurator, compare, as_json)
        return
    try:
        product = configurator.complete("cheapest" if cheapest else "likely", limit)
    except OverBudget as refusal:
        if as_json:
            print_json({"product": None, "cheapest": refusal.least})
        raise
    price, is_priced = bill(configurator.kb, product).price, configurator.kb.is_priced
    product = as_asked(configurator.kb, product)
    if as_json:
        print_json(
            {"product": product, "price": price.amount if is_priced else None, "on_request": price.on_request}
        )
        return
    print_columns(
        [(name, value, "chosen" * (name in configurator.choices)) for name, value in product.items()]
    )
    if is_priced:
        print(f"\nPrice: {total(configurator.kb, price)}")


def _compare(configurator: "Configurator", text: str, as_json: bool) -> None:
    from engine.configuring.inspecting import cheapest_totals
    from engine.configuring.questions import Question
    from engine.configuring.wording import price_change, total
    from engine.knowledge.matching import Matcher

    kb = configurator.kb
    question = Question.about(kb.variables[Matcher(kb).variable(text)])
    totals = {each.answer.value: each for each in cheapest_totals(configurator, question)}
    if as_json:
        print_json(
            {v: {"price": t.price.amount, "on_request": t.price.on_request} for v, t in totals.items()}
        )
    else:
        print_columns(
            [(v, total(kb, t.price), price_change(kb, t.rise) * bool(t.rise)) for v, t in totals.items()]
        )
