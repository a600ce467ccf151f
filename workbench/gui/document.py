"""The open project: its benches, its file, and whether anything is unsaved."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QUndoGroup
from PySide6.QtWidgets import QApplication

from workbench.core.errors import InputError
from workbench.core.experiment import Experiment
from workbench.engine.fitting.findings import Fit
from workbench.engine.sweeping.sweep import Sweep
from workbench.files.csv_export import write_csv
from workbench.files.experiment_file import write_experiment
from workbench.files.project import MOST_PAGES, Page, Project
from workbench.files.project_file import write_project
from workbench.files.slides import Slide
from workbench.files.table_export import write_predictions
from workbench.gui.bench import Bench
from workbench.gui.engine_thread import EngineThread

T = TypeVar("T")


class Document(QObject):
    changed = Signal()
    """Its name, its experiments' titles, or whether it is saved."""
    taken_up = Signal()
    """Another project is open."""

    def __init__(self, engine: EngineThread) -> None:
        super().__init__()
        self.engine = engine
        self.benches: list[Bench] = []
        self.active = 0
        self.notes = ""
        self.slides: list[Slide] = []
        """Never changed in place."""
        self.fits: list[Fit] = []
        self.sweeps: list[Sweep] = []
        self.shown_sweep: int | None = None
        self.path: Path | None = None
        self.undo = QUndoGroup(self)
        self.unsaved = self.busy = False

    @property
    def bench(self) -> Bench | None:
        return self.benches[self.active] if self.benches else None

    def touch(self) -> None:
        if not self.unsaved:
            self.unsaved = True
            self.changed.emit()

    def wait_for(self, job: Callable[[], T]) -> T:
        """Have the engine's thread do a job between chunks. Meanwhile the window paints, but takes no input."""
        result, loop, timer = self.engine.send(job), QEventLoop(), QTimer(interval=5)
        timer.timeout.connect(lambda: loop.quit() if result.done() else None)
        timer.start()
        self.busy = True
        QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
        QApplication.restoreOverrideCursor()
        self.busy = False
        timer.stop()
        return result.result()

    def take_up(self, project: Project, path: Path | None) -> None:
        """Put another project in place of this one."""
        while self.benches:
            self._drop(0)
        for page in project.pages:
            self._hold(page)
        self.active, self.notes, self.path, self.unsaved = project.active, project.notes, path, False
        self.slides, self.fits = project.slides, list(project.fits)
        self.sweeps, self.shown_sweep = project.sweeps, project.shown_sweep
        self.taken_up.emit()
        self.changed.emit()

    def add(self, experiment: Experiment | Page) -> Bench:
        if len(self.benches) >= MOST_PAGES:
            raise InputError(f"A project holds at most {MOST_PAGES} experiments. Close one, or start a new project.")
        bench = self._hold(experiment if isinstance(experiment, Page) else Page.begin(experiment))
        self.active, self.unsaved = len(self.benches) - 1, self.unsaved or self.path is not None
        self.changed.emit()
        return bench

    def remove(self, number: int) -> None:
        self._drop(number)
        self.active = max(self.active - (number <= self.active), 0)
        self.unsaved = True
        self.changed.emit()

    def _hold(self, page: Page) -> Bench:
        bench = Bench(page, self.engine)
        bench.touched.connect(self.touch)
        bench.restarted.connect(self.changed)
        self.undo.addStack(bench.undo)
        self.benches.append(bench)
        return bench

    def _drop(self, number: int) -> None:
        bench = self.benches.pop(number)
        self.undo.removeStack(bench.undo)
        bench.undo.clear()
        self.engine.tell(bench.now.page.runs.clear)  # Its widgets may linger in cycles, and must not hold the results.
        bench.deleteLater()

    def save(self, path: Path) -> None:
        project, bench = Project([bench.page for bench in self.benches], self.active, self.notes), self.bench
        project.slides, project.fits = self.slides, list(self.fits)
        project.sweeps, project.shown_sweep = list(self.sweeps), self.shown_sweep

        def write() -> list[tuple[int, int]]:
            write_project(project, path)
            return [divmod(run.done, run.parts) for run in project.page.runs] if bench else []

        places = self.wait_for(write)
        if bench:
            bench.now.got_to(places)  # Only steps after these are unsaved.
        self.path, self.unsaved = path, bool(bench and bench.running)
        self.changed.emit()

    def export_predictions(self, path: Path) -> None:
        page = self.benches[self.active].page
        self.wait_for(lambda: write_predictions(page.run(), path))

    def export(self, path: Path, watched: bool = False) -> None:
        """The active experiment to a .toml file, or its active run's series to a .csv file."""
        page = self.benches[self.active].page
        if path.suffix.lower() == ".toml":
            self.wait_for(lambda: write_experiment(page.replayable(), path))
        else:
            self.wait_for(lambda: write_csv(page.run().watched if watched else page.run().recording, path))
