"""Shares batches out among threads. Machine code releases the GIL, so they run on as many cores."""

import math
import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache
from itertools import pairwise
from typing import TypeVar

from workbench.core.errors import located
from workbench.core.parameters import whole_within

T = TypeVar("T")
MOST_WORKERS = 1024
BATCH_BYTES, HEAVY_BYTES = 2**19, 2**16
"""A batch is sized to stay in the processor's second cache."""
HEAVY_BATCHES = 8
"""Up to so many heavy replicates have a batch each, so a run can pause soon. More share, since each takes building."""
LIGHT_BYTES, MOST_LIGHT_BATCHES = 2**10, 8
"""Very many light replicates record only a few steps at a time, so calling on more batches would cost the most."""
BUNDLE_SECONDS = 0.016
LANES = 16
"""Light rules vectorise best over a multiple of this many replicates."""


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def checked_workers(workers: object) -> int:
    """The number that a user asked for; by default, one for each core."""
    with located("workers"):
        return cores() if workers is None else whole_within(workers, 1, MOST_WORKERS)


def batch_size(replicates: int, size: int, workers: int) -> int:
    """For replicates of `size` bytes: batches that fit the cache, and of which each worker gets as many."""
    fitting = max(BATCH_BYTES // size // LANES, 1) * LANES
    if size > HEAVY_BYTES:
        fitting = max(min(BATCH_BYTES // size, math.ceil(replicates / HEAVY_BATCHES)), 1)
    elif size <= LIGHT_BYTES:
        fitting = max(fitting, replicates // MOST_LIGHT_BATCHES)
    even = math.ceil(replicates / (math.ceil(replicates / fitting / workers) * workers))
    return math.ceil(even / LANES) * LANES if even > 4 * LANES else even


def bundles(batches: Sequence[T], workers: int, seconds: float) -> deque[Sequence[T]]:
    """Batches in groups, for a worker to play without a break. The workers take `seconds` for all; 0 is unknown."""
    count = max(math.ceil(workers * seconds / BUNDLE_SECONDS), 2 * workers if workers > 1 else 1)
    count = min(math.ceil(count / workers) * workers, len(batches)) if seconds else len(batches)
    size, longer = divmod(len(batches), count)  # The longer ones come first, so that the workers end together.
    return deque(batches[first:stop] for first, stop in pairwise(k * size + min(k, longer) for k in range(count + 1)))


def share_out(job: Callable[[T], None], waiting: deque[T], workers: int, deadline: float) -> None:
    """Do the job for those `waiting`, until none is left or the deadline has passed. One at least is done."""
    stopped = False

    def work() -> None:
        while not stopped:
            try:
                item = waiting.popleft()
            except IndexError:
                return
            job(item)
            if time.perf_counter() >= deadline:
                return

    if (helpers := min(workers, len(waiting)) - 1) < 1:
        work()
        return
    helping = [_threads(os.getpid()).submit(work) for _ in range(helpers)]
    try:
        work()
    finally:
        stopped = True
        wait(helping := [each for each in helping if not each.cancel()])
    for each in helping:
        each.result()


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """They start when they are first needed, and then wait for more. A forked process has none of its parent's."""
    return ThreadPoolExecutor(MOST_WORKERS, "pooled")


def end_threads() -> None:
    """Let the waiting threads go. New ones start if there is more work."""
    _threads(os.getpid()).shutdown()
    _threads.cache_clear()
