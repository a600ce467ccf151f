import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import experiment, played, series
from workbench.core.errors import InputError
from workbench.engine import run as run_module
from workbench.engine.run import Run
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project

PAIR = {"type": "roth-erev", "seats": 2}
GAME = experiment({"type": "matrix-game", "preset": "ochs"}, PAIR)
WILD = experiment("spirals", {"type": "backprop", "hidden": [32] * 12, "activation": "relu", "learning_rate": 100})


def test_a_longer_run_shares_its_beginning():
    short, long = (played(GAME, steps, compiled=True) for steps in (10_000, 100_000))
    np.testing.assert_array_equal(short.recording.values(), long.recording.values()[:10_000])


def test_replicates_differ_and_the_first_is_the_single_run():
    ten = series(played(GAME.changed({"replicates": 10}), 60), "reward")
    assert len(np.unique(ten, axis=0)) == 10
    np.testing.assert_array_equal(ten[:1], series(played(GAME, 60), "reward"))


def test_no_seed_repeats_a_replicate_of_another():
    runs = [series(played(GAME.changed({"replicates": 4, "seed": seed}), 60), "reward") for seed in range(4)]
    assert len(np.unique(np.vstack(runs), axis=0)) == 16


def test_a_run_leaves_nothing_behind_for_the_next():
    first = played(GAME, 50, compiled=True).digest()
    played(GAME.changed({"learners.0.recency": 0.9}), 50, compiled=True)
    assert played(GAME, 50, compiled=True).digest() == first


@given(st.lists(st.integers(1, 9), min_size=3, max_size=6), st.integers(1, 5))
def test_chunks_and_batches_do_not_move_a_scheduled_edit(chunks, batch):
    mixed = [{"type": "roth-erev", "seats": 3, "role": 0}, {"type": "joss", "seats": 2, "role": 1}]
    setup = experiment("matrix-game", *mixed, replicates=3, edits=[{"step": 2, "set": {"environment.noise": 0.5}}])
    run = Run(setup, compiled=False, batch=batch)
    for chunk in chunks:
        run.advance(chunk)
    assert run.digest() == played(setup, sum(chunks)).digest()


def test_an_edit_applies_at_the_very_next_step():
    run = played(experiment("iterated-dilemma", {"type": "always-cooperate", "seats": 2}), 200)
    run.edit({"environment.reward": 4})
    run.advance_to(202)
    assert series(run, "reward")[0, 198:].tolist() == [3, 3, 4, 4]


def test_an_edit_inside_a_step_waits_for_its_end():
    setup = experiment({"type": "xor", "points": 16}, {"type": "backprop", "batch_size": 2})
    run = Run(setup, compiled=False)
    run.advance(run.parts + 1)
    run.edit({"learners.0.learning_rate": 1})
    run.advance_to(4)
    assert [edit.step for edit in run.log] == [2]
    assert run.digest() == played(setup.model_copy(update={"edits": run.log}), 4).digest()


@pytest.mark.parametrize(
    "values",
    [{"learners.0.initial_strength": 1}, {"seed": 3}, {"environment.payoffs": [[[1, 1]]]}, {"learners.0.type": "joss"}],
)
def test_an_edit_that_needs_a_restart_is_refused(values):
    run = played(GAME, 3)
    with pytest.raises(InputError, match="needs a restart"):
        run.edit(values)
    assert not run.log


