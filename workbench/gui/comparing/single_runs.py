"""Thin lines for single replicates, under the means of the curves on show."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction

from workbench.engine.results.outline import Singles, singles
from workbench.gui.comparing.follower import Follower
from workbench.gui.views.curves import CurvesCard
from workbench.gui.workspace import Workspace


class SingleRuns(QObject):
    picked = Signal(int)
    """The number of the replicate whose line was clicked."""

    def __init__(self, workspace: Workspace, switch: QAction) -> None:
        super().__init__(workspace)
        self.workspace, self.switch = workspace, switch
        Follower(workspace, self._wanted, self._show)
        switch.toggled.connect(self._switched)

    def _cards(self) -> list[CurvesCard]:
        return [card for card in self.workspace.board.cards.values() if isinstance(card, CurvesCard)]

    def _wanted(self) -> tuple[object, Callable[[], Singles]] | None:
        bench = self.workspace.bench
        if not self.switch.isChecked() or bench.settings.replicates == 1:
            return None
        cards = [card for card in self._cards() if card.isVisible() and card.drawn]
        series = sorted({curve.series for card in cards if card.drawn for curve in card.drawn.curves})
        run = bench.now.page.runs[bench.active]
        return (series, cards, len(bench.kept)), lambda: singles(run.recording, series)

    def _switched(self, on: bool) -> None:
        if not on:
            self._show(None)
        elif self.workspace.bench.settings.replicates == 1:
            self.workspace.banner.say("There is only one run. Choose Study → Number of replicates to have more.")

    def _show(self, found: Singles | None) -> None:
        for card in self._cards():
            if card.singles is None and found:
                card.picked.connect(self.picked, Qt.ConnectionType.UniqueConnection)
            card.show_singles(found)
