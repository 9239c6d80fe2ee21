import random

import pytest

from engine.configuring.configurator import Configurator
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.offers.changes import ChangeKind
from engine.offers.opening import reopen
from engine.offers.reopening import Reopening
from engine.offers.saving.file_format import read_offer
from engine.offers.scripting import OfferingConfigurator
from tests.offers import WHOLE, edit, pump
from tests.random_products import having, products, random_knowledge_base

RULE = "[rules.protection]"


@pytest.fixture
def after(tmp_path):
    def reopened(*edits, choices=WHOLE):
        pump(tmp_path, choices).save(tmp_path / "a.toml")
        edit(tmp_path / "pump.toml", *edits)
        return reopen(read_offer(tmp_path / "a.toml"), tmp_path / "a.toml").reopenings[1]

    return reopened


def told(reopening):
    return [(change.kind, change.old, change.new) for change in reopening.changes]


def test_changes_that_do_not_touch_the_offer_are_not_listed(after):
    assert after(("price = 260", "price = 300"), ('label = "Steel"', 'label = "Stahl"')).changes == []


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("base_price = 1000", "base_price = 1100", (ChangeKind.REPRICED, "1,000.00 EUR", "1,100.00 EUR")),
        ('"EUR"', '"CHF"', (ChangeKind.REPRICED, "EUR", "CHF")),
        ("price = 15", 'price = "on request"', (ChangeKind.REPRICED, "15.00 EUR", "on request")),
        ("price_per_unit = 3.25", "price_per_unit = 4", (ChangeKind.REPRICED, "8.125 EUR", "10.00 EUR")),
        ('"H-2"', '"H-3"', (ChangeKind.PART, "H-2", "H-3")),
        (
            "[variables.seal]",
            '[variables.gasket]\nformer = ["seal"]',
            (ChangeKind.RENAMED, "seal = ring", "gasket = ring"),
        ),
        ("<-> housing = steel", "<-> housing = iron", (ChangeKind.FOLLOWS, "included", "not included")),
        (RULE, f'[variables.tag]\ntype = "yes/no"\n{RULE}', (ChangeKind.FOLLOWS, "not included", "open")),
        (
            RULE,
            f'[variables.fee]\ntype = "yes/no"\nmandatory = true\nprice = 9\n{RULE}',
            (ChangeKind.FOLLOWS, "not included", "included, 9.00 EUR"),
        ),
    ],
)
def test_each_change_is_listed_once_old_beside_new(after, old, new, change):
    reopening = after((old, new))
    assert told(reopening) == [change]
    assert not reopening.needs_remedy


def test_a_retired_value_gives_way_to_the_nearest_in_price_and_says_what_follows(after):
    edits = ('id = "steel"', 'id = "duplex"'), ("= steel", "= duplex"), ("price = 200", "price = 900")
    assert after(*edits).remedies[0].changes == {"housing": "duplex"}  # which still has the quoted label
    reopening = after(*edits, ('"Steel"', '"Duplex"'))
    assert told(reopening) == [(ChangeKind.RETIRED, "Steel", "no longer offered")]
    assert [r.changes["housing"] for r in reopening.remedies] == [
        "bronze",
        "iron",
        "duplex",
        "titanium",
        None,
    ]
    assert [(c.subject, c.new) for c in reopening.remedies[0].consequences] == [("Anode", "not included")]
    assert not reopening.configurator.choices


def test_a_retired_number_gives_way_to_the_nearest(after):
    assert after(("from = 1,", "from = 4,")).remedies[0].changes == {"cable": "4"}


def test_a_broken_rule_is_told_in_the_modellers_words(after):
    rule = '[rules.new]\ntext = "No ring in steel."\nexpression = "housing = steel -> seal != ring"\n'
    reopening = after((RULE, rule + RULE))
    assert told(reopening) == [(ChangeKind.BROKEN, "allowed", "No ring in steel.")]
    assert {"seal": "gland"} in [remedy.changes for remedy in reopening.remedies]


def test_a_remedy_keeps_what_the_replaced_choice_had_forced(after):
    reopening = after(
        ('id = "steel"', 'id = "duplex"'), ("anode <-> housing = steel", "anode -> housing != iron")
    )
    assert reopening.remedies[0].changes == {"housing": "duplex", "anode": "yes"}
    assert not reopening.remedies[0].specification.open


def test_every_remedy_of_a_random_offer_is_valid_and_changes_only_what_it_says(tmp_path):
    broken = 0
    for seed in range(120):
        rng, kb = random.Random(seed), random_knowledge_base(seed)
        if not (valid := products(kb)):
            continue
        loose = KnowledgeBase(kb.variables, groups=kb.groups)
        if not (before := products(loose)):
            continue
        old = OfferingConfigurator(loose)
        old.apply(dict(list(rng.choice(before).items())[: rng.randint(1, 5)]))
        old.save(path := tmp_path / f"{seed}.toml")
        reopening = Reopening(read_offer(path).positions[0], Configurator(kb), "en")
        assert reopening.needs_remedy == (not having(valid, old.choices))
        assert reopening.needs_remedy == any(change.kind is ChangeKind.BROKEN for change in reopening.changes)
        broken += reopening.needs_remedy
        for remedy in reopening.remedies:
            choices = reopening.position(remedy).configuration.choices
            assert having(valid, choices)
            assert all(
                choices[name] == value for name, value in old.choices.items() if name not in remedy.changes
            )
    assert broken > 10
