"""Starts the application."""

import os
import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from workbench.engine import children
from workbench.gui.rescue import log
from workbench.gui.upkeep import Upkeep
from workbench.gui.window import MainWindow


class Application(QApplication):
    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setOrganizationName("learning-workbench")
        self.setApplicationName("learning-workbench")
        self.setDesktopFileName("learning-workbench")  # Wayland finds the icon by this.
        # Painting asks for the GIL hundreds of times a frame, and the engine a few. Neither should wait 5 ms for it.
        sys.setswitchinterval(0.00005)
        self.window: MainWindow | None = None
        self.warming: subprocess.Popen[bytes] | None = None

    def event(self, event: QEvent) -> bool:
        """macOS opens a double-clicked file by this event, and not by an argument."""
        if isinstance(event, QFileOpenEvent) and self.window:
            self.window.files.open(Path(event.file()))
        return super().event(event)

    def open_window(self, path: Path | None = None) -> MainWindow:
        window = self.window = MainWindow()
        window.show()
        if path:
            QTimer.singleShot(0, window, lambda: window.files.open(path))
        Upkeep(window.engine)
        return window

    def warm_gallery(self) -> None:
        self.warming = children.start("workbench.files.warm_up", stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)


def open_window(path: Path | None) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys():
        print(
            "The window needs a display, and there is none. `workbench --help` lists what works without.",
            file=sys.stderr,
        )
        return 2
    if getattr(sys, "frozen", False) and not (sys.stderr and sys.stderr.isatty()):
        log.take_output()
    app = Application()
    QTimer.singleShot(2000, app.open_window(path), app.warm_gallery)
    status = app.exec()
    if app.warming:
        app.warming.kill()
        app.warming.wait()
    return status
