from decimal import Decimal
from itertools import combinations

import pytest

import kitwright as kw
from engine.configuring.completing import OverBudget
from engine.pricing.bill import bill
from tests.random_products import having, products, random_choices, satisfiable_cases


def configured(kb, choices):
    configurator = kw.Configurator(kb)
    configurator.apply(choices)
    return configurator


def ruled_out(kb, valid, choices):
    """Values of unchosen variables that no product has together with the choices."""
    pairs = ((v.id, value) for v in kb.variables.values() if v.id not in choices for value in v.values)
    return [pair for pair in pairs if not having(valid, choices | dict([pair]))]


def less(choices, *names):
    return {name: value for name, value in choices.items() if name not in names}


def cost(kb, product):
    price = bill(kb, product).price
    return len(price.on_request), price.amount


def test_any_run_of_choices_retractions_undos_and_redos_allows_what_enumeration_does():
    for rng, kb, valid in satisfiable_cases(40):
        configurator, past, now = kw.Configurator(kb), [{}], 0
        for _ in range(25):
            variable = rng.choice(list(kb.variables.values()))
            value, move = rng.choice(variable.values), rng.choice("ccccruud")
            after = less(past[now], variable.id) | ({variable.id: value} if move == "c" else {})
            if move in "ud":
                configurator.undo() if move == "u" else configurator.redo()
                now = max(now - 1, 0) if move == "u" else min(now + 1, len(past) - 1)
            elif having(valid, after):
                configurator.choose(variable.id, value) if move == "c" else configurator.retract(variable.id)
                if after != past[now]:
                    past[now + 1 :], now = [after], now + 1
            else:
                with pytest.raises(kw.Conflict):
                    configurator.choose(variable.id, value)
            assert list(configurator.choices.items()) == list(past[now].items())
            left = having(valid, past[now])
            assert configurator.allowed() == {
                v.id: tuple(value for value in v.values if having(left, {v.id: value}))
                for v in kb.variables.values()
            }


def test_explanations_are_valid_and_minimal():
    for rng, kb, valid in satisfiable_cases(40):
        choices = random_choices(rng, valid)
        configurator = configured(kb, choices)
        for name, value in ruled_out(kb, valid, choices)[:3]:
            found = configurator.why_not(name, value)
            asked, obeying = {**found.choices, name: value}, products(kb, found.rules)
            assert not having(obeying, asked)
            assert all(having(obeying, less(asked, chosen)) for chosen in found.choices)
            for rule in found.rules:
                assert having(products(kb, [other for other in found.rules if other is not rule]), asked)


def test_a_forced_value_follows_from_its_explanation():
    for rng, kb, valid in satisfiable_cases(40):
        configurator = configured(kb, random_choices(rng, valid))
        settled = configurator.settled()
        for name in less(dict(kb.variables), *configurator.choices):
            found = configurator.why(name)
            assert (found is None) == (name not in settled)
            if found:
                assert {p[name] for p in having(products(kb, found.rules), found.choices)} == {settled[name]}


@pytest.mark.usefixtures("thresholds")
def test_repairs_are_the_smallest_minimal_ones_and_one_undo_takes_one_back():
    repaired = 0
    for rng, kb, valid in satisfiable_cases(120):
        choices = random_choices(rng, valid, 5)
        configurator = configured(kb, choices)
        for name, value in ruled_out(kb, valid, choices)[:3]:
            subsets = (set(c) for size in range(len(choices) + 1) for c in combinations(choices, size))
            enough = [s for s in subsets if having(valid, less(choices, *s) | {name: value})]
            expected = [s for s in enough if not any(other < s for other in enough)]
            found = configurator.repairs(name, value)
            assert [len(repair.changes) for repair in found] == [len(s) for s in expected[:5]]
            for repair in found:
                repaired += 1
                assert set(repair.changes) in expected
                assert having(valid, {**choices, **repair.changes, name: value})
                before = configurator.price()
                configurator.repair(repair)
                assert configurator.price() - before == repair.price_difference
                configurator.undo()
                assert configurator.choices == choices
    assert repaired > 40


@pytest.mark.usefixtures("thresholds")
@pytest.mark.parametrize("long", [False, True])
def test_cheapest_equals_brute_force_with_discounts_and_prices_on_request(long):
    for rng, kb, valid in satisfiable_cases(80, long):
        choices = random_choices(rng, valid, 2)
        product = configured(kb, choices).complete("cheapest")
        assert product in having(valid, choices)
        assert cost(kb, product) == min(cost(kb, other) for other in having(valid, choices))


def test_a_budget_is_kept_or_refused_with_the_least_price():
    for rng, kb, valid in satisfiable_cases(40):
        configurator = kw.Configurator(kb)
        least = min(cost(kb, product) for product in valid)[1]
        budget = least + rng.choice([0, 6, 100])
        product = configurator.complete("likely", budget)
        assert product in valid
        assert bill(kb, product).price.amount <= budget
        with pytest.raises(OverBudget) as refusal:
            configurator.complete("likely", least - Decimal("0.01"))
        assert refusal.value.least == least


def test_a_refused_choice_changes_nothing_and_says_why_in_the_modellers_words():
    car = kw.load_knowledge_base("car")
    configurator = configured(car, {"type": "combi"})
    with pytest.raises(kw.Conflict) as refusal:
        configurator.choose("skibag", "no")
    assert configurator.choices == {"type": "combi"}
    assert car.rules["c5"].text in str(refusal.value)


def test_fitting_takes_what_fits_in_one_step_and_explains_the_rest():
    configurator = kw.Configurator(kw.load_knowledge_base("car"))
    refused = configurator.fit({"type": "combi", "skibag": "no", "pdc": "yes"})
    assert configurator.choices == {"type": "combi", "pdc": "yes"}
    assert refused["skibag"].explanation.choices == {"type": "combi"}
    configurator.undo()
    assert not configurator.choices


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("typ", "city", 'Did you mean "type"'),
        ("type", "limbo", 'Did you mean "limo"'),
        ("fuel", 1.7, "as text"),
    ],
)
def test_an_unknown_name_is_bad_input(variable, value, message):
    with pytest.raises(kw.InputError, match=message):
        kw.Configurator(kw.load_knowledge_base("car")).choose(variable, value)
