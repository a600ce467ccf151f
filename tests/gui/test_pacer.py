"""The pace, on a clock that the test turns."""

from types import SimpleNamespace

import pytest

from tests.support import experiment
from workbench.engine.run import Run
from workbench.gui.state import pacer as pacer_module
from workbench.gui.state.pacer import Pacer

NET = experiment({"type": "xor", "points": 8}, {"type": "backprop", "batch_size": 2})


@pytest.fixture
def after(monkeypatch):
    """Gives the parts that each of two runs has done, some seconds after Run was pressed."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(pacer_module, "time", SimpleNamespace(perf_counter=lambda: clock.now))

    def play(seconds, pace, end=1000, gradual=False):
        pacer = Pacer()
        pacer.runs, pacer.pace = [Run(NET.changed({"seed": seed}), compiled=False) for seed in (0, 1)], pace
        for run in pacer.runs:
            run.gradual = gradual
        pacer.run_until(end)
        for _ in range(int(seconds * 64)):
            clock.now += 1 / 64
            while not pacer.advance(pacer.runs[0]) and pacer.end:
                pass
        return [run.done / run.parts for run in pacer.runs]

    return play


def test_the_first_step_comes_at_once_and_the_rest_at_the_pace(after):
    assert after(0.1, pace=1) == [1, 1]
    assert after(2.5, pace=1) == [3, 3]
    assert after(1, pace=16) == [17, 17]


def test_flat_out_stops_at_the_end(after):
    assert after(0.1, pace=0, end=40) == [40, 40]


def test_parts_worth_watching_are_spread_over_the_step(after):
    assert after(1.5, pace=1, gradual=True) == [1.5, 1.5]
