import math

import numpy as np
import pytest

from tests.fitting.subjects import GAME, HEADER, pair, planned
from tests.support import experiment
from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.engine.fitting.likelihood import Likelihood, no_likelihood
from workbench.engine.fitting.reading import read_people

THREE_ROUNDS = f"{HEADER} 7,0,1,0,0 7,0,2,1,1 7,0,3,0,1"
"""Row plays Up for 4, Down for 2, and then Up."""
WITH_CHANCES = [name for name, model in catalogue.learners().items() if getattr(model, "tells_chances", False)]


def chances(setup, text):
    people, _ = read_people(planned(setup, text))
    return Likelihood(people, compiled=False).chances([setup])[0]


def test_roth_erev_by_hand():
    setup = pair(recency=0.5, experimentation=0.25, initial_strength=4, strength_unit="payoff")
    # (2, 2) becomes (1 + 3, 1 + 1), and then (2 + 0.5, 1 + 1.5).
    assert chances(setup, THREE_ROUNDS)[:, 0] == pytest.approx([1 / 2, 2 / 6, 1 / 2])
    likelihood = Likelihood(read_people(planned(setup, THREE_ROUNDS))[0], compiled=False)
    assert likelihood.losses(likelihood.chances([setup])) == pytest.approx([math.log(12)])
    assert likelihood.forecasts([setup])[0][:, 0] == pytest.approx([1 / 2, 4 / 6, 1 / 2])


def test_forgone_payoffs_come_from_the_game():
    setup = pair("ewa", imagination=0.5, retention=1, cumulation=1, precision=1, precision_per="payoff")
    # Attractions (0, 0), (4, 0) and (4.5, 2).
    assert chances(setup, THREE_ROUNDS)[:, 0] == pytest.approx([0.5, 1 / (1 + math.exp(4)), 1 / (1 + math.exp(-2.5))])


def test_states_come_from_the_game():
    setup = pair("q-learning", GAME | {"memory": 1}, exploration=0.2, step_size=1, discount=0)
    # Up pays in the first state. The state after (Down, Right) is new, and that after (Up, Left) is the first again.
    text = f"{HEADER} 1,0,1,0,0 1,0,2,1,1 1,0,3,0,0 1,0,4,0,0"
    assert chances(setup, text)[:, 0] == pytest.approx([0.5, 0.1, 0.5, 0.9])


def test_a_bandit_needs_only_payoffs_and_subjects_may_stop_early():
    setup = experiment({"type": "bandit", "arms": 3}, {"type": "softmax", "temperature": 1})
    found = chances(setup, "participant,trial,choice,reward a,1,2,1 a,2,2,0 a,3,0,1 b,1,0,0")
    assert found[:, 0] == pytest.approx([1 / 3, math.e / (2 + math.e), 1 / (2 + math.exp(0.5))])
    assert found[:, 1] == pytest.approx([1 / 3, 1, 1])


@pytest.mark.parametrize("name", WITH_CHANCES)
def test_the_chances_told_are_those_of_the_learners_own_choice(name):
    subjects, setup = 500, pair(name)
    if "precision" in setup.make_learners()[0].values:
        setup = setup.changed({"learners.0.precision": 3})
    rows = (f"{s},0,{t + 1},{move}" for s in range(subjects) for t, move in enumerate(["0,1", "1,1", "0,0"]))
    likelihood = Likelihood(read_people(planned(setup, " ".join([HEADER, *rows])))[0], compiled=False)
    [replay] = likelihood._replays([setup])
    with np.errstate(all="ignore"):
        replay.choose(2)
    told = replay.chance[2, 0]
    assert np.mean(replay.seats.action == 0) == pytest.approx(told, abs=4 * math.sqrt(told * (1 - told) / subjects))


@pytest.mark.parametrize(
    ("setup", "text", "reason"),
    [
        (pair("sarsa"), THREE_ROUNDS, "SARSA gives no chances"),
        (
            pair("ewa", GAME | {"payoffs": [[[1, 0], [1, 3]]] * 2}),
            "round,action,payoff 1,0,1 2,1,1",
            "partner's action",
        ),
        (pair(), "share.0.0,share.1.0 0.5,0.25", "means"),
    ],
)
def test_why_there_is_no_likelihood(setup, text, reason):
    assert reason in no_likelihood(read_people(planned(setup, text))[0], [setup])


def test_slips_of_the_hand_are_not_passed_off_as_choices():
    with pytest.raises(InputError, match="noise"):
        chances(pair(game=GAME | {"noise": 1}), THREE_ROUNDS)
