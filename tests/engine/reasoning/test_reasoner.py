import random
import signal
import subprocess
import sys
import time
from decimal import Decimal

import numpy as np
import pytest

from engine.base import limits
from engine.base.errors import InputError
from engine.base.progress import Cancelled, Progress
from engine.compiling.compiler import compiled
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.language.resolving import parse_condition
from engine.knowledge.language.scope import Scope
from engine.knowledge.rules import Rule
from engine.knowledge.variables import Details, Kind, Range, Variable
from engine.reasoning.reasoner import Reasoner
from engine.reasoning.solver import Solver
from tests.random_products import having, products, random_choices, random_knowledge_base, satisfiable_cases


def pairs(kb, mask):
    return {kb.layout.pair(position) for position in np.flatnonzero(mask)}


def with_rules(variables, *texts):
    variables = {variable.id: variable for variable in variables}
    rules = {f"r{i}": Rule(f"r{i}", parse_condition(text, Scope(variables))) for i, text in enumerate(texts)}
    return KnowledgeBase(variables, rules)


def length(name, most):
    span = Range(Decimal(1), Decimal(most))
    return Variable(name, Kind.RANGE, span.values(), range=span)


@pytest.mark.usefixtures("thresholds")
@pytest.mark.parametrize("long", [False, True])
def test_allowed_values_are_those_of_the_enumerated_products(long):
    for seed in range(200):
        kb, rng = random_knowledge_base(seed, long), random.Random(seed)
        valid = products(kb)
        if not valid:
            with pytest.raises(InputError, match="no valid product"):
                Reasoner(compiled(kb))
            continue
        subject = Reasoner(compiled(kb))
        for _ in range(6):
            choices = random_choices(rng, valid, 2) | random_choices(rng, valid, 2)
            expected = {pair for product in having(valid, choices) for pair in product.items()}
            assert pairs(kb, subject.allowed(choices)) == expected, (seed, choices)
            assert subject.satisfiable(choices) == bool(expected)


@pytest.mark.usefixtures("thresholds")
def test_alternatives_are_what_retracting_would_allow():
    for rng, kb, valid in satisfiable_cases(60):
        choices, name = random_choices(rng, valid), rng.choice(list(kb.variables))
        others = {other: value for other, value in choices.items() if other != name}
        expected = {(name, product[name]) for product in having(valid, others)}
        assert pairs(kb, Reasoner(compiled(kb)).alternatives(choices, [name])) == expected


@pytest.mark.usefixtures("thresholds")
@pytest.mark.parametrize("long", [False, True])
def test_preferring_takes_each_ranked_value_that_still_fits(long):
    for rng, kb, valid in satisfiable_cases(80, long):
        choices = random_choices(rng, valid, 2)
        ranking = rng.sample(range(len(kb.layout)), len(kb.layout))
        left = having(valid, choices)
        for position in ranking:
            left = having(left, dict([kb.layout.pair(position)])) or left
        assert [kb.layout.named(Reasoner(compiled(kb)).prefer(choices, np.array(ranking)))] == left


def test_samples_are_valid_and_vary():
    for rng, kb, valid in satisfiable_cases(30):
        subject, generator = Reasoner(compiled(kb)), np.random.default_rng(1)
        choices = random_choices(rng, valid, 2)
        assert kb.layout.named(subject.sample(generator, choices)) in having(valid, choices)
        assert len({tuple(subject.sample(generator)) for _ in range(20)}) > 1


def test_a_long_range_needs_only_the_literals_that_rules_tell_apart():
    weights = {
        name: Details(numbers={"density": Decimal(d)}) for name, d in (("oak", "0.7"), ("steel", "7.8"))
    }
    material = Variable("material", Kind.CHOICE, tuple(weights), weights)
    subject = Reasoner(
        compiled(with_rules([length("length", 5000), material], "length * material.density <= 3000"))
    )
    allowed = subject.allowed({"material": "steel"})[subject.layout.span("length")]
    assert allowed.tolist() == [n * 78 <= 30000 for n in range(1, 5001)]
    assert sum(each.formula.top for each in subject.parts) < 20


