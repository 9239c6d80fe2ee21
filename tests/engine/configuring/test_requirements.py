import json

import pytest

import kitwright as kw
from engine.configuring.requirements import RequirementTable
from engine.tables.importing import read_table
from tests.offers import WHOLE, pump


def imported(configurator, folder, text, encoding="utf-8"):
    (folder / "r.csv").write_text(text, encoding)
    return read_table(RequirementTable(configurator.kb), folder / "r.csv").taken().applied(configurator)


@pytest.mark.parametrize(
    "text",
    [
        "housing,steel\nseal,ring\ncable,2.5\nheater,no\n",
        "Value,Requirement\nsteel,housing\nring,seal\n2.5,cable\nno,heater\n",
        "Tender 12\n\nRequirement;Value\nBody;\nHOUSING: ; Steel\nSeal;Ring\nCable (m);2,5\nHeater;FALSE\n",
        "No.\tItem\tUnit\tRequired\tRemark\n1\tHousing\t\tSteel\tok\n"
        "2\tSeal\t\tring\n3\tCable\tm\t2.50 m\n4\tHeater\t\t0\n",
    ],
)
def test_sheets_as_people_write_them_give_the_same_choices(tmp_path, text):
    configurator = pump(tmp_path, {})
    assert imported(configurator, tmp_path, text, "utf-16").summary == "Applied 4 requirements."
    assert configurator.choices == WHOLE


def test_what_fits_is_one_undo_step_and_the_rest_is_explained(tmp_path):
    configurator = pump(tmp_path, {"seal": "gland"})
    text = "height,12\nhousing,iron\nanode,yes\nseal,rng\nhousing,bronze\nheater,\ncable,2,5\npower,200\n"
    reasons = {each.line: each.reason for each in imported(configurator, tmp_path, text).refused}
    expected = {
        1: "no variable",
        3: "only steel",
        4: 'mean "ring"',
        5: "Line 2",
        6: "No value",
        7: "2 or 2.5",
    }
    assert reasons.keys() == expected.keys()
    assert all(words in reasons[line] for line, words in expected.items())
    assert configurator.choices == {"seal": "gland", "housing": "iron", "power": "200"}
    configurator.undo()
    assert configurator.choices == {"seal": "gland"}


def test_a_feature_may_be_named_by_its_branch(tmp_path):
    configurator = pump(tmp_path, {})
    result = imported(configurator, tmp_path, "Extras,Heater\nBody,Anode\n")
    assert (configurator.choices, [each.line for each in result.refused]) == ({"heater": "yes"}, [2])


@pytest.mark.parametrize("text", ["housing\nseal\n", "a,b\nc,d\n", "housing,seal,cable\nsteel,ring,2\n"])
def test_another_kind_of_table_is_refused(tmp_path, text):
    with pytest.raises(kw.InputError, match=r"r\.csv: .* It needs"):
        imported(pump(tmp_path, {}), tmp_path, text)


CRANE = """format = 1
[variables.reach]
unit = "mm"
range = { from = 1000, to = 9000, step = 50 }
[variables.load]
unit = "kg"
values = [5, 5000]
[variables.drive]
values = ["3 MW", "3 kW"]
[variables.hooks]
values = [1, 2]
"""


@pytest.fixture
def crane(tmp_path):
    (tmp_path / "crane.toml").write_text(CRANE)
    return kw.Configurator(kw.load_knowledge_base(tmp_path / "crane.toml"))


@pytest.mark.parametrize(
    "text",
    [
        "Was;Einheit;Soll\nreach;m;2,5\nload;t;5\ndrive;W;3000\nhooks;Stk;2\n",
        "reach,250 cm\nload,5t\ndrive,3 KW\nhooks,2\n",
        "Reach [m];2,50\nLoad in t;5\ndrive (kW);3\nhooks;2\n",
    ],
)
def test_units_are_converted_wherever_they_stand(crane, tmp_path, text):
    assert not imported(crane, tmp_path, text).refused
    assert crane.choices == {"reach": "2500", "load": "5000", "drive": "3 kW", "hooks": "2"}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("load,5,m", "cannot be converted"),
        ("load,5,stone", "cannot be converted"),
        ("drive,3,mW", "not a value"),
        ("hooks,2,t", "cannot be converted"),
        ("reach,9.5,m", "at most 9000 mm"),
        ("reach,1020,", "nearest is 1000 mm or 1050 mm"),
    ],
)
def test_a_row_whose_measure_does_not_fit_is_refused(crane, tmp_path, row, reason):
    request = imported(crane, tmp_path, f"What,Value,Unit\n{row}\nreach,2,m\n")
    assert (reason in request.refused[0].reason, crane.choices) == (True, {"reach": "2000"})


def test_positions_side_by_side_are_asked_about(cli, crane, tmp_path):
    (path := tmp_path / "r.csv").write_text("Name,Hall,Yard,Remark\nreach,2000,3000,ask\nload,5,7,\n")
    command = "suggest", crane.kb.path, "--requirements", path
    asked = cli(*command)
    assert (asked.status, "--value-column Hall or --value-column Yard" in asked.err) == (2, True)
    answered = cli(*command, "--value-column", "yard", "--json")
    assert (answered.status, json.loads(answered.out)["choices"]) == (1, {"reach": "3000"})
    assert 'Did not read the columns "Hall" and "Remark"' in answered.err
