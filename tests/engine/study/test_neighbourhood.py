import numpy as np
import pytest

from engine.base.progress import UNWATCHED
from engine.study.folds import Holdout
from engine.study.methods import neighbourhood
from engine.study.methods.matching import Constraint
from engine.study.methods.neighbourhood import Index, predictions
from engine.study.methods.relaxing import objective_of
from engine.study.methods.similarity import Likeness, Profiles
from engine.study.ratings import side_by_side
from engine.study.searching.space import space_of
from engine.study.settings import Similarity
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
        (sets, weights), predictions(Index(holdout, Likeness(neighbours)), [sets, weights]), strict=True
    ):
        predicted, covered = zip(
            *plain_predictions(holdout.known, holdout.held, relaxation, neighbours), strict=True
        )
        assert fast[0] == pytest.approx(predicted, abs=1e-9)
        assert fast[1].tolist() == list(covered)


def test_the_exhaustive_table_equals_scoring_each_relaxation():
    rng = np.random.default_rng(0)
    holdout = holdout_of(rng)
    space, objective = space_of(holdout.known, "dcr"), objective_of(holdout, Likeness(3), rng, UNWATCHED)
    one_by_one = [objective.error(space.weights(space.position(number))) for number in range(2**space.bits)]
    assert objective.every_error(space) == pytest.approx(one_by_one)


def test_parts_side_by_side_do_not_affect_each_other():
    rng = np.random.default_rng(1)
    parts = [holdout_of(rng) for _ in range(3)]
    joined = Holdout(side_by_side([p.known for p in parts]), side_by_side([p.held for p in parts]))
    relaxation = (Constraint((1, 0, 0, 0)), Constraint((0, 1, 0, 1)), Constraint((1, 0, 0, 0)))
    apart = [predictions(Index(part, Likeness(3)), [relaxation])[0][0] for part in parts]
    assert predictions(Index(joined, Likeness(3)), [relaxation])[0][0] == pytest.approx(np.concatenate(apart))


def test_a_search_on_a_budget_takes_fewer_rows_and_scores_them_the_same(monkeypatch):
    rng = np.random.default_rng(2)
    holdout = holdout_of(rng)
    monkeypatch.setattr(neighbourhood, "_SEARCH_CANDIDATES", 20)
    index, relaxation = Index(holdout, Likeness(3)), (Constraint((1, 0, 0, 0)),) * 3
    sample = neighbourhood.for_search(index, rng)
    assert 0 < len(sample.rows) < len(holdout.held)
    assert sample.predict(relaxation)[0] == pytest.approx(predictions(index, [relaxation])[0][0][sample.rows])


@pytest.mark.parametrize("similarity", list(Similarity))
def test_each_similarity_and_its_shrinkage_follow_their_formulas(similarity):
    known = random_ratings(np.random.default_rng(0), 60)
    profiles, table = Profiles(known, Likeness(None, similarity, 3)), np.full((9, 7), np.nan)
    for user, item in zip(known.user, known.item, strict=True):
        table[user, item] = known.value[(known.user == user) & (known.item == item)].mean()
    [found] = profiles.candidates(known, np.argsort(known.user))
    expected = []
    for ours, theirs in zip(
        table[known.user[found.rows[found.row]]], table[profiles.user[found.pair]], strict=True
    ):
        shared = ~np.isnan(ours + theirs)
        x, y = ours[shared], theirs[shared]
        if similarity is Similarity.MSD:
            plain = 1 / (1 + ((x - y) ** 2).mean() / known.value.var())
        else:
            of_x, of_y = (x, y) if similarity is Similarity.PEARSON else (ours, theirs)
            x, y = x - np.nanmean(of_x), y - np.nanmean(of_y)
            plain = x @ y / np.sqrt((x @ x) * (y @ y))
        expected.append(plain * len(x) / (len(x) + 3))
    assert len(expected) > 20
    assert found.similarity == pytest.approx(expected)
