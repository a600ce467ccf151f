"""Errors that nothing expected, from any thread: the run pauses, and one line offers a report to copy."""

import platform
import re
import sys
import threading
import traceback
from importlib.metadata import version
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

import workbench
from workbench.core.outside.blame import described
from workbench.gui.parts.banner import Offer

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow

MOST_REPORTED = 10
PACKAGES = "learning-workbench", "PySide6-Essentials", "numba", "numpy"


def unexpected(error: BaseException) -> None:
    """Pass on an error that was caught only so that its thread can go on."""
    sys.excepthook(type(error), error, error.__traceback__)


def anonymous(text: str) -> str:
    """Without the folder of the program, and the user's own."""
    for folder, name in (Path(workbench.__file__).parents[1], "…"), (Path.home(), "~"):
        if len(folder.parts) > 1:
            parts = re.split(r"[\\/]", str(folder))
            text = re.sub(r"[\\/]+".join(map(re.escape, parts)) + r"(?!\w)", name, text, flags=re.IGNORECASE)
    return text


class Mishaps(QObject):
    _met = Signal(str, str)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, self.offer = window, Offer(window, "Unexpected error", alarm=True)
        self._accounts: list[str] = []
        self._places: set[object] = set()
        """Each kind of error, and where it came from. One that returns with every frame is told once."""
        self._met.connect(self._tell, Qt.ConnectionType.QueuedConnection)  # It may have come in the midst of painting.
        self._hooks = sys.excepthook, threading.excepthook
        sys.excepthook = self._catch
        threading.excepthook = lambda met: unexpected(met.exc_value) if isinstance(met.exc_value, Exception) else None
        self.action = window.menus.add(window.menus.help, "&Copy an error report", self.copy_report)
        self.action.setEnabled(False)
        window.closed.connect(self._stop)

    def _stop(self) -> None:
        if sys.excepthook == self._catch:
            sys.excepthook, threading.excepthook = self._hooks

    def _catch(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        place = kind, *[(frame.f_code, line) for frame, line in traceback.walk_tb(trace)][-1:]
        new = place not in self._places
        self._places.add(place)
        if new:
            self._hooks[0](kind, error, trace)
        if isinstance(error, Exception):
            self._met.emit(described(error)[:200], "".join(traceback.format_exception(error))[-20_000:] if new else "")

    def _tell(self, cause: str, account: str) -> None:
        window = self._window
        running = [bench for bench in window.document.benches if bench.running]
        for bench in running:
            bench.pause()
        if window.engine.pacer.end is not None:  # A slide's run, or one that takes a few steps.
            window.engine.tell(window.engine.pacer.pause)
        if account and len(self._accounts) < MOST_REPORTED:
            self._accounts.append(account)
        if account or running:
            window.autosave.hurry()
            self.action.setEnabled(True)
            text = f"Something went wrong, so any run has paused. Your work can still be saved. ({anonymous(cause)})"
            self.offer.make(text, {"Save": window.files.save, "Copy the report": self.copy_report})

    def report(self) -> str:
        """It names the models, but holds none of the user's settings or data."""
        bench = self._window.document.bench
        models = [bench.settings.environment, *bench.settings.learners] if bench else []
        lines = [
            ", ".join(f"{name} {_version(name)}" for name in PACKAGES),
            f"Python {platform.python_version()} on {platform.platform()}",
            f"Models: {', '.join(each.type for each in models) or 'none'}\n",
        ]
        return anonymous("\n".join([*lines, *self._accounts]))

    def copy_report(self) -> None:
        QGuiApplication.clipboard().setText(self.report())
        self.offer.text.setText("The report is on the clipboard. Paste it into a message to the program's makers.")


def _version(package: str) -> str:
    try:
        return version(package)
    except ImportError:  # A bundle need not list all its packages.
        return "(bundled)"
