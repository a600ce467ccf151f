"""A slice of a sweep as curves with bands, or as a heat map. The window and exported figures both draw this."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.compiling import Array
from workbench.core.offers import Bounds
from workbench.core.views import Dots, Image, Label, Line, Point, Polygon, Scene, Shape
from workbench.engine.sweeping.axes import Axis, Range, brief
from workbench.engine.sweeping.grid import Place
from workbench.engine.sweeping.sweep import Look, Sweep

MOST_POINTS, MOST_CURVES, MOST_CELLS = 1000, 10, 200
"""Past these, the plot shows evenly spaced values of an axis."""
MOST_TICKS, MOST_DOTS, MOST_NUMBERS = 11, 60, 150


@dataclass(frozen=True)
class Ruler:
    """Some of an axis's values, and where they lie on a plot."""

    picks: list[int]
    at: Array
    ticks: dict[float, str]
    continuous: bool

    @classmethod
    def of(cls, axis: Axis, most: int, cells: bool) -> "Ruler":
        """Numbers are in order. Unless they are `cells`, they lie on a scale: of ratios, if they are spread so."""
        picks = axis.spread(most)
        numeric = all(type(axis.values[k]) in (int, float) for k in picks)
        picks = sorted(picks, key=axis.values.__getitem__) if numeric else picks
        values = [axis.values[k] for k in picks]
        stride = math.ceil(len(picks) / (MOST_TICKS if numeric else 2 * MOST_TICKS))
        if not numeric or values[0] == values[-1]:
            return cls(picks, np.arange(len(picks), dtype=float), _named(axis, picks, range(len(picks)), stride), False)
        log = axis.values.log if isinstance(axis.values, Range) else _grows_by_ratios(values)
        scaled = np.log10(np.array(values, float)) if log else np.array(values, float)
        continuous = not cells and axis.path != "seed"
        at = scaled if continuous else np.arange(len(picks), dtype=float)
        marks = _round_numbers(scaled[0], scaled[-1], whole=log or all(type(value) is int for value in values))
        if len(marks) > 1 and (continuous or (stride > 1 and isinstance(axis.values, Range))):
            names = (brief(float(10**mark if log else mark)) for mark in marks)
            return cls(picks, at, dict(zip(np.interp(marks, scaled, at).tolist(), names, strict=True)), continuous)
        return cls(picks, at, _named(axis, picks, at.tolist(), stride), continuous)

    def nearest(self, k: int) -> int:
        """Which of the picks is closest to a position on the axis."""
        return int(np.abs(np.array(self.picks) - k).argmin())


def _named(axis: Axis, picks: list[int], at: Sequence[float], stride: int) -> dict[float, str]:
    return dict(zip(at[::stride], map(axis.name, picks[::stride]), strict=True))


def _round_numbers(low: float, high: float, whole: bool) -> list[float]:
    """A few from `low` to `high`, for ticks."""
    power = 10.0 ** math.floor(math.log10((high - low) / (MOST_TICKS - 1) or 1))
    unit = next(power * k for k in (1, 2, 5, 10) if (high - low) / (power * k) <= MOST_TICKS - 1 + 1e-9)
    unit = max(unit, 1) if whole else unit
    return [float(f"{k * unit:.15g}") for k in range(math.ceil(low / unit - 1e-9), math.floor(high / unit + 1e-9) + 1)]


