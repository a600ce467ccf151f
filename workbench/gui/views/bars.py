"""The latest value of some series as bars, each with its interval."""

from PySide6.QtCore import QPointF

from workbench.core.showing.appearance import with_margin
from workbench.core.views import Bars
from workbench.engine.showing.depiction import Bar, bar_extent, bar_shapes, bars
from workbench.gui.state.engine_thread import Snapshot
from workbench.gui.views.card import PlotCard
from workbench.gui.views.shapes import Shapes


class BarsCard(PlotCard[Bars]):
    def __init__(self, view: Bars) -> None:
        super().__init__(view)
        self.shapes = Shapes()
        self.box.addItem(self.shapes, ignoreBounds=True)
        self.box.invertY(True)
        self.name_axis("bottom", view.axis)
        self.rows: list[Bar] = []
        self._names: list[str] = []

    def draw(self, snapshot: Snapshot) -> None:
        self.rows = bars(self.view, snapshot.runs[snapshot.active])
        self.shapes.show_shapes(bar_shapes(self.rows))
        if (names := [name for name, *_ in self.rows]) != self._names:
            self._names = names
            self.plot.getAxis("left").setTicks([list(enumerate(names))])
        if self.back.isHidden():
            self.fit()

    def fit(self) -> None:
        across, down = bar_extent(self.rows)
        self.box.setRange(xRange=across, yRange=sorted(down), padding=0)

    def value_at(self, point: QPointF) -> str:
        if not 0 <= round(point.y()) < len(self.rows):
            return ""
        name, _, (mean, _, high) = self.rows[round(point.y())]
        return f"{name}: {with_margin(mean, high)}"
