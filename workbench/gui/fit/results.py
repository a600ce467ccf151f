"""A fit's findings on screen: people beside the model, the estimates, and the ranking."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.core.views import Listing
from workbench.engine.fitting import report
from workbench.engine.fitting.findings import Findings
from workbench.gui.parts.widgets import discard, label
from workbench.gui.views.card import Card
from workbench.gui.views.listing import ListingCard
from workbench.gui.views.scene import SceneCard

INVITATION = "Choose a table of people's choices, tick the parameters to estimate, and press Fit."


class Results(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.found: Findings | None = None
        self.plots: list[SceneCard] = []
        self.tables: list[ListingCard] = []
        self._alone: Card[Any] | None = None
        self.blank = label(INVITATION, "muted", wrap=True)
        self.blank.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)
        self._grid.addWidget(self.blank, 0, 0, 2, 12)

    def show_findings(self, found: Findings | None, afresh: bool = False) -> None:
        """The plots stay as they are while only the tables grow."""
        same_play = not afresh and found is not None and self.found is not None and found.play == self.found.play
        self.found = found
        if not same_play:
            for card in self._cards():
                discard(card)
            self.plots, self.tables, self._alone = [], [], None
            for scene in report.scenes(found) if found else []:
                plot, shapes = SceneCard(scene), scene.draw()
                plot.shapes.show_shapes(shapes)
                plot.legend.show_keys(shapes)
                self.plots.append(plot)
            self.tables = list(map(ListingCard, _listings(found))) if found else []
            for card in self._cards():
                card.enlarged.connect(lambda card=card: self._enlarge(card))
            self._arrange()
        for table, listing in zip(self.tables, _listings(found) if found else [], strict=True):
            table.take_view(listing)
            table.show_rows()

    def _cards(self) -> list[Card[Any]]:
        return [*self.plots, *self.tables]

    def _enlarge(self, card: Card[Any]) -> None:
        self._alone = None if self._alone else card
        self._arrange()

    def _arrange(self) -> None:
        self.blank.setVisible(not self.tables)
        width = 12 // max(len(self.plots), 1)
        places = [(0, k * width, 1, width) for k in range(len(self.plots))] + [(1, 0, 1, 5), (1, 5, 1, 7)]
        for card, place in zip(self._cards(), places, strict=False):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *((0, 0, 2, 12) if card is self._alone else place))
            card.setVisible(self._alone in (None, card))
        for k in range(12):
            self._grid.setColumnStretch(k, 1)
        self._grid.setRowStretch(0, 4)
        self._grid.setRowStretch(1, 3)


def _listings(found: Findings) -> list[Listing]:
    estimates, ranking = report.estimate_rows(found), report.ranking_rows(found)
    return [
        Listing("Estimates", estimates[0], lambda: estimates[1:], note="From all the people, with profile intervals"),
        Listing("Which model predicts best", ranking[0], lambda: ranking[1:], note=found.held_out or "To come"),
    ]
