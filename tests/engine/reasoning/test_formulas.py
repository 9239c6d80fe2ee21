"""Circuits, boxes, watchdogs and the optimisers against enumeration."""

import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from itertools import product

import pytest

from engine.compiling.compiler import compiled
from engine.configuring.configurator import Configurator
from engine.knowledge.formulas import ChargeFormula
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Rule
from engine.knowledge.variables import Details, Kind, Range, Variable
from engine.pricing.bill import bill
from engine.pricing.formulas import Calculator
from engine.reasoning import circuits, inequalities, linear, reasoner
from tests.plain_meaning import amount, applied, holds
from tests.random_products import NUMBERS, having, random_choices


def ranged(name, least, most, step="1", **more):
    span = Range(Decimal(least), Decimal(most), Decimal(step))
    return Variable(name, Kind.RANGE, span.values(), range=span, **more)


OPTIONAL = Variable("o", Kind.NUMBERS, ("-1.5", "0", "7", "n/a"), condition=x.Is("k"))
VARIABLES = {v.id: v for v in (ranged("a", -4, 9), ranged("b", 0, 6, "0.5"), Variable("k"), OPTIONAL)}
EVERYTHING = [
    dict(zip(VARIABLES, values, strict=True))
    for values in product(*(v.values for v in VARIABLES.values()))
    if (values[2] == "yes") != (values[3] == "n/a")
]


def random_formula(rng, depth):
    def part():
        return random_formula(rng, depth - 1)

    def test():
        return rng.choice([x.Is("k"), x.Compare(rng.choice(list(x.RELATIONS)), part(), part())])

    if not depth:
        return rng.choice([*map(x.Quantity, "aabbo"), x.Number(Decimal(rng.choice(NUMBERS)))])
    return rng.choice(
        [
            lambda: x.Sum((part(),), (part(),)),
            lambda: x.Times(part(), part()),
            lambda: x.Over(part(), part()),
            lambda: x.If(test(), part(), part()),
            lambda: x.Computed("c", part(), test()),
            lambda: x.Apply(rng.choice(["ceil", "floor", "round", "abs"]), (part(),)),
            lambda: x.Apply(rng.choice(["ceil", "floor", "round", "min", "max"]), (part(), part())),
            lambda: x.Pick(tuple(map(Decimal, rng.sample(NUMBERS, 3))), x.Count((test(), test()))),
        ]
    )()


def random_cases(count):
    rng = random.Random(7)
    while count:
        rule = x.Compare(rng.choice(list(x.RELATIONS)), random_formula(rng, 2), random_formula(rng, 1))
        valid = [each for each in EVERYTHING if holds(rule, VARIABLES, each)]
        if 0 < len(valid) < len(EVERYTHING):
            count -= 1
            yield rng, KnowledgeBase(VARIABLES, {"r": Rule("r", rule)}), valid


@pytest.mark.parametrize("by_boxes", [False, True], ids=["circuits", "boxes"])
def test_formulas_allow_what_enumeration_finds(monkeypatch, by_boxes):
    monkeypatch.setattr(circuits, "_MOST_CASES", 1)
    monkeypatch.setattr(reasoner, "_SWEEP_FROM", 5 if by_boxes else 1000)
    for rng, kb, valid in random_cases(60):
        subject = reasoner.Reasoner(compiled(kb))
        for choices in ({}, *(random_choices(rng, valid, 2) for _ in range(3))):
            found = {kb.layout.pair(position) for position in subject.allowed(choices).nonzero()[0]}
            assert found == {pair for each in having(valid, choices) for pair in each.items()}, kb.rules["r"]


def test_the_calculator_agrees_with_the_plain_meaning():
    rng = random.Random(3)
    for _ in range(300):
        formula, values = random_formula(rng, 2), rng.choice(EVERYTHING)
        try:
            expected = amount(formula, VARIABLES, values)
        except ZeroDivisionError:
            expected = None
        found = Calculator(KnowledgeBase(VARIABLES), values).number(formula)
        assert found is None if expected is None else abs(Fraction(found) - expected) < 1e-20


def test_the_cheapest_product_with_charges_is_that_of_enumeration():
    for rng, kb, valid in random_cases(12):
        formula = x.Sum(
            (x.Times(random_formula(rng, 0), x.Quantity("a")), x.Over(x.Quantity("b"), x.Number(Decimal(7))))
        )
        kb = replace(kb, charges={"c": ChargeFormula("c", amount=formula)})
        least = min(applied("round", amount(formula, VARIABLES, each), Fraction(1, 100)) for each in valid)
        cheapest = Configurator(kb).complete("cheapest")
        assert cheapest in valid
        assert bill(kb, cheapest).price.amount == least


def test_long_sums_are_propagated_and_optimised_as_enumeration_does(monkeypatch):
    monkeypatch.setattr(inequalities, "_SPARE_EDGES", -1000)
    monkeypatch.setattr(inequalities, "_LONG_SUM", 2)
    monkeypatch.setattr(linear, "_LONG", 6)
    rng = random.Random(5)
    for _ in range(12):
        variables = {
            f"o{i}": Variable(
                f"o{i}",
                details={
                    "yes": Details(
                        price=Decimal(rng.randint(1, 900)), numbers={"kg": Decimal(rng.randint(-40, 99))}
                    )
                },
            )
            for i in range(6)
        } | {"n": ranged("n", 0, 24, "3", price_per_unit=Decimal("7.5"))}
        total = x.Sum((x.Total("kg", tuple(variables)[:-1]), x.Quantity("n")))
        sums = x.Compare(rng.choice(["<", "<=", ">", ">="]), total, x.Number(Decimal(rng.randint(5, 20))))
        rule = x.And((x.Implies(x.Is("o0"), x.Compare(">", x.Quantity("n"), x.ONE)), sums))
        kb = KnowledgeBase(variables, {"r": Rule("r", rule)})
        everything = (dict(zip(variables, v, strict=True)) for v in product(*kb.layout.domains.values()))
        valid = [each for each in everything if holds(rule, variables, each)]
        subject, choices = Configurator(kb), random_choices(rng, valid, 2)
        subject.apply(choices)
        valid = having(valid, choices)
        assert {(n, v) for n, values in subject.allowed().items() for v in values} == {
            p for e in valid for p in e.items()
        }
        assert bill(kb, subject.complete("cheapest")).price.amount == min(
            bill(kb, e).price.amount for e in valid
        )


def test_a_watchdog_over_many_terms_cuts_exactly_at_its_bound():
    rng = random.Random(1)
    kilos = {f"o{i}": rng.randint(1000, 99_999) for i in range(60)}
    variables = {
        n: Variable(n, details={"yes": Details(numbers={"kg": Decimal(kg)})}) for n, kg in kilos.items()
    }
    taken = rng.sample(list(kilos), 30)
    bound = sum(kilos[name] for name in taken[1:]) + kilos[taken[0]]
    rule = Rule("r", x.Compare("<=", x.Total("kg", tuple(kilos)), x.Number(Decimal(bound))))
    subject = Configurator(KnowledgeBase(variables, {"r": rule}))
    subject.apply(dict.fromkeys(taken[1:], "yes"))
    fitting = {name for name, values in subject.allowed().items() if len(values) == 2}
    assert fitting == {name for name, kg in kilos.items() if name not in taken[1:] and kg <= kilos[taken[0]]}
