"""Figures, animations and Gambit files, in the real window."""

import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QContextMenuEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QFileDialog, QProgressDialog, QToolButton

from tests.files.test_figures import texts_of
from tests.files.test_nfg import HEAD, LABELS, LISTED, TABLE
from tests.gui.conftest import PATIENCE
from tests.gui.test_running import OCHS
from workbench.files.nfg import read_nfg
from workbench.gui.views.capture import sheet_on_show


@pytest.fixture
def saving_as(window, tmp_path, monkeypatch):
    """Answers the save dialog."""

    def answer(name):
        monkeypatch.setattr(window.files, "ask_for_name", lambda *_, **__: tmp_path / name)
        return tmp_path / name

    return answer


def entry(menu, text):
    menu.aboutToShow.emit()
    return next(action for action in menu.actions() if action.text().replace("&", "").startswith(text))


def test_the_views_on_show_are_exported_at_the_moment_on_show(window, show, settle, saving_as):
    show(OCHS, 40).rewind(15)
    settle()
    path = saving_as("all.svg")
    entry(window.menus.export, "Figure of the views").trigger()
    assert {OCHS.title, "Round 15", *window.workspace.board.arranged} <= set(texts_of(path.read_bytes()))
    trail = sheet_on_show(window.workspace.board, ["Path of play"]).panels[0].shapes[-3]
    assert len(trail.points) == 15


def test_a_zoomed_view_is_exported_as_it_is_shown(window, show):
    show(OCHS, 40)
    board = window.workspace.board
    board.cards["Choices"].box.setRange(xRange=(10, 20), yRange=(0.25, 0.5), padding=0)
    board.cards["Choices"].box.sigRangeChangedManually.emit([True, True])
    chart = sheet_on_show(board, ["Choices"]).panels[0]
    assert (chart.x, chart.y) == ((10, 20), (0.25, 0.5))


@pytest.mark.parametrize("reason", [QContextMenuEvent.Reason.Mouse, QContextMenuEvent.Reason.Keyboard])
def test_a_views_own_menu_copies_it(qtbot, window, show, reason):
    show(OCHS, 10)
    card = window.workspace.board.cards["Choices"]
    target = card.plot.viewport() if reason == reason.Mouse else card.findChildren(QToolButton)[0]
    middle = target.rect().center()
    QGuiApplication.clipboard().clear()
    QApplication.sendEvent(target, QContextMenuEvent(reason, middle, target.mapToGlobal(middle)))
    assert window.figures.menu.isVisible()
    qtbot.keyClick(window.figures.menu, Qt.Key.Key_C)
    assert QGuiApplication.clipboard().image().size().toTuple() == (1920, 1260)
    QGuiApplication.clipboard().clear()


def test_the_dialogs_kind_of_file_gives_the_ending(window, tmp_path):
    def answer():
        dialog = window.findChild(QFileDialog)
        dialog.selectNameFilter(dialog.nameFilters()[2])
        dialog.filterSelected.emit(dialog.nameFilters()[2])
        dialog.setDirectory(str(tmp_path))
        dialog.focusWidget().setText("week 3.5")
        dialog.accept()

    QTimer.singleShot(0, answer)
    assert window.files.ask_for_name("Export", "png", others=("svg", "pdf")) == tmp_path / "week 3.5.pdf"


def test_an_animation_is_written_and_cancel_keeps_the_old_file(window, show, saving_as, messages):
    show(OCHS)
    path = saving_as("run.gif")
    window.figures.animate()
    assert "nothing to animate" in messages.pop()
    show(OCHS, 2)
    entry(entry(window.menus.export, "Animation of one view").menu(), "Choices").trigger()
    with Image.open(path) as gif:
        assert gif.n_frames == 3
    before = path.read_bytes()
    show(OCHS, 64)
    QTimer.singleShot(0, lambda: cancel_once_shown(window))
    window.figures.animate()
    assert path.read_bytes() == before and not messages
    assert [each.name for each in path.parent.iterdir() if each.is_file()] == ["run.gif"]


def cancel_once_shown(window):
    if shown := [dialog for dialog in window.findChildren(QProgressDialog) if dialog.isVisible()]:
        shown[0].reject()
    else:
        QTimer.singleShot(5, lambda: cancel_once_shown(window))


def test_a_dropped_game_loses_its_middle_row_and_comes_back_edited(qtbot, window, settle, saving_as, monkeypatch):
    source = saving_as("game.nfg")
    source.write_text(HEAD + LABELS + LISTED)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(source)])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    qtbot.waitUntil(lambda: window.workspace is not None, timeout=PATIENCE)
    assert settle().experiment.title == "Haggling"
    table = window.workspace.sidebar.editors["environment.payoffs"].table
    table.grid.setCurrentIndex(table.cells.index(1, 0))
    entry(table.menu, "Remove row").trigger()
    edited = saving_as("edited.nfg")
    entry(window.menus.export, "Game for Gambit").trigger()
    game = read_nfg(edited)
    assert (game.payoffs.tolist(), game.actions[0], game.players) == (TABLE[::2], ["Low", "High"], ["Buyer", "Seller"])

    bench = window.document.add(OCHS)
    window.show_bench()
    monkeypatch.setattr(window.files, "ask_for_file", lambda *_: edited)
    entry(window.menus.file, "Import a game").trigger()
    assert (bench.settings.value("environment.payoffs"), bench.settings.learners) == (TABLE[::2], OCHS.learners)
    bench.undo.undo()
    assert bench.settings.value("environment.payoffs") == OCHS.value("environment.payoffs")
