import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import onnx
import pytest

import kitwright as kw
from engine.base.errors import InputError
from engine.recommending import runtime
from engine.recommending.model import Recommender, load_recommender
from engine.recommending.model_files import ModelFiles, private_path
from tests.engine.recommending.bikes import SAMPLE, orders, sample_model


def altered(change=lambda model: None, **fields):
    """The sample, changed and given a fitting checksum."""
    model = onnx.load(SAMPLE)
    change(model)
    text = json.dumps(json.loads(model.metadata_props[0].value) | fields)
    checksum = runtime.checksum(model.SerializeToString(), text.encode())
    onnx.helper.set_model_props(model, {"kitwright": text, "kitwright.sha256": checksum})
    return model.SerializeToString()


def test_a_model_of_format_1_still_opens_and_predicts():
    found = sample_model().predict({"frame": "road"})
    assert list(found) == ["frame", "motor", "gears", "colour"]
    assert found["frame"] == {"road": 1, "city": 0, "cargo": 0}
    colours = [row[3] for row in orders() if row[0] == "road"]
    assert found["colour"]["red"] == pytest.approx(colours.count("red") / len(colours), abs=0.02)


def test_a_choice_without_history_is_ignored_but_a_misspelt_one_is_refused():
    model = sample_model()
    assert model.predict({"bell": "brass"}) == model.predict({})
    with pytest.raises(InputError, match='Did you mean "frame"'):
        model.predict({"frme": "road"})
    with pytest.raises(InputError, match="Values are given as text"):
        model.predict({"gears": 3})


def test_a_newer_format_is_refused():
    with pytest.raises(InputError, match=r"format 4.*Update Kitwright"):
        Recommender(ModelFiles(altered(format=4)))


@pytest.mark.parametrize(
    "fields", [{"rows": 10**9}, {"cells": "AAAA"}, {"net_weight": -1}, {"origin": []}, {"learnt": {"a": []}}]
)
def test_an_impossible_description_is_refused(fields):
    with pytest.raises(InputError, match="damaged"):
        Recommender(ModelFiles(altered(**fields)))


def test_a_foreign_or_missing_file_gets_one_message(tmp_path):
    foreign = onnx.load(SAMPLE)
    del foreign.metadata_props[:]
    for content in (b"", b"frame,motor\nroad,no\n", foreign.SerializeToString()):
        (tmp_path / "m.onnx").write_bytes(content)
        with pytest.raises(InputError, match=r"m\.onnx: this is not an? (ONNX|Kitwright) model"):
            load_recommender(tmp_path / "m.onnx")
    with pytest.raises(InputError, match="cannot be read"):
        load_recommender(tmp_path / "none.onnx")


def test_a_file_that_is_cut_off_or_has_a_flipped_bit_never_predicts_differently(capfd):
    data, rng = SAMPLE.read_bytes(), random.Random(0)
    for place in [*range(40), *rng.sample(range(len(data)), 60), *range(len(data) - 1500, len(data), 13)]:
        with pytest.raises(InputError):
            Recommender(ModelFiles(data[:place]))
        try:
            model = Recommender(
                ModelFiles(data[:place] + bytes([data[place] ^ 1 << place % 8]) + data[place + 1 :])
            )
        except InputError:
            continue
        assert model.predict({"motor": "yes"}) == sample_model().predict({"motor": "yes"})
    assert capfd.readouterr() == ("", "")


def test_weights_that_lie_in_another_file_are_refused(tmp_path, monkeypatch):
    def move_out(model):
        tensor = model.graph.initializer[0]
        (tmp_path / "weights.bin").write_bytes(tensor.raw_data)
        onnx.external_data_helper.set_external_data(tensor, "weights.bin")
        tensor.ClearField("raw_data")

    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="refers to other files"):
        Recommender(ModelFiles(altered(move_out)))


def test_an_operator_that_our_nets_do_not_use_is_refused():
    with pytest.raises(InputError, match="operator"):
        Recommender(ModelFiles(altered(lambda model: setattr(model.graph.node[0], "op_type", "Loop"))))


def test_using_a_model_turns_telemetry_off_and_needs_none_of_the_training_libraries():
    script = """
import os, sys, kitwright, engine.training.retraining, engine.evaluating.running
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
kitwright.load_recommender("car").predict({})
print(os.environ["ORT_DISABLE_TELEMETRY"], sorted({"tensorflow", "tf2onnx", "onnx"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "1 []"


def test_the_net_holds_no_orders_and_works_alone(tmp_path):
    kb, whole = kw.load_knowledge_base("car"), kw.load_recommender("car")
    alone = kw.load_recommender(shutil.copy(whole.path, tmp_path))
    told = json.loads(runtime.metadata(alone.path.read_bytes())["kitwright"])
    assert set(told) == {"format", "origin", "learnt", "unseen", "learnt_from", "net_weight"}
    assert (len(alone.orders), whole.orders.total, alone.notes) == (0, 400, [])
    configurator = kw.Configurator(kb, alone)
    configurator.choose("type", "combi")
    assert configurator.suggest()["fuel"].probability > 0.5
    assert "estimate" in configurator.adviser.evidence(configurator.choices, "fuel").sentence("2.6")
    assert configurator.adviser.unusual(configurator.choices) == {}


def test_another_models_orders_are_not_used(tmp_path):
    path = Path(shutil.copy(kw.load_recommender("car").path, tmp_path))
    shutil.copy(private_path(kw.load_recommender("switchgear").path), private_path(path))
    assert (len(kw.load_recommender(path).orders), "another model" in kw.load_recommender(path).notes[0]) == (
        0,
        True,
    )


def test_both_formats_predict_the_same():
    samples = Path(__file__).parents[2] / "samples"
    old, new = (kw.load_recommender(samples / f"model-{version}.onnx") for version in (1, 2))
    assert old.predict({"frame": "road"}) == new.predict({"frame": "road"})
    assert new.orders.total == old.orders.total > 0
