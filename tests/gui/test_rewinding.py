"""The timeline, in the real window."""

import numpy as np
from PySide6.QtCore import QPoint, Qt

from tests.support import experiment, played
from workbench.engine.showing.glimpse import glimpse
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project

GAME = experiment({"type": "matrix-game", "preset": "ochs"}, {"type": "roth-erev", "seats": 2}, replicates=3)


def on_show(window):
    return window.workspace.board.snapshot.runs[0]


def test_dragging_the_timeline_shows_that_moment_and_running_on_changes_nothing(window, show, settle, qtbot):
    bench = show(GAME, 100)
    digest, timeline = bench.page.run().digest(), window.workspace.transport.timeline
    window.document.unsaved = False
    qtbot.mouseClick(timeline, Qt.MouseButton.LeftButton, pos=QPoint(timeline.width() // 2, 5))
    assert settle().step == 50
    np.testing.assert_equal(on_show(window).state, played(GAME, 50, compiled=True).first_replicate())
    qtbot.keyClick(timeline, Qt.Key.Key_Left)
    assert settle().step == 49
    assert not window.document.unsaved
    bench.run()
    assert (settle().step, bench.now.rewound, bench.page.run().digest()) == (100, False, digest)


def test_the_sliders_show_the_values_of_the_moment(show, settle):
    bench = show(GAME, 20)
    bench.change({"learners.0.recency": 0.5}, "Recency")
    bench.step_on(30)
    settle()
    for step, recency in (10, 0.1), (20, 0.5), (19, 0.1), (50, 0.5):
        bench.rewind(step)
        assert settle().settings.value("learners.0.recency") == recency


def test_a_change_in_the_past_branches_and_undo_brings_the_old_future_back(window, show, settle):
    bench = show(GAME, 100)
    digest = bench.page.run().digest()
    bench.rewind(40)
    settle()
    bench.change({"learners.0.recency": 0.5}, "Recency")
    bench.run()
    straight = played(GAME, 40, compiled=True)
    straight.edit({"learners.0.recency": 0.5})
    straight.advance_to(100)
    assert settle().page.run().digest() == straight.digest()
    (future,) = bench.kept
    assert future.faint
    np.testing.assert_equal(future.bands[0].mean, glimpse(played(GAME, 100, compiled=True)).bands[0].mean)
    bench.undo.undo()
    bench.undo.undo()
    assert (settle().page.run().digest(), bench.kept) == (digest, [])


def test_a_replay_that_misses_the_saved_state_goes_on_as_a_branch(window, settle):
    # Another seed stands for another machine.
    page, saved = Page.begin(GAME.changed({"steps": 30, "pace": 0})), played(GAME.changed({"seed": 1}), 30)
    page.run().recording.copy(saved.recording)
    page.run().watched.copy(saved.watched)
    page.run().restore(30, saved.state())
    window.document.take_up(Project([page]), None)
    window.show_bench()
    bench, words = settle(), []
    bench.said.connect(words.append)
    bench.rewind(0)
    bench.run()
    settle()
    assert "goes on as a branch" in words[0]
    assert bench.page.run().digest() == played(GAME, 30, compiled=True).digest()
