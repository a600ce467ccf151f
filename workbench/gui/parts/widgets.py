"""Small pieces that every part of the window uses. Text given to them is never read as markup."""

import html
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.gui.parts import theme

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | None
"""None stretches."""


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setObjectName(style)
    made.setWordWrap(wrap)
    return made


class ElidedLabel(QLabel):
    """One line that gives way when there is no room, and then tells the rest in a tip."""

    def __init__(self, text: str = "", style: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(" ".join(text.split()))
            self.setToolTip(tip(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


def tip(text: str) -> str:
    """Text for a tooltip, which then also wraps."""
    return f"<p>{html.escape(text)}</p>" if text else ""


def unmarked(text: str) -> str:
    """Text for a menu, tab or button, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def described(widget: W, name: str, help: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tip(help or name))
    return widget


def icon_button(icon: str, name: str, clicked: Callable[[], Any]) -> QToolButton:
    button = described(QToolButton(), name)
    button.setObjectName("tiny")
    button.setIcon(theme.icon(icon))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: clicked())
    return button


def row(*parts: Part, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 6, margins: tuple[int, int, int, int] = (0, 0, 0, 0)) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], spacing: int, margins: tuple[int, ...]) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part, int(isinstance(part, ElidedLabel) and isinstance(layout, QHBoxLayout)))
    return layout


def holding(layout: QLayout, style: str = "") -> QWidget:
    widget = QWidget()
    widget.setObjectName(style)
    widget.setLayout(layout)
    return widget


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


class _NoWheel(QObject):
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def wheel_proof(widget: W) -> W:
    """Scrolling past a control must not change it."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    widget.installEventFilter(_NoWheel(widget))
    return widget


def drop_down(name: str, help: str = "", *, shrinks: bool = False) -> QComboBox:
    """One that `shrinks` takes its width from the layout, and not from its longest entry."""
    box = wheel_proof(described(QComboBox(), name, help))
    if shrinks:
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return box


def list_in(box: QComboBox, texts: Mapping[Any, str]) -> None:
    """Give a drop-down list its values and their texts. If it has those already, it is left alone."""
    if [(box.itemData(k), box.itemText(k)) for k in range(box.count())] != list(texts.items()):
        box.clear()
        for value, text in texts.items():
            box.addItem(text, value)


def push_button(text: str, clicked: Callable[[], Any], help: str = "") -> QPushButton:
    button = described(QPushButton(text, autoDefault=False), text.removesuffix("…"), help)
    button.clicked.connect(lambda: clicked())
    return button


def agrees(parent: QWidget, title: str, question: str) -> bool:
    yes = QMessageBox.StandardButton.Yes
    return ask(parent, title, question, yes | QMessageBox.StandardButton.Cancel) == yes


def ask(parent: QWidget, title: str, text: str, buttons: QMessageBox.StandardButton) -> int:
    """A message or a question. The first of the buttons in Qt's order is the default."""
    icon = QMessageBox.Icon.Warning if buttons == QMessageBox.StandardButton.Ok else QMessageBox.Icon.Question
    box = QMessageBox(icon, title, text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    answer = box.exec()
    box.deleteLater()
    return answer
