"""Keeps something that the engine's thread must work out up to date, at little cost to the run."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer

from workbench.core.errors import InputError
from workbench.gui.workspace import Workspace

T = TypeVar("T")
SHARE = 0.05
"""The most of the engine's time that it takes from a run."""


class Follower(QTimer, Generic[T]):
    """`wanted` gives a key and a job, or None. The job is done again when the key or the runs have changed."""

    def __init__(
        self,
        workspace: Workspace,
        wanted: Callable[[], tuple[object, Callable[[], T]] | None],
        show: Callable[[T], None],
    ) -> None:
        super().__init__(workspace, interval=100)
        self._workspace, self._wanted, self._show = workspace, wanted, show
        self._key: object = None
        self._moment: object = None
        self._job: Future[tuple[T, float]] | None = None
        self._rests_until = 0.0
        self.timeout.connect(self._look)
        self.start()

    def _look(self) -> None:
        bench = self._workspace.bench
        if not (self._workspace.isVisible() and self._workspace.board.snapshot and (wanted := self._wanted())):
            self._key = self._job = None
            return
        key, job = (wanted[0], [id(run) for run in bench.now.page.runs], bench.active), wanted[1]
        if self._job:
            if not self._job.done():
                return
            done, self._job = self._job, None
            try:
                result, seconds = done.result()
            except InputError as error:
                self._workspace.banner.warn(str(error))
                return
            self._rests_until = time.monotonic() + seconds / SHARE
            if key == self._key:
                self._show(result)
        moment = list(bench.now.reached), list(bench.now.values)
        if key != self._key or (
            moment != self._moment and not (bench.running and time.monotonic() < self._rests_until)
        ):
            self._key, self._moment, self._job = key, moment, bench.engine.send(lambda: _timed(job))


def _timed(job: Callable[[], T]) -> tuple[T, float]:
    began = time.thread_time()
    return job(), time.thread_time() - began
