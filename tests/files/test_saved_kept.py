import json

import numpy as np
import pytest

from tests.files.test_project_file import GAME, members, npy, rewritten
from tests.support import played
from workbench.core.errors import InputError
from workbench.engine.results.kept import Kept
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project


@pytest.fixture(scope="module")
def page():
    page, run = Page.begin(GAME), played(GAME, 10)
    run.edit({"environment.noise": 0.3})
    run.advance_to(333)
    page.kept = [Kept.of(run, "Größe"), Kept.of(played(GAME.changed({"replicates": 1}), 3), "Old", faint=True)]
    return page


@pytest.fixture
def path(page, tmp_path):
    write_project(Project([page]), tmp_path / "kept.lwb")
    return tmp_path / "kept.lwb"


def test_kept_runs_come_back_as_they_were(page, path):
    for old, new in zip(page.kept, read_project(path).page.kept, strict=True):
        assert (new.name, new.faint, new.experiment) == (old.name, old.faint, old.experiment.spelled_out())
        np.testing.assert_array_equal(new.outcome.values, old.outcome.values)
        for before, after in zip(old.bands, new.bands, strict=True):
            np.testing.assert_equal(vars(after), vars(before))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda kept: kept["series"]["names"].pop(), "do not belong"),
        (lambda kept: kept["series"].update(window=0), "window"),
        (lambda kept: kept["experiment"].update(steps=10**12), "the limit is 320"),
        (lambda kept: kept["experiment"].update(replicates=4), "outcome.npy holds"),
        (lambda kept: kept["experiment"]["environment"].update(noise=7), "noise"),
        (lambda kept: kept["experiment"]["edits"][0].update(set={"seed": 3}), "edits.0"),
        (lambda kept: kept.update(name=""), "name"),
    ],
)
def test_a_damaged_record_is_refused(path, change, cause):
    contents = members(path)
    manifest = json.loads(contents["project.json"])
    change(manifest["pages"][0]["kept"][0])
    with pytest.raises(InputError, match=f"changed.lwb: is damaged.*{cause}"):
        read_project(rewritten(path, contents | {"project.json": json.dumps(manifest)}))


def test_damaged_arrays_are_refused(page, path):
    contents = members(path)
    huge = npy(np.full_like(page.kept[0].outcome.values, 1e300))
    with pytest.raises(InputError, match="impossible values"):
        read_project(rewritten(path, contents | {"0/kept/0/outcome.npy": huge}))
    del contents["0/kept/1/series.npy"]
    with pytest.raises(InputError, match=r"kept run 'Old'.*is missing"):
        read_project(rewritten(path, contents))
