"""The shapes of bars, scenes, trails and sketchpads. The window and exported figures both draw from these."""

from collections.abc import Sequence

import numpy as np

from workbench.core.compiling import Array
from workbench.core.offers import Bounds
from workbench.core.views import Bars, Dots, Image, Label, Line, Point, Polygon, Scene, Shape, Sketchpad, Trail, box
from workbench.engine.showing.glimpse import Glimpse
from workbench.engine.showing.plotting import points_so_far

Bar = tuple[str, int, Array]
"""Its name and colour, and its mean, low and high."""


def bars(view: Bars, run: Glimpse) -> list[Bar]:
    summary = run.summary if view.recent else {}
    found = []
    for k, (series, name) in enumerate(view.lines.items()):
        points = np.array([[0, *summary[series].values()]], float) if series in summary else points_so_far(run, series)
        known = len(points) and np.isfinite(points[-1, 1])
        found.append((name, k, points[-1, 1:] if known else np.array([0, np.nan, np.nan])))
    return sorted(found, key=lambda bar: -bar[2][0]) if view.ranked else found


def bar_shapes(rows: Sequence[Bar]) -> list[Shape]:
    """Bar k lies at height k."""
    shapes: list[Shape] = []
    for place, (_, colour, (mean, low, high)) in enumerate(rows):
        shapes.append(Polygon(box(0, place - 0.36, mean, 0.72), colour, 0.85))
        shapes.append(Line([(low, place), (high, place)], "ink", 1.6))
    return shapes


def bar_extent(rows: Sequence[Bar]) -> tuple[Bounds, Bounds]:
    """Across, and from the bottom to the top."""
    ends = np.concatenate([[0], *(values for *_, values in rows)])
    low, high = np.nanmin(ends), np.nanmax(ends)
    unit = 10 ** np.floor(np.log10(high - low or 1)) / 4
    return (np.floor(low / unit) * unit, (np.floor(high / unit) + 1) * unit), (len(rows) - 0.4, -0.6)


def scene_of(view: Scene | Trail) -> Scene:
    return view.ground if isinstance(view, Trail) else view


def scene_extent(scene: Scene) -> tuple[Bounds, Bounds]:
    return scene.extent() if scene.extent else (scene.x, scene.y)


def scene_shapes(view: Scene | Trail, runs: Sequence[Glimpse]) -> list[Shape]:
    """The scene, and over it the trail of each run."""
    with np.errstate(all="ignore"):
        shapes = list(scene_of(view).draw())
    if isinstance(view, Trail):
        for k, run in enumerate(runs):
            columns = [points_so_far(run, series)[:, 1] for series in view.series]
            if len({len(column) for column in columns}) == 1:
                path = np.stack(columns, axis=1) @ np.array(view.corners, float)
                shapes += [Line(path, k, 1.6, run.name), Dots(path[:1], k, 9, "ring"), Dots(path[-1:], k, 12)]
    return shapes


def pad_shapes(pixels: Array, strokes: Sequence[Sequence[Point]]) -> list[Shape]:
    """A drawing in the unit square, whose y runs downwards."""
    return [
        Image(pixels, (0, 1), (0, 1), span=(0, 1), opacity=0.45 if strokes else 1),
        *(Line([stroke[0], *stroke], "ink", 5) for stroke in strokes),
        Line([*box(0, 0, 1, 1), (0, 0)], "muted", 1),
    ]


def reading_shapes(view: Sketchpad, pixels: Array, left: float = 0) -> tuple[str, list[Shape]]:
    """The name that the learner gives a drawing, and its scores in a unit square that begins at `left`."""
    with np.errstate(all="ignore"):
        scores = np.nan_to_num(view.read(pixels)) * pixels.any()
    best, width = int(scores.argmax()), 1 / len(view.names)
    reading = view.names[best] if pixels.any() else ""
    shapes: list[Shape] = [Label((left + 0.5, 0.12), f"Read as {reading}" if reading else "", size=2, room=1)]
    for k, (name, score) in enumerate(zip(view.names, scores, strict=True)):
        x = left + (k + 0.12) * width
        shapes.append(Polygon(box(x, 0.88, 0.76 * width, -0.6), "faint", 0.5))
        shapes.append(Polygon(box(x, 0.88, 0.76 * width, -0.6 * score), 0 if k == best else "muted"))
        shapes.append(Label((left + (k + 0.5) * width, 0.95), name, room=width))
    return reading, shapes
