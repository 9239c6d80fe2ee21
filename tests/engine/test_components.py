from decimal import Decimal
from itertools import pairwise

import pytest

import kitwright as kw
from engine.base.messages import Speech, speaking
from engine.base.progress import UNWATCHED
from engine.configuring.arranging import Arranger, Objection
from engine.configuring.opening import carried_over, open_product
from engine.configuring.outline import Outline
from engine.configuring.state import State
from engine.configuring.wording import repair_lines
from engine.editing.diagnosing import diagnose
from engine.formats.toml.reading import parse_toml
from tests.assemblies import SHELF, WALL, count_products, walls, write_wall


def opened(folder, rule="", **texts):
    return kw.Configurator(kw.load_knowledge_base(write_wall(folder, rule, **texts)))


def sizes(row):
    return [size for _, size in row if size]


def kinds(row):
    return [kind for kind, _ in row]


MEANINGS = {
    "length <= 100": lambda row: sum(size or 30 for _, size in row) <= 100,
    "sum(u.size for u in units if u.kind = door) = 100": lambda row: (
        sum(s for k, s in row if k == "door") == 100
    ),
    "count(u.kind = drawer for u in units) = units - 1": lambda row: (
        kinds(row).count("drawer") == len(row) - 1
    ),
    "all(u.kind != open for u in units)": lambda row: "open" not in kinds(row),
    "any(u.size > 40 for u in units)": lambda row: 60 in sizes(row),
    "distinct(u.kind for u in units)": lambda row: len(set(kinds(row))) == len(row),
    "distinct(u.size for u in units)": lambda row: len(set(sizes(row))) == len(sizes(row)),
    "distinct(u.width for u in units)": lambda row: len({size for _, size in row}) == len(row),
    "max(u.size for u in units) < 60": lambda row: set(sizes(row)) == {40},
    "min(u.width for u in units) >= 40": lambda row: bool(row) and "open" not in kinds(row),
    "min(u.size for u in units) = n/a": lambda row: not sizes(row),
    "all(u.kind != u.next.kind for u in units)": lambda row: all(a != b for a, b in pairwise(kinds(row))),
    "all(u.previous.kind = n/a -> u.kind = door for u in units)": lambda row: (
        kinds(row)[:1] in ([], ["door"])
    ),
    "all(u.width <= u.next.width for u in units if u.index < units)": lambda row: all(
        (a or 30) <= (b or 30) for (_, a), (_, b) in pairwise(row)
    ),
    "all(if(u.index = 1, 50, u.size) > 45 for u in units)": lambda row: all(
        size == 60 for _, size in row[1:]
    ),
    "sum(if(u.index = 1, 50, u.size) for u in units) * units = 180": lambda row: (
        len(row) == 2 and row[1][1] == 40
    ),
    "units[2].kind in {door, n/a}": lambda row: kinds(row)[1:2] in ([], ["door"]),
    "sum(mass) <= 4 and sum(u.kind.mass for u in units) > 0": lambda row: kinds(row).count("drawer") == 1,
    "count(a.kind = b.kind for a in units for b in units if a.index < b.index) = 1": lambda row: (
        len(row) - len(set(kinds(row))) == 1
    ),
}


@pytest.mark.parametrize("least", [0, 2])
@pytest.mark.parametrize("rule", MEANINGS)
def test_a_rule_over_instances_allows_what_plain_enumeration_does(tmp_path, rule, least):
    configurator = opened(tmp_path, rule, wall=WALL.replace("from = 1", f"from = {least}"))
    assert count_products(configurator) == sum(MEANINGS[rule](row) for _, row in walls(least))


def test_written_out_as_one_file_it_has_the_same_products_and_prices(tmp_path):
    original = opened(tmp_path, "max(u.size for u in units) < 60 or units[1].next.width = 30")
    kw.save_knowledge_base(original.kb, tmp_path / "flat.toml")
    flat = kw.Configurator(kw.load_knowledge_base(tmp_path / "flat.toml"))
    assert count_products(flat) == count_products(original)
    for each in (flat, original):
        each.apply(
            {
                "wood": "oak",
                "units": "2",
                "units[1].kind": "door",
                "units[1].size": "40",
                "units[2].kind": "open",
            }
        )
    assert flat.price() == original.price() == 100 + 2 * (40 + 25) + 20


