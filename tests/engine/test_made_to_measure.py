"""The roller blind, from its file to its quote."""

import pickle
from dataclasses import replace
from decimal import Decimal

import pytest

import kitwright as kw
from engine.base.messages import Speech, speaking
from engine.configuring.reasons import reasons
from engine.editing.diagnosing import Fault, diagnose
from engine.editing.draft import Draft, Item
from engine.editing.price_grids import GridCells
from engine.editing.renaming import Rename, RenameValue
from engine.editing.tick_matrix import ticked_rows
from engine.formats.files import knowledge_base_path
from engine.offers.export.exporting import export_quote

TEXT = knowledge_base_path("blind").read_text("utf-8")
OFFICE = {"width": "2100", "drop": "2400", "fabric": "dimout", "housing": "cassette", "control": "mains"}


def written(folder, old="", new=""):
    assert old in TEXT
    (folder / "blind.toml").write_text(TEXT.replace(old, new, 1), "utf-8")
    return folder / "blind.toml"


@pytest.fixture(scope="module")
def shared():
    return kw.Configurator(kw.load_knowledge_base("blind"))


@pytest.fixture
def blind(shared):
    shared.reset()
    return shared


def test_a_choice_narrows_the_sizes_and_a_reason_gives_the_figures(blind):
    blind.apply({"fabric": "blackout", "control": "chain", "drop": "2000"})
    assert (blind.allowed()["width"][0], blind.allowed()["width"][-1]) == ("500", "1552")
    with pytest.raises(kw.Conflict) as refusal:
        blind.choose("width", "2000")

    (reason,) = reasons(blind.kb, refusal.value.explanation)
    assert reason.rows[0].startswith("Hanging weight would be ")
    assert reason.rows[0].endswith("; the limit is 2.5 kg.")
    assert {"drop": "1379"} in [repair.changes for repair in blind.repairs("width", "2000")]


def test_price_parts_and_computed_values_wait_for_their_inputs(blind):
    assert (blind.price(), blind.parts(), blind.computed()["area"]) == (0, [], None)
    blind.apply(OFFICE | {"printed": "no"})
    assert blind.computed()["area"] == Decimal("5.04")
    assert blind.price() == 246 + Decimal("48.45") + Decimal("79.80") + 189
    assert [(part.number, part.label, part.quantity) for part in blind.parts()] == [
        ("MO-230", "Control: Mains motor", 1),
        ("TU-38", "Tube, cut to 2,058 mm", 1),
        ("CL-dimout", "Cloth", Decimal("5.6")),
        ("BR-2", "Bracket", 3),
    ]


def test_the_standard_is_suggested_and_taken_but_never_forced(blind):
    assert blind.suggest()["housing"].value == blind.complete()["housing"] == "open"
    assert blind.allowed()["housing"] == ("open", "cassette")


def test_a_quote_has_its_quantity_break_its_single_charge_and_nothing_hidden(blind, tmp_path):
    blind.apply(OFFICE | {"printed": "yes"})
    assert kw.Offer().with_position(blind).quote().is_draft
    blind.choose("lettering", "Reception")
    with speaking(Speech("de", "de_DE")):
        quote = kw.Offer().with_position(blind, quantity=10).quote()
    assert quote.totals.total == 10 * (Decimal("221.40") + Decimal("48.45") + Decimal("79.80") + 189) + 45
    export_quote(quote, tmp_path / "quote.csv")
    text = (tmp_path / "quote.csv").read_text("utf-8")
    assert [word in text for word in ("Artwork for “Reception”", "5.04 m²", "list_price", "tube_length")] == [
        True,
        True,
        False,
        False,
    ]


