"""A project whose plug-in is missing."""

import json
import zipfile

import pytest
from typer.testing import CliRunner

from tests.plugin_support import DOORS, PLAIN_SATISFICER
from tests.support import experiment
from workbench.commands import app
from workbench.core.errors import InputError
from workbench.engine.results.kept import Kept
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project

VARIANTS = [{"name": "modest"}, {"name": "proud", "set": {"learners.0.aspiration": 5}}]


def advanced(page, step):
    for run in page.runs:
        run.compiled = False
        run.advance_to(step)
    return page


@pytest.fixture
def saved(install, tmp_path):
    install(satisficer=PLAIN_SATISFICER, doors=DOORS)
    page = advanced(Page.begin(experiment("doors", "satisficer", replicates=3, variants=VARIANTS)), 10)
    page.run().edit({"environment.restlessness": 0.5})
    page.kept = [Kept.of(advanced(page, 30).run(), "Earlier")]
    write_project(Project([page, Page.begin(experiment("cartpole", "dqn"))]), tmp_path / "saved.lwb")
    return tmp_path / "saved.lwb"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False).stdout


def test_it_names_its_plugins_but_holds_neither_their_code_nor_their_folder(saved, install):
    manifest = members(saved)["project.json"].decode()
    models = json.loads(manifest)["pages"][0]["runs"][0]["likeness"]["models"]
    assert {name: each["source"] for name, each in models.items()} == {
        "doors": "doors.py",
        "satisficer": "satisficer.py",
    }
    assert install.folder.name not in manifest
    assert not any(b"def build" in content for content in members(saved).values())


def test_without_them_it_reports_exports_and_saves_as_before_but_cannot_go_on(saved, install, tmp_path):
    def outputs():
        command("export", saved, tmp_path / "out.csv")
        report = json.loads(command("run", saved, "--steps", 0, "--json", "--out", tmp_path / "again.lwb"))
        return report["digest"], report["summary"], (tmp_path / "out.csv").read_text()

    before = outputs()
    install(doors=DOORS)
    assert outputs() == before
    again, first = members(tmp_path / "again.lwb"), members(saved)
    assert json.loads(again.pop("project.json")) == json.loads(first.pop("project.json"))
    assert again == first
    for more in ("--steps", 1), ("--steps", 0, "--set", "environment.restlessness=0"):
        with pytest.raises(InputError, match=r"needs the plug-in Satisficer \('satisficer', from satisficer.py\)"):
            command("run", saved, *more)

    install(satisficer=PLAIN_SATISFICER, doors=DOORS)
    ends = [advanced(read_project(path).page, 50).run().digest() for path in (saved, tmp_path / "again.lwb")]
    assert ends[0] == ends[1]


def test_an_echo_of_a_series_that_is_not_there_is_refused(saved, install):
    contents = members(saved)
    manifest = json.loads(contents["project.json"])
    manifest["pages"][0]["runs"][0]["echoes"] = {"reward": {"of": "reward"}}
    with zipfile.ZipFile(saved, "w") as archive:
        for name, content in (contents | {"project.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    install(doors=DOORS)
    with pytest.raises(InputError, match="repeats another"):
        read_project(saved)


def test_a_plugin_whose_state_has_changed_shows_the_old_run_and_can_start_afresh(saved, install):
    install(satisficer=PLAIN_SATISFICER.replace('"content"', '"mood"'), doors=DOORS)
    page = read_project(saved).page
    assert page.run().recording.steps == 30
    with pytest.raises(InputError, match="no longer fit"):
        page.run().advance(1)
    assert advanced(Page.begin(page.experiment), 5).run().step == 5
