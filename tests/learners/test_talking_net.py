"""The naming game, and the nets that play it."""

import numpy as np
import pytest

from tests.support import experiment, started
from workbench.core.contracts.naming import GUESSING, SHOWN, SPEAKING
from workbench.environments.language.moon_talk import moon_phases

PIXELS = 36


def game():
    return started(experiment("moon-talk", {"type": "talking-net", "seats": 5}))


def test_the_twelve_phases_differ_and_wax_and_wane():
    phases = moon_phases()
    assert len(np.unique(phases, axis=0)) == 12
    assert phases.sum(axis=1).tolist() == [0, 6, 10, 16, 22, 26, 32, 26, 22, 16, 10, 6]


def test_guessers_get_the_word_and_never_the_scene():
    loop = game()
    world, seats = loop.play.world, loop.play.seats
    for _ in range(10):
        speaker = world.speaker[0]
        assert np.flatnonzero(seats.moving).tolist() == [speaker]
        np.testing.assert_array_equal(seats.observation[speaker, :PIXELS], moon_phases()[world.scene[0]])
        loop.work(0)
        guessers = np.flatnonzero(seats.moving)
        assert sorted([*guessers, speaker]) == list(range(5))
        assert not seats.observation[guessers, :PIXELS].any()
        assert (seats.observation[guessers, PIXELS:] == seats.amounts[speaker, PIXELS:]).all()
        loop.work(1)


def test_right_guesses_pay_and_the_speaker_gets_their_mean():
    loop = game()
    loop.work(0)
    world, seats = loop.play.world, loop.play.seats
    guessers, scene = np.flatnonzero(seats.moving), world.scene[0]
    seats.amounts[guessers, :PIXELS] = 0.2 + 0.6 * moon_phases()[[scene, scene, scene, (scene + 1) % 12]]
    world.step()
    assert seats.reward[guessers].tolist() == [1, 1, 1, 0]
    assert seats.reward[world.speaker[0]] == world.understood[0] == 0.75
    assert sorted(world.parts) == [SPEAKING, GUESSING, GUESSING, GUESSING, SHOWN]


def loss(weights, scene, heard):
    signals = [scene]
    for inputs, units in (36, 4), (4, 4), (4, 36):
        matrix, bias, weights = np.split(weights, [inputs * units, (inputs + 1) * units])
        signals.append(1 / (1 + np.exp(-signals[-1] @ matrix.reshape(inputs, units) - bias)))
    return np.sum((signals[3] - scene) ** 2) / 2 + 4 * np.sum((signals[2] - heard) ** 2) / 2


@pytest.mark.parametrize("meetings", [0, 3])
def test_the_listener_alone_steps_down_the_gradient_by_central_differences(meetings):
    loop = game()
    for turn in [0, 1] * meetings + [0]:
        loop.work(turn)
    nets, before = loop.play.players.groups[0], loop.play.players.groups[0].weights.astype(float)
    loop.play.turn()
    (listener,) = np.flatnonzero(loop.play.world.parts == SHOWN)
    scene, heard = moon_phases()[loop.play.world.scene[0]], nets.seats.observation[listener, PIXELS:]
    own, nudges = before[listener], 1e-6 * np.eye(before.shape[1])
    slopes = np.array([(loss(own + h, scene, heard) - loss(own - h, scene, heard)) / 2e-6 for h in nudges])
    assert np.flatnonzero((nets.weights != before).any(axis=1)).tolist() == [listener]
    np.testing.assert_allclose(nets.weights[listener] - own, -0.1 * slopes, atol=2e-7)
