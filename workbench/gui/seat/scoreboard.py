"""The person's score beside the learners', the best first."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.engine.results.scores import Score
from workbench.gui.parts import theme
from workbench.gui.seat.move_bar import amount

TWO_LINES = 60
"""With rows of this height, a long name wraps."""


class Scoreboard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Scores")
        self.scores: Sequence[Score] = ()
        self._own = 0

    def show_scores(self, scores: Sequence[Score], own: int) -> None:
        self.scores, self._own = scores, own
        self.setAccessibleDescription("; ".join(f"{score.name}: {_text(score)}" for score in scores))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        values = [score.value for score in self.scores if not math.isnan(score.value)]
        low, high = min([0, *values]), max([0, *values])
        pitch = min(self.height() / max(len(self.scores), 1), theme.px(TWO_LINES))
        with QPainter(self) as painter:
            for k, score in enumerate(self.scores):
                line, own = QRectF(0, k * pitch, self.width(), 0.6 * pitch), score.variant == self._own
                font = theme.font(min(17 if own else 14, 0.5 * pitch / theme.scale()))
                font.setWeight(QFont.Weight.DemiBold if own else QFont.Weight.Normal)
                painter.setFont(font)
                painter.setPen(theme.colour("ink"))
                room = self.width() - painter.fontMetrics().horizontalAdvance(f"  {_text(score)}")
                length = int(1.7 * room) if pitch == theme.px(TWO_LINES) else room
                name = painter.fontMetrics().elidedText(score.name, Qt.TextElideMode.ElideMiddle, length)
                wrapped = Qt.AlignmentFlag.AlignBottom | Qt.TextFlag.TextWordWrap
                painter.drawText(QRectF(0, line.top(), room, line.height()), wrapped, name)
                painter.drawText(line, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight, _text(score))
                bar = QRectF(0, line.bottom() + 0.06 * pitch, self.width(), 0.17 * pitch)
                painter.fillRect(bar, theme.colour("faint", 0.5))
                if high > low and not math.isnan(score.value):
                    left, right = (self.width() * (end - low) / (high - low) for end in sorted((0, score.value)))
                    shade = theme.colour("muted" if score.variant is None else score.variant)
                    painter.fillRect(QRectF(left, bar.top(), right - left, bar.height()), shade)


def _text(score: Score) -> str:
    return "–" if math.isnan(score.value) else amount(score.value)
