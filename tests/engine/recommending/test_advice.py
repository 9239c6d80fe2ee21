from types import SimpleNamespace

import numpy as np
import pytest

from engine.base.errors import InputError
from engine.compiling.compiler import compiled
from engine.formats.files import load_knowledge_base
from engine.orders.orders import Orders
from engine.reasoning.reasoner import Reasoner
from engine.recommending.advice import Adviser, Evidence, Suggestion
from engine.recommending.model import load_recommender
from engine.recommending.origin import Origin
from engine.recommending.sizes import Sizes
from tests.engine.recommending.bikes import bike, orders, sample_model
from tests.random_products import having, random_choices, satisfiable_cases


def adviser(*replacements):
    return Adviser(Reasoner(compiled(bike(*replacements))), sample_model())


def test_suggestions_are_one_valid_product_whatever_the_model_believes():
    for rng, kb, products in satisfiable_cases(60):
        cells = np.array([kb.layout.positions(product) for product in products])
        beliefs = np.random.default_rng(0).random(len(kb.layout)) ** 4
        model = SimpleNamespace(
            origin=Origin.of(kb),
            layout=kb.layout,
            seen=Orders.of(kb.layout, np.sort(cells)).popularity > 0,
            sizes=Sizes(kb.layout),
            computed=(),
            learnt_from=len(products),
            distribution=lambda known, beliefs=beliefs: beliefs,
        )
        model.for_customer = lambda key, model=model: model
        choices = random_choices(rng, products, 2)
        suggested = {
            name: s.value for name, s in Adviser(Reasoner(compiled(kb)), model).suggest(choices).items()
        }
        left = having(products, choices)
        assert set(suggested) == {name for name in kb.variables if len({p[name] for p in left}) > 1}
        assert having(left, suggested)


def test_suggestions_follow_the_history_and_invent_no_probability():
    found = adviser().suggest({"frame": "road"})
    assert {name: s.value for name, s in found.items()} == {
        "motor": "no",
        "gears": "22",
        "colour": "red",
        "bell": "steel",
    }
    assert found["bell"] == Suggestion("steel", None)


def test_probabilities_are_shared_out_among_the_allowed_values():
    layout, found = bike().layout, adviser().probabilities({"frame": "road"})
    assert found[layout.position("gears", "3")] == 0
    assert found[layout.span("gears")].sum() == pytest.approx(1)
    assert np.isnan(found[layout.span("bell")]).all()


def test_a_choice_without_history_counts_through_what_it_forces():
    advice = adviser("frame = cargo -> motor", "bell = brass -> frame = city")
    assert advice.suggest({})["colour"].value == "red"
    assert advice.suggest({"bell": "brass"})["colour"].value == "blue"


def test_evidence_counts_the_orders_that_share_the_other_choices():
    colours = [row[3] for row in orders() if row[:2] == ["city", "yes"]]
    evidence = adviser().evidence(
        {"frame": "city", "motor": "yes", "colour": "red", "bell": "brass"}, "colour"
    )
    assert evidence == Evidence(len(colours), {"blue": colours.count("blue"), "red": colours.count("red")})
    assert evidence.sentence("blue").startswith(
        f"{colours.count('blue')} of {len(colours)} orders like this one"
    )
    assert evidence.sentence("pink").startswith("None of the")
    assert "No past order" in adviser().evidence({"frame": "road", "motor": "yes"}, "gears").sentence("8")
    assert "says nothing" in adviser().evidence({}, "bell").sentence("brass")


def test_only_a_choice_that_customers_almost_never_made_is_unusual():
    assert adviser().unusual({"frame": "road", "colour": "blue", "bell": "brass"}) == {}
    roads = sum(row[0] == "road" for row in orders())
    found = adviser().unusual({"frame": "road", "colour": "pink"})
    assert found == {"colour": f"None of the {roads} orders like this one has this."}


def test_the_next_question_is_the_one_that_settles_most():
    assert adviser().next_question({}) in ("frame", "gears")
    finished = {"frame": "cargo", "gears": "8", "colour": "red", "bell": "brass"}
    assert adviser().next_question(finished) is None


def test_a_model_follows_renamed_variables_and_values():
    advice = adviser(
        *(
            "[variables.gears]",
            '[variables.speeds]\nformer = ["gears"]',
            '"frame", "gears"',
            '"frame", "speeds"',
        ),
        *('"road", "city"', '"city", { id = "racer", former = ["road"] }', "road  |", "racer |"),
    )
    assert advice.suggest({"frame": "racer"})["speeds"] == adviser().suggest({"frame": "road"})["gears"]
    assert advice.outdated == [
        "1 variable was renamed since training: gears to speeds.",
        "1 value was renamed since training: frame: road to racer.",
    ]


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (('"red", "blue"', '"blue"'), "1 value was removed since training: colour: red."),
        (('"pink"', '"pink", "teal"'), "1 value was added since training: colour: teal."),
        (
            ("[rules.", '[variables.rack]\ntype = "yes/no"\n[rules.'),
            "1 variable was added since training: rack.",
        ),
        (("= cargo ->", "!= city ->"), "1 rule was changed since training: cargo_motor."),
        (("road  | 8, 22", "road | 8"), "1 rule was changed since training: gearing."),
    ],
)
def test_after_an_edit_the_model_says_what_changed_and_stays_valid(edit, said):
    advice = adviser(*edit)
    assert advice.outdated == [said]
    suggested = {name: s.value for name, s in advice.suggest({"frame": "road"}).items()}
    assert advice.reasoner.satisfiable({"frame": "road", **suggested})


def test_prices_sentences_and_the_sequence_of_rows_do_not_outdate_a_model():
    rows = ("road  | 8, 22\ncity  | 3, 8", "city | 8, 3\nroad | 8, 22")
    assert (
        adviser("price = 20", "price = 25", "needs a", "has a", "cargo_motor", "heavy", *rows).outdated == []
    )


def test_another_products_model_is_refused():
    with pytest.raises(InputError, match='trained for "Bike"'):
        Adviser(Reasoner(compiled(load_knowledge_base("car"))), sample_model())


@pytest.mark.parametrize("example", ["car", "switchgear"])
def test_the_shipped_models_are_up_to_date(example):
    kb = load_knowledge_base(example)
    assert Adviser(Reasoner(compiled(kb)), load_recommender(kb.model_path)).outdated == []
