"""Saving, opening, and never losing work, in the real window."""

import json
import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMessageBox

from tests.gui.conftest import PATIENCE
from tests.gui.test_running import OCHS, digest, pixels_of
from tests.support import played
from workbench.engine.run import Run
from workbench.files import gallery
from workbench.files.projects.project_file import read_project

Button = QMessageBox.StandardButton


@pytest.fixture
def path(window, tmp_path, monkeypatch):
    """Where the save dialog says to save."""
    chosen = tmp_path / "week 3 é.lwb"
    monkeypatch.setattr(window.files, "ask_for_name", lambda title, ending: chosen.with_suffix(f".{ending}"))
    return chosen


def test_a_saved_run_goes_on_in_another_process(window, show, path):
    show(OCHS, 500)
    assert window.isWindowModified()
    window.menus.save.trigger()
    assert not window.isWindowModified()
    command = [sys.executable, "-m", "workbench", "run", path, "--steps", "500", "--json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (report["steps"], report["digest"]) == (1000, played(OCHS, 1000, compiled=True).digest())


def test_a_project_opens_whole_on_its_plots_without_running(window, show, settle, path, monkeypatch):
    show(gallery.demo("onemax"), 7)
    show(OCHS, 40).change({"learners.0.recency": 0.5}, "Recency")
    window.workspace.board.toggle("Payoff")
    window.notes.setPlainText("<b>Week 3</b>")
    window.files.save()
    window.files.new_project()
    assert window.workspace is None
    assert window.notes.toPlainText() == ""

    monkeypatch.setattr(Run, "advance", None)
    window.files.fill_recent_menu(window.menus.recent)
    window.menus.recent.actions()[0].trigger()
    bench = settle()
    assert (bench.step, bench.settings.value("learners.0.recency"), window.tabs.count()) == (40, 0.5, 3)
    assert pixels_of(window.workspace.board.cards["Choices"].plot, 0) > 100
    assert "Payoff" in window.workspace.board.titles()
    assert window.notes.toPlainText() == "<b>Week 3</b>"
    window.tabs.setCurrentIndex(1)
    assert settle().step == 7
    assert not window.isWindowModified()


@pytest.mark.parametrize("leave", ["close", "new_project", "close_tab", "open"])
def test_unsaved_work_is_never_dropped_without_a_question(window, show, messages, path, leave):
    show(OCHS, 3)
    window.files.save()
    other = path.rename(path.with_name("other.lwb"))
    bench = window.document.bench
    bench.change({"learners.0.recency": 0.5}, "Recency")
    ways = {
        "close": window.close,
        "new_project": window.files.new_project,
        "close_tab": lambda: window.close_bench(0),
        "open": lambda: window.files.open(other),
    }
    messages.answer = Button.Cancel
    ways[leave]()
    assert len(messages) == 1
    assert window.isVisible()
    assert window.document.bench is bench
    messages.answer = Button.Save
    ways[leave]()
    assert read_project(path).page.run().current.value("learners.0.recency") == 0.5


def test_a_failed_save_keeps_the_window_open(window, show, messages, path):
    show(OCHS, 3)
    path.mkdir()
    messages.answer = Button.Save
    assert not window.close()
    assert path.name in messages[-1]
    assert window.isWindowModified()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.lwb", b"PK\x03\x04 and no more", "damaged"),
        ("letter.lwb", b"Dear all,", "not a Learning Workbench project"),
        ("typo.toml", b'[environment]\ntype = "onemux"\n[[learners]]\ntype = "ga"', "did you mean 'onemax'"),
        ("photo.png", b"\x89PNG", "neither a project"),
    ],
)
def test_a_bad_file_gets_one_message_and_the_open_work_stays(window, show, messages, tmp_path, name, content, cause):
    bench = show(OCHS, 3)
    before = digest(window)
    (tmp_path / name).write_bytes(content)
    window.files.open(tmp_path / name)
    (message,) = messages
    assert name in message
    assert cause in message
    assert window.document.benches == [bench]
    assert digest(window) == before


def test_an_exported_experiment_is_dropped_on_the_window_and_replays_its_edit(qtbot, window, show, settle, path):
    bench = show(OCHS, 10)
    bench.change({"learners.0.recency": 0.5}, "Recency")
    bench.relabel(steps=20)
    bench.run()
    settle()
    before = digest(window)
    window.files.export("toml")
    window.files.export("csv")
    assert len(path.with_suffix(".csv").read_text().splitlines()) == 1 + 20 * OCHS.replicates

    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path.with_suffix(".toml"))])
    window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    )
    qtbot.waitUntil(lambda: window.workspace.bench is not bench, timeout=PATIENCE)
    window.menus.run.trigger()
    assert settle().step == 20
    assert digest(window) == before
    assert window.workspace.sidebar.editors["learners.0.recency"].box.text() == "0.5"
