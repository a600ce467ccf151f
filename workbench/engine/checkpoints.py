"""Copies of a run's state along its way, within a budget of bytes."""

import math
import time
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.core.compiling import Array
from workbench.engine.batch import State

PIECE = 2**13
"""Arrays are held in pieces of this many bytes. One that has not changed, as in a replay memory, is held once."""
OVERHEAD = 200
"""About what Python adds to each array held, in bytes."""
SPACING = 0.08
"""The seconds of work between checkpoints, until the budget is full."""
LARGEST = 2**26
"""A larger state has no checkpoints."""


@dataclass(frozen=True)
class _Held:
    shape: tuple[int, ...]
    dtype: np.dtype
    pieces: list[bytes]

    @classmethod
    def of(cls, array: Array, earlier: "_Held | None") -> "_Held":
        data = array.tobytes()
        pieces = [data[k : k + PIECE] for k in range(0, len(data), PIECE)]
        if earlier:
            pieces = [old if old == new else new for old, new in zip(earlier.pieces, pieces, strict=True)]
        return cls(array.shape, array.dtype, pieces)

    def array(self, replicates: int) -> Array:
        shape = (replicates, *self.shape[1:])
        pieces = self.pieces[: math.ceil(math.prod(shape) * self.dtype.itemsize / PIECE)]
        return np.ndarray(shape, self.dtype, b"".join(pieces))


@dataclass(frozen=True)
class Checkpoint:
    done: int
    held: dict[str, _Held]

    def state(self, replicates: int) -> State:
        """That of the first few replicates."""
        return {name: held.array(replicates) for name, held in self.held.items()}

    def bytes_beyond(self, earlier: "Checkpoint | None") -> int:
        shared = {id(piece) for held in earlier.held.values() for piece in held.pieces} if earlier else set()
        pieces = (piece for held in self.held.values() for piece in held.pieces)
        return OVERHEAD * len(self.held) + sum(8 + len(piece) * (id(piece) not in shared) for piece in pieces)


class Checkpoints:
    """Once they pass the budget, every other one goes, and they are taken half as often. The latest always stays."""

    def __init__(self, budget: int, size: int) -> None:
        """`size` is that of one state."""
        self.budget, self.memory = budget, 0
        self._possible = size <= LARGEST
        self._kept: list[Checkpoint] = []
        self._spacing, self._worked = SPACING, 0.0

    def __len__(self) -> int:
        return len(self._kept)

    def before(self, done: int) -> Checkpoint | None:
        """The latest that was taken after at most `done` parts."""
        count = bisect_right(self._kept, done, key=lambda each: each.done)
        return self._kept[count - 1] if count else None

    def note_work(self, seconds: float) -> bool:
        """Count some work, and say whether another checkpoint is due."""
        self._worked += seconds
        return self._worked >= self._spacing

    def take(self, done: int, state: Callable[[], State]) -> None:
        latest, began = self._kept[-1] if self._kept else None, time.perf_counter()
        self._worked = 0.0
        if not self._possible or (latest and latest.done >= done):
            return
        held = {name: _Held.of(array, latest.held[name] if latest else None) for name, array in state().items()}
        self._kept.append(Checkpoint(done, held))
        self.memory += self._kept[-1].bytes_beyond(latest)
        while self.memory > self.budget and len(self._kept) > 1:
            self._spacing *= 2 if len(self._kept) > 2 else 1
            self._keep(self._kept[::-2][::-1])
        self._worked = -50 * (time.perf_counter() - began)  # So they take at most a fiftieth of the time.

    def _keep(self, kept: list[Checkpoint]) -> None:
        self._kept = kept
        self.memory = sum(each.bytes_beyond(earlier) for earlier, each in zip([None, *kept], kept, strict=False))

    def up_to(self, done: int) -> "Checkpoints":
        """Those that a branch made after `done` parts shares with its run."""
        shared = Checkpoints(self.budget, 0)
        shared._possible, shared._spacing = self._possible, self._spacing
        shared._keep([each for each in self._kept if each.done <= done])
        return shared
