import csv
import json
import shutil
import subprocess
import sys

import pytest

from tests.engine.study.plain import events, planted, write_csv

QUICK = ("--methods", "dcr", "--folds", "2")


@pytest.fixture
def ratings(tmp_path):
    return write_csv(planted(), tmp_path / "ratings.csv")


def test_json_holds_every_method_and_the_size_of_the_space(cli, ratings):
    outcome = cli("study", ratings, "--folds", "2", "--json")
    document = json.loads(outcome.out)
    assert list(document["methods"]) == [
        "global_mean",
        "popular",
        "cf",
        "prefilter",
        "dcr",
        "dcw",
        "item_dcr",
        "latent",
    ]
    assert all(0 < m["mae"] < m["rmse"] and 0 < m["coverage"] <= 1 for m in document["methods"].values())
    assert (outcome.status, document["relaxations"], document["context_helps"]) == (0, 512, True)


def test_a_given_relaxation_is_scored_on_a_test_file(cli, tmp_path):
    # b agrees with a, and rates z 1 above b's mean when glad; a's mean when glad is 2.
    train = "user,item,rating,mood\na,x,1,sad\na,y,2,glad\nb,x,1,sad\nb,y,2,glad\nb,z,4,glad\n"
    (tmp_path / "train.csv").write_text(train)
    (tmp_path / "test.csv").write_text("user,item,rating,mood\na,z,5,glad\n")
    options = ("--test", tmp_path / "test.csv", "--relaxation", ";mood;mood", "--neighbours", "all", "--json")
    dcr = json.loads(cli("study", tmp_path / "train.csv", *options).out)["methods"]["dcr"]
    assert (dcr["rmse"], dcr["coverage"], dcr["choices"]) == (pytest.approx(2), 1, [";mood;mood"])


def test_a_saved_study_moves_with_its_ratings_and_runs_again_the_same(cli, ratings, tmp_path):
    first = cli("study", ratings, *QUICK, "--seed", "4", "-o", tmp_path / "s.study.json").out
    moved = tmp_path / "größer ordner"
    moved.mkdir()
    for name in ("ratings.csv", "s.study.json"):
        shutil.move(tmp_path / name, moved)
    assert cli("study", moved / "s.study.json", "--rerun").out == first
    write_csv(planted(1), moved / "ratings.csv")
    assert cli("study", moved / "s.study.json").out == first
    assert "have changed" in cli("study", moved / "s.study.json", "--rerun").err


def test_exports_keep_the_users_text_as_text(cli, ratings, tmp_path):
    ratings.write_text(ratings.read_text().replace("mood", "=<b>$x^{$"))
    assert (
        cli("study", ratings, *QUICK, *(f"-o{tmp_path}/out.{kind}" for kind in ("html", "csv", "png"))).status
        == 0
    )
    html = (tmp_path / "out.html").read_text("utf-8")
    assert "=&lt;b&gt;$x^{$” matters" in html
    assert "<b>" not in html
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert "'=<b>$x^{$" in {row["attribute"] for row in rows}
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("method", ["dcr", "item_dcr", "latent"])
def test_top_items_follow_the_context(cli, ratings, tmp_path, method):
    saved = tmp_path / "s.study.json"
    cli("study", ratings, "--methods", method, "--folds", "2", "-o", saved)
    low, high = (
        json.loads(cli("study", saved, "--try", "u3", "--in", f"Mood={mood}", "--json").out)["top_items"]
        for mood in "ac"
    )
    assert sum(item["rating"] for item in high) > sum(item["rating"] for item in low) + 10


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--methods", "dcrr"), 'Did you mean "dcr"?'),
        (("--context", "mod"), 'Did you mean "mood"?'),
        (("--user", "mood", "--context", "mood"), "named both"),
        (("--rating", "mood"), 'a number in "mood"'),
        (("--relaxation", "mood"), "three sets"),
        (("--relaxation", "genre;;"), "cannot stand in C1"),
        (("--relaxation", "wether;;"), 'Did you mean "weather"?'),
        (("--neighbours", "0"), "neighbours"),
        (("--neighbours", "few"), "whole number"),
        (("--split", "time"), "needs a timestamp"),
        (("--predictions", "p.html"), ".csv"),
        (("--folds", "1"), "2 to 20 folds"),
        (("--in", "mood=a"), "goes with --try"),
        (("--try", "nobody"), 'no user "nobody"'),
        (("-o", "out.docx"), ".html"),
    ],
)
def test_bad_input_gets_one_message_before_any_work(cli, ratings, options, words):
    outcome = cli("study", ratings, *options)
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert words in outcome.err


def test_the_ratings_are_never_overwritten(cli, ratings):
    before = ratings.read_bytes()
    assert "overwrite" in cli("study", ratings, "-o", ratings).err
    assert ratings.read_bytes() == before


def test_a_small_dcr_study_imports_nothing_that_it_does_not_need(ratings):
    command = [sys.executable, "-X", "importtime", "-m", "kitwright", "study", ratings, *QUICK]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert [name for name in ("numpy", "scipy", "matplotlib", "joblib") if name in imports] == [
        "numpy",
        "scipy",
    ]


def test_predictions_and_scores_by_fold_add_up_to_the_scores(cli, ratings, tmp_path):
    options = ("--predictions", tmp_path / "p.csv", "--fold-scores", tmp_path / "f.csv", "--json")
    document = json.loads(cli("study", ratings, *QUICK, *options).out)
    rows, folds = (
        list(csv.DictReader((tmp_path / n).read_text("utf-8-sig").splitlines())) for n in ("p.csv", "f.csv")
    )
    mae = document["methods"]["dcr"]["mae"]
    assert [int(row["line"]) for row in rows] == list(range(2, 602))
    assert sum(abs(float(row["dcr"]) - float(row["rating"])) for row in rows) / 600 == pytest.approx(mae)
    assert sum(float(row["mae"]) for row in folds if row["method"] == "dcr") / 2 == pytest.approx(mae)
    assert document["outcome"] == "helps"


def test_a_study_of_events_is_asked_for_saved_and_exported(cli, tmp_path):
    path, saved = write_csv(events(), tmp_path / "log.csv"), tmp_path / "s.study.json"
    path.write_text(path.read_text().replace("rating", "version"))
    assert "--implicit" in cli("study", path).err
    first = cli("study", path, *QUICK, "--implicit", "-o", saved, "-o", tmp_path / "s.html", "--json").out
    methods = json.loads(first)["methods"]
    assert methods["dcr"]["recall"] > methods["popular"]["recall"] > methods["popular"]["ndcg"] > 0
    assert cli("study", saved, "--json").out == cli("study", saved, "--rerun", "--json").out == first
