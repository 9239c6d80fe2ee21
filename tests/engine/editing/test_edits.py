import random
from decimal import Decimal

import pytest

from engine.base.errors import InputError
from engine.editing import values, working_copy
from engine.editing.draft import PRODUCT, Draft, Item
from engine.editing.duplicating import Duplicate
from engine.editing.edits import Add, Move, Remove, Retype, Set
from engine.editing.grids import TableRows
from engine.editing.patching import data_of
from engine.editing.renaming import Delete, DeleteValues, Rename, RenameValue
from tests.engine.editing.drafts import BY_HAND, CAR, compiled, diff

SIZE = Item("variables", "size")
NAMES = ["x", "a b", 'say "hi"', "größe", "007", "and", "a.b", "it's", "back\\slash", "city", "#", "[x]"]


def test_a_one_rule_change_is_a_one_line_diff():
    draft = Draft.of("\ufeff" + CAR.replace("\n", "\r\n"))
    edited = Set({Item("rules", "c5"): {"expression": "type = combi -> pdc"}}).applied(draft)
    assert diff(draft, edited) == [
        '- expression = "type = combi -> skibag"\r',
        '+ expression = "type = combi -> pdc"\r',
    ]


@pytest.mark.parametrize(
    ("item", "key", "value", "lines"),
    [
        (PRODUCT, "name", "Pump 2", ['+ product.name = "Pump 2"   # shown on quotes']),
        (PRODUCT, "currency", "EUR", ['+ product.currency = "EUR"']),
        (Item("variables", "heated"), "part", "H-1", ['+ heated.part = "H-1"']),
        (
            Item("variables", "seal"),
            "group",
            None,
            ['+ seal = { values = ["007", "1,7", "1.70"] }   # codes'],
        ),
        (Item("variables", "length"), "range", {"from": 1, "to": 5}, ["+ range = { from = 1, to = 5 }"]),
        (Item("variables", "colour"), "values", ["red"], ['+ values = ["red"]']),
        (SIZE, "values", [10, {"id": 20, "price": 5}, 30, 40], ["+     30,", "+     40,"]),
    ],
)
def test_inline_tables_and_dotted_keys_are_edited_in_their_own_style(item, key, value, lines):
    draft = Draft.of(BY_HAND)
    edited = Set({item: {key: value}}).applied(draft)
    compiled(edited)
    assert [line for line in diff(draft, edited) if line[0] == "+"] == lines
    assert edited.field(item, key) == value


def test_a_moved_value_takes_its_comments_along():
    edited = Set({SIZE: {"values": [{"id": 20, "price": 5}, 10, 30]}}).applied(Draft.of(BY_HAND))
    assert "{ id = 20, price = 5 },\n    # the old line\n    10,   # rare\n" in edited.text


def test_a_moved_section_takes_the_comments_above_it_and_leaves_those_below():
    edited = Move(SIZE, Item("variables", "colour")).applied(Draft.of(BY_HAND))
    assert list(compiled(edited).variables)[2:] == ["length", "colour", "size"]
    assert "casts.\n[variables.size]" in edited.text
    assert "  ]\n\n# ------------------------------ Rules" in edited.text


def test_removing_a_section_keeps_the_heading_after_it():
    edited = Remove((Item("variables", "colour"),)).applied(Draft.of(BY_HAND))
    assert "colour" not in edited.text
    assert "range.to = 3\n\n# ------------------------------ Rules" in edited.text


def test_new_items_stand_with_their_kind():
    draft = working_copy.empty().draft
    draft = Add(Item("rules", "r"), {"expression": "a"}).applied(draft)
    draft = Add(Item("variables", "a"), {"type": "yes/no"}).applied(draft)
    assert (
        draft.text
        == 'format = 1\n\n[product]\n\n[variables.a]\ntype = "yes/no"\n\n[rules.r]\nexpression = "a"\n'
    )
    assert "extra" in compiled(Add(Item("groups", "extra")).applied(Draft.of(BY_HAND))).groups


