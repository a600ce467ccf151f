"""A chart's axes, with their numbers and names, the lines of theory, the marks of edits and a colour scale."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from workbench.core.offers import Bounds
from workbench.core.showing.appearance import image_span, tick_texts
from workbench.core.views import Image
from workbench.files.figures.panels import Chart
from workbench.files.figures.paper import LINE, POINT, SMALL, TEXT, Area, Paper, elided, lettering, width_of, wrapped
from workbench.files.figures.shapes import draw_shapes

TICK, NAME = 7, 19
"""The pixels that the ticks and an axis's name take."""
LEVEL_LINE, SCALE = 12, 10
Ticks = dict[float, str]


def draw_chart(paper: Paper, area: Area, chart: Chart) -> None:
    chart = replace(chart, x=_opened(chart.x), y=_opened(chart.y))
    if scale := _scale_of(chart):
        scale_ticks = _numbers(image_span(scale), area.height / 50)
        area = area.within(right=14 + SCALE + TICK + _widest(scale_ticks) + NAME)
    if chart.axes:
        axes, area = _plot(paper, area, chart, chart.axes)
    else:
        axes, area = _picture(paper, area, chart)
    draw_shapes(axes, list(chart.shapes), paper.theme)
    if scale:
        _colour_scale(paper, Area(area.right + 20, area.top, area.right + 20 + SCALE, area.bottom), scale, scale_ticks)


def _opened(ends: Bounds) -> Bounds:
    return ends if ends[0] != ends[1] else (ends[0] - max(abs(ends[0]), 1) / 2, ends[0] + max(abs(ends[0]), 1) / 2)


def _picture(paper: Paper, area: Area, chart: Chart) -> tuple[Axes, Area]:
    """A square picture shows more than it asks for, so as to fill its area. Gives the part that it asked for."""
    ends = np.array([chart.x, chart.y], float)
    if chart.square:
        units = np.array([area.width, area.height]) / np.ptp(ends, axis=1)
        middle = ends.mean(axis=1, keepdims=True)
        ends = middle + (ends - middle) * (units / units.min())[:, None]
    axes = paper.axes(area)
    axes.set(xlim=ends[0], ylim=ends[1])
    axes.set_axis_off()
    return axes, _squared(area, chart)


def _squared(area: Area, chart: Chart) -> Area:
    if not chart.square:
        return area
    units = np.ptp([chart.x, chart.y], axis=1)
    spare = ((area.width, area.height) - units * min(area.width / units[0], area.height / units[1])) / 2
    return area.within(*spare, *spare)


def _plot(paper: Paper, area: Area, chart: Chart, names: tuple[str, str]) -> tuple[Axes, Area]:
    levels = [level for level in chart.levels if min(chart.y) <= level.value <= max(chart.y)]
    labels = [wrapped(level.label, max(area.width / 6, 76), 3, SMALL) for level in levels]
    if chart.y_ticks:
        up = _named(chart.y_ticks, chart.y, area.width * 0.36)
    else:
        up = _powers(chart.y, area.height / 34) if chart.log else _numbers(chart.y, area.height / 36)
    left = _steady(_widest(up) + TICK + NAME * bool(names[1]))
    right = max([16, *(width_of(line, SMALL) + 6 for lines in labels for line in lines)])
    inner = area.within(left, 6 + 10 * bool(chart.marks), right, TICK + LINE + NAME * bool(names[0]))
    inner = _squared(inner, chart)
    across = _named(chart.x_ticks, chart.x, 90) if chart.x_ticks else _numbers(chart.x, inner.width / 56, chart.steps)
    slanted = _closest(across, chart.x, inner.width) < _widest(across) + 4 and _widest(across) > 24
    if slanted:
        inner = inner.within(bottom=0.71 * _widest(across) - 4)
    across = _thinned(across, chart.x, inner.width, LINE + 3 if slanted else _widest(across) + 5)

    axes = paper.axes(inner)
    axes.set(yscale="log" if chart.log else "linear", xlim=chart.x, ylim=chart.y)
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    _show_ticks(paper, axes, across, up if chart.log else _thinned(up, chart.y, inner.height, SMALL), slant)
    axes.spines[["top", "right"]].set_visible(False)
    if chart.steps:
        axes.grid(axis="y", color=paper.theme.faint, linewidth=0.5)
    below = inner.bottom + TICK + LINE + NAME / 2 + (0.71 * _widest(across) - 4) * slanted
    paper.write((inner.left + inner.right) / 2, below, elided(names[0], area.width), ha="center")
    _name_upwards(paper, inner.left - left + TEXT / 2, inner, names[1])
    _levels(paper, axes, inner, [level.value for level in levels], labels)
    _marks(paper, axes, inner, chart)
    return axes, inner


def _name_upwards(paper: Paper, x: float, beside: Area, name: str) -> None:
    """A long name shrinks a little before it is cut short."""
    room = beside.height + 2 * NAME
    size = max(TEXT * min(1, room / (width_of(name) + 1)), 9)
    middle = (beside.top + beside.bottom) / 2
    paper.write(x, middle, elided(name, room, size), size, ha="center", rotation=90, rotation_mode="anchor")


