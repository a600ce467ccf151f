"""The frame around every view: its title, note and legend, and a plot with zoom and values under the pointer."""

import html
from functools import partial
from typing import Any, Generic, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from workbench.core.appearance import tick_texts
from workbench.core.views import View
from workbench.gui import theme
from workbench.gui.engine_thread import Snapshot
from workbench.gui.views.legend import Legend
from workbench.gui.views.pointer import Pointer
from workbench.gui.widgets import ElidedLabel, column, icon_button, label, row, unmarked

V = TypeVar("V", bound=View)


class Card(QFrame, Generic[V]):
    enlarged = Signal()
    gestured = Signal(dict)
    zoomed = Signal(int, int)

    def __init__(self, view: V, body: QWidget) -> None:
        super().__init__()
        self.view, self.body = view, body
        self.setObjectName("card")
        self.setAccessibleName(view.title)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.note, self.legend = ElidedLabel("", "note"), Legend()
        enlarge = icon_button("arrow-expand", "Enlarge this view, or go back to all of them", self.enlarged.emit)
        self.header = row(ElidedLabel(view.title, "title"), enlarge, spacing=4)
        for name in view.buttons:
            button = QPushButton(unmarked(name))
            button.setObjectName("chip")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(partial(self._press, name))
            self.header.insertWidget(self.header.count() - 1, button)
        layout = column(self.header, self.note, self.legend, spacing=2, margins=(12, 8, 10, 6))
        layout.addWidget(body, 1)
        self.setLayout(layout)
        self.set_note(view.note)

    def _press(self, name: str) -> None:
        self.gestured.emit(self.view.buttons[name]())

    def set_note(self, *notes: str) -> None:
        text = ". ".join(note for note in notes if note)
        self.note.setText(text)
        self.note.setVisible(bool(text))

    def take_view(self, view: V) -> None:
        """Go on with a new description of the same view, as follows a live edit."""
        self.view = view
        self.set_note(view.note)

    def draw(self, snapshot: Snapshot) -> None:
        raise NotImplementedError


class _Axis(pg.AxisItem):
    def boundingRect(self) -> QRectF:
        """With a grid, pyqtgraph leaves no room for the numbers at an axis's ends."""
        return super().boundingRect().adjusted(*map(theme.px, (-12, -9, 26, 9)))

    def resizeEvent(self, event: Any = None) -> None:
        """pyqtgraph lets a name run past the ends of a short axis."""
        super().resizeEvent(event)
        if self.orientation == "left" and self.label is not None:
            length = self.label.boundingRect().width()
            self.label.setScale(scale := min(1, (self.height() + 30) / length))
            self.label.setPos(-5, (self.height() + length * scale) / 2)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return [f"{10**value:.3g}" if abs(value - round(value)) < 1e-9 or spacing else "" for value in values]
        return tick_texts(values, spacing)


class PlotCard(Card[V]):
    def __init__(self, view: V, box: pg.ViewBox | None = None) -> None:
        axes = {side: _Axis(side, maxTickLength=0) for side in ("left", "bottom")}
        self.plot = pg.PlotWidget(background=theme.colour("paper"), axisItems=axes, viewBox=box, enableMenu=False)
        super().__init__(view, self.plot)
        self.box = self.plot.getViewBox()
        self.box.disableAutoRange()
        self.plot.hideButtons()
        self.plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.font_small = theme.font(12)
        for axis in axes.values():
            axis.setStyle(
                tickFont=self.font_small, tickTextOffset=5, maxTickLevel=0, hideOverlappingLabels=theme.px(20)
            )
            axis.setPen(theme.colour("edge"))
            axis.setTextPen(theme.colour("muted"))
            axis.setTickPen(theme.colour("faint"))
            axis.enableAutoSIPrefix(False)
        axes["left"].setStyle(tickTextWidth=16, autoReduceTextSpace=False)
        self.plot.getPlotItem().layout.setContentsMargins(0, theme.px(8), theme.px(26), 0)

        self.back = icon_button("fit-to-screen-outline", "Undo the zoom (or double-click the plot)", self.unzoom)
        self.header.insertWidget(1, self.back)
        self.back.hide()
        self.box.sigRangeChangedManually.connect(self.back.show)
        self.readout = label(style="readout")
        self.readout.setParent(self.plot)
        self.readout.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.readout.hide()
        self.plot.viewport().installEventFilter(self)
        self.pointer = Pointer(self.plot.viewport(), view.title or "Plot", self.unzoom, self.plot)

    def name_axis(self, side: str, name: str) -> None:
        size = {"font-size": f"{theme.px(12)}px"}
        self.plot.getAxis(side).setLabel(html.escape(name), color=theme.current().muted, **size)

    def unzoom(self) -> None:
        self.back.hide()
        self.fit()

    def fit(self) -> None:
        """Show everything."""
        raise NotImplementedError

    def value_at(self, point: QPointF) -> str:
        raise NotImplementedError

    def eventFilter(self, watched: QObject, event: Any) -> bool:
        if event.type() == QEvent.Type.MouseButtonDblClick and not self.view.gesture:
            self.unzoom()
        elif event.type() == QEvent.Type.Leave:
            self.readout.hide()
        elif event.type() == QEvent.Type.MouseMove:
            at = event.position().toPoint()
            inside = self.box.sceneBoundingRect().contains(self.plot.mapToScene(at))
            text = self.value_at(self.box.mapSceneToView(self.plot.mapToScene(at))) if inside else ""
            self.readout.setText(text)
            self.readout.adjustSize()
            x = at.x() + 16 if at.x() < self.plot.width() / 2 else at.x() - 16 - self.readout.width()
            self.readout.move(max(x, 0), max(min(at.y(), self.plot.height() - self.readout.height()), 0))
            self.readout.setVisible(bool(text))
        return False
