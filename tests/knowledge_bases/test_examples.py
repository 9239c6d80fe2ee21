from itertools import islice

import pytest

from engine.compiling.compiler import compiled
from engine.editing.diagnosing import diagnose
from engine.formats.files import EXAMPLES, load_knowledge_base
from engine.reasoning.explaining import Explainer
from engine.reasoning.reasoner import Reasoner
from engine.tables.sheet import read_sheet
from knowledge_bases.synthetic_orders import MARKETS, history_lines
from tests.plain_meaning import obeys


@pytest.fixture(scope="module", params=[name for name in EXAMPLES if name != "substation"])
def kb(request):
    return load_knowledge_base(request.param)


def test_the_switchgear_has_the_size_of_the_papers():
    kb = load_knowledge_base("switchgear")
    assert (len(kb.variables), sum(variable.basic for variable in kb.variables.values())) == (60, 10)
    assert len(kb.rules) + len(kb.tables) >= 60
    assert len(read_sheet(kb.history_path)) == 720


def test_everything_is_worded_for_people(kb):
    assert all(item.text for item in [*kb.rules.values(), *kb.tables.values(), *kb.cases.values()])
    assert all(variable.label and variable.group for variable in kb.variables.values())
    assert "synthetic" in kb.product.description


def test_no_value_is_dead_and_the_test_cases_pass(kb):
    reasoner = Reasoner(compiled(kb))
    assert reasoner.allowed({}).all()
    for case in kb.cases.values():
        allowed = reasoner.allowed(case.choices)
        assert allowed.any() == case.possible, case.id
        for name, value in case.forces.items():
            assert [v for v in kb.variables[name].values if allowed[kb.position(name, v)]] == [value], case.id


def test_no_rule_is_redundant(kb):
    explainer = Explainer(compiled(kb))
    for name, constraint in explainer.problem.constraints.items():
        assert explainer.entailment(constraint, kb.constraints.keys() - {name}) is None, name


def test_the_shipped_orders_are_valid_and_come_from_the_generator(kb):
    lines = kb.history_path.read_text("utf-8").splitlines()
    assert list(islice(history_lines(kb, MARKETS[kb.path.stem]), 60)) == lines[:60]
    for line in lines[1:]:
        order = dict(zip(kb.variables, line.split(","), strict=True))
        assert all(obeys(constraint, kb.variables, order) for constraint in kb.constraints.values())


def test_the_substation_is_made_of_the_switchgear_and_has_no_findings():
    kb = load_knowledge_base("substation")
    assert kb.components["bays"].kb == load_knowledge_base("switchgear")
    assert kb.cases
    assert diagnose(kb).findings == ()