def test_each_instance_adds_its_prices_and_equal_parts_are_added_up(tmp_path):
    c = opened(tmp_path)
    c.apply({"wood": "oak", "units": "2", "units[1].kind": "door", "units[2].kind": "door"})
    c.apply({"units[1].size": "60", "units[2].size": "60"})
    assert c.price() == 100 + 2 * (40 + 25 + 20)
    assert {part.number: part.quantity for part in c.parts()} == {"OAK": 2, "D-60": 2, "S-1": 8}
    assert (c.computed()["length"], c.computed()["units[3].width"]) == (120, None)
    assert State.of(c).instances["units[2]"] == ("door · 60 cm", "85.00 EUR")


def test_instances_that_are_sure_to_exist_are_priced_while_their_number_is_open(tmp_path):
    c = opened(tmp_path)
    assert c.price() == 100 + 40
    c.choose("units[2].kind", "door")
    assert c.price() == 100 + 2 * 40 + 20


def test_a_shared_variable_is_asked_once_and_absent_instances_not_at_all(tmp_path):
    c = opened(tmp_path)
    assert "units[1].wood" not in c.allowed()
    assert State.of(c).open == ["wood", "units", "units[1].kind", "units[1].size"]
    steps = Outline(c.kb).steps
    assert [step.title for step in steps] == ["General", "Units", "Unit 1", "Unit 2", "Unit 3"]
    assert steps[3].variables == ["units[2].kind", "units[2].size"]
    c.adopt(c.complete())
    assert not c.choices.keys() & c.kb.shared.keys()


def test_preparing_a_choice_spares_its_search_and_changes_nothing(tmp_path, monkeypatch):
    c = opened(tmp_path, "length <= 100")
    before = c.allowed()
    c.prepare_choices([("units[2].size", "60"), ("units[3].size", "60")])
    assert (c.allowed(), c.choices) == (before, {})
    monkeypatch.delattr("engine.reasoning.solver.Solver.solve")
    c.choose("units[2].size", "60")
    assert c.allowed()["units"] == ("2",)


def test_a_default_does_not_bring_an_instance_about(tmp_path):
    assert {name: each.value for name, each in opened(tmp_path).suggest().items()} == {
        "units[1].kind": "open"
    }


def test_a_default_gives_way_where_it_would_need_another_instance(tmp_path):
    c = opened(tmp_path, "any(u.kind = door for u in units)")
    assert c.suggest() == {}
    c.choose("units", "3")
    assert {name: each.value for name, each in c.suggest().items()} == {
        "units[1].kind": "open",
        "units[2].kind": "open",
    }


@pytest.mark.parametrize("rate", ["0.5", "0.333"])
def test_the_cheapest_row_counts_a_charge_on_its_length(tmp_path, rate):
    c = opened(tmp_path, "length >= 110", wall=f'{WALL}[charges.back]\namount = "length * {rate}"\n')
    c.adopt(c.complete("cheapest"))
    prices = [
        100
        + sum(40 + 25 * (wood == "oak") + {"drawer": 30, "door": 20}.get(kind, 0) for kind, _ in row)
        + round(length * Decimal(rate), 2)
        for wood, row in walls()
        if (length := sum(size or 30 for _, size in row)) >= 110
    ]
    assert c.price() == min(prices)


def test_reasons_and_repairs_name_the_instance_in_the_users_language(tmp_path):
    c = opened(tmp_path)
    c.apply({"wood": "pine", "units[2].kind": "drawer"})
    with pytest.raises(
        kw.Conflict, match=r'"Unit 2: Size: 60 cm" does not go .* Unit 2: Wide drawers need oak'
    ):
        c.choose("units[2].size", "60")
    lines = [repair_lines(c.kb, c.choices, repair) for repair in c.repairs("units[2].size", "60")]
    assert ["Unit 2: Kind: drawer → door"] in lines
    with speaking(Speech("de")):
        assert c.kb.variables["units[2].kind"].title == "Unit 2: Art"


