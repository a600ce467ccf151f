import csv
import json
import math
import zipfile

import pandas
import pytest

import workbench
from tests.fitting.subjects import HEADER, PAYOFFS, pair, planned, simulated
from tests.support import played, series
from workbench.commands import execute
from workbench.core.errors import InputError
from workbench.engine.fitting.calibration import Calibration
from workbench.engine.fitting.distance import Distance
from workbench.engine.fitting.reading import read_people
from workbench.files import gallery
from workbench.files.projects.project_file import read_project

TRUTH = {"recency": 0.25, "experimentation": 0.05, "initial_strength": 3}


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    learner = '[[learners]]\ntype = "roth-erev"\nseats = 2\n'
    (tmp_path / "game.toml").write_text(f'[environment]\ntype = "matrix-game"\npayoffs = {PAYOFFS}\n{learner}')
    (tmp_path / "people.csv").write_text(simulated(pair(**TRUTH), 50, 70))
    return tmp_path


def command(capsys, line, status=0):
    with pytest.raises(SystemExit) as stop:
        execute(line.split())
    out, err = capsys.readouterr()
    assert stop.value.code == status, err
    return err if status else out


def test_likelihood_recovers_known_parameters_and_the_project_keeps_them(folder, capsys):
    free = " ".join(f"--free learners.0.{name}" for name in TRUTH)
    found = json.loads(command(capsys, f"fit game.toml --data people.csv {free} --json --out fit.lwb"))
    for name, truth in TRUTH.items():
        value, low, high = map(found["parameters"][f"learners.0.{name}"].get, ("value", "low", "high"))
        assert low < value < high
        assert not low <= pair().value(f"learners.0.{name}") <= high, "the default is told apart"
        assert abs(value - truth) < high - low, "within about four standard errors"
    ranking = {each["kind"]: each["log_loss"] for each in found["ranking"]}
    assert list(ranking)[:2] == ["fitted", "given"]
    assert ranking["random"] == pytest.approx(math.log(2))
    assert found["loss"] / 7000 < ranking["fitted"] < ranking["nash"]
    assert "50 pairs" in found["data"]

    (folder / "people.csv").unlink()
    [kept] = read_project(folder / "fit.lwb").fits
    assert kept.findings.model_dump() == found
    assert read_people(kept.experiment)[0].choices == 7000
    assert str(folder) not in zipfile.ZipFile(folder / "fit.lwb").read("project.json").decode()


def test_python_takes_a_data_frame_and_saves_a_table(folder):
    frame = pandas.read_csv("people.csv").rename(columns={"round": "when"})
    rival = {"roth-erev": ["experimentation"]}
    result = workbench.fit("game.toml", frame, "learners.0.recency", {"round": "when"}, against=rival)
    result.save("fit.csv")
    rows = {row["parameter"]: row for row in csv.DictReader((folder / "fit.csv").read_text().splitlines())}
    assert float(rows["learners.0.recency"]["low"]) == result.parameters["learners.0.recency"]["low"]
    assert float(rows["learners.*.experimentation"]["value"]) < 0.2
    assert list(result.values) == ["learners.0.recency"]


def test_simulation_recovers_a_known_parameter_from_mean_play():
    run = played(pair(initial_strength=30).changed({"replicates": 4000, "seed": 1}), 40, compiled=True)
    up, left = (series(run, f"share.{role}.0").mean(axis=0).reshape(8, 5).mean(axis=1) for role in (0, 1))
    text = " ".join(["block,share.0.0,share.1.0", *(f"{b + 1},{up[b]},{left[b]}" for b in range(8))])
    setup = planned(pair().changed({"steps": 40}), text, "initial_strength", simulations=2000)
    found = Calibration(setup).findings()
    assert found.method == "distance"
    assert found.parameters["learners.0.initial_strength"].value == pytest.approx(30, rel=0.3)
    assert found.ranking[0].kind == "fitted"


def test_the_same_values_give_the_same_simulation():
    distance = Distance(read_people(planned(pair().changed({"steps": 300}), "share.0.0 0.5"))[0], 20)
    one, again, other = (distance.simulate([pair(recency=value)])[0].tolist() for value in (0.1, 0.1, 0.5))
    assert one == again != other
    assert sum(one[0]) == pytest.approx(1)


def test_nash_in_the_twelve_games():
    """Each game's mixed equilibrium, from the two conditions of indifference."""
    people, _ = read_people(gallery.demo("fit-selten-chmura"))
    total, mixes = 0, []
    for game in people.games:
        ((a, e), (b, f)), ((c, g), (d, h)) = game.world.payoffs
        up, left = (h - g) / (e - f - g + h), (d - b) / (a - b - c + d)
        total += (up - game.world.people()[0]) ** 2 + (left - game.world.people()[1]) ** 2
        mixes += game.world.equilibria()
    distance = Distance(people, 1)
    assert distance.losses(distance.steady(mixes)).sum() == pytest.approx(total / 12)
    assert total / 12 == pytest.approx(0.025, abs=0.0005)


@pytest.mark.parametrize(
    ("free", "plan", "message"),
    [
        ((), {}, "no parameter is free"),
        (("recensy",), {}, "did you mean 'recency'"),
        (("spread",), {}, "only a number can be estimated"),
        (("habituation",), {}, "has no effect"),
        (("recency", "learners.*.recency"), {}, "named twice"),
        (("learners.1.recency",), {}, "numbered from 0 to 0"),
        (("environment.noise",), {}, "is no learner's parameter"),
        (("recency",), {"against": [{"type": "backprop"}]}, "against: .*needs"),
    ],
)
def test_a_bad_plan_is_refused_at_once(free, plan, message):
    with pytest.raises(InputError, match=message):
        Calibration(planned(pair(), f"{HEADER} 1,0,1,0,0", *free, **plan))


def test_the_command_refuses_before_it_computes(folder, capsys):
    line = "fit game.toml --data people.csv --free learners.0.recency"
    assert "never changed" in command(capsys, f"{line} --out people.csv", 2)
    assert "write NAME=HEADER" in command(capsys, f"{line} --column round", 2)
    assert "people.csv: row 2" in command(capsys, f"{line} --codes action=a,b", 2)
    assert "give a table" in command(capsys, "fit game.toml --free learners.0.recency", 2)
    assert "onemax: environment" in command(capsys, "fit onemax --data people.csv --free learners.0.mutation", 2)


def test_a_result_is_never_saved_over_its_data(folder):
    before = (folder / "people.csv").read_bytes()
    with pytest.raises(workbench.InputError, match="never changed"):
        workbench.fit("game.toml", "people.csv", "learners.0.recency").save("people.csv")
    assert (folder / "people.csv").read_bytes() == before
