"""Kinds of fault that users have met in comparable programs, and that no one part's tests hold."""

import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from tests.support import played
from workbench.commands import execute
from workbench.engine.run import Run
from workbench.engine.sweeping.planning import make_grid
from workbench.engine.sweeping.sweep import Sweep
from workbench.files import gallery
from workbench.files.typed_values import typed_values

OCHS = gallery.demo("roth-erev-ochs").changed({"replicates": 3})


@pytest.mark.parametrize("budget", [2**26, 2**20], ids=["every step", "merged steps"])
def test_a_longer_run_shares_its_smoothed_beginning(budget):
    short, long = (played(OCHS, steps, compiled=True, budget=budget).recording for steps in (10_000, 100_000))
    assert (long.window > 1) == (budget < 2**26)
    ours, theirs = (each.band(64, 0, 10_000 // 64) for each in (short, long))
    np.testing.assert_allclose(ours.mean, theirs.mean, rtol=1e-5, atol=1e-6)


def test_a_run_after_another_equals_a_fresh_processs():
    command = [sys.executable, "-m", "workbench", "run", "roth-erev-ochs", "--steps", "50", "--replicates", "3"]
    fresh = json.loads(subprocess.run([*command, "--json"], capture_output=True, check=True).stdout)["digest"]
    a, b = OCHS, OCHS.changed({"learners.0.recency": 0.9})
    first, other, again = (played(setup, 50, compiled=True).digest() for setup in (a, b, a))
    assert first == again == fresh != other


@pytest.mark.parametrize("command", ["run xor", "sweep xor --vary seed=1,2"])
def test_a_read_only_folder_is_refused_before_anything_is_computed(command, tmp_path, monkeypatch, capsys):
    """The refusal is played, because no folder's permissions stop an administrator."""

    def refuse(path, *_, **__):
        raise PermissionError(13, "Permission denied", str(path))

    monkeypatch.setattr(Path, "touch", refuse)
    monkeypatch.setattr(Run, "prepare", pytest.fail)
    monkeypatch.setattr(subprocess, "Popen", pytest.fail)
    with pytest.raises(SystemExit, match="2"):
        execute([*command.split(), "--out", str(tmp_path / "a.lwb")])
    (message,) = capsys.readouterr().err.splitlines()
    assert "a.lwb" in message and "permission" in message.lower()


def test_a_sweep_of_six_million_runs_holds_nothing_for_each():
    def peak(count):
        tracemalloc.start()
        grid = make_grid(
            OCHS, {"learners.0.recency": typed_values(f"0..1:{count}"), "seed": typed_values("1..3000")}, {}
        )
        first = next(Sweep.begin(grid).results.missing(grid.count))
        assert grid.experiment_at(first).seed == 1
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(2) + 2**20 > peak(2000)
