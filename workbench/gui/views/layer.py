"""Shapes that seldom change, painted once into a picture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtGui import QImage, QPainter, QTransform

from workbench.core.views import Dots, Line, Polygon
from workbench.gui.views.shapes import Shapes

Plain = Line | Dots | Polygon


class Layer(Shapes):
    """The picture fades as a whole, so lines that cross in it get no darker."""

    def __init__(self, strength: float = 1) -> None:
        super().__init__()
        self.setOpacity(strength)
        self.hide()
        self._held: Sequence[Plain] = ()
        self._picture = QImage()
        self._painted_for: object = None

    def hold(self, shapes: Sequence[Plain], smooth: bool) -> None:
        if len(shapes) != len(self._held) or not all(map(_same, shapes, self._held)):
            self._held, self._painted_for, self.smooth = shapes, None, smooth
        elif smooth and not self.smooth:
            self._painted_for, self.smooth = None, True
        else:
            return
        self.show_shapes(self._held)
        self.setVisible(bool(shapes))

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        area, density = to_pixels.mapRect(self.boundingRect()).toAlignedRect(), painter.device().devicePixelRatioF()
        if not self.shapes or area.isEmpty():
            return
        if self._painted_for != (to_pixels, area, density):
            self._painted_for = to_pixels, area, density
            self._picture = QImage(area.size() * density, QImage.Format.Format_ARGB32_Premultiplied)
            self._picture.setDevicePixelRatio(density)
            self._picture.fill(0)
            with QPainter(self._picture) as inner:
                inner.setRenderHint(QPainter.RenderHint.Antialiasing, self.smooth)
                super().draw(inner, to_pixels * QTransform.fromTranslate(-area.left(), -area.top()))
        painter.drawImage(area.topLeft(), self._picture)


def _same(one: Plain, other: Plain) -> bool:
    return np.array_equal(one.points, other.points) and replace(one, points=()) == replace(other, points=())
