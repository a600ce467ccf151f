"""A table's way through the window: dropped, previewed, learned from, saved and exported."""

import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QInputDialog, QLabel

from tests.support import experiment
from workbench.gui.filing.table_preview import ENCODING, TYPE

TEXT = "<b>age</b>,town,repaid,score\n" + "".join(
    f"{20 + k},{'abcd'[k % 4]},{'=yes' if k > 9 else '<i>no</i>'},{k / 4}\n" for k in range(20)
)


@pytest.fixture
def preview(window, qtbot, tmp_path):
    """Drops a file on the window, or with no text waits for a preview that is on its way."""

    def drop(text=None):
        if text is not None:
            (tmp_path / "loans.csv").write_text(text)
            data = QMimeData()
            data.setUrls([QUrl.fromLocalFile(tmp_path / "loans.csv")])
            left, plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
            window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, left, plain))
        qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None, timeout=60_000)
        return QApplication.activeModalWidget()

    yield drop
    if left_open := QApplication.activeModalWidget():
        left_open.reject()


def pick(box, value):
    assert box.isEnabled() and box.findData(value) >= 0
    box.setCurrentIndex(box.findData(value))
    box.activated.emit(box.currentIndex())


def test_from_a_drop_to_predictions(window, preview, settle, tmp_path, monkeypatch, messages):
    dialog = preview(TEXT)
    assert [dialog.box(k, TYPE).currentText() for k in range(4)] == ["number", "category", "category", "number"]
    assert [dialog.box(k, ENCODING).currentText() for k in range(4)] == ["scaled", "units", "units", "target"]
    pick(dialog.settings["target"], "repaid")
    pick(dialog.box(3, TYPE), "ignored")
    pick(dialog.box(0, ENCODING), "banded")
    pick(dialog.settings["split"], "group")
    assert not dialog.use.isEnabled()
    pick(dialog.settings["split_by"], "town")
    assert (dialog.summary.text(), dialog.grid.item(0, 3).text()) == ("15 rows train and 5 test.", "4")
    dialog.use.click()

    bench = window.document.bench
    assert bench.settings.make_environment().data().inputs.shape == (20, 4)
    bench.relabel(pace=0.0, steps=5)
    bench.run()
    assert settle().step == 5
    monkeypatch.setattr(window.files, "ask_for_name", lambda *_: tmp_path / "out.csv")
    window.files.export_predictions()
    assert len((tmp_path / "out.csv").read_text().splitlines()) == 21

    window.document.save(tmp_path / "p.lwb")
    (tmp_path / "loans.csv").unlink()
    window.files.open(tmp_path / "p.lwb")
    assert settle().step == 5
    window.menus.preview.trigger()
    assert preview().settings["split_by"].currentText() == "town"
    assert not messages


def test_a_doubt_must_be_settled(window, preview):
    dialog = preview(TEXT.replace("23,", "old,"))
    assert "row 5, column 1 ('<b>age</b>'): 'old' is not a number" in dialog.problem.text()
    assert not dialog.use.isEnabled()
    pick(dialog.box(0, TYPE), "number")
    assert dialog.use.isEnabled()
    assert [dialog.grid.item(0, k).text() for k in (4, 6)] == ["1", "1 unreadable, so missing"]
    dialog.reject()
    assert window.document.bench is None


def test_names_are_no_markup(window, preview):
    dialog = preview(TEXT)
    pick(dialog.settings["target"], "<b>age</b>")
    assert "&lt;b&gt;age" in dialog.grid.item(0, 0).toolTip()
    dialog.use.click()
    window.workspace.finish()
    shown = [each for each in window.findChildren(QLabel) if "<b>" in each.text()]
    assert shown
    assert {each.textFormat() for each in shown} == {Qt.TextFormat.PlainText}


def test_the_header_can_be_overruled(preview):
    dialog = preview("1,2\n3,4.5\n5,6.5\n7,8.5\n")
    pick(dialog.settings["target"], "Column 1")
    pick(dialog.settings["header"], "first-row")
    assert (dialog.settings["target"].currentText(), dialog.summary.text()) == ("2", "2 rows train and 1 test.")


def test_the_sidebar_opens_the_preview_again_and_undo_takes_a_change_back(window, preview):
    preview(TEXT).use.click()
    bench, editors = window.document.bench, window.workspace.sidebar.editors
    editors["environment.file"].panel.preview.click()
    preview().use.click()
    assert bench.undo.count() == 0
    editors["environment.file"].panel.preview.click()
    pick(preview().settings["target"], "town")
    preview().use.click()
    assert editors["environment.file"].panel.name.text() == "loans.csv: predict town"
    bench.undo.undo()
    assert editors["environment.file"].panel.name.text() == "loans.csv: predict score"
    pick(editors["environment.encoding"].box, "binary")
    assert set(bench.settings.make_environment().data().inputs.flat) == {0, 1}


def test_another_file_keeps_the_learner(window, preview, tmp_path, monkeypatch):
    bench = window.document.add(experiment({"type": "table", "target": "home"}, {"type": "backprop", "hidden": [3]}))
    window.show_bench()
    book = openpyxl.Workbook()
    for sheet, names in (book.active, "abc"), (book.create_sheet("Small"), "xy"):
        for row in [list(names), *([k + 0.5] * len(names) for k in range(4))]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    monkeypatch.setattr(window.files, "ask_for_file", lambda *_: tmp_path / "book.xlsx")
    monkeypatch.setattr(QInputDialog, "getItem", lambda *_: ("Small", True))
    window.workspace.sidebar.editors["environment.file"].panel.choose.click()
    preview().use.click()
    assert bench.settings.make_environment().data().output_names == ("y",)
    assert bench.settings.value("learners.0.hidden") == [3]


def test_a_bad_file_gets_one_message(window, messages, tmp_path):
    (tmp_path / "bad.csv").write_text("a,b,c\n1,2,3\n4,5\n6,7,8\n")
    window.files.open(tmp_path / "bad.csv")
    assert len(messages) == 1
    assert "bad.csv: row 3, column 3" in messages[0]
    assert window.document.bench is None
