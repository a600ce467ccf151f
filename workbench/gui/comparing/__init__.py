"""Replicates and kept runs in the window: the entries of the Study menu, and what they add to a workspace."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton
from shiboken6 import isValid

from workbench.core.experiment import Experiment
from workbench.core.record import MOST_REPLICATES
from workbench.engine.results.outcome import single_replicate
from workbench.files.sources import alone
from workbench.gui.comparing import keeping
from workbench.gui.parts.tools import button_for, dressed
from workbench.gui.state.bench import Bench

if TYPE_CHECKING:
    from workbench.gui.comparing.panel import ComparisonPanel
    from workbench.gui.window import MainWindow
    from workbench.gui.workspace import Workspace


class Comparing:
    def __init__(self, window: "MainWindow") -> None:
        self.window = window
        self.panel: ComparisonPanel | None = None
        """That of the workspace on show, once it has been asked for."""
        self._workspace: Workspace | None = None
        add = partial(window.menus.on_bench, window.menus.study)
        self.number = add("&Number of replicates…", self._ask_for_replicates, "Ctrl+Shift+R")
        self.singles = add("Show s&ingle runs", lambda bench: None, "Ctrl+I")
        self.replicate = add("&Open a replicate…", self._ask_for_replicate)
        window.menus.study.addSeparator()
        self.keep = add("&Keep this run", self._keep, "Ctrl+K")
        self.table = add("&Compare runs", lambda bench: None, "Ctrl+Shift+K")
        window.menus.study.addSeparator()
        self.singles.setCheckable(True)
        self.table.setCheckable(True)
        self.table.toggled.connect(self._show_panel)
        window.workspace_shown.connect(self._furnish)

    def _furnish(self, workspace: "Workspace") -> None:
        from workbench.gui.comparing.single_runs import SingleRuns

        bench = workspace.bench
        self.panel, self._workspace = None, workspace
        if not (bench.kept or bench.experiment.variants):
            self.table.setChecked(False)
        self._show_panel()
        SingleRuns(workspace, self.singles).picked.connect(self.open_replicate, Qt.ConnectionType.QueuedConnection)
        workspace.tools.addWidget(_ReplicatesButton(bench, [self.number, self.singles, self.replicate]))
        workspace.tools.addWidget(button_for(self.keep, "Keep", "bookmark-plus-outline"))
        workspace.tools.addWidget(button_for(self.table, "Compare", "compare-horizontal"))

    def _show_panel(self) -> None:
        if not (self._workspace and isValid(self._workspace)):
            return
        if self.table.isChecked() and not self.panel:
            from workbench.gui.comparing.panel import ComparisonPanel

            self.panel = ComparisonPanel(self, self._workspace)
            self._workspace.below.insertWidget(0, self.panel)
        if self.panel:
            self.panel.setVisible(self.table.isChecked())

    def _keep(self, bench: Bench) -> None:
        self.window.files.attempt("keep the run", partial(keeping.keep, self.window.document, bench))

    def _ask_for_replicates(self, bench: Bench) -> None:
        question = "How many independent runs? Curves show their mean and its 95% band.\nThe run begins again."
        old = bench.settings.replicates
        new, agreed = QInputDialog.getInt(self.window, "Replicates", question, old, 1, MOST_REPLICATES)
        if agreed and new != old:
            self.window.files.attempt("replicate", partial(bench.change, {"replicates": new}, "Replicates"))

    def _ask_for_replicate(self, bench: Bench) -> None:
        first = bench.settings.first_replicate
        last = min(first + bench.settings.replicates, 2**31) - 1
        question = f"Which replicate, from {first:,} to {last:,}?"
        number, agreed = QInputDialog.getInt(self.window, "Open a replicate", question, first, first, last)
        if agreed:
            self.open_replicate(number)

    def open_replicate(self, number: int) -> None:
        """One replicate of the active run, in a tab of its own and at the same step."""
        if bench := self.window.document.bench:
            page = bench.page
            name, step = bench.experiment.variant_names()[bench.active], bench.step
            whole = self.window.document.wait_for(lambda: alone(page.replayable(), name))
            self.replay(single_replicate(whole, number), step)

    def replay(self, experiment: Experiment, step: int) -> None:
        """Open an experiment in a new tab, and run it flat out to a step."""
        window = self.window
        if window.files.attempt("open the run", partial(window.document.add, experiment)):
            window.show_bench()
            if step and (bench := window.document.bench):
                window.engine.tell(partial(setattr, window.engine.pacer, "pace", 0.0))
                bench.step_on(step)


class _ReplicatesButton(QToolButton):
    def __init__(self, bench: Bench, actions: list[QAction]) -> None:
        super().__init__(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.bench, menu = bench, QMenu(self)
        menu.addActions(actions)
        self.setMenu(menu)
        dressed(self, "Replicates", "layers-triple-outline", "Set the number of replicates, or look at single ones")
        bench.restarted.connect(self._count)
        self._count()

    def _count(self) -> None:
        count = self.bench.settings.replicates
        self.setText(f"{count:,} replicate{'s' * (count > 1)}")
