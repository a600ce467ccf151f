"""Lines above the views, for what the user should know now."""

from collections.abc import Callable, Mapping
from typing import cast

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QBoxLayout, QFrame, QMainWindow, QProgressBar, QPushButton, QWidget

from workbench.gui.parts import theme
from workbench.gui.parts.widgets import discard, icon_button, label, row

NEWS_MILLISECONDS = 9000


class Banner(QFrame):
    """It shows a passing message if there is one, and otherwise the engine's state, if that needs a word."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.text, self.bar = label(wrap=True), QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(160)
        self.dismiss = icon_button("close", "Dismiss", lambda: self.say(""))
        layout = row(self.text, self.bar, self.dismiss, margins=(12, 7, 8, 7), spacing=12)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._news, self._state, self._busy = ("", False), "", False
        self._timer = QTimer(self, singleShot=True, interval=NEWS_MILLISECONDS)
        self._timer.timeout.connect(lambda: self.say(""))
        self.hide()

    def say(self, text: str, alarm: bool = False) -> None:
        self._news = text, alarm
        self._timer.stop() if alarm else self._timer.start()
        self._show()

    def warn(self, text: str) -> None:
        self.say(text, alarm=True)

    def clear_warning(self) -> None:
        if self._news[1]:
            self.say("")

    def show_state(self, text: str, progress: float | None = None) -> None:
        """With a `progress` from 0 to 1 it is work in hand, and without, a fault."""
        self.bar.setValue(round(100 * (progress or 0)))
        if (text, progress is not None) != (self._state, self._busy):
            self._state, self._busy = text, progress is not None
            self._show()

    def _show(self) -> None:
        news = bool(self._news[0]) and (self._news[1] or not self._state)
        text, alarm = self._news if news else (self._state, not self._busy)
        self.text.setText(text)
        self.bar.setVisible(self._busy and not news)
        self.dismiss.setVisible(news)
        if alarm != self.property("alarm"):
            self.setProperty("alarm", alarm)
            self.style().polish(self)
        self.setVisible(bool(text))


class Offer(QWidget):
    """A line across the top of the window, with things to do about it. Unlike a box, it holds nothing up."""

    def __init__(self, window: QMainWindow, name: str, alarm: bool = False) -> None:
        super().__init__()
        self.text, self.buttons, self._row = label(wrap=True), list[QPushButton](), row()
        self.dismiss = icon_button("close", "Dismiss", self.hide)
        inside = row(self.text, self._row, self.dismiss, margins=(12, 7, 8, 7), spacing=12)
        inside.setStretch(0, 1)
        frame = QFrame()
        frame.setObjectName("banner")
        frame.setProperty("alarm", alarm)
        frame.setLayout(inside)
        self.setLayout(row(frame, margins=(8, 6, 8, 6)))
        self.setAccessibleName(name)
        self.hide()
        cast(QBoxLayout, cast(QWidget, window.centralWidget()).layout()).insertWidget(0, self)

    def changeEvent(self, event: QEvent) -> None:
        """It outlives a change of theme."""
        if event.type() == QEvent.Type.StyleChange:
            self.dismiss.setIcon(theme.icon("close"))

    def make(self, text: str, choices: Mapping[str, Callable[[], object]]) -> None:
        self.text.setText(text)
        while self.buttons:
            discard(self.buttons.pop())
        for words, act in choices.items():
            self.buttons.append(button := QPushButton(words))
            button.clicked.connect(lambda checked=False, act=act: act())
            self._row.addWidget(button)
        self.show()