def test_a_taken_id_is_refused():
    with pytest.raises(InputError, match="taken"):
        Add(Item("rules", "fits")).applied(Draft.of(BY_HAND))


def test_a_section_with_a_syntax_error_does_not_block_the_others():
    draft = Draft.of(CAR.replace('"Every Limo has park distance control."', "Every Limo"))
    assert Set({Item("rules", "c1"): {"text": "x"}}).applied(draft).field(Item("rules", "c1"), "text") == "x"
    with pytest.raises(InputError, match="Source page"):
        Set({Item("rules", "c6"): {"text": "x"}}).applied(draft)


def test_retyping_keeps_the_line_ends_of_untouched_lines_and_recuts_the_sections():
    rng = random.Random(0)
    for _ in range(300):
        draft = Draft.of("".join(line + rng.choice(["\n", "\r\n"]) for line in CAR.splitlines()))
        at = rng.choice([0, len(CAR), rng.randrange(len(CAR))])
        piece = rng.choice(["", "x", "\n", "'''", "\n[rules.n]\n", "# c\n"])
        typed = CAR[:at] + piece + CAR[at + rng.choice([0, 1, 90]) :]
        edited = Retype(0, len(draft.text), typed).applied(draft)
        assert edited.text.replace("\r\n", "\n") == typed
        assert edited.blocks == Draft.of(edited.text).blocks
        assert edited.text.startswith("".join(draft.text.splitlines(True)[: CAR[:at].count("\n")]))


def random_edit(rng, draft):
    item, name = rng.choice([item for item in draft.places if item.id]), rng.choice(NAMES)
    other = Item(item.kind, rng.choice(draft.ids[item.kind]))
    listed = values.unfolded(draft.field(item, "values"))
    edits = [
        Set({item: {rng.choice(["label", "text", "help"]): rng.choice([None, name, f"{name}\n'''{name}"])}}),
        Set({PRODUCT: {"base_price": Decimal("1.50")}}),
        Add(Item(item.kind, name), {}, rng.choice([None, item])),
        Duplicate(item, name),
        Move(item, other),
        Rename(item, name),
        Delete(item, rng.random() < 0.5),
    ]
    if listed:
        value = values.value_id(rng.choice(listed))
        edits += [RenameValue(item.id, value, name), DeleteValues(item.id, (value,), True)]
        edits += [Set({item: {"values": values.folded(rng.sample(listed, len(listed)))}})]
    if item.kind == "tables" and (grid := TableRows.of(draft, item)).columns:
        edits += [grid.with_cells(rng.randint(0, len(grid.lines)), 0, [[name]]), grid.without_rows({0})]
    return rng.choice(edits)


@pytest.mark.parametrize(
    "text", [CAR, BY_HAND, "\ufeff" + BY_HAND.replace("\n", "\r\n")], ids=["car", "hand", "windows"]
)
def test_any_run_of_edits_undone_restores_the_file_byte_for_byte(tmp_path, text):
    (path := tmp_path / "product.toml").write_bytes(text.encode())
    for seed in range(20):
        rng, copy = random.Random(seed), working_copy.opened(path)
        for _ in range(12):
            try:
                copy.apply(random_edit(rng, copy.draft), "edit", run=rng.choice([None, "typing"]))
            except InputError as error:
                assert "laid out" not in error.cause  # noqa: PT017, a taken id is refused by right
            data_of(copy.draft.text.removeprefix("\ufeff"))
            assert copy.draft.blocks == Draft.of(copy.draft.text).blocks
            assert "\r" not in text or "\n" not in copy.draft.text.replace("\r\n", "")
        edited = copy.draft.text
        copy.was_saved(*working_copy.write(copy.draft, copy.home, path))
        assert path.read_bytes() == edited.encode() != text.encode()
        while copy.done:
            copy.undo()
        copy.was_saved(*working_copy.write(copy.draft, copy.home, path))
        assert path.read_bytes() == text.encode()
        while copy.undone:
            copy.redo()
        assert copy.draft.text == edited
