"""A sweep as a project holds it."""

from dataclasses import dataclass, field

from pydantic import Field

from workbench.core.record import Prose, Record
from workbench.engine.sweeping.grid import MOST_AXES, Grid
from workbench.engine.sweeping.results import Results

MOST_LINES = 6
"""By default, a second axis with more names than this, or with more than three numbers, makes a heat map."""


class Look(Record):
    """Which of a sweep's results its plot shows."""

    series: Prose = ""
    """By default the headline."""
    across: int = Field(ge=0)
    second: int | None = Field(None, ge=0)
    """The axis that has a curve, or a row of the heat map, for each value."""
    heat: bool = False
    place: list[int] = Field(max_length=MOST_AXES)
    """The chosen point. On the other axes, it is the slice on show."""

    @classmethod
    def first(cls, grid: Grid) -> "Look":
        """Numbers go across, and names, such as the types of learner, get a curve each."""
        numeric = [type(axis.values[0]) in (int, float) for axis in grid.axes]
        dull = [2 if len(axis) == 1 else int(axis.path == "seed") for axis in grid.axes]
        across, *others = sorted(range(len(numeric)), key=lambda a: (dull[a], not numeric[a]))
        second = min((a for a in others if dull[a] < 2), key=lambda a: (dull[a], numeric[a]), default=None)
        heat = second is not None and len(grid.axes[second]) > (3 if numeric[second] else MOST_LINES)
        return cls(across=across, second=second, heat=heat, place=[0] * len(numeric))

    def suits(self, grid: Grid) -> bool:
        axes = range(len(grid.axes))
        shown = self.across in axes and self.second != self.across and self.second in (None, *axes)
        return shown and len(self.place) == len(axes) and all(0 <= self.place[a] < len(grid.axes[a]) for a in axes)


@dataclass(eq=False)
class Sweep:
    grid: Grid
    look: Look
    results: Results = field(default_factory=Results)

    @classmethod
    def begin(cls, grid: Grid) -> "Sweep":
        return cls(grid, Look.first(grid))

    def series(self) -> list[str]:
        """Those that some run has, the headline first."""
        found = self.results.series
        return [name for name in dict.fromkeys([*self.grid.series, *found]) if name in found or not found]
