"""Lets the keyboard do on a view whatever the mouse does, by moving a pointer that sends the mouse's own events."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from workbench.gui.parts import theme

Key = Qt.Key
Button = Qt.MouseButton
ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, -1), Key.Key_Down: (0, 1)}
WHEEL = {Key.Key_Plus: 240, Key.Key_Equal: 240, Key.Key_Minus: -240}
"""In eighths of a degree."""
STEPS, SHORTEST = 36, 6
"""An arrow moves the pointer this part of the way across, and at least so many pixels, which count as a drag."""
HELP = "Arrows move the pointer, Enter clicks, and Shift with an arrow drags. + and − zoom, and 0 goes back."
PLAIN = Qt.KeyboardModifier.NoModifier


class Pointer(QWidget):
    """It lies over `surface` while it has the focus, and has no size otherwise, so that it costs no painting."""

    def __init__(self, surface: QWidget, name: str, unzoom: Callable[[], None], parent: QWidget) -> None:
        super().__init__(parent)
        self._surface, self._unzoom = surface, unzoom
        self.at = QPointF()
        """In the surface's pixels."""
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(name)
        self.setAccessibleDescription(HELP)
        self.resize(0, 0)

    @property
    def stride(self) -> tuple[float, float]:
        return max(self.width() / STEPS, SHORTEST), max(self.height() / STEPS, SHORTEST)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._cover()
        self.raise_()
        self._surface.installEventFilter(self)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._surface.removeEventFilter(self)
        self.resize(0, 0)
        QApplication.sendEvent(self._surface, QEvent(QEvent.Type.Leave))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._cover()
        return False

    def _cover(self) -> None:
        self.setGeometry(self._surface.rect())
        if self.at.isNull() or not self.rect().contains(self.at.toPoint()):
            self.at = QRectF(self.rect()).center()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.update()
        key = event.key()
        if key in ARROWS:
            self._move(*ARROWS[Key(key)], dragging=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._send(QEvent.Type.MouseButtonPress, Button.LeftButton, Button.LeftButton)
            self._send(QEvent.Type.MouseButtonRelease, Button.LeftButton, Button.NoButton)
        elif key in WHEEL:
            turn, phase, there = QPoint(0, WHEEL[Key(key)]), Qt.ScrollPhase.NoScrollPhase, self.mapToGlobal(self.at)
            wheel = QWheelEvent(self.at, there, QPoint(), turn, Button.NoButton, PLAIN, phase, False)
            QApplication.sendEvent(self._surface, wheel)
        elif key == Key.Key_0:
            self._unzoom()
        else:
            event.ignore()

    def _move(self, across: int, down: int, dragging: bool) -> None:
        if dragging:
            self._send(QEvent.Type.MouseButtonPress, Button.LeftButton, Button.LeftButton)
        x, y = self.at.x() + across * self.stride[0], self.at.y() + down * self.stride[1]
        self.at = QPointF(min(max(x, 1), self.width() - 2), min(max(y, 1), self.height() - 2))
        self._send(QEvent.Type.MouseMove, Button.NoButton, Button.LeftButton if dragging else Button.NoButton)
        if dragging:
            self._send(QEvent.Type.MouseButtonRelease, Button.LeftButton, Button.NoButton)

    def _send(self, kind: QEvent.Type, changed: Button, down: Button) -> None:
        event = QMouseEvent(kind, self.at, self.mapToGlobal(self.at), changed, down, PLAIN)
        QApplication.sendEvent(self._surface, event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("accent"), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 5, 5)
            for colour, width in ("paper", 5), ("ink", 2):
                painter.setPen(QPen(theme.colour(colour), theme.px(width)))
                for arm in QPointF(theme.px(8), 0), QPointF(0, theme.px(8)):
                    painter.drawLine(self.at - arm, self.at + arm)