def test_components_nest_and_pass_shared_variables_down(tmp_path):
    write_wall(tmp_path, "units <= 2")
    room = (
        WALL.replace("shelf.toml", "wall.toml")
        .replace("units", "walls")
        .replace("Unit", "Wall")
        .replace("to = 3", "to = 2")
    )
    room = room.replace("u.width for u in walls", "u.width for w in walls for u in w.units")
    (tmp_path / "room.toml").write_text(room + '[rules.short]\nexpression = "length <= 70"\n')
    c = kw.Configurator(kw.load_knowledge_base(tmp_path / "room.toml"))
    rows = [(wood, sum(size or 30 for _, size in row)) for wood, row in walls() if len(row) <= 2]
    pairs = sum(a == b and one + other <= 70 for a, one in rows for b, other in rows)
    assert count_products(c) == sum(length <= 70 for _, length in rows) + pairs
    assert c.kb.shared["walls[2].units[1].wood"] == "wood"
    assert c.kb.variables["walls[2].units[1].size"].title == "Wall 2: Unit 1: Size"
    c.choose("walls[2].units[1].kind", "door")
    Arranger(c).move("walls[2]", 1)
    assert c.choices == {"walls[1].units[1].kind": "door", "walls": "2"}


def test_a_component_may_apply_only_sometimes(tmp_path):
    c = opened(tmp_path, wall=WALL.replace("shared =", 'applies_if = "wood = oak"\nshared ='))
    assert count_products(c) == 1 + sum(wood == "oak" for wood, _ in walls())
    assert c.instances() == []


@pytest.mark.parametrize(
    ("table", "wanted"),
    [
        ('columns = ["size"]\nallowed = "40"', lambda row: all(size == 40 for _, size in row)),
        ('columns = ["size"]\nforbidden = "n/a"', lambda row: all(size for _, size in row)),
        ('columns = ["kind", "size"]\nallowed = "door | *"', lambda row: set(kinds(row)) == {"door"}),
    ],
)
def test_a_table_holds_only_for_instances_that_exist(tmp_path, table, wanted):
    c = opened(tmp_path, shelf=f"{SHELF}\n[tables.more]\n{table}\n")
    assert count_products(c) == sum(wanted(row) for _, row in walls())


def test_rearranging_takes_choices_and_texts_along_as_one_undo_step(tmp_path):
    c = opened(tmp_path)
    arranger = Arranger(c)
    c.apply({"units[1].kind": "door", "units[1].note": "left"})
    assert arranger.duplicate("units[1]") == "units[2]"
    assert arranger.add("units") == "units[3]"
    c.choose("units[3].kind", "drawer")
    arranger.move("units[3]", 1)
    assert [c.choices[f"units[{n}].kind"] for n in (1, 2, 3)] == ["drawer", "door", "door"]
    assert c.texts == {"units[2].note": "left", "units[3].note": "left"}
    before = dict(c.choices)
    arranger.remove("units[1]")
    assert c.choices == {"units": "2", "units[1].kind": "door", "units[2].kind": "door"}
    c.undo()
    assert c.choices == before
    with pytest.raises(kw.InputError, match="1 to 3"):
        arranger.add("units")


def test_applying_to_all_leaves_out_those_that_lack_the_option(tmp_path):
    c = opened(tmp_path)
    c.apply({"units": "3", "units[1].size": "40", "units[2].kind": "open"})
    Arranger(c).apply_to_all("units[1].size")
    assert [c.settled()[f"units[{n}].size"] for n in (1, 2, 3)] == ["40", "n/a", "40"]


def test_a_refused_rearrangement_has_a_reason_and_repairs_that_carry_it_out(tmp_path):
    c = opened(tmp_path, "count(u.kind = door for u in units) <= 1")
    c.choose("units[1].kind", "door")
    with pytest.raises(Objection, match="The extra rule") as caught:
        Arranger(c).duplicate("units[1]")
    assert c.choices == {"units[1].kind": "door"}
    c.repair(caught.value.repairs()[0])
    assert c.choices["units"] == "2"
    assert sorted(c.choices[f"units[{n}].kind"] for n in (1, 2)) == ["door", "open"]


def test_choices_follow_a_rename_in_the_component(tmp_path):
    c = opened(tmp_path)
    c.choose("units[2].size", "60")
    shelf = SHELF.replace("size", "breadth").replace('label = "Size"', 'former = ["size"]')
    new, notes = carried_over(c, opened(tmp_path, shelf=shelf).kb, None, UNWATCHED)
    assert (new.choices, notes) == ({"units[2].breadth": "60"}, [])


