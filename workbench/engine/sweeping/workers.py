"""Who runs a sweep's points: by default, processes on this machine.

Building a run takes milliseconds of Python, which threads could not share out. A process can also be ended in the
middle of a run, and can die without harm to the rest.
"""

import contextlib
import pickle
import queue
import subprocess
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol

from workbench.core import catalogue
from workbench.core.errors import InputError
from workbench.engine import children
from workbench.engine.sweeping import worker
from workbench.engine.sweeping.grid import Grid
from workbench.engine.workers import checked_workers

STARTS = 3


class Workers(Protocol):
    def count(self) -> int:
        """How many tasks can run at once. It raises InputError if the workers are lost for good."""

    def cores_each(self, points: int) -> int:
        """How many cores one point may use, when there are so many to run."""

    def submit(self, function: Callable[..., Any], grid: Grid, *arguments: Any) -> Future[Any]:
        """Have a worker call `function(grid, *arguments)`."""

    def died(self, error: BaseException) -> bool:
        """Whether a task's exception means that its worker died."""

    def close(self) -> None:
        """Drop all the tasks."""


def hire(workers: int | None = None, cluster: str | None = None, grid: Grid | None = None) -> Workers:
    if grid and (own := [name for name in catalogue.registered() if repr(name) in repr(grid.plain()).lower()]):
        if cluster:
            raise InputError(f"cluster: only this script knows '{own[0]}'; install it on the workers as a plug-in")
        return ThisProcess(checked_workers(workers))
    if cluster is None:
        return Processes(checked_workers(workers))
    if workers is not None:
        raise InputError("workers: a cluster uses all of its workers, so give a number of workers or a cluster")
    from workbench.engine.sweeping.cluster import Cluster

    return Cluster(cluster)


class ThisProcess:
    """For models that a script has registered. Points run one at a time, each on all the cores."""

    def __init__(self, cores: int) -> None:
        self._cores = cores

    def count(self) -> int:
        return 1

    def cores_each(self, points: int) -> int:
        return self._cores

    def submit(self, function: Callable[..., Any], grid: Grid, *arguments: Any) -> Future[Any]:
        done: Future[Any] = Future()
        done.set_result(function(grid, *arguments))
        return done

    def died(self, error: BaseException) -> bool:
        return False

    def close(self) -> None:
        pass


class _Process:
    def __init__(self) -> None:
        self.popen = children.start(worker.__name__, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.grid: Grid | None = None

    def call(self, function: Callable[..., Any], grid: Grid, arguments: tuple[Any, ...]) -> Any:
        tasks, answers = self.popen.stdin, self.popen.stdout
        assert tasks and answers
        try:
            pickle.dump((function, None if grid is self.grid else grid, arguments), tasks)
            tasks.flush()
            self.grid = grid
            return pickle.load(answers)
        except (OSError, EOFError, pickle.UnpicklingError):
            self.end()
            raise ChildProcessError from None

    def end(self) -> None:
        self.popen.kill()
        with contextlib.suppress(OSError), self.popen:  # Leaving it closes the pipes, and waits.
            pass


class Processes:
    """They start when they are first needed, and one that dies is replaced."""

    def __init__(self, count: int) -> None:
        self._count, self._threads = count, ThreadPoolExecutor(count, "sweep")
        self._idle: queue.SimpleQueue[_Process] = queue.SimpleQueue()
        self._living: list[_Process] = []
        self._lock, self._closed = threading.Lock(), False

    def count(self) -> int:
        return self._count

    def cores_each(self, points: int) -> int:
        return max(self._count // max(points, 1), 1)

    def submit(self, function: Callable[..., Any], grid: Grid, *arguments: Any) -> Future[Any]:
        return self._threads.submit(self._call, function, grid, arguments)

    def died(self, error: BaseException) -> bool:
        return isinstance(error, ChildProcessError)

    def _call(self, function: Callable[..., Any], grid: Grid, arguments: tuple[Any, ...]) -> Any:
        try:
            process = self._idle.get_nowait()
        except queue.Empty:
            process = self._start(grid)
        answer = process.call(function, grid, arguments)
        self._idle.put(process)
        return answer

    def _start(self, grid: Grid) -> _Process:
        """A process that has answered once, so that a failure to start is not blamed on a point."""
        for _ in range(STARTS):
            with self._lock:
                if self._closed:
                    raise ChildProcessError
                try:
                    process = _Process()
                except OSError as error:
                    raise InputError(f"workers: could not start a process ({error.strerror}); use fewer") from None
                self._living = [each for each in self._living if each.popen.returncode is None] + [process]
            with contextlib.suppress(ChildProcessError):
                process.call(bool, grid, ())
                return process
        raise InputError(f"workers: a process ended as it started, with status {process.popen.returncode}")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for process in self._living:
                process.popen.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._living:
            process.end()
