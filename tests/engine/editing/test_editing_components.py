import pytest

from engine.base.errors import InputError
from engine.editing import working_copy
from engine.editing.checking import verdict_on
from engine.editing.components import Share, UseFile
from engine.editing.draft import Draft, Item
from engine.editing.duplicating import Duplicate
from engine.editing.kinds import new_item
from engine.editing.renaming import Rename
from engine.editing.trying import result_of
from engine.formats.files import load_knowledge_base
from tests.assemblies import SHELF, WALL, write_wall

UNITS = Item("components", "units")


@pytest.fixture
def copy(tmp_path):
    return working_copy.opened(
        write_wall(tmp_path, "units[1].kind = door or all(u.wood = wood for u in units)")
    )


def sound(draft):
    kb, problems = draft.compiled(draft.folder and draft.folder / "wall.toml")
    assert not problems
    return kb


def test_a_new_component_shares_what_the_product_has_too(copy, tmp_path):
    add = new_item(copy.draft, "components", UNITS)
    kb = sound(UseFile(add.item, tmp_path / "shelf.toml").applied(add.applied(copy.draft)))
    assert kb.components["component"].shared == ("wood",)
    with pytest.raises(InputError, match="outside the folder"):
        UseFile(UNITS, tmp_path.parent / "shelf.toml").applied(copy.draft)


def test_sharing_gives_the_product_the_variable_without_its_prices(copy):
    kb = sound(Share(UNITS, "kind", True).applied(copy.draft))
    assert kb.shared["units[3].kind"] == "kind"
    assert not kb.variables["kind"].is_priced


def test_renaming_a_component_follows_it_into_rules_and_keeps_old_offers(copy):
    draft = Rename(UNITS, "bays").applied(copy.draft)
    assert (
        draft.field(Item("rules", "extra"), "expression")
        == "bays[1].kind = door or all(u.wood = wood for u in bays)"
    )
    assert sound(draft).variables["bays[2].size"].former == ("units[2].size",)
    with pytest.raises(InputError, match='shares "wood"'):
        Rename(Item("variables", "wood"), "timber").applied(draft)


def test_a_formula_over_instances_is_tried_as_it_is_typed(copy):
    settled = {"units": "1", "units[1].kind": "door", "units[1].size": "60"}
    assert result_of("length / 2", copy.draft, settled) == 30


def test_saving_elsewhere_takes_the_component_along_but_replaces_no_other(copy, tmp_path):
    for name in ("new", "taken"):
        (tmp_path / name).mkdir()
    working_copy.write(copy.draft, copy.home, tmp_path / "new" / "wall.toml")
    assert load_knowledge_base(tmp_path / "new" / "wall.toml") == sound(copy.draft)
    (tmp_path / "taken" / "shelf.toml").write_text(other := SHELF.replace("40", "41"))
    with pytest.raises(InputError, match="would replace"):
        working_copy.write(copy.draft, copy.home, tmp_path / "taken" / "wall.toml")
    assert (tmp_path / "taken" / "shelf.toml").read_text() == other


def test_a_change_to_the_component_is_judged_for_the_product(tmp_path):
    assert verdict_on(write_wall(tmp_path)).is_sound
    sentence, _, is_sound = verdict_on(
        write_wall(tmp_path, wall=WALL, shelf=SHELF.replace("width", "breadth"))
    )
    assert not is_sound
    assert 'no variable "width"' in sentence


def test_duplicating_a_group_copies_its_variables_and_their_rules():
    draft = Draft.of(
        'format = 1\n[groups.axle]\n[groups.hub]\nparent = "axle"\n[variables.heavy]\ntype = "yes/no"\n'
        '[variables.tyre]\ngroup = "axle"\nvalues = ["thin", "fat"]\n'
        '[variables.bolts]\ngroup = "hub"\nvalues = [4, 6]\napplies_if = "tyre = fat"\n'
        '[rules.strong]\nexpression = "heavy -> bolts = 6"\n[rules.other]\nexpression = "heavy"\n'
        '[tables.pairs]\ncolumns = ["tyre", "heavy"]\nforbidden = "thin | yes"\n'
    )
    copied = Duplicate(Item("groups", "axle"), "rear").applied(draft)
    kb = sound(copied)
    assert {name: v.group for name, v in kb.variables.items() if "_2" in name} == {
        "tyre_2": "rear",
        "bolts_2": "hub_2",
    }
    assert kb.groups["hub_2"].parent == "rear"
    assert copied.field(Item("variables", "bolts_2"), "applies_if") == "tyre_2 = fat"
    assert {name: rule.variables for name, rule in (kb.rules | kb.tables).items() if "_2" in name} == {
        "strong_2": ("heavy", "bolts_2"),
        "pairs_2": ("tyre_2", "heavy"),
    }
