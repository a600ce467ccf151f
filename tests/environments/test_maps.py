"""The grid world, the route map and the short corridor."""

import gymnasium
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import experiment, played, series, started
from workbench.core.errors import InputError
from workbench.core.numerics.chance import uniform
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT
from workbench.core.views import Label, Line, Touch
from workbench.engine.batch import Batch
from workbench.environments.maps.grid_cells import TOOLS, painted
from workbench.environments.maps.grid_presets import PRESETS
from workbench.environments.maps.grid_world import GridWorld
from workbench.environments.maps.route_map import RouteMap
from workbench.environments.maps.short_corridor import BEST_CHANCE, ShortCorridor, start_value
from workbench.environments.maps.towns import ENDS, POINTS
from workbench.environments.maps.walk import close_up

LEFT, DOWN, RIGHT, UP = range(4)


def grid(**values):
    return {"type": "grid-world", **values}


def walker(environment):
    return started(experiment(environment, "q-learning")).play.world


def move(walk, action):
    walk.seats.action[0] = action
    walk.step()
    result = walk.seats.state[0], walk.seats.reward[0], walk.seats.outcome[0]
    walk.settle()
    return result


def views_after(setup, steps):
    mirror = Batch(setup)
    mirror.restore(played(setup, steps).first_replicate())
    return {view.title: view for view in mirror.loop.views()}


class SameDice:
    """Gives Gymnasium the number that the walk is about to draw."""

    def __init__(self, walk):
        self.streams = walk.streams

    def random(self):
        return uniform(self.streams.copy(), 0)


@pytest.mark.parametrize(
    ("preset", "name", "their_actions", "limit"),
    [("frozen-lake", "FrozenLake-v1", (0, 1, 2, 3), 12), ("cliff", "CliffWalking-v1", (3, 2, 1, 0), 300)],
)
def test_step_for_step_with_gymnasium(preset, name, their_actions, limit):
    walk, theirs = walker(grid(preset=preset, time_limit=limit)), gymnasium.make(name, max_episode_steps=limit)
    theirs.reset(seed=0)
    theirs.unwrapped.np_random = SameDice(walk)
    outcomes = set()
    for action in np.random.default_rng(0).choice(4, 4000, p=[0.1, 0.2, 0.35, 0.35]):
        state, reward, ended, cut_off, _ = theirs.step(their_actions[action])
        outcome = ENDED if ended else TIMED_OUT if cut_off else GOING_ON
        assert move(walk, action) == (state, reward, outcome)
        if outcome != GOING_ON:
            assert walk.seats.state[0] == theirs.reset()[0]
        outcomes.add(outcome)
    assert outcomes == {GOING_ON, ENDED, TIMED_OUT}


def test_the_frozen_lake_has_gymnasiums_whole_model():
    model, theirs = GridWorld(preset="frozen-lake").model, gymnasium.make("FrozenLake-v1")
    assert GridWorld(preset="frozen-lake").time_limit == theirs.spec.max_episode_steps
    for s in np.flatnonzero(model.counted):
        for a in range(4):
            ours = model.chance[s, a], model.target[s, a], model.reward[s, a], model.final[model.target[s, a]]
            np.testing.assert_allclose(np.transpose(ours), theirs.unwrapped.P[s][a])


def test_a_walk_past_every_kind_of_cell():
    walk = walker(grid(cells="S+-A #C.. aH.G", move_reward=-0.1, bump_reward=-2))
    assert [move(walk, action) for action in (DOWN, RIGHT, UP, DOWN, RIGHT, RIGHT, RIGHT, UP, RIGHT)] == [
        (0, -2.1, GOING_ON),  # The wall.
        (1, 1, GOING_ON),
        (1, -2.1, GOING_ON),  # A bump does not collect the prize again.
        (0, -100, GOING_ON),
        (1, 1, GOING_ON),
        (2, -5, GOING_ON),
        (3, -0.1, GOING_ON),
        (8, 10, GOING_ON),
        (9, -1, ENDED),
    ]


def test_only_ice_is_slippery():
    model = GridWorld(cells="... S~G ...", ice_slip=0.5).model
    assert model.chance[3, RIGHT].tolist() == [0, 1, 0]
    assert dict(zip(model.target[4, RIGHT], model.chance[4, RIGHT], strict=True)) == {7: 0.25, 5: 0.5, 1: 0.25}


def test_a_goal_on_the_last_allowed_move_is_an_ending():
    walk = walker(grid(cells="S.G", time_limit=2))
    assert [move(walk, action)[2] for action in (RIGHT, RIGHT, RIGHT, UP)] == [GOING_ON, ENDED, GOING_ON, TIMED_OUT]


@pytest.mark.parametrize(
    ("environment", "message"),
    [
        (grid(cells="S#G"), "cells: there would be no way from the start to the goal"),
        (grid(cells="SHG"), "no way from the start to the goal"),
        (grid(cells="SCG"), "no way from the start to the goal"),
        (grid(cells="..G"), "cells: needs one start, 'S', but has none"),
        (grid(cells="SSG"), "but has 2"),
        (grid(cells="S.. .G"), "row 2 needs 3 cells, but has 2"),
        (grid(cells="SxG"), "row 1 has 'x'"),
        (grid(cells="SAG"), "needs one place to land"),
        (grid(cells=""), "must have 1 to 100 rows"),
        (grid(cells="S" + "." * 100), "at most 100 cells"),
        (grid(cells=["SG"]), "must be rows of letters"),
        ({"type": "route-map", "closed": [1, 2]}, "closed: there would be no way"),
        ({"type": "route-map", "goal": "Boston"}, "goal: must be another town"),
    ],
)
def test_a_bad_map_is_refused(environment, message):
    with pytest.raises(InputError, match=message):
        played(experiment(environment, "q-learning"), 1)


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_can_be_drawn(preset):
    setup = experiment(grid(preset=preset), "value-iteration")
    assert {view.title: view for view in Batch(setup).loop.views()}["The grid"].draw()


