import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest

import kitwright as kw
from engine.base.writing import is_offer
from engine.offers.file_format import read_document
from engine.offers.opening import ProductChanged, ProductChangedWarning, ProductNotFound
from tests.offers import WHOLE, edit, pump

SAMPLE = Path(__file__).parents[2] / "samples" / "configuration-1.toml"


@pytest.fixture
def offer(tmp_path):
    configurator = pump(
        tmp_path, {}, customer='Ñandú "東京" \\', notes="a\nb\x01", quantity=2, discount=7.7, tax=19
    )
    configurator.apply(WHOLE, accepted=["seal"])
    configurator.save(tmp_path / "Angebot für 1.toml")
    return tmp_path / "Angebot für 1.toml"


def test_opening_and_saving_loses_nothing(offer):
    before = offer.read_bytes()
    configurator = kw.open_configuration(offer)
    assert (list(configurator.choices.items()), configurator.accepted) == (list(WHOLE.items()), {"seal"})
    assert (configurator.offer.customer, configurator.offer.discount) == ('Ñandú "東京" \\', Decimal("7.7"))
    assert not configurator.undo()
    configurator.save(offer)
    assert offer.read_bytes() == before


@pytest.mark.parametrize("version", [1, 2])
def test_the_sample_of_each_format_still_opens(version):
    saved = read_document(SAMPLE.with_name(f"configuration-{version}.toml"))
    assert saved.choices == {"type": "limo", "fuel": "4.2", "color": "black", "skibag": "no"}
    assert [(q.sent, q.is_draft, q.total_text) for q in saved.offer.quotes] == [
        (True, True, "61,239.78 EUR"),
        (False, False, "72,485.28 EUR"),
    ]
    assert saved.offer.quotes[0].company.logo.startswith(b"\x89PNG")
    assert kw.open_configuration(SAMPLE).choices == saved.choices


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(offer):
    before = read_document(offer)
    offer.write_bytes(b"\xef\xbb\xbf" + offer.read_bytes().replace(b"\n", b"\r\n"))
    assert is_offer(offer)
    assert read_document(offer) == before


def test_the_product_is_found_after_either_or_both_have_moved(tmp_path):
    (tmp_path / "old" / "offers").mkdir(parents=True)
    pump(tmp_path / "old").save(tmp_path / "old" / "offers" / "a.toml")
    alone = Path(shutil.copy(tmp_path / "old" / "offers" / "a.toml", tmp_path))
    assert kw.open_configuration(alone).choices == WHOLE
    new = (tmp_path / "old").rename(tmp_path / "new")
    assert kw.open_configuration(new / "offers" / "a.toml").choices == WHOLE
    with pytest.raises(ProductNotFound, match=r"pump\.toml"):
        kw.open_configuration(alone)
    assert kw.open_configuration(alone, new / "pump.toml").choices == WHOLE


def test_an_example_is_saved_by_name_and_brings_its_model(tmp_path):
    kw.Configurator(kw.load_knowledge_base("car")).save(tmp_path / "a.toml")
    assert "knowledge_bases" not in (tmp_path / "a.toml").read_text("utf-8")
    assert kw.open_configuration(tmp_path / "a.toml").suggest()


def test_renames_follow_and_quoted_prices_survive_saving(offer):
    quoted = read_document(offer).offer.quotes[0]
    edit(
        offer.with_name("pump.toml"),
        ('id = "ring", price = 45.50', 'id = "o-ring", former = ["ring"], price = 99'),
    )
    with pytest.warns(ProductChangedWarning, match=r"45\.50 EUR; today: 99\.00 EUR"):
        configurator = kw.open_configuration(offer)
    assert (configurator.choices["seal"], configurator.accepted) == ("o-ring", {"seal"})
    configurator.save(offer)
    assert [each.lines for each in read_document(offer).offer.quotes] == [quoted.lines]

    configurator.offer = replace(configurator.offer, notes="Urgent")
    configurator.save(offer)
    assert read_document(offer).offer.quotes[-1].totals == quoted.totals

    configurator.choose("cable", "3")
    configurator.save(offer)
    old, _, new = read_document(offer).offer.quotes
    assert (old.totals, new.totals.unit.amount) == (quoted.totals, configurator.price())


