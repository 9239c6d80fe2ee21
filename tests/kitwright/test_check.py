import json

import pytest

from engine.base.files import shipped

CAR = shipped("knowledge_bases", "car.toml").read_text("utf-8")


@pytest.fixture
def car_with(tmp_path):
    def write(extra):
        (path := tmp_path / "car.toml").write_text(f"{CAR}\n{extra}\n", "utf-8")
        return path

    return write


@pytest.mark.parametrize("example", ["car", "switchgear"])
def test_the_examples_have_no_finding(cli, example):
    outcome = cli("check", example, "--json")
    assert json.loads(outcome.out) == {"satisfiable": True, "dead": [], "false_optional": [], "redundant": []}
    assert outcome.status == 0


def test_findings_come_with_reasons_and_status_1(cli, car_with):
    path = car_with('[rules.new]\ntext = "No skis in a Combi."\nexpression = "type = combi -> not skibag"')
    outcome = cli("check", path)
    assert outcome.status == 1
    assert "Type can never be Combi." in outcome.out
    assert "Every Combi has a ski bag." in outcome.out
    assert "No skis in a Combi." in outcome.out
    assert json.loads(cli("check", path, "--json").out)["dead"] == [["type", "combi"]]


def test_no_valid_product_is_an_answer_and_not_bad_input(cli, car_with):
    outcome = cli("check", car_with('[rules.new]\nexpression = "type = city and skibag"'), "--json")
    assert outcome.status == 1
    assert json.loads(outcome.out)["satisfiable"] is False


def test_a_failing_test_is_named_beside_the_json(cli, car_with):
    outcome = cli(
        "check", car_with('[tests.t]\nchoices = { type = "city" }\nexpect = "impossible"'), "--json"
    )
    assert outcome.status == 1
    assert 'The test "t" fails' in outcome.err


def test_rejected_orders_are_a_finding(cli, tmp_path):
    (orders := tmp_path / "orders.csv").write_text("type,skibag\nlimo,yes\ncity,yes\n")
    outcome = cli("check", "car", "--history", orders)
    assert outcome.status == 1
    assert "c2: 1 row, first on line 3" in outcome.out


def test_a_misspelt_name_is_bad_input(cli, car_with):
    outcome = cli("check", car_with('[rules.new]\nexpression = "skibog"'))
    assert (outcome.status, outcome.out) == (2, "")
    assert 'Did you mean "skibag"?' in outcome.err


def test_a_name_with_two_meanings_is_a_finding(cli, tmp_path):
    (kb := tmp_path / "kb.toml").write_text(
        'format = 1\n[variables.a]\nvalues = ["x", { id = "y", former = ["x"] }]'
    )
    outcome = cli("check", kb)
    assert (outcome.status, '"x" is also a former name of "y"' in outcome.out) == (1, True)


def test_a_limit_that_forces_an_option_to_apply_is_pointed_out_with_the_other_reading(cli, tmp_path):
    text = 'format = 1\n[variables.lit]\ntype = "yes/no"\n'
    text += '[variables.watts]\napplies_if = "lit"\nvalues = [5, 50]\n'
    (kb := tmp_path / "kb.toml").write_text(f'{text}[rules.cool]\nexpression = "watts < 20"')
    other = cli("check", kb).out.partition("only where it applies: ")[2].splitlines()[0]
    kb.write_text(f'{text}[rules.cool]\nexpression = "{other}"')
    assert json.loads(cli("check", kb, "--json").out)["dead"] == [["watts", "50"]]
