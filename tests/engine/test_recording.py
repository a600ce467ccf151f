import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tests.support import experiment, played
from workbench.core.echoes import Echo
from workbench.engine.compiling.compiler import machine_code
from workbench.engine.results import outline
from workbench.engine.results.outline import Outline
from workbench.engine.results.recording import Recording

ROWS = 64


def recorded(values, *, chunk=1000, rows=10_000, aim=None, watch=lambda recording: None):
    """`values` is step × series × replicate, and `rows` of them fit in the budget."""
    recording = Recording([str(k) for k in range(values.shape[1])], values.shape[2], rows * values[0].size * 4)
    if aim:
        recording.aim(aim)
    while recording.steps < len(values):
        block = values[recording.steps :][: min(chunk, len(recording.space()))]
        recording.space()[: len(block)] = block
        recording.keep(len(block), machine_code)
        watch(recording)
    return recording


def noise(steps, replicates=3, gaps=0.0):
    generator = np.random.default_rng(0)
    values = generator.normal(100, 1, (steps, 2, replicates)).astype(np.float32)
    values[generator.random(values.shape) < gaps] = np.nan
    return values


def test_replicates_of_one_to_five_give_three_give_or_take_1_963():
    summary = recorded(np.tile(np.arange(1.0, 6), (10, 1, 1))).summary()["0"]
    assert summary == pytest.approx({"mean": 3, "low": 3 - 1.963, "high": 3 + 1.963}, abs=5e-4)


def test_one_replicate_has_no_band_and_no_value_is_none():
    assert recorded(np.array([[[2.0], [np.nan]]])).summary() == {
        "0": {"mean": 2, "low": None, "high": None},
        "1": {"mean": None, "low": None, "high": None},
    }


def test_the_last_tenth_is_rounded_up():
    assert recorded(np.arange(1.0, 12).reshape(11, 1, 1)).summary()["0"]["mean"] == 10.5


