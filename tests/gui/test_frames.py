"""What is painted piece by piece, and what the window does to stay quick and small."""

import gc
import weakref

import numpy as np
import pytest
from PySide6.QtGui import QImage, QTransform

from workbench.files import gallery
from workbench.gui.upkeep import Upkeep
from workbench.gui.views import curves
from workbench.gui.views.shapes import _in_pixels


def pixels(picture):
    image = picture.toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1).astype(int)


def test_curves_that_are_repainted_at_their_ends_look_as_if_painted_whole(qtbot, window, show, monkeypatch):
    strips, grown = [], curves._grown
    monkeypatch.setattr(curves, "_grown", lambda *plots: strips.append(grown(*plots)) or strips[-1])
    bench = show(gallery.demo("roth-erev-ochs").changed({"steps": 300, "replicates": 5}))
    bench.relabel(pace=30.0)
    bench.run()
    qtbot.waitUntil(lambda: len(strips) > 24 and all(strips[-6:]), timeout=30_000)
    window.workspace._timer.stop()
    qtbot.wait(50)
    on_screen = pixels(window.screen().grabWindow(window.winId()))
    # Qt rounds a clipped line a shade differently, where anything left over would differ by a hundred.
    assert np.abs(on_screen - pixels(window.grab())).max() <= 8


def test_points_that_are_not_finite_are_left_out_of_their_own_shapes():
    groups = [[(1, 1), (np.nan, 2), (3, 1e30)], (), np.array([[np.inf, 0]]), [(4, 5)]]
    placed = _in_pixels(groups, QTransform(2, 0, 0, -1, 10, 0))
    assert [each.tolist() for each in placed] == [[[12, -1], [16, -1e5]], [], [], [[18, -5]]]


@pytest.fixture
def upkeep(window):
    upkeep = Upkeep(window.engine)
    yield upkeep
    upkeep.stop()
    gc.unfreeze()
    gc.enable()


def test_cycles_are_still_collected_after_the_loading(qtbot, window, upkeep):
    class Knot:
        pass

    upkeep.setInterval(1)
    qtbot.waitUntil(lambda: not window.engine.chores, timeout=60_000)
    qtbot.wait(20)
    knot = Knot()
    knot.itself, watched = knot, weakref.ref(knot)
    del knot
    qtbot.waitUntil(lambda: watched() is None)


def test_views_that_would_be_cramped_wait_for_room(qtbot, window, show):
    show(gallery.demo("roth-erev-ochs").changed({"replicates": 2}), 5)
    board = window.workspace.board
    qtbot.waitUntil(lambda: len(board.arranged) == 4)
    window.resize(960, 560)
    window.comparing.table.trigger()
    qtbot.waitUntil(lambda: board.arranged == board.titles()[:2])
    window.workspace.fill_views_menu(menu := window.workspace.views_menu)
    assert sum(action.text().endswith("(no room)") for action in menu.actions()) == 2
    board.toggle(last := board.titles()[-1])
    board.toggle(last)
    assert board.arranged == [board.titles()[0], last]
    window.resize(1280, 900)
    qtbot.waitUntil(lambda: len(board.arranged) == 4)
