"""The application as a desktop starts it, in a process of its own."""

import json
import os
import subprocess
import sys

import pytest

from workbench.engine.compiling import code_cache
from workbench.files import gallery
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import read_project, write_project

PROGRAM = """
import json, os, sys
from PySide6.QtCore import QSettings, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication, QMessageBox
from workbench import cli
from workbench.gui import app
from workbench.gui.parts import widgets

sys.frozen, seen = True, []
QSettings.setDefaultFormat(QSettings.Format.IniFormat)
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, os.environ["HOME"])
app.log.path = lambda: app.Path(os.environ["HOME"], "logs/window.log")
app.Application.warm_gallery = lambda self: None

def act():
    window = QApplication.instance().window
    if not window.workspace or window.document.busy:
        return QTimer.singleShot(20, act)
    seen.append(window.document.notes)
    window.notes.setPlainText("unsaved")
    for answer in QMessageBox.StandardButton.Cancel, QMessageBox.StandardButton.Save:
        widgets.ask = lambda *question: answer
        QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(os.environ["SECOND"]))
        seen.append(window.document.notes)
    os.write(2, b"from a library\\n")
    print(json.dumps(seen))
    window.close()

show = app.Application.open_window
app.Application.open_window = lambda self, path: (QTimer.singleShot(0, act), show(self, path))[1]
cli.main()
"""


@pytest.mark.skipif(os.name == "nt", reason="it sets a home folder as Unix does")
def test_a_double_clicked_project_opens_and_no_unsaved_work_is_lost(tmp_path):
    first, second = tmp_path / "week 3 é.lwb", tmp_path / "week 4 é.lwb"
    for path in first, second:
        write_project(Project([Page.begin(gallery.demo("roth-erev-ochs"))], notes=path.stem), path)
    setting = {"HOME": str(tmp_path), "SECOND": str(second), "WORKBENCH_CACHE": str(code_cache.root().parent)}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, first], env=os.environ | setting, capture_output=True, timeout=300
    )
    log = (tmp_path / "logs/window.log").read_text(encoding="utf-8").splitlines()
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b""), log
    assert "from a library" in log
    assert json.loads(log[-1]) == ["week 3 é", "unsaved", "week 4 é"]
    assert read_project(first).notes == "unsaved"
