"""A sweep's plot. A click on a point, or the arrow keys and Enter, open that run."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QToolButton, QWidget

from workbench.core.views import Dots, Image, Line, Scene, Shape, box
from workbench.engine.sweeping.plots import Plot
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import ElidedLabel
from workbench.gui.views.scene import SceneCard
from workbench.gui.views.shapes import paint_shape

Key = Qt.Key
MOVES = {Key.Key_Left: (0, -1), Key.Key_Right: (0, 1), Key.Key_Up: (1, 0), Key.Key_Down: (-1, 0)}
REACH = 24
"""How many pixels a click may miss a curve's point by."""


class _ColourKey(QWidget):
    span = (0.0, 1.0)

    def paintEvent(self, event: QPaintEvent) -> None:
        left, right = theme.px(70), self.width() - theme.px(70)
        with QPainter(self) as painter:
            paint_shape(
                painter, QTransform(), Image(np.linspace(0, 1, 64)[None], (left, right), (3, self.height() - 3))
            )
            painter.resetTransform()
            painter.setPen(theme.colour("muted"))
            painter.setFont(theme.font(12))
            low, high = (f"{end:.4g}".replace("-", "−") for end in self.span)
            middle = Qt.AlignmentFlag.AlignVCenter
            painter.drawText(0, 0, left - 6, self.height(), middle | Qt.AlignmentFlag.AlignRight, low)
            painter.drawText(right + 6, 0, left - 6, self.height(), middle, high)


class SweepCard(SceneCard):
    chosen = Signal(int)
    opened = Signal(int)
    """Each gives a point's number."""

    def __init__(self) -> None:
        super().__init__(Scene("", list, (0, 1), (0, 1), axes=("", ""), square=False))
        self.shown: Plot | None = None
        self.cell = 0, 0
        """The chosen row and column."""
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.plot.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.plot.getAxis("left").setZValue(-1000)
        self.plot.scene().sigMouseClicked.connect(self._click)
        title = self.findChild(ElidedLabel, "title")
        assert title
        self.title, self.key = title, _ColourKey()
        self.key.setFixedSize(theme.px(280), theme.px(18))
        self.key.hide()
        self.header.insertWidget(1, self.key)
        for button in self.findChildren(QToolButton):  # It is alone, so there is nothing to enlarge.
            button.hide()

    def show_plot(self, plot: Plot, scene: Scene) -> None:
        if self.shown and (self.shown.look.across, self.shown.heat) != (plot.look.across, plot.heat):
            self.back.hide()
        self.shown = plot
        self.title.setText(scene.title)
        self.setAccessibleName(f"{scene.title} against {' and '.join(scene.axes or ())}")
        self.take_view(scene)
        self.plot.showGrid(y=not plot.heat, alpha=1)
        self.legend.show_keys(scene.draw())
        self.key.span = plot.span
        self.key.setVisible(plot.heat)
        self.key.update()

    def mark(self, cell: tuple[int, int]) -> None:
        """Draw, with a ring around the chosen point."""
        self.cell = cell
        if self.shown:
            (x, y), width = self.shown.points[cell], 3 if self.hasFocus() else 1.5
            corners = box(x - 0.5, y - 0.5, 1, 1)
            ring: Shape = (
                Line([*corners, corners[0]], "ink", width)
                if self.shown.heat
                else Dots([(x, y)], "ink", 14 + 2 * width, "ring")
            )
            self.shapes.show_shapes([*self.scene.draw(), ring])
            self.setAccessibleDescription(self.shown.describe(*cell))

    def _near(self, point: QPointF) -> tuple[int, int] | None:
        if not self.shown:
            return None
        pixel = (1, 1) if self.shown.heat else self.box.viewPixelSize()
        cell = self.shown.nearest((point.x(), point.y()), pixel)
        miss = np.abs((self.shown.points[cell] - (point.x(), point.y())) / pixel).max()
        return cell if miss <= (0.5 if self.shown.heat else theme.px(REACH)) else None

    def value_at(self, point: QPointF) -> str:
        return (
            f"{self.shown.describe(*cell)}\nClick to open this run"
            if self.shown and (cell := self._near(point))
            else ""
        )

    def _click(self, event: Any) -> None:
        inside = self.box.sceneBoundingRect().contains(event.scenePos())
        cell = self._near(self.box.mapSceneToView(event.scenePos()))
        if self.shown and cell and inside and event.button() == Qt.MouseButton.LeftButton and not event.double():
            self.chosen.emit(int(self.shown.numbers[cell]))
            self.opened.emit(int(self.shown.numbers[cell]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.shown and (move := MOVES.get(Key(event.key()))):
            row, column = np.clip(np.add(self.cell, move), 0, np.subtract(self.shown.numbers.shape, 1))
            self.chosen.emit(int(self.shown.numbers[row, column]))
        elif self.shown and event.key() in (Key.Key_Return, Key.Key_Enter):
            self.opened.emit(int(self.shown.numbers[self.cell]))
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.setStyleSheet(f"#card {{ border-color: {theme.current().accent}; }}" if self.hasFocus() else "")
        self.mark(self.cell)

    focusOutEvent = focusInEvent
