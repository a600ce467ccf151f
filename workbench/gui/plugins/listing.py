"""The list of plug-ins: what loaded, and what failed."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QMessageBox, QPushButton, QWidget

from workbench.core import catalogue
from workbench.core.outside import plugins
from workbench.gui.parts import theme, widgets

ABOUT = "A plug-in is one Python file that adds learners or environments to the pickers. Put it in this folder:"


class PluginList(QDialog):
    def __init__(self, parent: QWidget, reload: Callable[[], object]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Plug-ins")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._reload = reload
        folder = widgets.label(str(plugins.folder()), "muted", wrap=True)
        folder.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.entries = widgets.described(QListWidget(), "Plug-ins")
        self.entries.setWordWrap(True)
        self.entries.setSpacing(4)
        self.entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.opening, self.reloading, close = (
            QPushButton("&Open the folder"),
            QPushButton("&Reload"),
            QPushButton("Close"),
        )
        self.opening.clicked.connect(self._open_folder)
        self.reloading.clicked.connect(self._load_again)
        close.clicked.connect(self.accept)
        buttons = widgets.row(self.opening, self.reloading, None, close)
        self.setLayout(widgets.column(widgets.label(ABOUT, wrap=True), folder, self.entries, buttons, spacing=10))
        close.setDefault(True)
        self.setContentsMargins(16, 16, 16, 16)
        self.resize(680, 420)
        self._fill()

    def _fill(self) -> None:
        self.entries.clear()
        for plugin in catalogue.loaded():
            loaded = [f"Loaded: {model.title} ({model.id})" for model in plugin.models]
            lines = [*loaded, *(f"Failed: {problem}" for problem in plugin.problems)] or ["Loaded, with no models"]
            icon = theme.icon("alert-circle-outline" if plugin.problems else "check")
            self.entries.addItem(item := QListWidgetItem(icon, "\n".join([plugin.name, *lines])))
            item.setToolTip(widgets.tip(plugin.location))
        if not self.entries.count():
            self.entries.addItem("There are no plug-ins yet.")

    def _load_again(self) -> None:
        self._reload()
        self._fill()

    def _open_folder(self) -> None:
        try:
            plugins.folder().mkdir(parents=True, exist_ok=True)
        except OSError as error:
            widgets.ask(self, "Could not make the folder", str(error), QMessageBox.StandardButton.Ok)
            return
        QDesktopServices.openUrl(QUrl.fromLocalFile(plugins.folder()))