def test_a_finding_is_reported_once_for_all_instances(tmp_path):
    kb = opened(tmp_path, "not any(u.kind = door for u in units) and units[1].kind = open").kb
    assert [finding.sentence for finding in diagnose(kb).findings] == ["Units: Kind can never be door."]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("shelf.toml", "../shelf.toml", "line 14.*outside the folder"),
        ("shelf.toml", "wall.toml", "circle: wall.toml → wall.toml"),
        ("shelf.toml", "none.toml", "none.toml"),
        ("to = 3", "to = 1001", "1,000 instances"),
        ("to = 3", "to = 0", "upwards"),
        ('["wood"]', '["size"]', 'product has no variable "size"'),
        ('["wood"]', '["wod"]', 'no variable "wod" to share'),
        ('"EUR"', '"CHF"', "prices are in EUR"),
        ("u.width", "u.widht", 'no variable "widht".*width'),
        ("u.width", "units[4].width", "1 to 3"),
        ("u.width", "u.next", "an instance stands"),
        ("in units", "in wood", 'no component "wood"'),
    ],
)
def test_a_fault_is_refused_with_its_cause(tmp_path, old, new, message):
    with pytest.raises(kw.InputError, match=message):
        opened(tmp_path, wall=WALL.replace(old, new))


def test_a_fault_in_a_component_names_both_files(tmp_path):
    with pytest.raises(kw.InputError, match=r"wall.toml, line 14.*shelf.toml, line 26.*opn"):
        opened(
            tmp_path,
            shelf=SHELF.replace("kind != open", "kind != opn").replace(
                "[variables.size]", "\n\n[variables.size]"
            ),
        )


def test_nesting_that_multiplies_is_refused_before_it_is_written_out(tmp_path):
    for level in range(4):
        inner = f'[components.c]\nfile = "{level + 1}.toml"\ncount = 50\n' if level < 3 else ""
        (tmp_path / f"{level}.toml").write_text(f'format = 1\n[variables.a]\ntype = "yes/no"\n{inner}')
    with pytest.raises(kw.InputError, match="10,000 instances"):
        kw.load_knowledge_base(tmp_path / "0.toml")


def test_instances_are_advised_by_their_components_model_and_valid_together():
    c, notes = open_product("substation")
    bay, _ = open_product("switchgear")
    shared = {name: value for name, value in c.complete().items() if name in c.kb.components["bays"].shared}
    c.apply(shared | {"bays": "5", "bays[4].bay_type": "transformer"})
    bay.apply(shared | {"bay_type": "transformer"})
    suggested, alone = c.suggest(), bay.suggest()["shipping"]
    assert (suggested["bays[4].shipping"].value, notes) == (alone.value, [])
    assert suggested["bays[4].shipping"].probability == pytest.approx(alone.probability, abs=0.02)
    assert c.is_possible({**c.choices, **{name: each.value for name, each in suggested.items()}})
    assert c.adviser.evidence(c.choices, "bays[4].shipping").has_history
    c.accept()
    assert State.of(c).is_complete
    assert c.price() > Decimal(5 * 148_000)


def test_the_commands_list_no_absent_instance_and_shared_values_once(cli, tmp_path):
    for command in ("suggest", "finish"):
        printed = cli(command, write_wall(tmp_path), "--set", "units=2").out
        assert "units[2].kind" in printed
        assert "units[3]" not in printed
        assert printed.count("wood") == 1


def test_distinct_also_takes_plain_variables():
    text = "format = 1\n" + "".join(f'[variables.{name}]\nvalues = ["x", "y", "z"]\n' for name in "abc")
    assert (
        count_products(kw.Configurator(parse_toml(f'{text}[rules.r]\nexpression = "distinct(a, b, c)"'))) == 6
    )


def test_a_group_under_a_shared_variable_is_still_asked(tmp_path):
    lit = '[variables.lit]\ntype = "yes/no"\n'
    lamps = '[groups.lamps]\nowner = "lit"\n[variables.spot]\ntype = "yes/no"\ngroup = "lamps"\n'
    c = opened(tmp_path, wall=WALL.replace('["wood"]', '["wood", "lit"]') + lit, shelf=SHELF + lit + lamps)
    assert "units[2].spot" in Outline(c.kb).places
