"""A table of bounded size: once it is full, neighbouring rows merge, so each stands for twice as many steps."""

from collections.abc import Callable

import numpy as np

from workbench.core.compiling import Array, compiled, fused

NARROW = 16
"""Fewer columns than this do not fill the vector registers."""
SLAB_CELLS = 2**14
"""So many are merged at a time, which keeps the work in the cache."""


def fold(rows: Array, window: int, done: int, sums: Array, tally: Array, means: Array, counts: Array) -> None:
    """Add steps to the open window, and close it into `means` and `counts` whenever it is whole."""
    row, filled = divmod(done, window)
    first = 0
    while first < len(rows):
        stop = min(first + window - filled, len(rows))
        if len(sums) < NARROW:
            _add_down(rows[first:stop], sums, tally)
        else:
            _add_across(rows[first:stop], sums, tally)
        filled, first = filled + stop - first, stop
        if filled == window:
            for k in range(len(sums)):
                means[row, k], counts[row, k] = sums[k] / tally[k], tally[k]
                sums[k] = tally[k] = 0.0
            row, filled = row + 1, 0


@compiled
def _plus(so_far: tuple[float, float], value: float) -> tuple[float, float]:
    """A sum and a count, with one more value unless that is NaN."""
    return so_far[0] + (value if value == value else 0.0), so_far[1] + (1.0 if value == value else 0.0)


@compiled
def _add_across(rows: Array, sums: Array, tally: Array) -> None:
    """Four steps at a time, so that the sums go to and from memory less often."""
    while len(rows) >= 4:
        for k in range(len(sums)):
            halfway = _plus(_plus((sums[k], tally[k]), rows[0, k]), rows[1, k])
            sums[k], tally[k] = _plus(_plus(halfway, rows[2, k]), rows[3, k])
        rows = rows[4:]
    for step in range(len(rows)):
        for k in range(len(sums)):
            sums[k], tally[k] = _plus((sums[k], tally[k]), rows[step, k])


@compiled
def _add_down(rows: Array, sums: Array, tally: Array) -> None:
    """The same sums, each held in a register."""
    for k in range(len(sums)):
        so_far = sums[k], tally[k]
        for step in range(len(rows)):
            so_far = _plus(so_far, rows[step, k])
        sums[k], tally[k] = so_far


@fused
def _moments(values: Array, centre: float) -> tuple[float, float, float]:
    known = total = squares = np.float64(0)
    for k in range(len(values)):
        gap = values[k] - centre if values[k] == values[k] else 0.0
        known += 1.0 if values[k] == values[k] else 0.0
        total += gap
        squares += gap * gap
    return known, total, squares


def pool(rows: Array, pooled: Array) -> None:
    """From step × series × replicate to step × (mean, variance, replicates with a value) × series."""
    for step in range(rows.shape[0]):
        for series in range(rows.shape[1]):
            values = rows[step, series]
            centre = np.float64(values[0]) if values[0] == values[0] else np.float64(0)
            n, total, squares = _moments(values, centre)
            pooled[step, 0, series] = centre + total / n
            pooled[step, 1, series] = (squares - total * total / n) / (n - 1)
            pooled[step, 2, series] = n


def _sum_groups(groups: Array) -> Array:
    """NumPy is slow to sum along a short axis, and pairs are the usual case."""
    if groups.shape[1] == 2:
        return np.add(groups[:, 0], groups[:, 1], dtype=np.float64)
    return groups.sum(axis=1, dtype=np.float64)


def merged(means: Array, counts: Array, together: int) -> tuple[Array, Array]:
    """Weighted means and total counts of each `together` rows. The last group may be short."""
    if together == 1 or not means.size:
        return means[::together], counts[::together]
    whole = len(means) - len(means) % together
    parts = [slice(0, whole), slice(whole, None)] if 0 < whole < len(means) else [slice(None)]
    sums, totals = [], []
    for part in parts:
        shape = (-1, min(together, len(means[part])), *means.shape[1:])
        values, weights = means[part].reshape(shape), counts[part].reshape(shape)
        if (weight := weights.max()) == weights.min() > 0:  # The usual case, in a fifth of the time.
            sums.append(_sum_groups(values) * weight)
            totals.append(np.full(sums[-1].shape, float(weight) * shape[1]))
        else:
            sums.append(_sum_groups(np.where(weights > 0, values, 0) * weights))
            totals.append(_sum_groups(weights))
    with np.errstate(invalid="ignore"):
        return np.concatenate(sums) / np.concatenate(totals), np.concatenate(totals)


class Windows:
    """Means over windows of steps. Windows are powers of two, counted from the start, so chunks do not matter."""

    def __init__(self, capacity: int, columns: int, window: int = 1) -> None:
        self.window, self._first, self.steps = window, window, 0
        self.means = np.zeros((capacity, columns), np.float32)
        self.counts = np.zeros((capacity, columns), np.float32)
        self.sums, self.tally = np.zeros(columns), np.zeros(columns)

    def add(self, rows: Array, fold: Callable[..., None]) -> None:
        while len(rows):
            room = len(self.means) * self.window - self.steps
            if not room:
                self._halve()
                continue
            fold(rows[:room], self.window, self.steps, self.sums, self.tally, self.means, self.counts)
            self.steps += len(rows[:room])
            rows = rows[room:]

    def _halve(self) -> None:
        half, slab = len(self.means) // 2, max(SLAB_CELLS // len(self.sums), 1)
        for first in range(0, half, slab):
            stop = min(first + slab, half)
            pairs = slice(2 * first, 2 * stop)
            self.means[first:stop], self.counts[first:stop] = merged(self.means[pairs], self.counts[pairs], 2)
        self.window *= 2

    def rows(self, first: int = 0, stop: int | None = None) -> tuple[Array, Array]:
        """Means and counts, with the open window as the last row."""
        closed, filled = divmod(self.steps, self.window)
        if filled:
            with np.errstate(invalid="ignore"):
                self.means[closed], self.counts[closed] = self.sums / self.tally, self.tally
        used = closed + bool(filled)
        return self.means[:used][first:stop], self.counts[:used][first:stop]

    def arrays(self) -> dict[str, Array]:
        """Views of all that is needed to go on."""
        means, counts = self.rows()
        return {"means": means, "counts": counts, "sums": self.sums, "tally": self.tally}

    def can_cut(self, steps: int) -> bool:
        """Whether the window was already this long after `steps` steps, which are a whole number of windows."""
        return steps % self.window == 0 and (self.window == self._first or 2 * steps > len(self.means) * self.window)

    def resume(self, steps: int) -> None:
        """Take the shape that `steps` steps would have led to, so that `arrays` can be filled from a file."""
        self.steps = steps
        while len(self.means) * self.window < steps:
            self.window *= 2
