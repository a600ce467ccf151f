"""Strangers' projects, in the real window."""

import json

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QApplication, QGraphicsTextItem, QGraphicsView, QLabel, QTextEdit

from tests.files.test_project_file import members, rewritten
from tests.files.test_strangers import LECTURE
from tests.gui.conftest import PATIENCE
from workbench.gui.presenting.prose import Prose

WORDS = {"title", "about", "notes", "text", "answer", "source", "name", "label", "learner", "data", "game", "action"}


def marked(data, markup, key=""):
    """With markup in front of all that its author could have worded."""
    if isinstance(data, dict):
        worded = {"title": "", "about": ""} | data if "environment" in data else data
        return {name: marked(value, markup, key if key == "actions" else name) for name, value in worded.items()}
    if isinstance(data, list):
        return [marked(each, markup, key) for each in data]
    return markup + data[:20] if isinstance(data, str) and key in {*WORDS, "actions", "diverged"} else data


def rich_texts():
    """All that Qt is reading as HTML."""
    for widget in QApplication.allWidgets():
        yield widget.toolTip()
        if isinstance(widget, QLabel) and widget.textFormat() != Qt.TextFormat.PlainText:
            yield widget.text()
        elif isinstance(widget, QTextEdit):
            yield widget.toHtml()
        elif isinstance(widget, Prose):
            yield widget.document().toHtml()
        elif isinstance(widget, QGraphicsView) and widget.scene():
            yield from (item.toHtml() for item in widget.scene().items() if isinstance(item, QGraphicsTextItem))


def test_no_words_of_a_project_can_load_a_picture(qtbot, window, settle, messages, tmp_path):
    contents = members(LECTURE)
    manifest = json.loads(contents["project.json"])
    manifest = marked(manifest | {"pages": manifest["pages"][:1]}, '<img src="x.png">![a](x.png)')
    window.files.open(rewritten(tmp_path / "x", contents | {"project.json": json.dumps(manifest)}))
    settle()
    assert not messages and window.notes.toPlainText().startswith("<img")
    texts = set(rich_texts())
    for sheet in window.sheets:
        window.show_sheet(sheet)
        qtbot.waitUntil(lambda sheet=sheet: getattr(sheet, "up_to_date", True), timeout=PATIENCE)
        texts |= set(rich_texts())
    window.presenter.present(rehearsal=True)
    texts |= set(rich_texts())

    shown = [text for text in texts if "x.png" in text]
    assert len(shown) > 10
    for text in shown:
        (document := QTextDocument()).setHtml(text)
        assert not any(
            each.isImageFormat() and "x.png" in each.toImageFormat().name() for each in document.allFormats()
        ), text


def test_a_fit_whose_plug_in_is_missing_still_shows_its_findings(window, messages, tmp_path):
    contents = members(LECTURE)
    manifest = json.loads(contents["project.json"]) | {"pages": [], "sweeps": []}
    manifest["fits"][0]["experiment"]["learners"][0]["type"] = "satisficer"
    window.files.open(rewritten(tmp_path / "x", contents | {"project.json": json.dumps(manifest)}))
    (sheet,) = window.sheets
    window.show_sheet(sheet)
    assert sheet.results.found.parameters and not messages
    assert "satisficer" in sheet.models.findChild(QLabel).text()
