import json
import subprocess
import sys

import pytest


def test_suggest_gives_allowed_values_and_suggestions_by_variable(cli):
    result = json.loads(cli("suggest", "car", "--set", "Type=Combi", "--json").out)
    assert result["allowed"]["fuel"] == ["2.6", "4.2"]
    assert result["forced"] == {"four_wheel": "no", "skibag": "yes"}
    assert set(result["suggestions"]) == {"fuel", "color", "pdc"}
    assert 0.5 <= result["suggestions"]["fuel"]["probability"] <= 1
    assert "forced" in cli("suggest", "car", "--set", "type=combi").out


def test_a_conflict_ends_with_status_1_its_reason_and_its_repairs(cli):
    outcome = cli("suggest", "car", "--set", "type=combi", "--set", "skibag=no", "--json")
    result = json.loads(outcome.out)
    assert outcome.status == 1
    assert [rule["id"] for rule in result["conflict"]["rules"]] == ["c5"]
    assert list(result["repairs"][0]["changes"]) == ["type"]
    assert "Every Combi has a ski bag." in outcome.err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--set", "type"], "NAME=VALUE"),
        (["--set", "type=cmbi"], 'Did you mean "combi"'),
        (["--set", "type=city", "--set", "type=limo"], "set to both"),
        (["--model", "absent.onnx"], "absent.onnx"),
    ],
)
def test_bad_input_ends_with_status_2_and_one_message(cli, words, message):
    outcome = cli("suggest", "car", *words)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert message in outcome.err


@pytest.mark.parametrize(
    ("choice", "state", "status"),
    [
        ("skibag=no", "ruled out", 1),
        ("skibag=yes", "forced", 0),
        ("pdc=no", "possible", 0),
        ("type=combi", "chosen", 0),
    ],
)
def test_why_tells_how_a_value_stands(cli, choice, state, status):
    outcome = cli("why", "car", choice, "--set", "type=combi", "--json")
    assert (json.loads(outcome.out)["state"], outcome.status) == (state, status)
    assert state in cli("why", "car", choice, "--set", "type=combi").out


def test_finish_gives_the_cheapest_product_keeps_a_budget_and_compares_values(cli):
    assert json.loads(cli("finish", "car", "--cheapest", "--json").out)["price"] == "18500"
    assert int(json.loads(cli("finish", "car", "--budget", "19200", "--json").out)["price"]) <= 19200
    assert cli("finish", "car", "--budget", "100").status == 1
    assert "+9,340.00 EUR" in cli("finish", "car", "--compare", "type").out


def test_help_imports_nothing_heavy():
    script = "import sys, kitwright.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"numpy", "PySide6", "pysat", "onnxruntime", "matplotlib", "scipy"}.isdisjoint(loaded.split())


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_launcher_starts_this_installation(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert cli("launcher").status == 0
    assert (
        f'Exec="{sys.executable}" -m kitwright open %f'
        in (tmp_path / "applications/kitwright.desktop").read_text()
    )


def test_a_fault_of_our_own_goes_to_the_log_and_not_to_the_terminal(cli, home, monkeypatch):
    monkeypatch.setattr("engine.configuring.opening.load_knowledge_base", lambda path: 1 / 0)
    outcome = cli("suggest", "car")
    assert (outcome.status, "Traceback" in outcome.err) == (3, False)
    assert "Traceback" in (home / "logs" / "kitwright.log").read_text("utf-8")