@pytest.mark.parametrize("checkpoints", [True, False])
def test_divergence_stops_after_the_last_finite_step_whatever_the_chunks(checkpoints, monkeypatch):
    monkeypatch.setattr("workbench.engine.checkpoints.LARGEST", 2**26 * checkpoints)
    calm = WILD.changed({"learners.0.learning_rate": 0.01, "replicates": 2})
    setup = calm.read(calm.plain() | {"edits": [{"step": 30, "set": {"learners.0.learning_rate": 100}}]})
    runs = [Run(setup) for _ in range(3)]
    for run, chunk in zip(runs, (1, 37, 5000), strict=True):
        while not run.diverged and run.step < 100:
            run.advance(chunk)
    last = runs[0].step
    assert 30 <= last < 100
    assert f"diverged in step {last + 1}" in runs[0].diverged
    assert {(run.done, run.recording.steps, run.digest()) for run in runs} == {
        (last * runs[0].parts, last, played(setup, last, compiled=True).digest())
    }
    assert np.isfinite(runs[0].state()["learners.0.weights"]).all()


def test_members_who_sit_out_are_left_out_of_the_means():
    kinds = [("always-cooperate", 5, 0), ("always-defect", 1, 1), ("always-cooperate", 1, 1)]
    run = played(experiment("matrix-game", *({"type": t, "seats": n, "role": role} for t, n, role in kinds)), 5)
    for name, value in {"reward.0": 1.5, "reward.1": 5, "reward.2": 3, "reward": 2.75, "share.1.0": 0.5}.items():
        assert series(run, name) == pytest.approx(value), name


@pytest.mark.parametrize(
    ("environment", "learners", "cause"),
    [
        ("matrix-game", ["roth-erev"], "has 2 seats, but the learners take 1"),
        ("matrix-game", [PAIR, "joss"], "has 2 seats, but the learners take 3"),
        ("matrix-game", [PAIR | {"role": 0}], "nobody has role 1"),
        ("matrix-game", [PAIR | {"role": 0}, "joss"], "every learner a role, or none"),
        ("matrix-game", [PAIR | {"role": 0}, PAIR | {"role": 2}], "no role 2"),
        ({"type": "matrix-game", "preset": "oneill"}, ["roth-erev", "joss"], "learners.1: Joss needs a game of two"),
        ("onemax", ["ga", "ga"], "has 1 seat"),
        ("xor", ["roth-erev"], "Roth-Erev needs a seat"),
        ("iterated-dilemma", [{"type": "ga", "population": 10_000}], "the limit is 512 MB"),
    ],
)
def test_a_line_up_that_cannot_work_is_refused(environment, learners, cause):
    with pytest.raises(InputError, match=cause):
        Run(experiment(environment, *learners))


def test_a_long_chunk_breaks_off_between_batches_and_changes_nothing(monkeypatch, tmp_path):
    setup, edit = GAME.changed({"replicates": 3}), {"learners.0.recency": 0.5}
    unbroken = played(setup, 1)
    unbroken.edit(edit)
    unbroken.advance_to(9)

    monkeypatch.setattr(run_module, "PATIENCE", 0)
    run = Run(setup, compiled=False, batch=1)
    run.advance_a_little(1)
    assert run.done == 0
    run.edit(edit)
    assert [each.step for each in run.log] == [1]
    run.advance_a_little(1)
    write_project(Project([Page(setup, [run])]), tmp_path / "broken.lwb")
    for each in run, read_project(tmp_path / "broken.lwb").page.run():
        assert each.step == 2
        each.advance_to(9)
        assert each.digest() == unbroken.digest()
        np.testing.assert_array_equal(each.recording.values(), unbroken.recording.values())


@pytest.mark.parametrize("part", [0, 3])
def test_a_reopened_run_that_diverges_keeps_its_saved_state(part):
    calm = played(WILD.changed({"learners.0.learning_rate": 0.01}), 5, compiled=True)
    calm.advance(part)
    # Another seed stands for another machine, where a replay from the start would not give the saved state.
    reopened = Run(calm.experiment.changed({"seed": 1}))
    reopened.recording.resume(5, 0)
    reopened.restore(calm.done, calm.state())
    for run in calm, reopened:
        run.edit({"learners.0.learning_rate": 100})
        run.advance(100 * run.parts)
    assert reopened.diverged
    assert reopened.digest() == calm.digest()
