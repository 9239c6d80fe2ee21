"""What the editor works out around its edits: the checks, excerpts, kinds and the spare copy."""

import random
from dataclasses import replace
from itertools import product

import pytest

from engine.base.errors import InputError
from engine.editing import working_copy
from engine.editing.checking import Checker
from engine.editing.draft import PRODUCT, Draft, Item
from engine.editing.edits import Add, Remove, Set
from engine.editing.excerpts import Excerpt
from engine.editing.kinds import ChangeKind
from engine.knowledge.variables import Kind
from tests.engine.editing.drafts import CAR, compiled


def test_the_impact_is_the_edits_alone_also_when_the_history_is_new_or_grows(tmp_path):
    saved, checker = Set({PRODUCT: {"history": None}}).applied(Draft.of(CAR)), Checker()
    draft = Set({PRODUCT: {"history": "orders.csv"}}).applied(saved)
    draft = Add(Item("rules", "new"), {"expression": "type != limo"}).applied(draft)
    for times in (1, 2):
        (tmp_path / "orders.csv").write_text("type,skibag\n" + "city,yes\nlimo,no\ncombi,yes\n" * times)
        *_, last = checker.stages(draft, saved, tmp_path / "car.toml")
        assert (last.impact.orders, last.impact.rejected) == (3 * times, times)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_typing_in_an_excerpt_changes_only_its_line(newline):
    lines, rng = [f"# remark {number}" for number in range(1, 12_000)], random.Random(0)
    draft = Draft.of("\ufeff" + "".join(line + newline for line in lines))
    for number in [1, len(lines), *rng.sample(range(1, len(lines)), 10)]:
        excerpt = Excerpt.around(draft, number)
        shown = excerpt.text.split("\n")
        assert len(shown) < len(lines)
        assert shown[number - excerpt.line] == lines[number - 1]
        shown[number - excerpt.line] += "!"
        edited = replace(excerpt, text="\n".join(shown)).applied(draft)
        assert edited.text == draft.text.replace(f" {number}{newline}", f" {number}!{newline}")


@pytest.mark.parametrize(
    ("first", "second"),
    list(product([Kind.CHOICE, Kind.NUMBERS, Kind.RANGE], sorted(set(Kind) - {Kind.TEXT}))),
)
def test_a_change_of_kind_leaves_a_sound_variable_with_the_values_it_can_keep(first, second):
    item = Item("variables", "size")
    draft = Add(item, {"unit": "m", "values": [1, 2, 3], "price_per_unit": 5}).applied(Draft.of(CAR))
    variable = compiled(ChangeKind(item, second).applied(ChangeKind(item, first).applied(draft))).variables[
        "size"
    ]
    assert variable.kind is second
    assert variable.values == (("yes", "no") if second is Kind.YES_NO else ("1", "2", "3"))


def test_recovered_work_does_not_overwrite_a_file_that_changed_since(tmp_path):
    (path := tmp_path / "car.toml").write_text(CAR)
    copy = working_copy.opened(path)
    copy.apply(Remove((Item("rules", "c1"),)), "deleting")
    working_copy.keep(copy.draft, copy.home, spare := tmp_path / "spare")
    path.write_text(f"{CAR}# theirs\n")
    again = working_copy.recovered(spare)
    assert (again.draft.text, again.is_modified) == (copy.draft.text, True)
    with pytest.raises(working_copy.ChangedOnDisk):
        working_copy.write(again.draft, again.home, path)
    path.unlink()
    assert working_copy.recovered(spare).draft.text == copy.draft.text
    spare.write_text("{")
    with pytest.raises(InputError, match="damaged"):
        working_copy.recovered(spare)
