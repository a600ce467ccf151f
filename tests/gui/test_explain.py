"""The explanation panel, through the real window and compiled code."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from tests.gui.conftest import PATIENCE
from tests.support import played
from tests.test_explanations import check_account
from workbench.core.models import Learner
from workbench.core.showing.explaining import Equation, Family
from workbench.engine.showing.working import figure
from workbench.files import gallery
from workbench.learners.reinforcement.roth_erev import RothErev

OCHS = gallery.demo("roth-erev-ochs").changed({"replicates": 3})


@pytest.fixture
def read(qtbot, window, settle):
    """Opens the panel, and waits until its heading says something. Returns the panel and all of its text."""

    def wait(heading):
        if not window.explaining.action.isChecked():
            window.explaining.action.trigger()
        panel = window.explaining.panel
        settle()
        qtbot.waitUntil(lambda: panel.is_ready and heading in panel.whose.text(), timeout=PATIENCE)
        return panel, panel.sheet.accessibleDescription()

    return wait


def propensities(steps, seat):
    return [figure(q) for q in played(OCHS, steps).state()["learners.0.propensity"][0, :, seat]]


def shows(text, results):
    return all(f"= {{{result}}}" in text for result in results)


def test_opening_stepping_rewinding_and_choosing_a_seat(show, read, window):
    bench = show(OCHS, 12)
    panel, text = read("Row: its last update, as of round 12")
    assert shows(text, propensities(12, 0))
    bench.step_once()
    assert shows(read("round 13")[1], propensities(13, 0))
    panel.seat.setCurrentIndex(1)
    panel.seat.activated.emit(1)
    assert shows(read("Column: its last update")[1], propensities(13, 1))
    bench.rewind(5)
    assert shows(read("round 5")[1], propensities(5, 1))
    run = bench.page.runs[0]
    assert window.engine.send(run.digest).result() == played(OCHS, 13, compiled=True).digest()
    window.explaining.action.trigger()
    assert not panel.isVisible()
    assert window.engine.send(lambda: run.tracer.watch).result() is None


def test_a_fast_run_shows_the_bare_rule_until_it_pauses(show, read, qtbot):
    bench = show(OCHS, 2)
    panel, _ = read("round 2")
    bench.relabel(pace=50.0)
    bench.run()
    qtbot.waitUntil(lambda: "Pause or step" in panel.whose.text(), timeout=PATIENCE)
    assert not any(item.notes for item in panel.sheet.shown.items)
    bench.pause()
    assert shows(read("last update")[1], propensities(bench.step, 0))


def test_the_rule_follows_edits_and_old_numbers_keep_their_values(show, read):
    bench = show(OCHS, 4)
    read("round 4")
    bench.change({"learners.0.recency": 0.37}, "Recency")
    assert "0.37" not in read("before the settings changed")[1]
    bench.change({"learners.0.spread": "nicolaisen"}, "Spread")
    panel, text = read("The rule has changed")
    assert "in proportion to itself" in text
    assert not any(item.notes for item in panel.sheet.shown.items if isinstance(item, Equation))
    bench.step_once()
    assert "0.37" in read("round 5")[1]


def test_a_symbol_and_its_slider_light_each_other(show, read, window, qtbot):
    show(OCHS, 2)
    panel, _ = read("round 2")
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    sheet, editors = panel.sheet, window.workspace.sidebar.editors
    recency, experimentation = editors["learners.0.recency"], editors["learners.0.experimentation"]

    QApplication.sendEvent(recency, QEvent(QEvent.Type.Enter))
    assert sheet.lit == "recency"
    QApplication.sendEvent(recency, QEvent(QEvent.Type.Leave))
    assert not sheet.lit
    experimentation.slider.setFocus()
    assert sheet.lit == "experimentation"

    qtbot.mouseClick(sheet, Qt.MouseButton.LeftButton, pos=dict(sheet.spots)["recency"].center().toPoint())
    assert recency.slider.hasFocus()
    assert panel.links.glow.geometry().contains(recency.geometry())

    sheet.setFocus()
    qtbot.keyClick(sheet, Qt.Key.Key_Right)
    assert panel.links.glow.geometry().contains(experimentation.geometry())
    qtbot.keyClick(sheet, Qt.Key.Key_Return)
    assert experimentation.slider.hasFocus()


@pytest.mark.parametrize(("demo", "drawn"), [("onemax", True), ("xor", False), ("cliff-q-learning", False)])
def test_compiled_rules_fill_their_traces(show, read, window, demo, drawn):
    show(gallery.demo(demo).changed({"replicates": 2}), 3)
    panel, text = read("last update")
    snapshot = window.workspace.board.snapshot
    assert check_account(snapshot.runs[snapshot.active].account)
    assert any(isinstance(item, Family) for item in panel.sheet.shown.items) == drawn
    assert "cannot be read" not in text


def test_a_learner_without_an_explanation_says_so(show, read, monkeypatch):
    monkeypatch.setattr(RothErev, "explain", Learner.explain)
    show(OCHS, 2)
    assert RothErev.summary() in read("Roth-Erev does not explain its rule")[1]
