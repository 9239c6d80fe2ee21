from decimal import Decimal

import pytest

from engine.base.errors import InputError
from engine.base.progress import UNWATCHED
from engine.configuring.configurator import Configurator
from engine.configuring.opening import carried_over
from engine.editing.draft import Draft, Item
from engine.editing.edits import Set
from engine.editing.renaming import Delete, DeleteValues, Rename, RenameValue
from engine.editing.uses import uses
from engine.formats.toml.writing import toml_text
from engine.knowledge.renames import Names, Renames
from tests.engine.editing.drafts import BY_HAND, CAR, compiled, diff
from tests.random_products import products, satisfiable_cases

SEAL, TYPE = Item("variables", "seal"), Item("variables", "type")


def as_set(found):
    return {frozenset(product.items()) for product in found}


def keeps_the_products(before, after):
    renames = Renames(Names.of(before), Names.of(after))
    return as_set(dict(renames.choice(*pair) for pair in p.items()) for p in products(before)) == as_set(
        products(after)
    )


def test_uses_are_found_by_meaning_and_not_by_spelling():
    draft = Draft.of(BY_HAND)
    assert [use.item.id for use in uses(draft, SEAL)] == ["length", "cold", "fits", "small"]
    assert [use.item.id for use in uses(draft, SEAL, "1.70")] == ["fits"]
    assert [use.item.id for use in uses(draft, Item("groups", "main"))] == ["spare parts", "seal"]
    assert [use.item.id for use in uses(Draft.of(CAR), Item("variables", "color"))] == []


@pytest.mark.parametrize(
    "edit",
    [
        Rename(SEAL, "shaft seal"),
        Rename(Item("variables", "heated"), "and"),
        Rename(Item("variables", "size"), "007"),
        Rename(Item("groups", "main"), "body"),
        RenameValue("seal", "007", "a | b"),
        RenameValue("seal", "1,7", "size"),
        RenameValue("size", "20", Decimal("22.5")),
        RenameValue("colour", "red", "rot"),
    ],
)
def test_a_rename_reaches_every_rule_table_and_test(edit):
    draft = Draft.of(BY_HAND)
    assert keeps_the_products(compiled(draft), compiled(edit.applied(draft)))


def test_a_variable_may_take_the_name_of_a_value():
    draft = Draft.of(CAR)
    assert keeps_the_products(
        compiled(draft), compiled(Rename(Item("variables", "color"), "city").applied(draft))
    )


def test_random_renames_keep_the_products():
    for rng, kb, _ in satisfiable_cases(20):
        draft = Draft.of(toml_text(kb))
        edited = Rename(
            Item("variables", rng.choice(list(kb.variables))), rng.choice(["a", "yes", "1", "x y"])
        ).applied(draft)
        assert keeps_the_products(compiled(draft), compiled(edited))


def test_renaming_back_leaves_only_the_other_name_as_former():
    draft = Rename(Item("variables", "body"), "type").applied(Rename(TYPE, "body").applied(Draft.of(CAR)))
    assert diff(Draft.of(CAR), draft) == ['+ former = ["body"]']


def test_a_rule_with_an_error_is_renamed_too():
    draft = Draft.of(CAR.replace("skibag -> type != city", "skibog -> type != city"))
    edited = RenameValue("body", "city", "town").applied(Rename(TYPE, "body").applied(draft))
    assert edited.field(Item("rules", "c2"), "expression") == "skibog -> body != town"


def test_deleting_takes_the_users_along_only_if_asked():
    draft = Draft.of(BY_HAND)
    assert {problem.item.id for problem in Delete(SEAL).applied(draft).compiled(None)[1]} == {
        "length",
        "cold",
        "fits",
        "small",
    }
    kb = compiled(Delete(SEAL, with_users=True).applied(draft))
    assert (kb.constraints, kb.cases, list(kb.variables)) == ({}, {}, ["heated", "size", "length", "colour"])


def test_the_members_of_a_deleted_group_move_up():
    assert compiled(Delete(Item("groups", "main")).applied(Draft.of(BY_HAND))).variables["seal"].group == ""


@pytest.mark.parametrize(("variable", "value"), [("seal", "1.70"), ("size", "20")])
def test_a_deleted_value_leaves_the_tables_and_all_other_products_stay(variable, value):
    draft = Draft.of(BY_HAND)
    left = products(compiled(DeleteValues(variable, (value,)).applied(draft)))
    assert as_set(left) == as_set(p for p in products(compiled(draft)) if p[variable] != value)


@pytest.mark.parametrize(
    "edit",
    [
        RenameValue("color", "black", "white"),
        RenameValue("color", "black", "White"),
        RenameValue("color", "black", "n/a"),
        Set({Item("variables", "color"): {"values": [{"id": "snow", "former": ["white"]}, "white"]}}),
        Rename(Item("variables", "fuel"), "pdc"),
    ],
)
def test_anothers_former_name_is_refused(edit):
    draft = RenameValue("color", "white", "snow").applied(Draft.of(CAR))
    draft = Rename(Item("variables", "pdc"), "parking").applied(draft)
    with pytest.raises(InputError, match=r"former name of|kept for"):
        edit.applied(draft)
    assert "white" in compiled(RenameValue("color", "snow", "white").applied(draft)).variables["color"].values


def test_undoing_a_rename_keeps_the_choices():
    renamed = Rename(Item("variables", "color"), "paint").applied(
        RenameValue("color", "white", "snow").applied(Draft.of(CAR))
    )
    configurator = Configurator(compiled(renamed))
    configurator.choose("paint", "snow")
    assert carried_over(configurator, compiled(Draft.of(CAR)), None, UNWATCHED)[0].choices == {
        "color": "white"
    }


def test_a_list_of_values_that_goes_on_further_down_is_edited():
    text = 'format = 1\n[[variables.a.values]]\nid = "x"\n'
    text += '[variables.b]\ntype = "yes/no"\n[[variables.a.values]]\nid = "y"\n'
    assert compiled(RenameValue("a", "y", "z").applied(Draft.of(text))).variables["a"].values == ("x", "z")
