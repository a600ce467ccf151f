import io
import json
import os
import zipfile

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support import experiment, played
from workbench.core.errors import InputError
from workbench.engine.results import recording
from workbench.files.projects import project_file
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project
from workbench.files.projects.saved_arrays import fill_array, write_array

GAME = experiment({"type": "iterated-dilemma", "moves": 7, "noise": 0.1}, "roth-erev", "joss", replicates=3)
sharing_a_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def save(run, path):
    write_project(Project([Page(run.experiment, [run])]), path)
    return path


@pytest.fixture
def path(tmp_path):
    return save(played(GAME, 10), tmp_path / "mine.lwb")


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(path, contents):
    with zipfile.ZipFile(path.with_name("changed.lwb"), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    return path.with_name("changed.lwb")


def npy(array):
    np.save(buffer := io.BytesIO(), array, allow_pickle=True)
    return buffer.getvalue()


@pytest.mark.parametrize("rows", [2**20, 64], ids=["every step", "merged steps"])
def test_500_steps_and_500_more_equal_1000(tmp_path, monkeypatch, rows):
    monkeypatch.setattr(recording, "MOST_ROWS", rows)
    reopened = read_project(save(played(GAME, 500, compiled=True), tmp_path / "half.lwb")).page.run()
    reopened.advance_to(1000)
    whole = played(GAME, 1000, compiled=True)
    assert (reopened.digest(), reopened.recording.summary()) == (whole.digest(), whole.recording.summary())
    np.testing.assert_array_equal(reopened.recording.values(), whole.recording.values())
    np.testing.assert_array_equal(reopened.watched.values(), whole.watched.values())


def test_it_holds_only_json_and_plain_arrays_and_no_path(path):
    contents = members(path)
    assert str(path.parent).encode() not in b"".join(contents.values())
    assert json.loads(contents.pop("project.json"))["version"] == 1
    assert all(np.load(io.BytesIO(data), allow_pickle=False).dtype.kind in "fiu" for data in contents.values())


def test_a_save_that_fails_leaves_the_old_file_and_no_litter(path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    old = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="mine.lwb: no space left"):
        save(played(GAME, 20), path)
    assert path.read_bytes() == old
    assert list(path.parent.iterdir()) == [path]


def test_a_newer_file_says_so(path):
    newer = {"project.json": json.dumps({"format": "learning-workbench", "version": 2, "novelty": 1})}
    with pytest.raises(InputError, match="newer version"):
        read_project(rewritten(path, newer))


@pytest.mark.parametrize("contents", [{"word/document.xml": "<a/>"}, {"project.json": "[]"}, {"project.json": "{}"}])
def test_another_program_s_zip_is_foreign(path, contents):
    with pytest.raises(InputError, match="not a Learning Workbench project"):
        read_project(rewritten(path, contents))


def test_an_oversized_file_is_refused_before_it_is_unpacked(path, monkeypatch):
    monkeypatch.setattr(project_file, "MOST_BYTES", 2**20)
    with pytest.raises(InputError, match="too large"):
        read_project(rewritten(path, members(path) | {"padding": bytes(2**21)}))


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("learners.1.mood", lambda array: array + 3, "impossible values"),
        ("seats.state", lambda array: array + 64, "impossible values"),
        ("learners.0.propensity", lambda array: array * np.nan, "impossible values"),
        ("learners.0.propensity", lambda array: array[:2], "its experiment needs"),
        ("learners.0.propensity", lambda array: array.astype(object), "its experiment needs"),
    ],
)
def test_state_that_compiled_code_could_not_bear_is_refused(path, name, change, cause):
    contents, member = members(path), f"0/0/state/{name}.npy"
    contents[member] = npy(change(np.load(io.BytesIO(contents[member]))))
    with pytest.raises(InputError, match=cause):
        read_project(rewritten(path, contents))


@sharing_a_file
@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_a_damaged_file_opens_as_it_was_or_gets_a_message(path, where, flip, cut):
    data = bytearray(path.read_bytes())
    data[int(where * len(data))] ^= flip
    damaged = path.with_name("damaged.lwb")
    damaged.write_bytes(data[: int(where * len(data))] if cut else data)
    try:
        assert read_project(damaged).page.run().digest() == read_project(path).page.run().digest()
    except InputError as error:
        assert "damaged.lwb: " in str(error)


def places(data, path=()):
    inner = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    return [place for key, value in inner for place in [(*path, key), *places(value, (*path, key))]]


@settings(sharing_a_file, max_examples=300)
@given(st.data(), st.sampled_from([None, True, -1, 0, 2, 10**30, 2**61, 0.5, "", "x", [], {}, [[]], {"type": 1}]))
def test_any_wrong_setting_gets_a_message_or_a_run_that_goes_on(path, data, value):
    contents = members(path)
    manifest = holder = json.loads(contents["project.json"])
    *outer, last = data.draw(st.sampled_from(places(manifest)))
    for key in outer:
        holder = holder[key]
    holder[last] = value
    try:
        run = read_project(rewritten(path, contents | {"project.json": json.dumps(manifest)})).page.run()
    except InputError:
        return
    run.compiled, step = False, run.step
    run.advance(2)
    assert run.diverged or run.step == step + 2


def test_replicates_that_a_file_only_claims_are_not_built(path, monkeypatch):
    contents = members(path)
    manifest = json.loads(contents["project.json"])
    manifest["pages"][0]["runs"][0]["experiment"]["replicates"] = 500_000
    monkeypatch.setattr("workbench.engine.run.Run.state", lambda run: pytest.fail("the replicates were built"))
    with pytest.raises(InputError, match="is damaged: 0/0/series"):
        read_project(rewritten(path, contents | {"project.json": json.dumps(manifest)}))


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9, 0.99])
def test_a_disk_that_fills_at_any_point_leaves_the_old_file(path, share):
    resource, old = pytest.importorskip("resource"), path.read_bytes()
    run, limits = read_project(path).page.run(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(share * len(old)), limits[1]))
    try:
        with pytest.raises(InputError, match="mine.lwb: file too large"):
            save(run, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (old, [path])


def test_what_a_killed_save_left_long_ago_is_cleared_away(path):
    old, recent = (path.with_name(f".workbench-{k}.partial") for k in range(2))
    for litter in old, recent:
        litter.touch()
    os.utime(old, (0, 0))
    save(played(GAME, 1), path)
    assert set(path.parent.iterdir()) == {path, recent}


def test_noise_is_stored_and_regular_arrays_are_packed():
    arrays = {"noise": np.random.default_rng(0).random(300_000, np.float32), "zeros": np.zeros(300_000, np.float32)}
    with zipfile.ZipFile(io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, array in arrays.items():
            write_array(array, archive, name)
            fill_array(back := np.ones_like(array), archive, name)
            np.testing.assert_array_equal(back, array)
        assert [member.compress_type for member in archive.infolist()] == [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED]
