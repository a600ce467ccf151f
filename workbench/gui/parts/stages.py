"""Making many widgets a few at a time, so that the window paints and takes input in between."""

import time
from collections.abc import Iterator
from typing import ClassVar
from weakref import WeakSet

from PySide6.QtCore import QObject, QTimer
from shiboken6 import isValid

TURN_SECONDS = 0.006


class Stages(QTimer):
    """Works through a generator, which yields wherever it can be left. It waits for those of a lower `rank`."""

    _all: ClassVar[WeakSet["Stages"]] = WeakSet()

    def __init__(self, parent: QObject, rank: int) -> None:
        super().__init__(parent)
        self.rank, self._resting = rank, False
        self._work: Iterator[None] = iter(())
        self._all.add(self)
        self.timeout.connect(self._take_turn)

    def take_up(self, work: Iterator[None]) -> None:
        """In place of any that is unfinished. Nothing is done before `start` or `finish`."""
        self._work = work

    def finish(self) -> None:
        """For whoever needs the widgets now."""
        self.stop()
        work, self._work = self._work, iter(())
        for _ in work:
            pass

    def _take_turn(self) -> None:
        self.setInterval(0)
        self._resting = not self._resting  # So input gets through between a painting and the next stage.
        if self._resting or any(isValid(other) and other.isActive() and other.rank < self.rank for other in self._all):
            return
        work, self._work, deadline = self._work, iter(()), time.perf_counter() + TURN_SECONDS
        self.stop()
        for _ in work:
            if time.perf_counter() > deadline:
                self._work = work
                self.start()
                return
