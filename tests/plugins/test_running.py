"""Plug-ins at work: compiled, plain, and faulty."""

import numpy as np
import pytest

from tests.plugin_support import DOORS, PLAIN_SATISFICER, SATISFICER, line_of
from tests.support import experiment, played, series
from workbench.core.errors import InputError
from workbench.core.views import Listing
from workbench.engine.batch import Batch
from workbench.engine.run import Run
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project

LANDSCAPE = """
from workbench.plugin import Bits, Landscape

class Count:
    def score(self, genome):
        return float(int(genome[0]).bit_count())

class Ones(Landscape):
    id = "ones"
    def genome(self): return Bits(12)
    def peak(self): return 12
    def build(self): return Count()
"""


def game(**settings):
    return experiment("matrix-game", {"type": "satisficer", "aspiration": 2}, "roth-erev", **settings)


def test_the_pages_learner_earns_what_theory_says_in_the_pages_environment(install):
    assert install(satisficer=SATISFICER, doors=DOORS) == []
    run = played(experiment("doors", "satisficer", replicates=40), 400, compiled=True)
    # After a win the prize is still there with chance 0.9 + 0.1/3, and after a loss a guess wins with 1/3.
    stays, finds = 0.9 + 0.1 / 3, 1 / 3
    assert series(run, "reward")[:, 50:].mean() == pytest.approx(finds / (1 - stays + finds), abs=0.025)
    assert run.digest() == played(run.experiment, 400, batch=7).digest()


def test_compiled_unmarked_and_refused_code_all_agree_and_slowness_is_explained_once(install, caplog):
    refused = SATISFICER.replace("    def learn(self):\n", "    def learn(self):\n        unused = sorted({})\n")
    digests, told = set(), []
    for text in SATISFICER, PLAIN_SATISFICER, refused:
        install(satisficer=text)
        caplog.clear()
        digests |= {played(game(replicates=3), 50, compiled=True, batch=batch).digest() for batch in (1, 3)}
        told.append(list(caplog.messages))
        assert Run(game()).is_ready()
    assert len(digests) == 1
    fast, [unmarked], [uncompiled] = told
    assert not fast
    assert "not a named tuple marked @compiled" in unmarked
    assert "does not compile (satisficer.py, line" in uncompiled


def test_built_in_models_stay_compiled_beside_a_plain_one(install, monkeypatch):
    install(satisficer=PLAIN_SATISFICER)
    run = played(game(), 1, compiled=True)
    rule = type(Batch(game()).loop.learners[1].kernel)
    monkeypatch.setattr(rule, "act", None)
    run.advance_to(20)
    assert (run.step, run.diverged) == (20, "")


def test_a_genetic_algorithm_climbs_a_plain_landscape(install):
    assert install(ones=LANDSCAPE) == []
    assert series(played(experiment("ones", "ga"), 30, compiled=True), "fitness.best").max() == 12


def test_a_changed_global_is_never_run_stale(install, monkeypatch):
    text = "import os\nACTION = int(os.environ['ACTION'])\n" + SATISFICER.replace(
        "below(self.streams, i, self.options[i])", "ACTION"
    )
    for action in 0, 1:
        monkeypatch.setenv("ACTION", str(action))
        install(satisficer=text)
        assert series(played(game(), 5, compiled=True), f"share.0.{action}").all()


@pytest.mark.parametrize(
    ("right", "wrong", "place", "cause"),
    [
        ("self.streams, i, ", "self.streams, i + 1, ", "self.seats.action[i] =", "IndexError: index 1 is out of"),
        (
            "self.options[i])",
            "self.options[i] + 1)",
            "def act",
            "act set seats.action to 2, but it must be from 0 to 1",
        ),
    ],
)
def test_an_off_by_one_stops_the_run_at_its_line(install, monkeypatch, tmp_path, right, wrong, place, cause):
    from numba import config

    install(satisficer=SATISFICER)
    setup = game().changed({"learners.0.aspiration": 10})
    played(setup, 1, compiled=True)
    monkeypatch.setattr(config, "BOUNDSCHECK", None)  # As users have it. Only the plug-in is left to compile.
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    text = SATISFICER.replace(right, wrong)
    install(satisficer=text)
    run = played(setup, 100, compiled=True)
    assert f"stopped after step {run.step}. satisficer.py, line {line_of(text, place)}: {cause}" in run.diverged
    assert run.digest() == played(setup, run.step).digest()
    write_project(Project([Page(setup, [run])]), tmp_path / "failed.lwb")
    assert read_project(tmp_path / "failed.lwb").page.run().diverged == run.diverged


def test_a_late_exception_keeps_the_steps_before_it(install):
    setup = experiment("doors", "satisficer")
    install(satisficer=PLAIN_SATISFICER, doors=DOORS)
    prizes = series(played(setup, 200), "prize")
    last = prizes[:, 0].tolist()
    first_move = np.flatnonzero((prizes != prizes[:, :1]).all(axis=0))[0]
    text = DOORS + f"\nCorridor.settle = lambda self: 1 / int((self.prize == {last}).any())\n"
    install(satisficer=PLAIN_SATISFICER, doors=text)
    run = played(setup, 200)
    assert run.step == first_move > 0
    assert f"doors.py, line {line_of(text, 'lambda')}: ZeroDivisionError" in run.diverged


@pytest.mark.parametrize(
    "keeping", ["self.doors += 0.5", "self.seen.append(1)", "self.own[0] += 1", "self.dice.random()"]
)
def test_state_outside_the_store_is_refused(install, keeping):
    held = "self.seen, self.own, self.dice = [], np.zeros(2), np.random.default_rng()\n        self.streams ="
    text = DOORS.replace("self.streams =", held).replace("self.series[:] = self.prize", keeping)
    install(satisficer=PLAIN_SATISFICER, doors="import numpy as np\n" + text)
    with pytest.raises(InputError, match=r"doors.py, line \d+: self.\w+ changes during the run"):
        played(experiment("doors", "satisficer"), 5)


def test_faults_in_building_and_in_views_name_their_lines(install):
    install(satisficer=PLAIN_SATISFICER, doors=DOORS.replace("store.streams()", "store.stream()"))
    with pytest.raises(InputError, match=f"doors.py, line {line_of(DOORS, 'store.streams()')}: AttributeError"):
        Run(experiment("doors", "satisficer"))
    install(satisficer=PLAIN_SATISFICER, doors=DOORS.replace("return [Curves", "return [Curve"))
    [view] = [view for view in Batch(experiment("doors", "satisficer")).loop.views() if isinstance(view, Listing)]
    assert view.draw()[0][0].startswith(f"doors.py, line {line_of(DOORS, 'return [Curves')}: NameError")
