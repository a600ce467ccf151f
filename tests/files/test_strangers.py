"""Files that were damaged, or made to do harm. `FUZZ=100 pytest` tries a hundred times as many."""

import io
import json
import os
import sys
import tomllib
import zipfile
from contextlib import suppress

import numpy as np
import pytest
import tomlkit
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.files.test_project_file import members, npy, places, rewritten, save
from tests.fitting.subjects import pair
from tests.fixtures import make
from tests.support import experiment, played
from tests.test_pairings import after, small, work_for
from workbench.commands import execute
from workbench.core.errors import InputError
from workbench.core.experiment import Edit
from workbench.engine import editing
from workbench.engine.batch import Batch
from workbench.engine.run import Run
from workbench.files import gallery
from workbench.files.experiment_file import read_experiment
from workbench.files.games import read_game
from workbench.files.projects import project_file
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import VERSION, read_project, write_project

LECTURE = make.HERE / f"format-{VERSION}/lecture.lwb"
RECENCY = "learners.0.recency"
WRONG = st.sampled_from(
    [None, True, -1, 0, 1, 2, 99, 10**30, 10**400, 2**61, 0.5, 1e308, "", "x", "\0", "\ud800", "/etc/passwd"]
    + [[], [0], [[]], ["x"], [{}], {}, {"type": 1}, {"type": "ga"}, {"table": 9}, {"table": []}, {"a": {"b": 1}}]
)


def fuzzed(examples):
    examples *= int(os.environ.get("FUZZ", "1"))
    return settings(max_examples=examples, suppress_health_check=list(HealthCheck))


def spoil(data, draw, wrong=WRONG):
    """Change, move or drop one value, anywhere in it."""
    found = places(data)
    holder, (*outer, last) = data, found[draw(st.randoms(use_true_random=True)).randrange(len(found))]
    for key in outer:
        holder = holder[key]
    if (how := draw(st.integers(0, 9))) == 9:
        del holder[last]
    elif how == 8 and isinstance(holder, dict):
        holder[draw(st.sampled_from(["file", "type", "seed", "learners", "environment", "variants"]))] = holder.pop(
            last
        )
    else:
        holder[last] = draw(wrong)


def opens_or_is_refused(path):
    """What opens can be saved again, and goes on or says why not."""
    try:
        project = read_project(path)
    except InputError as error:
        assert str(error).startswith(f"{path}: ") and len(str(error)) < 1000
        return
    write_project(project, path)
    for run in (run for page in project.all_pages for run in page.runs if run.footprint < 2**17):
        run.compiled = False
        with suppress(InputError):
            run.advance(1)


@fuzzed(60)
@given(data=st.data())
def test_any_wrong_value_in_any_part_of_a_project(tmp_path, data):
    contents = members(LECTURE)
    name = data.draw(st.sampled_from(["project.json"] * 9 + ["tables/0/table.json"]))
    spoil(manifest := json.loads(contents[name]), data.draw)
    opens_or_is_refused(rewritten(tmp_path / "x", contents | {name: json.dumps(manifest)}))


@fuzzed(40)
@given(chance=st.randoms(use_true_random=True), new=st.binary(max_size=4) | st.text("(){}[]',-9 \\\n").map(str.encode))
def test_any_wrong_bytes_in_any_member(tmp_path, chance, new):
    contents = members(LECTURE)
    folder = chance.choice(sorted({name.rpartition("/")[0] for name in contents}))
    old = contents[name := chance.choice([name for name in contents if name.rpartition("/")[0] == folder])]
    at = chance.randrange(min(len(old), chance.choice([128, len(old)])) + 1)
    contents[name] = old[:at] + new + old[at + chance.choice([len(new), len(new), 0, len(old)]) :]
    opens_or_is_refused(rewritten(tmp_path / "x", contents))


@fuzzed(60)
@given(data=st.data(), demo=st.sampled_from(gallery.ids()))
def test_any_wrong_value_in_an_experiment(tmp_path, data, demo):
    setup = tomllib.loads((gallery.FOLDER / f"{demo}.toml").read_text("utf-8"))
    setup.pop("expected", None)
    spoil(setup, data.draw, WRONG.filter(lambda value: value not in (None, "\ud800")) | st.dates() | st.floats())
    (tmp_path / "x.toml").write_text(tomlkit.dumps(setup), "utf-8")
    with suppress(InputError):
        Page.begin(read_experiment(tmp_path / "x.toml"))


