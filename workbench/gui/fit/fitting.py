"""The Study menu's fits, and a tab for each fit of the project."""

from functools import partial
from typing import TYPE_CHECKING

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.engine.fitting.findings import MOST_FITS, Fit
from workbench.files.sources import alone
from workbench.gui.state.bench import Bench

if TYPE_CHECKING:
    from workbench.gui.fit.sheet import FitSheet
    from workbench.gui.window import MainWindow


class Fitting:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._document, menus = window, window.document, window.menus
        self.sheets: list[FitSheet] = []
        self.new = menus.on_bench(menus.study, "&Fit to people…", self.set_up, "Ctrl+Shift+P")
        self._document.taken_up.connect(self._take_up)
        window.closed.connect(self._stop)

    def set_up(self, bench: Bench) -> bool:
        """A tab in which to fit the experiment, as it is now set."""
        return self._window.files.attempt("set up a fit", partial(self._add, bench))

    def begin_planned(self, bench: Bench) -> None:
        """A demo that plans a fit starts it at once."""
        if bench.experiment.fit and self.set_up(bench):
            self.sheets[-1].start()

    def _add(self, bench: Bench) -> None:
        from workbench.engine.fitting.people import Game

        if len(self.sheets) >= MOST_FITS:
            raise InputError(f"A project holds at most {MOST_FITS} fits. Close one, or start a new project.")
        experiment = bench.experiment.model_copy(update={"expected": None})
        if bench.active and not experiment.fit:  # From the first variant, the table may name any of them.
            experiment = alone(experiment, experiment.variant_names()[bench.active])
        Game.of(experiment, experiment.variant_names()[0])
        sheet = self._hold(experiment)
        sheet.bench = bench
        self._window.show_sheet(sheet)

    def _hold(self, subject: Experiment | Fit) -> "FitSheet":
        from workbench.gui.fit.sheet import FitSheet

        sheet = FitSheet(self._window, subject)
        sheet.fitted.connect(self._note_fits)
        sheet.given_up.connect(partial(self._remove, sheet))
        self.sheets.append(sheet)
        self._window.add_sheet(sheet)
        return sheet

    def _note_fits(self) -> None:
        self._document.fits = [sheet.fit for sheet in self.sheets if sheet.fit]
        self._document.touch()

    def _remove(self, sheet: "FitSheet") -> None:
        self._drop(sheet)
        if sheet.fit:
            self._note_fits()

    def _drop(self, sheet: "FitSheet") -> None:
        sheet.job.stop()
        self.sheets.remove(sheet)
        self._window.remove_sheet(sheet)

    def _take_up(self) -> None:
        for sheet in list(self.sheets):
            self._drop(sheet)
        for fit in self._document.fits:
            self._hold(fit)

    def _stop(self) -> None:
        for sheet in self.sheets:
            sheet.job.stop()
