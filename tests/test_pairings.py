"""One checker for every learner in every environment that it claims to fit.

Every pairing runs in plain Python. Each model is also compiled once; `-m every_pairing` compiles them all.
"""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from tests.support import experiment
from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.core.models import Learner
from workbench.core.parameters import Choice, Flag, Integer, Number
from workbench.core.views import Bars, Curves, Listing, Scene, Trail
from workbench.engine.batch import Batch
from workbench.engine.run import Run
from workbench.engine.seating.pairing import filling, fits
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project

SMALL = {
    name: values
    for file in (Path(__file__).parent / "small").glob("*.toml")
    for name, values in tomllib.loads(file.read_text(encoding="utf-8")).items()
}
PAIRINGS = [(name, environment) for name, learner in catalogue.learners().items() for environment in fits(learner)]
MOST_PARTS = 40


def small(learner, environment, replicates=2):
    world = catalogue.environments()[environment](**SMALL.get(environment, {}))
    entry = filling(catalogue.learners()[learner](**SMALL.get(learner, {})), world) | SMALL.get(learner, {})
    return experiment({"type": environment, **SMALL.get(environment, {})}, entry, replicates=replicates, seed=7)


@cache
def covering():
    """Few pairings that hold every model between them, and for each model, the one in which it is tried."""
    homes = {}

    def kin(name):
        """Learners that differ only in their tables share their machine code."""
        return catalogue.learners()[name].build

    for _ in PAIRINGS:
        built = {kin(learner) for learner, _ in homes.values()}
        new = {pair: 2 * (kin(pair[0]) not in built) + (("environment", pair[1]) not in homes) for pair in PAIRINGS}
        choices = {learner: sum(name == learner for name, _ in PAIRINGS) for learner, _ in PAIRINGS}
        learner, environment = max(PAIRINGS, key=lambda pair: (new[pair], -choices[pair[0]]))
        if not new[learner, environment]:
            break
        for model in ("learner", learner), ("environment", environment):
            homes.setdefault(model, (learner, environment))
    return homes


COMPILED = sorted(set(covering().values()))


def work_for(run):
    return min(max(6, 2 * run.parts + 1), MOST_PARTS)


def after(setup, *chunks, compiled=False, **options):
    run = Run(setup, compiled=compiled, **options)
    for chunk in chunks or [work_for(run)]:
        run.advance(chunk)
    return run


def assert_same(run, other):
    assert run.digest() == other.digest()
    for name in "recording", "watched":
        np.testing.assert_array_equal(getattr(run, name).values(), getattr(other, name).values())


def check_repeatable(setup, folder, compiled):
    """One run is unbroken. The other has batches of one, uneven chunks, and is saved and reopened halfway."""
    whole = after(setup, compiled=compiled)
    assert not whole.diverged
    broken = after(setup, 1, whole.done // 2 - 1, compiled=compiled, batch=1)
    write_project(Project([Page(setup, [broken])]), folder / "half.lwb")
    reopened = read_project(folder / "half.lwb").page.run()
    assert_same(broken, reopened)
    reopened.compiled = compiled
    reopened.advance(whole.done - broken.done)
    assert_same(whole, reopened)
    return whole


def test_every_model_fits_something():
    assert {learner for learner, _ in PAIRINGS} == set(catalogue.learners())
    assert {environment for _, environment in PAIRINGS} == set(catalogue.environments())
    assert SMALL.keys() <= catalogue.learners().keys() | catalogue.environments().keys()


@pytest.mark.parametrize(("learner", "environment"), PAIRINGS)
def test_pairing_in_plain_python(learner, environment, tmp_path):
    setup = small(learner, environment)
    run = check_repeatable(setup, tmp_path, compiled=False)

    mirror = Batch(setup)
    mirror.restore(run.first_replicate())
    views, recorded = mirror.loop.views(), {*run.recording.names, *run.watched.names}
    assert len({view.title for view in views}) == len(views) > 0
    for view in views:
        if isinstance(view, Curves | Bars):
            assert view.lines.keys() <= recorded, view.title
        elif isinstance(view, Trail):
            assert set(view.series) <= recorded, view.title
        elif isinstance(view, Scene | Listing):
            with np.errstate(all="ignore"):
                assert view.draw() is not None


def check_compiled(learner, environment, folder):
    setup = small(learner, environment, replicates=3)
    fast = check_repeatable(setup, folder, compiled=True)
    plain = after(setup)
    for (name, ours), theirs in zip(fast.state().items(), plain.state().values(), strict=True):
        if ours.dtype.kind == "f":
            np.testing.assert_allclose(ours, theirs, rtol=2e-3, atol=2e-4, err_msg=name)
        else:
            np.testing.assert_array_equal(ours, theirs, err_msg=name)

    # A batch that is wide enough for vector instructions changes nothing for the replicates in it.
    wide = after(setup.changed({"replicates": 35}), compiled=True, batch=35).state()
    for name, ours in fast.state().items():
        np.testing.assert_array_equal(ours, wide[name][:3], err_msg=name)
    assert after(setup.changed({"seed": 8}), compiled=True).digest() != fast.digest()


def ends(parameter):
    if isinstance(parameter, Number | Integer):
        return parameter.low, parameter.high
    return parameter.options if isinstance(parameter, Choice) else (False, True) * isinstance(parameter, Flag)


def check_bounds(setup, owner):
    """At each end of each parameter, a run is refused with a message or its state stays finite."""
    may_diverge = setup.make_learners()[0].advice != Learner.advice
    for name, parameter in setup.models()[owner].parameters().items():
        for value in ends(parameter):
            try:
                run = Run(setup.changed({f"{owner}.{name}": value, "replicates": 1}))
            except InputError:
                continue
            large = run.memory > 2**17
            run.compiled = run.is_ready()
            if run.compiled or not large:
                run.advance(2 if large else work_for(run))
                assert may_diverge or not run.diverged, (name, value)
                run.check_state()
                assert not np.isinf(run.recording.values()).any(), (name, value)
            if parameter.live:
                check_live_edit(setup, f"{owner}.{name}", value)


def check_live_edit(setup, path, value):
    """What is declared live applies in mid-run, and leaves a state that a file could hold."""
    run = after(setup, 2, compiled=True)
    run.edit({path: value})
    run.advance(work_for(run))
    run.check_state()


@pytest.mark.parametrize(("learner", "environment"), COMPILED)
def test_each_model_compiled(learner, environment, tmp_path):
    check_compiled(learner, environment, tmp_path)
    for owner, model in ("learners.0", ("learner", learner)), ("environment", ("environment", environment)):
        if covering()[model] == (learner, environment):
            check_bounds(small(learner, environment), owner)


@pytest.mark.every_pairing
@pytest.mark.parametrize(("learner", "environment"), PAIRINGS)
def test_every_pairing_compiled(learner, environment, tmp_path):
    check_compiled(learner, environment, tmp_path)
    for owner in "learners.0", "environment":
        check_bounds(small(learner, environment), owner)
