"""The window that the class sees."""

import math

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from workbench.gui.panels.timeline import Timeline
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import ElidedLabel, column, described, discard, holding, label, row
from workbench.gui.presenting.exhibit import Exhibit
from workbench.gui.presenting.sheet import Sheet

PLAIN_SIDE = 660
"""A square screen of this side would be drawn at the window's usual scale."""


def scale_for(size: QSize) -> float:
    """Type takes the same share of any screen."""
    return max(round(math.sqrt(size.width() * size.height()) / PLAIN_SIDE, 2), 1.01)


class Screen(QWidget):
    closed = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setObjectName("page")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()


class Stage(Screen):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__("Presenting – Learning Workbench")
        self.setObjectName("stage")
        self.sheet: Sheet | None = None
        self._content = QWidget(self)
        self.curtain = QWidget(self)
        self.curtain.setStyleSheet("background: black")
        self.curtain.hide()

    def put_up(self, sheet: Sheet, count: str, run: QAction) -> None:
        foot = row(spacing=theme.px(10), margins=(14, 0, 14, theme.px(6)))
        source = ElidedLabel(sheet.script.source, "note")
        if isinstance(sheet.subject, Exhibit):
            foot.addWidget(_Progress(sheet.subject, run), 2)
        foot.addWidget(source, 3 if sheet.script.source or not foot.count() else 0)
        foot.addWidget(label(count, "note"))
        discard(self._content)
        self.sheet, self._content = sheet, holding(column(foot, spacing=0))
        self._content.layout().insertWidget(0, sheet, 1)  # type: ignore[union-attr]
        self._content.setParent(self)
        self._content.setGeometry(self.rect())
        self._content.show()
        self.curtain.raise_()
        (sheet.subject if isinstance(sheet.subject, Exhibit) else self).setFocus()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """There is no layout, so that nothing on a slide can make the window larger than its screen."""
        for widget in self._content, self.curtain:
            widget.setGeometry(self.rect())
        self.resized.emit()


class _Progress(QWidget):
    def __init__(self, exhibit: Exhibit, run: QAction) -> None:
        super().__init__()
        self._exhibit = exhibit
        self.run, self.place, self.timeline = described(QPushButton(), "Run or pause"), label(), Timeline()
        self.run.setObjectName("primary")
        self.run.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.run.setFixedWidth(theme.px(66))
        self.run.clicked.connect(run.trigger)
        self.timeline.setFixedHeight(theme.px(18))
        self.timeline.moved.connect(exhibit.bench.rewind)
        self.setLayout(row(self.run, self.timeline, self.place, spacing=theme.px(8)))
        exhibit.drawn.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        bench, name = self._exhibit.bench, self._exhibit.board.loop.step_name
        reached, last = bench.now.reached[bench.active][0], bench.experiment.steps
        self.run.setText("Pause" if bench.running else "Run")
        self.place.setText(f"{name} {bench.step:,}")
        widest = f"{name} {max(reached, last):,}".translate(str.maketrans("123456789", "0" * 9))
        self.place.setFixedWidth(self.place.fontMetrics().horizontalAdvance(widest) + theme.px(4))
        self.timeline.show_run(bench.step, reached, last)
