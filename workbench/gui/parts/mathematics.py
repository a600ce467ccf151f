"""Typesets LaTeX with ziamath, and paints it at any size."""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from types import FrameType
from typing import Any

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer

from workbench.core.errors import InputError, quoted
from workbench.core.views import Colour
from workbench.gui.parts import theme

MOST_LETTERS, MOST_CALLS, MOST_EMS = 3000, 600_000, 300
EM = 24
"""The size at which formulas are laid out."""
_one_at_a_time = threading.Lock()
"""ziamath reads its font through one shared file, and explanations are typeset on another thread."""


@dataclass(frozen=True)
class Formula:
    """Its lengths are in units of the type's size."""

    svg: str
    width: float
    ascent: float
    descent: float

    @property
    def height(self) -> float:
        return self.ascent + self.descent

    def paint(self, painter: QPainter, baseline: QPointF, size: float, colour: Colour | str = "ink") -> None:
        """`baseline` is the formula's left end, and `size` is in pixels."""
        place = QRectF(baseline.x(), baseline.y() - self.ascent * size, self.width * size, self.height * size)
        _renderer(self.svg, theme.current().code(colour)).render(painter, place)


def typeset(latex: str, *, inline: bool = False) -> Formula:
    """Raises InputError for LaTeX that is wrong, too long or too intricate."""
    if isinstance(found := _typeset(latex, inline), str):
        raise InputError(f"the formula {quoted(latex)} {found}")
    return found


@lru_cache(maxsize=512)
def _typeset(latex: str, inline: bool) -> Formula | str:
    """The formula, or what is wrong with it."""
    import ziamath

    if len(latex) > MOST_LETTERS:
        return f"is longer than {MOST_LETTERS:,} characters"
    ziamath.config.svg2 = False  # Qt does not draw the symbols of SVG 2.
    try:
        with _one_at_a_time, _limited_work():
            math = ziamath.Latex(latex, size=EM, inline=inline)
            if max(math.getsize()) > MOST_EMS * EM:
                return "is too large"
            svg = math.svg()
    except (TimeoutError, RecursionError):
        return "is too intricate; split it, or nest less deeply"
    except Exception:  # The parser's own errors share no base class, and wrong input also causes others.
        return "cannot be read; check its braces, and that each command has its arguments"
    _, top, width, height = (float(number) / EM for number in re.findall('viewBox="(.*?)"', svg)[0].split())
    return Formula(svg, max(width, 0.1), -top, height + top)


@contextmanager
def _limited_work() -> Iterator[None]:
    """ziamath's time doubles or worse with each level of nesting, and macros multiply, so its calls are counted."""
    calls, tracer = count(), sys.gettrace()

    def tally(frame: FrameType, *_: Any) -> Any:
        if next(calls) > MOST_CALLS:
            raise TimeoutError
        return tally if frame.f_code.co_name == "assemble" else None  # It loops until a bracket is tall enough.

    sys.settrace(tally)
    try:
        yield
    finally:
        sys.settrace(tracer)


@lru_cache(maxsize=256)
def _renderer(svg: str, ink: str) -> QSvgRenderer:
    return QSvgRenderer(svg.replace('"black"', f'"{ink}"').encode())
