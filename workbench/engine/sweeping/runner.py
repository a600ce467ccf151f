"""Hands a sweep's points to workers, a few at a time, and takes in what they give back."""

import heapq
import math
import statistics
import time
from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any

from workbench.engine.sweeping.grid import Grid
from workbench.engine.sweeping.points import TASK_SECONDS, run_points, time_point
from workbench.engine.sweeping.results import Results
from workbench.engine.sweeping.workers import Workers

TRIALS, MOST_IN_TASK, LIVES = 4, 100, 3
GLANCE_SECONDS = 0.05
DIED = "The worker died in this run each time that it was tried, perhaps for lack of memory."


@dataclass(frozen=True)
class Estimate:
    runs: int
    """Those that are still to do."""
    each: float
    """Seconds for a run."""
    workers: int

    @property
    def seconds(self) -> float:
        return self.each * math.ceil(self.runs / max(self.workers, 1))

    def __str__(self) -> str:
        runs, workers = counted(self.runs, "run"), counted(self.workers, "worker")
        return f"{runs}, estimated time {duration(self.seconds)} on {workers}"


@dataclass(frozen=True)
class Progress:
    count: int
    done: int
    failed: int
    seconds_left: float
    workers: int

    def __str__(self) -> str:
        text = tally(self.count, self.done, self.failed)
        if self.done == self.count:
            return text
        return f"{text}; about {duration(self.seconds_left)} left" if self.workers else f"{text}; waiting for workers"


def tally(count: int, done: int, failed: int) -> str:
    return f"{done:,} of {counted(count, 'run')} done" + f", {failed:,} failed" * bool(failed)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def duration(seconds: float) -> str:
    for unit, size in ("years", 31_557_600), ("days", 86_400), ("h", 3600), ("min", 60):
        if seconds >= 2 * size:
            return f"{seconds / size:,.{int(seconds < 10 * size)}f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def estimate(grid: Grid, done: int, workers: Workers, watch: Callable[[], object] = lambda: None) -> Estimate:
    """Time the first moments of a few points along the grid's diagonal. `watch` can cancel by raising an exception."""
    places = ([(2 * k + 1) * len(axis) // (2 * TRIALS) for axis in grid.axes] for k in range(TRIALS))
    numbers = {grid.number(place) for place in places} if done < grid.count else set()
    pending, times = {workers.submit(time_point, grid, number) for number in numbers}, []
    while pending:
        watch()
        workers.count()
        for future in _finished(pending):
            pending.remove(future)
            times.append(_answer(future, workers))
    return Estimate(grid.count - done, statistics.fmean([each for each in times if each] or [0]), workers.count())


def complete(grid: Grid, results: Results, workers: Workers, each: float, watch: Callable[[Progress], object]) -> None:
    """Run the points that have no outcome yet. `each` is about how many seconds one takes.

    `watch` is called many times a second, and can cancel by raising an exception.
    """
    began, before = time.perf_counter(), results.done
    fresh, cores = results.missing(grid.count), workers.cores_each(grid.count - results.done)
    tasks: dict[Future[Any], list[int]] = {}
    again: list[int] = []
    deaths: Counter[int] = Counter()

    def next_task(hands: int) -> list[int]:
        """Points that came back go first, and one that was there when a worker died goes alone."""
        share = (grid.count - results.done) // (4 * hands)
        size = max(min(share, MOST_IN_TASK, int(TASK_SECONDS / 2 / (each or TASK_SECONDS))), 1)
        if again and again[0] in deaths:
            return [heapq.heappop(again)]
        return [heapq.heappop(again) for _ in again[:size]] or list(islice(fresh, size))

    def progress() -> Progress:
        """The pace so far takes over from the estimate, which counts as two seconds' evidence."""
        expected = 2 * hands / each if each else 1
        pace = (2 + time.perf_counter() - began) / (expected + results.done - before)
        return Progress(grid.count, results.done, results.failed, pace * (grid.count - results.done), workers.count())

    while True:
        hands = max(workers.count(), 1)
        watch(progress())
        while len(tasks) < 2 * hands and (numbers := next_task(hands)):
            tasks[workers.submit(run_points, grid, numbers, cores)] = numbers
        if not tasks:
            return
        for future in _finished(tasks):
            numbers, outcomes = tasks.pop(future), _answer(future, workers)
            if outcomes is None:
                deaths.update(numbers)
                outcomes = [(numbers[0], None, None, DIED)] if deaths[numbers[0]] >= LIVES and len(numbers) == 1 else []
            results.add(outcomes)
            for number in numbers[len(outcomes) :]:
                heapq.heappush(again, number)


def _finished(futures: Collection[Future[Any]]) -> set[Future[Any]]:
    return wait(futures, GLANCE_SECONDS, FIRST_COMPLETED).done


def _answer(future: Future[Any], workers: Workers) -> Any:
    """None if the worker died."""
    error = CancelledError() if future.cancelled() else future.exception()
    return None if error and workers.died(error) else future.result()
