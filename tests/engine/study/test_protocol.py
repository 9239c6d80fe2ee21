from dataclasses import replace

import numpy as np
import pytest

from engine.base.errors import InputError
from engine.base.progress import Progress
from engine.study import protocol
from engine.study.folds import deal
from engine.study.loading.dataset import load_ratings
from engine.study.loading.roles import guess_roles
from engine.study.loading.sources import read_source
from engine.study.loading.synthetic import NOISE, PLANTED, food_ratings
from engine.study.results import EXAMPLE_FILE, Source
from engine.study.settings import METHODS, Role, Search, Split
from tests.engine.study.plain import planted, study


def test_the_shipped_example_is_what_its_generator_writes():
    assert EXAMPLE_FILE.read_text("utf-8") == food_ratings()


def test_the_example_yields_its_planted_attributes_and_none_of_its_noise():
    table = read_source(Source(str(EXAMPLE_FILE))).table
    result = study(load_ratings(table, guess_roles(table)), methods=("dcr", "latent"), folds=3)
    assert (result.ratings, result.users, result.items, result.relaxations) == (6360, 212, 20, 8192)
    assert result.verdict.headline == "Context helps here: “real hunger” matters."
    for method in ("dcr", "latent"):
        found = {effect.attribute: effect.matters for effect in result.outcome(method).effects}
        assert found == dict.fromkeys(PLANTED, True) | dict.fromkeys(NOISE, False)
    assert result.outcome("dcr").rmse < result.outcome("dcr_contexts").rmse < result.outcome("cf").rmse


@pytest.mark.parametrize("seed", range(3))
def test_contexts_that_are_noise_do_not_help(seed):
    verdict = study(planted(seed, effect=0), methods=("dcr", "item_dcr", "latent"), folds=2).verdict
    assert verdict.headline == "No context helps here."


@pytest.mark.parametrize("search", [search for search in Search if search is not Search.GREEDY])
def test_every_search_finds_a_real_context(search):
    result = study(planted(), search=search, folds=2)
    assert result.verdict.context_helps
    assert [curve.particles for curve in result.outcome("dcr").convergence.curves] == [1, 2, 3, 4, 5]


def test_no_test_rating_can_sway_a_choice():
    data = replace(planted(), from_test_file=np.arange(600) < 150)
    value = np.where(data.from_test_file, 9 - data.ratings.value, data.ratings.value)
    honest = study(data, methods=METHODS)
    altered = study(replace(data, ratings=replace(data.ratings, value=value)), methods=METHODS)
    for method in METHODS:
        assert honest.outcome(method).choices == altered.outcome(method).choices
        assert (
            honest.outcome(method).rmse
            < 0.9 * honest.outcome("global_mean").rmse
            < altered.outcome(method).rmse
        )


def test_a_seed_gives_one_result_whatever_the_threads_and_the_other_methods(monkeypatch):
    alone = study(planted(), methods=("dcw",), folds=2, seed=3).outcome("dcw")
    monkeypatch.setattr(protocol, "_THREADED_WORK", 0)
    assert study(planted(), methods=("dcr", "dcw"), folds=2, seed=3).outcome("dcw") == alone


def test_folds_are_stratified_by_user_and_can_keep_pairs_together():
    ratings, rng = planted().ratings, np.random.default_rng(0)
    per_fold = np.zeros((ratings.users, 5))
    np.add.at(per_fold, (ratings.user, deal(ratings, 5, Split.ROWS, rng)), 1)
    assert np.ptp(per_fold, axis=1).max() == 1
    assert (
        len(set(zip(ratings.pair, deal(ratings, 5, Split.PAIRS, rng), strict=True))) == ratings.pair.max() + 1
    )


def test_repeated_pairs_are_pointed_out_unless_they_are_held_out_together():
    assert "also had that item" in study(planted(), methods=()).cautions[0]
    assert study(planted(), methods=(), split=Split.PAIRS).cautions == ()


def test_a_large_file_scores_a_sample_of_users_and_says_so(monkeypatch):
    monkeypatch.setattr(protocol, "SCORED_ROWS", 200)
    sampled = study(planted(), methods=())
    assert 200 <= sampled.scored < 260
    assert f"{sampled.scored} rows of users drawn at random" in sampled.cautions[-1]
    assert study(planted(), methods=(), all_rows=True).scored == 600


@pytest.mark.parametrize(("fold", "words"), [(0, "the best so far"), (2, "2 of 5 folds")])
def test_cancelling_keeps_the_best_so_far(fold, words):
    def listen(report):
        if report.detail and report.detail.fold == fold and len(report.detail.curves[0].rmse) == 6:
            progress.cancel()

    progress = Progress(listen)
    result = study(planted(), progress, search=Search.BPSO)
    assert result.stopped
    assert words in result.verdict.sentence
    assert result.outcome("dcr").rmse < result.outcome("cf").rmse


@pytest.mark.parametrize("change", ["constant", "one user", "one item", "no repeats", "no attributes"])
def test_degenerate_ratings_give_finite_scores_and_no_finding(change):
    data = planted(effect=0, rows=40)
    zeros = np.zeros(40, np.int64)
    changes = {
        "constant": {"value": zeros + 3.0},
        "one user": {"user": zeros, "users": 1},
        "one item": {"item": zeros, "items": 1},
        "no repeats": {"user": np.arange(40), "item": np.arange(40), "users": 40, "items": 40},
        "no attributes": {"codes": data.ratings.codes[:0], "attributes": ()},
    }
    result = study(replace(data, ratings=replace(data.ratings, **changes[change])), methods=METHODS, folds=2)
    assert np.isfinite([(o.rmse, o.against_cf.low, o.against_cf.high) for o in result.outcomes]).all()
    assert not result.verdict.context_helps


def test_too_few_ratings_are_refused():
    with pytest.raises(InputError, match="too few ratings"):
        study(planted(rows=4))


def test_a_vast_space_is_searched_by_swarm_and_never_exhaustively():
    data = planted()
    noise = np.random.default_rng(0).integers(2, size=(8, 600), dtype=np.int32)
    attributes = tuple(replace(data.ratings.attributes[0], name=f"c{n}", role=Role.CONTEXT) for n in range(9))
    wide = replace(
        data,
        ratings=replace(
            data.ratings, codes=np.vstack((data.ratings.codes[:1], noise)), attributes=attributes
        ),
    )
    with pytest.raises(InputError, match=r"2\^27"):
        study(wide, search=Search.EXHAUSTIVE)
    result = study(wide, folds=2)
    assert result.outcome("dcr").search is Search.BPSO
    assert result.verdict.headline == "Context helps here: “c0” matters."
