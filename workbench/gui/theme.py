"""Styles the application in a theme."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from workbench.core.palette import LIGHT, Theme
from workbench.core.resources import RESOURCES
from workbench.core.views import Colour

_current = LIGHT


def current() -> Theme:
    return _current


def colour(name: Colour | str, opacity: float = 1) -> QColor:
    """A field of the theme, or a number in its palette."""
    found = QColor(_current.code(name))
    found.setAlphaF(opacity)
    return found


def icon(name: str, shade: str = "muted") -> QIcon:
    """One of the Material Design icons."""
    import qtawesome

    return qtawesome.icon(f"mdi6.{name}", color=colour(shade), color_disabled=colour("faint"))


def apply(theme: Theme) -> None:
    """Style the application. Widgets that hold colours of their own must be made again."""
    global _current
    _current = theme
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    _set_up(app)
    palette = QPalette(colour("paper"), colour("ground"))
    roles = QPalette.ColorRole
    for name, shaded in {
        "paper": [roles.Base],
        "ink": [roles.Text, roles.WindowText, roles.ButtonText],
        "accent": [roles.Highlight, roles.Link],
        "on_accent": [roles.HighlightedText],
        "disabled": [roles.PlaceholderText],
    }.items():
        for role in shaded:
            palette.setColor(role, colour(name))
    app.setPalette(palette)
    style = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(style.substitute(asdict(theme), icons=(RESOURCES / "icons").as_posix()))


@cache
def _set_up(app: QApplication) -> None:
    for file in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    font = QFont("Inter")
    font.setPixelSize(13)
    app.setStyle("Fusion")
    app.setFont(font)
    app.setWindowIcon(QIcon(str(RESOURCES / "icons/workbench.svg")))
