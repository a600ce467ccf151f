"""Series that only repeat another, and so take no memory of their own."""

from collections.abc import Mapping, Sequence

import numpy as np

from workbench.core.compiling import Array
from workbench.core.record import Record


class Echo(Record):
    of: str
    """A series that is no echo itself."""
    opposite: bool = False
    """Whether it is 1 less that series, as the share of the second of two actions is."""


class Spelling:
    """Which of some series are held, and how all of them follow from those."""

    def __init__(self, names: Sequence[str], echoes: Mapping[str, Echo]) -> None:
        self.held = np.array([k for k, name in enumerate(names) if name not in echoes], np.uint32)
        rows = {names[k]: row for row, k in enumerate(self.held)}
        self.sources = np.array([rows[echoes[name].of if name in echoes else name] for name in names], np.intp)
        self.opposite = np.array([name in echoes and echoes[name].opposite for name in names], bool)

    def alike(self, held: Array) -> Array:
        """For counts and variances, whose second axis is the series that are held."""
        return held if len(self.sources) == len(self.held) else held[:, self.sources]

    def values(self, held: Array) -> Array:
        """The same for values and their means."""
        spelled = self.alike(held)
        for k in np.flatnonzero(self.opposite):
            spelled[:, k] = 1 - spelled[:, k]
        return spelled
