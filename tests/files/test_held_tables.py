"""A table in experiment files, in projects, in exports, and on its way to the compiling process."""

import csv
import json
import pickle
import zipfile

import numpy as np
import pytest

from tests.support import experiment, played, series
from workbench.commands import execute
from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.core.tables.table import Table
from workbench.engine.batch import Batch
from workbench.engine.compiling import precompile
from workbench.engine.compiling.packing import layout
from workbench.engine.seating.pairing import fits
from workbench.files.experiment_file import read_experiment, write_experiment
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project
from workbench.files.sources import plan
from workbench.files.tables.table_export import write_predictions

LINES = [f"{x};{x},5;{'=high' if x > 5 else '<b>low</b>'}" for x in range(12)]
TABLE = "\n".join(["A title", "=x;half;repaid", *LINES, "11;-1,5;"])
TOML = """
environment = { type = "table", file = "data/loans.csv", target = "Repaid" }
learners = [{ type = "backprop", hidden = [], learning_rate = 0.5 }]
"""


@pytest.fixture
def source(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/loans.csv").write_text(TABLE)
    (tmp_path / "loans.toml").write_text(TOML)
    return tmp_path / "loans.toml"


def saved(setup, path, steps=3):
    run = played(setup, steps)
    write_project(Project([Page(setup, [run])]), path)
    return run


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def rows_of(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_a_project_works_without_the_original(source, tmp_path):
    setup = read_experiment(source)
    saved(setup, path := tmp_path / "p.lwb")
    (tmp_path / "data/loans.csv").unlink()
    run = read_project(path).page.run()
    run.compiled = False
    run.advance_to(6)
    assert run.digest() == played(setup, 6).digest()
    with zipfile.ZipFile(path) as archive:
        assert sum(name.endswith("table.json") for name in archive.namelist()) == 1
        assert not any(b"data/" in archive.read(name) for name in archive.namelist())


def test_a_project_that_names_a_file_does_not_read_it(source, tmp_path):
    saved(read_experiment(source), path := tmp_path / "p.lwb")
    name = json.dumps(str(tmp_path / "data/loans.csv")).encode()
    rewrite(
        path, lambda members: members.update({"project.json": members["project.json"].replace(b'{"table": 0}', name)})
    )
    with pytest.raises(InputError, match="is not part of this experiment"):
        read_project(path)


@pytest.mark.parametrize(
    "damage",
    [
        lambda members: members.pop("tables/0/1.npy"),
        lambda members: members.update({"tables/0/1.npy": members["tables/0/1.npy"][:-9]}),
        lambda members: members.update({"tables/0/rows.npy": members["tables/0/1.npy"]}),
        lambda members: members.update({"tables/0/table.json": b"[]"}),
    ],
)
def test_a_damaged_table(source, tmp_path, damage):
    saved(read_experiment(source), path := tmp_path / "p.lwb")
    rewrite(path, damage)
    with pytest.raises(InputError, match="p.lwb: is damaged"):
        read_project(path)


def test_an_exported_experiment_runs_and_overwrites_no_other_table(source, tmp_path):
    setup = read_experiment(source)
    (tmp_path / "out.table.csv").write_text("someone else's")
    for _ in range(2):
        write_experiment(setup, tmp_path / "out.toml")
    assert sorted(path.name for path in tmp_path.glob("out*")) == ["out.table-2.csv", "out.table.csv", "out.toml"]
    assert (tmp_path / "out.table.csv").read_text() == "someone else's"
    assert played(read_experiment(tmp_path / "out.toml"), 3).digest() == played(setup, 3).digest()


def test_a_variant_or_a_setting_can_name_another_table(source, tmp_path, monkeypatch):
    (tmp_path / "few.csv").write_text("x,repaid\n1,a\n2,b\n")
    source.write_text(TOML + 'variants = [{ name = "all" }, { name = "few", set = { environment.file = "few.csv" } }]')
    monkeypatch.chdir(tmp_path)
    for job in plan(source, "few", {}), plan(source, "all", {"environment.file": "few.csv"}):
        assert job.run.current.value("environment.file").name == "few.csv"
    assert plan("few.csv", None, {}).run.current.make_environment().data().output_names == ("a", "b")


def test_a_missing_table_is_named(source, tmp_path):
    (tmp_path / "data/loans.csv").unlink()
    with pytest.raises(InputError, match=r"loans.toml: .*loans.csv: no such file"):
        read_experiment(source)


def test_predictions_from_the_command_line(source, tmp_path):
    run = saved(read_experiment(source), tmp_path / "p.lwb", steps=30)
    with pytest.raises(SystemExit, match="0"):
        execute(["export", str(tmp_path / "p.lwb"), str(tmp_path / "out.csv"), "--predictions"])
    rows = rows_of(tmp_path / "out.csv")
    assert list(rows[0]) == [
        "row",
        "set",
        "'=x",
        "half",
        "repaid",
        "prediction",
        "chance of <b>low</b>",
        "chance of =high",
    ]
    assert [row["row"] for row in rows] == [str(k) for k in range(3, 16)]
    assert [rows[k]["prediction"] for k in (0, 11)] == ["<b>low</b>", "'=high"]
    assert (rows[-1]["set"], rows[-1]["half"]) == ("no target", "-1,5")
    right = [row["prediction"] == row["repaid"] for row in rows if row["set"] == "test"]
    assert len(right) == 3
    assert np.mean(right) == pytest.approx(series(run, "accuracy.test")[0, -1])


def test_predicted_numbers_are_in_the_targets_units(tmp_path):
    table = Table.of("line", [("x", "y"), *((x, 1000 + 50 * x) for x in range(16)), (20, "")])
    run = played(experiment({"type": "table", "file": table}, {"type": "backprop", "hidden": []}), 200)
    write_predictions(run, tmp_path / "out.csv")
    assert float(rows_of(tmp_path / "out.csv")[-1]["prediction"]) == pytest.approx(2000, abs=1)


@pytest.mark.parametrize("learner", [name for name, each in catalogue.learners().items() if "table" in fits(each)])
def test_any_learners_predictions_are_those_that_were_marked(learner, tmp_path):
    from tests.test_pairings import small

    run = played(small(learner, "table", replicates=1), 1)
    write_predictions(run, tmp_path / "out.csv")
    right = [row["prediction"] == row["repaid"] for row in rows_of(tmp_path / "out.csv") if row["set"] == "test"]
    assert np.mean(right) == pytest.approx(series(run, "accuracy.test")[0, -1])


def test_predictions_for_data_that_is_no_table(tmp_path):
    write_predictions(played(experiment({"type": "xor", "points": 8}, "backprop"), 1), tmp_path / "out.csv")
    rows = rows_of(tmp_path / "out.csv")
    assert [row["set"] for row in rows] == ["train"] * 4 + ["test"] * 4
    assert [row["truth"] for row in rows] == ["Class A", "Class B"] * 4


def test_a_few_rows_stand_in_for_compiling():
    table = Table.of("long", [("x", "y"), *((x, "abcdefg"[x % 7]) for x in range(3 * precompile.STAND_IN_ROWS))])
    setup = experiment({"type": "table", "file": table}, "backprop")
    sent = json.loads(json.dumps(setup.plain(), default=precompile._stand_in), object_hook=precompile._revived)
    assert len(sent["environment"]["file"].rows) <= precompile.STAND_IN_ROWS
    assert layout(Batch(type(setup).read(sent)).driver) == layout(Batch(setup).driver)


def test_a_table_goes_to_another_process_without_what_was_worked_out_from_it():
    table = Table.of("t.csv", [["x"], [1]])
    table.recall("unsendable", lambda: lambda: None)
    sent = pickle.loads(pickle.dumps(table))
    assert (sent, sent.cells(0), sent.memory) == (table, ["x", "1"], {})
