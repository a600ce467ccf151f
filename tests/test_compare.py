import csv
from dataclasses import asdict

import pytest
from scipy import stats

import workbench
from tests.test_cli import cli as cli
from workbench.engine.results.kept import Kept
from workbench.files.projects.project_file import read_project, write_project

FORGETFUL = {"learners.0.recency": 0.5}


@pytest.fixture
def saved(cli):
    cli("run roth-erev-ochs --replicates 40 --steps 50 --out a.lwb")
    cli("run roth-erev-ochs --replicates 40 --steps 50 --set learners.0.recency=0.5 --out b.lwb")


def test_the_command_and_python_agree_with_scipy(cli, saved):
    a, b = (workbench.run("roth-erev-ochs", set=values, steps=50, replicates=40) for values in ({}, FORGETFUL))
    found = workbench.compare(a, b).difference("reward")
    tails = [each.series["reward"][:, -5:].mean(axis=1, dtype=float) for each in (b, a)]
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(*tails).confidence_interval())
    printed = cli("compare a.lwb b.lwb --json")
    assert (printed["runs"], printed["settings"]) == (["a.lwb", "b.lwb"], {"learners.0.recency": [0.1, 0.5]})
    assert printed["series"]["reward"][1]["difference"] == asdict(found)


def test_one_project_compares_its_kept_runs_and_exports_names_as_text(cli, saved, tmp_path):
    project = read_project(tmp_path / "a.lwb")
    project.page.kept = [Kept.of(read_project(tmp_path / "b.lwb").page.run(), "=1+1")]
    write_project(project, tmp_path / "c.lwb")
    scores = cli("compare c.lwb --series reward --out c.csv --json")["series"]["reward"]
    kept, current = csv.DictReader((tmp_path / "c.csv").read_text().splitlines())
    assert (kept["run"], kept["learners.0.recency"], kept["difference"]) == ("'=1+1", "0.5", "")
    assert (current["run"], current["method"]) == ("This run", "paired")
    assert float(current["difference_low"]) == scores[1]["difference"]["low"]


def test_an_experiment_is_run_first(cli, saved):
    printed = cli("compare a.lwb roth-erev-ochs --against roth-erev-ochs --json")
    assert printed["settings"] == {"steps": [50, 64], "replicates": [40, 200]}
    assert printed["series"]["reward"][0]["difference"]["method"] == "welch"
    assert "differ in length" in cli("compare a.lwb roth-erev-ochs")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("roth-erev-ochs", "name a second source"),
        ("xor --series los", "unknown series 'los'"),
        ("xor --against hidden", "unknown run 'hidden'"),
        ("xor --out absent/table.csv", "does not exist"),
        ("xor absent.lwb", "absent.lwb: no such file"),
    ],
)
def test_bad_input_is_refused(cli, line, cause):
    assert cause in cli(f"compare {line}", 2)
