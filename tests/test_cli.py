import csv
import json
import os
import subprocess
import sys
import tomllib

import numpy as np
import pytest

import workbench
from workbench.commands import execute
from workbench.core.experiment import Variant
from workbench.files import gallery
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import write_project
from workbench.files.sources import plan, read_source


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder of its own. It gives the JSON printed, or else the standard error."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        with pytest.raises(SystemExit) as stop:
            execute(line.split())
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return json.loads(out, parse_constant=pytest.fail) if "--json" in line else err

    return run


def test_list(cli):
    listing = cli("list --json")
    recency = listing["learners"]["roth-erev"]["parameters"]["recency"]
    assert {"type": "float", "default": 0.1, "min": 0, "max": 1, "live": True}.items() <= recency.items()
    assert {"onemax", "iterated-dilemma"} <= set(listing["learners"]["ga"]["fits"])
    assert "onemax" not in listing["learners"]["roth-erev"]["fits"]
    assert listing["gallery"]["xor"]["variants"] == ["hidden layer", "no hidden layer"]


def test_a_project_continues_with_a_logged_edit_and_exports_what_replays(cli, tmp_path):
    cli("run roth-erev-ochs --steps 500 --seed 4 --replicates 3 --out a.lwb")
    saved = (tmp_path / "a.lwb").read_bytes()
    whole = cli("run roth-erev-ochs --steps 1000 --seed 4 --replicates 3 --json")
    more = cli("run a.lwb --steps 500 --json")
    assert (more["steps"], more["digest"], more["summary"]) == (1000, whole["digest"], whole["summary"])
    assert cli("run a.lwb --steps 0 --json")["steps"] == 500

    edited = cli("run a.lwb --steps 500 --set learners.0.recency=0.5 --out b.lwb --json")
    cli("export b.lwb b.toml")
    assert cli("run b.toml --json")["digest"] == edited["digest"] != whole["digest"]
    assert tomllib.loads((tmp_path / "b.toml").read_text())["environment"]["payoffs"][0][0] == [9, 0]
    assert (tmp_path / "a.lwb").read_bytes() == saved


