"""A sheet as a matplotlib figure: its heading, and each panel's title, note, legend and body."""

import io
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from workbench.core.compiling import Array
from workbench.core.views import Dots, Line
from workbench.files.figures.charts import draw_chart
from workbench.files.figures.panels import MOST_LINES_A_CELL, Chart, Panel, Sheet, Tabulation
from workbench.files.figures.paper import FONT, LINE, SMALL, TEXT, Area, Paper, elided, width_of, wrapped
from workbench.files.figures.shapes import outline

DOTS_AN_INCH, MOST_DOTS = 300, 4800
MARGIN, TITLE, HEADING, SAMPLE, ROW = 9, 12.5, 15, 24, 18
SETTINGS: dict[Any, Any] = {
    "font.sans-serif": [FONT, "Verdana", "Helvetica", "Arial"],
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "workbench",
}
"""Text stays text, and the same figure makes the same file."""
UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_lock = threading.RLock()


@contextmanager
def _own_settings() -> Iterator[None]:
    """matplotlib keeps these for the whole process. They are put back afterwards, and the user's own play no part."""
    defaults: Any = {key: value for key, value in matplotlib.rcParamsDefault.items() if "backend" not in key}
    with _lock, matplotlib.rc_context(defaults | SETTINGS):
        yield


def dots_an_inch(sheet: Sheet) -> float:
    return min(DOTS_AN_INCH, MOST_DOTS / max(sheet.size()))


def rendered(sheet: Sheet, form: str) -> bytes:
    """`form` is png, svg or pdf."""
    file = io.BytesIO()
    with _own_settings():
        figure_of(sheet).savefig(file, format=form, dpi=dots_an_inch(sheet), metadata=UNDATED.get(form))
    return file.getvalue()


def pixels_of(sheet: Sheet, longest_side: float) -> Array:
    """Row × column × red, green, blue and alpha."""
    with _own_settings():
        canvas = FigureCanvasAgg(figure_of(sheet))
        canvas.figure.set_dpi(longest_side / max(sheet.size()))
        canvas.draw()
    return np.asarray(canvas.buffer_rgba())


def figure_of(sheet: Sheet) -> Figure:
    with _own_settings():
        paper = Paper(sheet.size(), sheet.theme)
        area = _heading(paper, sheet)
        for panel, (left, top, width, height) in zip(sheet.panels, sheet.places(), strict=True):
            x, y = area.left + left * area.width, area.top + top * area.height
            _panel(paper, Area(x, y, x + width * area.width, y + height * area.height).within(*[MARGIN] * 4), panel)
    return paper.figure


def _heading(paper: Paper, sheet: Sheet) -> Area:
    if not (sheet.title or sheet.moment):
        return paper.area
    area = paper.area.within(MARGIN, MARGIN, MARGIN)
    moment, y = elided(sheet.moment, area.width / 2), area.top + HEADING * 0.6
    paper.write(area.right, y, moment, colour="muted", ha="right")
    title = elided(sheet.title, area.width - width_of(moment) - 20, HEADING, bold=True)
    paper.write(area.left, y, title, HEADING, bold=True)
    return paper.area.within(top=2 * HEADING)


def _panel(paper: Paper, area: Area, panel: Panel) -> None:
    if panel.title:
        paper.write(area.left, area.top + TITLE / 2, elided(panel.title, area.width, TITLE, True), TITLE, bold=True)
        area = area.within(top=TITLE + 5)
    for line in wrapped(panel.note, area.width, 3, SMALL):
        paper.write(area.left, area.top + LINE / 2 - 1, line, SMALL, "muted")
        area = area.within(top=LINE - 1)
    if isinstance(panel, Chart):
        draw_chart(paper, _legend(paper, area, panel.keys).within(top=4), panel)
    else:
        _table(paper, area.within(top=4), panel)


def _legend(paper: Paper, area: Area, keys: Sequence[Dots | Line]) -> Area:
    """It flows above the plot, and so never hides the data. Gives the area under it."""
    x, y = area.left, area.top + LINE / 2 + 2
    for key in keys:
        label = elided(key.label, area.width - SAMPLE, SMALL)
        if x > area.left and x + SAMPLE + width_of(label, SMALL) > area.right:
            x, y = area.left, y + LINE
        if isinstance(key, Line):
            sample: Dots | Line = replace(key, points=[(x + 1, y), (x + SAMPLE - 6, y)], pairs=False)
        else:
            sample = replace(key, points=[(x + 10, y)], size=12 if key.symbol == "star" else 8)
        if artist := outline(sample, paper.theme):
            artist.set_transform(paper.pixels)
            paper.figure.add_artist(artist)
        paper.write(x + SAMPLE, y, label, SMALL)
        x += SAMPLE + width_of(label, SMALL) + 12
    return area.within(top=(y + LINE / 2 - area.top) * bool(keys))


def _table(paper: Paper, area: Area, table: Tabulation) -> None:
    """As many rows as fit. The widest columns give way first, and their text wraps."""
    rows = table.rows[: int(area.height // ROW)]
    wanted = np.array([max(map(width_of, column)) + 14 for column in zip(table.headings, *rows, strict=False)])
    size = TEXT * np.clip(area.width / max(wanted.sum(), 1), 0.85, 1)
    wanted, widest = wanted * size / TEXT + 1, area.width
    while np.minimum(wanted, widest).sum() > area.width:
        widest *= 0.97
    widths = np.minimum(wanted, widest)
    y, shown = area.top + 2, -1
    paper.rule(area, area.top)
    for row in [table.headings, *rows]:
        cells = [wrapped(text, width - 10, MOST_LINES_A_CELL, size) for text, width in zip(row, widths, strict=False)]
        height = ROW + (LINE - 2) * (max([1, *map(len, cells)]) - 1)
        if y + height > area.bottom - ROW * (shown + 1 < len(table.rows)):
            break
        for left, lines in zip(area.left + np.cumsum(widths) - widths, cells, strict=False):
            for k, line in enumerate(lines):
                paper.write(left, y + ROW / 2 + k * (LINE - 2), line, size, "muted" if shown < 0 else "ink")
        y, shown = y + height, shown + 1
        if not shown:
            paper.rule(area, y, "muted")
            y += 2
    paper.rule(area, y + 1)
    if shown < len(table.rows):
        paper.write(
            area.left, y + ROW / 2 + 2, f"The first {max(shown, 0)} of {len(table.rows):,} rows", SMALL, "muted"
        )
