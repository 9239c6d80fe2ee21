import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from engine.base.errors import InputError, KitwrightError
from engine.base.progress import Cancelled, Progress
from engine.evaluating.candidate import train_candidate
from engine.orders.history import HistorySource
from engine.training import child, extra
from engine.training.retraining import train_model
from tests.engine.recommending.bikes import TEXT, bike, written
from tests.engine.training.tiny import history, trained


def test_the_command_writes_the_same_bytes_as_another_training_with_that_seed(cli, tmp_path):
    (tmp_path / "bike.toml").write_text(TEXT)
    result = cli("train", tmp_path / "bike.toml", history(tmp_path), "-o", tmp_path / "m.onnx", "--json")
    assert result.status == 0
    assert json.loads(result.out)["fit"]["without_history"] == ["bell"]
    assert "Training the net" in result.err
    assert (tmp_path / "m.onnx").read_bytes() == trained()[0].net


@pytest.mark.parametrize("stop", [Cancelled, KeyboardInterrupt])
def test_stopping_ends_the_child_and_leaves_the_old_model_whole(tmp_path, monkeypatch, stop):
    children, start = [], subprocess.Popen

    def watched(*arguments, **options):
        children.append(start(*arguments, **options))
        return children[-1]

    def listen(report):
        if stop is KeyboardInterrupt:
            raise stop
        progress.cancel()

    monkeypatch.setattr(subprocess, "Popen", watched)
    source, model, progress = HistorySource(history(tmp_path)), tmp_path / "m.onnx", Progress(listen)
    model.write_bytes(b"old")
    with pytest.raises(stop):
        train_model(bike(), source, model, progress=progress)
    assert [process.poll() not in (None, 0) for process in children] == [True]
    assert model.read_bytes() == b"old"
    assert set(tmp_path.iterdir()) == {model, source.path}


def test_bad_input_in_the_child_arrives_with_its_file(tmp_path):
    source = HistorySource(written(tmp_path / "ratings.csv", [["1", "2"]], ["user", "item"]))
    with pytest.raises(InputError, match=r"ratings\.csv: no column is a variable of Bike\. The columns are"):
        train_candidate(bike(), source)


def test_a_child_that_dies_is_reported():
    with pytest.raises(KitwrightError, match="stopped unexpectedly: TypeError"):
        child.in_child(partial(os.getpid), Progress())


@pytest.mark.parametrize(
    ("name", "cause"), [("h.csv", r"End its name in \.onnx"), ("no/m.onnx", "folder does not exist")]
)
def test_a_bad_output_is_refused_before_any_work(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        train_model(bike(), HistorySource(tmp_path / "h.csv"), tmp_path / name)


def test_without_tensorflow_the_message_says_how_to_get_it(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(extra, "find_spec", lambda name: name == "pip")
    result = cli("train", "car", "-o", tmp_path / "m.onnx")
    assert result.status == 1
    assert all(part in result.err for part in (sys.executable, "-m pip install", '"tf2onnx', '"tensorflow'))


def killed(number, _):
    print("I0000 a library's last log line", file=sys.stderr, flush=True)
    os.kill(os.getpid(), number)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(("number", "cause"), [(15, "SIGTERM"), (11, "SIGSEGV"), (9, "lack of memory")])
def test_a_killed_child_is_reported_by_its_signal(monkeypatch, number, cause):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    with pytest.raises(KitwrightError, match=cause):
        child.in_child(partial(killed, number), Progress())