def _show_ticks(paper: Paper, axes: Axes, across: Ticks, up: Ticks, slant: dict[str, Any]) -> None:
    style, edge = lettering(SMALL, paper.theme.ink), paper.theme.muted
    axes.tick_params(length=3 * POINT, width=0.6, pad=3 * POINT, color=edge)
    axes.minorticks_off()
    axes.spines[:].set(color=edge, linewidth=0.6, zorder=5)
    axes.set_xticks(list(across), list(across.values()), **style, **slant)
    axes.set_yticks(list(up), list(up.values()), **style)


def _steady(margin: float) -> float:
    """Margins move in jumps, so that the frames of an animation do not shake."""
    return math.ceil(margin / 8) * 8


def _widest(ticks: Ticks) -> float:
    return max((width_of(text, SMALL) for text in ticks.values()), default=0)


def _inside(value: float, ends: Bounds) -> bool:
    slack = 1e-9 * abs(ends[1] - ends[0])
    return min(ends) - slack <= value <= max(ends) + slack


def _named(ticks: Ticks, ends: Bounds, room: float) -> Ticks:
    return {at: elided(name, room, SMALL) for at, name in sorted(ticks.items()) if _inside(at, ends)}


def _numbers(ends: Bounds, most: float, whole: bool = False) -> Ticks:
    found = MaxNLocator(max(round(most), 3), steps=[1, 2, 5, 10], integer=whole).tick_values(min(ends), max(ends))
    values = [float(value) for value in found if _inside(value, ends)]
    return dict(zip(values, tick_texts(values, found[1] - found[0]), strict=True))


def _powers(ends: Bounds, most: float) -> Ticks:
    """Powers of ten, and between them 2 and 5 where the axis is short."""
    low, high = np.log10(sorted(ends))
    if high - low < 1:
        return _numbers(ends, most / 2)
    powers = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / max(most, 2)))
    values = [digit * 10.0**power for power in powers for digit in ((1, 2, 5) if 3 * (high - low) < most else (1,))]
    return {value: f"{value:,.6g}".replace("-", "−") for value in values if low <= np.log10(value) <= high}


def _closest(ticks: Ticks, ends: Bounds, length: float) -> float:
    """The pixels between the nearest two."""
    return min(np.diff(list(ticks)), default=np.inf) * length / abs(ends[1] - ends[0])


def _thinned(ticks: Ticks, ends: Bounds, length: float, room: float) -> Ticks:
    return dict(list(ticks.items())[:: max(math.ceil(room / _closest(ticks, ends, length)), 1)])


def _levels(paper: Paper, axes: Axes, area: Area, values: list[float], labels: list[list[str]]) -> None:
    """Their names stand in the margin, where they hide nothing, and make way for each other."""
    heights = [paper.area.height - axes.transData.transform((0, value))[1] for value in values]
    order = np.argsort(heights)
    tops, free = {}, area.top - LEVEL_LINE / 2
    for k in order:
        tops[k] = max(heights[k] - len(labels[k]) * LEVEL_LINE / 2, free)
        free = tops[k] + len(labels[k]) * LEVEL_LINE + 2
    free = area.bottom + LEVEL_LINE / 2
    for k in reversed(order):
        top = min(tops[k], free - len(labels[k]) * LEVEL_LINE)
        free = top - 2
        axes.axhline(values[k], color=paper.theme.muted, linewidth=0.7, linestyle=(0, (5, 3)), zorder=2)
        for row, line in enumerate(labels[k]):
            paper.write(area.right + 5, top + (row + 0.5) * LEVEL_LINE, line, SMALL, "muted")


def _marks(paper: Paper, axes: Axes, area: Area, chart: Chart) -> None:
    """Their words stand above the plot. Of marks that crowd each other, the latest is shown."""
    line_before = text_before = np.inf
    for step, words in reversed(chart.marks):
        x = axes.transData.transform((step, chart.y[0]))[0]
        if _inside(step, chart.x) and x <= line_before - 8:
            line_before, words = x, elided(words, area.width / 2, SMALL)
            axes.axvline(step, color=paper.theme.ink, linewidth=0.7, linestyle=(0, (1, 2)), zorder=2)
            width = width_of(words, SMALL)
            left = min(max(x - width / 2, area.left), area.right - width)
            if left + width < text_before:
                paper.write(left, area.top - 8, words, SMALL)
                text_before = left - 8


def _scale_of(chart: Chart) -> Image | None:
    """An image whose colours stand for a named number, if all such share its scale."""
    named = [each for each in chart.shapes if isinstance(each, Image) and each.name and each.scale != "classes"]
    scales = {(each.name, each.scale, *map(float, image_span(each))) for each in named}
    return named[0] if len(scales) == 1 and np.ptp(image_span(named[0])) > 0 else None


def _colour_scale(paper: Paper, area: Area, image: Image, ticks: Ticks) -> None:
    low, high = span = image_span(image)
    axes = paper.axes(area)
    axes.set(xlim=(0, 1), ylim=span)
    axes.yaxis.tick_right()
    _show_ticks(paper, axes, {}, ticks, {})
    ramp = replace(image, values=np.linspace(high, low, 128)[:, None], across=(0, 1), down=(high, low), span=span)
    draw_shapes(axes, [ramp], paper.theme)
    _name_upwards(paper, area.right + TICK + _widest(ticks) + NAME / 2, area, image.name)
