"""What a figure shows: plain data that shares nothing with a run, and so can be drawn on any thread."""

import math
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError, quoted
from workbench.core.offers import Bounds
from workbench.core.showing.appearance import MOST_TICKS, legend_keys
from workbench.core.showing.layout import SIDE, cells
from workbench.core.showing.palette import LIGHT, Theme
from workbench.core.views import Bars, Curves, Dots, Level, Line, Listing, Point, Scene, Shape, Sketchpad, Trail, View
from workbench.engine.showing import depiction
from workbench.engine.showing.glimpse import Glimpse
from workbench.engine.showing.plotting import SMALLEST, Plot

MOST_PANELS = 24
SMALLEST_INCHES, LARGEST_INCHES = 2, 24
ONE_VIEW, EACH_OF_SEVERAL, TALLEST = (6.4, 4.2), (4.6, 3.2), 9.0
"""Inches."""
LETTERS_A_LINE, MOST_LINES_A_CELL = 75, 8
_MOUSE_HINT = re.compile(r"(Click|Drag|Draw) ")
BANDS = "Bands are 95% intervals of the mean"


@dataclass(frozen=True)
class Chart:
    """Shapes. With axis names it is a plot; without, a picture."""

    title: str
    note: str
    shapes: Sequence[Shape]
    x: Bounds
    y: Bounds
    """From the bottom to the top."""
    axes: tuple[str, str] | None = None
    square: bool = False
    x_ticks: dict[float, str] | None = None
    y_ticks: dict[float, str] | None = None
    keys: Sequence[Dots | Line] = ()
    log: bool = False
    steps: bool = False
    """Whether it is a plot against the step, with whole numbers across and a grid."""
    levels: Sequence[Level] = ()
    marks: Sequence[tuple[int, str]] = ()


@dataclass(frozen=True)
class Tabulation:
    title: str
    note: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


Panel = Chart | Tabulation


