"""A table of text."""

import time
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QTableView

from workbench.core.views import Listing
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import tip
from workbench.gui.state.engine_thread import Snapshot
from workbench.gui.views.card import Card

REST_SECONDS = 0.1
"""While a run goes on, text changes no more often than this. It is slow to paint, and slower to read."""


class _Text(QAbstractTableModel):
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()

    def rowCount(self, parent: Any = None) -> int:
        return len(self.rows)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if shown else None

    def data(self, index: Any, role: int = 0) -> str | None:
        if role == Qt.ItemDataRole.ToolTipRole:
            return tip(self.rows[index.row()][index.column()])
        return self.rows[index.row()][index.column()] if role == Qt.ItemDataRole.DisplayRole else None


class ListingCard(Card[Listing]):
    def __init__(self, view: Listing) -> None:
        self.table, self.text = QTableView(), _Text()
        super().__init__(view, self.table)
        self.table.setModel(self.text)
        self._rests_until = 0.0
        self.table.setAccessibleName(view.title)
        self.table.setShowGrid(False)
        self.table.setTabKeyNavigation(False)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(theme.px(22))
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)

    def draw(self, snapshot: Snapshot) -> None:
        if not snapshot.running or snapshot.runs[snapshot.active].waiting or time.monotonic() >= self._rests_until:
            self.show_rows()

    def show_rows(self) -> None:
        rows, text, self._rests_until = self.view.draw(), self.text, time.monotonic() + REST_SECONDS
        if (rows, self.view.headings) == (text.rows, text.headings):
            return
        if (len(rows), self.view.headings) != (len(text.rows), text.headings):
            text.beginResetModel()
            text.rows, text.headings = rows, self.view.headings
            text.endResetModel()
        text.rows, metrics = rows, self.table.fontMetrics()
        for k, heading in enumerate(text.headings[:-1]):
            widest = max([heading, *(row[k] for row in rows[:100])], key=len)
            self.table.setColumnWidth(k, metrics.horizontalAdvance(widest) + theme.px(22))
        self.table.viewport().update()