def test_two_long_ranges_bound_each_other():
    kb = with_rules([length("a", 2000), length("b", 2000)], "a + 2 * b <= 3001", "a > b")
    allowed = pairs(kb, Reasoner(compiled(kb)).allowed({"b": "900"}))
    assert allowed == {("b", "900"), *(("a", str(n)) for n in range(901, 1202))}


def test_a_rule_may_have_tens_of_thousands_of_operands():
    names = [f"f{i}" for i in range(3000)]
    kb = with_rules(map(Variable, names), " or ".join(names * 7), f"count({', '.join(names[:1500])}) < 1")
    assert not Reasoner(compiled(kb)).satisfiable(dict.fromkeys(names[1500:], "no"))


def test_too_large_a_calculation_is_refused_with_its_rule(monkeypatch):
    monkeypatch.setattr(limits, "ARITHMETIC_EXPANSION", 1000)
    kb = with_rules([length(name, 1000) for name in "abcd"], "(a + b) * (c + d) < 9000")
    with pytest.raises(InputError, match=r'rule "r0".*limit'):
        Reasoner(compiled(kb))


def test_a_hard_model_can_be_cancelled():
    holes = tuple(map(str, range(13)))
    pigeons = {f"p{i}": Variable(f"p{i}", Kind.CHOICE, holes) for i in range(14)}
    apart = x.And(tuple(x.Not(x.Same(a, b)) for a in pigeons for b in pigeons if a < b))

    class Impatient(Progress):
        checks = 0

        def check(self):
            self.checks += 1
            if self.checks > 4:
                raise Cancelled

    with pytest.raises(Cancelled):
        Reasoner(compiled(KnowledgeBase(pigeons, {"apart": Rule("apart", apart)})), Impatient())


@pytest.mark.usefixtures("thresholds")
def test_equations_between_long_ranges_allow_what_enumeration_finds():
    sides = ["a + b", "k * a", "a + 3 * k", "a * b / 4", "(a - k) / 2", "50 - a", "a * a", "b + k * a - 7"]
    extras = ["a <= 9 * k", "a != b", "k = 2 -> t > 20", "a + b = 8", "t * k < 70 or b = 1"]
    for seed in range(16):
        rng = random.Random(seed)
        equation = rng.choice(["t = {}", "t = {}", "k != 3 -> t = {}"]).format(rng.choice(sides))
        variables = [length("a", 42), length("t", 45), length("b", 5), length("k", 3)]
        kb = with_rules(variables, equation, rng.choice(extras))
        subject, valid = Reasoner(compiled(kb)), products(kb)
        for _ in range(4):
            choices = random_choices(rng, valid, 2)
            expected = {pair for product in having(valid, choices) for pair in product.items()}
            assert pairs(kb, subject.allowed(choices)) == expected, (seed, choices)


def test_a_range_that_follows_another_needs_few_solver_calls(monkeypatch):
    calls, solve = [], Solver.solve
    monkeypatch.setattr(Solver, "solve", lambda *arguments: calls.append(1) or solve(*arguments))
    kb = with_rules([length("a", 1000), length("t", 3000), length("k", 3)], "t = k * a")
    allowed = Reasoner(compiled(kb)).allowed({"k": "3"})[kb.layout.span("t")]
    assert allowed.tolist() == [n % 3 == 0 for n in range(1, 3001)]
    assert len(calls) < 30


def test_ctrl_c_during_solver_calls_is_a_keyboard_interrupt():
    program = (
        "import os, signal, threading\n"
        "from engine.reasoning.solver import Solver\n"
        "solver = Solver([[-n, n + 1] for n in range(2, 200_000)], 200_000)\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "print(flush=True)\n"
        "while True: solver.implied([2])"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        time.sleep(0.003)
        child.send_signal(signal.SIGINT)
        assert child.stderr.read().decode().splitlines()[-1] == "KeyboardInterrupt"
