"""An explanation, laid out from top to bottom, and the widget that shows it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from workbench.core.errors import InputError
from workbench.core.models import Model
from workbench.core.showing.explaining import Equation, Family, Item, Sentence, Table, short
from workbench.engine.showing.working import Piece, Working
from workbench.gui.explain.equations import GAP, INDENT, broken, length, set_piece
from workbench.gui.explain.genomes import family_height, paint_family
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import described

SYMBOL_SIZE, NUMBER_SIZE, ROW_HEIGHT = 18, 16, 20
WRAPPED = int(Qt.TextFlag.TextWordWrap)


class Layout:
    def __init__(self, items: Sequence[Item], model: Model, width: int) -> None:
        self.items, self.model, self.width = items, model, width
        self.height = 0.0
        self.bands: list[QRectF] = []
        """What lies behind the numbers."""
        self.strokes: list[tuple[QRectF, Callable[[QPainter], None]]] = []
        self.spots: list[tuple[str, QRectF]] = []
        """Where each parameter stands."""
        self.words: list[str] = []
        """All of it as text, for a screen reader."""

    def pieces(self) -> Iterator[Piece]:
        """All that is to be typeset."""
        for working in (Working(item, self.model) for item in self.items if isinstance(item, Equation)):
            yield from (*working.symbols(), *working.numbers())

    def lay_out(self) -> None:
        for item in self.items:
            if isinstance(item, Equation):
                self._text(item.caption, "muted", 12)
                working = Working(item, self.model)
                self._formula(working.symbols(), SYMBOL_SIZE, 0)
                self._formula(working.numbers(), NUMBER_SIZE, theme.px(5))
            elif isinstance(item, Sentence):
                self._text(item.text, "ink", 13)
            elif isinstance(item, Table):
                self._table(item)
            elif isinstance(item, Family):
                area = self._take(family_height(item))
                self.strokes.append((area, partial(paint_family, item, area)))
            self.height += theme.px(9)

    def _take(self, height: float) -> QRectF:
        self.height += height
        return QRectF(0, self.height - height, self.width, height)

    def _text(self, text: str, colour: str, size: int) -> None:
        room = QRect(0, 0, self.width, 10**5)
        area = self._take(QFontMetrics(theme.font(size)).boundingRect(room, WRAPPED, text).height() + theme.px(2))
        self._write(area, text, colour, size, WRAPPED)
        self.words.append(text)

    def _write(self, area: QRectF, text: str, colour: str, size: int, flags: int) -> None:
        def write(painter: QPainter) -> None:
            painter.setFont(theme.font(size))
            painter.setPen(theme.colour(colour))
            painter.drawText(area, flags, text)

        self.strokes.append((area, write))

    def _formula(self, pieces: list[Piece], size: float, margin: int) -> None:
        """With a margin, it lies on a band."""
        try:
            typeset = [set_piece(each, theme.current().accent) for each in pieces]
        except InputError as error:
            self._text(str(error), "bad", 12)
            return
        if not typeset:
            return
        self.words.append("".join(piece.latex for piece in pieces))
        room, top, size = self.width - 2 * margin, self.height, size * theme.scale()
        whole = room / length(typeset)
        size = min(
            size, whole if whole > 0.85 * size else room / (INDENT + max(each.formula.width for each in typeset))
        )
        for number, line in enumerate(broken(typeset, room / size + 1e-6)):
            ascent = max(0.8, *(piece.formula.ascent for piece in line))
            area = self._take((ascent + max(0.3, *(piece.formula.descent for piece in line)) + 0.3) * size)
            start = QPointF(margin + INDENT * size * bool(number), area.top() + (ascent + 0.15) * size)
            for piece in line:
                colour = "good" if piece.answer else "ink"
                self.strokes.append(
                    (area, partial(piece.formula.paint, baseline=QPointF(start), size=size, colour=colour))
                )
                for name, place in piece.spots:
                    spot = QRectF(start + place.topLeft() * size, place.size() * size)
                    self.spots.append((name, spot.adjusted(*(theme.px(side) for side in (-3, -4, 3, 4)))))
                start += QPointF((piece.formula.width + GAP) * size, 0)
        self.bands += [QRectF(0, top, self.width, self.height - top)] * bool(margin)

    def _table(self, table: Table) -> None:
        rows = [
            table.headings,
            *([each if isinstance(each, str) else short(each) for each in row] for row in table.rows),
        ]
        metrics = QFontMetrics(theme.font(12))
        widths = [max(map(metrics.horizontalAdvance, column)) + theme.px(14) for column in zip(*rows, strict=True)]
        widths[0] = max(self.width - sum(widths[1:]), self.width // 4)
        shrink = self.width / sum(widths)
        for number, row in enumerate(rows):
            area, left = self._take(theme.px(ROW_HEIGHT)), 0.0
            self.bands += [area] * (number - 1 == table.marked)
            self.words.append(", ".join(row))
            for text, width in zip(row, widths, strict=True):
                cell = QRectF(left + theme.px(5), area.top(), width * shrink - theme.px(10), area.height())
                side = Qt.AlignmentFlag.AlignRight if left else Qt.AlignmentFlag.AlignLeft
                text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(cell.width()) + 1)
                self._write(cell, text, "ink" if number else "muted", 12, int(side | Qt.AlignmentFlag.AlignVCenter))
                left += width * shrink


class Sheet(QWidget):
    """The pointer, or the left and right keys, choose among its parameters."""

    pointed = Signal(str)
    """At a parameter, or at none."""
    activated = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.shown: Layout | None = None
        self.lit = ""
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        described(self, "The rule").setToolTip("")

    def show_layout(self, layout: Layout) -> None:
        self.shown = layout
        self.setFixedSize(layout.width, int(layout.height) + 1)
        self.setAccessibleDescription("\n".join(layout.words))
        self.update()

    def light(self, name: str) -> None:
        if name != self.lit:
            self.lit = name
            self.update()

    @property
    def spots(self) -> list[tuple[str, QRectF]]:
        return self.shown.spots if self.shown else []

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.shown:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("ground"))
            for band in self.shown.bands:
                painter.drawRoundedRect(band, theme.px(5), theme.px(5))
            painter.setPen(QPen(theme.colour("accent"), theme.px(1)))
            painter.setBrush(theme.colour("accent", 0.2))
            for name, spot in self.spots:
                if name == self.lit:
                    painter.drawRoundedRect(spot, theme.px(4), theme.px(4))
            for area, stroke in self.shown.strokes:
                if area.intersects(QRectF(event.rect())):
                    stroke(painter)

    def _at(self, event: QMouseEvent) -> str:
        return next((name for name, spot in self.spots if spot.contains(event.position())), "")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        name = self._at(event)
        self.setCursor(Qt.CursorShape.PointingHandCursor if name else Qt.CursorShape.ArrowCursor)
        self.pointed.emit(name)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := self._at(event):
            self.activated.emit(name)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit("")

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.pointed.emit(self.spots[0][0] if self.spots else "")

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.pointed.emit("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        names = list(dict.fromkeys(name for name, _ in self.spots))
        way = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if names and way:
            self.pointed.emit(names[(names.index(self.lit) + way) % len(names) if self.lit in names else 0])
        elif self.lit and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit(self.lit)
        else:
            super().keyPressEvent(event)
