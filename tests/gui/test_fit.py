import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from tests.fitting.subjects import pair, simulated
from tests.gui.conftest import PATIENCE
from workbench.gui.parts import theme


@pytest.fixture
def sheet(qtbot, window, tmp_path, monkeypatch):
    """A fit's tab, with a table whose rounds are under a header that cannot be guessed."""
    (path := tmp_path / "people.csv").write_text(simulated(pair(recency=0.4), 20, 30).replace("round", "when"))
    monkeypatch.setattr(window.files, "ask_for_file", lambda *_: path)
    window.document.add(pair())
    window.show_bench()
    window.fitting.new.trigger()
    window.fitting.sheets[0].data.choose.click()
    qtbot.waitUntil(lambda: bool(window.fitting.sheets[0].data.fields), timeout=PATIENCE)
    return window.fitting.sheets[0]


def map_rounds(qtbot, sheet):
    sheet.data.fields["round"].setCurrentText("when")
    qtbot.waitUntil(sheet.go.isEnabled)


def test_from_a_table_to_a_saved_fit(qtbot, window, sheet, messages, tmp_path, monkeypatch):
    assert "no column is taken for round" in sheet.banner.text.text()
    assert not sheet.go.isEnabled()
    map_rounds(qtbot, sheet)
    assert sheet.data.about.text() == "1,200 choices by 40 subjects in 20 pairs"
    for path, box in sheet.models.free.items():
        box.setChecked(path == "learners.0.recency")
    sheet.go.click()
    qtbot.waitUntil(lambda: not sheet.job.running, timeout=PATIENCE)
    estimate = sheet.fit.findings.parameters["learners.0.recency"]
    assert abs(estimate.value - 0.4) < estimate.high - estimate.low < 0.4
    assert sheet.results.tables[1].text.rows[0][0] == "1. Roth-Erev, fitted"
    picture = sheet.results.plots[0].plot.grab().toImage()
    column = {picture.pixelColor(picture.width() // 2, y).name() for y in range(picture.height())}
    assert theme.colour(0).name() in column

    monkeypatch.setattr(window.files, "ask_for_name", lambda *_: tmp_path / "fit.csv")
    sheet.to_table.click()
    assert str(estimate.low) in (tmp_path / "fit.csv").read_text()

    window.document.save(tmp_path / "fit.lwb")
    window.files.open(tmp_path / "fit.lwb")
    [reopened] = window.fitting.sheets
    assert reopened is not sheet
    assert (reopened.fit, reopened.job.running) == (sheet.fit, False)
    reopened.apply.click()
    assert len(window.document.benches) == 1
    assert window.workspace.bench.settings.value("learners.0.recency") == pytest.approx(estimate.value, rel=1e-3)

    messages.answer = QMessageBox.StandardButton.Yes
    reopened.close()
    assert (window.document.fits, window.sheets) == ([], [])


def test_codes_can_be_typed(qtbot, sheet):
    map_rounds(qtbot, sheet)
    edit = sheet.data.codes["action.0"]
    assert edit.text() == "0, 1"
    edit.selectAll()
    qtbot.keyClicks(edit, "u, d")
    qtbot.keyClick(edit, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: "the codes are u, d" in sheet.banner.text.text())
    assert not sheet.go.isEnabled()


def test_the_demo_begins_its_fit_and_cancel_is_final(window):
    window.open_demo("fit-selten-chmura")
    [sheet] = window.fitting.sheets
    assert window.pages.currentWidget() is sheet
    assert (sheet.job.running, sheet.go.text()) == (True, "Cancel")
    sheet.go.click()
    assert (sheet.job.running, sheet.go.text(), sheet.fit, window.document.fits) == (False, "Fit", None, [])


def test_an_experiment_without_choices_is_refused(window, messages):
    window.open_demo("onemax")
    window.fitting.new.trigger()
    assert "a fit needs a game or a task with choices" in messages[0]
    assert not window.sheets
