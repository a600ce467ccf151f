"""Paints shapes over a plot. Positions are in the plot's units, while lines and text keep their size."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF, QTransform

from workbench.core import palette
from workbench.core.appearance import LABEL_TEXT, SMALLEST_TEXT, colour_entries, colour_table, image_colours
from workbench.core.compiling import Array
from workbench.core.views import Dots, Image, Label, Line, Polygon, Shape
from workbench.gui import theme


class Overlay(pg.GraphicsObject):
    """Covers the visible part of a plot, and paints in pixels."""

    smooth = True

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    @pg.debug.warnOnException  # An exception that reached Qt here would end the program.
    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.transform()
        painter.resetTransform()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.smooth)
        self.draw(painter, to_pixels)

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        raise NotImplementedError


class Shapes(Overlay):
    shapes: Sequence[Shape] = ()

    def show_shapes(self, shapes: Sequence[Shape]) -> None:
        self.shapes = shapes
        self.update()

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        for shape in self.shapes:
            painter.save()
            paint_shape(painter, to_pixels, shape)
            painter.restore()


def paint_shape(painter: QPainter, to_pixels: QTransform, shape: Shape) -> None:
    if isinstance(shape, Label):
        _label(painter, to_pixels, shape)
    elif isinstance(shape, Image):
        _image(painter, to_pixels, shape)
    elif len(shape.points):
        points = np.asarray(shape.points, float) * (to_pixels.m11(), to_pixels.m22()) + (to_pixels.dx(), to_pixels.dy())
        points = np.clip(points[np.isfinite(points).all(axis=1)], -1e5, 1e5)
        if not len(points):
            return
        if isinstance(shape, Dots):
            _dots(painter, to_pixels, shape, points)
        elif isinstance(shape, Line):
            _line(painter, shape, points)
        else:
            _polygon(painter, shape, points)


def _qt_points(points: Array) -> QPolygonF:
    return pg.functions.arrayToQPolygonF(points[:, 0], points[:, 1])


def _line(painter: QPainter, line: Line, points: Array) -> None:
    pen = QPen(theme.colour(line.colour, line.opacity), line.width * theme.scale())
    if line.dashed:
        pen.setDashPattern([3, 3])
        painter.setPen(pen)
        if not line.pairs:
            painter.drawPolyline(_qt_points(points))
            return
    # Qt draws separate strokes with square ends many times faster than one thick path, or round ends.
    joined = Qt.PenCapStyle.RoundCap if line.width > 3 else Qt.PenCapStyle.SquareCap
    pen.setCapStyle(Qt.PenCapStyle.FlatCap if line.pairs else joined)
    painter.setPen(pen)
    strokes = points[: len(points) // 2 * 2].reshape(-1, 4) if line.pairs else np.hstack([points[:-1], points[1:]])
    lines = pg.Qt.internals.PrimitiveArray(pg.QtCore.QLineF, 4)
    lines.resize(len(strokes))
    lines.ndarray()[:] = strokes
    if len(strokes):
        painter.drawLines(*lines.drawargs())


def _polygon(painter: QPainter, polygon: Polygon, points: Array) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.colour(polygon.colour, polygon.opacity))
    painter.drawPolygon(_qt_points(points))


def _dots(painter: QPainter, to_pixels: QTransform, dots: Dots, points: Array) -> None:
    colour, radius = theme.colour(dots.colour), dots.size / 2 * theme.scale()
    if dots.symbol == "tile":
        width, height = (abs(dots.size * unit) for unit in (to_pixels.m11(), to_pixels.m22()))
        for x, y in points.tolist():
            painter.fillRect(QRectF(x - width / 2, y - height / 2, width, height), colour)
        return
    scale = painter.device().devicePixelRatioF()
    stamp = _stamp(dots.symbol, radius, colour.name(), theme.current().paper, scale)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for x, y in (points - stamp.width() / scale / 2).tolist():
        painter.drawImage(QPointF(x, y), stamp)


@lru_cache(maxsize=256)
def _stamp(symbol: str, radius: float, colour: str, paper: str, scale: float) -> QImage:
    side = int((2 * radius + 4) * scale)
    stamp = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    stamp.setDevicePixelRatio(scale)
    stamp.fill(0)
    with QPainter(stamp) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / scale / 2, side / scale / 2)
        painter.setPen(
            pg.mkPen(colour, width=min(1.5 * theme.scale(), radius / 2), cosmetic=False)
            if symbol == "ring"
            else pg.mkPen(paper, width=0.7)
        )
        painter.setBrush(pg.mkBrush(None if symbol == "ring" else colour))
        if symbol == "star":
            angles, reach = np.arange(10) * np.pi / 5, radius * np.tile([1.1, 0.47], 5)
            painter.drawPolygon(_qt_points(np.stack([reach * np.sin(angles), -reach * np.cos(angles)], axis=1)))
        else:
            painter.drawEllipse(QPointF(), radius, radius)
    return stamp


def _label(painter: QPainter, to_pixels: QTransform, label: Label) -> None:
    font, size = QFont("Inter"), LABEL_TEXT * label.size * theme.scale()
    font.setPixelSize(round(size))
    if label.room:
        size *= min(1, abs(label.room * to_pixels.m11()) / (QFontMetricsF(font).horizontalAdvance(label.text) or 1))
        if size < SMALLEST_TEXT:
            return
        font.setPixelSize(int(size))
    centre = to_pixels.map(QPointF(*label.at))
    painter.setFont(font)
    painter.setPen(theme.colour(label.colour))
    painter.drawText(QRectF(centre.x() - 1000, centre.y() - 100, 2000, 200), Qt.AlignmentFlag.AlignCenter, label.text)


def _image(painter: QPainter, to_pixels: QTransform, image: Image) -> None:
    if not np.size(image.values):
        return
    if np.ndim(image.values) == 3:
        pixels = np.take(image_colours(image, theme.current()), [2, 1, 0, 3], axis=2)
    else:
        pixels = np.ascontiguousarray(_colour_table(image.scale, theme.current())[colour_entries(image)])
    corners = (to_pixels.map(QPointF(x, y)) for x, y in zip(image.across, image.down, strict=True))
    place = QRectF(*corners)
    shrunk = abs(place.width()) < pixels.shape[1] and abs(place.height()) < pixels.shape[0]
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.smooth or shrunk)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setOpacity(image.opacity)
    painter.translate(place.topLeft())
    painter.scale(place.width() / pixels.shape[1], place.height() / pixels.shape[0])
    painter.drawImage(0, 0, pg.functions.ndarray_to_qimage(pixels, QImage.Format.Format_ARGB32_Premultiplied))


@lru_cache
def _colour_table(scale: str, look: palette.Theme) -> Array:
    """A word for each entry: alpha, red, green and blue, from its highest byte down."""
    return colour_table(scale, look) @ np.array([2**16, 2**8, 1, 2**24], np.uint32)
