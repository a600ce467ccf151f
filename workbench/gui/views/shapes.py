"""Paints shapes over a plot. Positions are in the plot's units, while lines and text keep their size."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen, QPolygonF, QStaticText, QTransform

from workbench.core.compiling import Array
from workbench.core.showing import palette
from workbench.core.showing.appearance import LABEL_TEXT, SMALLEST_TEXT, colour_entries, colour_table, image_colours
from workbench.core.views import Dots, Image, Label, Line, Point, Polygon, Shape
from workbench.gui.parts import theme

FAR, FEW = 1e5, 6
"""Pixels beyond which Qt paints slowly or wrongly, and the most points that are quicker to hand over one by one."""
OVERHANG = 8
"""How many pixels a curve's line or dot may reach beyond its points."""
FLAT, ROUND, SQUARE = Qt.PenCapStyle.FlatCap, Qt.PenCapStyle.RoundCap, Qt.PenCapStyle.SquareCap
_strokes = pg.Qt.internals.PrimitiveArray(QLineF, 4)


class Overlay(pg.GraphicsObject):
    """Covers the visible part of a plot, and paints in pixels."""

    smooth = True

    def __init__(self) -> None:
        super().__init__()
        self.setFlag(self.GraphicsItemFlag.ItemUsesExtendedStyleOption)
        self.exposed_from = -FAR
        """What lies to the left of this pixel need not be painted this time."""

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    @pg.debug.warnOnException  # An exception that reached Qt here would end the program.
    def paint(self, painter: QPainter, option: Any, *_: Any) -> None:
        to_pixels = painter.transform()
        if not to_pixels.m11():  # The plot has been squeezed to no width.
            return
        self.exposed_from = to_pixels.mapRect(option.exposedRect).left()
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
        paint_shapes(painter, to_pixels, self.shapes)


class Tracks(Shapes):
    """Lines that run from left to right, so that repainting their ends costs little. Their owner asks for that."""

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        first = (self.exposed_from - theme.px(OVERHANG) - to_pixels.dx()) / to_pixels.m11()
        paint_shapes(painter, to_pixels, [_from(first, shape) for shape in self.shapes])


def _from(first: float, shape: Shape) -> Shape:
    if not isinstance(shape, Line) or shape.dashed:  # Dashes are counted from the start.
        return shape
    skipped = int(np.searchsorted(np.asarray(shape.points)[:, 0], first)) - 1
    return replace(shape, points=shape.points[skipped:]) if skipped > 0 else shape


def paint_shape(painter: QPainter, to_pixels: QTransform, shape: Shape) -> None:
    paint_shapes(painter, to_pixels, [shape])


def paint_shapes(painter: QPainter, to_pixels: QTransform, shapes: Sequence[Shape]) -> None:
    painter.save()
    placed = iter(_in_pixels([shape.points for shape in shapes if not isinstance(shape, Label | Image)], to_pixels))
    for shape in shapes:
        if isinstance(shape, Label):
            _label(painter, to_pixels, shape)
        elif isinstance(shape, Image):
            _image(painter, to_pixels, shape)
        elif not len(points := next(placed)):
            continue
        elif isinstance(shape, Dots):
            _dots(painter, to_pixels, shape, points)
        elif isinstance(shape, Line):
            _line(painter, shape, points)
        else:
            _polygon(painter, shape, points)
    painter.restore()


def _in_pixels(groups: Sequence[Array | Sequence[Point]], to_pixels: QTransform) -> list[Array]:
    """The finite points of each group. They are mapped together, as most shapes have too few to repay a NumPy call."""
    points = np.concatenate([np.zeros((0, 2)), *filter(len, groups)])
    points = points * (to_pixels.m11(), to_pixels.m22()) + (to_pixels.dx(), to_pixels.dy())
    ends = [0, *accumulate(map(len, groups))]
    if not (np.abs(points) < FAR).all():
        finite = np.isfinite(points).all(axis=1)
        points, ends = np.clip(points[finite], -FAR, FAR), np.append(0, finite.cumsum())[ends].tolist()
    return [points[first:stop] for first, stop in pairwise(ends)]


def _qt_points(points: Array) -> QPolygonF:
    if len(points) <= FEW:
        return QPolygonF([QPointF(x, y) for x, y in points.tolist()])
    return pg.functions.arrayToQPolygonF(points[:, 0], points[:, 1])


