"""Marking of classes, costs and numbers, worked by hand."""

import numpy as np
import pytest

from tests.support import experiment, played, series
from workbench.core.contracts.examples import TEST, TRAINING, Data, Examples
from workbench.core.errors import InputError
from workbench.core.store import Sheet, Store
from workbench.engine.loops.marking import make_marker
from workbench.engine.loops.marking_views import marking_views
from workbench.engine.results.predictions import Predictions, predictions

# Classes: good, bad. Approving a bad loan costs 5, and refusing a good one 1.
COSTS = np.array([[0, 1], [5, 0]])
LOANS = np.eye(2)[[0, 0, 1, 0, 0, 0, 1]]
CHANCES = [[p, 1 - p] for p in (0.9, 0.8, 0.6, 0.9, 0.8, 0.4, 0.85)]


def marked(targets, answers, training=3, **settings):
    """The data, the marker, and its series after one step."""
    targets, answers = np.array(targets, "f4"), np.array(answers, "f4")
    inputs = np.arange(2 * len(targets), dtype="f4").reshape(-1, 2)
    data = Data(inputs, targets, training, ("x", "y"), ("a", "b")[: targets.shape[1]], **settings)
    store, examples = Store(0, range(1), {}, Sheet(1)), Examples(inputs, targets, np.zeros_like(answers))
    marker = make_marker(store, data, examples)
    for split, rows in zip((TRAINING, TEST), np.split(np.arange(len(targets)), [training]), strict=True):
        examples.answers[: len(rows)] = answers[rows]
        marker.mark(0, split, rows)
    marker.review(0)
    return data, marker, dict(zip(store.sheet.names, store.sheet.cells[:, 0], strict=True))


def test_without_costs_the_likeliest_class_is_the_answer():
    _, marker, results = marked(LOANS, CHANCES)
    assert results == pytest.approx({"accuracy.train": 2 / 3, "accuracy.test": 2 / 4, "accuracy.naive": 3 / 4})
    assert marker.confusion[0, TEST].tolist() == [[2, 1], [1, 0]]
    assert marker.penalty(np.arange(3, 7)) == 2


def test_with_costs_a_loan_is_approved_only_above_five_chances_in_six():
    data, marker, results = marked(LOANS, CHANCES, costs=COSTS)
    assert Predictions(data, np.array(CHANCES)).chosen().tolist() == [0, 1, 1, 0, 1, 1, 0]
    assert marker.confusion[0, TEST].tolist() == [[1, 2], [1, 0]]
    assert [results[f"cost.{part}"] for part in ("train", "test", "naive")] == pytest.approx([1 / 3, 7 / 4, 3 / 4])
    assert marker.penalty(np.arange(3, 7)) == 7


def test_the_naive_answer_comes_from_the_training_rows_alone():
    _, _, results = marked(np.eye(2)[[0, 0, 1, 1, 1, 1, 1]], CHANCES)
    assert results["accuracy.naive"] == 0


def test_numbers_are_marked_in_their_own_units():
    _, marker, results = marked([[10], [20], [30], [17], [24]], [[10], [23], [30], [18], [17]], classes=False)
    assert results == pytest.approx({"error.train": 3**0.5, "error.test": 5, "error.naive": 12.5**0.5})
    assert marker.penalty(np.arange(3, 5)) == 50


def test_wild_answers_and_missing_test_rows_give_no_value():
    _, _, results = marked([[1], [2], [3]], [[1], [np.inf], [3]], classes=False)
    assert np.isnan([results["error.train"], results["error.test"]]).all()
    assert results["error.naive"] == pytest.approx((2 / 3) ** 0.5)


@pytest.mark.parametrize(
    ("targets", "settings", "title", "naive"),
    [
        (LOANS, {}, "Accuracy", 0.75),
        (LOANS, {"costs": COSTS}, "Cost", 0.75),
        (LOANS[:, 1:], {"classes": False}, "Error", 0.44096),
    ],
)
def test_training_and_test_stand_together_beside_the_naive_result(targets, settings, title, naive):
    data, marker, _ = marked(targets, targets, **settings)
    views = {view.title: view for view in marking_views(marker, data, lambda x: np.ones((len(x), targets.shape[1])))}
    assert list(views[title].lines.values()) == ["Test", "Training"]
    assert views[title].levels[0].value == pytest.approx(naive, abs=1e-5)
    assert all(view.draw() for view in views.values() if hasattr(view, "draw"))


def test_predictions_are_the_first_replicates_answers_for_every_row():
    run = played(experiment({"type": "xor", "points": 2100}, {"type": "backprop", "batch_size": 500}, replicates=2), 2)
    told = predictions(run)
    right = told.chosen() == told.data.targets.argmax(axis=1)
    assert right[told.data.training :].mean() == pytest.approx(series(run, "accuracy.test")[0, -1])
    np.testing.assert_allclose(predictions(run, told.data.inputs[-3:]).outputs, told.outputs[-3:], atol=1e-6)


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        (experiment("onemax", "ga"), "does not learn from a data set"),
        (experiment("xor", "backprop"), "run the experiment"),
    ],
)
def test_predictions_that_do_not_exist_are_refused(setup, message):
    with pytest.raises(InputError, match=message):
        predictions(played(setup, 0))
