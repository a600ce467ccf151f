"""Replays, forks, checkpoints and workers."""

import numpy as np
import pytest

from tests.support import experiment, played
from workbench.engine import checkpoints
from workbench.engine.checkpoints import Checkpoints
from workbench.engine.results import recording
from workbench.engine.run import Run
from workbench.engine.showing.glimpse import glimpse
from workbench.engine.workers import batch_size

GAME = experiment({"type": "matrix-game", "preset": "ochs"}, {"type": "roth-erev", "seats": 2}, replicates=3)
NET = experiment({"type": "xor", "points": 8}, {"type": "backprop", "batch_size": 2}, replicates=2)
EDIT = {"learners.0.recency": 0.5}


@pytest.fixture(params=[True, False], ids=["with checkpoints", "without"])
def spacing(request, monkeypatch):
    monkeypatch.setattr(Checkpoints, "note_work", lambda self, seconds: request.param)


def stepped(setup, steps, edits=None, **options):
    """A run as the window makes it, a few steps at a time."""
    run = Run(setup, compiled=False, **options)
    run.keep_the_past()
    for step in range(steps):
        if step in (edits or {}):
            run.edit(edits[step])
        if step % 7 == 0 or step == steps - 1 or step + 1 in (edits or {}):
            run.advance_to(step + 1)
    return run


def same_state(a, b):
    return a.keys() == b.keys() and all(a[name].tobytes() == b[name].tobytes() for name in a)


def test_rewinding_five_times_past_an_edit_changes_nothing(spacing):
    run = stepped(GAME, 50, {20: EDIT})
    digest, at_thirty = run.digest(), stepped(GAME, 30, {20: EDIT}).first_replicate()
    for _ in range(5):
        run.rewind(0)
        assert same_state(glimpse(run).state, played(GAME, 0).first_replicate())
        assert glimpse(run).current.value("learners.0.recency") == 0.1
        run.rewind(30)
        assert same_state(glimpse(run).state, at_thirty)
        assert glimpse(run).current.value("learners.0.recency") == 0.5
        assert run.replay().agrees_with(run)
        run.rewind(50)
        assert (run.rewound_to, run.digest()) == (None, digest)


@pytest.mark.parametrize("step", [0, 1, 19, 20, 21, 49, 50])
def test_a_branch_is_the_run_that_would_have_been(spacing, step):
    other = {"learners.0.experimentation": 0.6}
    run = stepped(GAME, 50, {20: EDIT})
    digest = run.digest()
    run.rewind(step)
    branch = run.fork()
    branch.edit(other)
    branch.advance_to(60)
    edits = {20: EDIT} if step >= 20 else {}
    straight = stepped(GAME, 60, edits | {step: edits.get(step, {}) | other})
    assert (branch.digest(), branch.log) == (straight.digest(), straight.log)
    np.testing.assert_array_equal(branch.recording.values(), straight.recording.values())
    assert run.digest() == digest


@pytest.mark.parametrize("step", [10, 70, 250, 291, 300])
def test_a_branch_of_merged_steps_is_recorded_as_if_unbroken(spacing, monkeypatch, step):
    monkeypatch.setattr(recording, "MOST_ROWS", 64)
    run = stepped(GAME, 300)
    run.rewind(step)
    branch = run.fork()
    branch.advance_to(310)
    straight = played(GAME, 310)
    assert branch.digest() == straight.digest()
    assert branch.recording.window == straight.recording.window > 1
    np.testing.assert_allclose(branch.recording.values(), straight.recording.values(), rtol=1e-6)
    finest = straight.recording.finest()
    np.testing.assert_allclose(branch.recording.band(finest).mean, straight.recording.band(finest).mean, rtol=1e-6)


def test_a_fork_can_stand_inside_a_step(spacing):
    run = stepped(NET, 9)
    run.rewind(8 * run.parts + 1)
    straight = played(NET, 8)
    straight.advance(1)
    assert run.fork().digest() == straight.digest()


def test_a_replay_notices_a_state_that_it_does_not_lead_to():
    foreign = Run(GAME.changed({"seed": 1}), compiled=False)
    foreign.recording.resume(5, 0)
    foreign.restore(5, played(GAME, 5).state())
    assert not foreign.replay().agrees_with(foreign)


def test_checkpoints_keep_to_their_budget_and_stay_spread_out():
    kept, random = Checkpoints(2**18, 0), np.random.default_rng(0)
    for done in range(1, 201):
        if kept.note_work(checkpoints.SPACING) or done == 200:
            kept.take(done, lambda: {"x": random.random((1, 2048))})
        assert kept.memory <= 2**18
    assert kept.before(200).done == 200
    assert len(kept) > 4


def test_what_has_not_changed_is_held_once():
    kept, memory = Checkpoints(2**24, 0), np.zeros((2, 2**17))
    for done in range(1, 51):
        memory[:, done] = done
        kept.take(done, lambda: {"memory": memory})
    assert len(kept) == 50
    assert kept.memory < 2 * memory.nbytes
    np.testing.assert_array_equal(kept.before(3).state(1)["memory"][:, :5], [[0, 1, 2, 3, 0]])


def test_any_number_of_workers_gives_the_same_ten_runs():
    runs = [played(GAME.changed({"replicates": 10}), 300, compiled=True, workers=workers) for workers in (1, 2, 7)]
    assert len({run.digest() for run in runs}) == 1
    assert len({row.tobytes() for row in runs[0].recording.values().transpose(2, 0, 1)}) == 10
    for run in runs[1:]:
        np.testing.assert_array_equal(run.recording.values(), runs[0].recording.values())


def test_batches_are_shared_evenly():
    assert batch_size(20, 3000, 2) == 10
    assert batch_size(200, 200, 2) == 112
    assert batch_size(5, 2**21, 2) == batch_size(1000, 2**21, 2) == batch_size(8, 80_000, 2) == 1
    assert batch_size(20, 80_000, 2) == 3
    assert batch_size(1000, 80_000, 2) == 6
