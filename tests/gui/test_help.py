"""The manual in the window, and what it says of the window."""

import re
from collections import Counter

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextTable
from PySide6.QtWidgets import QApplication

from workbench.core import catalogue
from workbench.core.showing import palette
from workbench.files import gallery
from workbench.gui.help import pages


@pytest.fixture
def reader(window):
    window.help.manual.trigger()
    return window.help.reader


def click_link(qtbot, view, words):
    cursor = view.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    view.setTextCursor(cursor)
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=view.cursorRect(cursor).center())


def top_line(view):
    return view.cursorForPosition(view.viewport().rect().topLeft()).block().text()


def entries(menu, path=()):
    for action in menu.actions():
        text = action.text().replace("&", "").rstrip("…")
        yield (*path, text), action
        if action.menu():
            yield from entries(action.menu(), (*path, text))


def test_links_lead_to_pages_and_headings_and_back(qtbot, reader):
    view = reader.view
    click_link(qtbot, view, "For researchers")
    assert reader.entries.currentItem().text() == "For researchers"
    click_link(qtbot, view, "digests")
    assert (view.page, top_line(view)) == ("command-line.md", "run")
    reader.back.click()
    assert view.toPlainText().startswith("For researchers")
    reader.back.click()
    assert view.page == pages.CONTENTS and not reader.back.isEnabled()
    reader.forward.click()
    assert view.page == "researchers.md"


def test_find_lists_the_sections_of_all_pages_and_marks_the_words(qtbot, reader):
    qtbot.keyClicks(reader.query, "WELCH paired")
    qtbot.keyClick(reader.query, Qt.Key.Key_Return)
    assert reader.view.page == "compare.md"
    assert {mark.cursor.selectedText().lower() for mark in reader.view.extraSelections()} == {"welch", "paired"}
    reader.query.setText("(no [such* thing")
    qtbot.keyClick(reader.query, Qt.Key.Key_Return)
    assert [reader.entries.item(0).text(), reader.entries.count()] == ["NOTHING FOUND", 1]


def test_every_model_has_an_entry_that_names_its_parameters(window):
    for model in (catalogue.learners() | catalogue.guests() | catalogue.environments()).values():
        window.help.open_entry(model())
        shown = window.help.reader.view.toPlainText()
        assert shown.splitlines()[1] == f"{model.id}: {model.title}"
        assert all(name in shown for name in model.parameters())


def test_f1_on_a_slider_opens_its_model(window, show):
    show(gallery.demo("roth-erev-ochs"))
    window.workspace.sidebar.pickers["learners.0"].setFocus()
    window.help.manual.trigger()
    assert "roth-erev: Roth-Erev" in window.help.reader.view.toPlainText()
    window.help.models.aboutToShow.emit()
    window.help.models.actions()[0].trigger()
    assert "matrix-game: Matrix game" in window.help.reader.view.toPlainText()


def test_tables_follow_the_theme(window, reader):
    for name in "dark", "light":
        window.choose_theme(name)
        QApplication.processEvents()
        table = next(each for each in reader.view.document().rootFrame().childFrames() if isinstance(each, QTextTable))
        assert table.cellAt(0, 0).format().background().color().name() == palette.THEMES[name].tint


def test_only_the_manual_is_loaded_and_the_web_is_left_to_the_browser(qtbot, window, reader, monkeypatch, tmp_path):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    window.help.open("gambit.md")
    reader.view.anchorClicked.emit(QUrl("https://www.gambit-project.org"))
    assert len(opened) == 1 and reader.view.page == "gambit.md"
    (tmp_path / "other.md").write_text("# Other", encoding="utf-8")
    assert reader.view.loadResource(1, QUrl.fromLocalFile(tmp_path / "other.md")) == ""


def test_the_menu_paths_in_the_manual_exist(window):
    real = {" > ".join(path) for path, _ in entries(window.menuBar())}
    named = {
        " ".join(path.split()).rstrip("…")
        for page in pages.names()
        for path in re.findall(r"\*\*(\w+\s>\s[^*]+)\*\*", pages.text(page))
    }
    assert len(named) > 10 and named - real == set()


def test_each_key_does_one_thing_and_the_manual_lists_it(window):
    keys = Counter(action.shortcut().toString() for _, action in entries(window.menuBar()))
    del keys[""], keys[window.menus.redo.shortcut().toString()]  # Redo's differs between systems.
    assert [key for key, uses in keys.items() if uses > 1] == []
    listed = re.findall(r"(?:Ctrl\+|Shift\+|Alt\+)+(?:\w+|\S)|\bF\d+", pages.text("window.md"))
    assert set(keys) - {key.replace("Enter", "Return") for key in listed} == set()
