"""The cart, the car and the pendulum, against Gymnasium."""

import gymnasium
import numpy as np
import pytest
from scipy.stats import ks_2samp

from tests.support import experiment, played, series
from workbench.core import catalogue
from workbench.core.contracts.control import ANY_ACTION, Plane
from workbench.core.errors import InputError
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT
from workbench.engine.loops.film import MOST_LAG, REST, Film

THEIR_NAMES = {"cartpole": "CartPole-v1", "mountain-car": "MountainCar-v0", "pendulum": "Pendulum-v1"}


def alone(name, needs=(), act=None, **values):
    return Film(catalogue.environments()[name](**values), set(needs), act, 10)


def balance(seen, _):
    return int(seen @ [0.1, 0.5, 10, 2] > 0)


@pytest.mark.parametrize(
    ("name", "policy", "finish"),
    [
        ("cartpole", lambda _, chance: int(chance.integers(2)), ENDED),
        ("cartpole", lambda seen, _: int(seen @ [0, 0, 10, 2] > 0.4), ENDED),  # Off the end of the track.
        ("cartpole", balance, TIMED_OUT),
        ("mountain-car", lambda _, chance: int(chance.integers(3)), TIMED_OUT),
        ("mountain-car", lambda seen, _: 2 * int(seen[1] >= 0), ENDED),  # This hits the left wall on its way.
        ("pendulum", lambda _, chance: chance.uniform(-3, 3, 1), TIMED_OUT),
        ("pendulum", lambda seen, _: np.array([2.0 if seen[2] > 0 else -2.0]), TIMED_OUT),  # Up to the top speed.
    ],
)
def test_step_for_step_equal_to_gymnasium(name, policy, finish):
    ours, theirs, chance = alone(name, [ANY_ACTION]), gymnasium.make(THEIR_NAMES[name]), np.random.default_rng(0)
    for seed in range(3):
        seen, _ = theirs.reset(seed=seed)
        ours.kernel.state[0] = theirs.unwrapped.state
        ended = timed_out = False
        while not (ended or timed_out):
            action = policy(seen, chance)
            (ours.seats.amounts if name == "pendulum" else ours.seats.action)[0] = action
            seen, reward, ended, timed_out, _ = theirs.step(action)
            ours.kernel.step()
            np.testing.assert_allclose(ours.seats.observation[0], seen, atol=1e-6)
            assert ours.seats.reward[0] == pytest.approx(reward, abs=1e-6)
            assert ours.seats.outcome[0] == (ENDED if ended else TIMED_OUT if timed_out else GOING_ON)
            # An upright pole doubles any error of rounding every few steps.
            np.testing.assert_allclose(ours.kernel.state[0], theirs.unwrapped.state, rtol=0, atol=1e-12)
            ours.kernel.state[0] = theirs.unwrapped.state
            ours.kernel.settle()
        assert ours.seats.outcome[0] == finish


@pytest.mark.parametrize("name", THEIR_NAMES)
def test_episodes_begin_where_gymnasiums_do(name):
    ours, theirs, starts = alone(name), gymnasium.make(THEIR_NAMES[name]), []
    for seed in range(400):
        ours.kernel.start()
        starts.append((ours.seats.observation[0].copy(), theirs.reset(seed=seed)[0]))
    own, other = np.swapaxes(starts, 0, 1)
    assert (ks_2samp(own, other, method="asymp").pvalue > 0.001).all()


def test_the_goal_on_the_last_step_is_an_ending():
    car = alone("mountain-car", time_limit=1)
    car.kernel.state[0] = 0.49, 0.05
    car.kernel.step()
    assert car.seats.outcome[0] == ENDED


def test_a_learner_that_chooses_gets_ordered_torques():
    chosen, given = alone("pendulum"), alone("pendulum", [ANY_ACTION])
    chosen.seats.action[0], given.seats.amounts[0] = 3, 1.0
    chosen.kernel.step()
    given.kernel.step()
    np.testing.assert_array_equal(chosen.kernel.state, given.kernel.state)
    assert chosen.kernel.push[0] == 1


@pytest.mark.parametrize("name", THEIR_NAMES)
def test_the_plane_goes_both_ways(name):
    plane = catalogue.environments()[name]().offer().extra(Plane)
    (left, right), (bottom, top) = plane.x, plane.y
    top_left = 0.75 * left + 0.25 * right, 0.25 * bottom + 0.75 * top
    np.testing.assert_allclose(plane.points(plane.grid(2))[0], top_left, rtol=1e-5)


def test_a_film_keeps_to_the_clock_and_rests_between_episodes():
    def act(seats):
        seats.action[0] = balance(seats.observation[0], None)

    film = alone("cartpole", act=act, time_limit=20)

    def age_at(seconds):
        for now in np.arange(age_at.last, seconds, 0.01):
            film.play_until(now)
        age_at.last = seconds
        return film.kernel.age[0]

    age_at.last = MOST_LAG
    assert age_at(0.95) == 10
    assert age_at(1.85 + REST) == 20
    assert age_at(1.95 + REST) == 1
    film.play_until(1000)
    assert film.kernel.age[0] <= 3


def test_the_latest_return_holds_until_the_next_episode_is_over():
    run = played(experiment("cartpole", "roth-erev"), 200)
    returns, held = series(run, "return")[0], series(run, "return.latest")[0]
    ends = np.flatnonzero(np.isfinite(returns))
    assert np.isnan(held[: ends[0]]).all()
    np.testing.assert_array_equal(held[ends[0] :], np.repeat(returns[ends], np.diff([*ends, 200])))
    assert len(set(returns[ends])) > 2


@pytest.mark.parametrize("name", ["q-learning", "sarsa", "dqn", "reinforce", "actor-critic"])
def test_a_discount_of_one_is_refused_where_episodes_only_time_out(name):
    learner = {"type": name, "discount": 1}
    with pytest.raises(InputError, match="learners.0: discount: must be below 1 in a world that never ends"):
        played(experiment("pendulum", learner), 1)
    assert played(experiment("mountain-car", learner), 1).step == 1
