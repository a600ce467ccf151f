"""Styles the application in a theme, and at a scale."""

import json
import re
from dataclasses import asdict, replace
from functools import cache
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from workbench.core.resources import RESOURCES
from workbench.core.showing.palette import LIGHT, Theme
from workbench.core.views import Colour

ICON_SIZES = 14, 16, 18, 32, 48, 96
"""Pixels. Qt scales the next larger down for any other."""
_current = _chosen = LIGHT
_scale = 1.0


def current() -> Theme:
    return _current


def scale() -> float:
    """How much larger than usual type, lines and dots are drawn."""
    return _scale


def px(length: float) -> int:
    """A length in pixels, at the scale in force."""
    return round(length * _scale)


def font(size: float) -> QFont:
    """The typeface at a size in pixels, at the scale in force."""
    found = QFont("Inter")
    found.setPixelSize(max(px(size), 1))
    return found


def enlarge(factor: float) -> None:
    """Set the scale for widgets made from now on. Above 1, greys also get the contrast that a projector needs."""
    global _current, _scale
    stark = replace(_chosen, muted=_chosen.palette[4], edge=_chosen.disabled, faint=_chosen.edge)
    _scale, _current = factor, stark if factor > 1 else _chosen


def style_sheet() -> str:
    """The look of widgets, at the scale in force."""
    template = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(_current), icons=(RESOURCES / "icons").as_posix())
    if _scale == 1:
        return sheet

    def scaled(length: re.Match[str]) -> str:
        """Qt drops a radius that rounding has made more than half of a side."""
        return f"{length[1] or ''}{int(int(length[2]) * _scale * (0.8 if length[1] else 1))}px"

    return re.sub(r"(radius: )?\b(\d+)px\b", scaled, "QWidget { font-size: 13px; }" + sheet)


def colour(name: Colour | str, opacity: float = 1) -> QColor:
    """A field of the theme, or a number in its palette."""
    found = QColor(_current.code(name))
    found.setAlphaF(opacity)
    return found


def icon(name: str, shade: Colour | str = "muted") -> QIcon:
    """One of the Material Design icons."""
    return _icon(name, _current.code(shade), _current.faint)


@cache
def _icon(name: str, code: str, disabled: str) -> QIcon:
    (family, glyphs), made = _icon_font(), QIcon()
    face = QFont(family)
    for mode, shade in (QIcon.Mode.Normal, code), (QIcon.Mode.Disabled, disabled):
        for size in ICON_SIZES:
            picture = QPixmap(size, size)
            picture.fill(Qt.GlobalColor.transparent)
            face.setPixelSize(round(0.875 * size))
            with QPainter(picture) as painter:
                painter.setFont(face)
                painter.setPen(shade)
                painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(glyphs[name], 16)))
            made.addPixmap(picture, mode)
    return made


@cache
def _icon_font() -> tuple[str, dict[str, str]]:
    """Its family, and each icon's code."""
    folder = RESOURCES / "icons/material"
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(folder / "icons.ttf")))
    return families[0], json.loads((folder / "names.json").read_bytes())


def apply(theme: Theme) -> None:
    """Style the application. Widgets that hold colours of their own must be made again."""
    global _chosen
    _chosen = theme
    enlarge(1)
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
    app.setStyleSheet(style_sheet())


@cache
def _set_up(app: QApplication) -> None:
    for file in (RESOURCES / "fonts").glob("*.otf"):
        QFontDatabase.addApplicationFont(str(file))
    app.setStyle("Fusion")
    app.setFont(font(13))
    app.setWindowIcon(QIcon(str(RESOURCES / "icons/workbench.svg")))
