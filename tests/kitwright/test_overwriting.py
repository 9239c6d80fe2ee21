import shutil

import pytest

from tests.offers import PUMP, pump


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pump(tmp_path, text=PUMP.replace("base_price", 'history = "orders.csv"\nbase_price')).save("offer.toml")
    (tmp_path / "orders.csv").write_text("housing,seal\nsteel,ring\niron,gland\n")
    (tmp_path / "list.csv").write_text("H-2,210\n")
    (tmp_path / "drawing.pdf").write_text("%PDF of a customer")
    shutil.copy("pump.toml", "other.toml")
    return tmp_path


@pytest.mark.parametrize(
    "command",
    [
        "quote offer.toml -o orders.csv",
        "quote offer.toml -o drawing.pdf",
        "convert car pump.toml",
        "convert car offer.toml",
        "convert orders.csv other.toml",
        "prices pump.toml list.csv -o other.toml",
        "suggest pump.toml --batch orders.csv -o list.csv",
        "suggest pump.toml --batch orders.csv -o orders.csv",
    ],
)
def test_a_command_replaces_what_it_did_not_write_only_by_force(cli, folder, command):
    target = folder / command.split()[-1]
    before, refusal = target.read_bytes(), cli(*command.split())
    assert (refusal.status, "--force" in refusal.err, target.read_bytes()) == (2, True, before)
    assert (cli(*command.split(), "--force").status, target.read_bytes() != before) == (0, True)


@pytest.mark.parametrize(
    "command", ["quote offer.toml -o q.xlsx", "quote offer.toml -o q.csv", "convert pump.toml copy.toml"]
)
def test_it_replaces_its_own_output_until_that_is_edited(cli, folder, command):
    assert [cli(*command.split()).status for _ in range(2)] == [0, 0]
    with (folder / command.split()[-1]).open("ab") as stream:
        stream.write(b"\n# mine")
    assert cli(*command.split()).status == 2


def test_a_colleagues_pdf_is_exported_again(cli, monkeypatch, tmp_path_factory):
    assert cli("quote", "offer.toml", "-o", "q.pdf").status == 0
    monkeypatch.setenv("KITWRIGHT_HOME", str(tmp_path_factory.mktemp("colleague")))
    assert cli("quote", "offer.toml", "-o", "q.pdf").status == 0


def test_its_own_output_is_safe_once_it_is_an_input(cli):
    cli("convert", "pump.toml", "copy.toml")
    assert "overwrite an input" in cli("convert", "copy.toml", "copy.toml").err