GAME_TEXT = 'NFG 1 R "A" { "1" "2" } { { "a" "b" } { "c" } } "" { { "x" 1/2, 3 } { "y" -1e2 0.5 } } 1 2'
GAME = GAME_TEXT.split()


@fuzzed(60)
@given(
    st.lists(st.tuples(st.integers(0, len(GAME) - 1), st.sampled_from([*GAME, "", "1e999"]) | st.text()), max_size=3)
)
def test_any_wrong_words_in_a_game(tmp_path, changes):
    (tmp_path / "x.nfg").write_text(" ".join((dict(enumerate(GAME)) | dict(changes)).values()), "utf-8")
    with suppress(InputError):
        Page.begin(read_game(tmp_path / "x.nfg"))


def extremes(slot, chance):
    """The worst values for an array, within what it declares."""
    own = slot.values
    if own.dtype.kind == "f" and slot.below is None:
        return [-(largest := min(slot.limit or 1e30, 1e30)), 0, largest]
    if slot.below is None:
        return [0, 1] if own.dtype.kind == "b" else [np.iinfo(own.dtype).min, 0, np.iinfo(own.dtype).max]
    return [0, slot.below - 1, np.floor(chance.random(own.shape) * slot.below)]


@pytest.mark.parametrize(("learner", "environment"), [pair for pair in make.FAMILIES if "gymnasium" not in pair])
def test_no_state_that_passes_the_check_leads_outside_an_array(learner, environment):
    """Plain Python checks every index. Where it raises for arithmetic, machine code gives NaN."""
    run = after(small(learner, environment, replicates=1), 3)
    state, (batch,), chance = run.state(), run._batches, np.random.default_rng(0)
    for name, slot in batch.slots.items():
        for values in [] if name.endswith("streams") else extremes(slot, chance):
            batch.restore(state)
            slot.values[...] = values
            try:
                batch.check_state()
                run._play(run.done % run.parts, min(work_for(run), 4))
            except ValueError as error:
                assert isinstance(error, InputError) or "math domain" in str(error), name


def test_opening_reads_no_other_file_and_starts_nothing():
    read_project(LECTURE)  # So that every module is loaded.
    events, watching = [], True
    kinds = "open", "os.", "subprocess.", "socket.", "pickle.", "exec", "ctypes.", "urllib."
    sys.addaudithook(
        lambda event, given: events.append((event, str(given[0]))) if watching and event.startswith(kinds) else None
    )
    try:
        read_project(LECTURE)
    finally:
        watching = False
    assert events == [("open", str(LECTURE))]


def with_manifest(tmp_path, text):
    return rewritten(tmp_path / "x", members(LECTURE) | {"project.json": text})


def test_too_many_values_are_refused_unparsed(tmp_path, monkeypatch):
    (tmp_path / "x.toml").write_text(f"a = [{'1,' * 2_000_000}]")
    path = with_manifest(tmp_path, f"[{'[],' * 3_000_000}0]")
    monkeypatch.setattr(tomllib, "loads", None)
    monkeypatch.setattr(json, "loads", None)
    with pytest.raises(InputError, match="values, and the limit is 500,000"):
        read_experiment(tmp_path / "x.toml")
    with pytest.raises(InputError, match="values, and the limit is 2,500,000"):
        read_project(path)


def test_too_many_members_are_refused_unlisted(monkeypatch):
    monkeypatch.setattr(project_file, "MOST_MEMBERS", 10)
    monkeypatch.setattr(zipfile, "ZipFile", None)
    with pytest.raises(InputError, match="holds more than"):
        read_project(LECTURE)


def test_only_the_first_of_many_faults_is_worked_out(tmp_path, monkeypatch):
    manifest, hints = json.loads(members(LECTURE)["project.json"]), []
    manifest["pages"][0]["runs"][0]["log"] = [{"stap": 1}] * 1000
    monkeypatch.setattr("difflib.get_close_matches", lambda *asked, n: hints.append(asked))
    with pytest.raises(InputError, match="log.0: unknown setting 'stap'"):
        read_project(with_manifest(tmp_path, json.dumps(manifest)))
    assert len(hints) == 1


def test_state_that_a_small_file_only_claims_is_not_built(tmp_path, monkeypatch):
    contents = members(save(played(small("dqn", "cartpole", replicates=1), 0), tmp_path / "x.lwb"))
    manifest = json.loads(contents.pop("project.json"))
    manifest["pages"][0]["runs"][0]["experiment"]["replicates"] = 100_000
    for name, data in contents.items():
        array, header = np.load(io.BytesIO(data)), io.BytesIO()
        shape = (
            (100_000, *array.shape[1:]) if "state" in name else (*array.shape[:2], 100_000 if "series" in name else 1)
        )
        np.lib.format.write_array_header_1_0(header, {"descr": array.dtype.str, "fortran_order": False, "shape": shape})
        contents[name] = header.getvalue()
    monkeypatch.setattr(Run, "_batches", None)
    with pytest.raises(InputError, match="is not as long as it says"):
        read_project(rewritten(tmp_path / "x", contents | {"project.json": json.dumps(manifest)}))


