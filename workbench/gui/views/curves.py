"""Series against the step, for every variant and kept run, each with its mean and band."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication

from workbench.core.compiling import Array
from workbench.core.offers import Bounds
from workbench.core.showing.appearance import with_margin
from workbench.core.views import Curves, Line, Polygon
from workbench.engine.results.outline import Singles
from workbench.engine.showing.plotting import FAINT, Bands, Plot, is_rewound, plot, scaled
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import drop_down
from workbench.gui.state.engine_thread import Snapshot
from workbench.gui.views.card import PlotCard
from workbench.gui.views.layer import Layer, Plain
from workbench.gui.views.marks import Marks
from workbench.gui.views.shapes import OVERHANG, Shapes, Tracks

SMOOTH_POINTS = 2500
"""Curves of more points than this in all are antialiased only at rest."""
REACH = 4
"""How many pixels from a replicate's line still point at it."""

S = TypeVar("S", bound=Plain)


class CurvesCard(PlotCard[Curves]):
    picked = Signal(int)
    """The number of the replicate whose line was clicked."""

    def __init__(self, view: Curves, step_name: str) -> None:
        super().__init__(view)
        self.variants: Sequence[Curves | None] = [view]
        """The same view as each variant describes it."""
        self.last_step = 1
        self._step_name = step_name
        self.singles: Singles | None = None
        self.drawn: Plot | None = None
        self._details: Sequence[Bands] = ()
        self._snapshot: Snapshot | None = None
        self._edits: object = None
        self.name_axis("bottom", step_name)
        self.name_axis("left", view.axis)
        self.plot.getAxis("left").setLogMode(view.log)
        self.plot.showGrid(True)
        self.plot.getAxis("left").setZValue(-1000)
        self.bands, self.lines, self.marks = Shapes(), Tracks(), Marks()
        self.faint, self.kept = Layer(FAINT), Layer()
        self.bands.smooth = False
        for item in self.faint, self.kept, self.bands, self.marks, self.lines:
            self.box.addItem(item, ignoreBounds=True)
        self.chooser = drop_down("Whose curves to show")
        self.chooser.activated.connect(lambda: self.show_details(self._details))
        self.header.insertWidget(1, self.chooser)
        self._settle = QTimer(self, singleShot=True, interval=120)
        self._settle.timeout.connect(lambda: self.zoomed.emit(*map(int, self.box.viewRange()[0])))
        self.box.sigRangeChangedManually.connect(lambda: self._settle.start())
        self._clicked = 0
        self._single_click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._single_click.timeout.connect(lambda: self.picked.emit(self._clicked))
        self.plot.scene().sigMouseClicked.connect(self._click)

    def take_view(self, view: Curves) -> None:
        super().take_view(view)
        if list(view.choices) != [self.chooser.itemText(k) for k in range(self.chooser.count())]:
            self.chooser.clear()
            self.chooser.addItems(list(view.choices))
        self.chooser.setVisible(len(view.choices) > 1)

    def show_details(self, details: Sequence[Bands]) -> None:
        """Finer points for the steps that are zoomed in on, for each variant."""
        self._details = details
        if self._snapshot:
            self.draw(self._snapshot)

    def show_singles(self, singles: Singles | None) -> None:
        self.singles = singles
        self.show_details(self._details)

    def forget(self) -> None:
        """Drop what belongs to runs that are gone."""
        self._snapshot, self._details, self._edits, self.singles = None, (), None, None
        self.back.hide()

    def unzoom(self) -> None:
        self._single_click.stop()
        self.back.hide()
        self.show_details(())

    def _placed(self, shape: S) -> S:
        if not self.view.log:
            return shape
        steps, values = np.asarray(shape.points).T
        return replace(shape, points=np.column_stack([steps, scaled(values, log=True)]))

    def draw(self, snapshot: Snapshot) -> None:
        old, self._snapshot = self._snapshot, snapshot
        steady = old is not None and _goes_on(old, snapshot)
        if old and steady and _same_curves(old, snapshot):
            return
        edits, before = snapshot.runs[snapshot.active].edits, self.drawn
        drawn = self.drawn = plot(
            self.variants,
            snapshot.runs,
            snapshot.active,
            snapshot.kept,
            step_name=self._step_name,
            last_step=self.last_step,
            choice=self.chooser.currentText(),
            details=self._details,
            singles=self.singles,
            edits=self.drawn.edits if self.drawn and edits == self._edits else None,
        )
        self._edits, self.marks.edits = edits, drawn.edits
        smooth = self.lines.smooth
        self._paint(drawn, snapshot.running)
        self._repaint(_grown(before, drawn) if steady and before and smooth == self.lines.smooth else None)
        self.marks.levels = [
            replace(level, value=float(scaled(level.value, self.view.log))) for level in self.view.levels
        ]
        self.legend.show_keys(drawn.keys)
        self.set_note(self.view.note, drawn.note)
        if self.back.isHidden():
            self.fit()

    def _paint(self, drawn: Plot, running: bool) -> None:
        """Only the variants' own curves are painted afresh as they grow."""
        faint: list[Plain] = []
        kept: list[Plain] = []
        bands: list[Plain] = []
        lines: list[Plain] = []
        shapes: list[Plain] = [*drawn.bands, *(line for _, line in drawn.singles), *drawn.lines]
        for shape in map(self._placed, shapes):
            if isinstance(shape, Line) and shape.opacity < 1:
                faint.append(replace(shape, opacity=1))
            elif shape.colour in drawn.kept_colours:
                kept.append(shape)
            else:
                (bands if isinstance(shape, Polygon) else lines).append(shape)
        self.faint.hold(faint, not running)
        self.kept.hold(kept, not running)
        self.bands.shapes = bands
        cursor = [] if drawn.cursor is None else [Line([(drawn.cursor, -1e30), (drawn.cursor, 1e30)], "ink", 1.2)]
        self.lines.smooth = not running or sum(len(line.points) for line in lines) * theme.scale() ** 2 <= SMOOTH_POINTS
        self.lines.shapes = [*cursor, *lines]
        self.marks.curves = [np.asarray(line.points) for line in [*kept, *lines] if isinstance(line, Line)]

    def _repaint(self, steps: Bounds | None) -> None:
        """The strip between two steps, or else all."""
        if steps is None:
            self.lines.update()
            return
        left, right = (self.box.mapViewToScene(QPointF(step, 0)).x() for step in steps)
        area, reach = self.box.geometry().adjusted(-1, -1, 1, 1), theme.px(OVERHANG)
        strip = QRectF(left - reach, area.top(), right - left + 2 * reach, area.height())
        self.plot.viewport().update((strip & area).toAlignedRect())

    def fit(self) -> None:
        if self.drawn:
            across, upwards = self.drawn.x, (np.log10 if self.view.log else np.array)(self.drawn.y).tolist()
            if not all(map(math.isclose, [*across, *upwards], chain(*self.box.viewRange()))):
                self.box.setRange(xRange=across, yRange=upwards, padding=0)

    def replicate_at(self, point: QPointF) -> int | None:
        """The number of the replicate whose thin line passes nearest to a point, if one is within reach."""
        if not (self.drawn and self.drawn.singles and self._snapshot):
            return None
        offsets = ((self._placed(line).points - np.array(point.toTuple())) for _, line in self.drawn.singles)
        gaps = [_distance(points / self.box.viewPixelSize()) for points in offsets]
        first = self._snapshot.runs[self._snapshot.active].current.first_replicate
        return first + self.drawn.singles[np.argmin(gaps)][0] if min(gaps) <= theme.px(REACH) else None

    def _click(self, event: Any) -> None:
        """A click counts once it is clear that it is not the start of a double click, which undoes the zoom."""
        if event.button() == Qt.MouseButton.LeftButton and not event.double():
            inside = self.box.sceneBoundingRect().contains(event.scenePos())
            if inside and (number := self.replicate_at(self.box.mapSceneToView(event.scenePos()))) is not None:
                self._clicked = number
                self._single_click.start()

    def value_at(self, point: QPointF) -> str:
        rows = [
            (curve.name, curve.points[np.abs(curve.points[:, 0] - point.x()).argmin()])
            for curve in (self.drawn.curves if self.drawn else ())
            if len(curve.points)
        ]
        lines = [f"{name}: {with_margin(mean, high)}" for name, (_, mean, _, high) in rows]
        if (number := self.replicate_at(point)) is not None:
            lines.append(f"Replicate {number}: click to open it")
        return "\n".join([f"{self._step_name} {rows[0][1][0]:,.0f}", *lines]) if rows else ""


