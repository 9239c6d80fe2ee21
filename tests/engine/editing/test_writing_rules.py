import pytest

from engine.editing.completing import completions
from engine.editing.draft import Draft
from engine.editing.if_then import if_then
from engine.knowledge.language.resolving import parse_condition
from engine.knowledge.language.scope import Scope
from engine.knowledge.rules import Rule
from tests.engine.editing.drafts import CAR, compiled
from tests.random_products import products

KB = compiled(Draft.of(CAR))


@pytest.mark.parametrize(
    ("before", "typed", "words"),
    [
        ("skibag -> ty", 2, ["type"]),
        ("f", 1, ["fuel", "four_wheel", "floor"]),
        ("type = ", 0, ["city", "limo", "combi", "xdrive"]),
        ("type not in {city, LI", 2, ["limo"]),
        ('type != "co', 3, ["combi"]),
        ("fuel = 2", 1, ["2.6", "4.2"]),
        ("type in {city} a", 1, ["and"]),
        ("type.", 0, ["price"]),
    ],
)
def test_completion_offers_what_fits_at_the_cursor(before, typed, words):
    assert completions(before, KB.variables) == (typed, words)


@pytest.mark.parametrize(
    "text",
    [
        "four_wheel -> type = xdrive",
        "not (fuel = 2.6 and type = xdrive)",
        "not (skibag and not pdc)",
        "fuel >= 2.6 or not pdc -> type not in {city, limo} and skibag",
        "pdc or skibag",
    ],
)
def test_the_builder_writes_a_rule_of_the_same_meaning(text):
    def allowed(written):
        return products(KB, [Rule("r", parse_condition(written, Scope(KB.variables)))])

    rewritten = if_then(parse_condition(text, Scope(KB.variables)), KB.variables).text(KB.variables)
    assert {tuple(sorted(p.items())) for p in allowed(rewritten)} == {
        tuple(sorted(p.items())) for p in allowed(text)
    }


@pytest.mark.parametrize("text", ["pdc <-> skibag", "(pdc or skibag) and four_wheel", "fuel * 2 > 3"])
def test_the_builder_declines_what_it_cannot_show(text):
    assert if_then(parse_condition(text, Scope(KB.variables)), KB.variables) is None
