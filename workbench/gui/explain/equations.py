"""An equation's pieces, typeset and broken into lines, with the place of each parameter in them."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from PySide6.QtCore import QRectF
from PySide6.QtSvg import QSvgRenderer

from workbench.core.errors import InputError
from workbench.engine.showing.working import Piece
from workbench.gui.parts.mathematics import EM, Formula, typeset

GAP, INDENT = 0.04, 1.2
"""Between two pieces, and before a further line, in ems."""


@dataclass(frozen=True)
class SetPiece:
    formula: Formula
    spots: tuple[tuple[str, QRectF], ...]
    """Each parameter's name and place, in ems from the left end of the baseline."""
    depth: int
    answer: bool


def _marks(piece: Piece) -> dict[str, tuple[str, str]]:
    return {f"#0000{k + 1:02x}": run for k, run in enumerate(piece.runs)}


def _marked(piece: Piece) -> str:
    """An empty group gives a sign or a comma at either end its usual space."""
    runs = (rf"{{\color{{{mark}}}{text}}}" if name else text for mark, (text, name) in _marks(piece).items())
    sign = re.match(r"([-+=]|\\(times|gets|l[te]|gt|sim)) ", piece.latex)
    open_ended = piece.latex.endswith(", ") or bool(sign and sign[0] == piece.latex)
    return "{}" * bool(sign) + "".join(runs) + "{}" * open_ended


def typeset_ahead(pieces: Iterable[Piece], still_wanted: Callable[[], bool]) -> None:
    """The slow part of `set_piece`, for another thread."""
    for piece in takewhile(lambda _: still_wanted(), pieces):
        with suppress(InputError):
            typeset(_marked(piece))


@lru_cache(maxsize=1024)
def set_piece(piece: Piece, accent: str) -> SetPiece:
    """Each parameter is typeset in a colour of its own, by which its glyphs are found, and then turns to `accent`."""
    marks, formula = _marks(piece), typeset(_marked(piece))
    svg, spots = formula.svg, []
    for mark, (_, name) in marks.items():
        if name:
            glyphs = "".join(re.findall(rf'<path[^>]*"{mark}"[^>]*/>', svg))
            drawn = QSvgRenderer(f'<svg viewBox="0 0 1 1"><g id="it">{glyphs}</g></svg>'.encode()).boundsOnElement("it")
            spots.append((name, QRectF(drawn.topLeft() / EM, drawn.size() / EM)))
            svg = svg.replace(mark, accent)
    left = float(re.findall(r'viewBox="(\S+)', svg)[0]) / EM
    placed = tuple((name, place.translated(-left, 0)) for name, place in spots)
    return SetPiece(replace(formula, svg=svg), placed, piece.depth, piece.answer)


def length(line: list[SetPiece]) -> float:
    return sum(piece.formula.width + GAP for piece in line) - GAP


def broken(pieces: list[SetPiece], room: float) -> list[list[SetPiece]]:
    """Lines of at most `room` ems, unless one piece is longer. A line ends where the fewest brackets are open."""
    lines: list[list[SetPiece]] = []
    while pieces:
        left = room - INDENT * bool(lines)
        most = max((k for k in range(1, len(pieces) + 1) if length(pieces[:k]) <= left), default=1)
        if most < len(pieces):
            ends = [k for k in range(most, 0, -1) if k == most or length(pieces[:k]) > left / 3]
            most = min(ends, key=lambda k: pieces[k].depth)
        lines.append(pieces[:most])
        pieces = pieces[most:]
    return lines
