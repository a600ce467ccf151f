"""Traces: the numbers that an update used, kept for one watched seat so that the learner can explain it.

A trace is no part of the state. It is not saved or digested, and no rule may read it.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from workbench.core.compiling import Array, compiled

NOWHERE = -1


@compiled
class Trace(NamedTuple):
    watched: Array
    """One number: the place that is watched, or NOWHERE."""
    numbers: Array
    """NaN until they are first noted."""
    rows: Array

    def among(self, chosen: Array) -> int:
        """The watched place if it is one of the chosen, or NOWHERE: for notes before and after a loop over places."""
        i = self.watched[0]
        return i if i != NOWHERE and chosen[i] else NOWHERE

    def follows(self, i: int) -> bool:
        return self.watched[0] == i

    def keep(self, row: int, values: Array) -> None:
        """Note a flat array, or as much of it as the row holds."""
        for k in range(min(len(values), self.rows.shape[1])):
            self.rows[row, k] = values[k]


def note(trace: Trace, *numbers: Any) -> None:
    """Fill a trace's numbers, in the order in which they were named. Compiled code can call this too."""
    trace.numbers[:] = numbers


class Notes(dict[str, Any]):
    """A copy of a trace, whose slots also read as attributes. It is empty if nothing has been noted."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def also(self, **more: Any) -> "Notes":
        """With further slots, such as one number out of a row. Blank notes stay blank."""
        return Notes(self | more) if self else self

    def at(self, k: int, **rows: str) -> "Notes":
        """With a further slot for place k of each named row."""
        return self and self.also(**{name: self[row][k] for name, row in rows.items()})


@dataclass(frozen=True)
class NamedTrace:
    trace: Trace
    numbers: list[str]
    rows: list[str]
    serving: tuple[int, ...]

    def read(self) -> Notes:
        """Slots whose names end in # are whole numbers, and lose the mark."""
        if np.isnan(self.trace.numbers[0]):
            return Notes()
        pairs = zip(self.numbers, self.trace.numbers.tolist(), strict=True)
        numbers = {name.rstrip("#"): int(value) if name.endswith("#") else value for name, value in pairs}
        return Notes(numbers | dict(zip(self.rows, self.trace.rows.copy(), strict=True)))
