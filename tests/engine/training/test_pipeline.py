import json
from itertools import chain, repeat

import numpy as np
import pytest

from engine.base.charts import rendered
from engine.base.errors import KitwrightError
from engine.base.progress import Progress
from engine.knowledge.layout import Layout
from engine.orders.orders import Orders
from engine.recommending import runtime
from engine.recommending.model import Recommender
from engine.training import export, layers, network
from engine.training.data import TrainingData
from engine.training.recipe import Recipe
from engine.training.report import LossPoint, loss_chart
from tests.engine.recommending.bikes import bike, orders
from tests.engine.training.tiny import SECRET, trained


def test_twenty_orders_are_enough_to_learn_from():
    data, report, _ = trained()
    assert Recommender(data).predict({"frame": "road"})["gears"]["22"] > 0.6
    assert (report.fit.used, report.fit.unknown_columns) == (20, ("remark",))
    assert 0 < report.held_out < 10


def test_the_private_file_holds_every_order_and_neither_file_anything_but_options():
    data = trained()[0]
    stored = Recommender(data).orders
    rows = [list(stored.layout.named(row).values()) for row in np.repeat(stored.cells, stored.counts, axis=0)]
    assert sorted(rows) == sorted(orders(20))
    assert SECRET.encode() not in data.net + data.private
    assert b"remark" not in data.net + data.private
    assert set(json.loads(runtime.metadata(data.net)["kitwright"])) == {
        *("format", "origin", "learnt", "unseen", "learnt_from", "net_weight")
    }


def test_the_loss_is_reported_as_it_falls():
    points = [report.detail for report in trained()[2] if isinstance(report.detail, LossPoint)]
    assert points[-1].training < points[0].training
    assert rendered(loss_chart(points)).startswith(b"\x89PNG")


@pytest.mark.parametrize(("held_out", "checks"), [(2, 30), (1000, 7)])
def test_a_small_rise_in_the_loss_stops_training_only_if_many_orders_show_it(monkeypatch, held_out, checks):
    losses = chain([1.0], repeat(1.1))
    monkeypatch.setattr(network.Learner, "measure", lambda *_: next(losses))
    layout, reports = bike().layout, []
    one = Orders.of(layout, layout.starts[None, :-1])
    lesson, recipe = TrainingData(one, one.recounted(np.array([held_out]))), Recipe(4, 0, 30, 4, 0.01, 0)
    network.fit_net(lesson, recipe, np.random.default_rng(0), Progress(reports.append))
    assert len(reports) == checks


def test_the_loss_is_minus_the_log_of_the_wanted_probability():
    layout, rng = bike().layout, np.random.default_rng(0)
    scores = rng.normal(0, 5, (3, len(layout))).astype(np.float32)
    wanted = rng.random(scores.shape) < 0.4
    wanted[:, layout.starts[:-1]] = True
    expected = sum(
        -weight * np.log(np.exp(row[span])[marks[span]].sum() / np.exp(row[span]).sum())
        for row, marks, weight in zip(scores, wanted, (1, 2, 3), strict=True)
        for span in map(layout.span, layout.names)
    )
    found = layers.loss(layout, scores, wanted.astype(np.float32), np.float32([1, 2, 3]))
    assert float(found) == pytest.approx(expected, rel=1e-4)


def test_shares_cost_the_mean_of_what_each_value_would_cost_as_the_wanted_one():
    layout, scores, weights = Layout({"a": ("x", "y")}), np.float32([[1, -2]]), np.float32([3])
    each = [float(layers.loss(layout, scores, row[None], weights)) for row in np.eye(2, dtype=np.float32)]
    found = layers.loss(layout, scores, np.ones_like(scores), weights, np.float32([[0.25, 0.75]]))
    assert float(found) == pytest.approx(0.25 * each[0] + 0.75 * each[1], rel=1e-4)


def test_an_export_that_computes_something_else_is_not_accepted():
    size = len(Recommender(trained()[0]).layout)
    other = [np.zeros(shape, np.float32) for shape in ((size, 4), 4, (4, size), size)]
    with pytest.raises(KitwrightError, match="differs from the trained one"):
        export.verify(trained()[0], other, np.eye(size, dtype=bool))


def test_new_weights_in_an_exported_net_give_what_exporting_them_gives(monkeypatch):
    rng, shapes = np.random.default_rng(0), ((6, 4), 4, (4, 4), 4, (4, 4), 4, (4, 6), 6)
    old, new = ([rng.random(shape, np.float32) for shape in shapes] for _ in range(2))
    before, expected = export.exported(old), export.exported(new)
    monkeypatch.delattr(export, "exported")
    assert export.reweighted(before, old, new) == expected
