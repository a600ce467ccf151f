"""The classifier system, against values worked by hand."""

import numpy as np
import pytest

from tests.support import experiment, played, series, started
from workbench.core.contracts.examples import Data
from workbench.core.contracts.genomes import pack
from workbench.engine.batch import Batch
from workbench.engine.results.predictions import predictions
from workbench.environments.data.multiplexer import Multiplexer
from workbench.learners.evolution.thresholds import fit_thresholds, in_words

SIX = {"type": "multiplexer", "address_bits": 2, "test_share": 0}


def bits(text, ones="1"):
    return pack(np.array([letter in ones for letter in text]))


def system(*rules, **values):
    """Each rule is its condition, its action, and any other values."""
    kernel = started(experiment(SIX, {"type": "xcs", "rules": 10, "learning_rate": 0.2, **values})).learner
    for condition, action, others in rules:
        slot = kernel.rules.add(0, bits(condition, "01"), bits(condition), action, 0)
        for name, value in others.items():
            getattr(kernel.rules, name)[0, slot] = value
    return kernel


def table(*columns, training=None):
    inputs = np.array(columns, np.float32).T
    return Data(inputs, inputs[:, :1], training or len(inputs), tuple("abc"[: len(columns)]), ("y",), classes=False)


def test_the_multiplexer_answers_with_the_addressed_bit():
    data = Multiplexer(strings=5000, test_share=0).data()
    rows = data.inputs.astype(int)
    assert len({*map(tuple, rows)}) == len(rows) == 2048
    assert data.targets[:, 1].tolist() == [row[3 + 4 * row[0] + 2 * row[1] + row[2]] for row in rows]


def test_matching():
    kernel = system(("01#1##", 1, {}), ("00####", 0, {}), ("######", 0, {}), ("01#0##", 1, {}))
    count = kernel.rules.match(0, bits("010110"), kernel.matched)
    assert kernel.matched[:count].tolist() == [0, 2]


def test_one_update():
    old = {"experience": 50, "fitness": 0.5, "niche": 8}
    exact, rough = {"prediction": 1, "error": 0, **old}, {"prediction": 0.5, "error": 0.025, "copies": 2, **old}
    kernel = system(("01#1##", 1, exact), ("0#####", 1, rough))
    kernel.update(0, np.array([0, 1]), 1.0)
    rules, accuracy = kernel.rules, 2 * 0.1 * (0.1 / 0.01) ** -5
    assert rules.prediction[0, :2] == pytest.approx([1, 0.6])
    assert rules.error[0, :2] == pytest.approx([0, 0.1])
    assert rules.niche[0, :2] == pytest.approx([7, 7])
    assert rules.fitness[0, :2] == pytest.approx(0.4 + 0.2 * np.array([1, accuracy]) / (1 + accuracy), rel=1e-12)


def test_a_young_rule_takes_plain_means():
    kernel = system(("######", 0, {"prediction": 9}))
    for payoff in 1.0, 0.0, 0.0, 0.0:
        kernel.update(0, np.array([0]), payoff)
    assert kernel.rules.prediction[0, 0] == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("error", "child", "host"), [(0, "01#11#", 0), (0.5, "01#11#", -1), (0.5, "01#1##", 0), (0, "0##1##", -1)]
)
def test_an_accurate_parent_subsumes_a_narrower_child(error, child, host):
    kernel = system(("01#1##", 1, {"experience": 21, "error": error}))
    assert kernel.discovery.host(0, bits(child, "01"), bits("010110"), 1, 0, 0) == host


def test_deletion_is_hard_on_crowded_niches_and_unfit_rules():
    kernel = system(
        ("0#####", 0, {"copies": 5, "niche": 1, "fitness": 1.0}),
        ("1#####", 0, {"copies": 5, "niche": 3, "fitness": 1.19}),
        ("######", 0, {"copies": 1, "niche": 1, "fitness": 0.01, "experience": 21}),
    )
    kernel.rules.trim(0, kernel.streams)
    assert kernel.rules.votes[:3] == pytest.approx([1, 3, 0.2 / 0.01])
    assert kernel.rules.copies.sum() == 10


def test_thresholds_come_from_the_training_rows():
    data = table([1, 2, 3, 4, 5, 6, 7, 8, 99], [0, 1, 0, 1, 0, 0, 0, 0, 7], [5] * 9, training=8)
    thresholds = fit_thresholds(data, 4)
    assert (thresholds.source.tolist(), thresholds.level.tolist()) == ([0, 0, 0, 1], [2.5, 4.5, 6.5, 0.5])
    string = np.zeros(1, np.uint64)
    thresholds.encode(np.array([5, 1, 0]), string)
    assert string == bits("1101")
    assert in_words(thresholds, "abc", np.array([1, 1, 1, 1]), np.array([1, 1, 0, 0])) == "4.5 < a ≤ 6.5, not b"


def test_constant_inputs_give_one_bit_that_is_always_0():
    assert fit_thresholds(table([3, 3, 3]), 4).level.tolist() == [3]


@pytest.mark.parametrize("environment", [{"type": "circles", "points": 60}, {"type": "quartic"}])
def test_exported_answers_are_those_that_were_marked(environment):
    run = played(experiment(environment, {"type": "xcs", "rules": 60}), 3)
    mirror = Batch(run.current)
    mirror.restore(run.state())
    learner, exported = mirror.loop.kernel.learner, predictions(run).outputs
    assert learner.rules.copies.sum() <= 60
    for row, expected in enumerate(exported):
        learner.answer(0, row, 0)
        np.testing.assert_allclose(learner.examples.answers[0], expected, atol=1e-5)


def test_it_learns_numbers():
    run = played(experiment("quartic", {"type": "xcs", "rules": 100}), 20)
    assert series(run, "error.test")[0, -1] < 0.6 * series(run, "error.naive")[0, -1]
