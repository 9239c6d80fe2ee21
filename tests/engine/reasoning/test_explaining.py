import random

from engine.compiling.compiler import compiled, flat_constraint
from engine.knowledge.rules import Rule
from engine.reasoning.explaining import Explainer
from tests.plain_meaning import obeys
from tests.random_products import having, products, random_condition, random_knowledge_base, random_table


def without(items, item):
    return [other for other in items if other is not item]


def test_a_conflict_is_real_and_minimal():
    conflicts = 0
    for seed in range(90):
        kb, rng = random_knowledge_base(seed, long=seed % 5 == 0), random.Random(seed)
        choices = {v.id: rng.choice(v.values) for v in rng.sample(list(kb.variables.values()), 3)}
        found = Explainer(compiled(kb)).conflict(choices)
        assert (found is None) == bool(having(products(kb), choices))
        if found:
            conflicts += 1
            obeying = products(kb, found.rules)
            assert found.choices.items() <= choices.items()
            assert not having(obeying, found.choices)
            for name in found.choices:
                assert having(obeying, {other: v for other, v in found.choices.items() if other != name})
            for rule in found.rules:
                assert having(products(kb, without(found.rules, rule)), found.choices)
    assert conflicts > 30


def test_a_new_rule_or_table_is_entailed_when_every_product_obeys_it():
    entailed = 0
    for seed in range(70):
        kb, rng = random_knowledge_base(seed, long=seed % 5 == 0), random.Random(-seed)
        explainer, valid = Explainer(compiled(kb)), products(kb)
        for new in (
            Rule("new", random_condition(rng, kb.variables, 2)),
            random_table(rng, "new", kb.variables),
        ):
            premises = explainer.entailment(flat_constraint(new, kb.variables))
            assert (premises is not None) == all(obeys(new, kb.variables, product) for product in valid)
            if premises is not None:
                entailed += 1
                assert all(obeys(new, kb.variables, product) for product in products(kb, premises))
    assert entailed > 20
