from decimal import Decimal

import pytest

from engine.base.errors import InputError
from engine.formats.toml.reading import parse_toml
from engine.formats.toml.sections import toml_sections
from engine.formats.toml.writing import toml_text
from engine.knowledge.knowledge_base import KnowledgeBase, Product
from engine.knowledge.rules import Table
from engine.knowledge.variables import ON_REQUEST, Details, Kind, Variable
from tests.engine.formats.samples import SAMPLES, TOML, writable_cases
from tests.random_products import products


def line_of(text, part):
    return text.count("\n", 0, text.index(part)) + 1


def test_the_saved_sample_of_format_1_still_opens():
    kb = parse_toml(TOML)
    stainless = Details("Stainless steel", Decimal("0.10"), "007", {"weight": 3}, ("V2A",))
    assert kb.variables["material"].details == {"stainless": stainless, "titanium": Details(price=ON_REQUEST)}
    assert kb.variables["length"].values == ("1", "1.5", "2", "2.5", "3")
    assert (kb.variables["power"].kind, kb.variables["power"].values) == (
        Kind.NUMBERS,
        ("0.75", "1.1", "n/a"),
    )
    assert list(kb.tables["drives"].rows())[2] == (("2", "2.5", "3"), ("1.1",), None)
    assert not kb.tables["optics"].allowed
    assert kb.rules["light"].line == line_of(TOML, "[rules.light]")
    assert not kb.cases["heavy"].possible


def test_a_file_in_the_written_layout_is_written_back_letter_for_letter():
    assert toml_text(parse_toml(TOML)) == TOML


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_converts_without_loss(load, name):
    kb = load(name, SAMPLES[name])
    assert parse_toml(toml_text(kb)) == kb


def test_random_knowledge_bases_keep_their_products():
    for kb in writable_cases(150):
        assert products_of(parse_toml(toml_text(kb))) == products_of(kb)


def products_of(kb):
    return {frozenset(product.items()) for product in products(kb)}


def test_awkward_names_survive():
    values = (
        "n/a",
        "007",
        "1,7",
        "a, b",
        "*",
        " x",
        '17"',
        '"q"',
        "a|b",
        "''''",
        "é\\",
        "\n\x7f",
        "1..2",
        "😀\t",
    )
    variables = {name: Variable(name, Kind.CHOICE, values, help=name) for name in ("a.b", 'it\'s "x"', "[c]")}
    rows = [[(value,), None, values] for value in values]
    kb = KnowledgeBase(
        variables, tables={"t\n": Table.of("t\n", list(variables), rows)}, product=Product("\x00")
    )
    assert parse_toml(toml_text(kb)) == kb


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('label = "Material"', 'lable = "Material"', 'Did you mean "label"?'),
        ("length >= 2.5", "lenght >= 2.5", 'rule "light": there is no variable "lenght". Did you mean'),
        ("2..3   | 1.1 ", "2..3   | 1.2 ", '"1.2" is not a value of "power"'),
        ("titanium | yes", "titanium", "this row has 1 cell, but the table has 2 columns"),
        ('owner = "guarded"', 'owner = "length"', "is not a yes/no variable"),
        ('parent = "frame"', 'parent = "frames"', 'Did you mean "frame"?'),
        ("most = 1", "most = 0", '"most" is less than "least"'),
        ("price = -15", 'price = "-15"', '"price" must be a number'),
        ("price = -15", "price = nan", "not a finite number"),
        ("price = -15", "price = 1e999", "digits in a number"),
        ("basic = true", "basic = 1", "must be true or false"),
        ("basic = true", "basic = yes", "not valid TOML"),
        ("step = 0.5", "step = 0", "steps greater than 0"),
        ("step = 0.5", "step = 0.000001", "Kitwright's limit"),
        ('unit = "kW"', "price = 5", "only a yes/no variable"),
        ('"length > 1"', '"length > "', "the rule ends"),
        ("[tables.optics]", "[tables.light]", "a rule has the same id"),
        ("[rules.light]", '[rules."group:x"]', "are kept for the rules"),
        ("[rules.light]", "[rule.light]", 'Did you mean "rules"?'),
        ("[tables.optics]", "[tables.drives] ", "there are two sections [tables.drives]"),
        ('power = "1.1" }', 'power = "2" }', 'test "long"'),
        ('history = "orders.csv"', "history = '\\\\server\\orders.csv'", "a path on this computer"),
        ("format = 1", "format = 2", "newer Kitwright"),
    ],
)
def test_a_fault_is_named_with_its_line(old, new, words):
    text = TOML.replace(old, new)
    with pytest.raises(InputError) as caught:
        parse_toml(text)
    assert words in str(caught.value)
    assert caught.value.line == line_of(TOML, old)


def test_a_fault_in_a_list_of_values_points_at_its_own_line():
    with pytest.raises(InputError, match='in the value "titanium"') as caught:
        parse_toml(TOML.replace('price = "on request"', 'prize = "on request"'))
    assert caught.value.line == line_of(TOML, '"titanium", price')


@pytest.mark.parametrize(
    "change",
    [('parent = "frame"', 'parent = "guards"'), ('parent = "frame"\nowner = "guarded"', 'owner = "mesh"')],
)
def test_a_group_cannot_lie_inside_itself(change):
    with pytest.raises(InputError, match='"guards" lies inside itself'):
        parse_toml(TOML.replace(*change))


def test_all_faults_are_collected_and_the_rest_is_kept():
    text = TOML.replace('unit = "kW"', 'units = "kW"').replace("sum(weight)", "sum(wieght)")
    text = text.replace('label = "Frame"', "label = 3")
    problems = []
    kb = parse_toml(text, problems=problems)
    places = ['variable "power"', 'group "frame"', 'rule "light"', 'table "drives"', 'test "long"']
    assert [problem.place for problem in problems] == places
    assert "which has a fault of its own" in problems[3].cause
    assert (list(kb.tables), list(kb.cases)) == (["optics"], ["heavy"])
    assert kb.constraints
    assert kb.groups["guards"].parent == kb.variables["length"].group == ""


def test_sections_are_found_in_invalid_text_but_not_inside_strings():
    text = "[rules.a]\ntext = '''\n[rules.b]\n# no'''\n# about c\n[ variables . \"c d\" ]\nx = \"open\n"
    text += '[variables."c d".range]\n= ='
    first, second = toml_sections(text)
    assert (first.id, first.line, second.kind, second.id, second.line) == ("a", 1, "variables", "c d", 6)
    assert text[first.end : second.start] == "# about c\n"
    assert second.end == len(text)
