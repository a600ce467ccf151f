"""The Study menu's sweeps, and a tab for each sweep of the project."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from workbench.core.errors import InputError
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.projects.saved_sweeps import MOST_SWEEPS
from workbench.files.sources import alone
from workbench.files.sweeps import sweep_recovery
from workbench.gui.state.bench import Bench

if TYPE_CHECKING:
    from workbench.gui.sweep.dialog import SweepDialog
    from workbench.gui.sweep.sheet import SweepSheet
    from workbench.gui.window import MainWindow


class Sweeps:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._document, menus = window, window.document, window.menus
        self.sheets: list[SweepSheet] = []
        self.dialog: SweepDialog | None = None
        self.new = menus.on_bench(menus.study, "S&weep…", self.set_up, "Ctrl+Shift+W")
        recover = partial(window.files.attempt, "recover the sweep", self._recover)
        self.recover = menus.add(menus.study, "&Recover an interrupted sweep", recover)
        menus.study.aboutToShow.connect(lambda: self.recover.setVisible(bool(sweep_recovery.copies())))
        self._document.taken_up.connect(self._take_up)
        window.pages.currentChanged.connect(self._note_shown)
        window.closed.connect(self._stop)

    def set_up(self, bench: Bench) -> None:
        """The active variant is swept from its start, with the values that its panel shows."""
        from workbench.gui.sweep.dialog import SweepDialog

        bench.pause()
        experiment = bench.experiment
        dialog = self.dialog = SweepDialog(self._window, alone(experiment, experiment.variant_names()[bench.active]))
        dialog.accepted.connect(partial(self._window.files.attempt, "add the sweep", partial(self._begin, dialog)))
        dialog.finished.connect(self._forget_dialog)
        dialog.open()

    def _forget_dialog(self) -> None:
        if self.dialog:
            self.dialog.deleteLater()
        self.dialog = None

    def _begin(self, dialog: "SweepDialog") -> None:
        assert dialog.grid and dialog.estimate
        try:
            sheet = self._add(Sweep.begin(dialog.grid))
        except InputError:
            dialog.crew.dismiss()
            raise
        sheet.start(dialog.crew, dialog.estimate)

    def _add(self, sweep: Sweep) -> "SweepSheet":
        self._check_room()
        self._document.sweeps.append(sweep)
        self._document.touch()
        self._window.show_sheet(sheet := self._hold(sweep))
        return sheet

    def _check_room(self) -> None:
        if len(self.sheets) >= MOST_SWEEPS:
            raise InputError(f"A project holds at most {MOST_SWEEPS} sweeps. Close one, or start a new project.")

    def _hold(self, sweep: Sweep) -> "SweepSheet":
        from workbench.gui.sweep.sheet import SweepSheet

        sheet = SweepSheet(self._window, sweep)
        sheet.given_up.connect(partial(self._remove, sheet))
        self.sheets.append(sheet)
        self._window.add_sheet(sheet)
        return sheet

    def _remove(self, sheet: "SweepSheet") -> None:
        self._document.sweeps.remove(sheet.sweep)
        self._document.touch()
        self._drop(sheet)

    def _drop(self, sheet: "SweepSheet") -> None:
        sheet.retire()
        self.sheets.remove(sheet)
        self._window.remove_sheet(sheet)
        self._note_shown()

    def _recover(self) -> None:
        before = len(self.sheets)
        for copy in sweep_recovery.copies():
            self._check_room()
            for sweep in self._document.wait_for(partial(sweep_recovery.recovered, copy)):
                self._add(sweep)
        if len(self.sheets) == before:
            raise InputError("No sweep was interrupted. Any that have begun are still running.")

    def _take_up(self) -> None:
        shown = self._document.shown_sweep
        for sheet in list(self.sheets):
            self._drop(sheet)
        for sweep in self._document.sweeps:
            self._hold(sweep)
        if shown is not None:  # Once the window has turned to the project's experiment.
            QTimer.singleShot(0, self.sheets[shown], partial(self._window.show_sheet, self.sheets[shown]))

    def _note_shown(self) -> None:
        shown = self._window.pages.currentWidget()
        self._document.shown_sweep = next((k for k, sheet in enumerate(self.sheets) if sheet is shown), None)

    def _stop(self) -> None:
        if self.dialog:
            self.dialog.reject()
        for sheet in self.sheets:
            sheet.retire()
