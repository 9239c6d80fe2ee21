"""The contract that every recommender keeps."""

from dataclasses import replace

import numpy as np
import pytest

from engine.base.errors import InputError
from engine.base.progress import UNWATCHED
from engine.compiling.compiler import compiled
from engine.evaluating import methods
from engine.evaluating.results import METHODS
from engine.orders.history import HistorySource, read_history
from engine.reasoning.reasoner import Reasoner
from engine.recommending.origin import Origin
from engine.training.bank import semantic_bank
from engine.training.data import TrainingData
from tests.engine.recommending.bikes import bike, orders, sample_model, written


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    kb, path = bike(), written(tmp_path_factory.mktemp("history") / "h.csv", orders())
    history = read_history(kb, HistorySource(path, with_recorded=False)).orders.narrowed()
    lesson = TrainingData(
        history.merged(), history, semantic_bank(Reasoner(compiled(kb)), history, np.random.default_rng(0)), 1
    )
    with pytest.MonkeyPatch.context() as patch:
        for name in ("default_recipe", "paper_recipe"):
            recipe = getattr(methods, name)
            patch.setattr(methods, name, lambda *given, r=recipe: replace(r(*given), steps=80, rate=0.02))
        wanted = [name for name in METHODS if name not in ("net", "kitwright")]
        found = methods.build_methods(wanted, history, lesson, Origin.of(kb), 0, UNWATCHED)
    return found | {"net": sample_model().net, "kitwright": sample_model()}


def test_the_semantic_term_takes_probability_from_what_the_rules_forbid(built):
    unusual = {"frame": "road", "motor": "yes", "colour": "pink"}
    plain, semantic = (built[name].predict(unusual)["gears"]["3"] for name in ("basic_net", "semantic_net"))
    assert semantic < plain / 2


@pytest.mark.parametrize("method", METHODS)
class TestEveryMethod:
    @pytest.mark.parametrize(
        "choices", [{}, {"frame": "city"}, {"frame": "cargo", "gears": "22", "colour": "pink"}]
    )
    def test_gives_each_variable_a_distribution(self, built, method, choices):
        found = built[method].predict(choices)
        assert list(found) == ["frame", "motor", "gears", "colour"]
        for name, shares in found.items():
            assert tuple(shares) == bike().variables[name].values
            assert min(shares.values()) >= 0
            assert sum(shares.values()) == pytest.approx(1)
        assert all(found[name][value] == 1 for name, value in choices.items())

    def test_ignores_the_sequence_of_the_choices(self, built, method):
        predict = built[method].predict
        assert predict({"frame": "city", "motor": "yes"}) == predict({"motor": "yes", "frame": "city"})

    def test_predicts_a_whole_sequence_as_it_does_each_step(self, built, method):
        predictor = built[method]
        order = {"gears": "8", "colour": "pink", "frame": "city", "motor": "no"}
        sequence, steps = np.array(predictor.layout.positions(order)), np.array([0, 1, 3])
        found = predictor.along(sequence, steps)
        for step in steps:
            branch = predictor.layout.span(list(order)[step])
            np.testing.assert_allclose(
                found[branch], predictor.distribution(sequence[:step])[branch], atol=1e-5
            )

    def test_has_learnt_from_the_history(self, built, method):
        motor = built[method].predict({"frame": "cargo"})["motor"]
        assert max(motor, key=motor.get) == ("no" if method == "popular" else "yes")

    def test_refuses_an_unknown_value(self, built, method):
        with pytest.raises(InputError, match="tandem"):
            built[method].predict({"frame": "tandem"})
