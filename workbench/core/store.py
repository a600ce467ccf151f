"""Where models keep their state and write their series.

A model asks for its arrays by name each time that it is built. The first request makes the array and
later ones return it, so a live edit is just another build over the same state.
"""

import math
import mmap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from workbench.core.compiling import Array
from workbench.core.echoes import Echo
from workbench.core.errors import InputError
from workbench.core.numerics.chance import seed_streams
from workbench.core.numerics.vectors import all_within
from workbench.core.showing.traces import NOWHERE, NamedTrace, Trace

MOST_BYTES = 2**29
"""The most memory that the arrays of one replicate, or of one batch, may take."""
MOST_SERIES = 1024


def check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"each replicate needs at least {size / 2**20:,.0f} MB of memory, and the limit is "
            f"{MOST_BYTES // 2**20} MB; use a smaller model"
        )


def aligned_zeros(shape: tuple[int, ...], dtype: Any) -> Array:
    """Zeros that begin on a cache line, so that no vector instruction straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    block = np.zeros(size + 64, np.uint8)
    return np.ndarray(shape, dtype, block, -block.ctypes.data % 64)


@dataclass
class Slot:
    """One array of state, with what is needed to split it by replicate and to check it."""

    values: Array
    split: tuple[int, ...]
    """Its shape with an axis for the replicates."""
    axis: int
    limit: float | None
    below: int | Array | None

    def by_replicate(self) -> Array:
        """A view with the replicates first. Files and digests use it, as it is the same for any batch."""
        return np.moveaxis(self.values.reshape(self.split), self.axis, 0)

    def bounded(self) -> tuple[Array, float] | None:
        """Its numbers, and the limit beyond which the run has diverged, if there is one."""
        if self.limit is None or self.values.dtype.kind != "f" or not self.values.size:
            return None
        return self.values.reshape(-1), min(float(self.limit), float(np.finfo(self.values.dtype).max))

    def diverged(self) -> bool:
        return bool((bounded := self.bounded()) and not all_within(*bounded))

    def out_of_range(self) -> bool:
        return self.below is not None and bool(((self.values < 0) | (self.values >= self.below)).any())


class Sheet:
    """Named rows of numbers that models write in each step, for the engine to record."""

    def __init__(self, width: int) -> None:
        self.names: list[str] = []
        self.echoes: dict[str, Echo] = {}
        self.width = width
        # Rows are handed out before their number is known. Mapped memory costs nothing until it is written.
        rows = min(MOST_SERIES, max(64, 2**22 // width))
        self._cells = np.ndarray((rows, width), np.float32, mmap.mmap(-1, 4 * rows * width, access=mmap.ACCESS_COPY))

    def rows(self, names: Sequence[str]) -> Array:
        first = len(self.names)
        self.names += names
        if len(self.names) > len(self._cells):
            raise InputError(f"a run of this size can record at most {len(self._cells):,} series")
        self._cells[first : len(self.names)] = np.nan
        return self._cells[first : len(self.names)]

    @property
    def cells(self) -> Array:
        return self._cells[: len(self.names)]


@dataclass
class Store:
    """The arrays of one batch of replicates, as one model sees them.

    One axis of each array has `width` places: `copies` (such as a group's seats) times the replicates,
    with the replicate changing fastest. Light rules put it last, so that they vectorise.
    """

    seed: int
    replicates: range
    slots: dict[str, Slot]
    sheet: Sheet
    single: Sheet = field(default_factory=lambda: Sheet(1))
    prefix: str = ""
    copies: int = 1
    sizes: list[int] = field(default_factory=list)
    traces: dict[str, NamedTrace] = field(default_factory=dict)
    serving: tuple[int, ...] = ()
    """Where seats share copies, the copy that serves each seat. Traces follow the watched seat's."""
    first_replicate: int = 0
    """The number whose random streams the run's first replicate has."""

    @property
    def width(self) -> int:
        return self.copies * len(self.replicates)

    def within(self, name: str, copies: int = 1) -> "Store":
        """The store of a part, which has `copies` places for each place of this one."""
        return replace(self, prefix=f"{self.prefix}{name}.", copies=self.copies * copies)

    def apart(self) -> "Store":
        """The same state, but with series of its own, one number for each place, which are not recorded."""
        return replace(self, sheet=Sheet(self.width), single=Sheet(1))

    def array(
        self,
        name: str,
        dtype: Any = np.float64,
        *,
        before: tuple[int, ...] = (),
        after: tuple[int, ...] = (),
        limit: float | None = math.inf,
        below: int | Array | None = None,
    ) -> Array:
        """State of shape (*before, width, *after), all zeros until the kernel's `start` fills it.

        A float that is not finite, or is beyond `limit`, means that the run has diverged; None skips
        that check. An array that is used to index another must give `below`, and a file whose
        values do not keep to it is refused.
        """
        shape = (*before, self.width, *after)
        slot = self.slots.get(self.prefix + name)
        if slot is None:
            values = self.scratch(shape, dtype)
        elif slot.values.shape != shape:
            raise InputError("this change alters the size of the model, so it needs a restart")
        else:
            values = slot.values
        split = (*before, self.copies, len(self.replicates), *after)
        self.slots[self.prefix + name] = Slot(values, split, len(before) + 1, limit, below)
        return values

    def streams(self, name: str = "streams") -> Array:
        """A random stream for each place."""
        new = self.prefix + name not in self.slots
        streams = self.array(name, np.uint64)
        if new:
            numbers = range(self.first_replicate + self.replicates.start, self.first_replicate + self.replicates.stop)
            streams[:] = seed_streams(self.seed, self.prefix + name, self.copies, numbers)
        return streams

    def scratch(self, shape: tuple[int, ...], dtype: Any = np.float64) -> Array:
        """Working space. It is not saved, so nothing in it may outlive the part of a step that wrote it."""
        self.sizes.append(math.prod(shape) * np.dtype(dtype).itemsize)
        check_size(sum(self.sizes))
        return aligned_zeros(shape, dtype)

    def trace(self, name: str, numbers: str, rows: str = "", length: int = 0, dtype: Any = np.float64) -> Trace:
        """Room for what one place's update used: some numbers and some rows, each list of names split by spaces.

        It is not state, and each build starts it blank. End a name with # for a whole number.
        """
        shape = len(rows.split()), length if self.replicates.start == 0 else 0
        trace = Trace(np.array([NOWHERE], np.int64), np.full(len(numbers.split()), np.nan), np.zeros(shape, dtype))
        self.traces[self.prefix + name] = NamedTrace(trace, numbers.split(), rows.split(), self.serving)
        return trace

    def series(self, *names: str) -> Array:
        """Series × replicate. Write all of it in every step, with NaN where there is no value."""
        return self.sheet.rows(names)

    def echo(self, name: str, of: str, opposite: bool = False) -> None:
        """Say that a series is always the same as another, or 1 less it, so that only that one is recorded."""
        self.sheet.echoes[name] = Echo(of=of, opposite=opposite)

    def watched(self, *names: str) -> Array:
        """One number for each name, recorded for the first replicate alone: the series of single seats."""
        return self.single.rows(names).reshape(-1)
