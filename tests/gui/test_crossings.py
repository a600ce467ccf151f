"""Where two features meet."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

from tests.fitting.subjects import pair
from workbench.files import gallery
from workbench.files.experiment_file import write_experiment


def test_a_new_theme_leaves_the_gallery_on_show_beside_a_fits_tab(window):
    window.fitting.set_up(window.document.add(pair()))
    window.show_gallery()
    window.menus.themes["dark"].trigger()
    assert window.pages.currentWidget() is window.gallery
    window.menus.themes["light"].trigger()


def test_a_slides_view_has_no_menu_and_a_file_from_the_desktop_ends_the_show(window, show, settle, tmp_path):
    show(pair(), 5)
    window.presenter.present()
    board, at = window.presenter.show.exhibit.board, QPoint(20, 20)
    QApplication.sendEvent(board, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, board.mapToGlobal(at)))
    assert not QApplication.activePopupWidget()
    write_experiment(pair().model_copy(update={"title": "Sent"}), tmp_path / "sent.toml")
    window.files.open(tmp_path / "sent.toml")
    assert window.isVisible() and not window.presenter.show
    assert (settle().experiment.title, settle().step) == ("Sent", 0)


def test_the_rules_box_reaches_the_slide(window, show):
    show(pair(), 5)
    window.presenter.add_from_screen()
    window.presenter.edit()
    window.presenter.editor.rule.click()
    assert window.document.slides[0].script.rule


def test_quitting_ends_the_show(window, show):
    show(pair(), 5)
    window.presenter.present()
    stage = window.presenter.show.stage
    assert window.close() and not stage.isVisible() and not window.isVisible()


def test_the_engine_never_sees_half_of_an_undo(window, show, settle, monkeypatch):
    """It may work between any two commands, and here it does."""
    engine, send = window.engine, window.engine.send
    bench = show(gallery.demo("xor").changed({"replicates": 1}))
    bench.choose_variant(1)
    bench.replace(pair(), "Another", 0)
    settle()

    def send_and_publish(command):
        result = send(command)
        send(engine._publish).result()
        return result

    monkeypatch.setattr(engine, "send", send_and_publish)
    bench.undo.undo()
    assert settle().active == 1