def test_an_array_in_either_order_is_read_alike(tmp_path):
    contents = members(path := save(played(pair().changed({"replicates": 3}), 5), tmp_path / "x.lwb"))
    turned = {
        name: npy(np.asfortranarray(np.load(io.BytesIO(data)))) for name, data in contents.items() if "npy" in name
    }
    assert make.account(read_project(rewritten(path, contents | turned))) == make.account(read_project(path))


def dragged(count, **at):
    edits = [Edit(step=k, set=at.get(f"edit{k}", {RECENCY: k / count})) for k in range(count)]
    return pair().model_copy(update={"edits": edits})


def test_thousands_of_edits_open_with_few_builds_and_the_right_values(tmp_path, monkeypatch):
    run = Run(pair(), compiled=False)
    run.log = dragged(5000).edits
    run.advance_to(30)
    path, builds, build = save(run, tmp_path / "x.lwb"), [], Batch.build
    monkeypatch.setattr(Batch, "build", lambda *given: builds.append(build(*given)))
    assert read_project(path).page.run().current.value(RECENCY) == 30 / 5000
    assert len(builds) < 2 * editing.BUILT_EDITS


@pytest.mark.parametrize("bad", [{RECENCY: 7}, {"learners.0.recnecy": 0}, {"seed": 1}, {"learners.0.type": "ewa"}])
def test_a_bad_value_among_thousands_of_edits_is_refused_at_once(bad):
    with pytest.raises(InputError, match="edits.1234: "):
        editing.survey(dragged(5000, edit1234=bad))


def test_an_edit_that_was_not_tried_never_reaches_machine_code_that_it_does_not_suit(monkeypatch):
    def check_form(changed, values, form):
        if values[RECENCY] == 0.07:
            raise InputError("this alters the shape")

    run = Run(dragged(100), compiled=False)
    monkeypatch.setattr(editing, "_check_form", check_form)
    for _ in range(2):
        with pytest.raises(InputError, match="alters the shape"):
            run.advance_to(20)
        assert (run.step, run.current.value(RECENCY)) == (7, 0.06)


@pytest.mark.parametrize("demo", ["cartpole-dqn", "cartpole-reinforce"])
def test_a_thousand_deep_learners_can_be_run_and_saved_but_not_a_hundred_thousand(demo, tmp_path):
    setup = gallery.demo(demo).variant()
    project_file.check_savable(Project([Page.begin(setup.changed({"replicates": 1000}))]), tmp_path / "x.lwb")
    with pytest.raises(InputError, match=r"the limit is 8,192 MB; use at most \d,\d\d\d replicates"):
        Run(setup.changed({"replicates": 100_000}))


def test_a_result_that_could_not_be_saved_is_not_computed(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(project_file, "MOST_BYTES", 2**30)
    monkeypatch.setattr(Run, "prepare", None)
    with pytest.raises(SystemExit, match="2"):
        execute(["run", "cartpole-dqn", "--replicates", "1000", "--out", str(tmp_path / "x.lwb")])
    assert "x.lwb: is too large" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("environment", "learner"),
    [
        ("onemax", {"type": "ga", "population": 10**9}),
        ("xor", {"type": "backprop", "hidden": [10**6] * 2}),
        ("matrix-game", {"type": "roth-erev", "seats": 10**9, "role": 0}),
    ],
)
def test_oversized_models_are_refused(environment, learner):
    with pytest.raises(InputError, match="must be"):
        Run(experiment(environment, learner))


@pytest.mark.parametrize("place", ["sweeps.0.grid.axes.0.values.0", "fits.0.findings.play.0.first_round"])
def test_a_number_that_no_plot_could_hold_is_refused(tmp_path, place):
    manifest = holder = json.loads(members(LECTURE)["project.json"])
    *outer, last = (int(key) if key.isdigit() else key for key in place.split("."))
    for key in outer:
        holder = holder[key]
    holder[last] = 10**400
    with pytest.raises(InputError, match=f"is damaged: {place[:15]}"):
        read_project(with_manifest(tmp_path, json.dumps(manifest)))
