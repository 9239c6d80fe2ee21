import copy

import numpy as np

from engine.recommending.blend import NetPredictor
from engine.recommending.comparing import compare_models
from tests.engine.recommending.bikes import bike, sample_model


def changed(**parts):
    model = copy.copy(sample_model())
    vars(model).update(parts)
    return model


def test_a_model_ties_with_itself_on_its_held_out_orders():
    found = compare_models(bike(), sample_model(), sample_model())
    assert found.orders == sample_model().held_out.sum()
    assert found.new_error == found.old_error > 0
    assert "within chance" in found.sentence()


def test_orders_that_the_old_model_learnt_from_are_not_used():
    assert compare_models(bike(), sample_model(), changed(held_out=0 * sample_model().held_out)) is None


def test_a_worse_model_is_found_worse():
    guessing = changed(net=NetPredictor(sample_model().layout, np.ones_like), net_weight=1e30)
    assert compare_models(bike(), guessing, sample_model()).is_worse
    assert not compare_models(bike(), sample_model(), guessing).is_worse
