import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest

import kitwright as kw
from engine.base.writing import is_offer
from engine.offers.company import Company, Practice, remembered
from engine.offers.export.content import quote_sums
from engine.offers.opening import ProductChanged, ProductChangedWarning, ProductNotFound
from engine.offers.saving.file_format import read_offer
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
def test_the_samples_of_one_product_open_whole_and_survive_saving(version, tmp_path):
    path = Path(shutil.copy(SAMPLE.with_name(f"configuration-{version}.toml"), tmp_path))
    saved = read_offer(path)
    (position,) = saved.positions
    assert position.choices == {"type": "limo", "fuel": "4.2", "color": "black", "skibag": "no"}
    assert (position.quantity, position.accepted, saved.discount, saved.tax) == (2, {"color"}, 10, 19)
    assert (saved.status, saved.notes, saved.key[:6]) == ("sent", "Two lines\nof notes.", "cd828b")
    kw.open_configuration(path).save(path)
    assert path.read_text("utf-8").startswith("format = 3")
    for quotes in (saved.quotes, read_offer(path).quotes[:2]):
        assert [(q.revision, q.sent, q.is_draft, q.total_text) for q in quotes] == [
            (1, True, True, "61,239.78 EUR"),
            (2, False, False, "72,485.28 EUR"),
        ]
        assert [amount for _, amount in quote_sums(quotes[1])] == [
            68_680 - 1000,
            -6768,
            60_912,
            Decimal("11573.28"),
            Decimal("72485.28"),
        ]
        assert quotes[0].company.logo.startswith(b"\x89PNG")


def test_the_sample_of_several_positions_opens_without_its_products():
    saved = read_offer(SAMPLE.with_name("configuration-3.toml"))
    assert [(type(item).__name__, item.quantity, item.alternative) for item in saved.items] == [
        ("Position", 2, False),
        ("Position", 2, True),
        ("FreeLine", 1, False),
    ]
    assert [(q.number, q.revision, q.terms.language, q.totals.total) for q in saved.quotes] == [
        ("2027-0001", 1, "de", Decimal("72891.90")),
        ("2027-0001", 2, "de", Decimal("72297.25")),
    ]
    assert saved.total() == saved.quotes[-1].totals.total


def test_a_company_file_of_format_1_keeps_its_sender(home):
    (home / "quotes").mkdir()
    (home / "quotes" / "company.toml").write_text(
        'format = 1\n\n[company]\nname = "Acme"\npaper = "Letter"\n'
    )
    assert remembered() == (Company("Acme", paper="Letter"), Practice())


def test_windows_line_ends_and_a_byte_order_mark_change_nothing(offer):
    before = read_offer(offer)
    offer.write_bytes(b"\xef\xbb\xbf" + offer.read_bytes().replace(b"\n", b"\r\n"))
    assert is_offer(offer)
    assert read_offer(offer) == before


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
    quoted = read_offer(offer).quotes[0]
    edit(
        offer.with_name("pump.toml"),
        ('id = "ring", price = 45.50', 'id = "o-ring", former = ["ring"], price = 99'),
    )
    with pytest.warns(ProductChangedWarning, match=r"45\.50 EUR; today: 99\.00 EUR"):
        configurator = kw.open_configuration(offer)
    assert (configurator.choices["seal"], configurator.accepted) == ("o-ring", {"seal"})
    configurator.save(offer)
    assert {each.items[0].specification.lines for each in read_offer(offer).quotes} == {
        quoted.items[0].specification.lines
    }

    configurator.offer = replace(configurator.offer, notes="Urgent")
    configurator.save(offer)
    assert read_offer(offer).quotes[-1].totals == quoted.totals

    configurator.choose("cable", "3")
    configurator.save(offer)
    old, *_, new = read_offer(offer).quotes
    assert old.totals == quoted.totals
    assert new.totals.items[0].unit.amount == configurator.price() - 99 + Decimal("45.50")


def test_a_retired_choice_is_never_dropped_unasked(offer):
    edit(offer.with_name("pump.toml"), ('id = "ring"', 'id = "lip"'))
    with pytest.raises(ProductChanged, match="Retired: Seal") as refusal:
        kw.open_configuration(offer)
    (reopening,) = refusal.value.opened.reopenings.values()
    assert reopening.position(reopening.remedies[0]).configuration.choices == WHOLE | {"seal": "lip"}


def test_saving_never_overwrites_the_product(tmp_path):
    with pytest.raises(kw.InputError, match="overwrite"):
        pump(tmp_path).save(tmp_path / "pump.toml")
    assert not is_offer(tmp_path / "pump.toml")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 3", "format = 4", "newer Kitwright"),
        ("\nquantity = 2", '\nquantity = "two"', 'item 1: "quantity" must be a whole number'),
        ("\ncustomer =", "\ncostumer =", 'Did you mean "customer"'),
        ('"cost":"200"', '"cost":"NaN"', "too many digits"),
        ('"cost":"200"', '"cost":[]', '"lines" is damaged'),
        ('"cost":"200"', '"cost":"100"', "quote 1: its lines and terms come to"),
        ('kind = "configuration"', "", "not a saved offer"),
    ],
)
def test_faults_are_named(offer, old, new, message):
    edit(offer, (old, new))
    with pytest.raises(kw.InputError, match=message):
        read_offer(offer)


@pytest.mark.parametrize("version", [1, 3])
def test_a_file_cut_off_at_any_line_is_refused(tmp_path, version):
    lines = SAMPLE.with_name(f"configuration-{version}.toml").read_text("utf-8").splitlines(keepends=True)
    for end in range(len(lines)):
        (tmp_path / "cut.toml").write_text("".join(lines[:end]), "utf-8")
        with pytest.raises(kw.InputError):
            read_offer(tmp_path / "cut.toml")


@pytest.mark.parametrize("version", [1, 3])
def test_any_value_of_the_wrong_kind_gives_a_message(tmp_path, version):
    rng, refused = random.Random(1), 0
    lines = SAMPLE.with_name(f"configuration-{version}.toml").read_text("utf-8").splitlines()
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
            read_offer(tmp_path / "a.toml")
        except kw.InputError:
            refused += 1
    assert refused > 300


def test_no_writer_drops_a_quote(tmp_path):
    path, first = tmp_path / "a.toml", pump(tmp_path)
    first.save(path)
    first.choose("cable", "3")
    first.save(path)
    pump(tmp_path, {"seal": "gland"}).save(path)  # as when the script runs again
    assert len(read_offer(path).quotes) == 3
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
    assert (read_offer(offer).positions[0].choices["cable"], len(read_offer(offer).quotes)) == ("4", 3)


def test_simultaneous_saves_keep_every_quote(offer):
    def save(length):
        configurator = kw.open_configuration(offer)
        configurator.choose("cable", str(length))
        configurator.save(offer, overwrite=True)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save, range(3, 11)))
    assert len(read_offer(offer).quotes) == 9


def test_a_script_does_not_save_over_another_customers_offer(tmp_path):
    def saved(customer):
        return kw.Offer(customer=customer).with_line("Survey", 90).save(tmp_path / "offer.toml")

    saved("Example Ltd")
    saved("Example Ltd")
    with pytest.raises(kw.InputError, match="another offer"):
        saved("Sample plc")
    assert kw.open_offer(tmp_path / "offer.toml").customer == "Example Ltd"
