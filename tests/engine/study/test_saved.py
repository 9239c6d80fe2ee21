import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from engine.base.errors import InputError
from engine.study.reporting import exporting, tables
from engine.study.results import EXAMPLE_FILE
from engine.study.saved import open_study, save_study

SAMPLE = Path(__file__).parents[2] / "samples" / "format-1.study.json"


def test_the_first_format_still_opens_and_survives_saving(tmp_path):
    study = open_study(SAMPLE)
    assert (study.source.file, study.settings.seed) == (str(EXAMPLE_FILE), 7)
    assert (study.verdict.context_helps, study.verdict.outcome) == (True, "helps")
    save_study(study, tmp_path / "again.study.json")
    assert open_study(tmp_path / "again.study.json") == study


def test_the_third_format_opens_with_its_values_and_its_scores_by_fold():
    study = open_study(SAMPLE.with_name("format-3.study.json"))
    assert (study.verdict.outcome, study.values[0].attribute) == ("helps", "real hunger")
    assert len(study.outcome("popular").by_fold) == study.folds


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"format": 4}', "Update Kitwright"),
        (SAMPLE.read_text()[:900], "damaged"),
        ("[" * 100_000, "damaged"),
    ],
    ids=["newer", "cut off", "nested"],
)
def test_other_files_are_refused(tmp_path, text, words):
    (tmp_path / "s.study.json").write_text(text)
    with pytest.raises(InputError, match=words):
        open_study(tmp_path / "s.study.json")


def test_a_damaged_study_is_refused_or_can_be_shown(tmp_path):
    rng, path, refused = random.Random(0), tmp_path / "s.study.json", 150
    for _ in range(150):
        parent = document = json.loads(SAMPLE.read_text())
        while True:
            key = rng.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            if not (isinstance(parent[key], dict | list) and parent[key] and rng.random() < 0.85):
                break
            parent = parent[key]
        parent[key] = rng.choice([None, -1, 1e999, "x", [], {}, True])
        path.write_text(json.dumps(document))
        with suppress(InputError):
            study = open_study(path)
            refused -= 1
            json.dumps(exporting.summary(study), allow_nan=False)
            assert all(tables.grid(outcome).rows for outcome in study.explained)
    assert 75 < refused < 150
