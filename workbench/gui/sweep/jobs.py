"""A sweep's long work, off the window's thread."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from workbench.core.errors import InputError
from workbench.core.outside.blame import described
from workbench.engine.sweeping.workers import Workers, hire
from workbench.gui.rescue.mishaps import unexpected


class Job(QObject):
    """A function on a thread of its own. It is given the job, whose `check` raises once that has been cancelled."""

    succeeded = Signal(object)
    failed = Signal(str)
    ended = Signal()
    """After either of those, or after it has stopped for being cancelled."""

    def __init__(self, parent: QObject, work: Callable[["Job"], Any]) -> None:
        super().__init__(parent)
        self.cancelled = False
        self.news: Any = None
        """The latest that the work has reported."""
        self._result: Future[Any] = Future()
        self._thread = threading.Thread(target=self._work, args=(work,), daemon=True)
        self._timer = QTimer(self, interval=10)
        self._timer.timeout.connect(self._look)
        self._timer.start()
        self._thread.start()

    def check(self, news: object = None) -> None:
        self.news = news or self.news
        if self.cancelled:
            raise CancelledError

    def cancel(self) -> None:
        self.cancelled = True

    def join(self, seconds: float) -> None:
        self._thread.join(seconds)

    def _work(self, work: Callable[["Job"], Any]) -> None:
        try:
            self._result.set_result(work(self))
        except Exception as error:
            self._result.set_exception(error)

    def _look(self) -> None:
        if not self._result.done():
            return
        self._timer.stop()
        if not self.cancelled and (error := self._result.exception()):
            self.failed.emit(described(error))
            if not isinstance(error, InputError):
                unexpected(error)
        elif not self.cancelled:
            self.succeeded.emit(self._result.result())
        self.ended.emit()
        self.deleteLater()


class Crew:
    """Workers that are hired when a job first needs them, and then serve both its estimate and its sweep."""

    def __init__(self, workers: int | None, cluster: str | None) -> None:
        self.choice = workers, cluster
        self._hired: Workers | None = None
        self._lock, self._dismissed = threading.Lock(), False

    def workers(self) -> Workers:
        with self._lock:
            if self._dismissed:
                raise CancelledError
            self._hired = self._hired or hire(*self.choice)
            return self._hired

    def close(self) -> None:
        with self._lock:
            self._dismissed, hired, self._hired = True, self._hired, None
        if hired:
            hired.close()

    def dismiss(self) -> None:
        """Close without waiting."""
        threading.Thread(target=self.close, daemon=True).start()
