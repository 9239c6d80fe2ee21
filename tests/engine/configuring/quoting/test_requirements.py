import pytest

import kitwright as kw
from engine.configuring.quoting.requirements import import_requirements
from tests.offers import WHOLE, pump


def imported(configurator, folder, text, encoding="utf-8"):
    (folder / "r.csv").write_text(text, encoding)
    return import_requirements(configurator, folder / "r.csv")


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
    text = "colour,red\nhousing,iron\nanode,yes\nseal,rng\nhousing,bronze\nheater,\ncable,2,5\npower,200\n"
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