def test_a_retired_choice_is_never_dropped_unasked(offer):
    edit(offer.with_name("pump.toml"), ('id = "ring"', 'id = "lip"'))
    with pytest.raises(ProductChanged, match="Retired: Seal") as refusal:
        kw.open_configuration(offer)
    reopening = refusal.value.reopening
    assert reopening.accept(reopening.remedies[0]).configuration.choices == WHOLE | {"seal": "lip"}


def test_saving_never_overwrites_the_product(tmp_path):
    with pytest.raises(kw.InputError, match="overwrite"):
        pump(tmp_path).save(tmp_path / "pump.toml")
    assert not is_offer(tmp_path / "pump.toml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 2", "format = 3", "newer Kitwright"),
        ("\nquantity = 2", '\nquantity = "two"', r'\[offer\]: "quantity" must be a whole number'),
        ("\ncustomer =", "\ncostumer =", 'Did you mean "customer"'),
        ("price = 200", "price = 100", "quote 1: its lines and terms come to"),
        ('kind = "configuration"', "", "not a saved configuration"),
    ],
)
def test_faults_are_named(offer, old, new, message):
    edit(offer, (old, new))
    with pytest.raises(kw.InputError, match=message):
        read_document(offer)


def test_a_file_cut_off_at_any_line_is_refused(tmp_path):
    lines = SAMPLE.read_text("utf-8").splitlines(keepends=True)
    for end in range(len(lines)):
        (tmp_path / "cut.toml").write_text("".join(lines[:end]), "utf-8")
        with pytest.raises(kw.InputError):
            read_document(tmp_path / "cut.toml")


def test_any_value_of_the_wrong_kind_gives_a_message(tmp_path):
    rng, lines, refused = random.Random(1), SAMPLE.read_text("utf-8").splitlines(), 0
    junk = (
        "1",
        "-1",
        "nan",
        "1e999",
        '"x"',
        "true",
        "[]",
        "[1]",
        "{}",
        "[{}]",
        "2020-01-01T00:00:00",
        "[[1]]",
    )
    for _ in range(400):
        changed, number = lines.copy(), rng.randrange(len(lines))
        changed[number] = f"{lines[number].partition('=')[0]}= {rng.choice(junk)}"
        (tmp_path / "a.toml").write_text("\n".join(changed), "utf-8")
        try:
            read_document(tmp_path / "a.toml")
        except kw.InputError:
            refused += 1
    assert refused > 300


def test_no_writer_drops_a_quote(tmp_path):
    path, first = tmp_path / "a.toml", pump(tmp_path)
    first.save(path)
    first.choose("cable", "3")
    first.save(path)
    pump(tmp_path, {"seal": "gland"}).save(path)  # as when the script runs again
    assert len(read_document(path).offer.quotes) == 3
    with pytest.raises(kw.InputError, match="an offer and its quotes"):
        kw.save_knowledge_base(first.kb, path)


def test_a_file_that_changed_since_it_was_opened_is_noticed(offer):
    mine, theirs = kw.open_configuration(offer), kw.open_configuration(offer)
    theirs.choose("cable", "3")
    theirs.save(offer)
    mine.choose("cable", "4")
    with pytest.raises(kw.InputError, match="changed by another program"):
        mine.save(offer)
    mine.save(offer, overwrite=True)
    assert (read_document(offer).choices["cable"], len(read_document(offer).offer.quotes)) == ("4", 3)


def test_simultaneous_saves_keep_every_quote(offer):
    def save(length):
        configurator = kw.open_configuration(offer)
        configurator.choose("cable", str(length))
        configurator.save(offer, overwrite=True)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save, range(3, 11)))
    assert len(read_document(offer).offer.quotes) == 9
