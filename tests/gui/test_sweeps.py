import shutil
import threading

import numpy as np
import platformdirs
import psutil
import pytest
from PySide6.QtCore import QLocale, QPointF, Qt
from PySide6.QtWidgets import QMessageBox

import workbench
from tests.gui.conftest import PATIENCE
from tests.sweeps.conftest import here  # noqa: F401
from workbench.engine.sweeping import runner
from workbench.files import gallery
from workbench.files.sweeps import sweep_recovery
from workbench.gui.parts import theme
from workbench.gui.sweep.axis_editor import LIST

DEMO, RECENCY, NOISE = "roth-erev-ochs", "learners.0.recency", "learners.0.experimentation"
in_this_process = pytest.mark.usefixtures("here")


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_state_path", lambda name: tmp_path / "state")
    return tmp_path / "state"


@pytest.fixture
def dialog(window, show):
    show(gallery.demo(DEMO).changed({"replicates": 4}))
    window.sweeps.new.trigger()
    return window.sweeps.dialog


@pytest.fixture
def drawn(qtbot, window):
    """Waits until the sweep on show has stopped, and its plot is up to date."""

    def wait():
        qtbot.waitUntil(lambda: window.pages.currentWidget() in window.sweeps.sheets)
        sheet = window.pages.currentWidget()
        qtbot.waitUntil(lambda: not sheet.job and sheet.up_to_date, timeout=PATIENCE)
        return sheet

    return wait


def vary(editor, path, listed):
    editor.parameter.setCurrentIndex([option.path for option in editor._options].index(path))
    editor.spacing.setCurrentText(LIST)
    editor.listed.setText(listed)


def run(qtbot, dialog):
    qtbot.waitUntil(dialog.run.isEnabled, timeout=PATIENCE)
    verdict = dialog.verdict.text()
    qtbot.keyClick(dialog, Qt.Key.Key_Return)
    return verdict


@in_this_process
def test_a_curve_is_drawn_and_a_click_on_a_point_opens_that_run(qtbot, window, dialog, drawn, settle):
    QLocale.setDefault(QLocale("de"))
    vary(dialog.editors[0], RECENCY, "0,1; 0,5; 1,5")
    qtbot.waitUntil(lambda: "Recency φ: must be from 0 to 1, not 1.5" in dialog.verdict.text())
    assert not dialog.run.isEnabled()
    dialog.editors[0].listed.setText("0,1; 0,5; 0,9")
    assert run(qtbot, dialog).startswith("3 runs, estimated time")
    sheet = drawn()
    card = sheet.card
    spot = card.plot.mapFromScene(card.box.mapViewToScene(QPointF(*card.shown.points[0, 1])))
    assert card.plot.grab().toImage().pixelColor(spot) == theme.colour(0)
    qtbot.mouseClick(card.plot.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    bench = settle()
    assert bench.settings.value(RECENCY) == 0.5 and window.tabs.count() == 4
    assert bench.page.run().digest() == sheet.sweep.results.outcome(1)[1]


@in_this_process
def test_a_project_opens_to_its_heat_map_which_the_keyboard_explores(qtbot, window, drawn, messages, tmp_path):
    varied = {RECENCY: [0, 0.5], NOISE: "0..0.3:4", "seed": [0, 1]}
    found = workbench.sweep(DEMO, varied, replicates=2, out=tmp_path / "a.lwb")
    window.files.open(tmp_path / "a.lwb")
    sheet = drawn()
    assert sheet.card.shown.heat and not window.document.unsaved and sheet.button.isHidden()
    sheet.look.sliders[2].setValue(1)
    np.testing.assert_array_equal(drawn().card.shown.mean, found.mean["share.0.0"][:, :, 1].T)
    for key in Qt.Key.Key_Right, Qt.Key.Key_Right, Qt.Key.Key_Up:
        qtbot.keyClick(sheet.card, key)

    window.files.save()
    window.files.open(tmp_path / "a.lwb")
    sheet = drawn()
    assert sheet.sweep.look.place == [1, 1, 1] and window.tabs.count() == 3
    window.files.ask_for_name = lambda title, ending, suffix: tmp_path / f"a.{ending}"
    sheet.table.click()
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 17
    qtbot.keyClick(sheet.card, Qt.Key.Key_Return)
    settings = window.workspace.bench.settings
    assert (settings.value(RECENCY), settings.value(NOISE), settings.seed) == (0.5, 0.1, 1)

    messages.answer = QMessageBox.StandardButton.Yes
    window.tabs.tabCloseRequested.emit(3)
    assert not window.document.sweeps and window.tabs.count() == 3


@in_this_process
def test_a_sweep_is_cancelled_recovered_and_resumed(qtbot, window, dialog, drawn, monkeypatch, state, tmp_path):
    going, real = threading.Event(), runner.run_points

    def run_points(grid, numbers, cores):
        if numbers == [6]:
            going.wait(60)
        return [(1, None, None, "<b>It diverged.")] if numbers == [1] else real(grid, numbers, cores)

    monkeypatch.setattr(runner, "run_points", run_points)
    monkeypatch.setattr(runner, "MOST_IN_TASK", 1)
    dialog.where.places.setCurrentIndex(dialog.where.places.findData(1))
    run(qtbot, dialog)
    sheet = window.sweeps.sheets[0]
    qtbot.waitUntil(lambda: sheet.status.text().startswith("6 of 11 runs done, 1 failed; about"))
    qtbot.waitUntil(lambda: np.isfinite(sheet.card.shown.mean).sum() == 5)
    shutil.copytree(state, tmp_path / "as a kill leaves it")
    sheet.button.click()
    going.set()
    assert drawn().button.text() == "Resume" and sheet.sweep.results.done < 11 and not sweep_recovery.copies()
    assert sheet.failures.isVisible() and sheet.failures.item(0).text() == "Recency φ = 0.1: <b>It diverged."

    shutil.copytree(tmp_path / "as a kill leaves it", state, dirs_exist_ok=True)
    window.sweeps.recover.trigger()
    recovered = drawn()
    assert recovered is not sheet and recovered.sweep.results.done == 6
    for each in recovered, sheet:
        window.show_sheet(each)
        each.button.click()
        assert drawn().status.text() == "11 of 11 runs done, 1 failed"
    assert list(recovered.sweep.results.outcomes()) == list(sheet.sweep.results.outcomes())


def test_six_million_runs_begin_at_once_and_end_with_the_window(qtbot, window, dialog):
    dialog.add_axis()
    for editor, count in zip(dialog.editors, ("2000", "3000"), strict=True):
        editor.count.setText(count)
    before = set(psutil.Process().children())
    assert run(qtbot, dialog).startswith("6,000,000 runs, estimated time")
    card = window.sweeps.sheets[0].card
    qtbot.waitUntil(lambda: bool(card.shown and np.isfinite(card.shown.mean).any()), timeout=PATIENCE)
    workers = {each for each in set(psutil.Process().children()) - before if "sweeping" in " ".join(each.cmdline())}
    assert workers and window.close()
    qtbot.waitUntil(lambda: not any(each.is_running() for each in workers))
