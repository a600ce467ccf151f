"""The slider that shows how far a run has got, and takes it back."""

from typing import Any

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from workbench.gui.parts import theme
from workbench.gui.parts.widgets import described, wheel_proof

NOTCHES = 2**30
"""A longer run has several steps to a notch."""


class Timeline(QAbstractSlider):
    """Its value is the step on show, and its maximum the step reached. Its length stands for the whole planned run."""

    moved = Signal(object)

    def __init__(self) -> None:
        super().__init__(orientation=Qt.Orientation.Horizontal)
        self._length = self._steps_a_notch = 1
        self.setRange(0, 0)
        self.setFixedHeight(20)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.valueChanged.connect(lambda notch: self.moved.emit(notch * self._steps_a_notch))
        wheel_proof(described(self, "Timeline", "Drag back to any step. Change something there, and the run branches."))

    def show_run(self, step: int, reached: int, last: int) -> None:
        unit = self._steps_a_notch = max(reached, last) // NOTCHES + 1
        length, most = max(reached, last, 1) // unit, -(-reached // unit)
        value = self.value() if self.isSliderDown() else -(-step // unit)
        if (length, most, value) != (self._length, self.maximum(), self.value()):
            before, self._length = self._pixels(), length
            self.blockSignals(True)
            self.setMaximum(most)
            self.setPageStep(max(length // 10, 1))
            self.setValue(value)
            self.blockSignals(False)
            if self._pixels() != before:
                self.update()

    def sliderChange(self, change: QAbstractSlider.SliderChange) -> None:
        if not self.signalsBlocked():
            self.update()

    def _pixels(self) -> list[int]:
        return [self.width() * notch // self._length for notch in (self.maximum(), self.value())]

    def _point(self, notch: int) -> QPointF:
        margin = self.height() / 2
        return QPointF(margin + (self.width() - 2 * margin) * notch / self._length, margin)

    def mousePressEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.moved.emit(self.value() * self._steps_a_notch)  # Taking hold of it pauses the run.
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: Any) -> None:
        if self.isSliderDown():
            first, last = self._point(0).x(), self._point(self._length).x()
            self.setValue(round(min(max((event.position().x() - first) / (last - first), 0), 1) * self._length))

    def mouseReleaseEvent(self, event: Any) -> None:
        self.setSliderDown(False)

    def paintEvent(self, event: Any) -> None:
        size = self.height()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            stretches = ("faint", 1, self._length), ("accent", 0.35, self.maximum()), ("accent", 1, self.value())
            for colour, opacity, notch in stretches:
                painter.setPen(QPen(theme.colour(colour, opacity), size / 4, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(self._point(0), self._point(notch))
            painter.setPen(QPen(theme.colour("accent"), size / 10))
            painter.setBrush(theme.colour("accent" if self.hasFocus() or self.isSliderDown() else "paper"))
            painter.drawEllipse(self._point(self.value()), size * 0.35, size * 0.35)