@given(st.integers(ROWS + 1, 700), st.integers(1, 90))
def test_merged_windows_are_the_means_of_their_steps_whatever_the_chunks(steps, chunk):
    values = noise(steps, gaps=0.1)
    recording = recorded(values, chunk=chunk, rows=ROWS, aim=steps)
    window, ends = recording.window, recording.row_steps()
    assert window > 1
    assert window & (window - 1) == 0
    wanted = [
        np.ma.masked_invalid(values[(end - 1) // window * window : end]).mean(axis=0).filled(np.nan) for end in ends
    ]
    np.testing.assert_allclose(recording.values(), wanted, rtol=1e-6)
    np.testing.assert_array_equal(recording.values(), recorded(values, rows=ROWS).values())
    assert recording.summary()["1"] == pytest.approx(recorded(values).summary()["1"], rel=1e-6)


def test_the_band_stays_step_by_step_after_replicates_have_merged():
    values = noise(1000, replicates=7)
    recording = recorded(values, rows=ROWS)
    band = recording.band(1)
    low, _ = stats.t.interval(0.95, 6, values.mean(axis=2), stats.sem(values, axis=2))
    assert (recording.window, recording.finest()) == (128, 1)
    np.testing.assert_allclose(band.low, low, rtol=1e-6)


def test_memory_stops_growing():
    def size(steps):
        return sum(array.nbytes for array in recorded(noise(steps, replicates=1), rows=ROWS).arrays().values())

    assert size(2**16) == size(2**10)


@pytest.mark.parametrize("rows", [ROWS, 10_000])
def test_an_outline_kept_up_to_date_equals_a_fresh_one(rows, monkeypatch):
    monkeypatch.setattr(outline, "POINTS", 32)
    kept = {}

    def watch(recording):
        band = kept.setdefault("outline", Outline(recording)).band()
        fresh = Outline(recording).band()
        assert len(band.steps) <= 32
        np.testing.assert_array_equal(band.steps, fresh.steps)
        np.testing.assert_allclose([band.mean, band.high], [fresh.mean, fresh.high], rtol=1e-6)

    recorded(noise(900), chunk=37, rows=rows, watch=watch)


def test_a_window_with_two_episodes_counts_twice():
    values = np.array([[[-100.0, -20]], [[np.nan, -30]]], np.float32)
    assert recorded(values).band(2).mean[0, 0] == pytest.approx(-50)


@pytest.mark.parametrize("workers", [1, 3])
def test_a_wide_recording_is_the_same_in_pieces_slabs_and_threads(workers):
    values = noise(203, replicates=9000, gaps=0.1)
    recording = Recording(["0", "1"], 9000, ROWS * values[0].nbytes)
    recording.reserve(len(values), workers)
    while len(block := values[recording.steps :][: len(recording.space())]):
        recording.space()[: len(block)] = block
        recording.keep(len(block), machine_code, workers)
    stepwise = recorded(values, chunk=1, rows=ROWS).arrays()
    assert all(np.array_equal(array, stepwise[name], equal_nan=True) for name, array in recording.arrays().items())
    window = recording.window
    means = [np.nanmean(values[first : first + window], axis=0) for first in range(0, len(values), window)]
    assert np.allclose(recording.values(), means, atol=1e-3, equal_nan=True)
    assert np.allclose(recording.band(1).mean, np.nanmean(values, axis=2, dtype=float), atol=1e-3)


@pytest.mark.parametrize("gaps", [0, 0.3])
@pytest.mark.parametrize("window", [1, 4, 64])
def test_bands_by_machine_code_are_those_by_numpy(window, gaps):
    recording = recorded(noise(203, replicates=7, gaps=gaps))
    plain = recording.band(window, 1)
    recording.compiled = True
    quick = recording.band(window, 1)
    for name in "steps", "mean", "low", "high":
        np.testing.assert_allclose(getattr(quick, name), getattr(plain, name), rtol=1e-6)


@pytest.mark.parametrize("rows", [10_000, ROWS])
def test_echoes_read_as_if_they_had_been_recorded(rows):
    one, other = noise(300, gaps=0.1).transpose(1, 0, 2)
    whole = recorded(np.stack([one, 1 - other, other, one], axis=1), rows=rows, aim=300)
    echoes = {"1": Echo(of="2", opposite=True), "3": Echo(of="0")}
    short = Recording(whole.names, 3, rows * 2 * 3 * 4, echoes)
    short.aim(300)
    while len(block := np.stack([one, other], axis=1)[short.steps :][: len(short.space())]):
        short.space()[: len(block)] = block
        short.keep(len(block), machine_code)
    assert sum(array.nbytes for array in short.arrays().values()) * 2 == sum(
        array.nbytes for array in whole.arrays().values()
    )
    for read in (
        Recording.values,
        lambda recording: recording.series("1", 2, 9),
        lambda recording: recording.counts("1"),
        lambda recording: recording.mean_between(17, 240),
        lambda recording: recording.band(recording.finest()).high,
        lambda recording: recording.band(32).low,
        lambda recording: list(recording.summary()["1"].values()),
    ):
        np.testing.assert_allclose(read(short), read(whole), rtol=1e-5)


def test_what_a_game_declares_as_echoes_is_what_it_writes():
    run = played(experiment("matrix-game", {"type": "roth-erev", "seats": 2}, replicates=9), 5)
    assert set(run.recording.echoes) == {"reward.0", "share.0.1", "share.1.1"}
    written = np.concatenate([batch.store.sheet.cells for batch in run._batches], axis=1)
    assert np.array_equal(run.recording.values()[-1], written)


def test_a_run_that_outgrows_its_plan_keeps_every_step():
    setup = experiment("matrix-game", {"type": "roth-erev", "seats": 2}, replicates=3)
    run = played(setup, 4)
    run.advance_to(6)
    short = played(setup, 4)
    short.advance(5)
    whole = played(setup, 9).recording.values()
    assert np.array_equal(run.recording.values(), whole[:6])
    assert np.array_equal(short.recording.values(), whole)
