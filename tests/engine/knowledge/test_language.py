import itertools
import random
from contextlib import suppress

import pytest

from engine.formats.toml.reading import parse_toml
from engine.knowledge.language.printing import source
from engine.knowledge.language.resolving import parse_condition
from engine.knowledge.language.scope import Scope
from engine.knowledge.language.tokens import RuleError
from engine.knowledge.matching import Matcher
from tests.plain_meaning import holds
from tests.random_products import random_condition, random_knowledge_base

KB = parse_toml("""
format = 1
[variables.type]
values = [
    "city", "4x4", "OR", "a b", "pdc", "007",
    { id = "limo", label = "Saloon", numbers = { weight = 0.1 } },
]
[variables.pdc]
type = "yes/no"
former = ["parking aid"]
numbers = { weight = 0.2 }
[variables."Roof load"]
values = [-1.5, 2, 2.5, 1250]
unit = "kg"
applies_if = "pdc"
""")
SCOPE = Scope(KB.variables)
LIMO = {"type": "limo", "pdc": "yes", "Roof load": "2.5"}
BARE = {"type": "OR", "pdc": "no", "Roof load": "n/a"}


@pytest.mark.parametrize(
    ("text", "for_limo", "for_bare"),
    [
        ("sum(weight) = 0.3", True, False),
        ("pdc or pdc and false", True, False),
        ("not type = limo", False, True),
        ("false -> pdc -> false", True, True),
        ("pdc <-> type not in {city, 4x4, OR}", True, True),
        ("type = OR OR limo = type", True, True),
        ('1 < "Roof load" <= 2.5', True, False),
        ('"Roof load" = 2.50', True, False),
        ('"Roof load" != -1.5', True, True),
        ('"Roof load" = n/a', False, True),
        ('"Roof load" < 9 or "Roof load" >= 9', True, False),
        ('"Roof load" + 1 = 1', False, True),
        ('"Roof load" * 2 < 9', True, False),
        ("10 - 2 - 3 = 5 and 12 / 2 / 3 = 2 and 2 + 3 * -2 = -4", True, True),
        ("1 / 3 * 3 = 1", True, True),
        ("1 / type.weight > 0", True, False),
        ("count(pdc, type = limo, true) + pdc = 4", True, False),
    ],
)
def test_rules_mean_what_the_manual_says(text, for_limo, for_bare):
    condition = parse_condition(text, SCOPE)
    assert [holds(condition, KB.variables, product) for product in (LIMO, BARE)] == [for_limo, for_bare]


@pytest.mark.parametrize(
    ("text", "marked", "message"),
    [
        ("pdc -> typ = city", "typ", 'Did you mean "type"'),
        ("type = cty", "cty", 'Did you mean "city"'),
        ("type and pdc", "type", "not a yes/no variable"),
        ("type > 3", "type", "not numbers"),
        ("type = pdc", "pdc", "both a value"),
        ("type.wieght > 0", "wieght", 'Did you mean "weight"'),
        ("pdc & pdc", "&", 'Write "and"'),
        ('"Roof load" > 1,5', ",", "decimals with a point"),
        ("(pdc", "pdc", 'ends where "\\)"'),
        ("1 + 1", "1 + 1", "where a condition should"),
        ("__import__(1)", "__import__", "no function"),
    ],
)
def test_a_fault_is_marked_where_it_stands(text, marked, message):
    with pytest.raises(RuleError, match=message) as fault:
        parse_condition(text, SCOPE)
    assert text[fault.value.start : fault.value.end] == marked


@pytest.mark.parametrize("piece", ["(", "not ", "pdc -> ", "pdc <-> ", "1 * ", "- "])
def test_nesting_past_the_limit_is_refused(piece):
    with pytest.raises(RuleError, match="limit"):
        parse_condition(piece * 5000 + "pdc", SCOPE)


def test_printed_rules_parse_to_the_same_meaning():
    for seed in range(400):
        variables = random_knowledge_base(seed).variables
        condition = random_condition(random.Random(seed), variables, 3)
        again = parse_condition(source(condition, variables), Scope(variables))
        for values in itertools.islice(itertools.product(*(v.values for v in variables.values())), 0, 200, 7):
            product = dict(zip(variables, values, strict=True))
            assert holds(again, variables, product) == holds(condition, variables, product), seed


def test_random_text_is_a_rule_or_a_rule_error():
    words = ["type", "pdc", '"Roof load"', "limo", "n/a", "1", "2.5", "weight", "true", "sum", "count", "`"]
    words += ["and", "not", "in", "->", "<->", "=", "!=", "<", *"+-*/(){},.", '"\\q"', "`pdc`", "٣"]
    rng, rules = random.Random(1), 0
    for _ in range(20_000):
        with suppress(RuleError):
            condition = parse_condition(" ".join(rng.choices(words, k=rng.randint(0, 7))), SCOPE)
            rules += holds(condition, KB.variables, BARE) in (True, False)
    assert rules > 100


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (("TYPE", "saloon"), ("type", "limo")),
        (("Parking  Aid", "TRUE"), ("pdc", "yes")),
        (("roof_load", "2,50"), ("Roof load", "2.5")),
        (("Roof load (kg)", "1,250 kg"), ("Roof load", "1250")),
        (("Roof load", "N/A"), ("Roof load", "n/a")),
    ],
)
def test_other_spellings_find_their_value(typed, meant):
    assert Matcher(KB).choice(*typed) == meant


def test_a_code_is_not_a_number():
    assert Matcher(KB).find_value("type", "7") is None
