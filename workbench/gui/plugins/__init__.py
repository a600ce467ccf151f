"""Plug-ins in the window: the list under Help, their news, and experiments that lack one."""

import logging
import tempfile
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from workbench.core import catalogue
from workbench.core.outside.blame import LOG, is_foreign
from workbench.files.projects.project_file import read_project
from workbench.gui.plugins.listing import PluginList
from workbench.gui.plugins.notice import Notice

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow
    from workbench.gui.workspace import Workspace

STALE = "A plug-in has changed on disk. Reload it under Help ▸ Plug-ins."


class Plugins(QObject):
    _heard = Signal(str)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._news: list[str] = []
        """What is still to be told."""
        self.action = window.menus.add(window.menus.help, "&Plug-ins…", self.show_list)
        self._heard.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        handler = logging.Handler()
        handler.emit = lambda record: self._heard.emit(record.getMessage())  # type: ignore[method-assign]
        LOG.addHandler(handler)
        window.closed.connect(partial(LOG.removeHandler, handler))
        window.workspace_shown.connect(self._furnish)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._look_for_changes)

    def show_list(self) -> PluginList:
        dialog = PluginList(self._window, lambda: self._window.files.attempt("reload the plug-ins", self.reload))
        dialog.open()
        return dialog

    def _furnish(self, workspace: "Workspace") -> None:
        Notice(workspace, self._window)
        workspace.drawn.connect(lambda snapshot: self._tell())

    def _tell(self, *news: str) -> None:
        """News waits until the run is prepared, because until then the banner is taken."""
        self._news += news
        workspace = self._window.workspace
        if self._news and workspace and (shown := workspace.board.snapshot) and shown.runs[shown.active].state:
            workspace.banner.say(" ".join(self._news[:3]))
            self._news = []

    def _look_for_changes(self, state: Qt.ApplicationState) -> None:
        """The user may be coming back from an editor."""
        if state == Qt.ApplicationState.ApplicationActive and self._window.workspace and catalogue.is_stale():
            self._tell(STALE)

    def reload(self) -> None:
        """The project goes through a file, so that no old kernel lives on, and a plug-in that broke is just missing."""
        window, document = self._window, self._window.document
        if not (document.benches or document.slides):
            catalogue.reload()
            return
        shown, path, unsaved, edited = window.workspace, document.path, document.unsaved, catalogue.is_stale()
        plugged = [
            any(is_foreign(type(model)) for each in bench.now.values for model in each.models().values())
            for bench in document.benches
        ]
        stamp = document.stamp
        if document.bench:
            document.bench.pause()
        with tempfile.TemporaryDirectory() as folder:
            try:
                document.save(file := Path(folder, "open.lwb"))
                catalogue.reload()
                document.take_up(document.wait_for(partial(read_project, file)), path)
            finally:
                document.path, document.unsaved, document.stamp = path, unsaved, stamp
                document.changed.emit()
        for bench, used in zip(document.benches, plugged, strict=True):
            if edited and used and not bench.experiment.absence:
                bench.reset()  # One curve must not be the work of two rules. Undo brings the old run back.
        window.show_bench() if shown else window.show_gallery()
