import numpy as np
import pytest

from engine.base.progress import UNWATCHED
from engine.study.folds import Holdout
from engine.study.methods import neighbourhood
from engine.study.methods.matching import Constraint
from engine.study.methods.neighbourhood import Index, predictions
from engine.study.methods.relaxing import objective_of
from engine.study.ratings import side_by_side
from engine.study.searching.space import space_of
from tests.engine.study.plain import plain_predictions, random_ratings


def holdout_of(rng, rows=120):
    ratings = random_ratings(rng, rows)
    return Holdout(ratings[20:], ratings[:20])


@pytest.mark.parametrize("seed", range(36))
def test_the_fast_scorer_equals_the_plain_one(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    holdout = holdout_of(rng, int(rng.choice([35, 70, 160])))
    if seed % 2:
        holdout = holdout.transposed()
    if seed % 4 < 2:
        monkeypatch.setattr(neighbourhood, "_COMPARISONS_AT_ONCE", 25)
    allowed, neighbours = space_of(holdout.known, "dcr").allowed, [1, 3, None][seed % 3]
    sets = tuple(Constraint(tuple(w)) for w in (allowed * rng.integers(2, size=allowed.shape)).tolist())
    weights = tuple(
        Constraint(tuple(w), rng.random()) for w in (allowed * rng.random(allowed.shape)).tolist()
    )
    for relaxation, fast in zip(
        (sets, weights), predictions(Index(holdout, neighbours), [sets, weights]), strict=True
    ):
        predicted, covered = zip(
            *plain_predictions(holdout.known, holdout.held, relaxation, neighbours), strict=True
        )
        assert fast[0] == pytest.approx(predicted, abs=1e-9)
        assert fast[1].tolist() == list(covered)


def test_the_exhaustive_table_equals_scoring_each_relaxation():
    rng = np.random.default_rng(0)
    holdout = holdout_of(rng)
    space, objective = space_of(holdout.known, "dcr"), objective_of(holdout, 3, rng, UNWATCHED)
    one_by_one = [objective.rmse(space.weights(space.position(number))) for number in range(2**space.bits)]
    assert objective.every_rmse(space) == pytest.approx(one_by_one)


def test_parts_side_by_side_do_not_affect_each_other():
    rng = np.random.default_rng(1)
    parts = [holdout_of(rng) for _ in range(3)]
    joined = Holdout(side_by_side([p.known for p in parts]), side_by_side([p.held for p in parts]))
    relaxation = (Constraint((1, 0, 0, 0)), Constraint((0, 1, 0, 1)), Constraint((1, 0, 0, 0)))
    apart = [predictions(Index(part, 3), [relaxation])[0][0] for part in parts]
    assert predictions(Index(joined, 3), [relaxation])[0][0] == pytest.approx(np.concatenate(apart))


def test_a_search_on_a_budget_takes_fewer_rows_and_scores_them_the_same(monkeypatch):
    rng = np.random.default_rng(2)
    holdout = holdout_of(rng)
    monkeypatch.setattr(neighbourhood, "_SEARCH_CANDIDATES", 20)
    index, relaxation = Index(holdout, 3), (Constraint((1, 0, 0, 0)),) * 3
    sample = neighbourhood.for_search(index, rng)
    assert 0 < len(sample.rows) < len(holdout.held)
    assert sample.predict(relaxation)[0] == pytest.approx(predictions(index, [relaxation])[0][0][sample.rows])
