from decimal import Decimal

import pytest

from engine.knowledge.variables import ON_REQUEST
from tests.engine.formats.samples import UVL, selections, sets

PAIR = "features\n\tR {abstract}\n\t\toptional\n\t\t\tA {Price 10}\n\t\t\tB {price 20}\n"


def test_the_tree_and_its_constraints_give_the_right_products(load):
    large = "Größe,17.5 inch"
    assert selections(load("a.uvl", UVL)) == sets(
        "Größe,Small", large, f"{large},Printer,Receipts", f"{large},Printer,Receipts,Labels"
    )


def test_no_attribute_is_lost(load):
    kb = load("a.uvl", UVL)
    prices = {name: variable.about("yes").price for name, variable in kb.variables.items()}
    assert prices["17.5 inch"] == Decimal("25.5")
    assert (prices["Printer"], prices["Labels"]) == (None, ON_REQUEST)
    assert kb.variables["17.5 inch"].help == "finish: matt // black"
    assert kb.variables["Tickets"].help == "tags: [a, 2]"
    assert kb.variables["Tickets"].about("yes").numbers == {"size.width": 80}
    assert (kb.product.name, kb.product.currency) == ("Kiosk", "€")


@pytest.mark.parametrize(
    ("constraint", "expected"),
    [
        ("A.price + B.Price < 25", ["", "A", "B"]),
        ("sum(PRICE) < 25", ["", "A", "B"]),
        ("sum(price, B) == 0", ["", "A"]),
        ("avg(price) >= 15", ["B", "A,B"]),
        ("B.price - A.price - 5 * 2 == -(0)", ["A,B"]),
        ("B.price / A.price != 2", ["A"]),
        ("!A & B | A & !B", ["A", "B"]),
        ("A => B => A", ["A", "A,B"]),
        ("A | B <=> !A", ["B"]),
        ("!A.price > 5 & B", ["B"]),
    ],
)
def test_what_constraints_mean(load, constraint, expected):
    assert selections(load("a.uvl", f"{PAIR}constraints\n\t{constraint}")) == sets(*expected)


def test_long_chains_may_be_bracketed_either_way(load):
    text = f"{PAIR}constraints\n\t{'(' * 5000}A{' | B)' * 5000}\n\t{'(A & ' * 5000}B{')' * 5000}"
    assert [len(rule.expression.operands) for rule in load("a.uvl", text).rules.values()] == [5001, 5001]


@pytest.mark.parametrize(
    ("more", "line", "words"),
    [
        ("\t\t\tA", 6, '"A" is already defined in line 4'),
        ("\t\t\tInteger kV", 6, '"kV" is an unbounded integer'),
        ("\t\t\tInteger C cardinality [1..3]", 6, 'cardinality of "C"'),
        ("\t\t\t12B", 6, '"12B"'),
        ("\t\t\t\tC", 6, "Features stand in a group"),
        ("\t\t  C", 6, "indentation"),
        ("\t\tor", 6, "no feature stands under"),
        ("\tS", 6, "second root"),
        ("\t\t[3..2]\n\t\t\tC", 6, "runs downwards"),
        ("\t\t\tC {price 1, Price 2}", 6, "twice"),
        ("\t\t\tC {price 'cheap'}", 6, "not a number"),
        ("\t\t\tC {price 1,\n", 6, "never closed"),
        ("/* open", 6, "never closed"),
        ("constraint\n\tA", 6, 'Did you mean "constraints"?'),
        ("constraints\n\tA => Bb", 7, 'no feature "Bb". Did you mean "B"?'),
        ("constraints\n\tA =>", 7, "the line ends"),
        ("constraints\n\tA B", 7, "expected an operator"),
        ("constraints\n\tA + 1 > 0", 7, '"A" stands where a number should'),
        ("constraints\n\tA.weight > 0", 7, 'no numeric attribute "weight"'),
        ("constraints\n\tfloor(A.price) > 0", 7, '"floor" is not supported'),
        ("constraints\n\tA.price == 'x'", 7, "comparing text"),
    ],
)
def test_refusals_give_name_and_line(refusal, more, line, words):
    error = refusal("a.uvl", PAIR + more)
    assert words in str(error)
    assert error.line == line


def importing(path, child="m.R"):
    return f"imports\n\t{path} as m\nfeatures\n\tR {{abstract}}\n\t\toptional\n\t\t\t{child}\n"


def test_an_import_brings_its_features_and_constraints(load):
    load("parts/pair.uvl", f"{PAIR}constraints\n\tsum(price) < 25")
    text = importing("parts.pair") + "\t\t\tC {price 100}\nconstraints\n\tC <=> m.A.price > 0"
    assert selections(load("top.uvl", text)) == sets("", "m.A,C", "m.B")


def test_a_fault_in_an_import_names_that_file(refusal, tmp_path):
    (tmp_path / "pair.uvl").write_text(f"{PAIR}constraints\n\tZ")
    error = refusal("top.uvl", importing("pair"))
    assert (error.file.name, error.line) == ("pair.uvl", 7)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (importing("top"), "in a circle"),
        (importing("other"), "top.uvl imports other.uvl imports top.uvl"),
        (importing("nothing"), "is missing"),
        (importing('"..".outside'), "outside this model's folder"),
        (importing('"../outside"'), "outside this model's folder"),
        (importing("pair", "m.A"), 'Its root is "R"'),
        (importing("pair", "A"), "stands nowhere in the tree"),
    ],
)
def test_faulty_imports_are_refused(load, refusal, tmp_path, text, words):
    load("outside.uvl", PAIR)
    load("model/pair.uvl", PAIR)
    (tmp_path / "model/other.uvl").write_text(importing("top"))
    assert words in str(refusal("model/top.uvl", text))


def test_imports_nest_only_so_deep(refusal, tmp_path):
    for i in range(30):
        (tmp_path / f"m{i}.uvl").write_text(importing(f"m{i + 1}"))
    assert "levels of imports" in str(refusal("top.uvl", importing("m0")))
