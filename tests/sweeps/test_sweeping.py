"""Sweeps from the command line and from Python."""

import csv
import json
import re
import sqlite3
import zipfile
from pathlib import Path

import numpy as np
import pytest

import workbench
from tests.plugin_support import PLAIN_SATISFICER, install  # noqa: F401
from workbench.commands import execute
from workbench.core.errors import InputError
from workbench.engine.sweeping import runner
from workbench.engine.sweeping.checking import check_grid
from workbench.files.projects.project_file import read_project
from workbench.files.sources import plan_sweep
from workbench.files.sweeps.sweep_journal import kept_in

pytestmark = pytest.mark.usefixtures("here")
DEMO, RECENCY = "roth-erev-ochs", "learners.0.recency"
WILD = "--set learners.0.optimiser=momentum --steps 300 --vary learners.0.hidden=[32,32,32,32]"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        with pytest.raises(SystemExit) as stop:
            execute(line.split())
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed

    return run


def test_each_point_is_the_run_with_the_same_values(command):
    common = f"{DEMO} --set learners.0.initial_strength=2 --seed 3 --replicates 4 --json"
    printed = command(f"sweep {common} --vary {RECENCY}=0..0.3:2 --vary environment.preset=ochs,chicken")
    assert printed.err.startswith("4 runs, estimated time")
    runs = json.loads(printed.out, parse_constant=pytest.fail)["runs"]
    assert [[*run["set"].values()] for run in runs] == [[0, "ochs"], [0, "chicken"], [0.3, "ochs"], [0.3, "chicken"]]
    for run in runs:
        values = " ".join(f"--set {path}={value}" for path, value in run["set"].items())
        alone = json.loads(command(f"run {common} {values}").out)
        assert run == {"set": run["set"], "digest": alone["digest"], "summary": alone["summary"], "error": None}


def test_a_diverged_run_is_listed_and_has_no_figures(command, tmp_path):
    line = f"sweep spirals {WILD} --vary learners.0.learning_rate=100,0.01 --out a.lwb --csv a.csv --json"
    printed = command(line, status=3)
    bad, good = json.loads(printed.out)["runs"]
    assert "diverged" in bad["error"] and bad["summary"] is None and good["error"] is None
    assert "1 of 2 runs failed" in printed.err and "learning_rate=100" in printed.err
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8").splitlines()))
    assert [row["accuracy.train"] for row in rows] == ["", str(good["summary"]["accuracy.train"]["mean"])]
    assert (rows[0]["learners.0.hidden"], rows[0]["error"]) == ("[32, 32, 32, 32]", bad["error"])
    assert command(line, status=3).out == printed.out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (f"--vary {RECENCY}=", "empty value"),
        (f"--vary {RECENCY}=0.1,1.5", "recency: must be from 0 to 1, not 1.5"),
        (f"--vary {RECENCY}", "write PATH=V1,V2"),
        ("--vary seed=1,2 --vary seed=3", "varied twice"),
        ("--vary seed=1,2 --seed 3", "given twice"),
        ("--vary seed=1,2 --out nowhere/a.lwb", "does not exist"),
        ("--vary seed=1,2 --workers 0", "workers: must be from 1"),
        ("--vary seed=1,2 --workers 2 --cluster x", "a number of workers or a cluster"),
    ],
)
def test_bad_input_is_refused_before_anything_is_computed(command, monkeypatch, tmp_path, options, cause):
    monkeypatch.setattr(runner, "time_point", pytest.fail)
    assert cause in command(f"sweep {DEMO} {options}", status=2).err
    assert not list(tmp_path.iterdir())


def test_ctrl_c_keeps_the_results_and_the_same_command_does_only_the_rest(command, monkeypatch, tmp_path):
    line, done, real = f"sweep {DEMO} --vary seed=1..6 --workers 1 --json", [], runner.run_points
    unbroken = command(line).out

    def interrupted(grid, numbers, cores):
        done.extend(numbers)
        if len(done) == 5:
            raise KeyboardInterrupt
        return real(grid, numbers, cores)

    monkeypatch.setattr(runner, "run_points", interrupted)
    assert "Stopped after 4 of 6" in command(f"{line} --out a.lwb", status=130).err
    assert np.isnan(workbench.load("a.lwb").sweeps[0].mean["reward"]).tolist() == [False] * 4 + [True] * 2
    assert command(f"{line} --out a.lwb").out == unbroken
    assert done == [0, 1, 2, 3, 4, 4, 5] and [each.name for each in tmp_path.iterdir()] == ["a.lwb"]

    saved = (tmp_path / "a.lwb").read_bytes()
    assert "holds a different sweep" in command(f"{line} --steps 9 --out a.lwb", status=2).err
    assert (tmp_path / "a.lwb").read_bytes() == saved


def test_two_sweeps_cannot_share_a_file(tmp_path):
    grid = plan_sweep(DEMO, None, {"seed": [1, 2]}, {})
    with kept_in(tmp_path / "a.lwb", grid), pytest.raises(InputError, match="another sweep is using it"):
        workbench.sweep(DEMO, {"seed": [1, 2]}, out=tmp_path / "a.lwb")


def test_a_journal_of_another_sweep_is_left_alone(tmp_path):
    journal = sqlite3.connect(tmp_path / "a.lwb.journal")
    journal.executescript("CREATE TABLE sweep (fingerprint TEXT); INSERT INTO sweep VALUES ('another')")
    journal.close()
    with pytest.raises(InputError, match="journal: holds a different sweep"):
        workbench.sweep(DEMO, {"seed": [1, 2]}, out=tmp_path / "a.lwb")
    assert [each.name for each in tmp_path.iterdir()] == ["a.lwb.journal"]


