"""A legend that flows above its plot, and so never hides the data."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QTransform
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.core.showing.appearance import legend_keys
from workbench.core.views import Dots, Line
from workbench.gui.parts import theme
from workbench.gui.views.shapes import paint_shape

LINE, SAMPLE, GAP, LONGEST = 17, 22, 12, 220


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFont(theme.font(12))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.keys: list[Dots | Line] = []

    def show_keys(self, shapes: Sequence[object]) -> None:
        """List the dots and lines that have a label."""
        if (keys := legend_keys(shapes)) != self.keys:
            self.keys = keys
            self.setAccessibleName(", ".join(key.label for key in keys))
            self.updateGeometry()
            self.update()

    def _places(self) -> list[QRectF]:
        places, x, y = [], 0, 0
        line, sample, gap, longest = map(theme.px, (LINE, SAMPLE, GAP, LONGEST))
        for key in self.keys:
            width = sample + min(self.fontMetrics().horizontalAdvance(key.label) + 1, longest)
            if x and x + width > self.width():
                x, y = 0, y + line
            places.append(QRectF(x, y, width, line))
            x += width + gap
        return places

    def sizeHint(self) -> QSize:
        return QSize(0, int(max((place.bottom() for place in self._places()), default=0)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for key, place in zip(self.keys, self._places(), strict=True):
                x, y = place.left(), place.center().y()
                if isinstance(key, Line):
                    sample: Dots | Line = replace(
                        key, points=[(x + theme.px(2), y), (x + theme.px(SAMPLE - 6), y)], pairs=False
                    )
                else:
                    sample = replace(key, points=[(x + theme.px(9), y)], size=12 if key.symbol == "star" else 9)
                paint_shape(painter, QTransform(), sample)
                painter.setPen(theme.colour("ink"))
                text = self.fontMetrics().elidedText(key.label, Qt.TextElideMode.ElideRight, theme.px(LONGEST))
                painter.drawText(place.adjusted(theme.px(SAMPLE), 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
