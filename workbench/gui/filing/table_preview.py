"""The preview of a table: what each column is taken for, and the controls that say otherwise."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from workbench.core.errors import InputError
from workbench.core.tables.columns import Reading
from workbench.core.tables.preparing import Prepared, encoding_of, role
from workbench.core.tables.recipe import GROUP, RANDOM, TYPES, encodings_for
from workbench.core.tables.tabular import Tabular
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import (
    ElidedLabel,
    column,
    drop_down,
    holding,
    label,
    list_in,
    row,
    tip,
)

HEADINGS = {
    "Column": 170,
    "Type": 140,
    "Encoding": 105,
    "Inputs": 56,
    "Missing": 64,
    "Unseen": 64,
    "Remark": 130,
    "First cells": 0,
}
NAME, TYPE, ENCODING, REMARK = 0, 1, 2, 6
SETTINGS = ("target", "encoding", "split", "split_by", "test_share", "header", "decimal", "dates")
SHARES = (0.0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5)
RULES = (
    "Scales, bands and categories come from the training rows alone. A missing number becomes their mean and turns on "
    "an input of its own. A missing category is one more category. An unseen one turns all its column's inputs off."
)


@dataclass
class Findings:
    """As much as could be worked out before any problem."""

    reading: Reading | None = None
    prepared: Prepared | None = None
    problem: str = ""


def examine(model: Tabular) -> Findings:
    found = Findings()
    try:
        found.reading = Reading(model.table(), model.recipe())
        found.prepared = model.prepared()
    except InputError as error:
        found.problem = str(error)
    return found


class TablePreview(QDialog):
    def __init__(self, parent: QWidget, model: Tabular, wait_for: Callable[[Callable[[], Findings]], Findings]) -> None:
        """`wait_for` does slow work off the window's thread."""
        super().__init__(parent)
        self.model, self._wait_for = model, wait_for
        self._names: list[str] = []
        self.setWindowTitle("Columns and split")
        self.resize(QSize(1040, 660).boundedTo(parent.size()))

        self.settings: dict[str, QComboBox] = {}
        form = QGridLayout()
        form.setHorizontalSpacing(12)
        for k, name in enumerate(SETTINGS):
            parameter = model.parameters()[name]
            box = self.settings[name] = _choice(parameter.label, parameter.help, partial(self._set, name))
            form.addLayout(column(label(parameter.label, "note"), box, spacing=2), *divmod(k, 5))
            form.setColumnStretch(k % 5, 1)

        self.grid = QTableWidget(0, len(HEADINGS))
        self.grid.setAccessibleName("Columns")
        self.grid.setHorizontalHeaderLabels(list(HEADINGS))
        self.grid.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.grid.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.grid.setTabKeyNavigation(False)
        self.grid.setShowGrid(False)
        self.grid.setWordWrap(False)
        self.grid.verticalHeader().setDefaultSectionSize(28)
        self.grid.horizontalHeader().setStretchLastSection(True)
        for k, width in enumerate(HEADINGS.values()):
            self.grid.setColumnWidth(k, width)
            self.grid.model().setHeaderData(
                k, Qt.Orientation.Horizontal, _alignment(k), Qt.ItemDataRole.TextAlignmentRole
            )

        self.summary, self.problem = label(style="muted", wrap=True), label(wrap=True)
        self._alarm = holding(row(self.problem, margins=(12, 7, 12, 7)), "banner")
        self._alarm.setProperty("alarm", True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.use = buttons.addButton("Use this table", QDialogButtonBox.ButtonRole.AcceptRole)
        self.use.setObjectName("primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        heading = column(ElidedLabel(model.table().name, "heading"), self.summary, spacing=0)
        parts = heading, form, self.grid, self._alarm, label(RULES, "note", wrap=True), buttons
        self.setLayout(column(*parts, spacing=10, margins=(18, 14, 18, 14)))
        self.use.setDefault(True)
        self._change({})

    def _set(self, name: str, value: Any) -> None:
        values = {name: value}
        if name == "header" and value != self.model.values[name]:  # The columns may now have other names.
            values |= {"target": "", "columns": [], "split_by": ""}
        if name == "split" and value == RANDOM:
            values["split_by"] = ""
        self._change(values)

    def _wish(self, k: int, key: str, value: str) -> None:
        """A new type drops the column's own encoding, which may not suit it."""
        wishes = {number: wish._asdict() for number, wish in enumerate(self._reading.wishes)}
        wishes[k] |= {"encoding": "", key: value}
        given = [{key: value for key, value in wish.items() if value} for wish in wishes.values()]
        self._change({"columns": [wish for wish in given if len(wish) > 1]})

    def _change(self, values: dict[str, Any]) -> None:
        self.model = type(self.model)(**self.model.values | values)
        found = self._wait_for(partial(examine, self.model))
        self.problem.setText(found.problem)
        self._alarm.setVisible(bool(found.problem))
        self.use.setEnabled(not found.problem)
        self.grid.setEnabled(found.reading is not None)
        self.summary.setText(found.prepared.summary() if found.prepared else " ".join(self.model.table().notes))
        for name, parameter in self.model.parameters().items():
            if name in SETTINGS and hasattr(parameter, "options"):
                _fill(self.settings[name], _worded(parameter.options), self.model.values[name])
        shares = {share: f"{share:.0%}" for share in sorted({*SHARES, self.model.test_share})}
        _fill(self.settings["test_share"], shares, self.model.test_share)
        if found.reading:
            self._show_columns(found.reading, found.prepared)

    def _show_columns(self, reading: Reading, prepared: Prepared | None) -> None:
        self._reading, split = reading, reading.recipe.split
        names = {name: name[:100] for name in reading.names}
        _fill(self.settings["target"], names, reading.names[reading.target])
        nothing = {RANDOM: "", GROUP: "choose a column"}.get(split, "the order of the rows")
        chosen = "" if reading.split_by is None else reading.names[reading.split_by]
        _fill(self.settings["split_by"], {"": nothing} | names, chosen)
        self.settings["split_by"].setEnabled(split != RANDOM)
        if reading.names != self._names:
            self._make_rows(reading.names)
        for k, each in enumerate(reading.columns):
            use = role(reading, k)
            _fill(self.box(k, TYPE), _worded(TYPES), each.type)
            if use == "input":
                _fill(self.box(k, ENCODING), _worded(encodings_for(each.type)), encoding_of(reading, k))
            else:
                _fill(self.box(k, ENCODING), {"": use or "not used"}, "")
            self.box(k, ENCODING).setEnabled(use == "input")
            first = "  ·  ".join(cell[:40] for cell in reading.table.cells(k, 9)[reading.headed :])
            remark = f"see row {each.doubt[0]}" if each.doubt else each.remark
            texts = [*(prepared.counts(k) if prepared else [""] * 3), remark, first]
            for place, text in [(NAME, each.name[:200]), *enumerate(texts, ENCODING + 1)]:
                item = QTableWidgetItem(text)
                item.setTextAlignment(_alignment(place))
                item.setToolTip(tip(text))
                item.setForeground(theme.colour("bad" if each.doubt else "ink" if use else "muted"))
                self.grid.setItem(k, place, item)

    def _make_rows(self, names: list[str]) -> None:
        self._names = names
        self.grid.setRowCount(len(names))
        for k, name in enumerate(names):
            for place, key in (TYPE, "type"), (ENCODING, "encoding"):
                self.grid.setCellWidget(k, place, _choice(f"The {key} of {name[:60]}", "", partial(self._wish, k, key)))

    def box(self, k: int, place: int) -> QComboBox:
        box = self.grid.cellWidget(k, place)
        assert isinstance(box, QComboBox)
        return box


def _choice(name: str, help: str, chosen: Callable[[Any], None]) -> QComboBox:
    box = drop_down(name, help, shrinks=True)
    box.activated.connect(lambda: chosen(box.currentData()))
    return box


def _alignment(place: int) -> Qt.AlignmentFlag:
    across = Qt.AlignmentFlag.AlignHCenter if ENCODING < place < REMARK else Qt.AlignmentFlag.AlignLeft
    return across | Qt.AlignmentFlag.AlignVCenter


def _worded(options: Iterable[str]) -> dict[Any, str]:
    return {option: option.replace("-", " ") for option in options}


def _fill(box: QComboBox, texts: dict[Any, str], value: Any) -> None:
    list_in(box, texts)
    box.setCurrentIndex(list(texts).index(value))