def test_python_gets_arrays_and_frames_which_a_project_keeps(tmp_path):
    vary = {"environment.preset": ("ochs", "rock-paper-scissors"), RECENCY: np.linspace(0, 0.5, 3)}
    told = []
    found = workbench.sweep(DEMO, vary, replicates=np.int64(3), out=tmp_path / "a.lwb", progress=told.append)
    assert [(each.done, each.count) for each in (told[0], told[-1])] == [(0, 6), (6, 6)]
    alone = workbench.load(DEMO).run({RECENCY: 0.25}, replicates=3)
    assert [each["reward"][0, 1] for each in (found.mean, found.low, found.high)] == [*alone.summary["reward"].values()]
    assert np.isnan(found.mean["share.0.2"]).tolist() == [[True] * 3, [False] * 3]
    assert "share.0.2" not in found.runs[1]["summary"]
    assert found.frame().loc[1, [RECENCY, "reward", "digest"]].tolist() == [
        0.25,
        found.mean["reward"][0, 1],
        alone.digest,
    ]
    assert workbench.load(tmp_path / "a.lwb").sweeps[0].runs == found.runs


def test_load_gives_saved_results_and_every_parameter(tmp_path):
    done = workbench.run(DEMO, {RECENCY: 0.3}, steps=5, replicates=2, workers=1, out=tmp_path / "a.lwb")
    loaded = workbench.load(tmp_path / "a.lwb")
    assert (loaded.result.digest, loaded.parameters[RECENCY], workbench.load(DEMO).result) == (done.digest, 0.3, None)
    assert loaded.result.frame().set_index(["replicate", "step"]).loc[(1, 3), "reward"] == done.series["reward"][1, 2]


def test_a_sweep_over_tables_holds_them_and_no_path(tmp_path):
    for name, rows in ("a.csv", 20), ("=b.csv", 30):
        (tmp_path / name).write_text("x,y\n" + "".join(f"{k},{'ab'[k % 2]}\n" for k in range(rows)))
    files = {"environment.file": [tmp_path / "a.csv", tmp_path / "=b.csv"]}
    found = workbench.sweep(tmp_path / "a.csv", files, steps=2, out=tmp_path / "a.lwb")
    assert (
        found.runs[1]["digest"]
        == workbench.run(tmp_path / "a.csv", {"environment.file": tmp_path / "=b.csv"}, 2).digest
    )
    with zipfile.ZipFile(tmp_path / "a.lwb") as archive:
        assert tmp_path.name.encode() not in archive.read("project.json")
    workbench.load(tmp_path / "a.lwb").sweeps[0].export(tmp_path / "out.csv")
    assert "\n'=b.csv," in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-9], lambda data: data[:200], lambda data: b"", lambda data: data.replace(b"(2,)", b"(3,)")],
)
def test_damaged_results_are_refused(tmp_path, damage):
    workbench.sweep(DEMO, {"seed": range(2)}, out=tmp_path / "a.lwb")
    with zipfile.ZipFile(tmp_path / "a.lwb") as good, zipfile.ZipFile(tmp_path / "b.lwb", "w") as bad:
        for name in good.namelist():
            bad.writestr(name, damage(good.read(name)) if name.endswith("runs.npy") else good.read(name))
    with pytest.raises(InputError, match="b.lwb: is damaged"):
        workbench.load(tmp_path / "b.lwb")


def test_the_examples_of_the_python_page_work(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8").partition("\n## More")[0]
    monkeypatch.chdir(tmp_path)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert names["up"].shape == (1000, 100) and names["rewards"].shape == (6, 2)
    np.testing.assert_array_equal(names["same"].ravel(), names["table"]["reward"])


def test_a_sweeps_project_exports_its_table_and_its_figure(command, tmp_path):
    command(f"sweep {DEMO} --vary {RECENCY}=0..1:3 --vary seed=1,2 --replicates 3 --out a.lwb --csv a.csv")
    command("export a.lwb b.csv")
    assert (tmp_path / "b.csv").read_bytes() == (tmp_path / "a.csv").read_bytes()
    command("export a.lwb a.svg")
    assert all(text in (tmp_path / "a.svg").read_text(encoding="utf-8") for text in ("Recency φ", "Seed = 2"))


def test_an_edited_plug_in_makes_it_another_sweep_and_results_show_without_it(install, tmp_path):  # noqa: F811
    def sweep():
        types = {"learners.0.type": ["roth-erev", "satisficer"]}
        return workbench.sweep(DEMO, types, steps=5, replicates=1, out=tmp_path / "a.lwb")

    install(satisficer=PLAIN_SATISFICER)
    runs = sweep().runs
    install(satisficer=PLAIN_SATISFICER + "\n# Edited.\n")
    with pytest.raises(InputError, match="before its plug-in was edited"):
        sweep()
    install()
    assert workbench.load(tmp_path / "a.lwb").sweeps[0].runs == runs


def test_another_release_shows_a_sweep_but_does_not_go_on_with_it(monkeypatch, tmp_path):
    def sweep():
        return workbench.sweep(DEMO, {RECENCY: [0, 1]}, steps=5, replicates=1, out=tmp_path / "a.lwb")

    runs, saved = sweep().runs, (tmp_path / "a.lwb").read_bytes()
    monkeypatch.setattr("workbench.engine.sweeping.grid.version", lambda name: "99.0")
    with pytest.raises(InputError, match=r"a\.lwb: This sweep cannot go on: release .* began it, and this is .99\.0"):
        sweep()
    with pytest.raises(InputError, match="began it"):
        check_grid(read_project(tmp_path / "a.lwb").sweeps[0].grid)
    assert (tmp_path / "a.lwb").read_bytes() == saved
    assert workbench.load(tmp_path / "a.lwb").sweeps[0].runs == runs
