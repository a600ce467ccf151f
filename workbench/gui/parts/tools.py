"""The buttons in the row above the views."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton, QWidget

from workbench.gui.parts import theme
from workbench.gui.parts.widgets import described

Style = Qt.ToolButtonStyle
WIDE = 800


def dressed(button: QToolButton, name: str, icon: str, help: str) -> QToolButton:
    button.setText(name)
    button.setIcon(theme.icon(icon))
    button.setToolButtonStyle(Style.ToolButtonTextBesideIcon)
    return described(button, name, help)


def button_for(action: QAction, name: str, icon: str) -> QToolButton:
    """It does what a menu's entry does. With `setDefaultAction`, PySide would delete the entry with the button."""
    button = QToolButton()
    button.setCheckable(action.isCheckable())
    button.setChecked(action.isChecked())
    button.clicked.connect(action.trigger)
    action.toggled.connect(button.setChecked)
    return dressed(button, name, icon, f"{action.iconText()} ({action.shortcut().toString()})")


class Narrowing(QObject):
    """Where the row is too narrow for the title and the buttons' words, they show only their icons."""

    def __init__(self, heading: QWidget) -> None:
        super().__init__(heading)
        heading.installEventFilter(self)
        _suit(heading)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            _suit(watched)
        return False


def _suit(heading: QWidget) -> None:
    wide = heading.width() >= theme.px(WIDE)
    for button in heading.findChildren(QToolButton):
        button.setToolButtonStyle(Style.ToolButtonTextBesideIcon if wide else Style.ToolButtonIconOnly)
