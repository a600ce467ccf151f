"""A plot's area and its two axes. pyqtgraph's PlotWidget is slow to make, as each has a hidden form of options."""

import time
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QMarginsF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QGraphicsGridLayout, QSizePolicy

from workbench.core.showing.appearance import tick_texts
from workbench.gui.parts import theme

TEXT_OFFSET = 5


class _Axis(pg.AxisItem):
    picture: Any
    """The lines and numbers to draw. pyqtgraph sets it to None whenever they must be worked out again."""
    numbers_exposed = True

    def __init__(self, side: str, box: pg.ViewBox) -> None:
        self._box, self.grid = box, False
        self._margins = QMarginsF(*map(theme.px, (12, 29, 26, 29) if side == "left" else (32, 9, 46, 9)))
        super().__init__(side, maxTickLength=0)
        self.linkToView(box)
        self.setZValue(0.5)
        self.setStyle(tickFont=theme.font(12), tickTextOffset=TEXT_OFFSET, maxTickLevel=0)
        self.setPen(theme.colour("edge"))
        self.setTextPen(theme.colour("muted"))
        self.setTickPen(theme.colour("faint"))
        self.enableAutoSIPrefix(False)

    def boundingRect(self) -> QRectF:
        """With room for the numbers at the axis's ends. Qt asks often, so this is quicker than pyqtgraph's own."""
        area = self.geometry() | self._box.geometry() if self.grid else self.geometry()
        return area.translated(-self.pos()) + self._margins

    def resizeEvent(self, event: Any = None) -> None:
        """pyqtgraph lets a name run past the ends of a short axis."""
        super().resizeEvent(event)
        if self.orientation == "left" and self.label is not None:
            length = self.label.boundingRect().width()
            self.label.setScale(scale := min(1, (self.height() + 30) / length))
            self.label.setPos(-5, (self.height() + length * scale) / 2)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [f"{10**value:.3g}" if abs(value - round(value)) < 1e-9 or spacing else "" for value in values]
        return tick_texts(values, spacing)

    def paint(self, painter: QPainter, *_: Any) -> None:
        if self.picture is None:
            painter.setFont(self.style["tickFont"])
            specs = self.generateDrawSpecs(painter)
            self.picture = (*specs[:2], _apart(specs[2])) if specs else ()
        if self.picture:
            line, ticks, numbers = self.picture
            self.drawPicture(painter, line, ticks, numbers if self.numbers_exposed else ())


def _apart(numbers: list[tuple[QRectF, Any, str]]) -> list[tuple[QRectF, Any, str]]:
    """Every one if they do not overlap, or else every second, or third."""
    for stride in range(1, len(numbers)):
        places = [place.adjusted(0, 1, 0, -1) for place, *_ in numbers[::stride]]
        if not any(map(QRectF.intersects, places, places[1:])):
            return numbers[::stride]
    return numbers[:1]


class Canvas(pg.GraphicsView):
    """Its methods keep the names that they have in PlotWidget."""

    painted = Signal(float)
    """The seconds that it took."""

    def __init__(self, box: pg.ViewBox) -> None:
        super().__init__(background=theme.colour("paper"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # A plain fill is quicker than a picture of one.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._box, self._axes = box, {side: _Axis(side, box) for side in ("left", "bottom")}
        self._axes["left"].setStyle(tickTextWidth=16, autoReduceTextSpace=False)
        grid: QGraphicsGridLayout = self.centralLayout
        grid.setSpacing(0)
        grid.setContentsMargins(0, theme.px(8), theme.px(26), 0)
        for item, row, column in (box, 0, 1), (self._axes["left"], 0, 0), (self._axes["bottom"], 1, 1):
            grid.addItem(item, row, column)

    def getAxis(self, side: str) -> pg.AxisItem:
        return self._axes[side]

    def showAxis(self, side: str, shown: bool) -> None:
        self._axes[side].show() if shown else self._axes[side].hide()

    def showGrid(self, y: bool, alpha: float = 1) -> None:
        self._axes["left"].setGrid(y and round(255 * alpha))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Most frames change only what is inside the axes."""
        inside = self._box.geometry().adjusted(-TEXT_OFFSET, -TEXT_OFFSET, TEXT_OFFSET, TEXT_OFFSET)
        for axis in self._axes.values():
            axis.numbers_exposed = not inside.contains(event.rect())
        began = time.perf_counter()
        super().paintEvent(event)
        self.painted.emit(time.perf_counter() - began)
