"""What stands behind the curves: the lines of theory, and a mark for each edit."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QTransform

from workbench.core.compiling import Array
from workbench.core.views import Level
from workbench.gui.parts import theme
from workbench.gui.views.shapes import Overlay


class Marks(Overlay):
    levels: Sequence[Level] = ()
    edits: Sequence[tuple[int, str]] = ()
    curves: Sequence[Array] = ()
    """The points of the curves, which the levels' labels keep clear of."""

    def __init__(self) -> None:
        super().__init__()
        self._spots: dict[str, int] = {}

    def draw(self, painter: QPainter, to_pixels: QTransform) -> None:
        area = to_pixels.mapRect(self.boundingRect())
        painter.setFont(theme.font(11))
        line = theme.px(14)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        taken: list[QRectF] = []

        def places(text: str, rights: Sequence[float], tops: Sequence[float]) -> list[QRectF]:
            width = painter.fontMetrics().horizontalAdvance(text) + 6
            return [QRectF(max(right - width, area.left()), top, width, line) for right in rights for top in tops]

        def is_free(place: QRectF) -> bool:
            return (
                area.top() <= place.top() and place.bottom() <= area.bottom() and not any(map(place.intersects, taken))
            )

        def write(text: str, place: QRectF) -> None:
            taken.append(place)
            painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)

        painter.setPen(QPen(theme.colour("muted"), theme.px(1), Qt.PenStyle.DashLine))
        to_units = to_pixels.inverted()[0]
        for level in self.levels:
            y = to_pixels.map(QPointF(0, level.value)).y()
            if area.top() - 1 <= y <= area.bottom() + 1:
                painter.drawLine(QLineF(area.left(), y, area.right(), y))
                spots = places(
                    level.label, [area.right() - k * area.width() / 3 for k in range(4)], (y - line - 1, y + 2)
                )
                # A label stays where it was for as long as that is clear, so that it does not hop about.
                free = [k for k in (self._spots.get(level.label, 0), *range(len(spots))) if is_free(spots[k])]
                if free:
                    spot = next((k for k in free if self._is_clear(to_units.mapRect(spots[k]))), free[0])
                    if spot != self._spots.get(level.label):
                        self._spots[level.label] = spot
                        self.update()  # Only a part of the plot may be being painted now.
                    write(level.label, spots[spot])

        # The drag of a slider logs many edits. They share a mark, which gives the last value.
        painter.setPen(QPen(theme.colour("ink"), theme.px(1), Qt.PenStyle.DotLine))
        last = area.right() + 20
        for step, text in reversed(self.edits):
            x = to_pixels.map(QPointF(step, 0)).x()
            if area.left() <= x <= min(last - 8, area.right()):
                last = x
                painter.drawLine(QLineF(x, area.top(), x, area.bottom()))
                for place in list(filter(is_free, places(text, [x - 1], (area.top() + 1, area.top() + line + 2))))[:1]:
                    write(text, place)

    def _is_clear(self, place: QRectF) -> bool:
        for points in self.curves:
            first, last = np.searchsorted(points[:, 0], (place.left(), place.right()))
            heights = points[max(first - 1, 0) : last + 1, 1]
            if last and first < len(points) and heights.min() < place.bottom() and heights.max() > place.top():
                return False
        return True