def test_a_saved_offer_keeps_its_text_and_tells_of_a_changed_charge(tmp_path):
    first = kw.Configurator(kw.load_knowledge_base(written(tmp_path)))
    first.apply(OFFICE | {"printed": "yes", "lettering": "Reception"})
    first.offer = replace(first.offer, quantity=2)
    first.save(tmp_path / "offer.toml")
    assert kw.open_configuration(tmp_path / "offer.toml").texts == {"lettering": "Reception"}
    written(tmp_path, 'amount = "45"', 'amount = "50"')
    with pytest.warns(UserWarning, match="as quoted: 45.00 EUR; today: 50.00 EUR"):
        again = kw.open_configuration(tmp_path / "offer.toml")
    assert again.offer.quote().totals == first.offer.quotes[-1].totals


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("width * drop / 1000000", "load * 2", "area → load → area"),
        ("2000 | 96  | 129  |", "2000 | 96  |", "has 5 cells, where 6"),
        ("2600 | 112", "1900 | 112", "must rise"),
        ("1 + ceil(width / 1200)", "2 - ceil(width / 1200)", "quantity is negative"),
        ("38 * width / 1000", "38 / (width - 900)", "divides by zero"),
        ("blind-pictures/screen.svg", "../screen.svg", "outside the folder"),
        ("{tube_length}", "{tube}", 'no variable "tube"'),
        ("ceil(area, 0.1)", "ciel(area, 0.1)", 'Did you mean "ceil"'),
        ("drop <= 4 * width", "lettering = 4", "free text"),
    ],
)
def test_bad_input_gets_an_error_near_its_line(tmp_path, old, new, message):
    with pytest.raises(kw.InputError, match=message) as refusal:
        kw.Configurator(kw.load_knowledge_base(written(tmp_path, old, new)))
    assert 0 <= TEXT[: TEXT.index(old)].count("\n") + 1 - refusal.value.line <= 5


def test_its_rules_are_the_same_in_the_process_that_trains():
    kb = kw.load_knowledge_base("blind")
    assert pickle.loads(pickle.dumps(kb)).constraints == kb.constraints


def test_a_wrong_price_fails_its_test(tmp_path):
    diagnosis = diagnose(kw.load_knowledge_base(written(tmp_path, "price = 115.40", "price = 115")))
    assert [(finding.fault, finding.subject) for finding in diagnosis.findings] == [
        (Fault.FAILING_TEST, "kitchen")
    ]


def test_toml_carries_everything_and_other_formats_refuse_by_name(blind, tmp_path):
    kw.save_knowledge_base(blind.kb, tmp_path / "copy.toml")
    copy = kw.load_knowledge_base(tmp_path / "copy.toml")
    assert replace(copy, product=blind.kb.product) == blind.kb
    assert copy.variables["width"].label.versions["de"] == "Breite"
    with pytest.raises(kw.InputError, match=r"\[computed.area\]"):
        kw.save_knowledge_base(blind.kb, tmp_path / "copy.uvl")


def test_renames_follow_into_formulas_labels_grids_and_tests():
    draft = Draft.of(TEXT)
    for edit in (
        Rename(Item("variables", "width"), "breadth"),
        Rename(Item("variables", "lettering"), "words"),
        Rename(Item("computed", "area"), "surface"),
        Rename(Item("computed", "tube_length"), "tube"),
        RenameValue("housing", "open", "bare"),
        RenameValue("housing", "cassette", "box"),
    ):
        draft = edit.applied(draft)
    kb, mistakes = draft.compiled(None)
    assert (mistakes, kb.defaults["housing"], kb.charges["blind"].label) == (
        [],
        "bare",
        "Blind, {breadth} × {drop}",
    )


def test_a_grid_is_pasted_as_the_spreadsheet_shows_it():
    block = [["H \\ B", "1.000 mm", "2.000 mm"], [], ["1.500 mm", "1.089,50 €", "–"]]
    cells = GridCells.of(Draft.of(TEXT), Item("computed", "list_price"))
    assert cells.pasted(0, 0, block).cells == (("", "1000", "2000"), ("1500", "1089.5", ""))
    with pytest.raises(kw.InputError, match="could be"):
        cells.pasted(0, 0, [["", "1.000"], ["1.500", "80"]])


def test_a_matrix_of_ticks_becomes_rows(blind):
    block = [["", "Chain", "Battery motor", "mains"], ["Screen", "x", "X", ""], ["Blackout", "", "", "✓"]]
    rows = [["screen", "chain, battery"], ["blackout", "mains"]]
    assert ticked_rows(block, blind.kb.variables, ()) == (["fabric", "control"], rows)
    assert (
        ticked_rows([["fabric", "control", "x"], *[["screen", "chain", ""]] * 2], blind.kb.variables, ())
        is None
    )
