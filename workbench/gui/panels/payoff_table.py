"""A game's table, edited in place. With more than two players, each row also fixes the moves of the later ones."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt
from PySide6.QtWidgets import QHeaderView, QInputDialog, QMenu, QTableView, QToolButton, QWidget

from workbench.core.compiling import Array
from workbench.core.errors import InputError
from workbench.core.parameters import Names
from workbench.gui.panels.numbers import numbers_text, read_numbers
from workbench.gui.parts.widgets import column, described, row, unmarked

Game = tuple[list[Any], list[list[str]]]
ROW_HEIGHT, MOST_ROWS_SHOWN = 28, 6


class _Cells(QAbstractTableModel):
    def __init__(self, propose: Callable[[Callable[[], Game]], None]) -> None:
        super().__init__()
        self.propose = propose
        self.table: Array = np.zeros((0, 0, 2))
        self.names: list[list[str]] = [[], []]

    def cell(self, row: int, column: int) -> tuple[int, ...]:
        *later, first = map(int, np.unravel_index(row, (*self.table.shape[2:-1], self.table.shape[0])))
        return (first, column, *later)

    def rowCount(self, parent: Any = None) -> int:
        return int(np.prod([self.table.shape[0], *self.table.shape[2:-1]]))

    def columnCount(self, parent: Any = None) -> int:
        return self.table.shape[1]

    def flags(self, index: Any) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> str | None:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        if orientation == Qt.Orientation.Horizontal:
            return self.names[1][section]
        return " / ".join(self.names[player][a] for player, a in enumerate(self.cell(section, 0)) if player != 1)

    def data(self, index: Any, role: int = 0) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole):
            return numbers_text(self.table[self.cell(index.row(), index.column())].tolist())
        return Qt.AlignmentFlag.AlignCenter if role == Qt.ItemDataRole.TextAlignmentRole else None

    def setData(self, index: Any, text: str, role: int = 0) -> bool:
        if text != self.data(index, Qt.ItemDataRole.EditRole):
            self.propose(partial(self._with_cell, self.cell(index.row(), index.column()), text))
        return True

    def _with_cell(self, cell: tuple[int, ...], text: str) -> Game:
        payoffs = read_numbers(text)
        if len(payoffs) != self.table.shape[-1]:
            raise InputError(
                f"a cell needs a payoff for each of the {self.table.shape[-1]} players, but has {len(payoffs)}"
            )
        table = self.table.copy()
        table[cell] = payoffs
        return table.tolist(), self.names

    def with_actions(self, player: int, kept: list[int], names: list[str]) -> Game:
        """The game in which a player's actions are copies of some of its present ones."""
        return self.table.take(kept, player).tolist(), [*self.names[:player], names, *self.names[player + 1 :]]

    def with_player(self) -> Game:
        table = np.concatenate([self.table, np.zeros_like(self.table[..., :1])], axis=-1)
        return np.stack([table, table], axis=-2).tolist(), [*self.names, []]

    def without_player(self) -> Game:
        return self.table[..., 0, :-1].tolist(), self.names[:-1]


class PayoffTable(QWidget):
    def __init__(self, propose: Callable[[Callable[[], Game]], None]) -> None:
        super().__init__()
        self.cells, self.grid, self.menu = _Cells(propose), QTableView(), QMenu(self)
        self.grid.setModel(self.cells)
        self.grid.setTabKeyNavigation(False)
        self.grid.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.grid.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.grid.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.grid.verticalHeader().setMaximumWidth(110)
        self.grid.horizontalHeader().setMinimumSectionSize(54)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        button = described(QToolButton(), "Actions and players", "Add, rename or remove the selected cell's actions")
        button.setText("Actions and players…")
        button.setMenu(self.menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menu.aboutToShow.connect(self.fill_menu)
        self.setLayout(column(self.grid, row(None, button), spacing=2, margins=(0, 4, 0, 0)))

    def show_game(self, payoffs: list[Any], names: list[list[str]]) -> None:
        cells, table = self.cells, np.array(payoffs, float)
        names = Names.for_table(names, table.shape[:-1])
        if table.shape == cells.table.shape and names == cells.names:
            cells.table = table
            self.grid.viewport().update()
            return
        cells.beginResetModel()
        cells.table, cells.names = table, names
        cells.endResetModel()
        bar = 10 if cells.columnCount() > 3 else 0
        header = self.grid.horizontalHeader().sizeHint().height()
        self.grid.setFixedHeight(header + ROW_HEIGHT * min(cells.rowCount(), MOST_ROWS_SHOWN) + bar + 4)

    def fill_menu(self) -> None:
        cells, index = self.cells, self.grid.currentIndex()
        index = index if index != QModelIndex() else cells.index(cells.rowCount() - 1, cells.columnCount() - 1)
        self.menu.clear()

        def add(text: str, make: Callable[[], Game], enabled: bool = True) -> None:
            self.menu.addAction(unmarked(text), lambda: cells.propose(make)).setEnabled(enabled)

        for player, (names, a) in enumerate(zip(cells.names, cells.cell(index.row(), index.column()), strict=True)):
            kind, every = ("row", "column", f"action of player {player + 1}")[min(player, 2)], list(range(len(names)))
            add(f"Add {'an' if player > 1 else 'a'} {kind}", partial(cells.with_actions, player, [*every, a], names))
            self.menu.addAction(unmarked(f"Rename {kind} “{names[a]}”…"), partial(self._rename, player, a))
            others = partial(cells.with_actions, player, every[:a] + every[a + 1 :], names[:a] + names[a + 1 :])
            add(f"Remove {kind} “{names[a]}”", others, len(names) > 1)
            self.menu.addSeparator()
        add("Add a player", cells.with_player)
        add("Remove the last player", cells.without_player, len(cells.names) > 2)

    def _rename(self, player: int, action: int) -> None:
        names = list(self.cells.names[player])
        names[action], accepted = QInputDialog.getText(self, "Rename", "The action's name:", text=names[action])
        if accepted:
            self.cells.propose(partial(self.cells.with_actions, player, list(range(len(names))), names))