def _grows_by_ratios(values: list[float]) -> bool:
    return (
        len(values) > 2
        and values[0] > 0
        and values[-1] >= 50 * values[0]
        and values[(len(values) - 1) // 2] < values[-1] / 5
    )


class Plot:
    """The results as they stand when it is made."""

    def __init__(self, sweep: Sweep, look: Look | None = None) -> None:
        grid, look = self.grid, self.look = sweep.grid, look or sweep.look
        self.series = look.series or next(iter(sweep.series()), "")
        self.name = grid.series.get(self.series, self.series)
        self.heat = look.heat and look.second is not None
        self.across = Ruler.of(grid.axes[look.across], MOST_CELLS if self.heat else MOST_POINTS, self.heat)
        shown = [a for a in (look.across, look.second) if a is not None]
        self.second, offsets = None, [0]
        if look.second is not None:
            self.second = Ruler.of(grid.axes[look.second], MOST_CELLS if self.heat else MOST_CURVES, True)
            offsets = [k * grid.strides[look.second] for k in self.second.picks]
        corner = grid.number([0 if a in shown else k for a, k in enumerate(look.place)])
        self.numbers = corner + np.add.outer(offsets, np.array(self.across.picks) * grid.strides[look.across])
        """Curve, or row from the bottom, × column."""
        figures, self.failed = sweep.results.figures(self.series, self.numbers)
        self.mean, self.low, self.high = np.moveaxis(figures, -1, 0)
        self._slice = [axis.equation(look.place[a]) for a, axis in enumerate(grid.axes) if a not in shown]
        self._thinned = self.numbers.size < math.prod(len(grid.axes[a]) for a in shown)

    def cell(self, place: Place) -> tuple[int, int]:
        """The row and column that show a point of the grid."""
        row = self.second.nearest(place[self.look.second]) if self.second and self.look.second is not None else 0
        return row, self.across.nearest(place[self.look.across])

    @cached_property
    def limits(self) -> tuple[Bounds, Bounds]:
        at, rows = self.across.at, len(self.numbers)
        margin = (at[-1] - at[0]) / 40 if self.across.continuous else 0.5
        if self.heat:
            return (-0.5, at[-1] + 0.5), (-0.5, rows - 0.5)
        low, high = _span(np.array([self.mean, self.low, self.high]))
        room = (high - low) / 12
        return (at[0] - margin, at[-1] + margin), (low - room * (1 + self.failed.any()), high + room)

    @cached_property
    def points(self) -> Array:
        """Row × column × (x, y). On a curve, a run without a value lies at the foot of the plot."""
        rows = np.arange(len(self.numbers))[:, None]
        dodge = 0 if self.heat or self.across.continuous else (rows - rows.mean()) * min(0.6 / len(rows), 0.14)
        bottom, top = self.limits[1]
        y = rows if self.heat else np.where(np.isnan(self.mean), bottom + (top - bottom) / 30, self.mean)
        return np.stack(np.broadcast_arrays(self.across.at + dodge, y, self.mean)[:2], axis=-1)

    def describe(self, row: int, column: int) -> str:
        """A point's values and its result, on lines of their own."""
        mean, low, high = (each[row, column] for each in (self.mean, self.low, self.high))
        result = f"{self.name}: {mean:.4g}" + f" (95%: {low:.4g} to {high:.4g})" * bool(low == low)
        result = "This run failed" if self.failed[row, column] else result if mean == mean else "No value"
        return f"{self.grid.describe(int(self.numbers[row, column]))}\n{result}"

    def nearest(self, point: Point, pixel: Point) -> tuple[int, int]:
        """The row and column nearest to a point, given the size of a pixel."""
        distances = (((self.points - point) / pixel) ** 2).sum(axis=-1)
        row, column = np.unravel_index(distances.argmin(), distances.shape)
        return int(row), int(column)

    def scene(self) -> Scene:
        axes, look = self.grid.axes, self.look
        shapes = self._cells() if self.heat else self._curves()
        if len(failures := self.points[self.failed]):
            shapes += [Label(point, "×", "bad") for point in failures if len(failures) <= MOST_NUMBERS]
            shapes.append(Dots(failures[:: math.ceil(len(failures) / MOST_POINTS)], "bad", 15, "ring", "Failed"))
        banded = not self.heat and np.isfinite(self.low).any()
        notes = [
            "Mean of the last tenth of the steps" + ", with its 95% interval" * bool(banded),
            *[", ".join(self._slice)] * bool(self._slice),
            *["Only evenly spaced values are drawn"] * self._thinned,
        ]
        return Scene(
            self.name or "Sweep",
            lambda: shapes,
            *self.limits,
            axes=(axes[look.across].label, axes[look.second or 0].label if self.heat else self.name),
            square=False,
            x_ticks=self.across.ticks,
            y_ticks=self.second.ticks if self.heat and self.second else None,
            note=". ".join(notes),
        )

    @property
    def span(self) -> Bounds:
        """The values at the two ends of a heat map's colours."""
        return _span(self.mean)

    def _cells(self) -> list[Shape]:
        (low, high), (x, y) = self.span, self.limits
        shapes: list[Shape] = [Image(self.mean[::-1], x, (y[1], y[0]), span=(low, high), name=self.name)]
        known = np.isfinite(self.mean) & (self.mean.size <= MOST_NUMBERS)
        digits = int(np.clip(2 - np.floor(np.log10(high - low)), 0, 8))
        for (across, up), value in zip(self.points[known], self.mean[known], strict=True):
            colour = "paper" if value > low + 0.65 * (high - low) else "ink"
            shapes.append(Label((across, up), f"{value:.{digits}f}".replace("-", "−"), colour, room=0.85))  # type: ignore[arg-type]
        return shapes

    def _curves(self) -> list[Shape]:
        bands: list[Shape] = []
        lines: list[Shape] = []
        for row, points in enumerate(self.points):
            name, known = self._curve_name(row), np.isfinite(self.mean[row])
            lows, highs = (np.stack([points[:, 0], edge[row]], axis=1) for edge in (self.low, self.high))
            banded = np.isfinite(self.low[row])
            if self.across.continuous:  # A curve breaks at a run without a value, and does not bridge it.
                bands += [Polygon(np.vstack([lows[s], highs[s][::-1]]), row, 0.18) for s in _stretches(banded)]
                lines += [Line(points[s], row, 2.4) for s in _stretches(known)]
                banded &= _lone(banded)
                known &= _lone(known) | (len(points) <= MOST_DOTS)
            lines.append(Line(np.hstack([lows[banded], highs[banded]]).reshape(-1, 2), row, 2, pairs=True))
            lines.append(Dots(points[known], row, 8 if self.across.continuous else 11, label=name))
        return bands + lines

    def _curve_name(self, row: int) -> str:
        if not self.second or self.look.second is None:
            return ""
        axis, k = self.grid.axes[self.look.second], self.second.picks[row]
        return axis.name(k) if axis.titles else axis.equation(k)


def _span(values: Array) -> Bounds:
    known = values[np.isfinite(values)]
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 1.0)
    return (low, high) if high - low > 1e-9 * abs(high) else (low - 0.5 - abs(low) / 100, high + 0.5 + abs(low) / 100)


def _stretches(known: Array) -> list[slice]:
    """The runs of two or more true values."""
    edges = np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2)
    return [slice(first, stop) for first, stop in edges.tolist() if stop - first > 1]


def _lone(known: Array) -> Array:
    padded = np.pad(known, 1)
    return ~(padded[:-2] | padded[2:])
