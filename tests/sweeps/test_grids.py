import numpy as np
import pytest

from tests.support import experiment
from workbench.core.errors import InputError
from workbench.core.experiment import Edit
from workbench.core.views import Image, Line, Polygon
from workbench.engine.sweeping import checking
from workbench.engine.sweeping.axes import Axis
from workbench.engine.sweeping.planning import make_grid
from workbench.engine.sweeping.plots import Plot, Ruler
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.typed_values import typed_values

PAIR = experiment("matrix-game", {"type": "roth-erev", "seats": 2})
RECENCY, NOISE, TYPE = "learners.0.recency", "learners.0.experimentation", "learners.0.type"


def grid_of(varied, setup=PAIR, **fixed):
    return make_grid(setup, {path: typed_values(text) for path, text in varied.items()}, fixed)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1, 0.5,2", [0.1, 0.5, 2]),
        ("roth-erev,sarsa", ["roth-erev", "sarsa"]),
        ("true,false", [True, False]),
        ("[4],[8, 8],[]", [[4], [8, 8], []]),
        ('"a,b",{type = "ga", seats = 1}', ["a,b", {"type": "ga", "seats": 1}]),
        ("0..0.4:5", [0, 0.1, 0.2, 0.3, 0.4]),
        ("-0.3..0.3:7", [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3]),
        ("1e-3..1:4:log", [0.001, 0.01, 0.1, 1]),
        ("3..1", [3, 2, 1]),
        ("0,1..100:3:log", [0, 1, 10, 100]),
        ("../a.csv", ["../a.csv"]),
    ],
)
def test_values_as_typed(text, values):
    found = typed_values(text)
    assert [found[k] for k in range(len(found))] == values


@pytest.mark.parametrize(
    "text", ["", "1,,2", "1,", "0..0.5", "0:1:0.1", "1..1:3", "0..1:1", "0..1:5:log", "1..1e999:3"]
)
def test_what_is_no_list_or_range_is_refused(text):
    with pytest.raises(InputError):
        typed_values(text)


def test_the_last_axis_changes_fastest():
    grid = grid_of({"seed": "0..5", "steps": "0..9"})
    for number in range(60):
        assert grid.values(number) == {"seed": number // 10, "steps": number % 10}
        assert grid.number(grid.place(number)) == number


def test_a_range_of_a_whole_number_is_rounded():
    grid = grid_of({"learners.0.population": "2..20:7:log"}, experiment("onemax", "ga"))
    assert grid.axes[0].values == [2, 3, 4, 6, 9, 14, 20]


def test_six_million_points_are_checked_by_building_a_few(monkeypatch):
    built = []
    monkeypatch.setattr(checking, "survey", built.append)
    assert grid_of({RECENCY: "0..1:2000", "seed": "1..3000"}).count == 6_000_000
    assert len(built) < 40
    monkeypatch.undo()
    with pytest.raises(InputError, match="recency: must be from 0 to 1"):
        grid_of({RECENCY: "0..1.0001:2000", "seed": "1..3000"})
    with pytest.raises(InputError, match="not 7"):
        grid_of({RECENCY: "0.5,7,0..1:2000"})


def test_a_type_goes_without_the_parameters_that_it_lacks():
    edited = PAIR.model_copy(update={"edits": [Edit(step=5, set={NOISE: 0.3})]})
    grid = grid_of({TYPE: "fictitious-play,roth-erev", "learners.0.initial_strength": "1,2"}, edited, **{NOISE: 0.4})
    lacking, having = grid.experiment_at(1), grid.experiment_at(3)
    assert (lacking.learners[0].given, lacking.learners[0].seats, lacking.edits) == ({}, 2, [])
    assert (having.learners[0].given, having.edits) == ({"initial_strength": 2, "experimentation": 0.4}, edited.edits)


@pytest.mark.parametrize(
    ("varied", "cause"),
    [
        ({TYPE: "fictitious-play,roth-erev", NOISE: "0.1,2"}, "must be from 0 to 1"),
        ({TYPE: "fictitious-play,roth-erev", "learners.0.recensy": "0.1"}, "unknown"),
        ({TYPE: "roth-erev,backprop"}, "does not offer"),
        ({TYPE: "roth-erev,roth-erv"}, "did you mean 'roth-erev'"),
        ({"learners.0.seats": "2,3"}, "seats"),
        ({"learners.4.recency": "0.1"}, "numbered from 0"),
        ({"seed": "1..100000", "steps": "1..100000"}, "at most 100,000,000 runs"),
    ],
)
def test_a_value_that_works_nowhere_is_refused(varied, cause):
    with pytest.raises(InputError, match=cause):
        grid_of(varied)


def filled(varied, fails=()):
    """A sweep in which each point's reward is its number, give or take 1."""
    sweep = Sweep.begin(grid_of(varied))
    figures = lambda n: {"reward": {"mean": n, "low": n - 1, "high": n + 1}}  # noqa: E731
    sweep.results.add(
        [(n, None, None, "no") if n in fails else (n, "ab" * 32, figures(n), None) for n in range(sweep.grid.count)]
    )
    return sweep


def test_a_curve_is_in_order_and_breaks_at_a_failed_run():
    plot = Plot(filled({RECENCY: "0.1,0,0.2,0.3,0.4"}, fails={2}))
    shapes = plot.scene().draw()
    curves = [each.points.tolist() for each in shapes if isinstance(each, Line) and not each.pairs]
    assert curves == [[[0, 1], [0.1, 0]], [[0.3, 3], [0.4, 4]]]
    assert next(each for each in shapes if isinstance(each, Polygon)).points[:, 1].tolist() == [0, -1, 1, 2]
    assert (shapes[-1].label, shapes[-1].points[0, 0]) == ("Failed", 0.2)


def test_a_heat_map_shows_one_slice_with_its_first_row_at_the_bottom():
    sweep = filled({"seed": "0,1", RECENCY: "0,1", NOISE: "0..0.3:4"}, fails={9})
    scene = Plot(sweep, sweep.look.model_copy(update={"place": [1, 0, 0]})).scene()
    image = next(each for each in scene.draw() if isinstance(each, Image))
    np.testing.assert_array_equal(image.values, [[11, 15], [10, 14], [np.nan, 13], [8, 12]])
    assert scene.axes == ("Recency φ", "Experimentation ε") and "Seed = 1" in scene.note


@pytest.mark.parametrize(
    ("text", "cells", "ticks"),
    [
        ("0..1:101", True, {10 * k: f"{k / 10:g}" for k in range(11)}),
        ("0.5..200:7:log", False, {0: "1", 1: "10", 2: "100"}),
        ("3,1,2", False, {1: "1", 2: "2", 3: "3"}),
        ("0.3,0.125", True, {0: "0.125", 1: "0.3"}),
        ("[4],[8, 8]", False, {0: "[4]", 1: "[8, 8]"}),
    ],
)
def test_ticks_are_round_numbers_or_the_values_themselves(text, cells, ticks):
    found = Ruler.of(Axis(path="a.b", label="B", values=typed_values(text)), 200, cells).ticks
    assert {round(at, 9): name for at, name in found.items()} == ticks
