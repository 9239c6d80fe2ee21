from decimal import Decimal

import pytest

from engine.knowledge.variables import ON_REQUEST
from tests.engine.formats.samples import DIMACS, FEATUREIDE, SAMPLES, XCSP, selections, sets
from tests.random_products import products


def test_featureide_groups_of_one_force_their_child_and_ignore_mandatory(load):
    assert selections(load("a.xml", FEATUREIDE)) == sets(
        "Hob,Gas", "Hob,Induction", "Hob,Induction,Oven,Grill"
    )


def test_featureide_attributes_and_descriptions_are_kept(load):
    kb = load("a.xml", FEATUREIDE)
    prices = [variable.about("yes").price for variable in kb.variables.values()]
    assert prices == [400, None, Decimal("-20.5"), ON_REQUEST, None, 30]
    assert kb.variables["Induction"].about("yes").numbers == {"Power": 7400}
    assert (kb.product.currency, kb.product.description) == ("€", "Power is in W.")
    assert (kb.variables["Hob"].help, kb.rules["c1"].text) == ("Four zones.", "Gas hobs have no oven.")


def test_featureide_chains_of_any_length_are_read(load):
    chain = f"{'<conj><var>Hob</var>' * 5000}<var>Gas</var>{'</conj>' * 5000}"
    kb = load("a.xml", FEATUREIDE.replace("<constraints>", f"<constraints><rule>{chain}</rule>"))
    assert len(kb.rules["c1"].expression.operands) == 5001


def test_xcsp_supports_and_conflicts(load):
    kb = load("a.xml", XCSP)
    assert kb.variables["a"].values == ("3", "-1", "0", "1")
    found = {(p["a"], p["b"], p["c"]) for p in products(kb)}
    assert found == {("3", "0", "0"), ("3", "0", "1"), ("-1", "1", "0"), ("0", "1", "0")}


def test_dimacs_names_and_clauses(load):
    kb = load("a.cnf", DIMACS)
    assert list(kb.variables) == ["Motor", "Soft start", "Brake", "x4"]
    assert selections(kb) == sets("Motor", "Motor,Brake", "Motor,Soft start,Brake")


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("fide.xml", "<var>Oven</var>", "<var>Ofen</var>", 'Did you mean "Oven"?'),
        ("fide.xml", "<not><var>Oven</var></not>", "<atleast/>", "<atleast> is not supported"),
        ("fide.xml", "<not><var>Oven</var></not>", "", "wrong number of operands"),
        ("fide.xml", 'name="Grill"', 'name="Gas"', '"Gas" is already defined in line 12'),
        ("fide.xml", 'value="7400"', 'value="lots"', '"lots" is not a number'),
        ("fide.xml", 'value="30"', 'value="30" unit="$"', "Use one unit"),
        ("fide.xml", "</alt>", "</or>", "not well-formed"),
        ("xcsp.xml", " 0 1|9 1", " 0 1 9|1", "not a tuple of 2 integers"),
        ("xcsp.xml", " 0 1|9 1", " 0-1|9 1", "not a tuple of 2 integers"),
        ("xcsp.xml", " 0 1|9 1", " 0 1|9 1.5", "not a tuple of 2 integers"),
        ("xcsp.xml", '"conflicts"', '"soft"', '"soft" relation "clashes"'),
        ("xcsp.xml", 'reference="fits"', 'reference="global:allDifferent"', 'constraint "first"'),
        ("xcsp.xml", 'name="second"', 'name=" "', 'has no "name"'),
        ("xcsp.xml", 'scope="b c"', 'scope="b d"', 'no variable "d"'),
        ("xcsp.xml", "<relations>", '<predicates><predicate name="P"/></predicates><relations>', '"P"'),
        ("xcsp.xml", "3 -1..1", "0..999999999999", "Kitwright's limit"),
        ("a.dimacs", "-2 3", "-2 5", '"5" is not among'),
        ("a.dimacs", "-4 2 0", "-4 2", "does not end in 0"),
        ("a.dimacs", " 0 -4 2 0", " 0", "the file holds 2"),
        ("a.dimacs", "3$ Brake", "3 Motor", "names both"),
        ("a.dimacs", "cnf 4", "cnf 4000000000", "Kitwright's limit"),
    ],
)
def test_refusals_give_name_and_line(refusal, name, old, new, words):
    text = SAMPLES[name]
    error = refusal(name, text.replace(old, new))
    assert words in str(error)
    assert error.line == text.count("\n", 0, text.index(old)) + 1


@pytest.mark.parametrize("entity", ['"ha"', 'SYSTEM "other.txt"'])
def test_xml_entities_are_refused(refusal, entity):
    error = refusal("a.xml", f"<!DOCTYPE instance [<!ENTITY e {entity}>]>\n{XCSP.replace('1 1<', '&e;<')}")
    assert "entities are not allowed" in str(error)
