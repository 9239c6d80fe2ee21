"""What past orders say of an edit, and the rules that they suggest."""

import random

import pytest

from engine.compiling import compiler
from engine.editing.draft import PRODUCT, Draft, Item
from engine.editing.edits import Add, Remove, Set, Together
from engine.editing.impact import baseline_of, impact
from engine.editing.mining import dismissals, keep_dismissals, proposals
from engine.editing.renaming import DeleteValues, Rename, RenameValue
from engine.orders.history import HistorySource, read_history
from engine.reasoning.reasoner import reasoner_of
from tests.engine.editing.drafts import CAR, compiled
from tests.random_products import products

TYPE = Item("variables", "type")


@pytest.fixture
def car(tmp_path):
    def with_orders(orders, *edits):
        names = list(orders[0])
        lines = [names, *([order[name] for name in names] for order in orders)]
        (tmp_path / "orders.csv").write_text("".join(f"{','.join(line)}\n" for line in lines))
        draft = Together((Set({PRODUCT: {"history": "orders.csv"}}), *edits)).applied(Draft.of(CAR))
        return draft.compiled(tmp_path / "car.toml")[0]

    return with_orders


ORDERS = [
    {"type": "combi", "skibag": "yes", "color": "black"},
    {"type": "combi", "skibag": "yes", "color": "white"},
    {"type": "limo", "skibag": "no", "color": "black"},
    {"type": "city", "skibag": "yes", "color": "black"},  # breaks c2 already
]


def impact_of(before, after):
    return impact(*(baseline_of(kb, reasoner_of(compiler.compiled(kb))) for kb in (before, after)))


def rule(expression):
    return Add(Item("rules", "new"), {"text": "New.", "expression": expression})


def test_a_rule_kills_values_and_rejects_only_orders_that_were_valid(car):
    before, after = car(ORDERS), car(ORDERS, rule("not skibag"))
    found = impact_of(before, after)
    assert (found.killed, found.rejected, found.orders) == ((("type", "combi"), ("skibag", "yes")), 2, 4)
    assert (found.examples[0].where, found.examples[0].reason) == ("line 2", "New.")
    back = impact_of(after, before)
    assert (back.revived, back.readmitted, back.does_harm) == (found.killed, 2, False)


def test_renames_have_no_impact(car):
    found = impact_of(car(ORDERS), car(ORDERS, RenameValue("type", "combi", "estate"), Rename(TYPE, "body")))
    assert found.sentences() == ["No value is lost or regained.", "None of 4 past orders is newly rejected."]


def test_orders_with_a_deleted_value_are_rejected(car):
    found = impact_of(car(ORDERS), car(ORDERS, DeleteValues("color", ("black",))))
    assert (found.removed, found.rejected) == (("Colour: Black",), 2)


def test_a_contradiction_is_harm(car):
    assert impact_of(car(ORDERS), car(ORDERS, rule("false"))).sentences() == ["No valid product is left."]


def mined(kb, dismissed=()):
    return proposals(reasoner_of(compiler.compiled(kb)), read_history(kb, HistorySource()).orders, dismissed)


def test_a_forgotten_rule_is_proposed_once_and_a_written_one_never(car):
    orders = random.Random(0).choices(products(compiled(Draft.of(CAR))), k=1000)
    assert mined(car(orders)) == []
    orders.append({**orders[0], "type": "limo", "pdc": "no"})
    kb = car(orders, Remove((Item("rules", "c6"),)))
    (found,) = mined(kb)
    assert found.expression(kb) in ("type = limo -> pdc", "not pdc -> type != limo")
    assert found.exceptions == 1
    assert found.support == sum(order[found.given[0]] == found.given[1] for order in orders) - 1

    keep_dismissals(kb, {(found.given, found.then, found.excluded)})
    renamed = car(orders, Remove((Item("rules", "c6"),)), Rename(TYPE, "body"))
    assert mined(renamed, dismissals(renamed)) == []


def test_a_value_that_nearly_everybody_takes_is_no_rule(car):
    rng = random.Random(1)
    orders = [
        {"pdc": rng.choice(["yes", "no"]), "color": "black" if rng.random() < 0.005 else "white"}
        for _ in range(3000)
    ]
    assert mined(car(orders)) == []
