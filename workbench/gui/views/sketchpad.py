"""A pad to draw on, beside the learner's scores for the drawing."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from workbench.core.compiling import Array
from workbench.core.views import Shape, Sketchpad
from workbench.engine.showing.depiction import pad_shapes, reading_shapes
from workbench.gui.parts.widgets import icon_button
from workbench.gui.state.engine_thread import Snapshot
from workbench.gui.views.card import Card
from workbench.gui.views.pointer import Pointer
from workbench.gui.views.shapes import paint_shapes

FINENESS = 4
"""Ink is laid on a finer grid, and then counted in blocks."""
PEN_RADIUS = 0.085


def inked(strokes: list[list[tuple[float, float]]], shape: tuple[int, int]) -> Array:
    """Strokes as pixels from 0 to 1. The drawing is centred and fills the pad, as scanned examples do."""
    lines = [np.array([stroke[0], *stroke]) for stroke in strokes]
    points = np.vstack([np.linspace(line[:-1], line[1:], 12).reshape(-1, 2) for line in lines])
    low, high = points.min(axis=0), points.max(axis=0)
    scale = (1 - 2 * PEN_RADIUS) / max((high - low).max(), 0.05)
    points = (points - (low + high) / 2) * (min(scale, 0.55 / max(high[0] - low[0], 0.05)), scale) + 0.5
    y, x = ((np.arange(size * FINENESS) + 0.5) / (size * FINENESS) for size in shape)
    points = np.unique(points.round(2), axis=0)
    near = (x[None, :, None] - points[:, 0]) ** 2 + (y[:, None, None] - points[:, 1]) ** 2 < PEN_RADIUS**2
    return near.any(axis=2).reshape(shape[0], FINENESS, shape[1], FINENESS).mean(axis=(1, 3), dtype=np.float32)


class _Pad(QWidget):
    drawn = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.strokes: list[list[tuple[float, float]]] = []
        self.on_pad: list[Shape] = []
        self.beside: list[Shape] = []

    def square(self) -> QRectF:
        side = min(self.height() - 12, self.width() * 0.45)
        return QRectF(2, (self.height() - side) / 2, side, side)

    def _on_square(self, at: QPointF) -> tuple[float, float]:
        x, y = np.clip(((at - self.square().topLeft()) / self.square().width()).toTuple(), 0, 1)
        return x, y

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.square().contains(event.position()):
            self.strokes.append([self._on_square(event.position())])
            self.drawn.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.strokes and self.square().contains(event.position()):
            self.strokes[-1].append(self._on_square(event.position()))
            self.drawn.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        square = self.square()
        rest = QRectF(square.right() + 16, square.top(), self.width() - square.right() - 20, square.height())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for area, shapes in (square, self.on_pad), (rest, self.beside):
                paint_shapes(painter, QTransform(area.width(), 0, 0, area.height(), area.x(), area.y()), shapes)


class SketchpadCard(Card[Sketchpad]):
    def __init__(self, view: Sketchpad) -> None:
        self.pad = _Pad()
        super().__init__(view, self.pad)
        self.reading = ""
        self.pixels = view.sample
        self.header.insertWidget(1, icon_button("eraser", "Clear the pad", self.clear))
        self.pad.drawn.connect(self._ink)
        self.pointer = Pointer(self.pad, view.title, self.clear, self.pad)

    def clear(self) -> None:
        self.pad.strokes.clear()
        self.pixels = np.zeros(self.view.shape, np.float32)
        self._read()

    def _ink(self) -> None:
        self.pixels = inked(self.pad.strokes, self.view.shape)
        self._read()

    def draw(self, snapshot: Snapshot) -> None:
        self._read()

    def _read(self) -> None:
        self.pad.on_pad = pad_shapes(self.pixels, self.pad.strokes)
        self.reading, self.pad.beside = reading_shapes(self.view, self.pixels)
        self.pad.update()
