"""The buttons in the row above the views."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton

from workbench.gui import theme
from workbench.gui.widgets import described


def dressed(button: QToolButton, name: str, icon: str, help: str) -> QToolButton:
    button.setText(name)
    button.setIcon(theme.icon(icon))
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return described(button, name, help)


def button_for(action: QAction, name: str, icon: str) -> QToolButton:
    """It does what a menu's entry does. With `setDefaultAction`, PySide would delete the entry with the button."""
    button = QToolButton()
    button.setCheckable(action.isCheckable())
    button.setChecked(action.isChecked())
    button.clicked.connect(action.trigger)
    action.toggled.connect(button.setChecked)
    return dressed(button, name, icon, f"{action.iconText()} ({action.shortcut().toString()})")
