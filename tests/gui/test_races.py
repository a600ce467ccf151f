"""What ends on another thread while the window is in the middle of something."""

from workbench.engine.sweeping.planning import make_grid
from workbench.engine.sweeping.sweep import Sweep
from workbench.files import gallery
from workbench.files.projects.project_file import Parcel

DEMO = "roth-erev-ochs"


def test_results_that_arrive_during_a_save_are_still_unsaved(window, monkeypatch, tmp_path):
    sweep, write = Sweep.begin(make_grid(gallery.demo(DEMO), {"seed": [1, 2]})), Parcel.write

    def write_then_finish(parcel, file):
        write(parcel, file)
        sweep.results.add([(0, None, None, "It diverged.")])

    window.document.sweeps.append(sweep)
    monkeypatch.setattr(Parcel, "write", write_then_finish)
    window.document.save(tmp_path / "sweep.lwb")
    assert window.document.unsaved


def test_a_new_pace_does_not_carry_a_run_past_its_last_step(window, show, settle):
    bench = show(gallery.demo(DEMO).changed({"replicates": 4}), 10)
    bench.running = True  # As it is until the next frame, when the engine has just paused.
    bench.relabel(pace=5.0)
    assert window.engine.send(lambda: window.engine.pacer.end).result() is None
    assert settle().step == 10
