"""Backpropagation, its optimiser and its restarts, against calculus, hand-worked steps and scikit-learn."""

import numpy as np
import pytest
from sklearn.neural_network import MLPClassifier

from tests.support import experiment, played, series, started
from workbench.core.contracts.examples import Data, Examples
from workbench.core.store import Sheet, Store
from workbench.environments.data.digits import Digits
from workbench.files import gallery
from workbench.learners.neural.backprop import Backprop
from workbench.learners.neural.error_measures import MEASURES
from workbench.learners.neural.net import ACTIVATIONS
from workbench.learners.neural.optimiser import make_optimiser
from workbench.learners.neural.restarts import make_restarts

ROWS = 7
UNITS = {"sigmoid": lambda x: 1 / (1 + np.exp(-x)), "tanh": np.tanh, "relu": lambda x: np.maximum(x, 0)}


def store():
    return Store(0, range(1), {}, Sheet(1))


def random_data(classes, scale=1.0, shift=0.0):
    draw = np.random.default_rng(1)
    inputs = draw.normal(size=(ROWS, 3))
    targets = np.eye(3)[np.arange(ROWS) % 3] if classes else shift + scale * draw.normal(size=(ROWS, 2))
    names = tuple("abc")
    return Data(inputs.astype("f4"), targets.astype("f4"), ROWS, names, names[: targets.shape[1]], classes)


def kernel_for(data, **settings):
    examples = Examples(data.inputs, data.targets, np.zeros_like(data.targets))
    kernel = Backprop(**settings).build(store(), data, examples)
    kernel.start()
    return kernel


def mean_loss(weights, sizes, data, activation, measure):
    """The loss from its definition, in double precision, with none of the product's code."""
    y, t = data.inputs.astype(float), data.targets.astype(float)
    for layer, (inputs, units) in enumerate(zip(sizes, sizes[1:], strict=False)):
        matrix, bias, weights = np.split(weights, [inputs * units, (inputs + 1) * units])
        y = (UNITS[activation](y) if layer else y) @ matrix.reshape(inputs, units) + bias
    if not data.classes:
        t = (t - t.mean(axis=0)) / t.std(axis=0)
    elif measure == "cross-entropy":
        return -np.sum(t * (y - np.log(np.exp(y).sum(axis=1, keepdims=True)))) / len(t)
    else:
        y = UNITS["sigmoid"](y)
    return np.sum(np.abs(y - t) if measure == "absolute" else (y - t) ** 2 / 2) / len(t)


@pytest.mark.parametrize("hidden", [[], [4], [5, 2, 4]], ids=str)
@pytest.mark.parametrize("classes", [True, False], ids=["classes", "numbers"])
@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_gradient_agrees_with_central_differences(activation, measure, classes, hidden):
    data = random_data(classes, 30, 100)
    kernel = kernel_for(data, hidden=hidden, activation=activation, error=measure)
    kernel.weights[0] = np.random.default_rng(2).normal(0, 0.7, kernel.weights.shape[1])
    weights, setting = kernel.weights[0].astype(float), (kernel.net.sizes, data, activation, measure)
    nudges = 1e-6 * np.eye(len(weights))
    slopes = [(mean_loss(weights + h, *setting) - mean_loss(weights - h, *setting)) / 2e-6 for h in nudges]

    kernel.train(0, np.arange(ROWS))

    assert np.abs(slopes).max() > 0.01
    np.testing.assert_allclose(kernel.gradient, slopes, rtol=1e-3, atol=2e-6)
    assert kernel.error_sums[0, 0] / ROWS == pytest.approx(mean_loss(weights, *setting), rel=1e-5)


def steps_of(optimiser, gradients):
    weights, path = np.ones(1, "f4"), []
    for gradient in gradients:
        optimiser.descend(0, weights, np.array([gradient], "f4"))
        path.append(weights[0])
    return path


def test_momentum_by_hand():
    # v = −0.2, then 0.5 × −0.2 + 0.1 = 0, then −0.4, then −0.2.
    optimiser = make_optimiser(store(), 1, "momentum", 0.1, 0.5)
    assert steps_of(optimiser, [2, -1, 4, 0]) == pytest.approx([0.8, 0.8, 0.4, 0.2])


