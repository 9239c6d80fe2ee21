from dataclasses import replace

import numpy as np
import pytest

from engine.base.progress import UNWATCHED
from engine.study.folds import Holdout
from engine.study.methods.effects import Effects
from engine.study.methods.latent import LatentSearch, Model, predict_by_effects
from engine.study.results import CORRECTION_SIZE
from engine.study.searching.search import Searcher
from engine.study.searching.space import space_of
from engine.study.settings import Search
from tests.engine.study.plain import planted, random_ratings


@pytest.mark.parametrize("seed", range(5))
def test_conjugate_gradients_equal_a_direct_ridge_solution(seed):
    rng = np.random.default_rng(seed)
    terms = [rng.integers(size, size=90) for size in (4, 9, 20)]
    target, effects = rng.normal(size=80), Effects(terms, 80, UNWATCHED)
    design = np.hstack([np.eye(term.max() + 1)[term] for term in (terms[0], terms[2])])
    penalty = np.repeat([0.5, 3], [terms[0].max() + 1, terms[2].max() + 1])
    direct = np.linalg.solve(design[:80].T @ design[:80] + np.diag(penalty), design[:80].T @ target)
    fitted = effects.fit(target, np.array([0.5, np.inf, 3]), start=rng.normal(size=len(effects.term)))
    assert effects.held @ fitted == pytest.approx(design[80:] @ direct, abs=0.005)


@pytest.mark.parametrize("seed", range(5))
def test_levels_with_the_same_rows_are_merged_without_changing_the_solution(seed):
    rng = np.random.default_rng(seed)
    user = rng.integers(30, size=70)
    terms = [user, 2 * user + (rng.random(70) < 0.2), rng.integers(100, size=70)]
    effects, penalties = Effects(terms, 60, UNWATCHED), np.array([0.5, 20, 3])
    design, right = effects.known.toarray(), rng.normal(size=len(effects.term))
    direct = np.linalg.solve(design.T @ design + np.diag(penalties[effects.term]), right)
    assert effects.solve(right, penalties, tolerance=1e-9) == pytest.approx(direct, abs=1e-6)


def test_tuning_penalises_noise_far_more_than_a_real_effect():
    ratings = planted(rows=1500).ratings
    allowed = np.zeros((3, 4), bool)
    allowed[0, 0] = allowed[1, 1] = True
    *_, mood, weather_per_user = Model(Holdout(ratings[500:], ratings[:500]), allowed, UNWATCHED).tuned()
    assert weather_per_user > 5 * mood


@pytest.mark.parametrize("tastes", [0, 1])
def test_factors_are_used_only_where_users_have_tastes(tastes):
    rng = np.random.default_rng(0)
    ratings = random_ratings(rng, 5000, 120, 100)
    taste = rng.normal(size=120)[ratings.user] * rng.normal(size=100)[ratings.item]
    ratings = replace(ratings, value=tastes * taste + rng.normal(0, 0.3, 5000))
    search = LatentSearch(Holdout(ratings[1500:], ratings[500:1500]), 0, rng, UNWATCHED)
    choice = search.choose(space_of(ratings, "latent", ()), Searcher(Search.AUTO, rng, UNWATCHED))
    [(predicted, _)] = predict_by_effects(Holdout(ratings[500:], ratings[:500]), [choice], 0, UNWATCHED)
    assert bool(choice.factors) == bool(tastes)
    assert np.std(predicted - ratings.value[:500]) < 0.45


@pytest.mark.parametrize("additive", [True, False])
def test_the_second_stage_is_used_only_where_effects_do_not_add_up(additive):
    rng = np.random.default_rng(0)
    ratings = random_ratings(rng, 4000, 100, 60)
    total = rng.normal(size=100)[ratings.user] + rng.normal(size=60)[ratings.item] + ratings.codes[0] - 1
    ratings = replace(ratings, value=(total if additive else np.tanh(2 * total)) + rng.normal(0, 0.2, 4000))
    search = LatentSearch(Holdout(ratings[1700:], ratings[500:1700]), 0, rng, UNWATCHED)
    choice = search.choose(space_of(ratings, "latent"), Searcher(Search.AUTO, rng, UNWATCHED))
    choices = [choice, replace(choice, correction=())]
    found = predict_by_effects(Holdout(ratings[500:], ratings[:500]), choices, 0, UNWATCHED)
    corrected, summed = (np.std(predicted - ratings.value[:500]) for predicted, _ in found)
    assert len(choice.correction) == (0 if additive else CORRECTION_SIZE)
    assert corrected <= (1 if additive else 0.9) * summed
