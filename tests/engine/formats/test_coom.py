import pytest

import kitwright as kw
from engine.formats.coom.reading import parse_coom
from tests.assemblies import count_products

TYPES = """
enumeration Tone { Red Green Blue }
enumeration Pot {
    attribute num/l litres
    attribute glaze
    Small = (2, Matt)  Large = (5, Gloss)
}
"""

GARDEN = f"""// A synthetic garden. /* not a comment's start */
product {{ 1..* Bed beds; Tone fence; num /l 0-12 water }}
structure Bed {{ 0..2 Pot pots  Tone edge }}
/* Rules /* nested */ follow. */
behavior {{
    imply water = sum(beds.pots.litres)
    default fence = Green
    minimize count(beds)
}}
behavior Bed {{
    explanation "A large pot needs an edge like the fence."
    condition pots = Large
    require edge = root.fence
    combinations (pots.glaze edge)
    forbid (Matt (Red, Blue))
}}
{TYPES}"""


def products(features, behaviour=""):
    return count_products(
        kw.Configurator(parse_coom(f"product {{ {features} }} behavior {{ {behaviour} }} {TYPES}"))
    )


@pytest.mark.parametrize(
    ("features", "behaviour", "count"),
    [
        ("0..2 Tone t", "", 1 + 3 + 9),
        ("2x Tone t", "require t != Red", 4),
        ("2 Tone t", "require t = t", 3),
        ("3 Tone t", "require t[0] != t[2]", 18),
        ("0..1 Tone t Bool b", "require t = Red || b", 2 + 2 + 2),
        ("0..1 Bool b", "require !b", 2),
        ("2 Pot p Bool b", "condition p = Large require b = true", 2 + 3),
        ("num 0-9 n 0..1 Pot p", "require n = p.litres + 1", 3),
        ("num 0-9 n 0..1 Pot p", "require n = p.litres * 2", 10 + 1),
        ("num 0-20 n", "require n = 9 - 3 - 2 && 1 < n < 5", 1),
        ("num 0-9 n num 0-9 m", "imply n == m ^ 2 / 4", 4),
        ("num .# 0.5-1.0 n num -2-2 m", "require m < -1", 6),
        ("0..2 Pot p", "require min(p.litres) > 2", 3),
        ("0..2 Pot p 0..1 Pot q", "require count(p, q) = 2", 4 + 4),
        ("0..3 Tone t", "require count(t[1]) = 0", 1 + 3),
        ("1..2 Tone t", "require count(t) + count(t[0]) = 3", 9),
        ("Pot p Pot q", "require p.glaze != q.glaze", 2),
        ("0..1 Tone t Pot p", "combinations (t p) allow (Red -*-) allow ((Green, Blue) Small)", 2 + 2 + 2),
        ("0..1 Tone t Pot p", "combinations (t p) forbid (-*- Small)", 2 + 3),
        ("Tone t Pot p", "condition p = Large combinations (t) allow (Red)", 3 + 1),
        ("Tone t Tone u", "condition t = Red { require u != Red require u != Blue }", 1 + 6),
    ],
)
def test_statements_mean_what_they_say(features, behaviour, count):
    assert products(features, behaviour) == count


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("require tone = Red", '"tone" leads nowhere'),
        ("require t.hue = Red", '"t.hue" leads nowhere'),
        ("require t = red", "neither an option nor a path"),
        ("require t < Green", "only numbers can be ordered"),
        ("require t[1] = Red", "0 to 0"),
        ("require t", "a value stands where a condition should"),
        ("condition t = Red default t = Blue", "without a condition"),
        ("readonly t", 'not "readonly"'),
        ("require pow(t)", 'no function "pow"'),
        ("condition t = Red", 'not "}"'),
    ],
)
def test_what_cannot_be_read_is_refused_by_its_line(statement, message):
    with pytest.raises(kw.InputError, match=message) as caught:
        parse_coom(f"product {{ Tone t }}\nbehavior {{\n{statement} }}\n{TYPES}")
    assert caught.value.line == 3


def test_an_unbounded_feature_gets_a_bound_that_is_told_and_can_be_set(tmp_path):
    (path := tmp_path / "garden.coom").write_text(GARDEN)
    kb = kw.load_knowledge_base(path, bound=5)
    assert kb.variables["beds"].values == ("1", "2", "3", "4", "5")
    assert kb.notes == (
        'Line 2 sets no upper bound for "beds", so it has at most 5.',
        'Line 8 says "minimize", which changes no choice here.',
    )
    c = kw.Configurator(kb)
    assert c.allowed()["water"] == ("0", "2", "4", "5", "6", "7", "8", "9", "10", "11", "12")
    assert c.suggest()["fence"].value == "Green"
    c.apply({"fence": "Red", "beds[2].pots[1].value": "Large"})
    with pytest.raises(kw.Conflict, match="Bed 2: A large pot needs"):
        c.choose("beds[2].edge", "Blue")


def test_as_toml_it_has_the_same_products(tmp_path):
    kw.save_knowledge_base(kb := parse_coom(GARDEN, bound=1), tmp_path / "garden.toml")
    again = kw.load_knowledge_base(tmp_path / "garden.toml")
    assert count_products(kw.Configurator(again)) == count_products(kw.Configurator(kb)) > 10


def test_structures_in_a_circle_and_too_many_instances_are_refused():
    with pytest.raises(kw.InputError, match="A → B → A"):
        parse_coom("product { A a } structure A { 0..1 B b } structure B { A a }")
    with pytest.raises(kw.InputError, match="10,000 instances"):
        parse_coom("product { 900 A a } structure A { 900 B b } structure B { Bool x }")


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_any_line_end_ends_a_comment(line_end):
    assert parse_coom(GARDEN.replace("\n", line_end)) == parse_coom(GARDEN)


def test_counting_inside_an_instance_counts_only_there():
    text = "product { 0..2 Bed beds } structure Bed { Tone edge } behavior Bed { require count(edge) = 1 }"
    text += TYPES
    assert count_products(kw.Configurator(parse_coom(text))) == 1 + 3 + 9
