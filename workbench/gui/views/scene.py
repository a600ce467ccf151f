"""Scenes of shapes, and the trails that series trace over them."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal

from workbench.core.showing.appearance import MOST_TICKS
from workbench.core.views import Image, Scene, Touch, Trail
from workbench.engine.showing.depiction import scene_extent, scene_of, scene_shapes
from workbench.gui.parts.widgets import drop_down
from workbench.gui.state.engine_thread import Snapshot
from workbench.gui.views.card import PlotCard
from workbench.gui.views.shapes import Shapes


class _TouchBox(pg.ViewBox):
    """The left button makes gestures, where the view has any."""

    touched = Signal(object, object, bool)
    touchable = False

    def mouseClickEvent(self, event: Any) -> None:
        if self.touchable and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.touched.emit(event.scenePos(), event.scenePos(), True)

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if not self.touchable or event.button() != Qt.MouseButton.LeftButton:
            super().mouseDragEvent(event, axis)
            return
        event.accept()
        if event.isStart():
            self.touched.emit(event.buttonDownScenePos(), event.buttonDownScenePos(), True)
        self.touched.emit(event.scenePos(), event.buttonDownScenePos(), False)


class SceneCard(PlotCard[Scene | Trail]):
    def __init__(self, view: Scene | Trail) -> None:
        super().__init__(view, _TouchBox(enableMenu=False))
        self.shapes = Shapes()
        self.box.addItem(self.shapes, ignoreBounds=True)
        self.tools = drop_down("Tool", "What the mouse does on this view")
        if view.gesture and view.gesture.tools:
            self.tools.addItems(view.gesture.tools)
        self.header.insertWidget(1, self.tools)
        self.tools.setVisible(self.tools.count() > 0)
        self.box.touchable = bool(view.gesture)
        self.box.touched.connect(self._touch)
        self._last_touch = (0.0, 0.0)
        self.take_view(view)

    @property
    def scene(self) -> Scene:
        return scene_of(self.view)

    def take_view(self, view: Scene | Trail) -> None:
        super().take_view(view)
        scene = self.scene
        for side, name, ticks in zip(
            ("bottom", "left"), scene.axes or ("", ""), (scene.x_ticks, scene.y_ticks), strict=True
        ):
            self.plot.showAxis(side, scene.axes is not None)
            if scene.axes:
                self.name_axis(side, name)
                self.plot.getAxis(side).setTicks([list(ticks.items())] if ticks and len(ticks) <= MOST_TICKS else None)
        self.box.invertY(scene.y[0] > scene.y[1])
        self.box.setAspectLocked(scene.square)
        if self.back.isHidden():
            self.fit()

    def fit(self) -> None:
        x, y = scene_extent(self.scene)
        if np.isfinite([x, y]).all():
            self.box.setRange(xRange=x, yRange=sorted(y), padding=0)

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        if self.back.isHidden():
            self.fit()

    def draw(self, snapshot: Snapshot) -> None:
        shapes = scene_shapes(self.view, snapshot.runs)
        self.shapes.show_shapes(shapes)
        self.legend.show_keys(shapes)
        if self.scene.extent and self.back.isHidden():
            self.fit()

    def _touch(self, at: QPointF, pressed_at: QPointF, first: bool) -> None:
        if gesture := self.view.gesture:
            point, start = (self.box.mapSceneToView(each).toTuple() for each in (at, pressed_at))
            previous, self._last_touch = point if first else self._last_touch, point
            if changes := gesture.changes(Touch(point, previous, start, self.tools.currentText(), first)):
                self.gestured.emit(changes)

    def value_at(self, point: QPointF) -> str:
        scene, lines = self.scene, []
        for name, ticks, value in zip(scene.axes or (), (scene.x_ticks, scene.y_ticks), point.toTuple(), strict=False):
            lines.append(f"{name}: {ticks[min(ticks, key=lambda at: abs(at - value))] if ticks else f'{value:.3g}'}")
        for image in self.shapes.shapes:
            if isinstance(image, Image) and image.name:
                (left, right), (top, bottom) = image.across, image.down
                down, across = (point.y() - top) / (bottom - top), (point.x() - left) / (right - left)
                if 0 <= down < 1 and 0 <= across < 1:
                    value = image.values[int(down * image.values.shape[0]), int(across * image.values.shape[1])]
                    lines += [f"{image.name}: {value:.4g}"] if np.isfinite(value) else []
        return "\n".join(lines)
