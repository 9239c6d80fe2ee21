from dataclasses import replace
from decimal import Decimal

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver

from engine.base.errors import InputError
from engine.formats.dimacs.reading import parse_dimacs
from engine.formats.dimacs.writing import dimacs_text
from engine.formats.files import load_knowledge_base, save_knowledge_base
from engine.formats.propositions import feature_names
from engine.formats.uvl.writing import uvl_text
from engine.knowledge.knowledge_base import KnowledgeBase
from engine.knowledge.language import expressions as x
from engine.knowledge.rules import Rule
from engine.knowledge.variables import Group, Variable
from tests.engine.formats.samples import FEATUREIDE, UVL, selections, writable_cases
from tests.random_products import products


def expected(kb, spelt=str):
    names = feature_names(kb.variables, spelt)
    return sorted(sorted(names[v][a] for v, a in p.items() if a in names[v]) for p in products(kb))


def models(text, wanted):
    """Every model of a DIMACS text, so that a product counts twice if its auxiliaries are not defined."""
    names = list(parse_dimacs(text).variables)
    with Solver(name="minisat22", bootstrap_with=[[len(names), -len(names)]]) as solver:
        for clause in CNF(from_string=text).clauses if "\n0\n" not in text else [[1], [-1]]:
            solver.add_clause(clause)
        found = ([names[i - 1] for i in model if i > 0] for model in solver.enum_models())
        return sorted(sorted(name for name in model if name in wanted) for model in found)


def features(kb, spelt=str):
    return {name for names in feature_names(kb.variables, spelt).values() for name in names.values()}


def test_dimacs_has_one_model_for_each_product():
    for kb in writable_cases(200):
        assert models(dimacs_text(kb), features(kb)) == expected(kb)


@pytest.mark.parametrize("spelt_out", [400, 0])
def test_uvl_has_the_same_products(load, monkeypatch, spelt_out):
    def spelt(name):
        return name.replace(".", "_")

    monkeypatch.setattr("engine.formats.uvl.formulas._MOST_SPELT_OUT", spelt_out)
    for kb in writable_cases(120, long=False):
        again = load("a.uvl", uvl_text(kb))
        assert models(dimacs_text(again), features(kb, spelt)) == expected(kb, spelt)


def test_a_large_alternative_group_keeps_its_count():
    variables = {f"f{i}": Variable(f"f{i}", group="g") for i in range(150)}
    kb = KnowledgeBase(variables, groups={"g": Group("g", least=1, most=1)})
    assert models(dimacs_text(kb), variables) == sorted([name] for name in variables)


@pytest.mark.parametrize(("name", "text"), [("a.uvl", UVL), ("a.xml", FEATUREIDE)], ids=["uvl", "xml"])
def test_a_feature_model_comes_back_from_uvl_with_its_tree_and_prices(load, name, text):
    kb = load(name, text)
    again = load("b.uvl", uvl_text(kb))
    assert selections(again) == selections(kb)
    assert {n: replace(v, help="") for n, v in again.variables.items()} == {
        n: replace(v, help="") for n, v in kb.variables.items()
    }
    assert again.product.currency == "€"


def test_awkward_names_survive_dimacs():
    names = ["Full grain ", "1.7 l", '"quoted"', "two\nlines", "p cnf 1 1", "Größe"]
    kb = KnowledgeBase({name: Variable(name) for name in names})
    assert list(parse_dimacs(dimacs_text(kb)).variables) == names


def test_the_base_price_survives_uvl(load):
    assert load("car.uvl", uvl_text(load_knowledge_base("car"))).product.base_price == 18500


def test_what_uvl_cannot_say_is_refused_and_nothing_is_written(tmp_path):
    variables = {f"f{i}": Variable(f"f{i}") for i in range(60)}
    half = x.Compare("=", x.Count(tuple(x.Not(x.Is(name)) for name in variables)), x.Number(Decimal(30)))
    for kb, words in [
        (KnowledgeBase(variables, {"half": Rule("half", half)}), 'rule "half"'),
        (KnowledgeBase({'17"': Variable('17"')}), "cannot spell"),
    ]:
        with pytest.raises(InputError, match=words):
            save_knowledge_base(kb, tmp_path / "a.uvl")
    assert not list(tmp_path.iterdir())