def test_the_csv_the_summary_and_python_agree(cli, tmp_path):
    report = cli("run roth-erev-ochs --steps 25 --replicates 4 --out a.lwb --json")
    cli("export a.lwb a.csv")
    with (tmp_path / "a.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0]) == ["replicate", "step", *report["summary"]]
    assert [(row["replicate"], row["step"]) for row in rows] == [
        (str(r), str(s + 1)) for r in range(4) for s in range(25)
    ]
    rewards = np.array([row["reward"] for row in rows], float).reshape(4, 25)
    assert report["summary"]["reward"]["mean"] == pytest.approx(rewards[:, -3:].mean())

    result = workbench.run("roth-erev-ochs", steps=25, replicates=np.int64(4))
    assert (result.digest, result.summary) == (report["digest"], report["summary"])
    np.testing.assert_array_equal(result.series["reward"], rewards)


def test_set_takes_toml_or_a_bare_string_and_overrides_the_variant(cli):
    line = "run onemax --steps 5 --replicates 1 --json"
    bare = cli(f"{line} --set learners.0.selection=none")
    assert bare["digest"] == workbench.run("onemax", steps=5, replicates=1, variant="no selection").digest
    assert bare["summary"]["fitness.best"]["low"] is None
    undone = workbench.run("onemax", {"learners.0.selection": "tournament"}, 5, 0, 1, "no selection")
    assert undone.digest == cli(line)["digest"] != bare["digest"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("run roth-erev-och", "did you mean 'roth-erev-ochs'"),
        ("run missing.toml", "missing.toml: no such file"),
        ("run xor --variant hidden", "unknown variant"),
        ("run xor --set learners.0.momentum=2", "xor: learners.0: momentum: must be from 0 to 0.999"),
        ("run xor --set momentum=0.5", "momentum: is no path"),
        ("run xor --set momentum", "PATH=VALUE"),
        ("run xor --set environment={}", "xor: environment.type: is missing"),
        ("run xor --steps -1", "xor: steps: must be greater"),
        ("run xor --replicates 0", "replicates: must be greater"),
        ("run xor --steps 1000000000 --out nowhere/a.lwb", "the folder nowhere does not exist"),
        ("run xor --out a.csv", "must end in .lwb"),
        ("run a.lwb --seed 9", "a.lwb: seed: a project goes on with 0"),
        ("run a.lwb --set seed=9", "a.lwb: seed: a project goes on with 0"),
        ("run a.lwb --replicates 9", "a.lwb: replicates"),
        ("run a.lwb --set learners.0.initial_strength=1", "needs a restart"),
        ("run a.lwb --out a.lwb", "never changed"),
        ("export a.lwb a.docx", "must end in"),
        ("export xor a.csv", "xor: holds no results"),
        ("verify nothing", "unknown gallery id"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(cli, line, cause):
    cli("run roth-erev-ochs --steps 1 --replicates 1 --out a.lwb")
    (message,) = cli(line, status=2).splitlines()
    assert cause in message


def test_a_diverged_run_has_status_3_and_is_still_saved(cli):
    values = "learning_rate=100", "optimiser=momentum", "hidden=[32,32,32,32]"
    wild = " ".join(f"--set learners.0.{value}" for value in values)
    assert "diverged" in cli(f"run spirals {wild} --out a.lwb", status=3)
    assert cli("run a.lwb --steps 0 --json", status=3)["steps"] < 300


def test_verify_fails_for_an_agent_that_does_not_learn(cli, tmp_path):
    assert cli("verify roth-erev-ochs --json")["roth-erev-ochs"]["passed"]
    text = (gallery.FOLDER / "roth-erev-ochs.toml").read_text()
    (tmp_path / "idle.toml").write_text(text.replace("seats = 2", "seats = 2\nexperimentation = 0.5"))
    report = cli("verify idle.toml --json", status=1)["idle.toml"]
    assert not report["passed"]
    assert report["checks"][0]["value"] == pytest.approx(0.5, abs=0.01)


def test_the_command_line_needs_no_qt_and_listing_no_numba():
    program = """
import sys
from workbench.commands import app
app(["list"], standalone_mode=False)
assert "numba" not in sys.modules
app(["run", "roth-erev-ochs"], standalone_mode=False)
assert "PySide6" not in sys.modules
"""
    assert b"share.0.0" in subprocess.check_output([sys.executable, "-c", program])


def test_a_new_type_keeps_only_the_values_that_it_can_take():
    experiment = plan("roth-erev-ochs", None, {"environment.type": "cournot"}, replicates=1).run.experiment
    assert experiment.value("environment.preset") == "textbook"
    cliff = gallery.demo("cliff-q-learning").variant().changed({"learners.0.discount": 0.77})
    assert cliff.changed({"learners.0.type": "sarsa"}).value("learners.0.discount") == 0.77


def test_the_order_of_values_makes_no_difference():
    payoffs = [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]
    job = plan("roth-erev-ochs", None, {"environment.payoffs": payoffs, "environment.preset": "chicken"})
    assert job.run.experiment.value("environment.payoffs") == payoffs
    with pytest.raises(workbench.InputError, match="unknown ewa parameter 'spread'"):
        plan("roth-erev-ochs", None, {"learners.0.spread": "all-others", "learners.0.type": "ewa"})


def test_the_project_is_saved_though_nobody_reads_the_output(tmp_path):
    command = [sys.executable, "-m", "workbench", "run", "roth-erev-ochs", "--out", tmp_path / "a.lwb"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert workbench.run(tmp_path / "a.lwb", steps=0).steps == gallery.demo("roth-erev-ochs").steps


def test_any_letters_work_in_an_ascii_locale(tmp_path):
    source = tmp_path / "week 3 é.toml"
    text = '[environment]\ntype = "matrix-game"\n[[learners]]\ntype = "roth-erev"\nseats = 2'
    source.write_text(text)
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    for arguments in ["list"], ["export", source, tmp_path / "Größe.toml"]:
        subprocess.check_output([sys.executable, "-m", "workbench", *arguments], env=ascii_only)
    assert tomllib.loads((tmp_path / "Größe.toml").read_text("utf-8"))["title"] == "week 3 é"

    source.write_text(text.replace('"matrix-game"', '"table"\nfile = "Größe.csv"'), "utf-8")
    refused = subprocess.run([sys.executable, "-m", "workbench", "run", source], env=ascii_only, capture_output=True)
    assert (refused.returncode, len(refused.stderr.splitlines())) == (2, 1)


def test_an_export_replays_each_variant_to_where_it_stands(cli, tmp_path):
    variants = [Variant(name="a"), Variant(name="b", set={"steps": 20, "learners.0.recency": None})]
    game = gallery.demo("roth-erev-ochs").changed({"learners.0.recency": 0.7}).model_copy(update={"variants": variants})
    write_project(Project([Page.begin(game)]), tmp_path / "0.lwb")
    short = cli("run 0.lwb --variant a --steps 7 --out 1.lwb --json")
    long = cli("run 1.lwb --variant b --steps 30 --set learners.0.experimentation=0.4 --out 2.lwb --json")
    cli("export 2.lwb 2.toml")
    assert [cli(f"run 2.toml --variant {name} --json")["digest"] for name in "ab"] == [short["digest"], long["digest"]]


def test_an_export_does_not_replace_the_table_that_was_learned_from(cli, tmp_path):
    (table := tmp_path / "loans.csv").write_text(text := "x,y\n" + "1,p\n2,q\n" * 5)
    write_project(Project([Page.begin(read_source(table))]), tmp_path / "loans.lwb")
    cli("run loans.lwb --steps 0 --out begun.lwb")
    assert "loans.csv: is the table" in cli("export begun.lwb loans.csv", status=2)
    assert table.read_text() == text


def test_python_takes_numpy_values_at_any_depth():
    nested = workbench.run("roth-erev-ochs", {"learners": {0: {"recency": np.float32(0.5)}}})
    assert nested.digest == workbench.run("roth-erev-ochs", {"learners.0.recency": 0.5}).digest