@lru_cache(maxsize=1024)
def _colour(code: str, opacity: float) -> QColor:
    colour = QColor(code)
    colour.setAlphaF(opacity)
    return colour


def _line(painter: QPainter, line: Line, points: Array) -> None:
    pen = QPen(_colour(theme.current().code(line.colour), line.opacity), line.width * theme.scale())
    if line.dashed:
        pen.setDashPattern([3, 3])
        if not line.pairs:
            painter.setPen(pen)
            painter.drawPolyline(_qt_points(points))
            return
    # Qt draws separate strokes with square ends many times faster than one thick path, or round ends.
    pen.setCapStyle(FLAT if line.pairs else ROUND if line.width > 3 else SQUARE)
    painter.setPen(pen)
    stride = 2 if line.pairs else 1
    if len(ends := points[1::stride]):
        _strokes.resize(len(ends))
        strokes = _strokes.ndarray()
        strokes[:, :2], strokes[:, 2:] = points[:-1:stride], ends
        painter.drawLines(*_strokes.drawargs())


def _polygon(painter: QPainter, polygon: Polygon, points: Array) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_colour(theme.current().code(polygon.colour), polygon.opacity))
    painter.drawPolygon(_qt_points(points))


def _dots(painter: QPainter, to_pixels: QTransform, dots: Dots, points: Array) -> None:
    code, radius = theme.current().code(dots.colour), dots.size / 2 * theme.scale()
    if dots.symbol == "tile":
        colour = _colour(code, 1)
        width, height = (abs(dots.size * unit) for unit in (to_pixels.m11(), to_pixels.m22()))
        for x, y in points.tolist():
            painter.fillRect(QRectF(x - width / 2, y - height / 2, width, height), colour)
        return
    scale = painter.device().devicePixelRatioF()
    stamp = _stamp(dots.symbol, radius, code, theme.current().paper, scale)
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


@lru_cache
def _font(pixels: int) -> QFont:
    font = QFont("Inter")
    font.setPixelSize(pixels)
    return font


@lru_cache(maxsize=2048)
def _laid_out(text: str, pixels: int) -> tuple[QStaticText, float, float]:
    """Text that is ready to paint, with its width and height. Laying it out takes most of the time."""
    ready = QStaticText(text)
    ready.setTextFormat(Qt.TextFormat.PlainText)
    ready.prepare(QTransform(), _font(pixels))
    return ready, *ready.size().toTuple()


def _label(painter: QPainter, to_pixels: QTransform, label: Label) -> None:
    size = LABEL_TEXT * label.size * theme.scale()
    if label.room:
        size *= min(1, abs(label.room * to_pixels.m11()) / (_width(label.text, round(size)) or 1))
        if size < SMALLEST_TEXT:
            return
    pixels, centre = int(size) if label.room else round(size), to_pixels.map(QPointF(*label.at))
    text, width, height = _laid_out(label.text, pixels)
    painter.setFont(_font(pixels))
    painter.setPen(_colour(theme.current().code(label.colour), 1))
    painter.drawStaticText(centre - QPointF(width / 2, height / 2), text)


def _width(text: str, pixels: int) -> float:
    """Near enough, from its letters'."""
    return sum(_letter_width(letter, pixels) for letter in text)


@lru_cache(maxsize=4096)
def _letter_width(letter: str, pixels: int) -> float:
    return QFontMetricsF(_font(pixels)).horizontalAdvance(letter)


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
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.smooth or shrunk)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setOpacity(image.opacity)
    painter.translate(place.topLeft())
    painter.scale(place.width() / pixels.shape[1], place.height() / pixels.shape[0])
    opaque = pixels.view(np.uint32).min() >= 0xFF000000  # Qt then copies, where it would blend.
    kind = QImage.Format.Format_RGB32 if opaque else QImage.Format.Format_ARGB32_Premultiplied
    painter.drawImage(0, 0, pg.functions.ndarray_to_qimage(pixels, kind))
    painter.restore()


@lru_cache
def _colour_table(scale: str, look: palette.Theme) -> Array:
    """A word for each entry: alpha, red, green and blue, from its highest byte down."""
    return colour_table(scale, look) @ np.array([2**16, 2**8, 1, 2**24], np.uint32)
