import pandas as pd
import pytest

from engine.base.errors import InputError
from engine.study.scripting import study
from tests.engine.study.plain import planted, write_csv


@pytest.fixture
def path(tmp_path):
    return write_csv(planted(), tmp_path / "ratings.csv")


def test_a_frame_is_studied_as_its_file_is_and_keeps_its_labels(path):
    frame = pd.read_csv(path).rename(index="row {}".format)
    of_frame, of_file = (study(ratings, ["dcr"], folds=2) for ratings in (frame, path))
    assert (of_frame.outcome, of_frame.verdict) == ("helps", of_file.verdict)
    errors = of_frame.predictions["dcr"] - frame["rating"]
    assert (errors**2).mean(skipna=False) ** 0.5 == pytest.approx(of_frame.scores.loc["dcr", "rmse"])
    first = errors[of_frame.predictions["fold"] == 1]
    assert first.abs().mean() == pytest.approx(of_frame.fold_scores.loc[("dcr", 1), "mae"])


def test_rows_without_a_rating_get_no_prediction(path):
    frame = pd.read_csv(path)
    frame.loc[3, "rating"], frame.loc[5], frame.loc[8, "rating"] = None, None, -99
    with pytest.raises(InputError, match=r"^DataFrame.*missing='-99'"):
        study(frame, [], folds=2)
    assert set(frame.index) - set(study(frame, [], folds=2, missing=-99).predictions.index) == {3, 5, 8}


def test_an_unknown_option_is_named(path):
    with pytest.raises(InputError, match="rows, pairs or time"):
        study(path, split="users")