def test_a_stroke_leaves_no_gaps_and_spares_the_start():
    assert painted("S...\n....", "#", (0.5, 0.5), (9, 0.5)) == "S###\n...."
    assert painted("S.#", "S", (0.5, 0.5), (1.5, 0.5)) == ".S#"
    assert painted("S.#", "S", (0.5, 0.5), (2.5, 0.5)) == "S.#"
    assert painted("SAa", "#", (2.5, 0.5), (2.5, 0.5)) == "S.#"


points = st.tuples(st.floats(-3, 8), st.floats(-3, 8))


@given(st.lists(st.tuples(st.sampled_from(list(TOOLS.values())), points, points), max_size=6))
def test_any_painting_gives_a_sound_model_or_is_refused(strokes):
    cells = GridWorld(preset="gridworld").cells
    for stroke in strokes:
        cells = painted(cells, *stroke)
    try:
        model = GridWorld(cells=cells).model
    except InputError as error:
        assert "no way" in str(error)
    else:
        assert model.target.max() < 25 and model.counted[model.first]
        np.testing.assert_allclose(model.chance.sum(axis=2), 1)


def test_the_picture_shows_the_learners_values_and_route():
    setup = experiment(grid(cells="S.G"), {"type": "value-iteration", "discount": 0.5})
    view = views_after(setup, 3)["The grid"]
    shapes = view.draw()
    assert {"0.50", "1.00"} <= {shape.text for shape in shapes if isinstance(shape, Label)}
    route = next(shape for shape in shapes if isinstance(shape, Line) and shape.label == "Greedy route")
    assert route.points[:, 0].tolist() == [0.5, 1.5, 1.5, 2.5]
    assert view.gesture.changes(Touch((1.2, 0.3), (1.2, 0.3), (1.2, 0.3), "Mud", True)) == {"cells": "S-G"}


def test_the_best_return_is_that_of_the_shortest_route():
    assert close_up(GridWorld(preset="cliff").model)[0].levels[0].value == -13
    assert close_up(RouteMap().model)[0].levels[0].value == -401
    assert close_up(GridWorld(cells="S.", move_reward=-1).model) == []


def test_the_route_map_reads_as_bellmans_equation_and_takes_clicks():
    planner = {"type": "value-iteration", "discount": 1, "initial_value": -10_000}
    views = views_after(experiment({"type": "route-map", "closed": [3]}, planner), 1)
    assert views["Bellman's equation"].draw() == [
        ["Baltimore", "Washington", "35 + 0"],
        ["Dover", "Washington", "81 + 0"],
    ]

    def click(at, tool):
        return views["The map"].gesture.changes(Touch(at, at, at, tool, True))

    assert click(tuple(POINTS[ENDS[0]].mean(axis=0)), "Close or open") == {"closed": [1, 3]}
    assert click(tuple(POINTS[ENDS[2]].mean(axis=0)), "Close or open") == {"closed": []}
    assert click(tuple(POINTS[3]), "Goal") == {"goal": "Albany"}
    assert click((0, 0), "Goal") == {}


@pytest.mark.parametrize(("right", "value"), [(0.5, -12), (BEST_CHANCE, -11.657), (0.95, -44.21), (0.05, -82.105)])
def test_the_corridors_values(right, value):
    model, moves = ShortCorridor().model, np.zeros((4, 4))
    for s, a in np.ndindex(3, 2):
        moves[s, model.target[s, a, 0]] += (1 - right, right)[a]
    assert np.linalg.solve(np.eye(3) - moves[:3, :3], -np.ones(3))[0] == pytest.approx(value, abs=1e-3)
    assert start_value(right) == pytest.approx(value, abs=1e-3)


def test_the_corridors_cells_look_alike_and_it_offers_no_model():
    walk = walker("short-corridor")
    assert [move(walk, action) for action in (1, 0, 1)] == [(0, -1, GOING_ON)] * 2 + [(0, -1, ENDED)]
    with pytest.raises(InputError, match="needs a model of where its actions lead"):
        played(experiment("short-corridor", "value-iteration"), 1)


def test_a_return_is_the_episodes_total_in_one_replicate_as_in_many():
    setup = experiment(grid(cells="S.G", move_reward=-1, time_limit=5), "q-learning")
    alone, among = played(setup, 60), played(setup.changed({"replicates": 2}), 60)
    np.testing.assert_array_equal(alone.recording.values()[..., 0], among.recording.values()[..., 0])
    returns, rewards = series(alone, "return")[0], series(alone, "reward")[0]
    ends = np.flatnonzero(np.isfinite(returns))
    assert len(ends) >= 12
    np.testing.assert_array_equal(returns[ends].cumsum(), rewards.cumsum()[ends])
