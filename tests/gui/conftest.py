import pytest
from PySide6.QtCore import QLocale, QSettings
from PySide6.QtWidgets import QApplication, QMessageBox

from workbench.gui.parts import widgets
from workbench.gui.window import MainWindow

PATIENCE = 180_000
"""Milliseconds. A first run may have to be compiled, on a busy machine."""


class Messages(list):
    """The texts of the message boxes that came up. Each is answered with `answer`."""

    answer = QMessageBox.StandardButton.Discard


@pytest.fixture
def messages(monkeypatch):
    seen = Messages()

    def ask(parent, title, text, buttons):
        seen.append(text)
        return seen.answer

    monkeypatch.setattr(widgets, "ask", ask)
    return seen


@pytest.fixture
def window(qtbot, qapp, messages, tmp_path):
    """The real window, with settings of its own. Closing it must end its thread."""
    qapp.setOrganizationName("learning-workbench-tests")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    QLocale.setDefault(QLocale.c())
    window = MainWindow()
    window.resize(1280, 720)
    window.show()
    yield window
    messages.answer = QMessageBox.StandardButton.Discard
    assert window.close()
    assert window.engine.isFinished()
    window.deleteLater()


@pytest.fixture
def settle(qtbot, window):
    """Waits until the engine has paused, and the window shows where."""

    def wait():
        def at_rest():
            snapshot = window.workspace.board.snapshot
            fresh = snapshot and snapshot.commands == window.engine.sent
            return bool(fresh and not snapshot.running and snapshot.runs[snapshot.active].state)

        qtbot.waitUntil(at_rest, timeout=PATIENCE)
        window.workspace.finish()
        QApplication.processEvents()
        return window.workspace.bench

    return wait


@pytest.fixture
def show(window, settle):
    """Puts an experiment on the bench and runs it flat out for some steps."""

    def run(experiment, steps=0):
        bench = window.document.add(experiment.changed({"pace": 0, **({"steps": steps} if steps else {})}))
        window.show_bench()
        if steps:
            bench.run()
        return settle()

    return run