def test_adam_by_hand():
    # The first step is the rate. Then m = 0.08 and v = 0.004996, so the step is
    # 0.1 × (0.08 / 0.19) / √(0.004996 / 0.001999) = 0.026634.
    optimiser = make_optimiser(store(), 1, "adam", 0.1, 0)
    assert steps_of(optimiser, [2, -1]) == pytest.approx([0.9, 0.873366], abs=1e-6)
    optimiser.forget(0)
    assert steps_of(optimiser, [-500]) == pytest.approx([1.1])


def test_restarts_wait_for_a_stall_and_end_with_the_best():
    restarts, optimiser = make_restarts(store(), 1, allowed=2, patience=2), make_optimiser(store(), 1, "momentum", 1, 1)
    restarts.start()
    weights, calls = np.zeros(1, "f4"), []
    for epoch, error in enumerate([9, 5, 4.99, 4.98, 2, 2, 2, 3, 3, 3]):
        weights[0] = optimiser.velocity[0, 0] = epoch
        calls += [epoch] if restarts.calls_for_new_weights(0, error, weights, optimiser) else []
    assert calls == [3, 6]
    assert (weights[0], optimiser.velocity[0, 0]) == (6, 0)
    assert not any(restarts.calls_for_new_weights(0, 2, weights, optimiser) for _ in range(5))


def test_restarts_free_small_nets_from_the_local_minima_of_xor():
    def solved(restarts):
        learner = {"type": "backprop", "hidden": [2], "restarts": restarts, "patience": 3, "learning_rate": 0.2}
        run = played(experiment({"type": "xor", "points": 40}, learner, replicates=40), 3000, compiled=True)
        assert not restarts or (run.state()["learners.0.stalls"] > restarts).all()
        return np.mean(series(run, "accuracy.train")[:, -1] > 0.95)

    # Two standard errors of the difference between two shares of 40 are about 0.2.
    assert solved(8) - solved(0) > 0.2


def test_numbers_are_learned_alike_in_any_units():
    small, large = kernel_for(random_data(False)), kernel_for(random_data(False, 1000, 50_000))
    for kernel in [small, large] * 20:
        kernel.train(0, np.arange(ROWS))
    np.testing.assert_allclose((large.examples.answers - 50_000) / 1000, small.examples.answers, atol=1e-3)


@pytest.mark.parametrize("environment", ["xor", "points"])
def test_pictures_show_the_answers_that_are_marked(environment):
    kernel = started(experiment(environment, "backprop")).learner
    kernel.predict(0, np.arange(5))
    shown = Backprop().outputs(kernel, kernel.examples.inputs[:5])
    np.testing.assert_allclose(shown, kernel.examples.answers[:5], atol=1e-6)


def test_the_largest_rate_on_the_deepest_net_stops_at_a_finite_state():
    learner = {"type": "backprop", "hidden": [8] * 12, "activation": "relu", "learning_rate": 100}
    run = played(experiment("points", learner), 50)
    assert "lower learning rate" in run.diverged
    run.check_state()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_digits_are_read_as_well_as_by_scikit_learn():
    demo, data = gallery.demo("digits"), Digits().data()
    ours = series(played(demo.changed({"replicates": 10}), demo.steps, compiled=True), "accuracy.test")[:, -1].mean()

    same = {"activation": "logistic", "solver": "sgd", "alpha": 0, "batch_size": 32, "learning_rate_init": 0.1}
    same |= {"nesterovs_momentum": False, "max_iter": demo.steps, "n_iter_no_change": demo.steps}
    (x, test_x), (y, test_y) = (np.split(each, [data.training]) for each in (data.inputs, data.targets.argmax(axis=1)))
    theirs = np.mean([MLPClassifier([32], random_state=k, **same).fit(x, y).score(test_x, test_y) for k in range(3)])

    assert ours >= 0.96
    assert ours == pytest.approx(theirs, abs=0.01)
