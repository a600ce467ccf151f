"""A matplotlib figure on which places and sizes are given in the window's pixels, from the top left."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from workbench.core.showing.palette import Theme
from workbench.core.views import Colour

PIXELS_AN_INCH = 96
POINT = 72 / PIXELS_AN_INCH
"""A pixel, in points."""
FONT = "DejaVu Sans"
"""It comes with matplotlib, and has Greek letters and mathematical signs."""
TEXT, SMALL, LINE = 11.5, 10.5, 15
LONGEST_TEXT = 2000


@dataclass(frozen=True)
class Area:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def within(self, left: float = 0, top: float = 0, right: float = 0, bottom: float = 0) -> "Area":
        """What is left inside some margins, which is at least a pixel."""
        left, top = self.left + left, self.top + top
        return Area(left, top, max(self.right - right, left + 1), max(self.bottom - bottom, top + 1))


def printable(text: str) -> str:
    """Without the control characters that an SVG file cannot hold."""
    kept = (c == "\n" or unicodedata.category(c) not in ("Cc", "Cs", "Cn") for c in text)
    return "".join(c if keep else " " for c, keep in zip(text[:LONGEST_TEXT], kept, strict=False))


@lru_cache(maxsize=4096)
def width_of(text: str, size: float = TEXT, bold: bool = False) -> float:
    font = FontProperties(family=[FONT], weight="bold" if bold else "normal", size=size)
    lines = printable(text).split("\n")
    return max(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines)


def elided(text: str, room: float, size: float = TEXT, bold: bool = False) -> str:
    """One line that fits."""
    text = short = " ".join(printable(text).split())
    while text and (width := width_of(short, size, bold)) > room:
        text = text[: max(min(int(len(text) * room / width), len(text) - 1), 0)]
        short = f"{text.rstrip()}…"
    return short


def wrapped(text: str, room: float, most: int, size: float = TEXT) -> list[str]:
    """At most so many lines that fit."""
    lines: list[str] = []
    for word in printable(text).split():
        if lines and (len(lines) == most or width_of(f"{lines[-1]} {word}", size) <= room):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [elided(line, room, size) for line in lines]


def lettering(size: float, colour: str, bold: bool = False) -> dict[str, Any]:
    """The settings of all text. None of it is read as mathematics."""
    weight = "bold" if bold else "normal"
    return {"fontsize": size * POINT, "color": colour, "fontweight": weight, "parse_math": False, "usetex": False}


class Paper:
    def __init__(self, inches: tuple[float, float], theme: Theme) -> None:
        self.theme = theme
        self.figure = Figure(inches, PIXELS_AN_INCH, facecolor=theme.paper)
        self.area = whole = Area(0, 0, inches[0] * PIXELS_AN_INCH, inches[1] * PIXELS_AN_INCH)
        self._shares = Affine2D().scale(1 / whole.width, -1 / whole.height).translate(0, 1)
        self.pixels = self._shares + self.figure.transFigure

    def write(
        self, x: float, y: float, text: str, size: float = TEXT, colour: Colour = "ink", bold: bool = False, **how: Any
    ) -> None:
        """`y` is the middle of the line."""
        if text:
            style: dict[str, Any] = lettering(size, self.theme.code(colour), bold) | {"va": "center_baseline"} | how
            self.figure.text(x, y, printable(text), transform=self.pixels, **style)

    def rule(self, area: Area, y: float, colour: Colour = "ink") -> None:
        across = [area.left, area.right]
        self.figure.add_artist(Line2D(across, [y, y], color=self.theme.code(colour), lw=0.6, transform=self.pixels))

    def axes(self, area: Area) -> Axes:
        left, bottom = self._shares.transform((area.left, area.bottom))
        place = left, bottom, area.width / self.area.width, area.height / self.area.height
        return self.figure.add_axes(place, facecolor="none", autoscale_on=False)
