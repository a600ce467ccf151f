import sys

import gymnasium
import numpy as np
import pytest

from tests.support import experiment, played, series, started
from workbench.core.errors import InputError
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT
from workbench.core.views import Image, Label
from workbench.engine.batch import Batch
from workbench.engine.run import Run
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project

SMALL_NET = {"type": "reinforce", "hidden": [4]}


def task(name, learner=SMALL_NET, **values):
    return experiment({"type": "gymnasium", "name": name, **values}, learner)


class Lamp(gymnasium.Env):
    """It counts its steps from 5, and ends at 8."""

    metadata = {"render_modes": ["rgb_array"]}
    action_space, observation_space = gymnasium.spaces.Discrete(2, start=-1), gymnasium.spaces.Discrete(4, start=5)

    def __init__(self, render_mode=None):
        self.render_mode = render_mode

    def reset(self, seed=None, options=None):
        self.count = 5
        return 5, {}

    def step(self, action):
        self.count += 1
        return self.count, float(action), self.count == 8, False, {}

    def render(self):
        return np.full((2, 4, 3), self.count, np.uint8)


@pytest.fixture
def lamp(monkeypatch):
    monkeypatch.setitem(gymnasium.registry, "Lamp-v0", gymnasium.envs.registration.EnvSpec("Lamp-v0", Lamp))


def test_its_cartpole_goes_step_for_step_with_ours():
    theirs, ours = (started(setup).play for setup in (task("CartPole-v1"), experiment("cartpole", SMALL_NET)))
    for action in np.random.default_rng(0).integers(2, size=300):
        if not theirs.world.age[0]:
            ours.world.state[0] = theirs.seats.observation[0]
        for play in theirs, ours:
            play.seats.action[0] = action
            play.world.step()
        np.testing.assert_allclose(theirs.seats.observation, ours.seats.observation, atol=1e-4)
        assert (theirs.seats.reward, theirs.seats.outcome) == (ours.seats.reward, ours.seats.outcome)
        for play in theirs, ours:
            play.world.settle()
    assert theirs.world.latest_return == ours.world.latest_return > 0


@pytest.mark.parametrize(("limit", "last"), [(2, TIMED_OUT), (3, ENDED), (0, ENDED)])
def test_an_ending_and_a_time_out_are_kept_apart(lamp, limit, last):
    play, seen = started(task("Lamp-v0", time_limit=limit)).play, []
    while not seen or seen[-1][0] == GOING_ON:
        play.world.step()
        seen.append((play.seats.outcome[0], play.seats.state[0], play.seats.reward[0]))
    assert seen == [*((GOING_ON, k, -1) for k in range(1, limit or 3)), (last, limit or 3, -1)]


def test_q_learning_finds_the_shortest_way_along_its_cliff():
    run = played(task("CliffWalking-v1", {"type": "q-learning", "exploration": 0, "step_size": 1}), 8000, compiled=True)
    assert series(run, "return.latest")[0, -1] == -13


@pytest.mark.parametrize("name", ["FrozenLake-v1", "Blackjack-v1", "Pendulum-v1", "Acrobot-v1"])
def test_reopening_and_rewinding_in_mid_episode_are_exact(name, tmp_path):
    setup = task(name, time_limit=40).changed({"replicates": 3})
    whole, half = played(setup, 90), played(setup, 47, batch=1)
    assert len({*whole.state()["environment.seed"].ravel()}) == 3
    write_project(Project([Page(setup, [half])]), tmp_path / "half.lwb")
    reopened = read_project(tmp_path / "half.lwb").page.run()
    reopened.compiled = False
    reopened.advance_to(90)
    assert reopened.digest() == whole.digest()
    assert whole.replay().approach(47, 60)
    for key, array in whole.replay().first_replicate().items():
        np.testing.assert_array_equal(array, half.first_replicate()[key])


def test_an_environment_that_ignores_its_seed_cannot_resume(lamp, monkeypatch):
    run = played(task("Lamp-v0"), 1)
    monkeypatch.setattr(Lamp, "reset", lambda self, seed, options: (setattr(self, "count", 6) or 6, {}))
    twin = run.fork()
    twin.advance(1)
    assert "Lamp-v0 does not repeat an episode" in twin.diverged


def test_a_name_never_imports_a_module(tmp_path, monkeypatch):
    (tmp_path / "lurking.py").write_text("")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(InputError, match="name: unknown choice"):
        Run(task("lurking:CartPole-v1"))
    assert "lurking" not in sys.modules


def test_the_picture_is_the_environments_own(lamp):
    def shapes(setup, steps):
        mirror = Batch(setup)
        mirror.restore(played(setup, steps).first_replicate())
        return setup.make_environment().picture(mirror.loop.kernel.play.world).draw()

    assert [shapes(task("Lamp-v0"), steps)[0].values[0, 0, 0] for steps in (2, 1, 3)] == [7, 6, 5]
    lake = shapes(task("FrozenLake-v1"), 0)
    assert isinstance(lake[0], Image) or "".join(s.text for s in lake if isinstance(s, Label)) == "SFFFFHFHFFFHHFFG"
