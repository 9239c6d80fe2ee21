from dataclasses import replace

import numpy as np
import pytest

from engine.study import shuffling
from engine.study.binning import better_binned
from engine.study.folds import Holdout, latest
from engine.study.ratings import Attribute
from engine.study.results import Finding
from engine.study.settings import METHODS, Role, Split
from tests.engine.study.plain import planted, sparse_ratings, study


def test_noise_does_not_matter_even_where_any_filter_improves_on_cf():
    results = [study(sparse_ratings(seed), methods=("prefilter",)) for seed in range(6)]
    effects = [effect for result in results for effect in result.outcome("prefilter").effects]
    assert any(effect.cost.low > 0 for effect in effects)
    assert not any(effect.matters for effect in effects)
    assert not any(result.verdict.context_helps for result in results)
    assert "Coverage is too low" in results[0].cautions[0]


@pytest.mark.parametrize(
    ("effect", "rows", "outcome"),
    [(1, 600, Finding.HELPS), (0, 600, Finding.NO_HELP), (0.1, 80, Finding.INCONCLUSIVE)],
)
def test_a_study_has_three_outcomes_and_its_interval_agrees(effect, rows, outcome):
    verdict = study(planted(effect=effect, rows=rows), methods=("latent",), folds=3).verdict
    assert verdict.outcome is outcome
    assert (verdict.difference.high < 0) == (outcome is Finding.HELPS)


def test_other_methods_do_not_sway_what_is_found_for_one():
    alone, beside = (study(planted(), methods=m, folds=2) for m in (("latent",), METHODS))
    assert alone.verdict == beside.verdict
    assert alone.outcome("latent").effects == beside.outcome("latent").effects


def test_a_search_among_much_noise_falls_back_to_plain_cf():
    data = planted(effect=0)
    codes = np.random.default_rng(0).integers(3, size=(9, 600), dtype=np.int32)
    attributes = tuple(Attribute(f"c{n}", Role.CONTEXT, ("a", "b", "c")) for n in range(9))
    result = study(replace(data, ratings=replace(data.ratings, codes=codes, attributes=attributes)), folds=2)
    assert result.outcome("dcr").rmse == result.outcome("cf").rmse


def test_shuffling_keeps_a_feature_with_its_owner():
    ratings = planted().ratings
    codes = shuffling.shuffled(Holdout(ratings[:400], ratings[400:]), ratings.codes[2], Role.USER_FEATURE, 0)
    assert len(set(zip(ratings.user, codes, strict=True))) == ratings.users
    assert (codes != ratings.codes[2]).any()


def test_trials_give_the_same_figures_in_one_pass_as_in_several(monkeypatch):
    settings = {"relaxation": "mood,gender;weather;mood", "folds": 2}
    together = study(planted(), **settings)
    monkeypatch.setattr(shuffling, "MOST_ATTRIBUTES", 3)
    assert study(planted(), **settings).outcome("dcr").effects[0].shuffled.value == pytest.approx(
        together.outcome("dcr").effects[0].shuffled.value
    )


def test_the_values_of_an_attribute_that_matters_get_their_planted_effects():
    [mood] = study(planted(), methods=("latent",), folds=3).values
    assert (mood.attribute, [level.value for level in mood.levels]) == ("mood", ["c", "b", "a"])
    assert [level.effect.value for level in mood.levels] == pytest.approx([1, 0, -1], abs=0.15)
    assert mood.levels[0].effect.low > 0 > mood.levels[2].effect.high


@pytest.mark.parametrize("are_codes", [True, False])
def test_whole_numbers_are_binned_only_where_that_predicts_better(are_codes):
    ratings, rng = planted(effect=0).ratings, np.random.default_rng(1)
    number = rng.integers(80, size=600, dtype=np.int32)
    column = Attribute(
        "n", Role.CONTEXT, tuple(map(str, range(80))), tuple(np.arange(80) // 20), tuple("abcd")
    )
    value = ratings.value + (rng.normal(size=80)[number] if are_codes else 0.3 * (number // 20))
    found = better_binned(replace(ratings, value=value, codes=number[None], attributes=(column,)))
    assert found == ([] if are_codes else [0])


def test_a_split_by_time_tests_on_the_latest_rows_alone():
    data = planted()
    time = np.random.default_rng(0).permutation(600) // 4 * 1.0
    time[:5] = np.nan
    ratings = replace(data.ratings, time=time)
    late = latest(ratings)
    assert time[late].min() > np.nanmax(time[~late])
    result = study(replace(data, ratings=ratings), split=Split.TIME)
    assert (result.folds, result.scored) == (1, late.sum())
    assert 120 <= result.scored < 124


def test_ratings_are_ranked_too():
    result = study(planted(), methods=("latent",), folds=2)
    assert result.outcome("latent").ndcg > result.outcome("global_mean").ndcg + 0.05