@dataclass(frozen=True)
class Sheet:
    """A whole figure."""

    panels: Sequence[Panel]
    title: str = ""
    moment: str = ""
    """Beside the title, such as "Round 200"."""
    inches: tuple[float, float] | None = None
    theme: Theme = field(default=LIGHT, repr=False)
    even: bool = False
    """Whether the panels are all of one size. Otherwise they lie as in the window."""

    def __post_init__(self) -> None:
        if not 1 <= len(self.panels) <= (most := MOST_PANELS if self.even else SIDE):
            raise InputError(f"a figure holds 1 to {most} views, not {len(self.panels)}")
        if self.inches is not None:
            if np.shape(self.inches) != (2,) or not all(isinstance(each, int | float) for each in self.inches):
                raise InputError(f"size: must be a width and a height in inches, not {quoted(self.inches)}")
            least = [SMALLEST_INCHES / min(place[k] for place in self.places()) for k in (2, 3)]
            if not all(low - 1e-9 <= given <= LARGEST_INCHES for low, given in zip(least, self.inches, strict=True)):
                raise InputError(
                    f"size: this figure needs from {least[0]:.3g}x{least[1]:.3g} to {LARGEST_INCHES}x{LARGEST_INCHES} "
                    f"inches, not {self.inches[0]:g}x{self.inches[1]:g}"
                )

    @classmethod
    def blank(cls, count: int) -> "Sheet":
        return cls([Tabulation("", "", (), ())] * count)

    def places(self) -> list[tuple[float, float, float, float]]:
        """Each panel's left, top, width and height, as shares of the whole."""
        count = len(self.panels)
        if not self.even:
            return [(c / SIDE, r / SIDE, width / SIDE, height / SIDE) for r, c, height, width in cells(count)]
        across = count if count < 4 else math.ceil(count**0.5)
        down = math.ceil(count / across)
        return [(k % across / across, k // across / down, 1 / across, 1 / down) for k in range(count)]

    def size(self) -> tuple[float, float]:
        """In inches."""
        if self.inches or len(self.panels) == 1:
            return self.inches or (ONE_VIEW[0], _height_alone(self.panels[0]))
        _, _, widths, heights = zip(*self.places(), strict=True)
        return EACH_OF_SEVERAL[0] / min(widths), max(EACH_OF_SEVERAL[1] / min(heights), ONE_VIEW[1])


def _height_alone(panel: Panel) -> float:
    """Long lists get room for their rows, and pictures follow their own proportions."""
    if isinstance(panel, Tabulation):
        lines = sum(min(1 + sum(map(len, row)) // LETTERS_A_LINE, MOST_LINES_A_CELL) for row in panel.rows[:100])
        return min(1.3 + 0.2 * lines, TALLEST)
    if panel.square and (across := abs(panel.x[1] - panel.x[0])):
        return float(np.clip(1 + 5.4 * abs(panel.y[1] - panel.y[0]) / across, 2.6, 5.6))
    return min(max(ONE_VIEW[1], 1.2 + 0.17 * len(panel.y_ticks or ())), TALLEST)


def _note(view: View) -> str:
    """Without the sentences that say what to do with the mouse."""
    sentences, touchable = view.note.split(". "), view.gesture or isinstance(view, Sketchpad)
    return ". ".join(each for each in sentences if not (touchable and _MOUSE_HINT.match(each)))


def curves_panel(view: Curves, drawn: Plot, step_name: str) -> Chart:
    shapes = [*drawn.bands, *(line for _, line in drawn.singles), *drawn.lines]
    if view.log:
        shapes = [replace(shape, points=np.maximum(shape.points, (-np.inf, SMALLEST))) for shape in shapes]
    note = ". ".join(filter(None, [view.note, drawn.note, BANDS * bool(drawn.bands)]))
    marks = [*drawn.edits, *([] if drawn.cursor is None else [(drawn.cursor, f"{step_name} {drawn.cursor:,}")])]
    chart = Chart(view.title, note, shapes, drawn.x, drawn.y, (step_name, view.axis), keys=drawn.keys, log=view.log)
    return replace(chart, steps=True, levels=view.levels, marks=sorted(marks))


def bars_panel(view: Bars, run: Glimpse) -> Chart:
    rows = depiction.bars(view, run)
    names = {float(place): name for place, (name, *_) in enumerate(rows)}
    shapes, extent = depiction.bar_shapes(rows), depiction.bar_extent(rows)
    return Chart(view.title, _note(view), shapes, *extent, (view.axis, ""), y_ticks=names)


def scene_panel(view: Scene | Trail, runs: Sequence[Glimpse] = ()) -> Chart:
    scene, shapes = depiction.scene_of(view), deepcopy(depiction.scene_shapes(view, runs))
    x, y = extent if np.isfinite(extent := depiction.scene_extent(scene)).all() else (scene.x, scene.y)
    across, up = (ticks if ticks and len(ticks) <= MOST_TICKS else None for ticks in (scene.x_ticks, scene.y_ticks))
    return Chart(view.title, _note(view), shapes, x, y, scene.axes, scene.square, across, up, legend_keys(shapes))


def sketch_panel(view: Sketchpad, pixels: Array, strokes: Sequence[Sequence[Point]] = ()) -> Chart:
    shapes = [*depiction.pad_shapes(pixels.copy(), strokes), *depiction.reading_shapes(view, pixels, left=1.1)[1]]
    return Chart(view.title, _note(view), shapes, (-0.02, 2.12), (1.02, -0.02), square=True)


def panel_of(view: View, runs: Sequence[Glimpse], active: int) -> Panel:
    """Any view but curves, which need a `Plot`."""
    if isinstance(view, Bars):
        return bars_panel(view, runs[active])
    if isinstance(view, Listing):
        return Tabulation(view.title, view.note, list(view.headings), [list(row) for row in view.draw()])
    if isinstance(view, Sketchpad):
        return sketch_panel(view, view.sample)
    assert isinstance(view, Scene | Trail)
    return scene_panel(view, runs)
