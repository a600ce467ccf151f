"""How shapes and axes look, whatever paints them: an image's colours, a legend's keys, and numbers on an axis."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.core.compiling import Array
from workbench.core.offers import Bounds
from workbench.core.showing.palette import Theme
from workbench.core.views import Dots, Image, Line

CLEAR = 255
"""The entry of a colour table that stands for NaN."""
LABEL_TEXT, SMALLEST_TEXT = 13, 8
"""Pixels. A label that would have to shrink further is left out."""
MOST_TICKS = 32
"""An axis with more names than this shows numbers."""


def image_span(image: Image) -> Bounds:
    """The values at the two ends of its colour scale."""
    if image.span:
        return image.span
    values = np.asarray(image.values, np.float32)
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if known.size else (0, 0)
    return (-max(-low, high), max(-low, high)) if image.scale == "signed" else (low, high)


def colour_entries(image: Image) -> Array:
    """Each value's place in the colour table."""
    values: Array = np.asarray(image.values, np.float32)
    known = np.isfinite(values)
    if image.scale != "classes":
        low, high = image_span(image)
        level = np.full_like(values, CLEAR // 2 * (image.scale == "signed"))
        values = (values - low) * ((CLEAR - 1) / (high - low)) if high > low else level
    return np.where(known, np.clip(values, 0, CLEAR - 1), CLEAR).astype(np.uint8)


def image_colours(image: Image, look: Theme) -> Array:
    """Row × column × red, green, blue and alpha, as bytes. Values with a third axis are colours already."""
    if np.ndim(image.values) == 3:
        return np.dstack([image.values[..., :3], np.full(image.values.shape[:2], 255)]).astype(np.uint8)
    return colour_table(image.scale, look)[colour_entries(image)]


@lru_cache
def colour_table(scale: str, look: Theme) -> Array:
    """Entry × red, green, blue and alpha, as bytes."""

    def channels(*codes: str) -> Array:
        return np.array([list(bytes.fromhex(f"{code[1:]}ff")) for code in codes], float)

    if scale == "classes":
        colours = channels(*map(look.code, range(CLEAR)))
    else:
        stops = channels(*[look.palette[1]] * (scale == "signed"), look.ground, look.palette[0])
        places = np.linspace(0, len(stops) - 1, CLEAR)
        colours = np.column_stack([np.interp(places, range(len(stops)), channel) for channel in stops.T])
    return np.vstack([colours.round(), np.zeros(4)]).astype(np.uint8)


def legend_keys(shapes: Sequence[object]) -> list[Dots | Line]:
    """The dots and lines that have a label, once each, without their points."""
    keys = {each.label: replace(each, points=()) for each in shapes if isinstance(each, Dots | Line) and each.label}
    return list(keys.values())


def with_margin(mean: float, high: float | None) -> str:
    """A mean, and half its interval if it has one."""
    return f"{mean:.4g}" + ("" if high is None or not np.isfinite(high) else f" ± {high - mean:.2g}")


def tick_texts(values: Sequence[float], spacing: float) -> list[str]:
    unit, suffix = next(((u, s) for u, s in ((1e9, " bn"), (1e6, " M")) if spacing >= u / 10), (1, ""))
    return [f"{round(value / unit, 10) + 0:,.10g}{suffix * (value != 0)}".replace("-", "−") for value in values]
