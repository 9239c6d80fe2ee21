from dataclasses import replace

import pytest

from engine.editing.diagnosing import Blame, Fault, diagnose
from engine.formats.toml.reading import parse_toml
from engine.knowledge.variables import Kind
from tests.plain_meaning import obeys
from tests.random_products import having, products, random_knowledge_base, satisfiable_cases

LAMP = """format = 1
[groups.lamp]
owner = "lamp"
[groups.shade]
owner = "shade"
least = 1
most = 1
[groups.extras]
owner = "smart"
[variables]
lamp = { type = "yes/no", mandatory = true }
shade = { type = "yes/no", group = "lamp", mandatory = true }
paper = { type = "yes/no", group = "shade" }
glass = { type = "yes/no", group = "shade" }
steel = { type = "yes/no", group = "shade" }
smart = { type = "yes/no", group = "lamp" }
dimmer = { type = "yes/no", group = "extras" }
timer = { type = "yes/no", group = "extras" }
[rules.first]
expression = "dimmer -> not paper"
"""


def found(extra):
    kb = parse_toml(LAMP + extra)
    diagnosis = diagnose(kb)
    blame = Blame(kb)
    return {(f.fault, f.subject): {rule.id for rule in blame.rules(f, diagnosis)} for f in diagnosis.findings}


def test_a_sound_tree_has_no_finding():
    assert found("") == {}
    assert diagnose(parse_toml(LAMP)).dead == ()


@pytest.mark.parametrize(
    ("expression", "fault", "subject", "blamed"),
    [
        ("not shade", Fault.VOID, "", {"mandatory:lamp", "mandatory:shade", "planted"}),
        ("steel -> glass", Fault.DEAD, "steel", {"group:shade", "planted"}),
        ("lamp -> smart", Fault.FALSE_OPTIONAL, "smart", {"mandatory:lamp", "planted"}),
        ("smart -> timer", Fault.FALSE_OPTIONAL, "timer", {"planted"}),
        ("not (glass and steel)", Fault.REDUNDANT, "planted", {"group:shade"}),
        ("paper -> not dimmer", Fault.REDUNDANT, "planted", {"first"}),
        ("glass or not glass", Fault.REDUNDANT, "planted", set()),
    ],
)
def test_a_planted_fault_is_found_with_its_reason(expression, fault, subject, blamed):
    assert found(f'[rules.planted]\nexpression = "{expression}"') == {(fault, subject): blamed}


@pytest.mark.parametrize(
    ("case", "blamed"),
    [
        ("choices = { dimmer = true, paper = true }", {"first"}),
        ('choices = { timer = true }\nexpect = "impossible"', set()),
        ("choices = { dimmer = true }\nforces = { paper = true }", {"first"}),
        ("choices = { dimmer = true }\nforces = { glass = true }", set()),
    ],
)
def test_a_failing_test_names_the_rules_to_blame(case, blamed):
    assert found(f"[tests.t]\n{case}") == {(Fault.FAILING_TEST, "t"): blamed}


def test_findings_agree_with_the_list_of_all_products():
    kinds = set()
    for _, kb, everything in satisfiable_cases(50):
        diagnosis, blame = diagnose(kb), Blame(kb)
        kinds |= {finding.fault for finding in diagnosis.findings}
        absent = {
            (v.id, x) for v in kb.variables.values() for x in v.values if not having(everything, {v.id: x})
        }
        assert set(diagnosis.dead) <= absent
        for name, value in absent - set(diagnosis.dead):
            group = kb.groups.get(kb.variables[name].group)
            assert value == "no"
            assert kb.variables[name].mandatory or group.least >= len(kb.members[group.id])
        for variable in kb.variables.values():
            group = kb.groups.get(variable.group)
            looks_optional = (
                variable.kind is Kind.YES_NO and not variable.mandatory and not variable.condition
            )
            if looks_optional and not (group and group.least >= len(kb.members[group.id])):
                owner = {group.owner: "yes"} if group and group.owner else {}
                is_false = having(everything, {variable.id: "yes"}) and not having(
                    everything, owner | {variable.id: "no"}
                )
                assert bool(is_false) == (variable.id in diagnosis.subjects(Fault.FALSE_OPTIONAL))

        gone = diagnosis.subjects(Fault.REDUNDANT)
        staying = [rule for rule in kb.constraints.values() if rule.id not in gone]
        assert len(products(kb, staying)) == len(everything)
        for needed in [*kb.rules, *kb.tables]:
            if needed not in gone:
                assert len(products(kb, [rule for rule in staying if rule.id != needed])) > len(everything)
        for finding in diagnosis.findings:
            if finding.fault is Fault.REDUNDANT:
                reason = blame.rules(finding, diagnosis)
                assert not {rule.id for rule in reason} & set(gone)
                assert all(
                    obeys(kb.constraints[finding.subject], kb.variables, p) for p in products(kb, reason)
                )
    assert kinds == {Fault.DEAD, Fault.FALSE_OPTIONAL, Fault.REDUNDANT, Fault.FORCED_TO_APPLY}


def test_void_means_no_product():
    for seed in range(20):
        kb = replace(random_knowledge_base(seed), cases={})
        assert (diagnose(kb).reasoner is None) == (not products(kb))
