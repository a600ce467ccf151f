"""Typing and sliding numbers."""

import math
import re
from bisect import bisect
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSlider

from workbench.core.errors import InputError, quoted
from workbench.gui.parts.widgets import wheel_proof

NOTCHES = 200
LOG_RANGE = 1e4
"""A slider of ratios that starts at 0 leaps to its top divided by this, or to a hundredth of its default."""


def read_number(text: str) -> int | float:
    """A number with a decimal point, or with the user's own decimal mark."""
    plain = text.strip().replace("−", "-").replace(QLocale().decimalPoint(), ".")
    for kind in int, float:
        try:
            return kind(plain)
        except ValueError:
            pass
    raise InputError(f"{quoted(text)} is not a number; write it without separators, as in {number_text(1000.5)}")


def number_text(value: float) -> str:
    return str(value).removesuffix(".0").replace(".", QLocale().decimalPoint())


def read_numbers(text: str) -> list[int | float]:
    """Numbers between spaces or semicolons, or commas where those are not the decimal mark."""
    words = re.findall(r"[^\s;\[\]]+" if QLocale().decimalPoint() == "," else r"[^\s;,\[\]]+", text)
    return [read_number(word.rstrip(",")) for word in words]


def numbers_text(values: Iterable[float]) -> str:
    return ("; " if QLocale().decimalPoint() == "," else ", ").join(map(number_text, values))


class TextBox(QLineEdit):
    """Reports its text when the user has changed it and then presses Enter or leaves."""

    entered = Signal(str)

    def __init__(self, width: int = 0) -> None:
        super().__init__()
        if width:
            self.setFixedWidth(width)
            self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.editingFinished.connect(self._finish)

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text())

    def show_text(self, text: str) -> None:
        """Leaves alone what the user is typing."""
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)


class LinesBox(QPlainTextEdit):
    """Like TextBox, for several lines: Shift+Enter starts a new one."""

    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setTabChangesFocus(True)
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)

    def keyPressEvent(self, event: Any) -> None:
        if (
            event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self._finish()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: Any) -> None:
        super().focusOutEvent(event)
        self._finish()

    def _finish(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self.entered.emit(self.toPlainText())

    def show_text(self, text: str) -> None:
        if not self.document().isModified() and text != self.toPlainText():
            self.setPlainText(text)
            self.setFixedHeight(min(text.count("\n") + 1, 5) * self.fontMetrics().lineSpacing() + 26)


class Slider(QSlider):
    """Stops at round numbers, evenly spaced or by ratios."""

    moved = Signal(float)

    def __init__(self, stops: list[float]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.stops = stops
        self.setRange(0, len(stops) - 1)
        self.setPageStep(max(len(stops) // 10, 1))
        self.valueChanged.connect(lambda notch: self.moved.emit(stops[notch]))
        wheel_proof(self)

    def show_value(self, value: float) -> None:
        if not self.isSliderDown():
            self.blockSignals(True)
            above = bisect(self.stops, value, hi=len(self.stops) - 1)
            self.setValue(min(max(above - 1, 0), above, key=lambda notch: abs(self.stops[notch] - value)))
            self.blockSignals(False)


@lru_cache(maxsize=512, typed=True)
def slider_stops(low: float, high: float, default: float, *, log: bool, whole: bool) -> list[float]:
    if log and low >= 0:
        first = low or (1 if whole else min(high / LOG_RANGE, default / 100 or math.inf))
        stops = [float(f"{first * (high / first) ** (k / NOTCHES):.2g}") for k in range(NOTCHES + 1)]
    else:
        unit = 10 ** math.ceil(math.log10((high - low) / (2 * NOTCHES))) if high > low else 1
        stops = [round(k * unit, 12) for k in range(math.ceil(low / unit), math.floor(high / unit) + 1)]
    return sorted({low, high, *(round(stop) if whole else stop for stop in stops if low < stop < high)})
