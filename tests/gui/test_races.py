"""What ends on another thread while the window is in the middle of something."""

from workbench.engine.sweeping.planning import make_grid
from workbench.engine.sweeping.sweep import Sweep
from workbench.files import gallery
from workbench.files.project_file import Parcel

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
