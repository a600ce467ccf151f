from dataclasses import astuple

import numpy as np
import pytest
from scipy import stats

from tests.support import experiment, played, series
from workbench.core.errors import InputError
from workbench.engine.results import outcome
from workbench.engine.results.comparison import Difference, compare, difference
from workbench.engine.results.differing import differing, setting_text
from workbench.engine.results.outcome import Outcome, single_replicate

GAME = experiment({"type": "matrix-game", "preset": "ochs"}, {"type": "roth-erev", "seats": 2}, replicates=6)
RANDOM = np.random.default_rng(0)


def result(name="", steps=30, **values):
    return Outcome.of(played(GAME.changed(values), steps), name)


@pytest.mark.parametrize("count", [2, 5, 300])
def test_paired_intervals_are_scipys(count):
    first, second = RANDOM.normal(size=(2, count)) + RANDOM.normal(size=count)
    found = difference(first, second, shared=True)
    assert (found.low, found.high) == pytest.approx(stats.ttest_rel(second, first).confidence_interval())
    assert (found.mean, found.method) == (pytest.approx(second.mean() - first.mean()), "paired")


@pytest.mark.parametrize(("counts", "shared"), [((2, 2), False), ((40, 40), False), ((3, 50), True)])
def test_other_intervals_are_welchs(counts, shared):
    first, second = RANDOM.normal(0, 5, counts[0]), RANDOM.normal(1, 1, counts[1])
    found = difference(first, second, shared)
    assert (found.low, found.high) == pytest.approx(
        stats.ttest_ind(second, first, equal_var=False).confidence_interval()
    )
    assert found.method == "welch"


def test_replicates_without_a_value_are_left_out_and_break_the_pairing():
    first, second = np.array([0, 0, np.nan, 0, 0, 0]), np.array([1, 2, np.nan, 3, 4, 5])
    assert astuple(difference(first, second, True)) == pytest.approx((3, 3 - 1.963, 3 + 1.963, "paired"), abs=1e-3)
    second[2] = 9
    assert difference(first, second, True).mean == 4
    assert difference(first, second, True).method == "welch"


@pytest.mark.parametrize("shared", [True, False])
def test_too_few_or_equal_values(shared):
    assert difference(np.array([1.0]), np.array([3.0]), shared) == Difference(2)
    assert difference(np.zeros(0), np.array([3.0, 4]), shared) == Difference()
    assert astuple(difference(np.ones(3), np.full(3, 3.0), shared))[:3] == (2, 2, 2)


def test_runs_pair_only_when_they_share_their_streams():
    run = played(GAME, 30)
    others = result(**{"learners.0.recency": 0.5}), result(seed=1), result(first_replicate=6)
    found = compare([Outcome.of(run, "usual"), *others])
    assert [found.difference("reward", k).method for k in (1, 2, 3)] == ["paired", "welch", "welch"]
    usual = found.series["reward"][0]
    assert (usual.mean, usual.low, usual.high) == pytest.approx(tuple(run.recording.summary()["reward"].values()))
    assert found.settings == {
        "learners.0.recency": [0.1, 0.5, 0.1, 0.1],
        "seed": [0, 0, 1, 0],
        "first_replicate": [0, 0, 0, 6],
    }
    assert found.notes == []
    with pytest.raises(InputError, match="did you mean 'reward'"):
        compare(others, series=["rewards"])


def test_notes_tell_of_other_lengths_and_of_replicates_left_out(monkeypatch):
    whole = result()
    monkeypatch.setattr(outcome, "MOST_VALUES", 4 * len(whole.series))
    found = compare([whole, result("long", 40)])
    assert [score.replicates for score in found.series["reward"]] == [6, 4]
    assert "differ in length" in found.notes[0]
    assert "“long”, only the first 4" in found.notes[1]


def test_another_learner_lists_only_the_parameters_that_were_changed():
    other = GAME.changed({"learners.0": {"type": "tit-for-tat", "seats": 2}})
    assert differing([GAME, other])[0] == {"learners.0.type": ["roth-erev", "tit-for-tat"]}
    assert differing([GAME.changed({"learners.0.recency": 0.3}), other])[0]["learners.0.recency"] == [0.3, None]
    assert differing([GAME, GAME.spelled_out()]) == ({}, {})


def test_an_outcome_replays_with_its_edits():
    run = played(GAME, 10)
    run.edit({"learners.0.recency": 0.9})
    run.advance_to(25)
    kept = Outcome.of(run, "edited")
    assert played(kept.experiment, kept.experiment.steps).digest() == run.digest()
    edits = compare([result(steps=25), kept]).settings["edits"]
    assert [setting_text("edits", each) for each in edits] == ["none", "recency = 0.9 after 10"]


@pytest.mark.parametrize(
    "setup",
    [
        GAME,
        experiment("onemax", {"type": "ga", "population": 6}, replicates=5),
        experiment("bandit", "q-learning", replicates=5),
    ],
    ids=["game", "evolution", "bandit"],
)
def test_a_replicate_on_its_own_is_identical(setup):
    whole, alone = played(setup, 6), played(single_replicate(setup, 4), 6)
    for name, array in whole.state().items():
        np.testing.assert_array_equal(alone.state()[name][0], array[4])
    for name in whole.recording.names:
        np.testing.assert_array_equal(series(alone, name)[0], series(whole, name)[4])
    assert np.isfinite(alone.watched.values()).sum() == np.isfinite(whole.watched.values()).sum()
    with pytest.raises(InputError, match="replicate: must be from 0 to"):
        single_replicate(setup, 6)
