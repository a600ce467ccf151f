"""The table of an experiment's runs: the settings that differ, and the differences in outcome."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QComboBox, QFrame, QInputDialog, QTableWidget, QTableWidgetItem, QToolButton

from workbench.core.views import Bars, Colour, Curves
from workbench.engine.results.comparison import Comparison, compare, names_of, series_of
from workbench.engine.results.differing import setting_text
from workbench.engine.results.kept import Kept
from workbench.engine.showing.plotting import kept_colours
from workbench.files.tables.comparison_table import HEADINGS, in_order, outcomes_of, score_texts, write_comparison
from workbench.gui.comparing import keeping
from workbench.gui.comparing.follower import Follower
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import (
    ElidedLabel,
    column,
    described,
    drop_down,
    icon_button,
    label,
    list_in,
    row,
    tip,
)
from workbench.gui.workspace import Workspace

if TYPE_CHECKING:
    from workbench.gui.comparing import Comparing

ROW, SHARE = 22, 0.11
"""The rows take at most this share of the workspace's height, and the rest scroll."""
TO_KEEP, TO_SELECT = "Keep a run, change something, and run again.", "Select a kept run to name or remove it."


class ComparisonPanel(QFrame):
    def __init__(self, comparing: "Comparing", workspace: Workspace) -> None:
        super().__init__()
        self.comparing, self.workspace, self.bench = comparing, workspace, workspace.bench
        self.files = comparing.window.files
        self.comparison: Comparison | None = None
        self._kept: list[Kept] = []
        """The runs in the table's first rows."""
        self._series = self._baseline = ""
        """What the user has chosen, if anything."""
        self.setObjectName("card")
        self.setAccessibleName("Comparison")

        self.series = self._chooser("Outcome", "The series whose mean over the last tenth of the steps is compared")
        self.series.activated.connect(lambda: setattr(self, "_series", self.series.currentData()))
        self.baseline = self._chooser("Baseline", "The run that the others are compared with")
        self.baseline.activated.connect(lambda: setattr(self, "_baseline", self.baseline.currentData()))
        self.note = ElidedLabel("", "note")

        self.table = described(QTableWidget(), "Runs compared")
        self.table.setToolTip("")
        self.table.setShowGrid(False)
        self.table.setIconSize(QSize(10, 10) * theme.scale())
        self.table.setTabKeyNavigation(False)
        self.table.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.table.verticalHeader().hide()
        self.table.verticalHeader().setDefaultSectionSize(theme.px(ROW))
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.table.itemSelectionChanged.connect(self._enable)
        self.table.doubleClicked.connect(lambda: self._on_kept(self._rename))
        self.table.horizontalScrollBar().rangeChanged.connect(self._fit_height)

        self.rename = self._row_action("Name the kept run", "pencil-outline", "F2", self._rename)
        self.remove = self._row_action(
            "Remove the kept run", "delete-outline", "Del", partial(keeping.remove, self.bench)
        )
        self.reopen = self._row_action("Run the kept run again in a new tab", "open-in-new", "Return", self._reopen)
        buttons = [_button(action) for action in (self.rename, self.remove, self.reopen)]
        buttons.append(icon_button("tray-arrow-down", "Export the comparison as CSV", self.export))
        buttons.append(icon_button("close", "Close the comparison", comparing.table.toggle))
        header = row(
            label("Compare", "title"), self.series, label("against", "muted"), self.baseline, self.note, *buttons
        )
        self.setLayout(column(header, self.table, spacing=6, margins=(12, 8, 10, 8)))
        self._enable()
        self._fit_height()
        Follower(workspace, self._wanted, self._show)

    def _chooser(self, name: str, help: str) -> QComboBox:
        box = drop_down(name, help)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        box.setMaximumWidth(theme.px(230))
        return box

    def _row_action(self, text: str, icon: str, keys: str, act: Callable[[Kept], None]) -> QAction:
        action = QAction(theme.icon(icon), text, self.table)
        action.setShortcut(QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: self._on_kept(act))
        self.table.addAction(action)
        return action

    def _selected(self) -> Kept | None:
        rows = [index.row() for index in self.table.selectionModel().selectedRows()]
        return next((kept for k, kept in enumerate(self._kept) if k in rows and kept in self.bench.kept), None)

    def _enable(self) -> None:
        for action in self.rename, self.remove, self.reopen:
            action.setEnabled(self._selected() is not None)

    def _on_kept(self, act: Callable[[Kept], None]) -> None:
        if kept := self._selected():
            self.files.attempt("change the kept run", partial(act, kept))

    def _rename(self, kept: Kept) -> None:
        name, agreed = QInputDialog.getText(self, "Name the kept run", "Name", text=kept.name)
        if agreed:
            keeping.rename(self.bench, kept, name)

    def _reopen(self, kept: Kept) -> None:
        self.comparing.replay(kept.experiment.model_copy(update={"title": kept.name}), kept.experiment.steps)

    def _labels(self) -> dict[str, str]:
        """What the views call the series, with those on show first."""
        board = self.workspace.board
        labels: dict[str, str] = {}
        for view in (board.views[title] for title in [*board.titles(), *board.views]):
            if isinstance(view, Curves | Bars):
                for series, name in view.lines.items():
                    labels.setdefault(series, view.title + f": {name}" * (len(view.lines) > 1))
        return labels

    def _job(self, every_series: bool = False) -> Callable[[], tuple[list[Kept], list[str], Comparison]]:
        kept, runs = in_order(self.bench.kept), self.bench.now.page.runs
        preferred, baseline = [self._series, *self._labels()], self._baseline

        def job() -> tuple[list[Kept], list[str], Comparison]:
            outcomes = outcomes_of(kept, runs)
            known, names = series_of(outcomes), names_of(outcomes)
            series = None if every_series else [name for name in [*preferred, *known] if name in known][:1]
            return kept, known, compare(outcomes, names.index(baseline) if baseline in names else 0, series)

        return job

    def _wanted(self) -> tuple[object, Callable[[], tuple[list[Kept], list[str], Comparison]]] | None:
        return ((list(self.bench.kept), self._series, self._baseline), self._job()) if self.isVisible() else None

    def export(self) -> None:
        """Every series, and not only the one on show."""
        if path := self.files.ask_for_name("Export the comparison", "csv", " comparison"):
            job, document = self._job(every_series=True), self.files.document
            self.files.attempt("export", partial(document.wait_for, lambda: write_comparison(job()[2], path)))

    def _show(self, result: tuple[list[Kept], list[str], Comparison]) -> None:
        self._kept, known, found = result
        self.comparison, labels = found, self._labels()
        _offer(self.series, {name: labels.get(name, name) for name in known}, next(iter(found.series), ""))
        _offer(self.baseline, {name: name for name in found.runs}, found.runs[found.baseline])
        self.note.setText((" ".join(found.notes) or TO_SELECT * bool(self._kept)) if len(found.runs) > 1 else TO_KEEP)

        scores = next(iter(found.series.values()), [])
        variants = len(found.runs) - len(self._kept)
        colours: list[Colour] = [*kept_colours(self._kept, variants), *range(variants)]
        headings = ["Run", *HEADINGS * bool(scores), *found.labels.values()]
        self.table.setRowCount(len(found.runs))
        self.table.setColumnCount(len(headings))
        self.table.setHorizontalHeaderLabels(headings)
        for k, name in enumerate(found.runs):
            texts = [name, *(score_texts(scores[k]) if scores else [])]
            texts += [setting_text(path, values[k]) for path, values in found.settings.items()]
            for place, text in enumerate(texts):
                self.table.setItem(k, place, item := QTableWidgetItem(text))
                item.setToolTip(tip(text))
                if not place:
                    item.setData(Qt.ItemDataRole.DecorationRole, theme.colour(colours[k]))
        for place in range(len(headings)):
            wanted = max(self.table.sizeHintForColumn(place), self.table.horizontalHeader().sectionSizeHint(place))
            steady = self.table.columnWidth(place) if self.bench.running and place < len(headings) - 1 else 0
            self.table.setColumnWidth(place, max(min(wanted + theme.px(14), theme.px(260)), steady))
        self._enable()
        self._fit_height()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        table, bar = self.table, self.table.horizontalScrollBar()
        rows = max(min(table.rowCount(), int(SHARE * self.workspace.height() / theme.px(ROW))), 2) * theme.px(ROW)
        table.setFixedHeight(
            rows
            + table.horizontalHeader().sizeHint().height()
            + 2 * table.frameWidth()
            + bar.sizeHint().height() * (bar.maximum() > 0)
        )


def _offer(box: QComboBox, labels: dict[str, str], chosen: str) -> None:
    list_in(box, labels)
    if not box.view().isVisible():
        box.setCurrentIndex(box.findData(chosen))


def _button(action: QAction) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setObjectName("tiny")
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return described(button, action.text(), f"{action.text()} ({action.shortcut().toString()})")
