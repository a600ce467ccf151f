"""A job in a thread of its own, behind a dialog with its progress and Cancel."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from threading import Event
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QProgressBar, QProgressDialog

from workbench.files.figures.animation import Progress

if TYPE_CHECKING:
    from workbench.gui.window import MainWindow

T = TypeVar("T")


def errand(window: "MainWindow", text: str, job: Callable[[Progress], T]) -> T | None:
    """The job's result, or None if it was cancelled. It stops at its next report of progress."""
    cancelled, shares = Event(), [0.0]

    def progress(share: float) -> None:
        if cancelled.is_set():
            raise CancelledError
        shares[0] = share

    def done() -> bool:
        if shares[0] and not cancelled.is_set():
            dialog.setMaximum(100)
            dialog.setValue(min(int(100 * shares[0]), 99))
        return result.done()

    dialog = QProgressDialog(text, "Cancel", 0, 0, window)
    dialog.setBar(QProgressBar(maximum=0, textVisible=False))
    dialog.setMinimumWidth(320)
    dialog.setWindowTitle("Learning Workbench")
    dialog.setWindowModality(Qt.WindowModality.ApplicationModal)
    dialog.canceled.connect(cancelled.set)
    dialog.rejected.connect(cancelled.set)
    dialog.show()
    try:
        with ThreadPoolExecutor(1, "errand") as thread:
            result = thread.submit(job, progress)
            window.document.wait_until(done, QEventLoop.ProcessEventsFlag.AllEvents)
    finally:
        dialog.reset()
        dialog.deleteLater()
    return None if cancelled.is_set() else result.result()
