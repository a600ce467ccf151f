"""Unexpected errors, in the real window."""

import threading
from pathlib import Path

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from tests.gui.conftest import PATIENCE
from tests.gui.test_autosave import press
from tests.gui.test_running import OCHS
from tests.support import played
from workbench.engine.run import Run
from workbench.files.projects.project_file import read_project
from workbench.gui.rescue.mishaps import anonymous
from workbench.gui.sweep.jobs import Job

pytestmark = pytest.mark.qt_no_exception_capture


def fail(*anything):
    raise KeyError(str(Path.home() / "marks.csv"))


def in_the_engine(window, monkeypatch):
    """Once, after a batch has played and before that is recorded."""
    play = Run._play_batches

    def play_and_fail(*given):
        play(*given)
        monkeypatch.setattr(Run, "_play_batches", play)
        fail()

    monkeypatch.setattr(Run, "_play_batches", play_and_fail)


def in_a_slot(window, monkeypatch):
    timer = QTimer(window.workspace, interval=1)
    timer.timeout.connect(fail)
    timer.start()


def in_painting(window, monkeypatch):
    widget = type("Broken", (QWidget,), {"paintEvent": fail})(window.workspace)
    widget.show()
    window.workspace.drawn.connect(lambda snapshot: widget.update())


def in_a_thread(window, monkeypatch):
    threading.Thread(target=fail).start()


def in_a_job(window, monkeypatch):
    Job(window, fail)


@pytest.mark.parametrize("go_wrong", [in_the_engine, in_a_slot, in_painting, in_a_thread, in_a_job])
def test_the_run_pauses_the_project_saves_and_a_report_is_offered(
    qtbot, window, show, settle, messages, monkeypatch, tmp_path, go_wrong
):
    bench, offer = show(OCHS, 20), window.mishaps.offer
    bench.run()
    go_wrong(window, monkeypatch)
    qtbot.waitUntil(offer.isVisible, timeout=PATIENCE)
    assert not settle().running and not messages
    assert str(Path.home()) not in offer.text.text()

    press(offer, "Copy the report")
    report = QGuiApplication.clipboard().text()
    assert report.count("KeyError: '~") == 1 and "roth-erev" in report and "in fail" in report
    assert str(Path.home()) not in report and str(Path(__file__).parent) not in report

    assert window.document.save(tmp_path / "saved.lwb") == []
    run = read_project(tmp_path / "saved.lwb").page.run()
    assert run.step >= 20 and run.digest() == played(OCHS, run.step, compiled=True).digest()
    offer.dismiss.click()
    qtbot.wait(20)
    assert not offer.isVisible()


def test_a_run_that_cannot_be_copied_does_not_stop_the_save(window, show, messages, monkeypatch, tmp_path):
    show(OCHS, 20)
    window.notes.setPlainText("Week 3")
    window.document.path = tmp_path / "saved.lwb"
    with monkeypatch.context() as broken:
        broken.setattr(Run, "state", fail)
        assert window.files.save()
    assert "settings, edits and curves are saved" in messages[-1]
    project = read_project(window.document.path)
    assert (project.notes, project.page.run().step, project.page.kept[0].experiment.steps) == ("Week 3", 0, 20)


def test_the_home_folder_is_hidden_however_it_is_spelled(monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: Path("/Users/Ann"))
    assert anonymous(r"/users/ann/a \\Users\\Ann\\b /Users/Anna") == r"~/a ~\\b /Users/Anna"
