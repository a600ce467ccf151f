"""Shapes as matplotlib's artists."""

from typing import Any

import numpy as np
from matplotlib import patches
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.text import Text

from workbench.core.showing.appearance import LABEL_TEXT, SMALLEST_TEXT, image_colours
from workbench.core.showing.palette import Theme
from workbench.core.views import Dots, Image, Label, Line, Polygon, Shape, box
from workbench.files.figures.paper import POINT, lettering, printable, width_of

WEIGHT = 0.8
"""Lines on paper are a little finer than on a screen."""


def draw_shapes(axes: Axes, shapes: list[Shape], theme: Theme) -> None:
    """In order, on axes that have their place and their limits."""
    left, right = axes.get_xlim()
    unit = axes.bbox.width / abs(right - left)
    for order, shape in enumerate(shapes):
        if isinstance(shape, Label):
            artist = _label(shape, theme, unit)
        elif isinstance(shape, Image):
            artist = _image(shape, theme, axes)
        else:
            artist = outline(shape, theme)
        if artist:
            artist.set_zorder(3 + order / len(shapes))
            axes.add_artist(artist)


def outline(shape: Dots | Line | Polygon, theme: Theme) -> Artist | None:
    points, colour = np.asarray(shape.points, float).reshape(-1, 2), theme.code(shape.colour)
    points = points[np.isfinite(points).all(axis=1)]
    if not len(points):
        return None
    if isinstance(shape, Polygon):
        return patches.Polygon(points, facecolor=colour, alpha=shape.opacity, linewidth=0)
    if isinstance(shape, Line):
        if shape.pairs:  # A line breaks at NaN.
            strokes = points[: len(points) // 2 * 2].reshape(-1, 4)
            points = np.pad(strokes, ((0, 0), (0, 2)), constant_values=np.nan).reshape(-1, 2)
        line = Line2D(*points.T, color=colour, alpha=shape.opacity, linewidth=shape.width * POINT * WEIGHT)
        line.set(linestyle=(0, (3, 2.5)) if shape.dashed else "-", solid_capstyle="butt" if shape.pairs else "round")
        return line
    if shape.symbol == "tile":
        corners = np.array(box(-0.5, -0.5, 1, 1)) * shape.size
        return PolyCollection(list(points[:, None] + corners), facecolors=colour, linewidths=0)
    style: dict[str, Any] = {"mfc": colour, "mec": theme.paper, "mew": 0.3, "ms": shape.size * POINT}
    if shape.symbol == "ring":
        style |= {"mfc": "none", "mec": colour, "mew": min(1.5, shape.size / 4) * POINT}
    return Line2D(*points.T, linestyle="", marker="*" if shape.symbol == "star" else "o", **style)


def _label(label: Label, theme: Theme, unit: float) -> Artist | None:
    """`unit` is a unit across, in pixels."""
    size = 0.9 * LABEL_TEXT * label.size
    if label.room:
        size *= min(1, abs(label.room) * unit / (width_of(label.text, size) or 1))
    if not (label.text and np.isfinite(label.at).all()) or (label.room and size < 0.8 * SMALLEST_TEXT):
        return None
    style = lettering(size, theme.code(label.colour))
    return Text(*label.at, printable(label.text), ha="center", va="center_baseline", **style)


def _image(image: Image, theme: Theme, axes: Axes) -> Artist | None:
    if not np.size(image.values):
        return None
    picture = AxesImage(axes, interpolation="bilinear" if image.smooth else "nearest", alpha=image.opacity)
    picture.set_data(image_colours(image, theme))
    picture.set_extent((*image.across, image.down[1], image.down[0]))
    return picture
