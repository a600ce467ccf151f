"""The frame around every view: its title, note and legend, and a plot with zoom and values under the pointer."""

import html
import time
from functools import partial
from typing import Any, Generic, TypeVar

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from workbench.core.views import View
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import ElidedLabel, column, icon_button, label, row, unmarked
from workbench.gui.state.engine_thread import Snapshot
from workbench.gui.views.canvas import Canvas
from workbench.gui.views.legend import Legend
from workbench.gui.views.pointer import Pointer

V = TypeVar("V", bound=View)


class Card(QFrame, Generic[V]):
    enlarged = Signal()
    gestured = Signal(dict)
    zoomed = Signal(int, int)

    def __init__(self, view: V, body: QWidget) -> None:
        super().__init__()
        self.view, self.body = view, body
        self.drawn_at = self.seconds = 0.0
        """When it was last drawn, and how long that took, with the painting."""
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

    def draw_timed(self, snapshot: Snapshot) -> None:
        self.drawn_at = time.perf_counter()
        self.draw(snapshot)
        self.seconds = time.perf_counter() - self.drawn_at

    def _count(self, seconds: float) -> None:
        self.seconds += seconds


class PlotCard(Card[V]):
    def __init__(self, view: V, box: pg.ViewBox | None = None) -> None:
        self.box = box or pg.ViewBox(enableMenu=False)
        self.box.disableAutoRange()
        self.plot = Canvas(self.box)
        super().__init__(view, self.plot)
        self.plot.painted.connect(self._count)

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
