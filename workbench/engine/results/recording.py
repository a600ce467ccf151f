"""What a run remembers of its series, within a budget of bytes.

Every step of every replicate is kept while it fits. Past that, each replicate keeps means over windows of
steps, while the mean and variance across replicates stay step by step for longer.
"""

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import call

import numpy as np

from workbench.core.compiling import Array
from workbench.core.echoes import Echo, Spelling
from workbench.engine.results.windows import Windows, fold, merged, pool
from workbench.engine.workers import share_out

BUDGET = 2**26
MOST_ROWS = 2**20
POOLED_ROWS = 2**17
STAGING_BYTES = SLAB_BYTES = 2**22
SHARED_BYTES = 2**20
"""Less than this is not worth a second thread."""

Summary = dict[str, dict[str, float | None]]
Speed = Callable[..., Callable[..., None]]
"""Gives the version of a function to call, for some example arguments: compiled or plain."""


def shared_budget(runs: int) -> int:
    """The budget of each of several runs that go side by side."""
    return min(BUDGET, 3 * BUDGET // (2 * runs))


def before_the_last_tenth(steps: int) -> int:
    """How many of a run's steps its summary leaves out. At least one is left in."""
    return steps + steps // -10


def helpers() -> list[tuple[object, ...]]:
    """The functions that recording compiles, each with example arguments."""
    table, row = np.zeros((1, 1), np.float32), np.zeros(1)
    return [(fold, table, 1, 0, row, row, table, table), (pool, table[None].copy(), table[None].copy())]


@dataclass(frozen=True)
class Band:
    """Step × series: the mean over replicates and its 95% interval, which is NaN for fewer than two."""

    names: Sequence[str]
    steps: Array
    """The last step of each row's window."""
    mean: Array
    low: Array
    high: Array
    window: int


def interval(mean: Array, variance: Array, n: Array) -> tuple[Array, Array]:
    """Student's 95% interval for a mean."""
    half = np.full(np.shape(mean), np.nan)
    if (several := n >= 2).any():
        from scipy.special import stdtrit

        sizes, which = np.unique(np.rint(n[several]), return_inverse=True)
        half[several] = stdtrit(sizes - 1, 0.975)[which] * np.sqrt(np.maximum(variance[several], 0) / n[several])
    return mean - half, mean + half


def across_replicates(values: Array, weights: Array | None = None) -> tuple[Array, Array, Array]:
    """Mean, variance and count along the last axis, leaving out NaN. A weight is a count of values."""
    with np.errstate(invalid="ignore", divide="ignore"):
        if weights is not None and weights.size and (weights == weights[..., :1]).all():  # The usual case, quickly.
            mean, n = values.mean(axis=-1, dtype=np.float64), (weights[..., 0] > 0) * values.shape[-1]
            gaps = values - mean[..., None]
            return mean, np.einsum("...k,...k", gaps, gaps) / (n - 1), n
        known = values == values
        n = known.sum(axis=-1)
        share = known if weights is None else weights * (n / weights.sum(axis=-1))[..., None]
        mean = (np.where(known, values, 0) * share).sum(axis=-1, dtype=np.float64) / n
        return mean, ((np.where(known, values - mean[..., None], 0) * share) ** 2).sum(axis=-1) / (n - 1), n


def _pieces(rows: Array) -> list[slice]:
    size = max(len(rows) * SHARED_BYTES // max(rows.nbytes, 1), 1)
    return [slice(first, first + size) for first in range(0, len(rows), size)]


def _share(jobs: Sequence[Callable[[], None]], rows: Array, workers: int) -> None:
    share_out(call, deque(jobs), workers if rows.nbytes > SHARED_BYTES else 1, math.inf)


class Recording:
    def __init__(
        self, names: Sequence[str], replicates: int, budget: int = BUDGET, echoes: Mapping[str, Echo] | None = None
    ) -> None:
        self.names, self.replicates, self.steps = list(names), replicates, 0
        self.echoes = dict(echoes or {})
        self._spelling = Spelling(names, self.echoes)
        self._held = len(self._spelling.held)
        self._shape = self._held, replicates
        self._row_bytes = 4 * max(self._held, 1) * replicates
        self._capacity = min(budget // self._row_bytes, MOST_ROWS)
        self._every: Array | None = np.empty((0, *self._shape), np.float32)
        # Workers wait for each other whenever the staging rows are full, so many replicates get more of them.
        staged = max(STAGING_BYTES // self._row_bytes, self._capacity // 4 * (replicates > 1), 1)
        self._staging = np.empty((staged, *self._shape), np.float32)
        self._tables: dict[str, Windows] = {}
        self._code: list[Callable[..., None]] = []
        self.compiled = False
        """Whether `keep` is given machine code, which bands can then use too."""
        self.tail_from = 0
        """The step after which the table called "tail" sums every value."""

    @property
    def window(self) -> int:
        """The steps in each recorded row."""
        return self._tables["each"].window if self._every is None else 1

    def space(self) -> Array:
        """Where the next steps should be written: step × series that is no echo × replicate."""
        if self._every is None or self.steps >= self._capacity:
            return self._staging
        return self._grown(self._capacity if self.steps >= len(self._every) else 0)[self.steps :]

    def _grown(self, steps: int) -> Array:
        """At first it is just as long as asked, so that one run can have the memory that the last has freed."""
        old = self._every
        assert old is not None
        if len(old) < min(steps, self._capacity):
            self._every = np.empty(
                (self._capacity if len(old) else min(steps, self._capacity), *self._shape), old.dtype
            )
            self._every[: len(old)] = old
            return self._every
        return old

    def reserve(self, final: int, workers: int = 1) -> None:
        """Claim the memory for the steps up to `final` in one go."""
        if self._every is not None:
            rows = self._grown(final)[self.steps : final]
            _share([partial(rows[piece].reshape(-1)[::1024].fill, 0) for piece in _pieces(rows)], rows, workers)

    def keep(self, steps: int, speed: Speed, workers: int = 1) -> None:
        """Take in the first `steps` rows of `space()`."""
        self._code = self._code or [speed(*helper) for helper in helpers()]
        if self.names and self._every is not None and self.steps + steps > self._capacity:
            every = self._every
            self._open_tables()
            self._absorb(every, 0, workers)
        if self._every is None:
            self._absorb(self._staging[:steps], self.steps, workers)
        self.steps += steps

    def aim(self, final: int) -> None:
        """Say where the run will end, so that its summary is exact even after steps have merged."""
        first = before_the_last_tenth(final)
        if first != self.tail_from and (self._every is not None or first >= self.steps):
            self.tail_from = first
            if self._every is None:
                self._tables["tail"] = self._tail()

    def _tail(self) -> Windows:
        return Windows(1, self._held * self.replicates, window=2**62)

    def _open_tables(self) -> None:
        self._every = None
        rows = max(self._capacity // 16, 2) * 2
        first_window = 1 << (self._capacity // rows).bit_length()
        self._tables = {"each": Windows(rows, self._held * self.replicates, first_window)}
        self._tables["tail"] = self._tail()
        if self.replicates > 1 and self._capacity < POOLED_ROWS:
            self._tables["pooled"] = Windows(min(POOLED_ROWS, 2**20 // self._held * 2), 3 * self._held)

    def _absorb(self, rows: Array, done: int, workers: int) -> None:
        folding, pooling = self._code
        flat = rows.reshape(len(rows), self._held * self.replicates)
        jobs = [
            partial(self._tables["each"].add, flat, folding),
            partial(self._tables["tail"].add, flat[max(self.tail_from - done, 0) :], folding),
        ]
        if table := self._tables.get("pooled"):
            pooled = np.empty((len(rows), 3, self._held), np.float32)
            jobs += [partial(pooling, rows[piece], pooled[piece]) for piece in _pieces(rows)]
        _share(jobs, rows, workers)
        if table:
            table.add(pooled.reshape(len(rows), 3 * self._held), folding)

    def _rows(self, first: int = 0, stop: int | None = None) -> tuple[Array, Array]:
        if self._every is not None:
            values = self._every[: self.steps][first:stop]
            return values, values == values
        means, counts = self._tables["each"].rows(first, stop)
        return means.reshape(len(means), *self._shape), counts.reshape(len(means), *self._shape)

    def series(self, name: str, first: int = 0, stop: int | None = None, replicates: int | None = None) -> Array:
        """Some recorded rows of one series, in the first few replicates: row × replicate."""
        held = self._rows(first, stop)[0] if self._every is None else self._every[: self.steps][first:stop]
        values = held[:, self._spelling.sources[k := self.names.index(name)], :replicates]
        return 1 - values if self._spelling.opposite[k] else values

    def counts(self, name: str, replicates: int | None = None) -> Array:
        """How many values each of those numbers is the mean of."""
        if self._every is not None:
            return ~np.isnan(self.series(name, replicates=replicates))
        return self._rows()[1][:, self._spelling.sources[self.names.index(name)], :replicates]

    def values(self) -> Array:
        """Every recorded row: row × series × replicate."""
        return self._spelling.values(self._rows()[0] if self._every is None else self._every[: self.steps])

    def row_steps(self) -> Array:
        """The last step of each recorded row."""
        return np.minimum(np.arange(0, self.steps, self.window) + self.window, self.steps)

    def mean_between(self, first: int, stop: int) -> Array:
        """Series × replicate: the mean of the steps after `first`, up to `stop`. Cut windows count in proportion."""
        return self._spelling.values(self._mean_between(first, stop)[None])[0]

    def _mean_between(self, first: int, stop: int) -> Array:
        tail = self._tables.get("tail")
        with np.errstate(invalid="ignore"):
            if tail and (first, stop) == (self.tail_from, self.steps):
                return (tail.sums / tail.tally).reshape(self._shape)
            rows = slice(first // self.window, -(-stop // self.window))
            values, counts = self._rows(rows.start, rows.stop)
            if self.window > 1:
                starts = np.arange(rows.start, rows.stop) * self.window
                ends = np.minimum(starts + self.window, self.steps)
                counts = (
                    counts * ((np.minimum(ends, stop) - np.maximum(starts, first)) / (ends - starts))[:, None, None]
                )
            return (np.where(counts > 0, values, 0) * counts).sum(axis=0, dtype=np.float64) / counts.sum(axis=0)

    def summary(self, steps: int | None = None) -> Summary:
        """Each series' mean over the last tenth of the steps, averaged over replicates, with its interval.

        Given `steps`, it is as it was after so many.
        """
        steps = self.steps if steps is None else steps
        mean, variance, n = across_replicates(self.mean_between(before_the_last_tenth(steps), steps))
        columns = dict(zip(("mean", "low", "high"), (mean, *interval(mean, variance, n)), strict=True))
        return {
            name: {key: float(column[k]) if np.isfinite(column[k]) else None for key, column in columns.items()}
            for k, name in enumerate(self.names)
        }

    def finest(self) -> int:
        """The shortest window that `band` can give."""
        return min(self.window, self._tables["pooled"].window) if "pooled" in self._tables else self.window

    def band(self, window: int, first: int = 0, stop: int | None = None) -> Band:
        """Rows `first` to `stop` of the mean and its interval, in windows of a power of two, `finest()` or more."""
        if not self.names:
            nothing = np.zeros((0, 0))
            return Band(self.names, np.zeros(0), nothing, nothing, nothing, window)
        stop = min(-(-self.steps // window), self.steps if stop is None else stop)
        together = 1 if self._is_quick() else window // self.window
        slab = max(SLAB_BYTES // (self._row_bytes * together), 1) if window >= self.window else POOLED_ROWS
        slabs = [self._moments(window, k, min(k + slab, stop)) for k in range(first, stop, slab)]
        mean, variance, n = np.concatenate([np.zeros((3, 0, self._held)), *slabs], axis=1)
        mean, variance, n = self._spelling.values(mean), self._spelling.alike(variance), self._spelling.alike(n)
        steps = np.minimum((first + np.arange(len(mean)) + 1) * window, self.steps)
        return Band(self.names, steps, mean, *interval(mean, variance, n), window)

    def _moments(self, window: int, first: int, stop: int) -> Array:
        """The mean, variance and count across replicates, each row × series."""
        if self._is_quick():
            return self._quick_moments(window, first, stop)
        if window >= self.window:
            together = window // self.window
            return np.array(across_replicates(*merged(*self._rows(first * together, stop * together), together)))
        table = self._tables["pooled"]
        together = window // table.window
        pooled = merged(*table.rows(first * together, stop * together), together)[0]
        return pooled.reshape(len(pooled), 3, self._held).transpose(1, 0, 2)

    def _is_quick(self) -> bool:
        return self.compiled and bool(self._code) and self._every is not None

    def _quick_moments(self, window: int, first: int, stop: int) -> Array:
        """The same from single steps, by the machine code that merges them for good."""
        (folding, pooling), rows = self._code, self.arrays()["every"][first * window : stop * window]
        if window > 1:
            table = Windows(stop - first, self._held * self.replicates, window)
            table.add(rows.reshape(len(rows), -1), folding)
            rows, counts = (each.reshape(-1, *self._shape) for each in table.rows())
            if (counts != counts[..., :1]).any():
                return np.array(across_replicates(rows, counts))
        pooling(rows, pooled := np.empty((len(rows), 3, self._held), np.float32))
        return pooled.transpose(1, 0, 2)

    def arrays(self) -> dict[str, Array]:
        """Views of everything recorded, for saving, or for filling after `resume`."""
        if self._every is not None:
            return {"every": self._every[: self.steps]}
        return {f"{name}.{key}": array for name, table in self._tables.items() for key, array in table.arrays().items()}

    def can_cut(self, steps: int) -> bool:
        """Whether `copy` can give the recording as it was after some whole windows: no rows have merged since."""
        if self._every is not None:
            return True
        tables = [table for name, table in self._tables.items() if name != "tail"]
        return steps > self._capacity and all(table.can_cut(steps) for table in tables)

    def copy(self, other: "Recording", steps: int | None = None) -> None:
        """Become the same as another, or as it was after `steps` steps."""
        whole = steps is None
        steps = other.steps if steps is None else steps
        self.resume(steps, other.tail_from if whole or other._every is not None else max(other.tail_from, steps))
        theirs = other.arrays()
        for name, array in self.arrays().items():
            if whole or not name.endswith((".sums", ".tally")):
                array[...] = theirs[name][: len(array)]

    def resume(self, steps: int, tail_from: int) -> None:
        """Take the shape that `steps` steps would have led to."""
        self.steps, self.tail_from = steps, tail_from
        if steps <= self._capacity or not self.names:
            self._grown(steps)
        else:
            self._open_tables()
            for name, table in self._tables.items():
                table.resume(max(steps - tail_from, 0) if name == "tail" else steps)
