import random
import shutil
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

import kitwright as kw
from engine.base import limits
from engine.configuring.opening import open_product
from engine.orders.recorded import recorded_orders
from tests.assemblies import SHELF, write_wall
from tests.offers import PUMP, blind, edit, pump

SAMPLES = Path(__file__).parents[2] / "samples"


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def published(tmp_path):
    kw.publish(write_wall(tmp_path), tmp_path / "wall.kitwright")
    return tmp_path / "wall.kitwright"


def test_a_published_product_has_its_rules_prices_pictures_and_net_and_no_orders(tmp_path, cli):
    told = cli("publish", "blind", "-o", path := tmp_path / "blind.kitwright").out
    assert all(
        words in told
        for words in ("Named numbers: kg, lifts and rate", "list_price", "blind.onnx", "screen.svg")
    )
    original, copy = kw.load_knowledge_base("blind"), kw.load_knowledge_base(path)
    assert (copy.rules, copy.charges, copy.computed, copy.history_path) == (
        original.rules,
        original.charges,
        original.computed,
        None,
    )
    configurator = open_product(path)[0]
    configurator.apply(blind().choices)
    assert kw.Offer().with_position(configurator).quote() == blind().offer.quote()
    configurator.retract("fabric")
    assert configurator.suggest()["fabric"].probability
    assert not any(
        word in b"".join(members(path).values()) for word in (b"synthetic-orders", b"PRIVATE", b"kitchen")
    )


def test_components_come_along_with_their_pictures_and_nets(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "oak.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"><!-- secret --></svg>'
    )
    shelf = SHELF.replace('part = "OAK"', 'part = "OAK", image = "oak.svg"').replace(
        "[variables.note]", "# secret\n[variables.note]"
    )
    (tmp_path / "parts" / "shelf.toml").write_text(shelf)
    edit(write_wall(tmp_path), ('"shelf.toml"', '"parts/shelf.toml"'))
    path = tmp_path / "wall.kitwright"
    assert kw.publish(tmp_path / "wall.toml", path)["pictures"] == ["oak.svg"]
    shutil.rmtree(tmp_path / "parts")
    kb = kw.load_knowledge_base(path)
    assert kb.picture(kb.variables["units[2].wood"].about("oak").image).is_file()
    assert b"secret" not in b"".join(members(path).values())
    kw.publish("substation", path := tmp_path / "row.kitwright")
    net = kw.load_knowledge_base(path).components["bays"].kb.model_path
    assert net.read_bytes() == kw.load_knowledge_base("switchgear").model_path.read_bytes()


def test_an_offer_follows_its_published_file_to_a_new_edition_and_records_beside_it(published, tmp_path):
    configurator = kw.Configurator(kw.load_knowledge_base(published))
    configurator.adopt(configurator.complete("cheapest"))
    configurator.offer.marked("won").save(tmp_path / "a.toml")
    edit(tmp_path / "shelf.toml", ("base_price = 40", "base_price = 45"))
    kw.publish(tmp_path / "wall.toml", published)
    with pytest.warns(Warning, match="today: 45.00 EUR"):
        offer = kw.open_offer(tmp_path / "a.toml")
    assert (offer.total(), replace(offer, holds_prices=False).total()) == (140, 145)
    assert len(recorded_orders(offer.positions[0].configuration.kb.components["units"].kb)) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.uvl",
            "features\n    Root // secret\n        optional\n            A\n            B\n",
        ),
        ("a.coom", "// secret\nproduct { 0..2 Bag bags /* secret */ }\nenumeration Bag { Small Large }"),
    ],
)
def test_imported_models_are_published_without_their_comments(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    kw.publish(tmp_path / name, path := tmp_path / "a.kitwright")
    assert b"secret" not in b"".join(members(path).values())
    one, other = (kw.Configurator(kw.load_knowledge_base(each)).allowed() for each in (tmp_path / name, path))
    assert one == other


def test_an_older_net_with_orders_inside_is_left_out_and_named(tmp_path, cli):
    pump(
        tmp_path,
        text=PUMP.replace("[product]", f'[product]\nmodel = "{(SAMPLES / "model-1.onnx").as_posix()}"'),
    )
    told = cli("publish", tmp_path / "pump.toml", "-o", tmp_path / "a.kitwright").out
    assert "Left out: model-1.onnx: this older recommender has past orders inside it" in told
    assert set(members(tmp_path / "a.kitwright")) == {"published.toml", "product.toml"}


@pytest.mark.parametrize(
    "name", ["../out.toml", "/tmp/out.toml", "a/picture-1.png", "..\\out.toml", "C:out.toml", "run.py"]
)
def test_a_member_with_a_name_of_its_own_is_refused_before_anything_is_written(published, home, name):
    with pytest.raises(kw.InputError, match="which no published product has"):
        kw.load_knowledge_base(packed(published, members(published) | {name: b"x"}))
    assert not any((home / "published").iterdir())
    assert not (home / "out.toml").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"[product]", b'[product]\nhistory = "../orders.csv"', "a file outside itself"),
        (b"[product]", b'[product]\nmodel = "../a.onnx"', "a file outside itself"),
        (b'file = "', b'file = "../', "outside the folder"),
        (b"format = 1", b"format = 9", "newer Kitwright"),
    ],
)
def test_what_it_names_must_be_inside_it(published, old, new, message):
    with pytest.raises(kw.InputError, match=f"wall.kitwright.*{message}"):
        kw.load_knowledge_base(
            packed(published, {name: text.replace(old, new) for name, text in members(published).items()})
        )


def test_too_much_is_refused_unread(published, home, monkeypatch):
    files = members(published)
    monkeypatch.setattr(limits, "PUBLISHED_BYTES", 2**20)
    monkeypatch.setattr(limits, "PUBLISHED_FILES", 20)
    for more, what in (
        ({"net-1.onnx": bytes(2**21)}, "bytes"),
        ({f"net-{n}.onnx": b"" for n in range(20)}, "files"),
    ):
        with pytest.raises(kw.InputError, match=f"{what} in a published product"):
            kw.load_knowledge_base(packed(published, files | more))
    assert not any((home / "published").iterdir())


def test_a_damaged_file_gives_a_message_or_the_same_product(published):
    rng, data, product, refused = (
        random.Random(1),
        published.read_bytes(),
        kw.load_knowledge_base(published),
        0,
    )
    for _ in range(400):
        damaged, place = bytearray(data), rng.randrange(len(data))
        damaged[place : place + rng.choice((1, 1, 1, 4, 200))] = rng.randbytes(rng.choice((0, 1, 1, 1, 4)))
        published.write_bytes(damaged)
        try:
            assert kw.load_knowledge_base(published) == product
        except kw.InputError:
            refused += 1
    assert refused > 250


def test_the_sample_of_format_1_still_opens():
    configurator = kw.Configurator(kw.load_knowledge_base(SAMPLES / "published-1.kitwright"))
    configurator.apply({"wood": "oak", "units": "1", "units[1].kind": "open"})
    assert configurator.price() == 165
