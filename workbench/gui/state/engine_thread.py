"""The thread that owns the runs. The window sends it commands, and takes snapshots from it."""

import os
import queue
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QThread, Signal

from workbench.core.errors import InputError
from workbench.engine.compiling.compiler import load_numba
from workbench.engine.compiling.precompile import Compilers, start_compiling
from workbench.engine.results.kept import Kept
from workbench.engine.run import Run
from workbench.engine.showing.glimpse import Glimpse
from workbench.files.projects.page import Page
from workbench.gui.rescue.mishaps import unexpected
from workbench.gui.state.pacer import Pacer

T = TypeVar("T")
IDLE_SECONDS = 0.25
NICENESS = 5


@dataclass(frozen=True)
class Snapshot:
    commands: int
    """How many commands had been carried out when it was taken."""
    runs: list[Glimpse]
    active: int
    running: bool
    compiling: tuple[float, float] | None
    """While further processes compile: the share of the pieces that are ready, and the seconds so far."""
    missed: bool = False
    """Whether a replay has just failed to arrive at the run's own state."""
    kept: Sequence[Kept] = ()

    @property
    def moment(self) -> object:
        """Two snapshots of the same moment show the same."""
        runs = [(run.step, run.part, run.state is None, run.account is None, run.waiting) for run in self.runs]
        return self.commands, self.running, runs


class EngineThread(QThread):
    """Once a page is handed over, only commands may touch its runs."""

    failed = Signal(str)
    published = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setStackSize(2**24)  # numba recurses deeply, and some systems give a thread little.
        self.pacer = Pacer()
        self.sent = 0
        self.chores: list[Callable[[], object]] = [load_numba]
        """Slow loading that is done, from the last to the first, while no experiment is on show."""
        self._page: Page | None = None
        self._commands: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        self._obeyed = 0
        self._snapshot: list[Snapshot] = []
        self._stale = self._prepared = False
        self._compiler: Compilers | None = None
        self._compiling_for: list[Run] = []
        self._compiling_since = 0.0

    def send(self, command: Callable[[], T]) -> Future[T]:
        """Have a command carried out between two chunks."""
        result: Future[T] = Future()
        self.sent += 1
        self._commands.put((command, result))
        return result

    def tell(self, command: Callable[[], Any]) -> None:
        """Like `send`, but nobody waits for the result, so a failure is signalled."""
        self.send(command).add_done_callback(lambda result: self._report(result.exception()))

    def take_snapshot(self) -> Snapshot | None:
        """The newest snapshot, once."""
        return self._snapshot.pop() if self._snapshot else None

    def stop(self) -> None:
        self._commands.put(None)
        self.wait()

    def show_page(self, page: Page | None) -> None:
        """A command: pause, and turn to a page's runs."""
        self._page, self._prepared = page, False
        self.pacer.take_up(list(page.runs) if page else [])
        if self._compiler and not self._lacks_code():
            self._end_compiler()

    def run(self) -> None:
        if sys.platform == "linux":  # There it holds for this thread and its helpers, which so give way to the window.
            os.nice(NICENESS)
        wait = IDLE_SECONDS  # The first screen is painted sooner with the GIL to itself.
        while self._obey(wait):
            try:
                wait = self._work()
            except Exception as error:
                self._prepared, self._stale, wait = True, False, IDLE_SECONDS
                self.pacer.give_up()
                self._report(error)
        self._end_compiler()

    def _obey(self, wait: float) -> bool:
        """Carry out all waiting commands. False once told to stop."""
        while True:
            try:
                item = self._commands.get(timeout=wait) if wait else self._commands.get_nowait()
            except queue.Empty:
                return True
            if item is None:
                return False
            command, result = item
            try:
                result.set_result(command())
            except Exception as error:
                result.set_exception(error)
            self._obeyed, self._stale, wait = self._obeyed + 1, True, 0

    def _work(self) -> float:
        """Do a little, and return how long to wait for a command before doing more."""
        wait = IDLE_SECONDS
        if self._page and not self._prepared:
            self._publish()
            wait = self._prepare()
            self._stale = True
        elif self._page and self.pacer.catch_up(self.pacer.runs[self._page.active]):
            wait, self._stale = 0, True
        elif self._page and self.pacer.end is not None:
            wait = self.pacer.advance(self.pacer.runs[self._page.active])
            self._stale = True
        elif not self._page and self.chores:
            try:
                self.chores[-1]()
            finally:
                self.chores.pop()
            wait = 0
        # While running, a snapshot is worth its cost only when the window has taken the last one.
        if self._stale and not (self._snapshot and self.pacer.end is not None and not self.pacer.waiting):
            self._publish()
        return min(wait, 0.02) if self._stale else wait

    def _lacks_code(self) -> bool:
        return not all(run.is_ready() for run in self.pacer.runs)

    def _prepare(self) -> float:
        if self._compiler is None and self._lacks_code():
            self._compiler = start_compiling(run.experiment for run in self.pacer.runs)
            self._compiling_for, self._compiling_since = self.pacer.runs, time.perf_counter()
        if self._compiler:
            if self._compiler.at_work():
                return 0.05
            self._end_compiler()
            if self._compiling_for is not self.pacer.runs:
                return 0
        for run in self.pacer.runs:
            run.prepare()
        self._prepared = True
        return 0

    def _end_compiler(self) -> None:
        if self._compiler:
            self._compiler.end()
            self._compiler = None

    def _publish(self) -> None:
        self._stale = False
        if page := self._page:
            runs = self.pacer.glimpses(self.pacer.runs[page.active])
            ready = [piece for run in self.pacer.runs for piece in run.pieces_ready()] if self._compiler else []
            compiling = (sum(ready) / len(ready), time.perf_counter() - self._compiling_since) if ready else None
            running = self.pacer.end is not None
            snapshot = Snapshot(self._obeyed, runs, page.active, running, compiling, self.pacer.missed, page.kept)
            self._snapshot[:] = [snapshot]
            self.published.emit()

    def _report(self, error: BaseException | None) -> None:
        if isinstance(error, InputError):
            self.failed.emit(str(error))
        elif error:
            unexpected(error)
