from dataclasses import replace

import numpy as np
import pytest

from tests.support import experiment, played, series
from workbench.core.errors import InputError
from workbench.core.views import Curves, Dots, Level, Line
from workbench.engine.results import recording
from workbench.engine.results.kept import MOST_FAINT, MOST_KEPT, Kept, within_limits
from workbench.engine.results.outline import MOST_SINGLES, POINTS, singles
from workbench.engine.showing.glimpse import glimpse
from workbench.engine.showing.plotting import FAINT, plot, points_so_far

GAME = experiment({"type": "matrix-game", "preset": "ochs"}, {"type": "roth-erev", "seats": 2}, replicates=3)
VIEW = Curves("Choices", {"share.0.0": "Up", "share.1.0": "Left"}, "Share")


@pytest.fixture(scope="module")
def run():
    return played(GAME, 20)


def strokes(drawn):
    return [line for line in drawn.lines if isinstance(line, Line)]


def test_colour_tells_series_apart_until_a_run_is_kept(run):
    alone = plot([VIEW], [glimpse(run)], 0)
    assert [(key.label, key.colour) for key in alone.keys] == [("Up", 0), ("Left", 1)]
    np.testing.assert_allclose(strokes(alone)[0].points[:, 1], series(run, "share.0.0").mean(axis=0), rtol=1e-6)
    assert alone.cursor is None

    both = plot([VIEW], [glimpse(run)], 0, [Kept.of(played(GAME, 50), "Long")], last_step=20)
    assert [(key.label, key.colour) for key in both.keys] == [
        ("This run", 0),
        ("Long", 1),
        ("Up", "muted"),
        ("Left", "muted"),
    ]
    assert [band.colour for band in both.bands] == [1, 1, 0, 0]
    assert both.x[1] > 50


def test_what_follows_a_rewound_step_is_faint(run):
    rewound = replace(glimpse(run), step=8)
    drawn = plot([VIEW], [rewound], 0)
    future, past = strokes(drawn)[:2]
    assert (future.opacity, future.points[0, 0], future.points[-1, 0]) == (FAINT, 8, 20)
    assert (past.opacity, past.points[-1, 0], drawn.cursor) == (1, 8, 8)
    assert [dots.points[0, 0] for dots in drawn.lines if isinstance(dots, Dots)] == [8, 8]
    assert drawn.bands[0].points[:, 0].max() == 8
    assert points_so_far(rewound, "reward")[-1, :2] == pytest.approx([8, series(run, "reward")[:, 7].mean()])


def test_an_old_future_keeps_its_colours_but_is_faint_and_has_no_band(run):
    drawn = plot([VIEW], [glimpse(played(GAME, 5))], 0, [Kept.of(run, "Before", faint=True)])
    found = [(line.colour, line.opacity, line.points[-1, 0]) for line in strokes(drawn)]
    assert found == [(0, FAINT, 20), (1, FAINT, 20), (0, 1, 5), (1, 1, 5)]
    assert len(drawn.bands) == 2


def test_a_logarithmic_range_holds_the_levels(run):
    view = Curves("Payoff", {"reward": "Mean"}, "Payoff", log=True, levels=[Level(1000, "High")])
    low, high = plot([view], [glimpse(run)], 0).y
    assert 0 < low < 10 < 1000 < high < 1e4


@pytest.mark.parametrize("rows", [2**20, 64], ids=["every step", "merged steps"])
def test_single_runs_and_kept_runs_are_bounded(monkeypatch, rows):
    monkeypatch.setattr(recording, "MOST_ROWS", rows)
    long = played(GAME.changed({"replicates": 30}), 1024, compiled=True)
    found, band = singles(long.recording, ["reward", "absent"]), Kept.of(long, "Long").bands[0]
    assert found.values.shape == (len(found.steps), 1, MOST_SINGLES)
    assert max(len(found.steps), len(band.steps)) <= POINTS
    assert (found.steps[0], band.steps[-1]) == ((found.window + 1) / 2, 1024)
    assert found.values[:, 0, 7].mean() == pytest.approx(series(long, "reward")[7].mean())


def test_only_faint_futures_make_way(run):
    chosen = [Kept.of(run, str(k)) for k in range(MOST_KEPT)]
    faint = [replace(chosen[0], faint=True) for _ in range(MOST_FAINT + 2)]
    assert within_limits(chosen + faint) == chosen + faint[2:]
    with pytest.raises(InputError, match="at most 24"):
        within_limits([*chosen, faint[0].renamed("One more")])


def test_the_range_holds_a_short_runs_bands_and_does_not_magnify_rounding():
    short, view = glimpse(played(GAME, 4)), Curves("Payoff", {"reward": "Mean"}, "Payoff")
    drawn, band = plot([view], [short], 0), short.bands[0]
    assert drawn.y[0] < drawn.bands[0].points[:, 1].min() < drawn.bands[0].points[:, 1].max() < drawn.y[1]
    flat = np.full_like(band.mean, 0.6) + 1e-8 * np.arange(4)[:, None]
    low, high = plot([view], [replace(short, bands=(replace(band, mean=flat, low=flat, high=flat),))], 0).y
    assert low < 0.55 < 0.65 < high
