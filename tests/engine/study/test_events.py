from dataclasses import replace

import numpy as np
import pytest

from engine.study import ranking
from engine.study.methods.events import Board, Events
from engine.study.recommending import top_items
from engine.study.results import Finding
from engine.study.settings import METHODS, Search
from tests.engine.study.plain import events, study


def test_the_measures_follow_their_definitions():
    scores = np.array([[5, 9, 7, 1], [5, 9, 7, 1]], float)
    offered = np.array([[1, 1, 1, 1], [1, 0, 1, 1]], bool)
    assert ranking.places(scores, np.array([0, 0]), offered).tolist() == [3, 2]
    assert ranking.places(scores, np.array([1, 1]), offered).tolist() == [1, 11]
    places = np.array([1, 3, 10, 11.0])
    assert ranking.ndcg(places) == pytest.approx([1, 0.5, 1 / np.log2(11), 0])
    assert ranking.recall(places).tolist() == [1, 1, 1, 0]


def test_a_method_that_ties_all_items_does_no_better_than_chance():
    places = ranking.places(np.ones((2000, 50)), np.zeros(2000, int), np.ones((2000, 50), bool))
    assert ranking.recall(places).mean() == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize("component", range(3))
def test_votes_equal_a_plain_count(component):
    ratings = events(rows=300).ratings
    ratings.value[:] = np.random.default_rng(0).integers(1, 5, 300)
    known, held = ratings[20:], ratings[:20]
    index = Events(known, 5)
    neighbours, expected = index.neighbours(held.user).toarray(), np.zeros((20, known.items))
    for row, user in enumerate(held.user):
        for other, item, count, codes in zip(known.user, known.item, known.value, known.codes.T, strict=True):
            if (codes[:2] == held.codes[:2, row]).all():
                expected[row, item] += (
                    np.log2(1 + count) * (1, neighbours[row, other], other == user)[component]
                )
    assert Board(index, held).votes(component, (0, 1)) == pytest.approx(expected, rel=1e-5)


def test_a_context_that_steers_choices_is_found_and_tried():
    data = events()
    result = study(data, methods=METHODS, folds=2)
    assert result.verdict.headline == "Context helps here: “mood” matters."
    assert result.outcome("dcr").search is Search.GREEDY
    for method in ("prefilter", "dcr", "latent"):
        assert result.outcome(method).ndcg > 1.2 * result.outcome("popular").ndcg
    assert "“DCW” and “Item-based DCR”" in result.cautions[0]
    for code, mood in enumerate("abc"):
        commonest = np.bincount(data.ratings.item[data.ratings.codes[0] == code]).argmax()
        assert f"i{commonest}" in [
            each.item for each in top_items(data, result, "dcr", "u1", {"mood": mood}, 2)
        ]


def test_contexts_that_steer_nothing_do_not_help():
    assert study(events(effect=0), methods=METHODS, folds=2).verdict.outcome is not Finding.HELPS


def test_no_test_event_can_sway_a_choice():
    data = replace(events(), from_test_file=np.arange(1500) < 400)
    item = np.where(data.from_test_file, (data.ratings.item + 3) % 39, data.ratings.item)
    honest, altered = (
        study(d, methods=METHODS) for d in (data, replace(data, ratings=replace(data.ratings, item=item)))
    )
    for method in ("dcr", "latent"):
        assert honest.outcome(method).choices == altered.outcome(method).choices
        assert honest.outcome(method).ndcg > 2 * altered.outcome(method).ndcg


@pytest.mark.parametrize("change", ["one user", "one item", "no repeats"])
def test_degenerate_events_give_finite_scores_and_no_finding(change):
    data, zeros = events(effect=0, rows=40), np.zeros(40, np.int64)
    changes = {
        "one user": {"user": zeros, "users": 1},
        "one item": {"item": zeros, "items": 1},
        "no repeats": {"user": np.arange(40), "item": np.arange(40), "users": 40},
    }
    result = study(replace(data, ratings=replace(data.ratings, **changes[change])), methods=METHODS, folds=2)
    assert np.isfinite([(o.ndcg, o.against_cf.low, o.against_cf.high) for o in result.outcomes]).all()
    assert result.verdict.outcome is not Finding.HELPS