def _distance(points: Array) -> float:
    """From the origin to the line through some points."""
    starts, strokes = points[:-1], np.diff(points, axis=0)
    along = np.clip(-(starts * strokes).sum(axis=1) / (strokes**2).sum(axis=1), 0, 1)
    return float(np.hypot(*(starts + along[:, None] * strokes).T).min(initial=np.inf))


def _goes_on(old: Snapshot, new: Snapshot) -> bool:
    """Whether the runs have only gone further."""
    rewound = is_rewound(new.runs[new.active]) or is_rewound(old.runs[old.active])
    same_edits = all(a.edits == b.edits for a, b in zip(old.runs, new.runs, strict=False))
    return (
        old is not new and old.running and new.running and old.commands == new.commands and same_edits and not rewound
    )


def _same_curves(old: Snapshot, new: Snapshot) -> bool:
    """In a long run, most snapshots bring the very same bands as the last."""
    return all(a.bands[0] is b.bands[0] and a.bands[1] is b.bands[1] for a, b in zip(old.runs, new.runs, strict=False))


def _grown(old: Plot, new: Plot) -> Bounds | None:
    """The steps between which the curves have changed, unless more has changed than their ends."""
    if (old.x, old.y, len(old.curves)) != (new.x, new.y, len(new.curves)):
        return None
    ends: list[float] = []
    for was, now in zip(old.curves, new.curves, strict=True):
        kept = len(was.points) - 1  # The last window may have been open.
        if was.points[:kept].tobytes() != now.points[:kept].tobytes() or len(now.points) <= kept:
            return None
        if len(now.points) and now.points.tobytes() != was.points.tobytes():
            ends += [now.points[max(kept - 1, 0), 0], now.points[-1, 0]]
    return (min(ends), max(ends)) if ends else None
